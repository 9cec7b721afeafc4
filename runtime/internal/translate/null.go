package translate

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// takesNull reports whether null may fit an untranslated node.
func (t *translator) takesNull(node *jsontree.Value) bool {
	known := map[*jsontree.Value]bool{}
	var takes func(node *jsontree.Value) bool
	takes = func(node *jsontree.Value) bool {
		if answer, ok := known[node]; ok {
			return answer
		}
		known[node] = true // for a reference back to node
		target, branches := schema.Target(t.source, node), schema.Branches(node)
		known[node] = !refusesNull(node) &&
			(target == nil || takes(target)) &&
			(branches == nil || slices.ContainsFunc(branches, takes)) &&
			Each(takes)(node.Get("allOf"))
		return known[node]
	}
	return takes(node)
}

// refusesNull reports whether one of node's own keywords rules null out.
func refusesNull(node *jsontree.Value) bool {
	refusesAll := node.Get("not").Is(jsontree.Object) && len(node.Get("not").Members) == 0
	return schema.TypesOf(node)&schema.Null == 0 || !IsListed(jsontree.NewNull(), node) || hasNotNull(node) || refusesAll
}

// IsListed reports whether node's enum and const, if it has them, allow v.
func IsListed(v, node *jsontree.Value) bool {
	fixed, enum := node.Get("const"), node.Get("enum")
	return (fixed == nil || fixed.Equal(v)) && (enum == nil || slices.ContainsFunc(enum.Items, v.Equal))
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
