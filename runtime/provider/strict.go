package provider

import (
	"encoding/json"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// A strictMode is a provider's way to hold the model to a schema.
type strictMode struct {
	dialect *translate.Target
	// perTool and perRequest are caps, where zero is none. A dialect with RequiresAll can have none per
	// request: which nulls to drop from a call must be known without the rest of the list.
	perTool, perRequest counts
	// nativeSchema returns the schema of a native tool that is itself strict, or nil.
	nativeSchema func(definition *jsontree.Value) *jsontree.Value
}

// counts has a number for each of the quantities that providers cap.
type counts [quantities]int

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

// firstOver returns the first quantity that is over its cap.
func (c *counts) firstOver(caps *counts) (quantity int, found bool) {
	for q, limit := range caps {
		if exceeds(c[q], limit) {
			return q, true
		}
	}
	return 0, false
}

func (c *counts) add(other counts) {
	for q, n := range other {
		if q == levels || q == longEnumCharacters {
			c[q] = max(c[q], n)
		} else {
			c[q] = min(c[q]+n, math.MaxInt32/2) // shared definitions can double a count at each level
		}
	}
}

// toolRefusal says which cap on a single tool is exceeded, or returns "".
func (m *strictMode) toolRefusal(tool *counts) string {
	q, over := tool.firstOver(&m.perTool)
	if !over {
		return ""
	}
	return fmt.Sprintf("it has %d %s, and strict mode takes %d", tool[q], quantityNames[q], m.perTool[q])
}

// requestRefusals are made once, since most tools of a long list get one.
var requestRefusals = func() (reasons [quantities]string) {
	for q, name := range quantityNames {
		reasons[q] = "the request would have more " + name + " than strict mode takes"
	}
	return reasons
}()

// admit adds a tool to the request's counts, or says why it goes non-strict.
func (m *strictMode) admit(c *conversion, request *counts) (refusal string) {
	if c.refusal != "" {
		return c.refusal
	}
	total := *request
	total.add(c.counts)
	if q, over := total.firstOver(&m.perRequest); over {
		return requestRefusals[q]
	}
	*request = total
	return ""
}

// countNative returns how much of a request's caps the native tools take. m may be nil.
func (m *strictMode) countNative(native []json.RawMessage) (total counts) {
	if m == nil || m.nativeSchema == nil {
		return total
	}
	for _, text := range native {
		definition, _ := jsontree.Parse(string(text)) // what cannot be read is the provider's to refuse
		if root := m.nativeSchema(definition); root != nil {
			total.add(countSchema(root))
		}
	}
	return total
}

// countSchema counts one tool. A shared definition counts at each use, which is the stricter reading of the caps.
func countSchema(root *jsontree.Value) counts {
	known := map[*jsontree.Value]counts{nil: {}}
	var count func(node *jsontree.Value) counts
	count = func(node *jsontree.Value) counts {
		if c, ok := known[node]; ok {
			return c
		}
		known[node] = counts{} // for a reference back to node
		c := countOwn(node)
		for _, m := range node.Get("properties").Entries() {
			c.add(count(m.Value))
		}
		c.add(count(node.Get("items")))
		if translate.HasAny(node, "properties", "items") {
			c[levels]++
		}
		for _, branch := range schema.Branches(node) {
			c.add(count(branch))
		}
		c.add(count(schema.Target(root, node)))
		known[node] = c
		return c
	}
	c := count(root)
	c[strictTools] = 1
	return c
}

// countOwn counts node without the schemas inside it.
func countOwn(node *jsontree.Value) (c counts) {
	values, properties := node.Get("enum").Elements(), node.Get("properties").Entries()
	for _, v := range values {
		c[literalCharacters] += utf8.RuneCountInString(v.Text)
	}
	if len(values) > longEnum {
		c[longEnumCharacters] = c[literalCharacters]
	}
	for _, m := range properties {
		c[literalCharacters] += utf8.RuneCountInString(m.Key)
	}
	c[literalCharacters] += utf8.RuneCountInString(node.Get("const").Str() + node.Get("$ref").Str())
	c[enumValues] = len(values)
	c[propertyCount] = len(properties)
	c[optionalParameters] = max(len(properties)-len(node.Get("required").Elements()), 0)
	if node.Get("anyOf") != nil || node.Get("type").Is(jsontree.Array) {
		c[unionParameters] = 1
	}
	return c
}
