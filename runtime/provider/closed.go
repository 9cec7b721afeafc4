package provider

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// inferType states the type that a list of values implies.
func inferType(node *jsontree.Value) {
	values := node.Get("enum").Elements()
	if fixed := node.Get("const"); fixed != nil {
		values = []*jsontree.Value{fixed}
	}
	if len(values) == 0 || hasAny(node, shapeKeywords...) {
		return
	}
	var types schema.Types
	for _, v := range values {
		types |= schema.TypeOf(v)
	}
	if types&schema.Fraction != 0 {
		types |= schema.Number
	}
	node.Set("type", types.Value())
}

// checkClosable refuses a schema whose strict form would keep the model from
// sending something that the tool asks for.
func (w *rewriter) checkClosable(node *jsontree.Value, moved *moved, place string) {
	if node.Get("type") == nil {
		if !hasAny(node, "$ref", "anyOf") {
			w.refuse(place, "has no one type")
		}
		return
	}
	types := schema.TypesOf(node)
	if types&schema.Array != 0 && (!node.Get("items").Is(jsontree.Object) || hasAny(node, "prefixItems")) {
		w.refuse(place, "is an array whose items have no one type")
	}
	if types&schema.Object == 0 {
		return
	}
	properties, extra := node.Get("properties"), node.Get("additionalProperties")
	namesMore := func(node *jsontree.Value) bool {
		return hasAny(node, "anyOf", "oneOf", "allOf", "if", "$ref", "dependentSchemas", "dependentRequired", "dependencies", "unevaluatedProperties", "minProperties", "propertyNames")
	}
	undeclared := slices.ContainsFunc(node.Get("required").Strings(), func(key string) bool { return properties.Get(key) == nil })
	// An object that lists its keys and is silent on others loses nothing by being closed.
	listed := extra == nil && len(properties.Entries()) > 0 && !namesMore(node) && !namesMore(&moved.rest)
	if !extra.IsFalse() && !listed || undeclared || hasAny(node, "patternProperties") {
		w.refuse(place, "takes keys that are not listed, as a map does")
	}
}

func (w *rewriter) close(object *jsontree.Value) {
	properties := schema.Child(object, "properties")
	if w.requiresAll {
		keys := jsontree.NewArray()
		for _, m := range properties.Members {
			keys.Items = append(keys.Items, jsontree.NewString(m.Key))
		}
		object.Set("required", keys)
	}
	object.Set("additionalProperties", jsontree.NewBool(false))
}

// requireOptional rewrites an optional so that null stands for its absence. Where null is one
// of its values, the model could not leave it out, which matters unless null is also its default.
func (w *rewriter) requireOptional(node *jsontree.Value, place string) {
	takesNull := w.takesNull(node, map[*jsontree.Value]bool{})
	defaultsToNull := node.Get("default").Is(jsontree.Null)
	dropNotNull(node) // its words would forbid the null that now leaves the value out
	w.node(node, place)
	switch {
	case !takesNull:
		allowNull(node)
		w.nulled[node] = true
	case !defaultsToNull:
		w.refuse(place, "is optional and also takes null, which strict mode cannot tell apart")
	}
}

var notNull = jsontree.MustParse(`{"const":null}`)

func hasNotNull(node *jsontree.Value) bool {
	return node.Get("not") != nil && node.Get("not").Equal(notNull)
}

func dropNotNull(node *jsontree.Value) {
	if hasNotNull(node) {
		node.Delete("not")
	}
}

func (w *rewriter) takesNull(node *jsontree.Value, known map[*jsontree.Value]bool) bool {
	if takes, ok := known[node]; ok {
		return takes
	}
	known[node] = false
	takes := func(inner *jsontree.Value) bool { return w.takesNull(inner, known) }
	target, branches := schema.Target(w.original, node), schema.Branches(node)
	known[node] = schema.TypesOf(node)&schema.Null != 0 && isListed(jsontree.NewNull(), node) && !hasNotNull(node) &&
		(target == nil || takes(target)) &&
		(branches == nil || slices.ContainsFunc(branches, takes)) &&
		(node.Get("allOf") == nil || each(takes)(node.Get("allOf")))
	return known[node]
}

// isListed reports whether node's enum and const, if it has them, allow v.
func isListed(v, node *jsontree.Value) bool {
	fixed, values := node.Get("const"), node.Get("enum")
	return (fixed == nil || fixed.Equal(v)) && (values == nil || slices.ContainsFunc(values.Items, v.Equal))
}

func allowNull(node *jsontree.Value) {
	null := jsontree.NewObject().Set("type", schema.Null.Value())
	switch values := node.Get("enum"); {
	case node.Get("anyOf") != nil && !hasAny(node, "enum", "const"):
		node.Get("anyOf").Items = append(node.Get("anyOf").Items, null)
	case node.Get("type") != nil && node.Get("const") == nil:
		node.Set("type", (schema.TypesOf(node) | schema.Null).Value())
		if !isListed(jsontree.NewNull(), node) {
			values.Items = append(values.Items, jsontree.NewNull())
		}
	default:
		description, inner := node.Delete("description"), *node
		*node = *jsontree.NewObject().Set("anyOf", jsontree.NewArray(&inner, null))
		if description != nil {
			node.Set("description", description)
		}
	}
}

// checkFirstKeys moves the discriminator of each branch to the front, and
// refuses branches that still begin alike.
func (w *rewriter) checkFirstKeys(branches []*jsontree.Value, place string) {
	var objects []*jsontree.Value
	for _, branch := range branches {
		if len(schema.Resolve(w.original, branch).Get("properties").Entries()) > 0 {
			objects = append(objects, branch)
		}
	}
	key, tags := schema.Discriminator(w.original, objects)
	seen := map[string]bool{}
	for i, branch := range objects {
		members := schema.Resolve(w.original, branch).Get("properties").Members
		first := members[0].Key
		if tags != nil && (first == key || branch.Get("$ref") == nil) {
			at := slices.IndexFunc(members, func(m jsontree.Member) bool { return m.Key == key })
			tag := members[at]
			copy(members[1:], members[:at])
			members[0], first = tag, key+"\x00"+tags[i]
		}
		if seen[first] {
			w.refuse(place, "has alternatives that begin with the same key")
		}
		seen[first] = true
	}
}
