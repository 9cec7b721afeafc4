package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// lines lays a composite literal out with a line for each element.
var lines = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

// set writes the function or method that returns a set's tools, and then each tool.
func (em *emitter) set(set *model.Set, name string) {
	var recv, owner string
	parameter, argument := jen.Null(), jen.Null()
	em.file.Comment("// " + name + " returns the tools to register.")
	decl := em.file.Func()
	if r := set.Receiver; r != nil {
		recv, owner = em.name(scope{}, cmp.Or(strings.Trim(r.Name, "_"), "r")), r.Type
		// All the tools share one copy of a receiver that is no pointer.
		parameter, argument = jen.Id(recv).Op("*").Id(r.Type), jen.Id(recv)
		if r.Pointer {
			decl.Params(parameter)
		} else {
			decl.Params(jen.Id(recv).Id(r.Type))
			argument = jen.Op("&").Id(recv)
		}
	}
	names := make([]string, len(set.Tools))
	calls := make([]jen.Code, len(set.Tools))
	for i, t := range set.Tools {
		names[i] = em.declare(Tag + "Tool" + model.Capitalized(owner) + model.Capitalized(t.Field) + model.Capitalized(t.Func))
		calls[i] = jen.Id(names[i]).Call(argument)
	}
	all := jen.Nil() // where only other builds have tools
	if len(calls) > 0 {
		all = jen.Index().Add(em.runtime("Tool")).Custom(lines, calls...)
	}
	decl.Id(name).Params().Index().Add(em.runtime("Tool")).Block(jen.Return(all)).Line()
	for i, t := range set.Tools {
		call := em.newCaller(t, recv)
		em.file.Func().Id(names[i]).Params(parameter).Add(em.runtime("Tool")).Block(
			call.paramsDeclaration(),
			jen.Return(em.runtime("Tool").Custom(lines, em.tool(t, recv, call)...)),
		).Line()
	}
}

// A literal gathers the fields of a struct literal.
type literal []jen.Code

// add adds a field if set is true. value is a function, so that an absent field imports nothing.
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

func (em *emitter) tool(t *model.Tool, recv string, call *caller) literal {
	var l literal
	l.text("Name", t.Name)
	l.text("Title", t.Title)
	l.text("Description", t.Description)
	l.add(t.Tags != nil, "Tags", func() jen.Code { return jen.Op("[]string{" + strings.Join(quoteAll(t.Tags), ", ") + "}") })
	l.add(t.Examples != nil, "Examples", func() jen.Code { return em.examples(t.Examples) })
	l.add(true, "InputSchema", func() jen.Code { return em.schema(t.InputSchema, t.Input) })
	l.add(t.OutputSchema != nil, "OutputSchema", func() jen.Code { return em.schema(t.OutputSchema, t.Output) })
	hints := hintsOf(t)
	l.add(hints != nil, "Hints", func() jen.Code { return em.runtime("Annotations").Values(hints...) })
	l.add(t.Icon != "", "Icons", func() jen.Code {
		return jen.Index().Add(em.runtime("Icon")).Values(jen.Values(jen.Id("Source").Op(":").Lit(t.Icon)))
	})
	l.add(t.Meta != nil, "Meta", func() jen.Code { return jsonBytes(t.Meta) })
	l.flag("ReadOnly", t.ReadOnly)
	l.flag("Confirm", t.Confirm)
	l.flag("RevealsCredentials", t.RevealsCredentials)
	l.add(t.Idempotent && !t.Shared && !t.Uncached, "Idempotent", func() jen.Code { return em.runtime("Idempotent") })
	l.add(t.Shared, "Idempotent", func() jen.Code { return em.runtime("IdempotentShared") })
	l.add(t.TTL != 0, "TTL", func() jen.Code { return em.duration(t.TTL) })
	l.add(t.Timeout != 0, "Timeout", func() jen.Code { return em.duration(t.Timeout) })
	l.add(t.Override != nil, "Overrides", func() jen.Code { return em.hook(t.Override, recv) })
	l.add(t.Prepare != nil, "Prepares", func() jen.Code { return em.hook(t.Prepare, recv) })
	l.add(true, "Generated", func() jen.Code {
		return jen.Op("&").Add(em.codec("Binding")).Custom(lines, em.binding(t, recv, call)...)
	})
	return l
}

// hintsOf returns the fields of the annotations that are only shown.
func hintsOf(t *model.Tool) literal {
	var l literal
	l.flag("Idempotent", t.Uncached)
	l.add(t.Destructive != nil, "Destructive", func() jen.Code { return jen.New(jen.Lit(*t.Destructive)) })
	l.add(t.OpenWorld != nil, "OpenWorld", func() jen.Code { return jen.New(jen.Lit(*t.OpenWorld)) })
	return l
}

func (em *emitter) binding(t *model.Tool, recv string, call *caller) literal {
	var injected []jen.Code
	for _, p := range t.Params {
		if p.Source == model.FromInjection {
			injected = append(injected, em.runtime("Injection").Types(em.goType(p.GoType)).Call(jen.Lit(p.Name)))
		}
	}
	var l literal
	l.flag("Method", recv != "")
	l.flag("TakesContext", takes(t, model.FromContext))
	l.flag("TakesRun", takes(t, model.FromRun))
	l.flag("KeepsDigits", takesLeaf(t, func(leaf model.Leaf) bool { return leaf.KeepsDigits }))
	l.flag("KeepsOrder", takesLeaf(t, func(leaf model.Leaf) bool { return leaf.KeepsOrder }))
	l.flag("KeepsRootOrder", t.Flattened != nil && model.Leaves[t.Flattened.Type.Deref().Kind].KeepsOrder)
	l.flag("AuthoredInputSchema", t.InputFile != nil)
	l.flag("OpaqueOutput", hasOpaqueOutput(t))
	l.add(injected != nil, "Injected", func() jen.Code { return jen.Index().Add(em.codec("Injection")).Values(injected...) })
	sum := schema.Checksum(t.InputSchema.String(), t.OutputSchema.String())
	l.add(true, "SchemaSum", func() jen.Code { return jen.Op(fmt.Sprintf("%#08x", sum)) })
	l.add(em.rules.roots[t.InputSchema] != nil, "Input", func() jen.Code { return em.rootRule(t.InputSchema) })
	l.add(em.rules.roots[t.OutputSchema] != nil, "Output", func() jen.Code { return em.rootRule(t.OutputSchema) })
	l.add(true, "Function", call.function)
	return l
}

func takes(t *model.Tool, source model.Source) bool {
	return slices.ContainsFunc(t.Params, func(p *model.Param) bool { return p.Source == source })
}

// takesLeaf reports whether an argument holds a leaf that meets test.
func takesLeaf(t *model.Tool, test func(model.Leaf) bool) bool {
	return slices.ContainsFunc(t.Params, func(p *model.Param) bool {
		return p.Type != nil && p.Type.Reaches(func(t *model.Type) bool { return test(model.Leaves[t.Kind]) })
	})
}

// hasOpaqueOutput reports whether the output schema says more than the encoder can check.
func hasOpaqueOutput(t *model.Tool) bool {
	mayBeOnlyBlocks := t.Blocks != nil && t.Output != nil && t.Output.Type.Kind == model.Any
	return t.OutputFile != nil || t.OutputSchema != nil && (mayBeOnlyBlocks || hasUnseenRules(t.Output))
}

// hasUnseenRules reports whether the author's rules may bear on JSON that the encoder passes through.
func hasUnseenRules(v *model.Value) bool {
	passesThrough := func(t *model.Type) bool { return model.Leaves[t.Kind].Types == schema.Any }
	// bears reports whether keywords said of a t, or of its elements, may be about such JSON.
	bears := func(t *model.Type, keywords []model.Keyword) bool {
		for hops := 0; t.Elem != nil && hops < 16; hops++ {
			t = t.Elem
		}
		return len(keywords) > 0 && passesThrough(t)
	}
	return bears(v.Type, v.Keywords) || v.Type.Reaches(func(t *model.Type) bool {
		converted := t.As != nil && passesThrough(t)
		if converted && t.Origin != model.Inferred || bears(t, t.Keywords) {
			return true
		}
		return slices.ContainsFunc(t.AllFields(), func(f *model.Field) bool {
			return bears(f.Type, f.Keywords) || converted && len(f.Keywords) > 0
		})
	})
}

func (em *emitter) examples(examples []model.Example) jen.Code {
	var calls []jen.Code
	for _, example := range examples {
		calls = append(calls, jsonBytes(example.Arguments))
	}
	return jen.Index().Add(em.qual("encoding/json", "RawMessage")).Custom(lines, calls...)
}

func jsonBytes(v *jsontree.Value) jen.Code {
	return jen.Index().Byte().Parens(jen.Op(rawString(v.String())))
}

func (em *emitter) hook(h *model.Hook, recv string) jen.Code {
	return jen.Index().Add(em.runtime("Hook")).Values(funcOf(*h, recv))
}

func funcOf(h model.Hook, recv string) *jen.Statement {
	if h.Method {
		return jen.Id(recv).Dot(h.Func)
	}
	return jen.Id(h.Func)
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
