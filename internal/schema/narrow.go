package schema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/suggest"
)

// Narrow adds k to node without letting in a value that node ruled out: of two
// bounds the tighter holds. An annotation replaces the one before it.
func Narrow(node *jsontree.Value, k *Keyword, operand *jsontree.Value) error {
	if err := k.Check(operand); err != nil {
		return err
	}
	KeepOneSpelling(node, k)
	if types := TypesOf(node); types&k.On == 0 && types != 0 {
		return fmt.Errorf("%s applies to %s, and this is %s", k.Name, k.On, types)
	}
	old := node.Get(k.Name)
	if old == nil || !k.Constrains() {
		node.Set(k.Name, operand)
		return nil
	}
	if k.Check(old) == nil {
		if both := k.intersect(operand, old); both != nil {
			node.Set(k.Name, both)
			return nil
		}
	}
	// No one operand says both, so the new one goes under "allOf".
	second := jsontree.NewObject().Set(k.Name, operand)
	if !slices.ContainsFunc(node.Get("allOf").Elements(), second.Equal) {
		AddToAllOf(node, second)
	}
	return nil
}

// A PlacedError is a mistake at an offset in a schema's text.
type PlacedError struct {
	Offset int
	Err    error
}

func (e *PlacedError) Error() string { return e.Err.Error() }

// Merge narrows node by all that the schema other says. other may hold the
// table's keywords, type, items, properties, required and additionalProperties.
// References in node are resolved in root. The error is a *PlacedError.
func Merge(root, node, other *jsontree.Value) error {
	if !other.Is(jsontree.Object) {
		return &PlacedError{other.Offset, fmt.Errorf("a schema must be an object, got %s", Show(other))}
	}
	node = Unroll(root, node)
	// The type decides which keywords apply, and added properties start from
	// additionalProperties as it was.
	rank := map[string]int{"type": -2, "properties": -1}
	members := slices.Clone(other.Members)
	slices.SortStableFunc(members, func(a, b jsontree.Member) int { return rank[a.Key] - rank[b.Key] })
	for _, m := range members {
		if err := mergeKeyword(root, node, m.Key, m.Value.Clone()); err != nil {
			if _, placed := errors.AsType[*PlacedError](err); !placed {
				err = &PlacedError{m.Offset, err}
			}
			return err
		}
	}
	return nil
}

func mergeKeyword(root, node *jsontree.Value, key string, operand *jsontree.Value) error {
	if k := Lookup(key); k != nil {
		return Narrow(node, k, operand)
	}
	k, types := Find(key), TypesOf(node)
	switch {
	case k == nil || k.Role != Shaping || key == "propertyNames":
		hint := suggest.Hint(key, append(Names(), "type", "items", "properties", "required"))
		return fmt.Errorf("the keyword %q cannot be used here%s", key, hint)
	case types&k.On == 0:
		return fmt.Errorf("%s applies to %s, and this is %s", key, k.On, types)
	case key == "type":
		return mergeType(node, operand)
	case key == "properties":
		return mergeProperties(root, node, operand)
	case key == "required":
		return mergeRequired(node, operand)
	case operand.IsTrue() || node.Get(key).IsFalse():
		return nil
	case operand.IsFalse() && key == "additionalProperties":
		node.Set(key, operand)
		return nil
	}
	return Merge(root, Child(node, key), operand)
}

func mergeRequired(node, operand *jsontree.Value) error {
	if !operand.Is(jsontree.Array) || len(operand.Strings()) != len(operand.Items) {
		return fmt.Errorf("required takes a list of names, got %s", Show(operand))
	}
	for _, name := range operand.Strings() {
		if node.Get("properties").Get(name) == nil {
			return fmt.Errorf("required names %q, which is no property", name)
		}
		Require(node, name)
	}
	return nil
}

func mergeType(node, operand *jsontree.Value) error {
	names := append(operand.Strings(), operand.Str())
	unknown := slices.IndexFunc(names, func(name string) bool { return name != "" && TypeNamed(name) == 0 })
	if unknown >= 0 || typesIn(operand) == 0 {
		hint := suggest.Hint(names[max(unknown, 0)], append(Any.Names(), "integer"))
		return fmt.Errorf("%s is not a JSON Schema type%s", Show(operand), hint)
	}
	both := TypesOf(node) & typesIn(operand)
	if both == 0 {
		return fmt.Errorf("the type cannot be %s, since the function takes %s here", Show(operand), TypesOf(node))
	}
	node.Set("type", both.Value())
	if TypesOf(node)&Array != 0 {
		Child(node, "items") // providers refuse an array without
	}
	return nil
}

func mergeProperties(root, node, properties *jsontree.Value) error {
	if !properties.Is(jsontree.Object) {
		return fmt.Errorf("properties takes an object, got %s", Show(properties))
	}
	for _, m := range properties.Members {
		if node.Get("properties").Get(m.Key) == nil {
			if _, err := AddProperty(node, m.Key); err != nil {
				return &PlacedError{m.Offset, err}
			}
		}
		if err := Merge(root, Child(node.Get("properties"), m.Key), m.Value); err != nil {
			return err
		}
	}
	return nil
}

// AddProperty declares one of the extra keys that an open object takes, and
// returns its schema: a copy of what such keys must meet.
func AddProperty(object *jsontree.Value, name string) (*jsontree.Value, error) {
	extra, names := object.Get("additionalProperties"), object.Get("propertyNames")
	if TypesOf(object)&Object == 0 || extra.IsFalse() || Branches(object) != nil ||
		object.Get("unevaluatedProperties") != nil || object.Get("patternProperties") != nil {
		return nil, fmt.Errorf("%q cannot be added, since there is no open map to take it", name)
	}
	if names != nil {
		if problem := Compile(names).CheckText(name); problem != "" {
			return nil, fmt.Errorf("%q cannot be added: a key %s", name, problem)
		}
	}
	node := jsontree.NewObject()
	if extra.Is(jsontree.Object) {
		node = extra.Clone()
	}
	Child(object, "properties").Set(name, node)
	return node, nil
}

// Child returns the object under key, in place of one that is absent or true.
func Child(node *jsontree.Value, key string) *jsontree.Value {
	child := node.Get(key)
	switch {
	case child == nil || child.IsTrue():
		node.Set(key, jsontree.NewObject())
	case child.IsFalse():
		node.Set(key, jsontree.NewObject().Set("enum", jsontree.NewArray()))
	}
	return node.Get(key)
}

// Unroll replaces a reference by a copy of its target, so that an edit stays
// at this one place, and returns node.
func Unroll(root, node *jsontree.Value) *jsontree.Value {
	for hops := 0; hops < 32 && Target(root, node).Is(jsontree.Object); hops++ {
		target := Target(root, node).Clone()
		target.Delete("$defs")
		target.Delete("$schema")
		node.Delete("$ref")
		beside := jsontree.NewObject() // the assertions beside the reference that the target has too, so that both must hold
		for _, m := range node.Members {
			if target.Get(m.Key) != nil && Find(m.Key).Asserts() {
				beside.Set(m.Key, m.Value)
			} else {
				target.Set(m.Key, m.Value)
			}
		}
		if len(beside.Members) > 0 {
			AddToAllOf(target, beside)
		}
		node.Members = target.Members
	}
	return node
}
