package loader

import (
	"cmp"
	"go/types"
	"path/filepath"
	"slices"
)

// An index has the package-level objects that enums and unions are made of.
// Those of another package count only if exported, as export data has no others.
type index struct {
	constants map[*types.TypeName][]types.Object
	concrete  []types.Object // types that can be a variant
}

func (l *loader) indexOf(pkg *types.Package) *index {
	if l.indexes[pkg] != nil {
		return l.indexes[pkg]
	}
	x := &index{constants: map[*types.TypeName][]types.Object{}}
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		named, ok := types.Unalias(obj.Type()).(*types.Named)
		if !ok || !l.canSee(obj) {
			continue
		}
		if _, ok := obj.(*types.Const); ok {
			x.constants[named.Obj()] = append(x.constants[named.Obj()], obj)
		} else if obj == named.Obj() && named.TypeParams().Len() == 0 && !types.IsInterface(named) && named.Underlying() != types.Typ[types.Invalid] {
			x.concrete = append(x.concrete, obj)
		}
	}
	l.indexes[pkg] = x
	return x
}

func (l *loader) inSourceOrder(objects []types.Object) []types.Object {
	for _, obj := range objects {
		l.uses(obj)
	}
	return slices.SortedStableFunc(slices.Values(objects), func(a, b types.Object) int {
		p, q := l.position(l.declOf(a).pos), l.position(l.declOf(b).pos)
		return cmp.Or(cmp.Compare(filepath.Base(p.Filename), filepath.Base(q.Filename)), p.Line-q.Line, p.Column-q.Column)
	})
}
