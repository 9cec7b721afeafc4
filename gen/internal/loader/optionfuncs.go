package loader

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/suggest"
)

// An optionFunc is the function that an option such as check= names.
type optionFunc struct {
	model.Hook
	obj types.Object
	pos token.Position // of its name in the directive
}

// findFunc looks among the receiver's methods, then among the package's functions.
// It returns nil if there is no such function, or if its declaration does not compile.
func (l *loader) findFunc(fn *function, ln line, w directive.Word) *optionFunc {
	name := l.textValue(w, ln.at(w.Offset))
	if name == "" {
		return nil
	}
	f := &optionFunc{Hook: model.Hook{Func: name}, obj: l.Types.Scope().Lookup(name), pos: ln.at(w.Value.Offset)}
	choices := l.Types.Scope().Names()
	if fn.owner != nil {
		if member, _, _ := types.LookupFieldOrMethod(fn.owner, true, l.Types, name); member != nil {
			byValue, _, _ := types.LookupFieldOrMethod(fn.owner, false, l.Types, name)
			f.obj, f.Method = member, true
			fn.recv.Pointer = fn.recv.Pointer || byValue == nil // only the pointer has the method
		}
		for method := range fn.owner.Methods() {
			choices = append(choices, method.Name())
		}
	}
	if _, isType := f.obj.(*types.TypeName); f.obj == nil || isType {
		message := fmt.Sprintf("%s=%s names no function of this package, or method of the receiver", w.Key, name)
		_, isTypo := suggest.Nearest(name, choices)
		if result := checkResults[w.Key]; result != nil && !isTypo {
			message += "; write " + l.wantedSignature(fn, name, result)
		}
		l.diags.Misspelt(f.pos, message, name, choices)
		return nil
	}
	l.recordUse(f.obj)
	if strings.Contains(l.typeString(f.obj.Type()), "invalid type") {
		l.diags.Errorf(f.pos, "the %s function %s %s", w.Key, name, l.compileError(f.obj.Pos()))
		return nil
	}
	return f
}

// findHook finds the function that override= or prepare= names.
func (l *loader) findHook(fn *function, ln line, w directive.Word) *model.Hook {
	f := l.findFunc(fn, ln, w)
	if f == nil {
		return nil
	}
	if !isHook(f.obj.Type()) {
		l.diags.Errorf(f.pos, "the hook %s must be a func(context.Context, *runtime.Spec) error, and is %s", f.Func, l.typeString(f.obj.Type()))
		return nil
	}
	return &f.Hook
}

// isHook reports whether t is func(context.Context, *runtime.Spec) error.
func isHook(t types.Type) bool {
	sig, ok := t.Underlying().(*types.Signature)
	if !ok || sig.TypeParams().Len() > 0 || sig.Params().Len() != 2 || sig.Results().Len() != 1 {
		return false
	}
	first, second, result := sig.Params().At(0).Type(), sig.Params().At(1).Type(), sig.Results().At(0).Type()
	return isContext(first) && isPointerTo(second, model.RuntimePath+".Spec") && types.Identical(result, errorType)
}

// checkResults has what the function of each option must return.
var checkResults = map[string]types.Type{"check": errorType, "confirm": types.Typ[types.Bool]}

// loadCheck returns how to call f, which the option check= or confirm= names. f may be nil.
func (l *loader) loadCheck(fn *function, option string, f *optionFunc) *model.Check {
	if f == nil {
		return nil
	}
	result := checkResults[option]
	sig, isFunc := f.obj.Type().Underlying().(*types.Signature)
	refuse := func(why string) *model.Check {
		l.diags.Errorf(f.pos, "%s=%s %s; write %s", option, f.Func, why, l.wantedSignature(fn, f.Func, result))
		return nil
	}
	switch {
	case !isFunc:
		return refuse("is no function")
	case sig == fn.sig:
		l.diags.Errorf(f.pos, "%s=%s names the tool itself, which would run twice; name another function", option, f.Func)
		return nil
	case sig.TypeParams().Len() > 0:
		return refuse("is generic")
	case sig.Results().Len() != 1 || !types.Identical(sig.Results().At(0).Type(), result):
		return refuse("must return one " + result.String())
	}

	passed, _ := cutLeadingContext(l.parameterVars(fn))
	taken, hasContext := cutLeadingContext(slices.Collect(sig.Params().Variables()))
	check := &model.Check{Hook: f.Hook, LeadingContext: hasContext, Variadic: sig.Variadic()}
	if sig.Variadic() && len(taken) == len(passed)+1 { // as the options of an exposed method, which are left empty
		taken, check.Variadic = taken[:len(passed)], false
	}
	fits := func(from, to *types.Var) bool { return types.AssignableTo(from.Type(), to.Type()) }
	if !slices.EqualFunc(passed, taken, fits) {
		return refuse("must take the parameters of " + fn.Func)
	}
	if areReordered(passed, taken) {
		l.diags.Warnf(f.pos, "%s has the parameters of %s in another order, and gets them by position; write %s",
			f.Func, fn.Func, l.wantedSignature(fn, f.Func, result))
	}
	return check
}

func cutLeadingContext(vars []*types.Var) (rest []*types.Var, found bool) {
	if len(vars) > 0 && isContext(vars[0].Type()) {
		return vars[1:], true
	}
	return vars, false
}

// areReordered reports whether one of taken has the name that passed has at another position.
func areReordered(passed, taken []*types.Var) bool {
	for i, v := range taken {
		at := slices.IndexFunc(passed, func(other *types.Var) bool { return other.Name() == v.Name() })
		if hasName(v) && at >= 0 && at != i {
			return true
		}
	}
	return false
}

// wantedSignature returns the declaration of a function that takes fn's parameters.
func (l *loader) wantedSignature(fn *function, name string, result types.Type) string {
	params := types.NewTuple(l.parameterVars(fn)...)
	results := types.NewTuple(types.NewParam(token.NoPos, nil, "", result))
	sig := types.NewSignatureType(nil, nil, nil, params, results, fn.Variadic)
	return "func " + name + strings.TrimPrefix(l.typeString(sig), "func")
}
