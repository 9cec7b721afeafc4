package loader

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// isNullStruct reports whether t is a column that may be NULL: a struct with a Valid
// flag that a database can read and write, as those of database/sql, pgtype and sqlc are.
func isNullStruct(t types.Type) bool {
	st, ok := t.Underlying().(*types.Struct)
	if !ok || st.NumFields() < 2 || !hasMethodNamed(t, "Scan") || !hasMethodNamed(t, "Value") {
		return false
	}
	fields := slices.Collect(st.Fields())
	isHidden := func(f *types.Var) bool { return !f.Exported() }
	return slices.ContainsFunc(fields, isValidFlag) && !slices.ContainsFunc(fields, isHidden)
}

func isValidFlag(f *types.Var) bool { return f.Name() == "Valid" && f.Type() == types.Typ[types.Bool] }

// nullStruct models such a column as its value or null. With several other fields, the value is an object of them.
func (l *loader) nullStruct(out *model.Type, named *types.Named, dir direction, use token.Pos) {
	out.Kind, out.Nullable = model.NullStruct, true
	values := slices.DeleteFunc(slices.Collect(named.Underlying().(*types.Struct).Fields()), isValidFlag)
	if len(values) == 1 {
		out.ValueField, out.Doc = values[0].Name(), l.declOf(values[0]).description(dir)
		out.As = l.typeOf(values[0].Type(), dir, use)
		return
	}
	as := &model.Type{Foreign: out.Foreign, Written: out.Written}
	l.fillByStructure(as, named, dir, use)
	as.Fields = slices.DeleteFunc(as.Fields, func(f *model.Field) bool { return f.GoName == "Valid" })
	out.As = as
}
