package derive

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A filled object is one in a schema file, with what it fills in Go.
type filled struct {
	node   *jsontree.Value
	facets []*jsontree.Value // node, and each schema that may apply to the same value
	names  []string          // of the fields or parameters
	open   bool              // a map takes the other keys
}

// closeObjects makes each object of an input schema that is silent on other keys
// refuse them, where Go has no place for them. They would be dropped unseen.
func (m *matcher) closeObjects() {
	if !m.input {
		return
	}
	// All are chosen first, so that each is judged by what its author wrote.
	var silent []filled
	for _, object := range m.objects {
		if object.node.Is(jsontree.Object) && !object.open && !slices.ContainsFunc(object.facets, speaksOfOtherKeys) {
			object.node = m.home(object)
			silent = append(silent, object)
		}
	}
	for _, object := range silent {
		closeObject(object.node, object.names)
	}
}

func speaksOfOtherKeys(node *jsontree.Value) bool {
	return cmp.Or(node.Get("additionalProperties"), node.Get("patternProperties"), node.Get("unevaluatedProperties")) != nil
}

// home returns the schema to close for an object: the one that its references lead
// to, unless that also serves for an object with other fields.
func (m *matcher) home(object filled) *jsontree.Value {
	inner := schema.NonNull(object.node)
	target := schema.Target(m.root, inner)
	if target == nil {
		return inner
	}
	for _, other := range m.objects {
		if slices.Contains(other.facets, target) && (other.open || !slices.Equal(other.names, object.names)) {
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
