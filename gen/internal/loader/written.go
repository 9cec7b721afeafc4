package loader

import (
	"go/types"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// setTest returns the test that tells a value of a type from its zero value.
func setTest(t types.Type) model.TestKind {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case u.Info()&types.IsBoolean != 0:
			return model.IsTrue
		case u.Info()&types.IsString != 0:
			return model.NotEmptyString
		case u.Info()&types.IsNumeric != 0:
			return model.NotZeroNumber
		}
	case *types.Struct, *types.Array:
		if types.Comparable(t) {
			return model.NotZeroValue
		}
		return model.NotZeroByReflection
	}
	return model.NotNil
}

// nonEmpty returns what omitempty asks of a value.
func nonEmpty(t types.Type) []model.Test {
	switch u := t.Underlying().(type) {
	case *types.Slice, *types.Map:
		return []model.Test{{Kind: model.HasLength}}
	case *types.Array:
		if u.Len() == 0 {
			return []model.Test{{Kind: model.Never}}
		}
		return nil
	case *types.Struct:
		return nil
	}
	return []model.Test{{Kind: setTest(t)}}
}

// nonZero returns what omitzero asks of a value.
func nonZero(t types.Type) []model.Test {
	switch {
	case (isPointer(t) || types.IsInterface(t)) && hasMethod(t, "IsZero", predicate):
		return []model.Test{{Kind: model.NotNil}, {Kind: model.NotZeroByMethod}}
	case hasMethod(types.NewPointer(t), "IsZero", predicate):
		return []model.Test{{Kind: model.NotZeroByMethod}}
	}
	return []model.Test{{Kind: setTest(t)}}
}
