package gen

import (
	"cmp"
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/builds"
)

// Options are the flags that shape a package's output. One that is not set is
// taken from the package's go:generate line, or has its default. Tags add up.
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
	fs.BoolVar(&o.Strict, "strict", false, "make a parameter or a field with no description an error")
}

var tagList = regexp.MustCompile(`^[\pL\pN_., ]*$`)

// Validate reports an option that cannot be used.
func (o Options) Validate() error {
	switch {
	case o.Func != "" && (!token.IsIdentifier(o.Func) || slices.Contains([]string{"_", "init", "main"}, o.Func) || types.Universe.Lookup(o.Func) != nil):
		return fmt.Errorf("-func %q is not a name that a Go function can be called by", o.Func)
	case o.Output != "" && (filepath.Base(o.Output) != o.Output || filepath.Ext(o.Output) != ".go" || isHidden(o.Output)):
		return fmt.Errorf("-output %q must be the name of a Go file in the package's own directory", o.Output)
	case o.Output != "" && (builds.Implied(o.Output) || strings.HasSuffix(o.Output, "_test.go")):
		return fmt.Errorf("-output %q would keep the file out of some builds; toolgen adds the constraints that it needs", o.Output)
	case !tagList.MatchString(o.Tags):
		return fmt.Errorf("-tags %q must be names of build tags, separated by commas", o.Tags)
	}
	return nil
}

// or fills what o leaves unset from other.
func (o Options) or(other Options) Options {
	tags := slices.Compact(slices.Sorted(slices.Values(splitTags(o.Tags + "," + other.Tags))))
	return Options{cmp.Or(o.Func, other.Func), cmp.Or(o.Output, other.Output), strings.Join(tags, ","), o.Strict || other.Strict}
}

var defaults = Options{Func: "Tools", Output: "tools_gen.go"}

const variantSuffix = "_gen.go"

func (o Options) variantPrefix() string {
	stem, _, _ := strings.Cut(o.Output, ".")
	return strings.TrimSuffix(stem, "_gen") + "_"
}

// variantName names the file for some builds only, in a way that implies no constraint.
func (o Options) variantName(label string) string {
	return o.variantPrefix() + strings.ToLower(strings.ReplaceAll(label, ".", "")) + variantSuffix
}

// names reports whether a generated file may have this name.
func (o Options) names(name string) bool {
	label, ok := strings.CutPrefix(name, o.variantPrefix())
	return name == o.Output || ok && strings.HasSuffix(label, variantSuffix)
}
