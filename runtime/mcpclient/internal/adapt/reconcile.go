package adapt

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// reconcile takes out of a built schema the keywords that contradict one another. A server that enforced
// them could take no value, so it must have other rules. It returns sentences that tell a model of them.
func (c *converter) reconcile(node *jsontree.Value, at place) (words []string) {
	c.keyPatterns(node)
	c.bounds(node)
	if c.sources[node].Get("properties") != nil && node.Get("properties") == nil && c.widened[node] {
		node.Delete("additionalProperties") // the properties could not be read, so every key would count as additional
	}
	if node.Get("type") != nil && schema.TypesOf(node)&schema.Array != 0 && !at.partial && !hasItems(node) {
		node.Set("items", jsontree.NewObject()) // it means the same, and some clients refuse a whole list without it
	}
	return []string{c.enum(node), c.required(node, at)}
}

func hasItems(node *jsontree.Value) bool {
	return node.Get("items") != nil || node.Get("unevaluatedItems") != nil || bringsInOthers(node)
}

var boundPairs = [][2]string{
	{"minimum", "maximum"}, {"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"},
}

func (c *converter) bounds(node *jsontree.Value) {
	for _, pair := range boundPairs {
		lower, upper := node.Get(pair[0]), node.Get(pair[1])
		if lower != nil && upper != nil && lower.Decimal().Cmp(upper.Decimal()) > 0 {
			c.leave(node, pair[0], "is above "+pair[1])
			node.Delete(pair[1])
		}
	}
}

// enum takes out a list with no value of the schema's type, as when an array lists the values of its items.
func (c *converter) enum(node *jsontree.Value) (words string) {
	values, types := node.Get("enum"), schema.TypesOf(node)
	hasType := func(v *jsontree.Value) bool { return schema.TypeOf(v)&types != 0 }
	if values == nil || slices.ContainsFunc(values.Items, hasType) {
		return ""
	}
	c.leave(node, "enum", "lists no value of the schema's type")
	return "Known values: " + values.String() + "."
}

// required takes out the names that are no property, which providers refuse and are mostly left over from a renaming.
func (c *converter) required(node *jsontree.Value, at place) (words string) {
	required := node.Get("required")
	if required == nil {
		return ""
	}
	if len(required.Items) == 0 {
		node.Delete("required")
		return ""
	}
	isClosed := node.Get("additionalProperties").IsFalse() && node.Get("patternProperties") == nil
	if !isClosed && (at.partial || bringsInOthers(node) || node.Get("patternProperties") != nil) {
		return ""
	}
	declared := map[string]bool{}
	for _, m := range node.Get("properties").Entries() {
		declared[m.Key] = true
	}
	var unknown []string
	required.Items = slices.DeleteFunc(required.Items, func(name *jsontree.Value) bool {
		if !declared[name.Text] {
			unknown = append(unknown, name.String())
		}
		return !declared[name.Text]
	})
	if unknown == nil {
		return ""
	}
	if len(required.Items) == 0 {
		node.Delete("required")
	}
	c.widened[node] = true
	c.note(node, "required", "has a name that is no property")
	if isClosed {
		c.leave(node, "additionalProperties", "refuses a key that is required")
	}
	return "Also requires " + strings.Join(unknown, ", ") + "."
}

// bringsInOthers reports whether node applies other schemas to the same value.
func bringsInOthers(node *jsontree.Value) bool {
	return slices.ContainsFunc(node.Members, func(m jsontree.Member) bool {
		k := schema.Find(m.Key)
		return k != nil && (k.SameValue || k.Name == "$ref")
	})
}
