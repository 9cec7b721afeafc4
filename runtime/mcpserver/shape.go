package mcpserver

import (
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// resultKey is the key under which a result is wrapped if it may be no object, since structured content must be one.
const resultKey = "result"

// A resultShape says how a tool's results become structured content.
type resultShape int

const (
	// noSchema leaves it to each result: one that is no object is wrapped, and null has none.
	noSchema resultShape = iota
	// bareObject is for results that are always objects.
	bareObject
	// optionalObject is for an object or null, as a pointer to a struct gives. Null is sent as {}.
	optionalObject
	// wrapped puts each result under resultKey.
	wrapped
)

// WrapsResult reports whether MCP clients get each result of a tool with this output schema as {"result":…}.
func WrapsResult(outputSchema json.RawMessage) bool { return shapeOfText(outputSchema) == wrapped }

func shapeOfText(outputSchema json.RawMessage) resultShape {
	root, err := jsontree.Parse(string(outputSchema))
	if err != nil {
		return noSchema
	}
	return shapeOf(root)
}

func shapeOf(root *jsontree.Value) resultShape {
	switch types := translate.PossibleTypes(root, root); {
	case types == schema.Object:
		return bareObject
	case types == schema.Object|schema.Null && allowingEmpty(root, root, 0) != nil:
		return optionalObject
	}
	return wrapped
}

// wrap returns the schema of an object whose one property fits inner.
func wrap(inner *jsontree.Value) *jsontree.Value {
	outer := jsontree.NewObject().
		Set("type", jsontree.NewString("object")).
		Set("properties", jsontree.NewObject().Set(resultKey, inner)).
		Set("required", jsontree.NewStrings(resultKey)).
		Set("additionalProperties", jsontree.NewBool(false))
	schema.Nest(outer, inner, "/properties/"+resultKey)
	return outer
}

// orEmpty returns a schema for the objects of root, which has the shape optionalObject, and for {}.
func orEmpty(root *jsontree.Value) *jsontree.Value {
	// What refers to the root must go on meaning the schema as it was, so that moves to $defs.
	if len(schema.RootReferences(root)) > 0 {
		name := "Result"
		for root.Get("$defs").Get(name) != nil {
			name += "_"
		}
		outer := jsontree.NewObject().Set("$ref", jsontree.NewString("#/$defs/"+name))
		schema.Nest(outer, root, "/$defs/"+name)
		schema.Child(outer, "$defs").Set(name, root)
		root = outer
	}
	return allowingEmpty(root, root, 0).Clone() // it shares parts with $defs, and the translator edits in place
}

// maxShapeDepth bounds the references and branches that lead to a struct's own schema, which may be a cycle.
const maxShapeDepth = 6

// allowingEmpty returns a copy of node that requires no property, with references and "X or null" resolved.
// It returns nil unless node describes one kind of object, for which that is enough to admit {}.
func allowingEmpty(root, node *jsontree.Value, depth int) *jsontree.Value {
	if !node.Is(jsontree.Object) || depth > maxShapeDepth {
		return nil
	}
	if translate.HasAny(node, "oneOf", "allOf", "not", "if", "const", "enum", "$dynamicRef", "$recursiveRef") {
		return nil
	}
	relaxed := jsontree.NewObject()
	relaxed.Members = slices.DeleteFunc(slices.Clone(node.Members), func(m jsontree.Member) bool {
		return m.Key == "required" || m.Key == "minProperties"
	})
	if relaxed.Delete("$ref") != nil && !merge(relaxed, allowingEmpty(root, schema.Target(root, node), depth+1)) {
		return nil
	}
	if node.Get("anyOf") == nil {
		return relaxed
	}

	relaxed.Delete("anyOf")
	var branches []*jsontree.Value
	kinds := 0
	for _, branch := range node.Get("anyOf").Items {
		if translate.PossibleTypes(root, branch)&schema.Object == 0 {
			continue
		}
		branch = allowingEmpty(root, branch, depth+1)
		if branch == nil {
			return nil
		}
		if translate.HasAny(branch, "properties", "additionalProperties", "anyOf") {
			kinds++
		}
		branches = append(branches, branch)
	}
	switch {
	case kinds > 1: // a union
		return nil
	case len(branches) == 1 && !merge(relaxed, branches[0]):
		return nil
	case len(branches) > 1 && slices.ContainsFunc(branches, func(b *jsontree.Value) bool { return len(b.Members) > 0 }):
		relaxed.Set("anyOf", jsontree.NewArray(branches...))
	}
	return relaxed
}

// merge adds the keywords of from to a schema that has no rules of its own but a type, and reports whether it could.
func merge(into, from *jsontree.Value) bool {
	hasRules := slices.ContainsFunc(into.Members, func(m jsontree.Member) bool {
		return m.Key != "type" && schema.Find(m.Key).Asserts()
	})
	if from == nil || hasRules {
		return false
	}
	for _, m := range from.Members {
		if into.Get(m.Key) == nil && m.Key != "$anchor" { // an anchor must stay the only one of its name
			into.Set(m.Key, m.Value)
		}
	}
	return true
}
