package loader

import (
	"go/token"
	"go/types"

	"github.com/toolgen/toolgen/gen/internal/model"
)

var methodForms = map[model.Kind]string{model.JSON: "JSON", model.Text: "Text"}

// promoter returns the embedded fields that t's method is promoted through, up to the last
// pointer among them. The method would panic where that is nil.
func (l *loader) promoter(t *model.Type, named *types.Named, dir direction) (steps []model.Embedded) {
	if methodForms[t.Kind] == "" {
		return nil
	}
	through, _ := methodPath(named, codecMethod(dir, methodForms[t.Kind]))
	owner, needed := types.Type(named), 0
	for _, i := range through {
		f := owner.Underlying().(*types.Struct).Field(i)
		if !l.canSee(f) {
			break
		}
		steps = append(steps, model.Embedded{Name: f.Name(), Pointer: isPointer(f.Type())})
		if isPointer(f.Type()) {
			needed = len(steps)
		}
		owner = pointee(f.Type())
	}
	if needed == 0 {
		return nil
	}
	return steps[:needed]
}

// inherit gives a struct the schema of the embedded type that its JSON or text methods come from.
// A reader of its own is taken to accept what the promoted writer writes. A writer of its own may
// write anything, and a guess must not fail a result.
func (l *loader) inherit(out *model.Type, named *types.Named, dir direction, use token.Pos) {
	form := methodForms[out.Kind]
	st, isStruct := named.Underlying().(*types.Struct)
	if form == "" || !isStruct {
		return
	}
	through, _ := methodPath(named, codecMethod(dir, form))
	if len(through) == 0 {
		through, _ = methodPath(named, codecMethod(outward, form))
	}
	if len(through) == 0 {
		return
	}
	embedded := pointee(st.Field(through[0]).Type())
	if types.IsInterface(embedded) {
		return
	}
	if as := l.typeOf(embedded, dir, use); as.Kind != model.Struct && (as.As != nil || as.Kind != model.JSON || as.Keywords != nil) {
		out.As = as
	}
}
