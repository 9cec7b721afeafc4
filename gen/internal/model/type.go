package model

import (
	"go/token"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Kind says how a type travels as JSON.
type Kind uint8

// The kinds.
const (
	Invalid Kind = iota

	// Leaves, each a row of the table in leaves.go.
	String
	Bool
	Int
	Float
	Number
	BigInt
	Bytes
	Time
	Date
	Duration
	URL
	Text
	JSON
	Raw
	Any

	Pointer
	Slice
	Array
	Map
	Struct
	Union
	Quoted // Elem inside a string, by the ",string" option
)

// A Type is a Go type going one way: in as arguments, or out as a result. The
// two differ where it has a method for only one. Named types are shared, and
// every cycle passes through one.
type Type struct {
	Kind Kind
	// Name is a named type's name, made an identifier; it need not be unique.
	Name string
	// GoType is nil where the generated file cannot name the type.
	GoType   Spelling
	Doc      string
	Keywords []Keyword
	Why      string // an Invalid type cannot be used

	Bits     int // of an Int or a Float
	Unsigned bool
	Format   string
	Enum     []Constant

	Elem, Key *Type
	Len       int64

	Fields []*Field

	Discriminator string
	Variants      []Variant
}

// A Constant is one value of an enum.
type Constant struct {
	Name, Doc string
	Value     *jsontree.Value
}

// A Variant is a struct that implements a union.
type Variant struct {
	Tag     string
	Type    *Type
	Pointer bool // only its pointer does
}

// A Field is a property of an object: a struct's field, a parameter or a named result.
type Field struct {
	Value
	Name   string
	GoName string
	// Through has the embedded fields that it is promoted through.
	Through []Embedded

	Open bool // a map that takes the keys which no other field has
	// Optional is set by the type, a json tag or the doc. The next two are set by a keyword or a rule.
	Optional                       bool
	MarkedOptional, MarkedRequired bool
	DocOptional                    bool
	// StatedDefault is the X of a closing "Defaults to X." in the doc.
	StatedDefault string
	DocPos        token.Position

	// Written says when a result has the field: each entry needs one of its tests to hold.
	Written [][]Test
}

// Embedded is a struct, or a pointer to one, embedded in another.
type Embedded struct {
	Name    string
	Pointer bool
}

// A Test tells whether a field, or the part of it at Path, is set.
type Test struct {
	Kind TestKind
	Path []string
}

// TestKind is a way to tell that a value is set.
type TestKind uint8

// The kinds of test.
const (
	IsTrue TestKind = iota
	NotZeroNumber
	NotEmptyString
	HasLength
	NotNil
	NotZeroValue // of a comparable struct or array
	NotZeroByMethod
	NotZeroMemory // of a struct that can be neither compared nor looked into
)

// A Spelling is a Go type as source text, in pieces so that the emitter can
// choose import names.
type Spelling []Piece

// A Piece is plain text, or an exported name of a package.
type Piece struct {
	Text              string
	Path, PackageName string
}

// Deref returns the type at the end of t's pointers.
func (t *Type) Deref() *Type {
	for t.Kind == Pointer {
		t = t.Elem
	}
	return t
}

// OpenField returns the field of a struct that takes extra keys, or nil.
func (t *Type) OpenField() *Field {
	for _, f := range t.Fields {
		if f.Open {
			return f
		}
	}
	return nil
}

// Parts returns the types directly inside t. A union's variants are not shared
// with other uses of their structs, so their fields count as its own.
func (t *Type) Parts() []*Type {
	var parts []*Type
	if t.Elem != nil {
		parts = append(parts, t.Elem)
	}
	for _, f := range t.Fields {
		parts = append(parts, f.Type)
	}
	for _, v := range t.Variants {
		parts = append(parts, v.Type.Parts()...)
	}
	return parts
}

// Reaches reports whether t, or a type within it, meets test.
func (t *Type) Reaches(test func(*Type) bool) bool {
	seen := map[*Type]bool{}
	for queue := []*Type{t}; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			if seen[next] = true; test(next) {
				return true
			}
			queue = append(queue, next.Parts()...)
		}
	}
	return false
}
