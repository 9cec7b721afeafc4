// Package provider speaks the tool formats of LLM services: definitions out, the
// model's calls in, and result messages back. It reads and writes wire JSON, so
// it works with any SDK or with none.
package provider

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// A Provider is one service's wire format. It is safe for concurrent use.
type Provider struct {
	name      string
	toolNames *regexp.Regexp
	maxTools  int // in one request; 0 if no cap is known

	plain  *translate.Target // the schemas that it takes outside strict mode
	strict *strictMode       // nil if it has no strict mode

	// define returns a tool's entry in the list.
	define func(function) *jsontree.Value
	// group, if set, is the key of an object that holds all the entries, as one element of the list.
	group string
	// takesExamples is set if a definition has a field for examples. If not, they go into its description.
	takesExamples bool
	// searchTool is the native tool that finds deferred tools, or "" if the service cannot defer loading.
	searchTool string
	// markCache, if set, returns a list of tools with a mark that ends the cached prefix. ttl may be "".
	markCache func(tools []json.RawMessage, ttl string) []json.RawMessage
	// read reads a response, or the model's message alone.
	read func(*rawjson.Reader) (*reply, error)
	// stream joins the events of a streamed response.
	stream streamFormat
	// roundsNumbers is set if the numbers in a call have been through float64.
	roundsNumbers bool
	files         *fileRules
	// respond returns the messages that carry the results.
	respond func([]toolResult) []json.RawMessage

	// lastList has the conversions of the latest list. See convertAll.
	lastList atomic.Pointer[[]*conversion]
}

// A function is a tool as one provider is told of it.
type function struct {
	name, description string
	schema            *jsontree.Value
	strict            bool
	examples          []*jsontree.Value // only for a provider that takesExamples
}

// addTo adds f to a definition under the keys that all providers use, and its schema under schemaKey.
func (f function) addTo(definition *jsontree.Value, schemaKey string) *jsontree.Value {
	definition.Set("name", jsontree.NewString(f.name))
	if f.description != "" {
		definition.Set("description", jsontree.NewString(f.description))
	}
	definition.Set(schemaKey, f.schema)
	if f.strict {
		definition.Set("strict", jsontree.NewBool(true))
	}
	return definition
}

var providers []*Provider

// add registers p for All and Named, so that a provider's own file is the only one that names it.
func add(p *Provider) *Provider {
	providers = append(providers, p)
	return p
}

// All returns every provider, sorted by name.
func All() []*Provider {
	return slices.SortedFunc(slices.Values(providers), func(a, b *Provider) int { return strings.Compare(a.name, b.name) })
}

// Named returns the provider whose [Provider.Name] is name.
func Named(name string) (*Provider, bool) {
	for _, p := range providers {
		if p.name == name {
			return p, true
		}
	}
	return nil, false
}

// Name returns the name that [Named] and [runtime.NewNativeTool] take.
func (p *Provider) Name() string { return p.name }
