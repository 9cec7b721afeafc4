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
	Icons        []Icon          `json:"icons,omitempty"`
	Meta         json.RawMessage `json:"_meta,omitempty"`

	// ReadOnly is set if the application marked the tool so. Decide by this, and
	// not by Annotations, which may be no more than an outside server's word.
	ReadOnly bool     `json:"-"`
	Tags     []string `json:"-"`
	// Examples are those of the tool's examples that InputSchema accepts.
	Examples []json.RawMessage `json:"-"`
	// Confirm is set if a call may need approval.
	Confirm bool `json:"-"`
	// The top-level properties that hooks or the operator added.
	DynamicInputs, DynamicOutputs []string `json:"-"`
}

// A listing is the parts of a [Definition] that edits can change.
type listing struct {
	entry                         *toolEntry
	description                   string
	inputText, outputText         string // the schemas; outputText is "" if there is none
	dynamicInputs, dynamicOutputs []string
	examples                      []json.RawMessage
}

// Definitions returns the tools that this caller may see, as their hooks leave
// them, in the order in which they were registered.
func (r *Registry) Definitions(ctx context.Context) ([]Definition, error) {
	return r.definitions(ctx, r.callable())
}

// Hooked returns those of [Registry.Definitions] that have hooks. With
// [Catalog.Unhooked], it saves a search from reading every tool each time.
func (r *Registry) Hooked(ctx context.Context) ([]Definition, error) {
	return r.definitions(ctx, slices.DeleteFunc(r.callable(), func(e *toolEntry) bool { return len(e.hooks) == 0 }))
}

func (r *Registry) definitions(ctx context.Context, entries []*toolEntry) ([]Definition, error) {
	listings := make([]*listing, 0, len(entries))
	for _, e := range entries {
		if l := e.listingFor(ctx); l != nil {
			listings = append(listings, l)
		}
	}
	// A hook that was interrupted may have hidden a tool that the caller should see.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return r.define(listings...), nil
}

// Definition returns one tool of [Registry.Definitions], or [ErrUnknownTool].
func (r *Registry) Definition(ctx context.Context, name string) (Definition, error) {
	if e := r.find(name); e != nil {
		if l := e.listingFor(ctx); l != nil {
			return r.define(l)[0], nil
		}
	}
	return Definition{}, r.noSuchTool(ctx, name)
}

// Declared returns a tool's definition as it was registered. It runs no hook, so
// it is for the application and not for a caller, from whom the tool may be hidden.
func (r *Registry) Declared(name string) (def Definition, ok bool) {
	e := r.find(name)
	if e == nil {
		return Definition{}, false
	}
	return r.define(&e.declared)[0], true
}

// define returns the listings' definitions, as r's layers leave them.
func (r *Registry) define(listings ...*listing) []Definition {
	defs := definitionsOf(listings)
	if r.layer != nil {
		for i, l := range listings {
			r.applyLayers(l.entry, &defs[i])
		}
	}
	return defs
}

func definitionsOf(listings []*listing) []Definition {
	// All the schemas are copied into one allocation.
	size := 0
	for _, l := range listings {
		size += len(l.inputText) + len(l.outputText)
	}
	buffer := make([]byte, 0, size)
	copyOf := func(text string) []byte {
		if text == "" {
			return nil
		}
		buffer = append(buffer, text...)
		return slices.Clip(buffer[len(buffer)-len(text):])
	}

	defs := make([]Definition, len(listings))
	for i, l := range listings {
		def, e := &defs[i], l.entry
		def.Name, def.Title, def.Description = e.Name, e.Title, l.description
		def.InputSchema, def.OutputSchema = copyOf(l.inputText), copyOf(l.outputText)
		def.Annotations, def.ReadOnly = e.annotations(), e.ReadOnly
		def.Icons, def.Meta = cloneIcons(e.Icons), bytes.Clone(e.Meta)
		def.Tags, def.Examples = slices.Clone(e.Tags), cloneExamples(l.examples)
		def.Confirm = e.Confirm
		def.DynamicInputs, def.DynamicOutputs = slices.Clone(l.dynamicInputs), slices.Clone(l.dynamicOutputs)
	}
	return defs
}

// NativeTools returns the definitions of one provider's own tools that this
// caller may see.
func (r *Registry) NativeTools(ctx context.Context, provider string) []json.RawMessage {
	var defs []json.RawMessage
	for _, e := range r.Catalog().ordered {
		if e.Native != nil && e.Native.Provider == provider && r.inSubset(e.Name) && e.listingFor(ctx) != nil {
			defs = append(defs, bytes.Clone(e.Native.Definition))
		}
	}
	return defs
}
