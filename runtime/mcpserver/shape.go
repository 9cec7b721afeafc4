package mcpserver

import (
	"context"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
)

// A shape is what a call needs to know of its tool. It is zero for an unknown one.
type shape struct {
	known   bool
	wrapped bool // the output schema admits more than objects
	confirm bool
	headers []paramHeader
}

func shapeOf(def runtime.Definition) shape {
	s := shape{known: true, confirm: def.Confirm}
	if output, err := jsontree.Parse(string(def.OutputSchema)); err == nil {
		s.wrapped = !onlyObjects(output)
	}
	if input, err := jsontree.Parse(string(def.InputSchema)); err == nil {
		s.headers = paramHeaders(input)
	}
	return s
}

// lookUp finds the shape of the call's tool.
func (c *call) lookUp(ctx context.Context) {
	c.shape = c.bridge.declaredShape(c.name)
	checksHeaders := c.shape.headers != nil && c.header != nil && c.sessionless()
	if !c.shape.confirm && !checksHeaders {
		return
	}
	// These are answered in ways of their own, which must not give a hidden tool away.
	def, err := c.bridge.reg.Definition(ctx, c.name)
	if err != nil {
		c.shape.confirm, c.shape.headers = false, nil
	} else if checksHeaders {
		c.shape = shapeOf(def) // a hook may have taken a parameter out
	}
}

// declaredShape returns the shape of a tool before any hook.
func (b *bridge) declaredShape(name string) shape {
	cache := &b.cache.Load().shapes
	if cached, ok := cache.Load(name); ok {
		return cached.(shape)
	}
	def, ok := b.reg.Declared(name)
	if !ok {
		return shape{}
	}
	s := shapeOf(def)
	cache.Store(def.Name, s)
	return s
}
