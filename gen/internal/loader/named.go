package loader

import (
	"cmp"
	"go/constant"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// annotate gives a named type its doc, and what its directives say.
func (l *loader) annotate(out *model.Type, named *types.Named, dir direction) {
	l.uses(named.Obj())
	d := l.declOf(named.Obj())
	out.Doc = d.text()
	out.Keywords = l.marks(l.lines("type", d.doc, d.comment), nil).keywords
	if at := slices.IndexFunc(out.Keywords, isDescription); at >= 0 {
		out.Doc = out.Keywords[at].Value.Text()
		out.Keywords = slices.Delete(out.Keywords, at, at+1)
	}
	if out.Kind == model.Pointer && len(out.Keywords) > 0 {
		l.diags.Errorf(out.Keywords[0].Pos, "%s is a pointer; put //toolgen:type on the type that it points at", out.Name)
	}
	if unions := l.lines("union", d.doc, d.comment); unions != nil {
		l.union(out, named, dir, unions[0])
	}
	enums := l.lines("enum", d.doc, d.comment)
	if enums == nil && out.Kind != model.String {
		return
	}
	constants := l.constants(named)
	switch {
	case enums == nil:
		if len(constants) >= 2 {
			out.Enum = constants
		}
	case len(enums[0].Words) > 0:
		l.diags.Errorf(enums[0].at(enums[0].Words[0].Offset), "//toolgen:enum takes nothing: the type's constants are its values")
	case (out.Kind == model.Text || out.Kind == model.JSON) && !writtenAsItIs(named):
		l.diags.Errorf(enums[0].start, "%s is spelled by its own methods, so its constants are not its values; list them with //toolgen:type enum=a,b", out.Name)
	case len(constants) == 0:
		l.diags.Errorf(enums[0].start, "%s has no constants to be its values; in another package, only exported ones count", out.Name)
	default:
		out.Enum = constants
	}
}

// writtenAsItIs reports whether t is a string that has at most a method to read it.
func writtenAsItIs(t types.Type) bool {
	return t.Underlying() == types.Typ[types.String] && ownKind(t, outward) == model.Invalid
}

func isDescription(k model.Keyword) bool {
	return k.Name == "description" && k.Within == nil && k.Value != nil
}

func (l *loader) constants(named *types.Named) (constants []model.Constant) {
	if named.Obj().Pkg() == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, obj := range l.inSourceOrder(l.indexOf(named.Obj().Pkg()).constants[named.Obj()]) {
		var value *jsontree.Value
		switch v := obj.(*types.Const).Val(); v.Kind() {
		case constant.String:
			value = jsontree.NewString(constant.StringVal(v))
		case constant.Bool:
			value = jsontree.NewBool(constant.BoolVal(v))
		case constant.Int:
			value = jsontree.NewNumber(v.ExactString())
		case constant.Float:
			f, _ := constant.Float64Val(v)
			value = jsontree.NewNumber(strconv.FormatFloat(f, 'g', -1, bitsOf(named.Underlying().(*types.Basic))))
		default:
			l.diags.Errorf(l.position(obj.Pos()), "the constant %s has no value that JSON can carry", obj.Name())
			continue
		}
		// A second name for a value, such as Default = Economy, adds nothing.
		if !seen[value.Canonical()] {
			seen[value.Canonical()] = true
			constants = append(constants, model.Constant{Name: obj.Name(), Doc: l.declOf(obj).text(), Value: value})
		}
	}
	return constants
}

func (l *loader) union(out *model.Type, named *types.Named, dir direction, ln line) {
	iface, ok := named.Underlying().(*types.Interface)
	if !ok || iface.Empty() {
		l.diags.Errorf(ln.start, "//toolgen:union is for an interface with a method that its variants have, and %s is none", out.Name)
		return
	}
	out.Kind, out.Why = model.Union, ""
	for method := range iface.Methods() {
		l.uses(method)
	}
	for _, w := range ln.Words {
		if w.Key == "discriminator" {
			out.Discriminator = l.text(w, ln.at(w.Offset))
		} else {
			l.diags.Misspelt(ln.at(w.Offset), "unknown option "+strconv.Quote(w.Key)+" of //toolgen:union", w.Key, []string{"discriminator"})
		}
	}
	if len(ln.Words) == 0 {
		l.diags.Errorf(ln.start, "//toolgen:union needs discriminator=KEY, the key that names the variant")
	}
	implementers := slices.DeleteFunc(slices.Clone(l.indexOf(named.Obj().Pkg()).concrete), func(obj types.Object) bool {
		return !types.Implements(types.NewPointer(obj.Type()), iface)
	})
	for _, obj := range l.inSourceOrder(implementers) {
		v := model.Variant{Tag: model.SnakeCase(obj.Name()), Type: l.typeOf(obj.Type(), dir, obj.Pos()), Pointer: !types.Implements(obj.Type(), iface)}
		switch pos := l.position(obj.Pos()); {
		case v.Type.Kind != model.Struct || v.Type.GoType == nil:
			l.diags.Errorf(pos, "%s implements the union %s, so it must be a struct that this package can name, with no JSON or text methods", obj.Name(), out.Name)
		case slices.ContainsFunc(out.Variants, func(other model.Variant) bool { return other.Tag == v.Tag }):
			l.diags.Errorf(pos, "two variants of %s have the tag %q", out.Name, v.Tag)
		default:
			out.Variants = append(out.Variants, v)
		}
	}
	if len(implementers) == 0 {
		l.diags.Errorf(ln.start, "no type of its package implements the union %s", out.Name)
	}
}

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
