package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

// dynamicMarker is the keyword that marks a property which a hook or the operator added. It is never shown.
const dynamicMarker = "x-toolgen-dynamic"

// A target is the part of a schema that a [Param] stands for: one node, or one in each variant of a union.
type target struct {
	root  *jsontree.Value
	path  string // for errors
	nodes []targetNode
}

type targetNode struct {
	schema *jsontree.Value
	// For a property, these are the schema of its object and its name.
	parent *jsontree.Value
	key    string
}

func rootTarget(root *jsontree.Value, path string) target {
	return target{root: root, path: path, nodes: []targetNode{{schema: root}}}
}

// alternatives returns the schemas that a value at t may have, each ready to be edited alone.
func (t target) alternatives() (schemas []*jsontree.Value) {
	for _, n := range t.nodes {
		node := t.nonNull(n)
		branches := schema.Branches(node)
		if node.Get("properties") != nil || branches == nil {
			schemas = append(schemas, node)
			continue
		}
		for _, branch := range branches {
			schemas = append(schemas, schema.Unroll(t.root, branch))
		}
	}
	return schemas
}

// nonNull returns the schema of the values at n other than null.
func (t target) nonNull(n targetNode) *jsontree.Value {
	return schema.Unroll(t.root, schema.NonNull(schema.Unroll(t.root, n.schema)))
}

// selectChild returns the field called name, the items or the values of t.
func (t target) selectChild(op operation, name string) (target, error) {
	child := target{root: t.root, path: t.path + jsontree.Step(cmp.Or(name, "*"))}
	var names []string
	for _, parent := range t.alternatives() {
		properties := parent.Get("properties")
		switch {
		case op == selectField && properties.Get(name) != nil:
			child.nodes = append(child.nodes, targetNode{schema.Child(properties, name), parent, name})
		case op == selectItems && isList(parent):
			child.nodes = append(child.nodes, targetNode{schema: schema.Child(parent, "items")})
		case op == selectValues && isMap(parent):
			child.nodes = append(child.nodes, targetNode{schema: schema.Child(parent, "additionalProperties")})
		default:
			for _, m := range properties.Entries() {
				names = append(names, m.Key)
			}
		}
	}
	switch {
	case child.nodes != nil:
		return child, nil
	case op == selectItems:
		return t, errors.New("it is not an array")
	case op == selectValues:
		return t, errors.New("it is not a map")
	}
	return t, fmt.Errorf("there is no parameter or field %q%s", name, suggest.Hint(name, names))
}

// isList reports whether node allows an array whose items all have one schema.
func isList(node *jsontree.Value) bool {
	return schema.TypesOf(node)&schema.Array != 0 && node.Get("prefixItems") == nil && !node.Get("items").Is(jsontree.Array)
}

// isMap reports whether node allows an object whose extra values all have one schema.
func isMap(node *jsontree.Value) bool {
	return schema.TypesOf(node)&schema.Object != 0 && !node.Get("additionalProperties").IsFalse() && node.Get("patternProperties") == nil
}

// addField declares a dynamic field of the objects at t.
func (t target) addField(e *toolEntry, name string, given *jsontree.Value) (target, error) {
	child := target{root: t.root, path: t.path + jsontree.Step(name)}
	if t.root == nil {
		return t, fmt.Errorf("%q cannot be added, since the tool has no output schema", name)
	}
	for _, object := range t.alternatives() {
		properties := object.Get("properties")
		if old := properties.Get(name); old != nil && old.Get(dynamicMarker) == nil {
			return t, fmt.Errorf("%q is one of the tool's own fields, which cannot be retyped", name)
		}
		// A hand-built function that uses encoding/json would take one for the other.
		differsInCase := func(m jsontree.Member) bool { return m.Key != name && strings.EqualFold(m.Key, name) }
		if e.Generated == nil && slices.ContainsFunc(properties.Entries(), differsInCase) {
			return t, fmt.Errorf("%q cannot be added, since it is another field's name in another letter case", name)
		}
		// A struct under an author's schema would drop the key, however open the schema is.
		if e.Generated != nil && object.Get("additionalProperties") == nil && len(properties.Entries()) > len(dynamicKeys(object)) {
			return t, fmt.Errorf("%q cannot be added, since there is no open map to take it", name)
		}
		node, err := schema.AddProperty(object, name)
		if err == nil {
			schema.Unrequire(object, name)
			err = schema.Merge(t.root, node, given)
		}
		if err != nil {
			return child, err
		}
		node.Set(dynamicMarker, jsontree.NewBool(true))
		child.nodes = append(child.nodes, targetNode{node, object, name})
	}
	return child, nil
}

// dynamicKeys returns the names of an object's dynamic fields.
func dynamicKeys(object *jsontree.Value) (keys []string) {
	for _, m := range object.Get("properties").Entries() {
		if m.Value.Get(dynamicMarker) != nil && m.Value.Get(schema.Removed) == nil {
			keys = append(keys, m.Key)
		}
	}
	return keys
}

// edit narrows, requires or removes t.
func (t target) edit(op operation, keyword, value string) error {
	for _, n := range t.nodes {
		var err error
		switch {
		case op == narrow || op == merge:
			err = t.narrow(n, keyword, value)
		case n.parent == nil:
			err = errors.New("only a parameter or a field can be required or removed")
		case op == require:
			schema.Require(n.parent, n.key)
		case schema.IsRequired(n.parent, n.key):
			err = errors.New("it is required, so it cannot be removed")
		default:
			n.schema.Set(schema.Removed, jsontree.NewBool(true))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// narrow adds one keyword, or with none a whole schema.
func (t target) narrow(n targetNode, keyword, value string) error {
	given, err := jsontree.Parse(value)
	if err != nil {
		return err
	}
	if keyword != "" {
		given = jsontree.NewObject().Set(keyword, given)
	}
	// Annotations belong beside a reference or a choice of null, not inside it.
	given.Members = slices.DeleteFunc(given.Members, func(m jsontree.Member) bool {
		k := schema.Lookup(m.Key)
		annotates := k != nil && !k.Constrains()
		if annotates {
			err = errors.Join(err, schema.Narrow(n.schema, k, m.Value))
		}
		return annotates
	})
	if err != nil || given.Is(jsontree.Object) && len(given.Members) == 0 {
		return err
	}
	node := t.nonNull(n)
	// Keywords beside a union would stop its rule from being one, so each variant takes them.
	if _, tags := schema.Discriminator(t.root, schema.Branches(node)); tags != nil && node.Get("properties") == nil {
		for _, variant := range schema.Branches(node) {
			if err := schema.Merge(t.root, variant, given); err != nil {
				return err
			}
		}
		return nil
	}
	return schema.Merge(t.root, node, given)
}
