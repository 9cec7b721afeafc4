package paging

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/tokens"
)

// widen returns an output schema that also accepts what [shorten] makes of the
// tool's results. No rule is dropped: a value without a note must fit as before.
func widen(own []byte, budget int) []byte {
	root, err := jsontree.Parse(string(own))
	if err != nil {
		return own // there is none
	}
	types := schema.TypesOf(root)
	nonNull := types &^ schema.Null
	// An edit in place would also change each part that refers to the root.
	editable := len(schema.RootReferences(root)) == 0 && root.Get("$id") == nil
	switch {
	case isAlwaysShort(root, budget):
		return own
	case hasOnlyRules(root) && (nonNull == schema.String || types.Untyped()):
		return own
	case editable && nonNull == schema.Array && isPlainList(root):
		widenList(root)
	case editable && nonNull == schema.Object && isPlainObject(root):
		widenObject(root)
	default:
		root = orNote(root)
	}
	return root.Append(nil)
}

// isAlwaysShort reports whether it is plain that no result can pass the budget.
func isAlwaysShort(root *jsontree.Value, budget int) bool {
	for _, values := range []*jsontree.Value{root.Get("enum"), root.Get("const")} {
		if values != nil && tokens.Fits(values.String(), budget/2) {
			return true
		}
	}
	return schema.TypesOf(root)&^(schema.Boolean|schema.Null) == 0
}

// hasOnlyRules reports whether nothing in node rules a value out but "type" and the named keywords.
func hasOnlyRules(node *jsontree.Value, keywords ...string) bool {
	return !slices.ContainsFunc(node.Entries(), func(m jsontree.Member) bool {
		return schema.Find(m.Key).Asserts() && m.Key != "type" && !slices.Contains(keywords, m.Key)
	})
}

// isPlainList reports whether [widenList] makes node accept a list of just a note.
func isPlainList(node *jsontree.Value) bool {
	isTuple := node.Get("items").Is(jsontree.Array)
	return !isTuple && hasOnlyRules(node, "items", "minItems", "maxItems", "uniqueItems")
}

// isPlainObject reports whether [widenObject] makes node accept an object of just a note.
func isPlainObject(node *jsontree.Value) bool {
	keyIsTaken := node.Get("properties").Get(noteKey) != nil
	return !keyIsTaken && hasOnlyRules(node, "properties", "additionalProperties", "required", "minProperties", "maxProperties")
}

func widenList(root *jsontree.Value) {
	if items := root.Get("items"); items != nil && !items.IsTrue() {
		root.Set("items", anyOf(items, noteSchema()))
	}
	waiveIf(root, jsontree.NewObject().Set("contains", noteSchema()), "minItems")
}

func widenObject(root *jsontree.Value) {
	if extra := root.Get("additionalProperties"); extra != nil && !extra.IsTrue() {
		schema.Child(root, "properties").Set(noteKey, objectSchema())
	}
	waiveIf(root, jsontree.NewObject().Set("required", jsontree.NewStrings(noteKey)), "required", "minProperties")
}

// waiveIf makes the named keywords of root hold only for a value that does not fit hasNote.
func waiveIf(root, hasNote *jsontree.Value, keywords ...string) {
	waived := jsontree.NewObject()
	for _, keyword := range keywords {
		if operand := root.Delete(keyword); operand != nil {
			waived.Set(keyword, operand)
		}
	}
	if len(waived.Members) > 0 {
		root.Set("anyOf", jsontree.NewArray(waived, hasNote))
	}
}

// orNote returns a schema that accepts what own does, and any object with a note.
func orNote(own *jsontree.Value) *jsontree.Value {
	root := jsontree.NewObject()
	if schema.TypesOf(own) == schema.Object {
		root = objectSchema()
	}
	root.Set("anyOf", jsontree.NewArray(own, noteSchema()))
	schema.Nest(root, own, "/anyOf/0")
	return root
}

func anyOf(branches ...*jsontree.Value) *jsontree.Value {
	return jsontree.NewObject().Set("anyOf", jsontree.NewArray(branches...))
}

func objectSchema() *jsontree.Value { return jsontree.NewObject().Set("type", schema.Object.Value()) }

// noteSchema returns the schema of an object that has a note.
func noteSchema() *jsontree.Value {
	return objectSchema().Set("required", jsontree.NewStrings(noteKey))
}
