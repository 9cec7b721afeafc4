package loader

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// fillUnion models an interface that is marked //toolgen:union.
func (l *loader) fillUnion(out *model.Type, named *types.Named, dir direction, ln line) {
	iface, ok := named.Underlying().(*types.Interface)
	if !ok || iface.Empty() {
		l.diags.Errorf(ln.start, "//toolgen:union is for an interface with a method that its variants have, and %s is none", out.Name)
		return
	}
	out.Kind, out.Problem = model.Union, ""
	for _, w := range ln.Words {
		if w.Key == "discriminator" {
			out.Discriminator = l.textValue(w, ln.at(w.Offset))
		} else {
			l.diags.Misspelt(ln.at(w.Offset), "unknown option "+strconv.Quote(w.Key)+" of //toolgen:union",
				w.Key, []string{"discriminator"})
		}
	}
	if len(ln.Words) == 0 {
		l.diags.Errorf(ln.start, "//toolgen:union needs discriminator=KEY, the key that names the variant")
	}
	implementers := l.implementers(named)
	for _, obj := range implementers {
		v := l.variant(obj, iface, dir)
		pos := l.position(obj.Pos())
		switch {
		case v.Type.Kind != model.Struct || v.Type.GoType == nil:
			l.diags.Errorf(pos, "%s implements the union %s, so it must be a struct that this package can name, "+
				"with no JSON or text methods", obj.Name(), out.Name)
		case hasTag(out, v.Tag):
			l.diags.Errorf(pos, "two variants of %s have the tag %q", out.Name, v.Tag)
		default:
			out.Variants = append(out.Variants, v)
		}
	}
	if len(implementers) == 0 {
		l.diags.Errorf(ln.start, "no type of its package implements the union %s", out.Name)
	}
}

func hasTag(union *model.Type, tag string) bool {
	return slices.ContainsFunc(union.Variants, func(v model.Variant) bool { return v.Tag == tag })
}

func (l *loader) variant(obj types.Object, iface *types.Interface, dir direction) model.Variant {
	return model.Variant{
		Tag:     model.SnakeCase(obj.Name()),
		Type:    l.typeOf(obj.Type(), dir, obj.Pos()),
		Pointer: !types.Implements(obj.Type(), iface),
	}
}

// implementers returns the types of an interface's own package that implement it.
func (l *loader) implementers(named *types.Named) []types.Object {
	iface := named.Underlying().(*types.Interface)
	for method := range iface.Methods() {
		l.recordUse(method)
	}
	return l.inSourceOrder(slices.DeleteFunc(slices.Clone(l.indexOf(named.Obj().Pkg()).concrete), func(obj types.Object) bool {
		return !types.Implements(types.NewPointer(obj.Type()), iface)
	}))
}

// fillSealed models a foreign interface with an unexported method as a union, and reports whether it is one.
func (l *loader) fillSealed(out *model.Type, named *types.Named, dir direction) bool {
	iface, ok := named.Underlying().(*types.Interface)
	if !ok || !isSealed(iface) || isStream(named) {
		return false
	}
	var structs []types.Object
	for _, obj := range l.implementers(named) {
		// An SDK's stand-in for the members of a later API is only ever received.
		if dir == inArguments && strings.HasPrefix(obj.Name(), "UnknownUnion") {
			continue
		}
		_, isStruct := obj.Type().Underlying().(*types.Struct)
		isPlain := isStruct && leafKind(obj.Type(), dir) == model.Invalid && !isMessage(obj.Type())
		if isPlain && l.canName(obj.Type()) && !holdsHTTP(obj.Type()) {
			structs = append(structs, obj)
		} else if dir == inArguments { // a result sends it as encoding/json has it
			out.Advice = append(out.Advice, obj.Name()+" is no plain struct, so it is not among the variants of "+out.DisplayName)
		}
	}
	if structs == nil {
		out.Advice = nil
		return false
	}
	// A type that is not exported, or that embeds a variant, may implement it too.
	out.Kind, out.OpenUnion = model.Union, dir == inResults
	out.Discriminator = l.freeKey(structs)
	for _, obj := range structs {
		v := l.variant(obj, iface, dir)
		if short := shortTag(v.Tag, named.Obj().Name()); !hasTag(out, short) {
			v.Tag = short
		}
		for hasTag(out, v.Tag) { // HTTPThing and HttpThing have one name in snake_case
			v.Tag += "_"
		}
		if v.Type.Kind == model.Struct {
			out.Variants = append(out.Variants, v)
		}
	}
	return true
}

func isSealed(iface *types.Interface) bool {
	return slices.ContainsFunc(slices.Collect(iface.Methods()), func(m *types.Func) bool { return !m.Exported() })
}

// shortTag takes the union's name off the start of a tag, as in filter_member_prefix.
func shortTag(tag, union string) string {
	prefix := strings.TrimPrefix(model.SnakeCase(union), "is_") + "_"
	if rest, ok := strings.CutPrefix(tag, prefix); ok {
		return strings.TrimPrefix(rest, "member_")
	}
	return tag
}

// freeKey returns a key for the tag that no variant has a field of.
func (l *loader) freeKey(structs []types.Object) string {
	taken := map[string]bool{}
	for _, obj := range structs {
		for _, c := range l.structFields(obj.Type()) {
			taken[c.name] = true
		}
	}
	for _, key := range []string{"type", "kind"} {
		if !taken[key] {
			return key
		}
	}
	key := "variant"
	for taken[key] {
		key += "_"
	}
	return key
}
