package runtime

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
)

// A Definition is what a model is told of a tool. It marshals with MCP's field
// names, and is the caller's to keep or change.
type Definition struct {
	Name         string          `json:"name"`
	Title        string          `json:"title,omitempty"`
	Description  string          `json:"description"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
	Annotations  Annotations     `json:"annotations,omitzero"`

	Tags []string `json:"-"`
	// Examples are those of the tool's examples that InputSchema accepts.
	Examples []json.RawMessage `json:"-"`
	// Confirm is set if a call may need approval.
	Confirm bool `json:"-"`
	// The top-level properties that hooks or the operator added.
	DynamicInputs, DynamicOutputs []string `json:"-"`
}

// Annotations are MCP's hints on how a tool behaves.
type Annotations struct {
	ReadOnly   bool `json:"readOnlyHint,omitempty"`
	Idempotent bool `json:"idempotentHint,omitempty"`
}

// Definitions returns the tools that this caller may see, as their hooks leave
// them, in the order in which they were registered.
func (r *Registry) Definitions(ctx context.Context) ([]Definition, error) {
	return r.definitions(ctx, r.callable())
}

// Hooked returns those of [Registry.Definitions] that have hooks. With
// [Catalog.Unhooked], it saves a search from reading every tool each time.
func (r *Registry) Hooked(ctx context.Context) ([]Definition, error) {
	return r.definitions(ctx, slices.DeleteFunc(r.callable(), func(e *entry) bool { return len(e.hooks) == 0 }))
}

func (r *Registry) definitions(ctx context.Context, entries []*entry) ([]Definition, error) {
	views := make([]*settled, 0, len(entries))
	for _, e := range entries {
		if v := e.listedView(ctx); v != nil {
			views = append(views, v)
		}
	}
	// A hook that was cut short may have hidden a tool that the caller should see.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	defs := definitionsOf(views)
	for i, v := range views {
		r.applyLayers(v.entry, &defs[i])
	}
	return defs, nil
}

// definitionsOf copies all the schemas into one buffer.
func definitionsOf(views []*settled) []Definition {
	size := 0
	for _, v := range views {
		size += len(v.inputText) + len(v.outputText)
	}
	defs, room := make([]Definition, len(views)), make([]byte, size)
	for i, v := range views {
		room = v.define(&defs[i], room)
	}
	return defs
}

func (r *Registry) definitionOf(v *settled) Definition {
	defs := definitionsOf([]*settled{v})
	r.applyLayers(v.entry, &defs[0])
	return defs[0]
}

// Definition returns one tool of [Registry.Definitions], or [ErrUnknownTool].
func (r *Registry) Definition(ctx context.Context, name string) (def Definition, err error) {
	if e := r.find(name); e != nil {
		if v := e.listedView(ctx); v != nil {
			return r.definitionOf(v), nil
		}
	}
	return def, r.noSuchTool(ctx, name)
}

// Declared returns a tool's definition as it was registered. It runs no hook, so
// it is for the application and not for a caller, from whom the tool may be hidden.
func (r *Registry) Declared(name string) (def Definition, ok bool) {
	e := r.find(name)
	if e == nil {
		return def, false
	}
	return r.definitionOf(e.listed), true
}

// define fills def, copying its schemas into room, and returns the room left.
func (v *settled) define(def *Definition, room []byte) []byte {
	e := v.entry
	def.Name, def.Title, def.Description, def.Confirm = e.Name, e.Title, v.description, e.Confirm
	def.Annotations = Annotations{e.ReadOnly, e.Idempotent != NotIdempotent}
	def.DynamicInputs, def.DynamicOutputs = slices.Clone(v.dynamicInputs), slices.Clone(v.dynamicOutputs)
	def.Tags, def.Examples = slices.Clone(e.Tags), cloneExamples(v.examples)
	n := copy(room, v.inputText)
	def.InputSchema, room = room[:n:n], room[n:]
	if n = copy(room, v.outputText); n > 0 {
		def.OutputSchema = room[:n:n]
	}
	return room[n:]
}

// NativeTools returns the definitions of one provider's own tools that this
// caller may see.
func (r *Registry) NativeTools(ctx context.Context, provider string) []json.RawMessage {
	var defs []json.RawMessage
	for _, e := range r.Catalog().ordered {
		if e.Native != nil && e.Native.Provider == provider && r.has(e.Name) && e.listedView(ctx) != nil {
			defs = append(defs, bytes.Clone(e.Native.Definition))
		}
	}
	return defs
}
