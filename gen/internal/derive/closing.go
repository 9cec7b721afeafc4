package derive

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A fileObject is an object in a schema file, and the Go fields that take its keys.
type fileObject struct {
	node       *jsontree.Value
	applicable []*jsontree.Value // node, and each schema that may apply to the same value
	names      []string          // of the fields or parameters
	open       bool              // a map takes the other keys
}

// closeObjects sets "additionalProperties": false on each object of an input schema that says
// nothing of other keys, if Go has no place for them. Otherwise they would be dropped unseen.
func (c *fileChecker) closeObjects() {
	if !c.input {
		return
	}
	// All are chosen first, so that each is judged by what its author wrote.
	var silent []fileObject
	for _, object := range c.objects {
		if object.node.Is(jsontree.Object) && !object.open && !slices.ContainsFunc(object.applicable, hasRuleForOtherKeys) {
			object.node = c.schemaToClose(object)
			silent = append(silent, object)
		}
	}
	for _, object := range silent {
		closeObject(object.node, object.names)
	}
}

func hasRuleForOtherKeys(node *jsontree.Value) bool {
	return cmp.Or(node.Get("additionalProperties"), node.Get("patternProperties"), node.Get("unevaluatedProperties")) != nil
}

// schemaToClose returns the schema to close for an object: the one that its references lead
// to, unless that also serves for an object with other fields.
func (c *fileChecker) schemaToClose(object fileObject) *jsontree.Value {
	inner := schema.NonNull(object.node)
	target := schema.Target(c.root, inner)
	if target == nil {
		return inner
	}
	for _, other := range c.objects {
		if slices.Contains(other.applicable, target) && (other.open || !slices.Equal(other.names, object.names)) {
			return inner
		}
	}
	if slices.ContainsFunc(object.names, func(name string) bool { return target.Get("properties").Get(name) == nil }) {
		return inner
	}
	return target
}

func closeObject(node *jsontree.Value, names []string) {
	// additionalProperties sees only the properties beside it, not those under allOf or a reference.
	properties := schema.Child(node, "properties")
	for _, name := range names {
		if properties.Get(name) == nil {
			properties.Set(name, jsontree.NewObject())
		}
	}
	node.Set("additionalProperties", jsontree.NewBool(false))
}
