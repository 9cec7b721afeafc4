package mcpserver

import (
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// resultKey holds a result that need not be an object, which structured content must be.
const resultKey = "result"

// inputSchema returns an input schema as clients are shown it. It changes root.
func inputSchema(root *jsontree.Value) json.RawMessage {
	paramHeaders(root)
	makeReadable(root)
	return objectSchema(root)
}

// outputSchema returns an output schema as clients are shown it, or nil if they
// could not be relied on to check results by it. It changes root.
func outputSchema(root *jsontree.Value) json.RawMessage {
	wrapped := !onlyObjects(root)
	if !makeCheckable(root) {
		return nil
	}
	if wrapped {
		root = wrap(root)
	}
	return objectSchema(root)
}

// objectSchema returns a schema as clients of every protocol version take it:
// of the type "object", with no boolean for a property.
func objectSchema(root *jsontree.Value) json.RawMessage {
	root.Set("type", jsontree.NewString("object"))
	for _, property := range root.Get("properties").Entries() {
		switch {
		case property.Value.IsTrue():
			*property.Value = *jsontree.NewObject()
		case property.Value.IsFalse():
			*property.Value = *jsontree.NewObject().Set("not", jsontree.NewObject())
		}
	}
	return root.Append(nil)
}

// onlyObjects reports whether it is plain that root admits nothing but objects.
func onlyObjects(root *jsontree.Value) bool {
	known := map[*jsontree.Value]bool{}
	var check func(node *jsontree.Value) bool
	check = func(node *jsontree.Value) bool {
		if only, seen := known[node]; seen || !node.Is(jsontree.Object) {
			return only
		}
		known[node] = false
		branches := schema.Branches(node)
		only := len(branches) > 0
		for _, branch := range branches {
			only = only && check(branch)
		}
		known[node] = only || node.Get("type").Str() == "object" || check(schema.Target(root, node))
		return known[node]
	}
	return check(root)
}

// wrap returns the schema of an object whose one property fits inner.
func wrap(inner *jsontree.Value) *jsontree.Value {
	outer := jsontree.NewObject().
		Set("type", jsontree.NewString("object")).
		Set("properties", jsontree.NewObject().Set(resultKey, inner)).
		Set("required", jsontree.NewStrings(resultKey)).
		Set("additionalProperties", jsontree.NewBool(false))
	if !inner.Is(jsontree.Object) {
		return outer
	}
	for _, node := range subschemas(inner) {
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
