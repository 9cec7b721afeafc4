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
	o := p.options(opts)
	count := len(defs)
	if p.group == "" { // else the cap is on the group alone
		count += len(native)
	}
	if exceeds(count, o.maxTools) {
		return List{}, fmt.Errorf("%s: a request takes at most %d tools, and this caller has %d: "+
			"list a toolsearch.Registry or a Registry.Subset, or set provider.MaxTools", p.name, o.maxTools, count)
	}
	if o.deferred {
		o.pinned = append(o.pinned, layerTools(reg, defs)...)
	}
	return p.list(defs, native, o)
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
	return p.list(defs, nil, p.options(opts))
}

func (p *Provider) list(defs []runtime.Definition, native []json.RawMessage, o options) (List, error) {
	ttl, ok := cacheTTLs[o.cacheTTL]
	if !ok {
		return List{}, fmt.Errorf("%s: PromptCache takes 5 minutes, 1 hour or 0, got %v", p.name, o.cacheTTL)
	}
	if o.deferred {
		if p.searchTool == "" {
			return List{}, fmt.Errorf("%s: the service cannot defer loading: list a toolsearch.Registry in place of provider.Deferred", p.name)
		}
		defs = withExamplesInDescriptions(defs)
	}
	converted, err := p.convertAll(defs)
	if err != nil {
		return List{}, err
	}
	var list List
	entries := make([]json.RawMessage, len(defs))
	request := o.strict.countNative(native)
	for i, c := range converted {
		entries[i] = c.plain.entry
		if o.strict == nil {
			continue
		}
		reason := o.strict.admit(c, &request)
		if reason == "" {
			entries[i] = c.strict.entry
			continue
		}
		list.Notes = slices.Grow(list.Notes, len(defs)-i) // once the request is full, all the rest get a note
		list.Notes = append(list.Notes, Note{Tool: defs[i].Name, Reason: reason})
	}
	if o.deferred {
		entries = p.deferLoading(defs, entries, native, o.pinned)
	}
	if o.cached && p.markCache != nil && len(entries)+len(native) > 0 {
		entries = p.markCache(append(entries, native...), ttl)
		native = nil
	}
	list.JSON = p.join(entries, native)
	return list, nil
}

// join returns the JSON array of the entries, in their group if the provider has one, and then the native tools.
func (p *Provider) join(entries, native []json.RawMessage) []byte {
	size := len(`[{"":[]}]`) + len(p.group)
	for _, items := range [][]json.RawMessage{entries, native} {
		for _, item := range items {
			size += len(item) + len(",")
		}
	}
	out := append(make([]byte, 0, size), '[')
	if p.group != "" && len(entries) > 0 {
		out = fill(out, `{?:[`, p.group)
		out = fill(appendItems(out, entries), "]}")
	} else {
		out = appendItems(out, entries)
	}
	return append(appendItems(out, native), ']')
}
