package model

import (
	"go/token"
	"slices"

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
	Message   // of protobuf, which protojson converts
	BytesText // bytes that are known to be UTF-8, which is only ever so in a result
	RowCounts // what a database says of a statement, which is only ever a result
	NamedEnum // of protobuf, whose values travel by name

	Pointer
	Slice
	Array
	Map
	Struct
	Union
	Quoted     // Elem inside a string, by the ",string" option
	NullStruct // a value and a Valid flag, such as sql.NullString
	Stated     // only a Schema, for another type's As
)

// A Type is a Go type going one way: in as arguments, or out as a result. The
// two differ where it has a method for only one. Named types are shared, and
// every cycle passes through one.
type Type struct {
	Kind Kind
	// Name is a named type's name, made an identifier; it need not be unique. A
	// copy that was changed for one tool has none.
	Name string
	// ID tells a named type, and its copies, from every other.
	ID string
	// DisplayName is its name in a //toolgen:type line, such as pkg.Page.
	DisplayName string
	// GoType is nil where the generated file cannot name the type.
	GoType Spelling
	Doc    string
	// StatedDoc is set if Doc is from description=, and not from the type's comment.
	StatedDoc bool
	Keywords  Keywords
	Problem   string // why it cannot be used, as "REASON" or "REASON; HOW TO MEND IT"
	// Foreign is set if another module declares it, in a package with no directive.
	Foreign bool
	// Advice is printed as warnings, at the first tool that uses the type.
	Advice []string

	// As is the type whose schema this one has, where its own methods, protojson
	// or its Valid flag convert it.
	As     *Type
	Origin Origin // of As
	// Promoter leads to the embedded pointer that its JSON or text method comes through, if there is one.
	Promoter []Embedded
	// Nullable is set if null is one of its values.
	Nullable bool

	// Example hints at the form of a value that can be anything.
	Example *jsontree.Value
	// Schema is that of a Stated type, without null.
	Schema *jsontree.Value

	Bits     int // of an Int or a Float
	Unsigned bool
	Enum     []Constant
	// OpenEnum is set if values besides the constants pass.
	OpenEnum bool
	// StatedEnum is set if a directive says what the constants mean.
	StatedEnum bool
	// Values and Names are the variables that map a NamedEnum's names to its numbers, and back.
	Values, Names Spelling

	Elem, Key *Type
	Len       int64

	Fields []*Field
	// LeftOut has the fields that are not in the JSON though their author may expect them there.
	LeftOut []*Field
	// Opaque is set if it has fields, but none that is exported.
	Opaque bool
	// Trimmed is set if only= or omit= took fields away.
	Trimmed bool
	// Extensible is set if it may be written with keys besides its fields.
	Extensible bool
	// ValueField is the field of a NullStruct that holds the value, or "" if its other fields together do.
	ValueField string

	Discriminator string
	Variants      []Variant
	// OpenUnion is set if a result may hold a type besides the variants.
	OpenUnion bool
}

// An Origin says how a type came to have another's schema.
type Origin uint8

// The origins.
const (
	Inferred        Origin = iota // from the table of well-known types, or from its declaration
	Declared                      // by as=TYPE
	ViaEncodingJSON               // by as=T or its own name, so the methods hand the value to encoding/json
)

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
	// Optional is inferred from the type or a tag. MarkedOptional and MarkedRequired are stated outright, and overrule it.
	Optional                       bool
	MarkedOptional, MarkedRequired bool
	DocOptional                    bool // by "(optional)" in the function's comment
	// DocDefault is the X of a comment's "Defaults to X." or "(int, default X)", or of swag's default(X). It is never from default=.
	DocDefault string
	DocPos     token.Position

	// Written has the tests that must all hold for a result to have the field.
	Written []Test

	// Mark is the kind of part, such as a file, that a way out may make of the object around it.
	Mark string
	// Borrowed is set if the user cannot edit its declaration.
	Borrowed bool
	// Marked is where a path gave it keywords, if one did.
	Marked token.Position
	// Renamed is set if encoding/json would give it another name.
	Renamed bool
	// OneOf names a group of fields of which at most one is set.
	OneOf string
	// WhyLeftOut says why it is left out, where that is worth a warning.
	WhyLeftOut string
	// HoldsHTTP is set on a field that is left out because it may carry a token.
	HoldsHTTP bool
	// Closer is set on a field that is left out, and holds something to be closed.
	Closer bool
	// Hidden is set on a field that is left out because another has its name.
	Hidden bool
	// Advice is printed as warnings, at the first tool that has the field.
	Advice []string
}

// HasDefault reports whether a comment, a tag or a directive states a default for f or its type.
func (f *Field) HasDefault() bool {
	return f.DocDefault != "" || f.Keywords.HasOwn("default") || f.Type.Deref().Keywords.HasOwn("default")
}

// IsBehindPointer reports whether f is promoted through an embedded pointer.
func (f *Field) IsBehindPointer() bool {
	return slices.ContainsFunc(f.Through, func(e Embedded) bool { return e.Pointer })
}

// Embedded is a struct, or a pointer to one, embedded in another.
type Embedded struct {
	Name    string
	Pointer bool
}

// A Test tells whether a field is set.
type Test struct {
	Kind TestKind
	// Sibling, if set, is the field of the same struct that is tested instead.
	Sibling string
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
	NotZeroByReflection // of one that cannot be compared
	IsNil
	IsText
	NotText
	Never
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

// Shape returns the type whose schema t has: the one at the end of its pointers and of As.
func (t *Type) Shape() *Type {
	for t = t.Deref(); t.As != nil; {
		t = t.As.Deref()
	}
	return t
}

// TakesNull reports whether null is a value of t or of a type that it stands for.
// A nil pointer does not count.
func (t *Type) TakesNull() bool {
	for t = t.Deref(); !t.Nullable && t.As != nil; {
		t = t.As.Deref()
	}
	return t.Nullable
}

// ZeroIsNull reports whether t's zero value stands for null, so that it may be left out as a pointer may.
func (t *Type) ZeroIsNull() bool {
	return t.Kind == NullStruct || t.As != nil && t.Origin == Inferred && t.TakesNull()
}

// IsClosedEnum reports whether t's constants are its only values.
func (t *Type) IsClosedEnum() bool { return t.Enum != nil && !t.OpenEnum }

// CanBeNil reports whether t is a pointer, a slice or a map.
func (t *Type) CanBeNil() bool {
	return t.Kind == Pointer || t.Kind == Slice || t.Kind == Bytes || t.Kind == Map
}

// Property returns the field of a struct that has a name in the JSON, or nil.
func (t *Type) Property(name string) *Field {
	for _, f := range t.Fields {
		if f.Name == name && !f.Open {
			return f
		}
	}
	return nil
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
// with other uses of their structs, so their fields count as its own, as do the
// parts of the type whose schema it has.
func (t *Type) Parts() []*Type {
	if t.As != nil {
		return t.Shape().Parts()
	}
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
		next := queue[0]
		if seen[next] {
			continue
		}
		seen[next] = true
		if test(next) {
			return true
		}
		queue = append(queue, next.Parts()...)
		if next.As != nil {
			queue = append(queue, next.As)
		}
	}
	return false
}

// AllFields returns the fields of the struct that t has the shape of, or of each of its variants.
func (t *Type) AllFields() []*Field {
	shape := t.Shape()
	fields := slices.Clip(shape.Fields)
	for _, v := range shape.Variants {
		fields = append(fields, v.Type.Fields...)
	}
	return fields
}
