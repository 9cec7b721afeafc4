package schemaedit

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A pruner takes out of an edited input schema what the edits have made impossible.
type pruner struct {
	rules *schema.Compiler
	// fillsStructs is set if the function gets the defaults inside an object that is left out.
	fillsStructs bool
}

// Prune takes out of an edited input schema what no value can meet any more, and then the defaults and
// examples that were ruled out. It reports whether a call is still possible.
// fillsStructs says that the function gets the defaults inside an object that is left out.
func Prune(root *jsontree.Value, fillsStructs bool) bool {
	p := pruner{schema.NewCompiler(root), fillsStructs}
	if !p.possible(root) {
		return false
	}
	p.rules = schema.NewCompiler(root)
	lost := map[*jsontree.Value]bool{} // the properties whose defaults were ruled out
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		p.dropExamples(node)
		for _, m := range node.Get("properties").Entries() {
			if !hasDefault(m.Value) {
				continue
			}
			if schema.IsRequired(node, m.Key) {
				m.Value.Delete("default")
			} else if engine.Misfit(m.Value.Get("default"), p.rules.Rule(m.Value)) != "" {
				m.Value.Delete("default")
				lost[m.Value] = true
			}
		}
	})
	if len(lost) == 0 {
		return true
	}
	removedIsRequired := false
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		for _, m := range node.Get("properties").Entries() {
			if p.isFilledFrom(m.Value, func(property *jsontree.Value) bool { return lost[property] }) {
				schema.Require(node, m.Key)
				removedIsRequired = removedIsRequired || m.Value.Get(schema.Removed) != nil
			}
		}
	})
	// No call can send a property that is both removed and required, so its object must be pruned in turn.
	return !removedIsRequired || Prune(root, fillsStructs)
}

// hasDefault reports whether a property has a default. Schemas from other languages write null for none.
func hasDefault(property *jsontree.Value) bool {
	value := property.Get("default")
	return value != nil && value.Kind != jsontree.Null
}

// isFilledFrom reports whether a property that a call leaves out takes its value from
// one that matches: from itself, or from one inside it if it is a struct with no default.
func (p pruner) isFilledFrom(property *jsontree.Value, matches func(*jsontree.Value) bool) bool {
	if matches(property) {
		return true
	}
	inside := func(m jsontree.Member) bool { return p.isFilledFrom(m.Value, matches) }
	return p.fillsStructs && !hasDefault(property) && slices.ContainsFunc(property.Get("properties").Entries(), inside)
}

// dropExamples takes out the values of node's "examples" that no longer fit it.
func (p pruner) dropExamples(node *jsontree.Value) {
	examples := node.Get("examples")
	if examples == nil {
		return
	}
	dropMisfits(examples, p.rules.Rule(node))
	if len(examples.Items) == 0 {
		node.Delete("examples")
	}
}

// dropMisfits takes out of a list the values that do not fit r.
func dropMisfits(list *jsontree.Value, r *schema.Rule) {
	list.Items = slices.DeleteFunc(list.Items, func(v *jsontree.Value) bool { return engine.Misfit(v, r) != "" })
}

// possible reports whether some value can meet node, taking out the parts of it
// that none can.
func (p pruner) possible(node *jsontree.Value) bool {
	if !node.Is(jsontree.Object) || node.Get("$ref") != nil {
		return true // an edit replaces a boolean schema or a reference before it changes anything
	}
	if inner := schema.NonNull(node); inner != node {
		return p.possible(inner)
	}
	r := p.rules.Rule(node)
	if r.Conflict() != "" {
		return false
	}
	if enum := node.Get("enum"); enum != nil {
		dropMisfits(enum, r)
	}
	if branches := cmp.Or(node.Get("anyOf"), node.Get("oneOf")); branches != nil {
		branches.Items = slices.DeleteFunc(branches.Items, func(branch *jsontree.Value) bool { return !p.possible(branch) })
		if len(branches.Items) == 0 {
			return false
		}
	}
	if items := node.Get("items"); !p.possible(items) {
		node.Set("items", typeOnly(items)).Set("maxItems", jsontree.NewInt(0))
		if r.ItemCount.Min > 0 {
			return false
		}
	}
	if !p.possible(node.Get("additionalProperties")) {
		node.Set("additionalProperties", jsontree.NewBool(false))
	}
	for _, m := range node.Get("properties").Entries() {
		defaulted := p.isFilledFrom(m.Value, hasDefault)
		if !p.possible(m.Value) {
			m.Value.Set(schema.Removed, jsontree.NewBool(true)).Delete("default")
			if defaulted {
				// Left out, it would be the zero value, which its default was there to prevent.
				schema.Require(node, m.Key)
			}
		}
		if m.Value.Get(schema.Removed) != nil && schema.IsRequired(node, m.Key) {
			return false
		}
	}
	return true
}

// typeOnly returns a schema with just the type of node, for the items of an array that must be empty.
func typeOnly(node *jsontree.Value) *jsontree.Value {
	plain := jsontree.NewObject()
	if t := node.Get("type"); t != nil && t.Str() != "array" {
		plain.Set("type", t)
	}
	return plain
}

// ShownText returns a pruned schema's JSON, without the internal markers and the removed properties.
func ShownText(root *jsontree.Value) string {
	root = root.Clone()
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		node.Delete(dynamicMarker)
		var removed []string
		if properties := node.Get("properties"); properties != nil {
			properties.Members = slices.DeleteFunc(properties.Members, func(m jsontree.Member) bool {
				if m.Value.Get(schema.Removed) == nil {
					return false
				}
				removed = append(removed, m.Key)
				return true
			})
		}
		if removed != nil {
			schema.DropExclusive(node, removed)
		}
		// An open object would otherwise say that it takes the key as an extra one.
		if removed != nil && (!node.Get("additionalProperties").IsFalse() || node.Get("patternProperties") != nil) {
			allowedNames := jsontree.NewObject().Set("not", jsontree.NewObject().Set("enum", jsontree.NewStrings(removed...)))
			if names := node.Get("propertyNames"); names != nil {
				allowedNames.Set("allOf", jsontree.NewArray(names))
			}
			node.Set("propertyNames", allowedNames)
		}
	})
	return root.String()
}
