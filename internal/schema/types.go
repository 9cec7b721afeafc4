// Package schema defines the JSON Schema keywords that toolgen enforces, and compiles
// schemas into the rules that package engine follows.
//
// [Vocabulary] is the table of keywords. A [Compiler] turns a schema into a [Spec], which is
// plain data, and a builder turns a spec into a [Rule]. The generator runs the compiler early
// and writes its specs as Go. Hooks and hand-built tools run it late.
package schema

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Types is a set of JSON Schema types.
type Types uint8

// The types. A number is an Integer or a Fraction.
const (
	String Types = 1 << iota
	Integer
	Fraction
	Boolean
	Array
	Object
	Null

	Number = Integer | Fraction
	Scalar = String | Number | Boolean | Null
	Any    = Scalar | Array | Object
)

var typeNames = []struct {
	types        Types
	name, phrase string
}{
	{String, "string", "a string"},
	{Number, "number", "a number"},
	{Integer, "integer", "an integer"},
	{Boolean, "boolean", "a boolean (true or false)"},
	{Array, "array", "an array"},
	{Object, "object", "an object"},
	{Null, "null", "null"},
}

// TypeNamed returns the type that JSON Schema calls name, or none.
func TypeNamed(name string) Types {
	for _, t := range typeNames {
		if t.name == name {
			return t.types
		}
	}
	return 0
}

// TypesOf returns what a schema's own "type" allows.
func TypesOf(node *jsontree.Value) Types {
	t := node.Get("type")
	switch {
	case node.IsFalse():
		return 0
	case t == nil:
		return Any
	default:
		return typesIn(t)
	}
}

func typesIn(t *jsontree.Value) Types {
	types := TypeNamed(t.Str())
	for _, name := range t.Strings() {
		types |= TypeNamed(name)
	}
	return types
}

// TypeOf returns the type of a value.
func TypeOf(v *jsontree.Value) Types {
	if v.Kind == jsontree.Number && !v.Decimal().IsInteger() {
		return Fraction
	}
	return [...]Types{
		jsontree.Null: Null, jsontree.Bool: Boolean, jsontree.Number: Integer,
		jsontree.String: String, jsontree.Array: Array, jsontree.Object: Object,
	}[v.Kind]
}

func (t Types) list() (names, phrases []string) {
	for _, entry := range typeNames {
		if t&entry.types == entry.types {
			t &^= entry.types
			names, phrases = append(names, entry.name), append(phrases, entry.phrase)
		}
	}
	return names, phrases
}

// Untyped reports whether t takes every type, with or without null.
func (t Types) Untyped() bool { return t|Null == Any }

// Names returns what JSON Schema calls the types in t.
func (t Types) Names() []string {
	names, _ := t.list()
	return names
}

// Value returns t as the value of a "type" keyword.
func (t Types) Value() *jsontree.Value {
	names := t.Names()
	if len(names) == 1 {
		return jsontree.NewString(names[0])
	}
	return jsontree.NewStrings(names...)
}

// String describes t, as in "a string or null".
func (t Types) String() string {
	_, phrases := t.list()
	switch t {
	case 0:
		return "left out"
	case Any:
		return "any value"
	case Any &^ Null:
		return "any value but null"
	}
	return strings.Join(phrases, " or ")
}
