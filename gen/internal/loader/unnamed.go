package loader

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// withNames gives each variable that has no name one after its type, or else after its place.
func withNames(vars []*types.Var, otherwise string) []*types.Var {
	taken := map[string]bool{"": true}
	for _, v := range vars {
		taken[model.SnakeCase(v.Name())] = true
	}
	named := slices.Clone(vars)
	for i, v := range vars {
		if hasName(v) {
			continue
		}
		name := model.SnakeCase(typeWord(v.Type()))
		for n := i + 1; taken[name]; n++ {
			name = otherwise + strconv.Itoa(n)
		}
		taken[name] = true
		named[i] = types.NewParam(v.Pos(), v.Pkg(), name, v.Type())
	}
	return named
}

// hasName is false for _, and for the names such as #rv1 that the compiler makes up and export data keeps.
func hasName(v *types.Var) bool {
	return token.IsIdentifier(v.Name()) && strings.Trim(v.Name(), "_") != ""
}

// typeWord returns the name of t's type, in the plural for a list, or "" if it has none.
func typeWord(t types.Type) string {
	switch t := pointee(t).(type) {
	case *types.Slice:
		if word := typeWord(t.Elem()); word != "" {
			return strings.TrimSuffix(word, "s") + "s"
		}
	case interface{ Obj() *types.TypeName }:
		if t.Obj().Pkg() != nil {
			return t.Obj().Name()
		}
	}
	return ""
}
