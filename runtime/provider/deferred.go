package provider

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// layerTools returns the names of the tools that reg's layers add, such as read_result. They
// are never deferred, since a result may tell the model to call one.
func layerTools(reg *runtime.Registry, defs []runtime.Definition) (names []string) {
	base := reg
	for base.Unwrap() != nil {
		base = base.Unwrap()
	}
	for _, def := range defs {
		if base != reg && !base.Has(def.Name) {
			names = append(names, def.Name)
		}
	}
	return names
}

// withExamplesInDescriptions returns a copy of defs with no Examples. Anthropic
// has documented its field for them as not compatible with its search tool.
func withExamplesInDescriptions(defs []runtime.Definition) []runtime.Definition {
	defs = slices.Clone(defs)
	for i := range defs {
		defs[i].Description = Describe(defs[i])
		defs[i].Examples = nil
	}
	return defs
}

// deferLoading marks the entries of the tools that are not pinned, and adds the search tool if it is needed.
func (p *Provider) deferLoading(defs []runtime.Definition, entries, native []json.RawMessage, pinned []string) []json.RawMessage {
	anyDeferred := false
	for i, entry := range entries {
		if !slices.Contains(pinned, defs[i].Name) {
			entries[i] = slices.Concat(entry[:len(entry)-len("}")], []byte(`,"defer_loading":true}`))
			anyDeferred = true
		}
	}
	if anyDeferred && !slices.ContainsFunc(native, isSearchTool) {
		return append(entries, json.RawMessage(p.searchTool))
	}
	return entries
}

func isSearchTool(native json.RawMessage) bool {
	return strings.HasPrefix(typeOf(native), "tool_search")
}
