package schema

import (
	"iter"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Subschema is a schema that stands directly inside another.
type Subschema struct {
	Keyword *Keyword
	Key     string          // its name in the keyword's map or its index in the list; "" if the keyword takes one schema
	Node    *jsontree.Value // an object, true or false

	slot     **jsontree.Value
	isMember bool // of a list or a map
}

// Path returns the JSON pointer from the parent to s.
func (s Subschema) Path() string {
	if !s.isMember {
		return "/" + s.Keyword.Name
	}
	return "/" + s.Keyword.Name + jsontree.Step(s.Key)
}

// Replace puts node in s's place in the parent.
func (s Subschema) Replace(node *jsontree.Value) { *s.slot = node }

// HoldsSchemas reports whether k's operand is a schema, a list of them or a map of them. k may be nil.
func (k *Keyword) HoldsSchemas() bool {
	return k != nil && (k.Takes == TakesSchema || k.Takes == TakesSchemaList || k.Takes == TakesSchemaMap)
}

// Subschemas yields the schemas that stand directly inside node, in the order of its keys. It does not follow references.
func Subschemas(node *jsontree.Value) iter.Seq[Subschema] {
	return func(yield func(Subschema) bool) {
		members := node.Entries()
		for i := range members {
			k := Find(members[i].Key)
			if k.HoldsSchemas() && !k.yieldSchemas(&members[i].Value, yield) {
				return
			}
		}
	}
}

// yieldSchemas yields the schemas in the operand of k, and reports whether to go on.
func (k *Keyword) yieldSchemas(slot **jsontree.Value, yield func(Subschema) bool) bool {
	visit := func(slot **jsontree.Value, key string, isMember bool) bool {
		node := *slot
		isSchema := node.Is(jsontree.Object) || node.Is(jsontree.Bool)
		return !isSchema || yield(Subschema{Keyword: k, Key: key, Node: node, slot: slot, isMember: isMember})
	}
	operand := *slot
	switch {
	case k.Takes == TakesSchemaMap:
		for i, m := range operand.Members {
			if !visit(&operand.Members[i].Value, m.Key, true) {
				return false
			}
		}
	case k.Takes == TakesSchemaList || k.Name == "items" && operand.Is(jsontree.Array):
		for i := range operand.Items {
			if !visit(&operand.Items[i], strconv.Itoa(i), true) {
				return false
			}
		}
	default:
		return visit(slot, "", false)
	}
	return true
}

// Walk calls visit for node and then for each schema below it that is an object, as visit left
// them. It does not follow references. path is a JSON pointer into the schema.
func Walk(node *jsontree.Value, visit func(path string, node *jsontree.Value)) { walk("", node, visit) }

func walk(path string, node *jsontree.Value, visit func(string, *jsontree.Value)) {
	if !node.Is(jsontree.Object) {
		return
	}
	visit(path, node)
	for sub := range Subschemas(node) {
		walk(path+sub.Path(), sub.Node, visit)
	}
}
