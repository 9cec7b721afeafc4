package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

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
	if p.group == "" {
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
	converted, err := p.convertAll(defs)
	if err != nil {
		return List{}, err
	}
	var list List
	entries := make([]json.RawMessage, len(defs))
	spent := strict.spentOn(native)
	for i, c := range converted {
		entries[i] = c.plain.entry
		if strict == nil {
			continue
		}
		if reason := strict.admit(c, &spent); reason != "" {
			list.Notes = append(slices.Grow(list.Notes, len(defs)-i), Note{defs[i].Name, reason})
		} else {
			entries[i] = c.strict.entry
		}
	}
	list.JSON = p.join(entries, native)
	return list, nil
}

func (p *Provider) join(entries, native []json.RawMessage) []byte {
	opening, closing := "[", ""
	if p.group != "" && len(entries) > 0 {
		opening, closing = `[{"`+p.group+`":[`, "]}"
	}
	size := len(opening) + len(closing) + len("]")
	for _, items := range [][]json.RawMessage{entries, native} {
		for _, item := range items {
			size += len(",") + len(item)
		}
	}
	out := appendItems(append(make([]byte, 0, size), opening...), entries)
	return append(appendItems(append(out, closing...), native), ']')
}

func appendItems(out []byte, items []json.RawMessage) []byte {
	for _, item := range items {
		out = append(comma(out), item...)
	}
	return out
}
