package runtime

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/codec"
)

// prune draws the consequences of edits to an input schema. It takes out what
// no value can meet any more, then the defaults and examples that were ruled
// out, and reports whether a call is still possible.
func prune(root *jsontree.Value) bool {
	if !possible(schema.NewCompiler(root), root) {
		return false
	}
	rules, stuck := schema.NewCompiler(root), false
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		if examples := node.Get("examples"); examples != nil {
			examples.Items = slices.DeleteFunc(examples.Items, func(v *jsontree.Value) bool { return codec.Misfit(v, rules.Rule(node)) != "" })
			if len(examples.Items) == 0 {
				node.Delete("examples")
			}
		}
		for _, m := range node.Get("properties").Entries() {
			value := m.Value.Get("default")
			if value == nil || value.Kind == jsontree.Null || !schema.IsRequired(node, m.Key) && codec.Misfit(value, rules.Rule(m.Value)) == "" {
				continue
			}
			m.Value.Delete("default")
			schema.Require(node, m.Key)
			stuck = stuck || m.Value.Get(schema.Removed) != nil
		}
	})
	// A removed value that has lost its default can come from nowhere.
	return !stuck || prune(root)
}

// possible reports whether some value can meet node, taking out the parts of it
// that none can.
func possible(rules *schema.Compiler, node *jsontree.Value) bool {
	if !node.Is(jsontree.Object) || node.Get("$ref") != nil {
		return true // an edit never reaches these without replacing them
	}
	if inner := schema.NonNull(node); inner != node {
		return possible(rules, inner)
	}
	r := rules.Rule(node)
	if r.Conflict() != "" {
		return false
	}
	if enum := node.Get("enum"); enum != nil {
		enum.Items = slices.DeleteFunc(enum.Items, func(v *jsontree.Value) bool { return codec.Misfit(v, r) != "" })
	}
	if branches := cmp.Or(node.Get("anyOf"), node.Get("oneOf")); branches != nil {
		branches.Items = slices.DeleteFunc(branches.Items, func(branch *jsontree.Value) bool { return !possible(rules, branch) })
		if len(branches.Items) == 0 {
			return false
		}
	}
	if items := node.Get("items"); !possible(rules, items) {
		node.Set("items", typeOnly(items)).Set("maxItems", jsontree.NewInt(0))
		if r.ItemCount.Min > 0 {
			return false
		}
	}
	if !possible(rules, node.Get("additionalProperties")) {
		node.Set("additionalProperties", jsontree.NewBool(false))
	}
	for _, m := range node.Get("properties").Entries() {
		if !possible(rules, m.Value) {
			m.Value.Set(schema.Removed, jsontree.NewBool(true)).Delete("default")
		}
		if m.Value.Get(schema.Removed) != nil && schema.IsRequired(node, m.Key) {
			return false
		}
	}
	return true
}

func typeOnly(node *jsontree.Value) *jsontree.Value {
	plain := jsontree.NewObject()
	if t := node.Get("type"); t != nil && t.Str() != "array" {
		plain.Set("type", t)
	}
	return plain
}

// shown returns a pruned schema's JSON, without its marks or what was removed.
func shown(root *jsontree.Value) string {
	root = root.Clone()
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		node.Delete(dynamic)
		var gone []string
		if properties := node.Get("properties"); properties != nil {
			properties.Members = slices.DeleteFunc(properties.Members, func(m jsontree.Member) bool {
				if m.Value.Get(schema.Removed) == nil {
					return false
				}
				gone = append(gone, m.Key)
				return true
			})
		}
		if gone != nil {
			schema.DropExclusive(node, gone)
		}
		// An open object would otherwise say that it takes the key as an extra one.
		if gone != nil && (!node.Get("additionalProperties").IsFalse() || node.Get("patternProperties") != nil) {
			barred := jsontree.NewObject().Set("not", jsontree.NewObject().Set("enum", jsontree.NewStrings(gone...)))
			if names := node.Get("propertyNames"); names != nil {
				barred.Set("allOf", jsontree.NewArray(names))
			}
			node.Set("propertyNames", barred)
		}
	})
	return root.String()
}
