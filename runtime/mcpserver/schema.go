package mcpserver

import (
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// inputSchema returns an input schema as clients are shown it. It changes root.
func inputSchema(root *jsontree.Value) json.RawMessage {
	paramHeaders(root)
	inputTarget.Translate(root)
	return objectSchema(root)
}

// outputSchema returns an output schema as clients are shown it, or nil if they
// could not be relied on to check results by it. It changes root.
func outputSchema(root *jsontree.Value) json.RawMessage {
	shape := shapeOf(root)
	root.Delete("$id") // the TypeScript client takes two schemas with one $id for the same
	if slices.ContainsFunc(schema.Reachable(root), hasForeignReferences) {
		return nil
	}
	if shape == optionalObject {
		root = orEmpty(root)
	}
	outputTarget.Translate(root)
	if shape == wrapped {
		root = wrap(root)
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
