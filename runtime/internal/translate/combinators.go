package translate

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/wording"
)

// mergeAllOf moves the parts of node's allOf into node, wherever that means the same.
// Models and client generators read one schema best.
func mergeAllOf(node *jsontree.Value) {
	allOf := node.Get("allOf")
	if allOf == nil {
		return
	}
	parts := allOf.Items
	allOf.Items = nil
	for ; len(parts) > 0; parts = parts[1:] {
		part := parts[0]
		SpellOut(part)
		if !canMerge(node, part) {
			allOf.Items = append(allOf.Items, part)
			continue
		}
		parts = append(parts, part.Delete("allOf").Elements()...)
		for _, m := range part.Members {
			own := node.Get(m.Key)
			if own == nil {
				node.Set(m.Key, m.Value)
			} else if m.Key == "description" {
				own.Text = wording.Extend(own.Text, m.Value.Text)
			}
		}
	}
	if len(allOf.Items) == 0 {
		node.Delete("allOf")
	}
}

func canMerge(node, part *jsontree.Value) bool {
	if schema.ExclusiveGroup(part) != nil || wouldInteract(node, part) {
		return false
	}
	if HasAny(part, "$ref") && hasShape(node) || HasAny(node, "$ref") && hasShape(part) {
		return false
	}
	return !slices.ContainsFunc(part.Members, func(m jsontree.Member) bool {
		own := node.Get(m.Key)
		return own != nil && m.Key != "allOf" && constrains(m.Key) && !own.Equal(m.Value)
	})
}

// wouldInteract reports whether a keyword would change its meaning if part's keywords stood in node.
func wouldInteract(node, part *jsontree.Value) bool {
	isShared := func(family []string) bool { return HasAny(node, family...) && HasAny(part, family...) }
	hasRules := slices.ContainsFunc(node.Members, func(m jsontree.Member) bool { return m.Key != "$ref" && constrains(m.Key) })
	return slices.ContainsFunc(families, isShared) || hasRules && HasAny(part, "unevaluatedProperties", "unevaluatedItems")
}

func hasShape(node *jsontree.Value) bool {
	return HasAny(node, "type", "$ref", "anyOf", "oneOf", "properties", "items")
}

// relaxOneOf turns a oneOf into an anyOf if the target lacks it, or if a value could fit several translated branches.
func (t *translator) relaxOneOf(node *jsontree.Value, dropped *dropped) {
	oneOf := node.Get("oneOf")
	if oneOf == nil {
		return
	}
	source := t.source
	if !t.lists("$ref") {
		source = nil // a tag behind a reference will not be shown
	}
	_, tags := schema.Discriminator(source, oneOf.Items)
	switch {
	case t.lists("oneOf") && (tags != nil || t.staysExact(oneOf.Items...)):
	case node.Get("anyOf") != nil:
		dropped.take(node, "oneOf")
	default:
		node.Set("anyOf", node.Delete("oneOf"))
		if tags == nil {
			dropped.say(wording.ExactlyOne)
		}
	}
}

// isolateUnion leaves node with no union, or with one that has no shape beside it.
func (t *translator) isolateUnion(node *jsontree.Value, dropped *dropped) {
	branches := schema.Branches(node)
	if branches == nil {
		return
	}
	isUntyped := func(branch *jsontree.Value) bool {
		return !HasAny(branch, "type", "$ref", "anyOf", "oneOf", "enum", "const")
	}
	needsOwnType := node.Get("type") != nil && slices.ContainsFunc(branches, isUntyped)
	if needsOwnType || HasAny(node, "properties", "items", "$ref") {
		dropped.take(node, "anyOf", "oneOf")
		return
	}
	types := schema.TypesOf(node)
	node.Delete("type")
	if PossibleTypes(t.source, node)&^types != 0 {
		dropped.say("Must be " + types.String() + ".")
	}
}

// inferType states the type that an enum or a const implies.
func inferType(node *jsontree.Value) {
	if HasAny(node, "enum", "const") && !hasShape(node) && ownTypes(node) != 0 {
		node.Set("type", ownTypes(node).Value())
	}
}

// splitTypes writes a list of types as an anyOf, with each keyword beside the type that it applies to.
func splitTypes(node *jsontree.Value) {
	if !node.Get("type").Is(jsontree.Array) {
		return
	}
	enum := node.Delete("enum")
	var typed []jsontree.Member
	for _, m := range slices.Clone(node.Members) {
		if k := schema.Find(m.Key); k != nil && k.On != schema.Any {
			typed = append(typed, m)
			node.Delete(m.Key)
		}
	}
	branches := jsontree.NewArray()
	for _, name := range node.Delete("type").Items {
		types := schema.TypeNamed(name.Text)
		values := slices.Clone(enum.Elements())
		values = slices.DeleteFunc(values, func(v *jsontree.Value) bool { return schema.TypeOf(v)&types == 0 })
		if enum != nil && len(values) == 0 {
			continue
		}
		branch := jsontree.NewObject().Set("type", name)
		if enum != nil && types != schema.Null {
			branch.Set("enum", jsontree.NewArray(values...))
		}
		for _, m := range typed {
			if schema.Find(m.Key).On&types != 0 {
				branch.Set(m.Key, m.Value)
			}
		}
		branches.Items = append(branches.Items, branch)
	}
	if node.Get("anyOf") != nil {
		schema.AddToAllOf(node, jsontree.NewObject().Set("anyOf", node.Delete("anyOf")))
	}
	node.Set("anyOf", branches)
}
