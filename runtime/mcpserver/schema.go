package mcpserver

import (
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// resultKey holds a result that need not be an object, which structured content must be.
const resultKey = "result"

// objectSchema returns a schema as clients of every protocol version take it:
// of the type "object", with no boolean for a property.
func objectSchema(text json.RawMessage) (json.RawMessage, error) {
	root, err := jsontree.Parse(string(text))
	if err != nil {
		return nil, err
	}
	if !onlyObjects(root) {
		root = wrap(root)
	}
	root.Set("type", jsontree.NewString("object"))
	for _, property := range root.Get("properties").Entries() {
		switch {
		case property.Value.IsTrue():
			*property.Value = *jsontree.NewObject()
		case property.Value.IsFalse():
			*property.Value = *jsontree.NewObject().Set("not", jsontree.NewObject())
		}
	}
	return root.Append(nil), nil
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
	if !inner.Is(jsontree.Object) || inner.Get("$id") != nil {
		return outer
	}
	var resource string // the latest subschema with an $id, to which its own references are relative
	schema.Walk(inner, func(path string, node *jsontree.Value) {
		if resource != "" && strings.HasPrefix(path, resource) {
			return
		}
		if node.Get("$id") != nil {
			resource = path + "/"
			return
		}
		ref := node.Get("$ref").Str()
		if ref == "#" || strings.HasPrefix(ref, "#/") && !strings.HasPrefix(ref, "#/$defs/") {
			node.Set("$ref", jsontree.NewString("#/properties/"+resultKey+ref[1:]))
		}
	})
	for _, key := range []string{"$schema", "$defs"} {
		if value := inner.Delete(key); value != nil {
			outer.Set(key, value)
		}
	}
	return outer
}
