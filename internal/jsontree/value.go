// Package jsontree is a JSON document that keeps the order of its keys, the
// digits of its numbers and the place of each value. Schemas are built, edited
// and compared in this form.
package jsontree

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// Kind is a JSON type.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// A Value is one JSON value. A nil *Value stands for an absent one, and may be
// read.
type Value struct {
	Kind    Kind
	Text    string // a string's content, or the literal of any other scalar
	Items   []*Value
	Members []Member
	Offset  int // in the parsed text
}

// A Member is a key of an object and its value.
type Member struct {
	Key    string
	Value  *Value
	Offset int // of the key in the parsed text
}

// NewNull returns null.
func NewNull() *Value { return &Value{Kind: Null, Text: "null"} }

// NewBool returns b.
func NewBool(b bool) *Value { return &Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewNumber returns the number written as literal.
func NewNumber(literal string) *Value { return &Value{Kind: Number, Text: literal} }

// NewInt returns n.
func NewInt(n int) *Value { return NewNumber(strconv.Itoa(n)) }

// NewString returns s.
func NewString(s string) *Value { return &Value{Kind: String, Text: s} }

// NewArray returns an array of items.
func NewArray(items ...*Value) *Value { return &Value{Kind: Array, Items: items} }

// NewStrings returns an array of strings.
func NewStrings(texts ...string) *Value {
	v := NewArray()
	for _, s := range texts {
		v.Items = append(v.Items, NewString(s))
	}
	return v
}

// NewObject returns an empty object.
func NewObject() *Value { return &Value{Kind: Object} }

// Is reports whether v is present and of the kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// IsTrue reports whether v is true.
func (v *Value) IsTrue() bool { return v.Is(Bool) && v.Text == "true" }

// IsFalse reports whether v is false.
func (v *Value) IsFalse() bool { return v.Is(Bool) && v.Text == "false" }

// Str returns a string's content, and "" for any other value.
func (v *Value) Str() string {
	if !v.Is(String) {
		return ""
	}
	return v.Text
}

// Elements returns an array's items, and nil for any other value.
func (v *Value) Elements() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Entries returns an object's members, and nil for any other value.
func (v *Value) Entries() []Member {
	if v == nil {
		return nil
	}
	return v.Members
}

// Strings returns the strings in an array.
func (v *Value) Strings() []string {
	var texts []string
	for _, item := range v.Elements() {
		if item.Kind == String {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Decimal returns a number's exact value.
func (v *Value) Decimal() jsontext.Decimal { return jsontext.ParseDecimal(v.Text) }

func (v *Value) index(key string) int {
	return slices.IndexFunc(v.Entries(), func(m Member) bool { return m.Key == key })
}

// Get returns the value at key, or nil.
func (v *Value) Get(key string) *Value {
	if i := v.index(key); i >= 0 {
		return v.Members[i].Value
	}
	return nil
}

// Set puts value at key, in the old one's place or at the end, and returns v.
func (v *Value) Set(key string, value *Value) *Value {
	if i := v.index(key); i >= 0 {
		v.Members[i].Value = value
	} else {
		v.Members = append(v.Members, Member{Key: key, Value: value})
	}
	return v
}

// Delete removes key and returns what it held, or nil.
func (v *Value) Delete(key string) *Value {
	i := v.index(key)
	if i < 0 {
		return nil
	}
	old := v.Members[i].Value
	v.Members = slices.Delete(v.Members, i, i+1)
	return old
}

// Clone returns a deep copy.
func (v *Value) Clone() *Value {
	if v == nil {
		return nil
	}
	c := *v
	c.Items, c.Members = slices.Clone(v.Items), slices.Clone(v.Members)
	for i, item := range c.Items {
		c.Items[i] = item.Clone()
	}
	for i, m := range c.Members {
		c.Members[i].Value = m.Value.Clone()
	}
	return &c
}

// Append appends v as compact JSON.
func (v *Value) Append(dst []byte) []byte { return v.append(dst, false) }

// String returns v as compact JSON, and "" if it is absent.
func (v *Value) String() string {
	if v == nil {
		return ""
	}
	return string(v.Append(nil))
}

// MarshalJSON implements json.Marshaler.
func (v *Value) MarshalJSON() ([]byte, error) { return v.Append(nil), nil }

// Canonical returns a text that two values share exactly when JSON Schema
// calls them equal: key order and how numbers are written do not count.
func (v *Value) Canonical() string {
	if v == nil {
		return ""
	}
	return string(v.append(nil, true))
}

// Equal reports whether JSON Schema calls v and other equal.
func (v *Value) Equal(other *Value) bool { return v.Canonical() == other.Canonical() }

func (v *Value) append(dst []byte, canonical bool) []byte {
	switch {
	case v.Kind == String:
		return jsontext.AppendString(dst, v.Text)
	case v.Kind == Number && canonical:
		return v.Decimal().Append(dst)
	case v.Kind == Array:
		dst = append(dst, '[')
		for i, item := range v.Items {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = item.append(dst, canonical)
		}
		return append(dst, ']')
	case v.Kind == Object:
		members := v.Members
		if canonical {
			members = slices.SortedFunc(slices.Values(members), func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
		}
		dst = append(dst, '{')
		for i, m := range members {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = append(jsontext.AppendString(dst, m.Key), ':')
			dst = m.Value.append(dst, canonical)
		}
		return append(dst, '}')
	}
	return append(dst, v.Text...)
}

var (
	pointerEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Step returns the part of a JSON pointer that selects key.
func Step(key string) string { return "/" + pointerEscaper.Replace(key) }

// KeyOf returns the key that a part of a JSON pointer selects, given without its slash.
func KeyOf(step string) string { return pointerUnescaper.Replace(step) }

// At returns the value that a JSON pointer selects, or nil.
func (v *Value) At(pointer string) *Value {
	if pointer != "" && pointer[0] != '/' {
		return nil
	}
	for _, step := range strings.Split(pointer, "/")[1:] {
		i, err := strconv.Atoi(step)
		if err == nil && i >= 0 && i < len(v.Elements()) {
			v = v.Items[i]
		} else {
			v = v.Get(KeyOf(step))
		}
	}
	return v
}
