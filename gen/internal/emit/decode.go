package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

func (em *emitter) decoder(method string, args ...jen.Code) *jen.Statement {
	return jen.Id(em.d).Dot(method).Call(args...)
}

// read calls a function of package codec with the decoder.
func (em *emitter) read(name string, args ...jen.Code) *jen.Statement {
	return em.codec(name).Call(append([]jen.Code{jen.Id(em.d)}, args...)...)
}

// decode writes the code that decodes a t into p.
func (em *emitter) decode(g *jen.Group, s scope, t *model.Type, p place) {
	for _, pointer := range p.promoters(t) {
		g.Add(em.codec("Ensure")).Call(pointer.address())
	}
	if call := em.decodeCall(t, p.address()); call != nil {
		g.Add(call)
	} else {
		em.inline(t, func() { em.decodeInPlace(g, s, t, p) })
	}
}

// decodeCall returns the one call that reads a t into an address, or nil if it takes more.
func (em *emitter) decodeCall(t *model.Type, address jen.Code) jen.Code {
	leaf, isLeaf := model.Leaves[t.Kind]
	switch {
	case t.Kind == model.Message:
		return em.forMessage(leaf.Codec).Call(jen.Id(em.d), address, em.qual(protojsonPath, "Unmarshal"))
	case t.Kind == model.NamedEnum:
		return em.read(leaf.Codec, address, em.goType(t.Values))
	case isLeaf:
		return em.read(leaf.Codec, address)
	}
	if !hasHelpers(t) {
		return nil
	}
	name := em.helper(function{t: t, verb: "Decode"}, func(name string) {
		em.helperFunc(name, em.d, "Decoder", t, func(g *jen.Group, p place) { em.decodeInPlace(g, scope{}, t, p) })
	})
	return jen.Id(name).Call(jen.Id(em.d), address)
}

func (em *emitter) decodeInPlace(g *jen.Group, s scope, t *model.Type, p place) {
	switch t.Kind {
	case model.Pointer:
		g.If(em.read("Pointer", p.address())).BlockFunc(func(g *jen.Group) { em.decode(g, s, t.Elem, p.target()) })
	case model.Slice:
		if t.Elem.Kind == model.Int {
			g.Add(em.read("Ints", p.address()))
			return
		}
		em.decodeElements(g, s, t, em.read("Slice", p.address()), em.read("Append", p.address()))
		g.Add(em.read("EndSlice", p.address()))
	case model.Array:
		em.decodeElements(g, s, t, em.decoder("Array"), em.read("Index", jen.Id(p.operand()+"[:]")))
	case model.Map:
		g.For(em.read("Map", p.address()), em.decoder("Member"), jen.Empty()).BlockFunc(func(g *jen.Group) { em.decodeEntry(g, s, t, p) })
	case model.Struct:
		em.decodeStruct(g, s, t, p)
	case model.Union:
		em.decodeUnion(g, s, t, p)
	case model.NullStruct:
		g.If(jen.Op("!").Add(em.decoder("Null"))).BlockFunc(func(g *jen.Group) {
			em.decode(g, s, t.As, p.held(t))
			g.Add(p.field("Valid").value()).Op("=").True()
		})
	case model.Quoted:
		g.If(em.decoder("Quoted")).BlockFunc(func(g *jen.Group) {
			em.decode(g, s, t.Elem, p)
			g.Add(em.decoder("Unquote"))
		})
	}
}

func (em *emitter) decodeElements(g *jen.Group, s scope, t *model.Type, start, address jen.Code) {
	g.For(start, em.decoder("Element"), jen.Empty()).BlockFunc(func(g *jen.Group) {
		if call := em.decodeCall(t.Elem, address); call != nil && t.Elem.Promoter == nil {
			g.Add(call)
			return
		}
		item := em.name(s, "item")
		g.Id(item).Op(":=").Add(address)
		if t.Elem.Kind == model.Struct && len(t.Elem.Fields) == 0 {
			g.Id("_").Op("=").Id(item) // or it would be unused
		}
		em.decode(g, s, t.Elem, place{item, true})
	})
}

// keyFunctions has the start of the names of codec's functions for each kind of key.
var keyFunctions = map[model.Kind]string{model.Int: "Int", model.Text: "Text"}

// decodeEntry writes the decoding of the current member into the map at p.
func (em *emitter) decodeEntry(g *jen.Group, s scope, t *model.Type, p place) {
	value := place{text: em.name(s, "value")}
	g.Add(value.value()).Op(":=").Add(em.codec("Zero")).Call(p.value())
	em.decode(g, s, t.Elem, value)
	g.Add(em.read("Put"+keyFunctions[t.Key.Kind], p.address(), value.value()))
}

func (em *emitter) decodeStruct(g *jen.Group, s scope, t *model.Type, p place, cases ...jen.Code) {
	em.decodeFields(g, s, t, func(g *jen.Group, f *model.Field) place {
		return fieldOf(p, f, func(pointer place) { g.Add(em.codec("Ensure")).Call(pointer.address()) })
	}, cases...)
}

// decodeFields writes the loop over an object. reach returns a field's place.
func (em *emitter) decodeFields(g *jen.Group, s scope, t *model.Type, reach func(*jen.Group, *model.Field) place, cases ...jen.Code) {
	open := t.OpenField()
	for _, f := range t.Fields {
		if f == open {
			continue
		}
		prefilled := hasInnerDefaults(f)
		if prefilled {
			em.decodeDefaults(g, s, f, reach(g, f))
		}
		cases = append(cases, jen.Case(jen.Lit(f.Name)).BlockFunc(func(g *jen.Group) {
			p := reach(g, f)
			if prefilled {
				g.Add(em.codec("Reset")).Call(p.address())
			}
			em.decode(g, s, f.Type, p)
		}))
	}
	g.For(em.decoder("Object"), em.decoder("Member"), jen.Empty()).BlockFunc(func(g *jen.Group) {
		extra := func(g *jen.Group) { em.decodeEntry(g, s, open.Type, reach(g, open)) }
		switch {
		case cases != nil && open != nil:
			g.Switch(em.decoder("Key")).Block(append(cases, jen.Default().BlockFunc(extra))...)
		case cases != nil:
			g.Switch(em.decoder("Key")).Block(cases...)
		case open != nil:
			extra(g)
		}
	})
}

// hasInnerDefaults reports whether f is a struct, and no pointer, whose fields may have defaults.
func hasInnerDefaults(f *model.Field) bool {
	seen := map[*model.Type]bool{}
	var within func(f *model.Field) bool
	within = func(f *model.Field) bool {
		if f.Type.Kind != model.Struct || f.IsBehindPointer() || seen[f.Type] {
			return false
		}
		seen[f.Type] = true
		return slices.ContainsFunc(f.Type.Fields, func(inner *model.Field) bool { return inner.HasDefault() || within(inner) })
	}
	return within(f)
}

// decodeDefaults writes the filling in of a struct's defaults, which stay if it is left out.
func (em *emitter) decodeDefaults(g *jen.Group, s scope, f *model.Field, p place) {
	mark, ok := jen.Id(em.name(s, "mark")), jen.Id(em.name(s, "ok"))
	g.If(jen.List(mark, ok).Op(":=").Add(em.decoder("Defaults", jen.Lit(f.Name))), ok).BlockFunc(func(g *jen.Group) {
		em.decode(g, s, f.Type, p)
		g.Add(em.decoder("EndDefaults", mark))
	})
}

// decodeFlattened writes the decoding of the arguments into the lone struct parameter at p.
func (em *emitter) decodeFlattened(g *jen.Group, s scope, t *model.Type, p place) {
	for ; t.Kind == model.Pointer; t = t.Elem {
		g.Add(em.codec("Ensure")).Call(p.address())
		p = p.target()
	}
	em.decode(g, s, t, p)
}

// decodeVariant writes the decoding of a union's variant, whose tag must not end up in an open map.
func (em *emitter) decodeVariant(g *jen.Group, s scope, t *model.Type, discriminator string, p place) {
	if t.OpenField() == nil || t.Property(discriminator) != nil {
		em.decode(g, s, t, p)
		return
	}
	em.decodeStruct(g, s, t, p, jen.Case(jen.Lit(discriminator)))
}

func (em *emitter) decodeUnion(g *jen.Group, s scope, t *model.Type, p place) {
	args := []jen.Code{jen.Lit(t.Discriminator)}
	var cases []jen.Code
	variant := place{text: em.name(s, "variant")}
	for _, v := range t.Variants {
		args = append(args, jen.Lit(v.Tag))
		cases = append(cases, jen.Case(jen.Lit(v.Tag)).BlockFunc(func(g *jen.Group) {
			g.Var().Add(variant.value()).Add(em.goType(v.Type.GoType))
			em.decodeVariant(g, s, v.Type, t.Discriminator, variant)
			if v.Pointer {
				g.Add(p.value()).Op("=").Add(variant.address())
			} else {
				g.Add(p.value()).Op("=").Add(variant.value())
			}
		}))
	}
	g.Switch(em.decoder("Variant", args...)).Block(cases...)
}
