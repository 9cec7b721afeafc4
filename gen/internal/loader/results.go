package loader

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
)

func (l *loader) results(fn *function) {
	vars := slices.Collect(fn.sig.Results().Variables())
	if n := len(vars); n > 0 && isFailure(vars[n-1].Type()) {
		vars, fn.ReturnsError = vars[:n-1], true
	}
	lines := subjectsOf(l.lines("result", fn.decl.Doc), func(word string) (string, bool) {
		at := slices.IndexFunc(vars, func(v *types.Var) bool { return word == v.Name() || word == model.SnakeCase(v.Name()) })
		if at < 0 || len(vars) == 1 {
			return "", at == 0
		}
		return vars[at].Name(), true
	})
	if len(vars) == 0 {
		if pos, ok := lines.first[""]; ok || fn.OutputFile != nil {
			l.diags.Errorf(cmp.Or(pos, fn.Pos), "%s returns no value for //toolgen:result or outputSchema to describe", fn.Func)
		}
		return
	}
	whole := &model.Field{Value: model.Value{Type: &model.Type{Kind: model.Struct}, Label: "the result of " + fn.Func, Pos: l.position(fn.decl.Type.Results.Pos())}}
	for _, v := range vars {
		value := model.Value{Type: l.typeOf(v.Type(), outward, v.Pos()), Label: cmp.Or(v.Name(), "of "+fn.Func), Pos: l.position(v.Pos())}
		l.checkCarried(&value, "result")
		if fn.Results = append(fn.Results, v.Name()); len(vars) == 1 {
			whole.Type = value.Type
			break
		}
		if v.Name() == "" || v.Name() == "_" {
			l.diags.Errorf(whole.Pos, "%s has several results, so each needs a name to be its key; or return a struct", fn.Func)
			continue
		}
		f := &model.Field{Value: value, Name: model.SnakeCase(v.Name()), GoName: v.Name()}
		l.mark(f, l.marks(lines.take(v.Name()), []string{"name", "open"}))
		whole.Type.Fields = append(whole.Type.Fields, f)
	}
	if len(vars) > 1 {
		l.checkFields(whole.Type.Fields)
	}
	l.mark(whole, l.marks(lines.take(""), nil))
	fn.Output = &whole.Value
}
