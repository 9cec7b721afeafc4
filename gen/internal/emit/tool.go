package emit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

var lines = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

// set writes the function or method that returns a set's tools, and then each tool.
func (em *emitter) set(set *model.Set, name string) {
	var recv, owner string
	receiver, argument := jen.Null(), jen.Null()
	em.file.Comment("// " + name + " returns the tools to register.")
	decl := em.file.Func()
	if r := set.Receiver; r != nil {
		recv, owner = em.name(scope{}, cmp.Or(strings.Trim(r.Name, "_"), "r")), r.Type
		receiver, argument = jen.Id(recv), jen.Id(recv)
		if r.Pointer {
			receiver.Op("*")
		}
		decl.Params(receiver.Id(r.Type))
	}
	names := make([]string, len(set.Tools))
	calls := make([]jen.Code, len(set.Tools))
	for i, t := range set.Tools {
		names[i] = em.declare(Tag + "Tool" + model.Capitalized(owner) + model.Capitalized(t.Func))
		calls[i] = jen.Id(names[i]).Call(argument)
	}
	all := jen.Nil() // where only other builds have tools
	if len(calls) > 0 {
		all = jen.Index().Add(em.runtime("Tool")).Custom(lines, calls...)
	}
	decl.Id(name).Params().Index().Add(em.runtime("Tool")).Block(jen.Return(all)).Line()
	for i, t := range set.Tools {
		em.file.Func().Id(names[i]).Params(receiver).Add(em.runtime("Tool")).Block(
			jen.Return(em.runtime("Tool").Custom(lines, em.tool(t, recv)...)),
		).Line()
	}
}

// A literal gathers the fields of a struct literal.
type literal []jen.Code

func (l *literal) add(set bool, name string, value func() jen.Code) {
	if set {
		*l = append(*l, jen.Id(name).Op(":").Add(value()))
	}
}

func (l *literal) flag(name string, set bool) {
	l.add(set, name, func() jen.Code { return jen.True() })
}

func (l *literal) text(name, text string) {
	l.add(text != "", name, func() jen.Code { return jen.Lit(text) })
}

func (em *emitter) tool(t *model.Tool, recv string) literal {
	var l literal
	l.text("Name", t.Name)
	l.text("Title", t.Title)
	l.text("Description", t.Description)
	l.add(true, "InputSchema", func() jen.Code { return schemaLiteral(t.InputSchema) })
	l.add(t.OutputSchema != nil, "OutputSchema", func() jen.Code { return schemaLiteral(t.OutputSchema) })
	l.flag("ReadOnly", t.ReadOnly)
	l.flag("Confirm", t.Confirm)
	l.add(t.Idempotent && !t.Shared, "Idempotent", func() jen.Code { return em.runtime("Idempotent") })
	l.add(t.Shared, "Idempotent", func() jen.Code { return em.runtime("IdempotentShared") })
	l.add(t.TTL != 0, "TTL", func() jen.Code { return em.duration(t.TTL) })
	l.add(t.Timeout != 0, "Timeout", func() jen.Code { return em.duration(t.Timeout) })
	l.add(t.Override != nil, "Overrides", func() jen.Code { return em.hook(t.Override, recv) })
	l.add(t.Prepare != nil, "Prepares", func() jen.Code { return em.hook(t.Prepare, recv) })
	l.add(true, "Generated", func() jen.Code { return jen.Op("&").Add(em.codec("Binding")).Custom(lines, em.binding(t, recv)...) })
	return l
}

func (em *emitter) binding(t *model.Tool, recv string) literal {
	var injected []jen.Code
	for _, p := range t.Params {
		if p.Source == model.FromInjection {
			injected = append(injected, em.runtime("Injection").Types(em.goType(p.GoType)).Call(jen.Lit(p.Name)))
		}
	}
	var l literal
	l.flag("Method", recv != "")
	l.flag("SeesCaller", slices.ContainsFunc(t.Params, func(p *model.Param) bool { return p.Source != model.FromModel }))
	l.flag("KeepsDigits", t.Input.Type.Reaches(func(t *model.Type) bool { return model.Leaves[t.Kind].KeepsDigits }))
	l.flag("OwnInput", t.InputFile != nil)
	l.flag("OpaqueOutput", t.OutputFile != nil || t.Output != nil && hasRulesOnAny(t.Output))
	l.add(injected != nil, "Injected", func() jen.Code { return jen.Index().Add(em.codec("Injection")).Values(injected...) })
	l.add(true, "Call", func() jen.Code { return em.call(t, recv) })
	return l
}

// hasRulesOnAny reports whether keywords may bear on JSON that the encoder passes through.
func hasRulesOnAny(v *model.Value) bool {
	opaque := func(t *model.Type, keywords []model.Keyword) bool {
		for hops := 0; t.Elem != nil && hops < 16; hops++ {
			t = t.Elem
		}
		return len(keywords) > 0 && t.Types() == schema.Any
	}
	return opaque(v.Type, v.Keywords) || v.Type.Reaches(func(t *model.Type) bool {
		fields := t.Fields
		for _, variant := range t.Variants {
			fields = slices.Concat(fields, variant.Type.Fields)
		}
		return opaque(t, t.Keywords) || slices.ContainsFunc(fields, func(f *model.Field) bool { return opaque(f.Type, f.Keywords) })
	})
}

func (em *emitter) hook(h *model.Hook, recv string) jen.Code {
	fn := jen.Id(h.Func)
	if h.Method {
		fn = jen.Id(recv).Dot(h.Func)
	}
	return jen.Index().Add(em.runtime("Hook")).Values(fn)
}

func (em *emitter) duration(d time.Duration) jen.Code {
	units := []struct {
		size time.Duration
		name string
	}{{time.Hour, "Hour"}, {time.Minute, "Minute"}, {time.Second, "Second"}, {time.Millisecond, "Millisecond"}}
	for _, unit := range units {
		if d%unit.size == 0 {
			return jen.Op(strconv.FormatInt(int64(d/unit.size), 10)).Op("*").Add(em.qual("time", unit.name))
		}
	}
	return jen.Op(strconv.FormatInt(int64(d), 10))
}

// schemaLiteral writes a schema as one constant, with a line for each top-level
// property so that a change is easy to review.
func schemaLiteral(root *jsontree.Value) jen.Code {
	text := root.String()
	var pieces []string
	if properties := root.Get("properties"); len(properties.Entries()) > 0 {
		start := len("{") + len(`"properties":{`)
		for _, m := range root.Members[:slices.IndexFunc(root.Members, func(m jsontree.Member) bool { return m.Value == properties })] {
			start += len(jsontext.Quote(m.Key)) + len(m.Value.String()) + len(":,")
		}
		pieces, text = append(pieces, text[:start]), text[start:]
		for _, m := range properties.Members {
			end := len(jsontext.Quote(m.Key)) + len(m.Value.String()) + len(":,")
			pieces, text = append(pieces, text[:end]), text[end:]
		}
	}
	pieces = append(pieces, text)
	for i, piece := range pieces {
		// Text that a reader could not see, or that reorders what is shown, is escaped.
		if strconv.CanBackquote(piece) && !strings.ContainsFunc(piece, func(r rune) bool { return !strconv.IsPrint(r) }) {
			pieces[i] = "`" + piece + "`"
		} else {
			pieces[i] = strconv.Quote(piece)
		}
	}
	return jen.Index().Byte().Parens(jen.Op(strings.Join(pieces, " +\n")))
}

// call writes the function that decodes the arguments, makes the call and encodes the results.
func (em *emitter) call(t *model.Tool, recv string) jen.Code {
	s, variables := scope{recv: true}, map[string]place{}
	goTypes := make([]jen.Code, len(t.Params))
	for i, p := range t.Params {
		if p.Source == model.FromModel || p.Source == model.FromInjection {
			goTypes[i] = em.goType(p.GoType) // imports choose their names first
		}
	}
	variable := func(goName, otherwise string) place {
		variables[goName] = place{text: em.name(s, cmp.Or(strings.Trim(goName, "_"), otherwise))}
		return variables[goName]
	}
	byVariable := func(_ *jen.Group, f *model.Field) place { return variables[f.GoName] }
	return jen.Func().Params(
		jen.Id(em.ctx).Add(em.qual("context", "Context")), jen.Id(em.d).Op("*").Add(em.codec("Decoder")), jen.Id(em.e).Op("*").Add(em.codec("Encoder")),
	).Error().BlockFunc(func(g *jen.Group) {
		args := make([]jen.Code, len(t.Params))
		var whole place
		for i, p := range t.Params {
			switch p.Source {
			case model.FromContext:
				args[i] = jen.Id(em.ctx)
			case model.FromRun:
				args[i] = em.runtime("RunFrom").Call(jen.Id(em.ctx))
			case model.FromInjection:
				args[i] = variable(p.Name, "injected").value()
				g.List(args[i], jen.Id("_")).Op(":=").Add(em.runtime("Provided")).Types(goTypes[i]).Call(jen.Id(em.ctx))
			default:
				whole = variable(p.Name, "args")
				args[i] = whole.value()
				g.Var().Add(args[i]).Add(goTypes[i])
			}
		}
		if t.Flattened != nil {
			em.decodeFlattened(g, s, t, whole)
		} else {
			em.decodeFields(g, s, t.Input.Type, byVariable)
		}
		g.If(jen.Op("!").Id(em.d).Dot("Done").Call()).Block(jen.Return(jen.Nil()))

		if t.Variadic {
			args[len(args)-1] = jen.Add(args[len(args)-1]).Op("...")
		}
		invoke := jen.Id(t.Func).Call(args...)
		if recv != "" {
			invoke = jen.Id(recv).Dot(t.Func).Call(args...)
		}
		var results []jen.Code
		for _, name := range t.Results {
			whole = variable(name, "result")
			results = append(results, whole.value())
		}
		switch {
		case t.ReturnsError:
			err := jen.Id(em.name(s, "err"))
			g.List(append(results, err)...).Op(":=").Add(invoke)
			g.If(err.Clone().Op("!=").Nil()).Block(jen.Return(err))
		case results != nil:
			g.List(results...).Op(":=").Add(invoke)
		default:
			g.Add(invoke)
		}
		if len(t.Results) == 1 {
			em.encode(g, s, t.Output.Type, whole)
		} else if len(t.Results) > 1 {
			em.encodeFields(g, s, jen.Id(em.e).Dot("Object").Call(), t.Output.Type.Fields, "", func(f *model.Field, _ func(place)) place { return variables[f.GoName] })
		}
		g.Return(jen.Nil())
	})
}
