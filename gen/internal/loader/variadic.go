package loader

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// emptyOptions returns the trailing options of an exposed method, which the generated call leaves empty, or nil.
func (l *loader) emptyOptions(fn *function) *types.Var {
	if !fn.exposed || !fn.sig.Variadic() {
		return nil
	}
	vars := withNames(slices.Collect(fn.sig.Params().Variables()), "arg")
	last := vars[len(vars)-1]
	if !l.isOptions(last) {
		return nil
	}
	return last
}

// isOptions reports whether a variadic parameter sets up a call, and is not its data.
func (l *loader) isOptions(variadic *types.Var) bool {
	slice, ok := variadic.Type().Underlying().(*types.Slice)
	if !ok {
		return false
	}
	elem := pointee(slice.Elem())
	switch u := elem.Underlying().(type) {
	case *types.Signature:
		return true
	case *types.Interface:
		return hasWord(typeWord(elem), optionWords) || !u.Empty() && l.typeOf(elem, inArguments, variadic.Pos()).Kind != model.Union
	default:
		return hasWord(typeWord(elem), optionWords)
	}
}

var optionWords = []string{"option", "options", "opt", "opts"}

// emptyOptionsMessage says that a model cannot send a method's options, and what to do about it.
func (l *loader) emptyOptionsMessage(fn *function, options *types.Var) string {
	return fmt.Sprintf("%s is called with its %s ...%s left empty, as a model cannot send options; "+
		"to set them, write a //toolgen:tool function that calls it", fn.Func, options.Name(), l.typeString(optionType(options)))
}

func optionType(options *types.Var) types.Type {
	return options.Type().Underlying().(*types.Slice).Elem()
}

// warnOfEmptyOptions warns if the tool is likely to be of no use without its method's options,
// unless a //toolgen:param line calls them optional.
func (l *loader) warnOfEmptyOptions(fn *function) {
	options := l.emptyOptions(fn)
	if options == nil {
		return
	}
	for _, ln := range withVerb(fn.lines, "param") {
		if len(ln.Words) == 2 && isCalled(options, ln.Words[0].Key) && ln.Words[1].Key == "optional" {
			l.markFound(ln.at(ln.Words[0].Offset))
			return
		}
	}
	if areContent(fn, options) {
		l.diags.Warnf(fn.Pos, "%s, or if it needs none, write //toolgen:param %s optional", l.emptyOptionsMessage(fn, options), options.Name())
	}
}

func isCalled(v *types.Var, name string) bool {
	return name == v.Name() || name == model.SnakeCase(v.Name())
}

var (
	// writingWords are in the names of methods that have something to say, besides whom to say it to.
	writingWords = []string{"post", "send", "publish", "reply", "schedule", "append", "update", "edit", "patch", "set"}
	// transportWords are in the names of options that are about how a call is made.
	transportWords = []string{"call", "request", "client", "dial"}
)

// areContent reports whether a method's options probably hold what it writes, as a message's text. Options
// that set up a call are of another package (grpc.CallOption), have no name (func(*s3.Options)) or are named for that.
func areContent(fn *function, options *types.Var) bool {
	named, ok := pointee(optionType(options)).(*types.Named)
	if !ok || named.Obj().Pkg() != options.Pkg() || hasWord(named.Obj().Name(), transportWords) {
		return false
	}
	takesObject := slices.ContainsFunc(fn.Params, func(p *model.Param) bool {
		return p.Type != nil && slices.Contains([]model.Kind{model.Struct, model.Map, model.Message}, p.Type.Deref().Kind)
	})
	return hasWord(fn.Func, writingWords) && !fn.ReadOnly && !takesObject
}
