// Package schemaedit makes the edits that hooks and dynamic fields ask of a schema.
// The registry makes them for each caller, and the generator tries them to find mistakes.
package schemaedit

import (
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

// A Target is the part of a schema that an edit acts on: one node, or one in each variant of a union.
type Target struct {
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

// Root returns the whole of a schema, which edits then change. path names it in errors.
func Root(root *jsontree.Value, path string) Target {
	return Target{root: root, path: path, nodes: []targetNode{{schema: root}}}
}

// Path says where t is, for errors.
func (t Target) Path() string { return t.path }

// Schemas returns the nodes that t stands for.
func (t Target) Schemas() (schemas []*jsontree.Value) {
	for _, n := range t.nodes {
		schemas = append(schemas, n.schema)
	}
	return schemas
}

// Types returns those that a value at t may have.
func (t Target) Types() (types schema.Types) {
	for _, node := range t.alternatives() {
		types |= schema.TypesOf(node)
	}
	return types
}

// alternatives returns the schemas that a value at t may have, each ready to be edited alone.
func (t Target) alternatives() (schemas []*jsontree.Value) {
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
func (t Target) nonNull(n targetNode) *jsontree.Value {
	return schema.Unroll(t.root, schema.NonNull(schema.Unroll(t.root, n.schema)))
}

// An UnknownFieldError says that the objects at a target have no field of some name.
type UnknownFieldError struct {
	Name    string
	Choices []string // the fields that they have
	Open    bool     // one of them takes dynamic fields
}

func (e *UnknownFieldError) Error() string {
	return fmt.Sprintf("there is no parameter or field %q%s", e.Name, suggest.Hint(e.Name, e.Choices))
}

// Field returns the field of t called name. The error is an [*UnknownFieldError].
func (t Target) Field(name string) (Target, error) {
	child := t.child(name)
	unknown := &UnknownFieldError{Name: name}
	for _, parent := range t.alternatives() {
		properties := parent.Get("properties")
		if properties.Get(name) != nil {
			child.nodes = append(child.nodes, targetNode{schema.Child(properties, name), parent, name})
			continue
		}
		unknown.Open = unknown.Open || isMap(parent)
		for _, m := range properties.Entries() {
			unknown.Choices = append(unknown.Choices, m.Key)
		}
	}
	if child.nodes == nil {
		return t, unknown
	}
	return child, nil
}

// Items returns the elements of the arrays at t.
func (t Target) Items() (Target, error) { return t.elements("items", isList, "an array") }

// Values returns the values of the maps at t.
func (t Target) Values() (Target, error) { return t.elements("additionalProperties", isMap, "a map") }

func (t Target) elements(keyword string, hasElements func(*jsontree.Value) bool, kind string) (Target, error) {
	child := t.child("*")
	for _, parent := range t.alternatives() {
		if hasElements(parent) {
			child.nodes = append(child.nodes, targetNode{schema: schema.Child(parent, keyword)})
		}
	}
	if child.nodes == nil {
		return t, errors.New("it is not " + kind)
	}
	return child, nil
}

func (t Target) child(name string) Target {
	return Target{root: t.root, path: t.path + jsontree.Step(name)}
}

// isList reports whether node allows an array whose items all have one schema.
func isList(node *jsontree.Value) bool {
	return schema.TypesOf(node)&schema.Array != 0 && node.Get("prefixItems") == nil && !node.Get("items").Is(jsontree.Array)
}

// isMap reports whether node allows an object whose extra values all have one schema.
func isMap(node *jsontree.Value) bool {
	return schema.TypesOf(node)&schema.Object != 0 && !node.Get("additionalProperties").IsFalse() && node.Get("patternProperties") == nil
}

// A Binding says how a tool's function gets its arguments, which decides the fields that it can be given.
type Binding uint8

// The bindings.
const (
	Generated Binding = iota
	HandBuilt
)

// AddField declares a dynamic field of the objects at t, with the given schema.
func (t Target) AddField(name string, given *jsontree.Value, binding Binding) (Target, error) {
	child := t.child(name)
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
		if binding == HandBuilt && slices.ContainsFunc(properties.Entries(), differsInCase) {
			return t, fmt.Errorf("%q cannot be added, since it is another field's name in another letter case", name)
		}
		// A struct under an author's schema would drop the key, however open the schema is.
		if binding == Generated && object.Get("additionalProperties") == nil && len(properties.Entries()) > len(DynamicKeys(object)) {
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

// DynamicKeys returns the names of an object's dynamic fields.
func DynamicKeys(object *jsontree.Value) (keys []string) {
	for _, m := range object.Get("properties").Entries() {
		if m.Value.Get(dynamicMarker) != nil && m.Value.Get(schema.Removed) == nil {
			keys = append(keys, m.Key)
		}
	}
	return keys
}

var errNoField = errors.New("only a parameter or a field can be required or removed")

// Require makes the field at t required.
func (t Target) Require() error {
	for _, n := range t.nodes {
		if n.parent == nil {
			return errNoField
		}
		schema.Require(n.parent, n.key)
	}
	return nil
}

// Remove marks the optional field at t as removed.
func (t Target) Remove() error {
	for _, n := range t.nodes {
		if n.parent == nil {
			return errNoField
		}
		if schema.IsRequired(n.parent, n.key) {
			return errors.New("it is required, so it cannot be removed")
		}
		n.schema.Set(schema.Removed, jsontree.NewBool(true))
	}
	return nil
}

// Narrow adds one keyword, whose operand is the JSON in value. With no keyword, value is a whole schema.
func (t Target) Narrow(keyword, value string) error {
	for _, n := range t.nodes {
		if err := t.narrowNode(n, keyword, value); err != nil {
			return err
		}
	}
	return nil
}

func (t Target) narrowNode(n targetNode, keyword, value string) error {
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
