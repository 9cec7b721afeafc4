package translate

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// PossibleTypes returns the types that a value of node may have, as far as types, lists of
// values, references into root and combinators tell.
func PossibleTypes(root, node *jsontree.Value) schema.Types {
	known := map[*jsontree.Value]schema.Types{nil: schema.Any}
	var typesOf func(node *jsontree.Value) schema.Types
	typesOf = func(node *jsontree.Value) schema.Types {
		if types, ok := known[node]; ok {
			return types
		}
		known[node] = schema.Any // for a reference back to node
		types := ownTypes(node) & typesOf(schema.Target(root, node))
		for _, part := range node.Get("allOf").Elements() {
			types &= typesOf(part)
		}
		if branches := schema.Branches(node); branches != nil {
			var union schema.Types
			for _, branch := range branches {
				union |= typesOf(branch)
			}
			types &= union
		}
		known[node] = types
		return types
	}
	return typesOf(node)
}

// ownTypes returns the types that node's own keywords allow.
func ownTypes(node *jsontree.Value) schema.Types {
	types := schema.TypesOf(node)
	if fixed := node.Get("const"); fixed != nil {
		types &= typesOfValues(fixed)
	}
	if enum := node.Get("enum"); enum != nil {
		types &= typesOfValues(enum.Items...)
	}
	if hasNotNull(node) {
		types &^= schema.Null
	}
	if not := node.Get("not"); not.Is(jsontree.Object) && len(not.Members) == 0 {
		return 0
	}
	return types
}

func typesOfValues(values ...*jsontree.Value) (types schema.Types) {
	for _, v := range values {
		types |= schema.TypeOf(v)
	}
	if types&schema.Fraction != 0 {
		types |= schema.Number // JSON Schema has no type for fractions alone
	}
	return types
}

// takesNull reports whether null may fit an untranslated node.
func (t *translator) takesNull(node *jsontree.Value) bool {
	return PossibleTypes(t.source, node)&schema.Null != 0
}

// hasNotNull reports whether node has "not": {"const": null}.
func hasNotNull(node *jsontree.Value) bool {
	not := node.Get("not")
	return len(not.Entries()) == 1 && not.Get("const").Is(jsontree.Null)
}

func dropNotNull(node *jsontree.Value) {
	if hasNotNull(node) {
		node.Delete("not")
	}
}

func addNullToEnum(node *jsontree.Value) {
	enum, null := node.Get("enum"), jsontree.NewNull()
	if enum != nil && !slices.ContainsFunc(enum.Items, null.Equal) {
		enum.Items = append(enum.Items, null)
	}
}

// translateOptional translates an optional property so that null stands for its absence. If null is
// one of its values, the model could not leave it out, which matters unless null is also its default.
func (t *translator) translateOptional(node *jsontree.Value, path string) {
	takesNull := t.takesNull(node)
	defaultsToNull := node.Get("default").Is(jsontree.Null)
	dropNotNull(node) // its sentence would forbid the null that now leaves the value out
	t.translate(node, path)
	switch {
	case !takesNull:
		addNullType(node)
		t.NullMeansAbsent[node] = true
	case !defaultsToNull:
		t.refuse(path, "is optional and also takes null, which strict mode cannot tell apart")
	}
}

// addNullType lets null fit a translated node.
func addNullType(node *jsontree.Value) {
	null := jsontree.NewObject().Set("type", schema.Null.Value())
	anyOf := node.Get("anyOf")
	switch {
	case anyOf != nil && !HasAny(node, "enum", "const"):
		anyOf.Items = append(anyOf.Items, null)
	case node.Get("type") != nil && node.Get("const") == nil:
		node.Set("type", (schema.TypesOf(node) | schema.Null).Value())
		addNullToEnum(node)
	default:
		description := node.Delete("description")
		inner := *node
		*node = *jsontree.NewObject().Set("anyOf", jsontree.NewArray(&inner, null))
		if description != nil {
			node.Set("description", description)
		}
	}
}
