package provider

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// schemasOf returns all the parts of root that describe v, a value in a call's arguments, starting from nodes.
func schemasOf(root, v *jsontree.Value, nodes []*jsontree.Value) (schemas []*jsontree.Value) {
	for _, node := range nodes {
		schemas = appendSchemas(schemas, root, v, node, map[*jsontree.Value]bool{})
	}
	return schemas
}

// itemSchemas returns what an array's schemas say of its item i.
func itemSchemas(schemas []*jsontree.Value, i int) (nodes []*jsontree.Value) {
	for _, array := range schemas {
		node := array.Get("items")
		if prefix := array.Get("prefixItems").Elements(); i < len(prefix) {
			node = prefix[i]
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// memberSchemas returns what an object's schemas say of one of its members.
func memberSchemas(schemas []*jsontree.Value, key string) (nodes []*jsontree.Value) {
	for _, object := range schemas {
		nodes = append(nodes, cmp.Or(object.Get("properties").Get(key), object.Get("additionalProperties")))
	}
	return nodes
}

// appendSchemas appends node, what it refers to, the parts of its allOf, and the branch of its union that v fits best.
func appendSchemas(found []*jsontree.Value, root, v, node *jsontree.Value, seen map[*jsontree.Value]bool) []*jsontree.Value {
	if !node.Is(jsontree.Object) || seen[node] || slices.Contains(found, node) {
		return found
	}
	seen[node] = true
	found = append(found, node)
	found = appendSchemas(found, root, v, schema.Target(root, node), seen)
	for _, part := range node.Get("allOf").Elements() {
		found = appendSchemas(found, root, v, part, seen)
	}
	var best []*jsontree.Value
	lowest := 0
	for _, branch := range schema.Branches(node) {
		schemas := appendSchemas(nil, root, v, branch, seen)
		score := mismatch(root, v, schemas)
		if len(schemas) > 0 && (best == nil || score < lowest) {
			best, lowest = schemas, score
		}
	}
	return append(found, best...)
}

// mismatch scores how badly v fits the schemas. It looks at v's own members, or at its first item.
func mismatch(root, v *jsontree.Value, schemas []*jsontree.Value) (score int) {
	const wrongKey, wrongTag, wrongType = 1, 1 << 10, 1 << 20
	for _, node := range schemas {
		if schema.TypesOf(node)&schema.TypeOf(v) == 0 {
			score += wrongType
		}
		for _, key := range node.Get("required").Strings() {
			if v.Get(key) == nil {
				score += wrongKey
			}
		}
		if len(v.Items) > 0 && v.Items[0].Kind != jsontree.Array {
			first := v.Items[0]
			score += mismatch(root, first, schemasOf(root, first, []*jsontree.Value{node.Get("items")}))
		}
		for _, m := range v.Members {
			property := node.Get("properties").Get(m.Key)
			isUnknown := property == nil && node.Get("additionalProperties").IsFalse()
			switch {
			case isUnknown, schema.TypesOf(property)&schema.TypeOf(m.Value) == 0:
				score += wrongKey
			case !isListed(m.Value, property):
				score += wrongTag
			}
		}
	}
	return score
}

// isListed reports whether node's enum and const, if it has them, allow v.
func isListed(v, node *jsontree.Value) bool {
	fixed, enum := node.Get("const"), node.Get("enum")
	return (fixed == nil || fixed.Equal(v)) && (enum == nil || slices.ContainsFunc(enum.Items, v.Equal))
}
