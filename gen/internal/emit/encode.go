package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
)

func (em *emitter) encoder(method string, args ...jen.Code) *jen.Statement {
	return jen.Id(em.e).Dot(method).Call(args...)
}

// encode writes the code that encodes the t at p.
func (em *emitter) encode(g *jen.Group, s scope, t *model.Type, p place) {
	_, isLeaf := model.Leaves[t.Kind]
	switch {
	case isLeaf && t.Promoter != nil:
		var isNil []jen.Code
		for _, pointer := range p.promoters(t) {
			isNil = append(isNil, em.test(model.IsNil, pointer))
		}
		g.If(joined("||", isNil)).Block(em.encoder("Null")).Else().BlockFunc(func(g *jen.Group) { em.encodeLeaf(g, s, t, p) })
	case isLeaf:
		em.encodeLeaf(g, s, t, p)
	case hasHelpers(t):
		g.Add(em.encodeHelper(function{t: t, verb: "Encode"}, p, func(g *jen.Group, p place) { em.encodeInPlace(g, scope{}, t, p) }))
	default:
		em.inline(t, func() { em.encodeInPlace(g, s, t, p) })
	}
}

func (em *emitter) encodeLeaf(g *jen.Group, s scope, t *model.Type, p place) {
	leaf := model.Leaves[t.Kind]
	write, args := em.codec("Write"+leaf.Writer), []jen.Code{jen.Id(em.e), p.value()}
	if leaf.ByAddress {
		args[1] = p.address()
	}
	switch t.Kind {
	case model.Message:
		write, args = em.forMessage("Write"+leaf.Writer), append(args, em.marshalMessage())
	case model.NamedEnum:
		args = append(args, em.goType(t.Names))
	}
	keys := keptKeys(t)
	if keys == nil {
		g.Add(write.Call(args...))
		return
	}
	start := jen.Id(em.name(s, "start"))
	g.Add(start).Op(":=").Add(em.encoder("Len"))
	g.Add(write.Call(args...))
	g.Add(em.encoder("Keep", start, em.codec("Keys").Add(keys)))
}

// encodeHelper returns the call of a helper for the value at p.
func (em *emitter) encodeHelper(f function, p place, body func(*jen.Group, place)) jen.Code {
	name := em.helper(f, func(name string) { em.helperFunc(name, em.e, "Encoder", f.t, body) })
	return jen.Id(name).Call(jen.Id(em.e), p.address())
}

func (em *emitter) encodeInPlace(g *jen.Group, s scope, t *model.Type, p place) {
	switch t.Kind {
	case model.Pointer:
		em.unlessNil(g, p, func(g *jen.Group) { em.encode(g, s, t.Elem, p.target()) })
	case model.Slice, model.Array:
		g.If(em.encoder("Array")).BlockFunc(func(g *jen.Group) {
			i := em.name(s, "i")
			g.For(jen.Id(i).Op(":=").Range().Add(p.value())).BlockFunc(func(g *jen.Group) {
				g.Add(em.encoder("Item"))
				em.encode(g, s, t.Elem, place{text: p.operand() + "[" + i + "]"})
			})
			g.Add(em.encoder("EndArray"))
		})
	case model.Map:
		g.If(em.encoder("Object")).BlockFunc(func(g *jen.Group) {
			em.encodeEntries(g, s, t, p)
			g.Add(em.encoder("EndObject"))
		})
	case model.Struct:
		if !slices.ContainsFunc(t.Fields, everWritten) && !hasHelpers(t) {
			g.Id("_").Op("=").Add(p.address()) // or its variable would be unused
		}
		em.encodeFields(g, s, em.encoder("Object"), t.Fields, "", within(p))
	case model.Union:
		em.encodeUnion(g, s, t, p)
	case model.NullStruct:
		g.If(p.field("Valid").value()).BlockFunc(func(g *jen.Group) {
			em.encode(g, s, t.As, p.held(t))
		}).Else().Block(em.encoder("Null"))
	case model.Quoted:
		mark := em.name(s, "mark")
		g.Id(mark).Op(":=").Add(em.encoder("Quote"))
		em.encode(g, s, t.Elem, p)
		g.Add(em.encoder("Unquote", jen.Id(mark)))
	}
}

func (em *emitter) unlessNil(g *jen.Group, p place, write func(*jen.Group)) {
	g.If(p.value().Op("==").Nil()).Block(em.encoder("Null")).Else().BlockFunc(write)
}

// A locator returns a field's place, calling through for each embedded pointer on the way.
type locator func(f *model.Field, through func(pointer place)) place

func within(p place) locator {
	return func(f *model.Field, through func(place)) place { return fieldOf(p, f, through) }
}

func (em *emitter) encodeEntries(g *jen.Group, s scope, t *model.Type, p place, taken ...jen.Code) {
	value := place{text: em.name(s, "value")}
	entries := em.codec(keyFunctions[t.Key.Kind] + "Entries").Call(append([]jen.Code{jen.Id(em.e), p.value()}, taken...)...)
	g.For(value.value().Op(":=").Range().Add(entries)).BlockFunc(func(g *jen.Group) { em.encode(g, s, t.Elem, value) })
}

func keyLiteral(name string) jen.Code { return jen.Op(rawString(jsontext.Quote(name) + ":")) }

// encodeFields writes an object that start opens, having written the key tag if that is set.
func (em *emitter) encodeFields(g *jen.Group, s scope, start jen.Code, fields []*model.Field, tag string, locate locator) {
	var taken []jen.Code
	if tag != "" {
		taken = append(taken, jen.Lit(tag))
	}
	g.If(start).BlockFunc(func(g *jen.Group) {
		for _, f := range fields {
			if f.Open || tag != "" && f.Name == tag {
				continue
			}
			taken = append(taken, jen.Lit(f.Name))
			em.ifWritten(g, f, locate, func(g *jen.Group, p place) {
				g.Add(em.encoder("Key", keyLiteral(f.Name)))
				switch f.Mark {
				case engine.FileMark:
					g.Add(em.encoder("MarkFile"))
				case engine.LinkMark:
					g.Add(em.encoder("MarkLink"))
				}
				if writtenType(f) != f.Type {
					p = p.target()
				}
				em.encode(g, s, writtenType(f), p)
			})
		}
		if f := (&model.Type{Fields: fields}).OpenField(); f != nil {
			em.ifWritten(g, f, locate, func(g *jen.Group, p place) { em.encodeEntries(g, s, f.Type, p, taken...) })
		}
		g.Add(em.encoder("EndObject"))
	})
}

// writtenType returns the type of what is written for f. A pointer that is left out when it is nil needs no second test.
func writtenType(f *model.Field) *model.Type {
	if f.Type.Kind == model.Pointer && len(f.Written) > 0 {
		return f.Type.Elem
	}
	return f.Type
}

// everWritten is false for a field that is left out when it is zero, and always is.
func everWritten(f *model.Field) bool {
	return !slices.Contains(f.Written, model.Test{Kind: model.Never})
}

// ifWritten puts write under the conditions on which a result has the field.
func (em *emitter) ifWritten(g *jen.Group, f *model.Field, locate locator, write func(*jen.Group, place)) {
	if !everWritten(f) {
		return
	}
	var conditions []jen.Code
	p := locate(f, func(pointer place) { conditions = append(conditions, pointer.value().Op("!=").Nil()) })
	for _, test := range f.Written {
		tested := p
		if test.Sibling != "" {
			tested = locate(&model.Field{GoName: test.Sibling, Through: f.Through}, func(place) {})
		}
		conditions = append(conditions, em.test(test.Kind, tested))
	}
	if conditions == nil {
		write(g, p)
		return
	}
	g.If(joined("&&", conditions)).BlockFunc(func(g *jen.Group) { write(g, p) })
}

func joined(operator string, operands []jen.Code) jen.Code {
	all := jen.Add(operands[0])
	for _, operand := range operands[1:] {
		all.Op(operator).Add(operand)
	}
	return all
}

// test returns the condition of the given kind on the value at p.
func (em *emitter) test(kind model.TestKind, p place) jen.Code {
	switch kind {
	case model.IsTrue:
		return p.value()
	case model.NotZeroNumber:
		return p.value().Op("!=").Lit(0)
	case model.NotEmptyString:
		return p.value().Op("!=").Lit("")
	case model.HasLength:
		return jen.Len(p.value()).Op(">").Lit(0)
	case model.NotZeroValue:
		return jen.Op("!").Add(em.codec("IsZero")).Call(p.value())
	case model.NotZeroByReflection:
		return jen.Op("!").Add(em.codec("IsZeroValue")).Call(p.address())
	case model.IsText:
		return em.qual("unicode/utf8", "Valid").Call(p.value())
	case model.NotText:
		return jen.Op("!").Add(em.test(model.IsText, p))
	case model.IsNil:
		return p.value().Op("==").Nil()
	case model.NotZeroByMethod:
		return jen.Op("!").Add(p.value()).Dot("IsZero").Call()
	}
	return p.value().Op("!=").Nil()
}

func (em *emitter) encodeUnion(g *jen.Group, s scope, t *model.Type, p place) {
	variant := place{text: em.name(s, "variant")}
	g.Switch(variant.value().Op(":=").Id(p.operand()).Assert(jen.Type())).BlockFunc(func(g *jen.Group) {
		for _, v := range t.Variants {
			write := func(p place) jen.Code {
				return em.encodeHelper(function{t: v.Type, union: t, verb: "Encode"}, p, func(g *jen.Group, p place) {
					start := em.encoder("Variant", keyLiteral(t.Discriminator), jen.Lit(v.Tag))
					em.encodeFields(g, scope{}, start, v.Type.Fields, t.Discriminator, within(p))
				})
			}
			if !v.Pointer {
				g.Case(em.goType(v.Type.GoType)).Block(write(variant))
			}
			g.Case(jen.Op("*").Add(em.goType(v.Type.GoType))).BlockFunc(func(g *jen.Group) {
				em.unlessNil(g, variant, func(g *jen.Group) { g.Add(write(variant.target())) })
			})
		}
		g.Case(jen.Nil()).Block(em.encoder("Null"))
		switch {
		case t.OpenUnion && t.Trimmed:
			// Nothing is known of its fields, so none can be sent.
			g.Default().Block(jen.If(em.encoder("Object")).Block(em.encoder("EndObject")))
		case t.OpenUnion:
			g.Default().Block(em.codec("WriteAny").Call(jen.Id(em.e), variant.value()))
		default:
			g.Default().Block(em.encoder("Fail", jen.Lit("is none of its union's variants")))
		}
	})
}
