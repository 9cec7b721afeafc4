package emit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A caller writes the two functions of a tool's binding. One decodes the
// arguments, and the other makes the call and encodes the results.
type caller struct {
	*emitter
	tool  *model.Tool
	recv  string
	scope scope
	// decoded are the parameters that the arguments fill. Where there are several,
	// they are the fields of a struct type called paramsName.
	decoded    []*model.Param
	paramsName string
	fieldNames []string
	// variables has the parameters and the results, by their Go names.
	variables map[string]place
}

func (em *emitter) newCaller(t *model.Tool, recv string) *caller {
	c := &caller{emitter: em, tool: t, recv: recv, scope: scope{recv: true}, variables: map[string]place{}}
	for _, p := range t.Params {
		if p.Source == model.FromArguments || p.Source == model.FromInjection {
			em.goType(p.GoType) // imports choose their names before variables do
		}
		if p.Source == model.FromArguments {
			c.decoded = append(c.decoded, p)
		}
	}
	if len(c.decoded) > 1 {
		c.paramsName = c.name(c.scope, "params")
		for _, p := range c.decoded {
			taken := func(name string) bool { return slices.Contains(c.fieldNames, name) }
			c.fieldNames = append(c.fieldNames, unique(cmp.Or(strings.Trim(p.Name, "_"), "arg"), taken))
		}
	}
	return c
}

// paramsDeclaration returns the declaration of the struct type, if there is one.
func (c *caller) paramsDeclaration() jen.Code {
	if c.paramsName == "" {
		return jen.Null()
	}
	return jen.Type().Id(c.paramsName).StructFunc(func(g *jen.Group) {
		for i, p := range c.decoded {
			g.Id(c.fieldNames[i]).Add(c.goType(p.GoType))
		}
	})
}

// function returns the call of codec.Bind.
func (c *caller) function() jen.Code {
	params, paramsType := c.params()
	decoder := jen.Id(c.d).Op("*").Add(c.codec("Decoder"))
	decode := jen.Func().Params(decoder).Params(params.value().Add(paramsType)).BlockFunc(func(g *jen.Group) {
		if flattened := c.tool.Flattened; flattened != nil {
			c.decodeFlattened(g, c.scope, flattened.Type, params)
		} else {
			c.decodeFields(g, c.scope, c.tool.Input.Type, func(_ *jen.Group, f *model.Field) place { return c.variables[f.GoName] })
		}
		g.Return(params.value())
	})
	check := c.check(c.tool.Check, params.value().Add(paramsType), jen.Error())
	confirm := c.check(c.tool.ConfirmIf, params.value().Add(paramsType), jen.Bool())
	run := jen.Func().Params(
		jen.Id(c.ctx).Add(c.qual("context", "Context")),
		params.value().Add(paramsType),
		jen.Id(c.e).Op("*").Add(c.codec("Encoder")),
	).Error().BlockFunc(func(g *jen.Group) {
		c.invoke(g, spread(c.arguments(g, c.scope), c.tool.Variadic))
		c.results(g)
		g.Return(jen.Nil())
	})
	if c.tool.Check == nil && c.tool.ConfirmIf == nil {
		return c.codec("Bind").Call(decode, run)
	}
	return c.codec("BindChecked").Call(decode, run, check, confirm)
}

// check returns a function that passes the parameters to a check= or confirm= function, or nil in Go if there is none.
func (c *caller) check(f *model.Check, params, result jen.Code) jen.Code {
	if f == nil {
		return jen.Nil()
	}
	ctx := jen.Id(c.ctx)
	return jen.Func().Params(ctx.Clone().Add(c.qual("context", "Context")), params).Add(result).BlockFunc(func(g *jen.Group) {
		args := c.arguments(g, maps.Clone(c.scope))
		if len(args) > 0 && c.tool.Params[0].Source == model.FromContext {
			args = args[1:]
		}
		if f.LeadingContext {
			args = slices.Insert(args, 0, jen.Code(ctx))
		}
		g.Return(funcOf(f.Hook, c.recv).Call(spread(args, f.Variadic)...))
	})
}

// params declares the one variable that holds all the decoded parameters, and returns it with its type.
func (c *caller) params() (place, jen.Code) {
	if len(c.decoded) == 1 {
		return c.variable(c.decoded[0].Name, "args"), c.goType(c.decoded[0].GoType)
	}
	params := place{text: c.name(c.scope, "p")}
	if len(c.decoded) == 0 {
		return params, jen.Struct()
	}
	for i, p := range c.decoded {
		c.variables[p.Name] = params.field(c.fieldNames[i])
	}
	return params, jen.Id(c.paramsName)
}

// variable declares a name for a parameter or a result.
func (c *caller) variable(goName, otherwise string) place {
	c.variables[goName] = place{text: c.name(c.scope, cmp.Or(strings.Trim(goName, "_"), otherwise))}
	return c.variables[goName]
}

// arguments writes the look-up of injected values, and returns what to pass for each parameter.
func (c *caller) arguments(g *jen.Group, s scope) []jen.Code {
	args := make([]jen.Code, len(c.tool.Params))
	for i, p := range c.tool.Params {
		switch p.Source {
		case model.FromContext:
			args[i] = jen.Id(c.ctx)
		case model.FromRun:
			args[i] = c.runtime("RunFrom").Call(jen.Id(c.ctx))
		case model.FromNothing:
			args[i] = jen.Nil()
		case model.FromInjection:
			args[i] = jen.Id(c.name(s, cmp.Or(strings.Trim(p.Name, "_"), "injected")))
			g.List(args[i], jen.Id("_")).Op(":=").Add(c.runtime("Provided")).Types(c.goType(p.GoType)).Call(jen.Id(c.ctx))
		default:
			args[i] = c.variables[p.Name].value()
		}
	}
	return args
}

// spread puts ... after the last argument of a variadic function.
func spread(args []jen.Code, variadic bool) []jen.Code {
	if variadic {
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
	if t.Blocks == nil {
		c.output(g)
	} else {
		c.blocks(g)
	}
}

// blocks writes a CallToolResult, with any other results as its structured content.
func (c *caller) blocks(g *jen.Group) {
	t := c.tool
	const mcpresult = model.RuntimePath + "/mcpresult"
	blocks := c.variables[t.Blocks.Name].value()
	if t.Blocks.ByValue {
		blocks = jen.Op("&").Add(blocks)
	}
	write := c.qual(mcpresult, "Write").Call(jen.Id(c.e), blocks)
	if len(t.Results) == 1 || t.Output == nil {
		g.Add(write)
		return
	}
	if t.Whole != nil && t.Output.Type.Kind == model.Any {
		// As in the SDK, a nil of type any means that there is no output.
		hasNoOutput := c.variables[t.Whole.Name].value().Op("==").Nil()
		g.If(hasNoOutput).Block(write, jen.Return(jen.Nil()))
	}
	g.Add(c.qual(mcpresult, "WriteWith")).Call(jen.Id(c.e), blocks, jen.Func().Params().BlockFunc(c.output))
}

// output writes the results that are sent as JSON.
func (c *caller) output(g *jen.Group) {
	t := c.tool
	switch {
	case t.Whole != nil:
		c.encode(g, c.scope, t.Output.Type, c.variables[t.Whole.Name])
	case t.Output != nil:
		c.encodeFields(g, c.scope, c.encoder("Object"), t.Output.Type.Fields, "", c.locate)
	}
}
