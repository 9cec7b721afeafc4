package adapt

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// upgrade returns a shallow copy of source in which the keywords of older drafts are spelt as 2020-12 has them.
// It goes by their shapes, since most servers name no draft or the wrong one.
func (c *converter) upgrade(source *jsontree.Value) *jsontree.Value {
	node := jsontree.NewObject()
	node.Members = slices.Clone(source.Members)
	if c.ignoresSiblings && node.Get("$ref").Is(jsontree.String) {
		node.Members = slices.DeleteFunc(node.Members, func(m jsontree.Member) bool {
			return m.Key != "$ref" && schema.Find(m.Key).Asserts()
		})
	}
	upgradeBound(node, "exclusiveMinimum", "minimum")
	upgradeBound(node, "exclusiveMaximum", "maximum")
	upgradeTuple(node)
	upgradeDependencies(node)
	upgradeRequired(node)
	return node
}

// upgradeBound reads draft 4's flag that makes a bound exclusive.
func upgradeBound(node *jsontree.Value, exclusive, inclusive string) {
	if !node.Get(exclusive).Is(jsontree.Bool) {
		return
	}
	flag := node.Delete(exclusive)
	if flag.IsTrue() && node.Get(inclusive) != nil {
		node.Set(exclusive, node.Delete(inclusive))
	}
}

// upgradeTuple reads a list under "items", and the "additionalItems" that goes with it.
func upgradeTuple(node *jsontree.Value) {
	rest := node.Delete("additionalItems")
	if !node.Get("items").Is(jsontree.Array) {
		return
	}
	if first := node.Delete("items"); len(first.Items) > 0 {
		node.Set("prefixItems", first)
	}
	if rest != nil {
		node.Set("items", rest)
	}
}

// upgradeDependencies splits "dependencies" into the two keywords that took its place.
func upgradeDependencies(node *jsontree.Value) {
	if !node.Get("dependencies").Is(jsontree.Object) || node.Get("dependentRequired") != nil || node.Get("dependentSchemas") != nil {
		return
	}
	for _, m := range node.Delete("dependencies").Members {
		keyword := "dependentSchemas"
		if m.Value.Is(jsontree.Array) {
			keyword = "dependentRequired"
		}
		group := schema.Child(node, keyword)
		group.Members = append(group.Members, m)
	}
}

// upgradeRequired reads draft 3's "required": true on a property.
func upgradeRequired(node *jsontree.Value) {
	var names []*jsontree.Value
	for _, m := range node.Get("properties").Entries() {
		// A server that also lists what is required goes by that list, and one that has a default does not need the value.
		if m.Value.Get("required").IsTrue() && m.Value.Get("default") == nil {
			names = append(names, jsontree.NewString(m.Key))
		}
	}
	if names != nil && !node.Get("required").Is(jsontree.Array) {
		node.Set("required", jsontree.NewArray(names...))
	}
}
