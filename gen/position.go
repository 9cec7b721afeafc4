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
	if t.input == nil {
		return t.Pos
	}
	return positionIn(t.input.Type, t.Pos, path)
}

// OutputPos returns the position of the last field on a path into the result,
// or else the result's.
func (t Tool) OutputPos(path []Step) token.Position {
	if t.output == nil {
		return t.Pos
	}
	return positionIn(t.output.Type, t.output.Pos, path)
}

// positionIn passes over the fields that the user cannot edit.
func positionIn(t *model.Type, pos token.Position, path []Step) token.Position {
	enter := func(f *model.Field) {
		if !f.Borrowed && f.Pos.IsValid() {
			pos = f.Pos
		}
	}
	for _, step := range path {
		t = t.Shape()
		field := slices.IndexFunc(t.Fields, func(f *model.Field) bool { return !f.Open && f.Name == step.Name })
		variant := slices.IndexFunc(t.Variants, func(v model.Variant) bool { return v.Tag == step.Name })
		switch open := t.OpenField(); {
		case step.Kind == PropertyStep && field >= 0:
			enter(t.Fields[field])
			t = t.Fields[field].Type
		case step.Kind == VariantStep && variant >= 0:
			t = t.Variants[variant].Type
		case step.Kind == VariantStep: // a schema file made the choice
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
