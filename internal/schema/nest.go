package schema

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Reachable returns root and every schema inside it. Unlike [Walk] it follows references,
// which can point at a schema that stands under no known keyword.
func Reachable(root *jsontree.Value) []*jsontree.Value {
	var nodes []*jsontree.Value
	seen := map[*jsontree.Value]bool{}
	collect := func(_ string, node *jsontree.Value) {
		if !seen[node] {
			seen[node] = true
			nodes = append(nodes, node)
		}
	}
	Walk(root, collect)
	for i := 0; i < len(nodes); i++ { // nodes grows on the way
		if target := Target(root, nodes[i]); target != nil && !seen[target] {
			Walk(target, collect)
		}
	}
	return nodes
}

// Nest mends inner, a whole schema that the caller has put inside outer at a JSON pointer, so that it means what it did.
// Its "$schema" and "$defs" move up to outer, and references to its other parts are made to start with pointer.
func Nest(outer, inner *jsontree.Value, pointer string) {
	if !inner.Is(jsontree.Object) {
		return
	}
	if version := inner.Get("$schema"); version != nil {
		outer.Set("$schema", version)
	}
	if hasIdentifier(inner) {
		return // its references are relative to its own "$id", wherever it stands
	}
	inner.Delete("$schema")
	for _, ref := range RootReferences(inner) {
		ref.Text = "#" + pointer + ref.Text[1:]
	}
	if defs := inner.Delete("$defs"); defs != nil {
		outer.Set("$defs", defs)
	}
}

// RootReferences returns the operands of the references that would break if root were moved, and its "$defs" were not.
// They are "#", and the pointers such as "#/properties/a" that do not go through "$defs".
func RootReferences(root *jsontree.Value) []*jsontree.Value {
	nodes := Reachable(root)
	// Below a schema with its own "$id", "#" means that schema, and not root.
	belowOwnID := map[*jsontree.Value]bool{}
	for _, node := range nodes {
		if node != root && hasIdentifier(node) && !belowOwnID[node] {
			Walk(node, func(_ string, below *jsontree.Value) { belowOwnID[below] = true })
		}
	}
	var refs []*jsontree.Value
	for _, node := range nodes {
		for _, ref := range []*jsontree.Value{node.Get("$ref"), node.Get("$dynamicRef")} {
			isPointer := ref.Str() == "#" || strings.HasPrefix(ref.Str(), "#/")
			if isPointer && !strings.HasPrefix(ref.Text, "#/$defs/") && !belowOwnID[node] {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// hasIdentifier reports whether node has a base URI in "$id", which draft 4 calls "id". One like "#name" is only an anchor.
func hasIdentifier(node *jsontree.Value) bool {
	id := node.Get("$id").Str()
	if draftOf(node) == draft4 {
		id = node.Get("id").Str()
	}
	return id != "" && !strings.HasPrefix(id, "#")
}
