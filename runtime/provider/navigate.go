package provider

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// A navigator finds the parts of one schema that describe a value in a call's arguments.
type navigator struct{ root *jsontree.Value }

// shapesOf returns all the schemas that describe v, starting from nodes.
func (n navigator) shapesOf(v *jsontree.Value, nodes []*jsontree.Value) (shapes []*jsontree.Value) {
	for _, node := range nodes {
		shapes = n.shapes(shapes, v, node, map[*jsontree.Value]bool{})
	}
	return shapes
}

func itemSchemas(shapes []*jsontree.Value, i int) []*jsontree.Value {
	return inside(shapes, func(shape *jsontree.Value) *jsontree.Value {
		if prefix := shape.Get("prefixItems").Elements(); i < len(prefix) {
			return prefix[i]
		}
		return shape.Get("items")
	})
}

func memberSchemas(shapes []*jsontree.Value, key string) []*jsontree.Value {
	return inside(shapes, func(shape *jsontree.Value) *jsontree.Value {
		return cmp.Or(shape.Get("properties").Get(key), shape.Get("additionalProperties"))
	})
}

func inside(shapes []*jsontree.Value, pick func(*jsontree.Value) *jsontree.Value) (nodes []*jsontree.Value) {
	for _, shape := range shapes {
		if node := pick(shape); node.Is(jsontree.Object) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// shapes adds the schemas that describe v: node, what it refers to, and the
// alternative that v is closest to.
func (n navigator) shapes(found []*jsontree.Value, v, node *jsontree.Value, seen map[*jsontree.Value]bool) []*jsontree.Value {
	if node == nil || seen[node] || slices.Contains(found, node) {
		return found
	}
	seen[node] = true
	found = n.shapes(append(found, node), v, schema.Target(n.root, node), seen)
	for _, part := range node.Get("allOf").Elements() {
		found = n.shapes(found, v, part, seen)
	}
	var closest []*jsontree.Value
	fewest := 0
	for _, branch := range schema.Branches(node) {
		shapes := n.shapes(nil, v, branch, seen)
		misfits := n.misfits(v, shapes)
		if len(shapes) > 0 && (closest == nil || misfits < fewest) {
			closest, fewest = shapes, misfits
		}
	}
	return append(found, closest...)
}

// misfits weighs how badly v, one level deep, fits the shapes.
func (n navigator) misfits(v *jsontree.Value, shapes []*jsontree.Value) (weight int) {
	const wrongTag, wrongType = 1 << 10, 1 << 20
	for _, shape := range shapes {
		if schema.TypesOf(shape)&schema.TypeOf(v) == 0 {
			weight += wrongType
		}
		for _, key := range shape.Get("required").Strings() {
			if v.Get(key) == nil {
				weight++
			}
		}
		if len(v.Items) > 0 && v.Items[0].Kind != jsontree.Array {
			weight += n.misfits(v.Items[0], n.shapes(nil, v.Items[0], shape.Get("items"), map[*jsontree.Value]bool{}))
		}
		for _, m := range v.Members {
			switch property := shape.Get("properties").Get(m.Key); {
			case property == nil && shape.Get("additionalProperties").IsFalse(), schema.TypesOf(property)&schema.TypeOf(m.Value) == 0:
				weight++
			case !translate.IsListed(m.Value, property):
				weight += wrongTag
			}
		}
	}
	return weight
}
