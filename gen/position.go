package gen

import (
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A Step leads from a JSON value to one inside it.
type Step struct {
	Kind StepKind
	Name string // of the property, or the tag of the variant
}

// StepKind says where a [Step] leads.
type StepKind uint8

// The kinds of step.
const (
	PropertyStep StepKind = iota
	ElementStep           // to an array's items, or a map's values
	KeyStep               // to a map's keys
	VariantStep           // from a union to one of its variants
)

// InputPos returns the position of the last parameter or field on a path into
// the arguments, or else the function's.
func (t Tool) InputPos(path []Step) token.Position {
	if t.model == nil || t.model.Input == nil {
		return t.Pos
	}
	return positionIn(t.model.Input.Type, t.Pos, path)
}

// OutputPos returns the position of the last field on a path into the result,
// or else the result's.
func (t Tool) OutputPos(path []Step) token.Position {
	if t.model == nil || t.model.Output == nil {
		return t.Pos
	}
	return positionIn(t.model.Output.Type, t.model.Output.Pos, path)
}

// positionIn follows path from t, and returns the position of the last field on
// it that the user can edit, or else pos.
func positionIn(t *model.Type, pos token.Position, path []Step) token.Position {
	enter := func(f *model.Field) {
		if !f.Borrowed && f.Pos.IsValid() {
			pos = f.Pos
		}
	}
	for _, step := range path {
		t = t.Shape()
		field := t.Property(step.Name)
		variant := slices.IndexFunc(t.Variants, func(v model.Variant) bool { return v.Tag == step.Name })
		open := t.OpenField()
		switch {
		case step.Kind == PropertyStep && field != nil:
			enter(field)
			t = field.Type
		case step.Kind == VariantStep && variant >= 0:
			t = t.Variants[variant].Type
		case step.Kind == VariantStep: // the union is in a schema file, and the Go type has none
		case step.Kind == ElementStep && open != nil:
			enter(open)
			t = open.Type.Deref().Elem
		case step.Kind == ElementStep && t.Elem != nil:
			t = t.Elem
		default:
			return pos
		}
	}
	return pos
}
