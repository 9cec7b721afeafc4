package gen

import (
	"cmp"
	"flag"
	"fmt"
	"go/ast"
	"go/token"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// Options are the flags that shape a package's output. One that is not set is
// taken from the package's go:generate line, or has its default.
type Options struct {
	Func   string // "Tools"
	Output string // "tools_gen.go"
	Tags   string // build tags, separated by commas
	Strict bool
}

// Register declares the options as flags.
func (o *Options) Register(fs *flag.FlagSet) {
	fs.StringVar(&o.Func, "func", "", "`name` of the generated function and methods (default Tools)")
	fs.StringVar(&o.Output, "output", "", "name of the generated `file` (default tools_gen.go)")
	fs.StringVar(&o.Tags, "tags", "", "build `tags` to load the packages with, separated by commas")
	fs.BoolVar(&o.Strict, "strict", false, "make a parameter with no description an error")
}

// Validate reports an option that cannot be used.
func (o Options) Validate() error {
	if o.Func != "" && (!token.IsIdentifier(o.Func) || o.Func == "_" || o.Func == "init" || o.Func == "main") {
		return fmt.Errorf("-func %q is not a name that a Go function can be called by", o.Func)
	}
	if o.Output != "" && (filepath.Base(o.Output) != o.Output || filepath.Ext(o.Output) != ".go" || strings.IndexAny(o.Output, "._") == 0) {
		return fmt.Errorf("-output %q must be the name of a Go file in the package's own directory", o.Output)
	}
	return nil
}

// or fills what o leaves unset from other.
func (o Options) or(other Options) Options {
	return Options{cmp.Or(o.Func, other.Func), cmp.Or(o.Output, other.Output), cmp.Or(o.Tags, other.Tags), o.Strict || other.Strict}
}

var defaults = Options{Func: "Tools", Output: "tools_gen.go"}

var generateLine = regexp.MustCompile(`^//go:generate\s+(?:go\s+(?:tool|run)\s+(?:-\S+\s+)*)?(?:\S*/)?toolgen(?:@\S+)?(\s.*)?$`)

// declaredOptions returns the options on a package's go:generate line.
func declaredOptions(fset *token.FileSet, files []*ast.File, diags *model.Diagnostics) (o Options) {
	for _, file := range files {
		for _, group := range file.Comments {
			for _, c := range group.List {
				if !strings.HasPrefix(c.Text, "//go:generate") {
					continue
				}
				m := generateLine.FindStringSubmatch(c.Text)
				if m == nil {
					continue
				}
				var line Options
				fs := flag.NewFlagSet("", flag.ContinueOnError)
				fs.SetOutput(io.Discard)
				line.Register(fs)
				args := strings.Fields(m[1])
				for i := range args {
					args[i] = strings.Trim(args[i], `"`)
				}
				if err := cmp.Or(fs.Parse(args), line.Validate()); err != nil {
					diags.Errorf(fset.Position(c.Pos()), "go:generate: %v", err)
				} else {
					o = o.or(line)
				}
			}
		}
	}
	return o
}
