package gen

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/source"
)

// Options are the flags that shape a package's output. One that is not set is
// taken from the package's go:generate line, or has its default. Tags add up.
type Options struct {
	Func   string // "Tools"
	Output string // "tools_gen.go"
	Tags   string // build tags, separated by commas
	Strict bool
	Budget int // the tokens that a definition may take; 0 means [DefaultBudget]
}

// Register declares the options as flags.
func (o *Options) Register(fs *flag.FlagSet) {
	fs.StringVar(&o.Func, "func", "", "`name` of the generated function and methods (default Tools)")
	fs.StringVar(&o.Output, "output", "", "name of the generated `file` (default tools_gen.go)")
	fs.StringVar(&o.Tags, "tags", "", "build `tags` to load the packages with, separated by commas")
	fs.BoolVar(&o.Strict, "strict", false, "make a missing description, or a definition over the budget, an error")
	fs.Func("budget", "`tokens` that a tool's definition may take without a warning (default 4000)", o.setBudget)
}

// setBudget refuses 0 too, which would pass for a flag that was not given.
func (o *Options) setBudget(text string) error {
	budget, err := strconv.Atoi(text)
	if err != nil || budget <= 0 {
		return errors.New("it must be a positive number")
	}
	o.Budget = budget
	return nil
}

var tagList = regexp.MustCompile(`^[\pL\pN_., ]*$`)

// Validate reports an option that cannot be used.
func (o Options) Validate() error {
	isReserved := slices.Contains([]string{"_", "init", "main"}, o.Func) || types.Universe.Lookup(o.Func) != nil
	switch {
	case o.Func != "" && (!token.IsIdentifier(o.Func) || isReserved):
		return fmt.Errorf("-func %q is not a name that a Go function can be called by", o.Func)
	case o.Output != "" && (filepath.Base(o.Output) != o.Output || filepath.Ext(o.Output) != ".go" || source.IsHidden(o.Output)):
		return fmt.Errorf("-output %q must be the name of a Go file in the package's own directory", o.Output)
	case o.Output != "" && (builds.Implied(o.Output) || strings.HasSuffix(o.Output, "_test.go")):
		return fmt.Errorf("-output %q would keep the file out of some builds; toolgen adds the constraints that it needs", o.Output)
	case !tagList.MatchString(o.Tags):
		return fmt.Errorf("-tags %q must be names of build tags, separated by commas", o.Tags)
	case o.Budget < 0:
		return fmt.Errorf("-budget must be positive, got %d", o.Budget)
	}
	return nil
}

// or fills what o leaves unset from other.
func (o Options) or(other Options) Options {
	o.Func = cmp.Or(o.Func, other.Func)
	o.Output = cmp.Or(o.Output, other.Output)
	o.Tags = strings.Join(sortedSet(splitTags(o.Tags), splitTags(other.Tags)), ",")
	o.Strict = o.Strict || other.Strict
	o.Budget = cmp.Or(o.Budget, other.Budget)
	return o
}

func splitTags(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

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

// isOutput reports whether toolgen may replace or remove a file: it has the
// header, or it is empty and has a name that toolgen gives to its output.
func (o Options) isOutput(f *source.File) bool {
	label, hasPrefix := strings.CutPrefix(f.Name(), o.variantPrefix())
	hasOutputName := f.Name() == o.Output || hasPrefix && strings.HasSuffix(label, variantSuffix)
	return f.IsGenerated() || hasOutputName && f.IsEmpty()
}
