package emit

import (
	"cmp"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A caller writes the function that decodes a tool's arguments, makes the call and encodes the results.
type caller struct {
	*emitter
	tool  *model.Tool
	recv  string
	scope scope
	// variables has the parameters and the results, by their Go names.
	variables map[string]place
}

func (em *emitter) call(t *model.Tool, recv string) jen.Code {
	c := &caller{emitter: em, tool: t, recv: recv, scope: scope{recv: true}, variables: map[string]place{}}
	for _, p := range t.Params {
		if p.Source == model.FromModel || p.Source == model.FromInjection {
			em.goType(p.GoType) // imports choose their names before variables do
		}
	}
	return jen.Func().Params(
		jen.Id(em.ctx).Add(em.qual("context", "Context")),
		jen.Id(em.d).Op("*").Add(em.codec("Decoder")),
		jen.Id(em.e).Op("*").Add(em.codec("Encoder")),
	).Error().BlockFunc(func(g *jen.Group) {
		args := c.arguments(g)
		g.If(jen.Op("!").Id(em.d).Dot("Done").Call()).Block(jen.Return(jen.Nil()))
		c.invoke(g, args)
		c.results(g)
		g.Return(jen.Nil())
	})
}

// variable declares a name for a parameter or a result.
func (c *caller) variable(goName, otherwise string) place {
	c.variables[goName] = place{text: c.name(c.scope, cmp.Or(strings.Trim(goName, "_"), otherwise))}
	return c.variables[goName]
}

// arguments writes the reading of the arguments, and returns what to pass for each parameter.
func (c *caller) arguments(g *jen.Group) []jen.Code {
	t := c.tool
	args := make([]jen.Code, len(t.Params))
	var last place
	for i, p := range t.Params {
		switch p.Source {
		case model.FromContext:
			args[i] = jen.Id(c.ctx)
		case model.FromRun:
			args[i] = c.runtime("RunFrom").Call(jen.Id(c.ctx))
		case model.FromInjection:
			args[i] = c.variable(p.Name, "injected").value()
			g.List(args[i], jen.Id("_")).Op(":=").Add(c.runtime("Provided")).Types(c.goType(p.GoType)).Call(jen.Id(c.ctx))
		default:
			last = c.variable(p.Name, "args")
			args[i] = last.value()
			g.Var().Add(args[i]).Add(c.goType(p.GoType))
		}
	}
	if t.Flattened != nil {
		c.decodeFlattened(g, c.scope, t.Flattened.Type, last)
	} else {
		c.decodeFields(g, c.scope, t.Input.Type, func(_ *jen.Group, f *model.Field) place { return c.variables[f.GoName] })
	}
	if t.Variadic {
		args[len(args)-1] = jen.Add(args[len(args)-1]).Op("...")
	}
	return args
}

// invoke writes the call, and the return of its error.
func (c *caller) invoke(g *jen.Group, args []jen.Code) {
	t := c.tool
	call := jen.Id(strings.TrimPrefix(c.recv+"."+t.Selector(), ".")).Call(args...)
	var results []jen.Code
	used := false
	for _, r := range t.Results {
		if r.Name == "" {
			results = append(results, jen.Id("_"))
			continue
		}
		results, used = append(results, c.variable(r.Name, "result").value()), true
	}
	switch {
	case t.ReturnsError:
		err := jen.Id(c.name(c.scope, "err"))
		g.List(append(results, err)...).Op(":=").Add(call)
		g.If(err.Clone().Op("!=").Nil()).Block(jen.Return(err))
	case used:
		g.List(results...).Op(":=").Add(call)
	default:
		g.Add(call)
	}
}

// locate finds a field of the results' object, whose first step is a result.
func (c *caller) locate(f *model.Field, through func(pointer place)) place {
	if len(f.Through) == 0 {
		return c.variables[f.GoName]
	}
	result := c.variables[f.Through[0].Name]
	if f.Through[0].Pointer {
		through(result)
	}
	return fieldOf(result, &model.Field{GoName: f.GoName, Through: f.Through[1:]}, through)
}

func (c *caller) results(g *jen.Group) {
	t := c.tool
	for _, r := range t.Results {
		for _, reader := range r.Readers {
			c.ifWritten(g, reader, c.locate, func(g *jen.Group, p place) { g.Defer().Add(p.value()).Dot("Close").Call() })
		}
		if r.Status {
			response := c.variables[r.Name]
			failed := response.value().Op("!=").Nil().Op("&&").Add(response.field("StatusCode").value()).Op(">=").Lit(400)
			g.If(failed).Block(jen.Return(c.qual("errors", "New").Call(response.field("Status").value())))
		}
	}
	switch {
	case t.Whole != nil:
		c.encode(g, c.scope, t.Output.Type, c.variables[t.Whole.Name])
	case t.Output != nil:
		c.encodeFields(g, c.scope, c.encoder("Object"), t.Output.Type.Fields, "", c.locate)
	}
}
