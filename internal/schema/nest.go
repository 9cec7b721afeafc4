package schema

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Reachable returns root and the schemas in it, also those that only a reference leads to.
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
	for i := 0; i < len(nodes); i++ {
		if target := Target(root, nodes[i]); target != nil && !seen[target] {
			Walk(target, collect)
		}
	}
	return nodes
}

// Nest keeps the meaning of inner, which was a whole schema and now stands at
// pointer in outer. Its "$schema" and "$defs" move to outer, and its other references follow it.
func Nest(outer, inner *jsontree.Value, pointer string) {
	if !inner.Is(jsontree.Object) {
		return
	}
	if version := inner.Get("$schema"); version != nil {
		outer.Set("$schema", version)
	}
	if hasIdentifier(inner) {
		return // its references start from it wherever it stands
	}
	inner.Delete("$schema")
	for _, ref := range RootReferences(inner) {
		ref.Text = "#" + pointer + ref.Text[1:]
	}
	if defs := inner.Delete("$defs"); defs != nil {
		outer.Set("$defs", defs)
	}
}

// RootReferences returns the references that point at root, or into it by any way but its "$defs".
func RootReferences(root *jsontree.Value) []*jsontree.Value {
	nodes := Reachable(root)
	inOtherResource := map[*jsontree.Value]bool{}
	for _, node := range nodes {
		if node != root && hasIdentifier(node) && !inOtherResource[node] {
			Walk(node, func(_ string, below *jsontree.Value) { inOtherResource[below] = true })
		}
	}
	var refs []*jsontree.Value
	for _, node := range nodes {
		for _, ref := range []*jsontree.Value{node.Get("$ref"), node.Get("$dynamicRef")} {
			isPointer := ref.Str() == "#" || strings.HasPrefix(ref.Str(), "#/")
			if isPointer && !strings.HasPrefix(ref.Text, "#/$defs/") && !inOtherResource[node] {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// hasIdentifier reports whether node has a URI of its own. Draft 4 calls it "id".
func hasIdentifier(node *jsontree.Value) bool {
	id := node.Get("$id").Str()
	if draftOf(node) == draft4 {
		id = node.Get("id").Str()
	}
	return id != "" && !strings.HasPrefix(id, "#")
}
