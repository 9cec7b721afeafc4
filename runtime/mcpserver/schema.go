package mcpserver

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// resultKey is the key under which a result is wrapped if it may be no object, since structured content must be one.
const resultKey = "result"

// inputSchema returns an input schema as clients are shown it. It changes root.
func inputSchema(root *jsontree.Value) json.RawMessage {
	paramHeaders(root)
	inputTarget.Translate(root)
	return objectSchema(root)
}

// outputSchema returns an output schema as clients are shown it, or nil if they
// could not be relied on to check results by it. It changes root.
func outputSchema(root *jsontree.Value) json.RawMessage {
	wrapped := !onlyObjects(root)
	root.Delete("$id") // the TypeScript client takes two schemas with one $id for the same
	subschemas := outputTarget.Translate(root).Subschemas
	if slices.ContainsFunc(subschemas, hasForeignReferences) {
		return nil
	}
	if wrapped {
		root = wrap(root, subschemas)
	}
	return objectSchema(root)
}

// objectSchema returns a schema as clients of every protocol version take it:
// of the type "object", with no boolean for a property.
func objectSchema(root *jsontree.Value) json.RawMessage {
	root.Set("type", jsontree.NewString("object"))
	for _, property := range root.Get("properties").Entries() {
		translate.SpellOut(property.Value)
	}
	return root.Append(nil)
}

// onlyObjects reports whether root is sure to admit nothing but objects.
func onlyObjects(root *jsontree.Value) bool {
	known := map[*jsontree.Value]bool{}
	var check func(node *jsontree.Value) bool
	check = func(node *jsontree.Value) bool {
		only, seen := known[node]
		if seen || !node.Is(jsontree.Object) {
			return only
		}
		known[node] = false // for a reference back to node
		branches := schema.Branches(node)
		allBranches := len(branches) > 0 && translate.Each(check)(jsontree.NewArray(branches...))
		known[node] = allBranches || node.Get("type").Str() == "object" || check(schema.Target(root, node))
		return known[node]
	}
	return check(root)
}

// wrap returns the schema of an object whose one property fits inner. It moves the references in inner's subschemas along.
func wrap(inner *jsontree.Value, subschemas []*jsontree.Value) *jsontree.Value {
	outer := jsontree.NewObject().
		Set("type", jsontree.NewString("object")).
		Set("properties", jsontree.NewObject().Set(resultKey, inner)).
		Set("required", jsontree.NewStrings(resultKey)).
		Set("additionalProperties", jsontree.NewBool(false))
	for _, node := range subschemas {
		ref := node.Get("$ref").Str()
		if ref == "#" || strings.HasPrefix(ref, "#/") && !strings.HasPrefix(ref, "#/$defs/") {
			node.Set("$ref", jsontree.NewString("#/properties/"+resultKey+ref[1:]))
		}
	}
	for _, key := range []string{"$schema", "$defs"} {
		if value := inner.Delete(key); value != nil {
			outer.Set(key, value)
		}
	}
	return outer
}
