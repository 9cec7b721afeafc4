package provider

import (
	"encoding/json"
	"math"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// A strictMode is a provider's way to hold the model to a schema.
type strictMode struct {
	dialect *translate.Target
	// A cap of zero is none. A dialect that requiresAll can have none per request,
	// since a call is read without the rest of its list.
	perTool, perRequest size
	// nativeSchema returns the schema of a native tool that is itself strict, or nil.
	nativeSchema func(definition *jsontree.Value) *jsontree.Value
}

// A size counts what providers cap, by quantity.
type size [quantities]int

const (
	strictTools = iota
	optionalParameters
	unionParameters
	propertyCount
	enumValues
	literalCharacters
	longEnumCharacters
	levels
	quantities
)

var quantityNames = [quantities]string{
	"strict tools", "optional parameters", "parameters of a union type", "properties", "enum values",
	"characters of names and enum values", "characters in an enum of over 250 values", "levels of nesting",
}

const longEnum = 250

// exceeds returns the first quantity that is over its cap.
func (s *size) exceeds(caps *size) (quantity int, over bool) {
	for q, most := range caps {
		if most > 0 && s[q] > most {
			return q, true
		}
	}
	return 0, false
}

// requestIsFull is worded once, since it is the note on most tools of a long list.
var requestIsFull = func() (reasons [quantities]string) {
	for q, name := range quantityNames {
		reasons[q] = "the request would have more " + name + " than strict mode takes"
	}
	return reasons
}()

func (s *size) add(other size) {
	for q, n := range other {
		if q == levels || q == longEnumCharacters {
			s[q] = max(s[q], n)
		} else {
			s[q] = min(s[q]+n, math.MaxInt32/2)
		}
	}
}

// admit counts a tool against the request's caps, or says why it goes non-strict.
func (m *strictMode) admit(c *conversion, spent *size) (refusal string) {
	if c.refusal != "" {
		return c.refusal
	}
	total := *spent
	total.add(c.size)
	if q, over := total.exceeds(&m.perRequest); over {
		return requestIsFull[q]
	}
	*spent = total
	return ""
}

func (m *strictMode) spentOn(native []json.RawMessage) (spent size) {
	if m == nil || m.nativeSchema == nil {
		return spent
	}
	for _, text := range native {
		definition, _ := jsontree.Parse(string(text)) // what cannot be read is the provider's to refuse
		if root := m.nativeSchema(definition); root != nil {
			spent.add(measure(root))
		}
	}
	return spent
}

// measure counts a shared definition at each use, the stricter reading of the caps.
func measure(root *jsontree.Value) size {
	known := map[*jsontree.Value]size{}
	var of func(node *jsontree.Value) size
	of = func(node *jsontree.Value) (s size) {
		if s, ok := known[node]; ok || node == nil {
			return s
		}
		known[node] = s
		s = literals(node)
		for _, m := range node.Get("properties").Entries() {
			s.add(of(m.Value))
			s[propertyCount]++
			s[literalCharacters] += utf8.RuneCountInString(m.Key)
		}
		s[optionalParameters] += max(len(node.Get("properties").Entries())-len(node.Get("required").Elements()), 0)
		s.add(of(node.Get("items")))
		if translate.HasAny(node, "properties", "items") {
			s[levels]++
		}
		if node.Get("anyOf") != nil || node.Get("type").Is(jsontree.Array) {
			s[unionParameters]++
		}
		for _, branch := range schema.Branches(node) {
			s.add(of(branch))
		}
		s.add(of(schema.Target(root, node)))
		known[node] = s
		return s
	}
	s := of(root)
	s[strictTools] = 1
	return s
}

func literals(node *jsontree.Value) (s size) {
	values := node.Get("enum").Elements()
	for _, v := range values {
		s[literalCharacters] += utf8.RuneCountInString(v.Text)
	}
	if s[enumValues] = len(values); len(values) > longEnum {
		s[longEnumCharacters] = s[literalCharacters]
	}
	s[literalCharacters] += utf8.RuneCountInString(node.Get("const").Str() + node.Get("$ref").Str())
	return s
}
