package translate

import (
	"path"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// inline replaces the references below root that the target cannot keep with copies of what they
// point at. It goes breadth first, so that MaxInlined leaves out the deepest ones.
func (t *translator) inline(root *jsontree.Value) {
	if t.Keeps == nil {
		return
	}
	type entry struct {
		node      *jsontree.Value
		enclosing []*jsontree.Value // the targets that were inlined on the way to node
	}
	for queue := []entry{{root, []*jsontree.Value{t.source}}}; len(queue) > 0; queue = queue[1:] {
		node, enclosing := queue[0].node, queue[0].enclosing
		target := schema.Target(t.source, node)
		if target != nil && t.inlineOne(node, target, slices.Contains(enclosing, target)) {
			enclosing = append(slices.Clip(enclosing), target)
		}
		if t.References == Inlined {
			deleteDefs(node)
		}
		for sub := range schema.Subschemas(node) {
			// A keyword that will be quoted can go on referring to the defs, if there are any.
			if t.References == Inlined || t.lists(sub.Keyword.Name) || sub.Keyword.Role == schema.Combining {
				queue = append(queue, entry{sub.Node, enclosing})
			}
		}
	}
}

// inlineOne reports whether it has replaced node's reference with a copy of target.
func (t *translator) inlineOne(node, target *jsontree.Value, isRecursive bool) bool {
	name := path.Base(node.Get("$ref").Text)
	if name == "#" {
		name = "top-level value"
	}
	switch {
	case t.lists("$ref") && !HasAny(node, "type", "properties", "anyOf", "oneOf"):
		return false
	case wouldInteract(node, target):
		schema.AddToAllOf(node, jsontree.NewObject().Set("$ref", node.Delete("$ref")))
		return false
	case isRecursive:
		t.cutOffReference(node, target, "Recursive: has the same shape as the enclosing "+name+".")
		return false
	case t.inlined >= t.MaxInlined:
		t.cutOffReference(node, target, "Must be a valid "+name+"; its fields are left out here.")
		return false
	}
	SpellOut(target)
	schema.Unroll(t.source, node)
	deleteDefs(node)
	schema.Walk(node, func(string, *jsontree.Value) { t.inlined++ })
	next := schema.Target(t.source, node)
	if next.Is(jsontree.Bool) { // a chain of references ends in a boolean schema
		return t.inlineOne(node, next, false)
	}
	if next != nil { // a ring of references, with no schema in it
		t.cutOffReference(node, next, "")
	}
	return true
}

// cutOffReference leaves a sentence and the target's type for a reference that is not inlined.
func (t *translator) cutOffReference(node, target *jsontree.Value, sentence string) {
	if t.References != Inlined {
		return
	}
	if t.cutOff == nil {
		t.cutOff = map[*jsontree.Value]string{}
	}
	t.cutOff[node.Get("$ref")] = sentence
	types := PossibleTypes(t.source, target)
	if node.Get("type") == nil && types != schema.Any && types != 0 {
		node.Set("type", types.Value())
	}
}
