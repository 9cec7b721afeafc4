package provider

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/toolgen/toolgen/runtime"
)

// A List is a set of tools in one provider's form. It is the caller's to keep or change.
type List struct {
	// JSON is an array: the value of the request's tools field.
	JSON json.RawMessage
	// Notes has an entry for each tool that could not be put in the provider's strict mode.
	Notes []Note
}

// A Note says why a tool went non-strict.
type Note struct {
	Tool   string `json:"tool"`
	Reason string `json:"reason"`
}

// Tools lists the tools that this caller may see, and after them the provider's
// native ones. It is an error if they are more than one request may have.
func (p *Provider) Tools(ctx context.Context, reg *runtime.Registry, opts ...Option) (List, error) {
	native := reg.NativeTools(ctx, p.name)
	defs, err := reg.Definitions(ctx)
	if err != nil {
		return List{}, err
	}
	o, count := p.options(opts), len(defs)
	if p.group == nil {
		count += len(native)
	}
	if o.maxTools > 0 && count > o.maxTools {
		return List{}, fmt.Errorf("%s: a request takes at most %d tools, and this caller has %d: list a Registry.Subset, or set provider.MaxTools", p.name, o.maxTools, count)
	}
	return p.list(defs, native, o.strict)
}

// Export converts definitions, however many there are.
func (p *Provider) Export(defs []runtime.Definition, opts ...Option) (List, error) {
	seen := make(map[string]bool, len(defs))
	for _, def := range defs {
		if seen[def.Name] {
			return List{}, fmt.Errorf("%s: two tools are named %q", p.name, def.Name)
		}
		seen[def.Name] = true
	}
	return p.list(defs, nil, p.options(opts).strict)
}

func (p *Provider) list(defs []runtime.Definition, native []json.RawMessage, strict *strictMode) (List, error) {
	var list List
	entries := make([]json.RawMessage, len(defs), len(defs)+len(native))
	spent := strict.spentOn(native)
	for i := range defs {
		c, err := p.convert(&defs[i])
		if err != nil {
			return List{}, fmt.Errorf("%s: tool %q: %w", p.name, defs[i].Name, err)
		}
		entries[i] = c.plain.entry
		if strict == nil {
			continue
		}
		if reason := strict.admit(c, &spent); reason != "" {
			list.Notes = append(list.Notes, Note{defs[i].Name, reason})
		} else {
			entries[i] = c.strict.entry
		}
	}
	if p.group != nil && len(entries) > 0 {
		entries = append(entries[:0], p.group(array(entries)))
	}
	list.JSON = array(append(entries, native...))
	return list, nil
}

func array(items []json.RawMessage) []byte {
	size := len("[]")
	for _, item := range items {
		size += len(item) + len(",")
	}
	out := append(make([]byte, 0, size), '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, item...)
	}
	return append(out, ']')
}
