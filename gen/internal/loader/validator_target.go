package loader

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A validatorTarget is the type that a rule of go-playground/validator is about: a field's, or after dive its elements'.
type validatorTarget struct {
	// shape is the type whose schema it has, and goType what the validator sees.
	shape  *model.Type
	goType types.Type
	// pointer is set for a pointer, an interface or the like of sql.NullString, which only null makes empty.
	pointer bool
	// takesNull is set if null is a value of the type itself.
	takesNull bool
	isURL     bool
	dir       direction
}

func newValidatorTarget(t *model.Type, goType types.Type, dir direction) validatorTarget {
	return validatorTarget{
		shape:     t.Shape(),
		goType:    behind[*types.Pointer](goType),
		pointer:   t.Kind == model.Pointer || types.IsInterface(goType) || t.TakesNull(),
		takesNull: t.TakesNull(),
		isURL:     t.Deref().Kind == model.URL,
		dir:       dir,
	}
}

// element returns what dive leads to.
func (t validatorTarget) element() (elem validatorTarget, ok bool) {
	outer, ok := t.goType.Underlying().(container)
	if !ok || sizeNames[t.shape.Kind] == "" || t.shape.Elem == nil {
		return validatorTarget{}, false
	}
	return newValidatorTarget(t.shape.Elem, outer.Elem(), t.dir), true
}

func (t validatorTarget) isNumber() bool {
	return t.shape.Kind == model.Int || t.shape.Kind == model.Float
}

// isText reports whether it is a string, or a type that is spelled as one by its own methods.
func (t validatorTarget) isText() bool {
	kind := t.shape.Kind
	return kind == model.String || kind == model.Text || kind == model.Stated && t.shape.Types() == schema.String
}

func (t validatorTarget) isUUID() bool {
	array, ok := t.goType.Underlying().(*types.Array)
	return ok && array.Len() == 16 && t.isText()
}

// zero returns the JSON of the zero value, less any pointer, or nil if that is not known.
func (t validatorTarget) zero() *jsontree.Value {
	if t.isUUID() {
		return jsontree.NewString("00000000-0000-0000-0000-000000000000")
	}
	if t.isText() {
		return jsontree.NewString("")
	}
	switch t.shape.Kind {
	case model.Int, model.Float:
		return jsontree.NewInt(0)
	case model.Bool:
		return jsontree.NewBool(false)
	case model.Slice:
		return jsontree.NewArray()
	case model.Map:
		return jsontree.NewObject()
	case model.Quoted:
		if inner := t.unquoted().zero(); inner != nil {
			return jsontree.NewString(inner.String())
		}
	case model.Array:
		if elem, ok := t.element(); ok && !elem.pointer && elem.zero() != nil && t.shape.Len <= maxRepeat {
			return jsontree.NewArray(slices.Repeat([]*jsontree.Value{elem.zero()}, int(t.shape.Len))...)
		}
	}
	return nil
}

// unquoted returns the value inside the string of a ",string" field.
func (t validatorTarget) unquoted() validatorTarget {
	t.shape = t.shape.Elem
	return t
}

// required rules out the zero value. A result is held to it only as a plain string, number or boolean.
func (t validatorTarget) required() []constraint {
	notEmpty := constraint{"minLength", jsontree.NewInt(1)}
	kind := t.shape.Kind
	switch {
	case t.pointer: // only nil is empty, and refuseNil rules that out
	case kind == model.String && (t.shape.Enum == nil || t.dir == inArguments && t.enumTakes(t.zero())):
		return []constraint{notEmpty}
	case kind == model.Bool:
		return []constraint{{"const", jsontree.NewBool(true)}}
	case t.isNumber():
		return []constraint{otherThan(t.zero())}
	case t.dir == inResults: // the rest is for arguments only
	case t.isUUID():
		return []constraint{otherThan(t.zero())}
	case t.isText() && kind != model.String:
		return []constraint{notEmpty}
	case kind == model.Time || kind == model.Date:
		return []constraint{withoutPattern(`^000[01]-`)}
	case kind == model.Duration:
		return []constraint{withPattern(format.NonZeroDurationPattern)}
	case kind == model.Quoted && t.shape.Elem.Kind == model.Float:
		return []constraint{withPattern(`^-?([1-9]|0\.0{0,30}[1-9])[^-]*$`)}
	case (kind == model.Quoted || kind == model.Array) && t.zero() != nil:
		return []constraint{otherThan(t.zero())}
	}
	return nil
}

// enumTakes reports whether the type's constants, if it has any, let value pass.
func (t validatorTarget) enumTakes(value *jsontree.Value) bool {
	hasValue := func(c model.Constant) bool { return c.Value.Equal(value) }
	return !t.shape.IsClosedEnum() || slices.ContainsFunc(t.shape.Enum, hasValue)
}
