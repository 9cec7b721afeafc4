package model

import "github.com/toolgen/toolgen/internal/schema"

// A Leaf is all there is to know about a kind with no other type inside.
type Leaf struct {
	Types schema.Types
	// Keyword and Operand, if set, say what more the schema states.
	Keyword, Operand string
	// Codec names the functions in package codec: Codec reads, Write+Writer writes.
	Codec, Writer string
	// ByAddress is set if the writer takes a pointer.
	ByAddress bool
	// KeepsDigits is set if a function can tell 1.50 from 1.5 in it.
	KeepsDigits bool
	// KeepsOrder is set if a function can see the order of the keys in it.
	KeepsOrder bool
	// GoTypes are the named types of this kind, as path.Name.
	GoTypes []string
}

// Leaves describes each leaf kind. To add a type, add its row here and its two
// functions to package codec.
var Leaves = map[Kind]Leaf{
	String: {Types: schema.String, Codec: "String", Writer: "String"},
	Bool:   {Types: schema.Boolean, Codec: "Bool", Writer: "Bool"},
	Int:    {Types: schema.Integer, Codec: "Int", Writer: "Int"},
	Float:  {Types: schema.Number, Codec: "Float", Writer: "Float"},
	Number: {Types: schema.Number, Codec: "Number", Writer: "Number", KeepsDigits: true, GoTypes: []string{"encoding/json.Number"}},
	BigInt: {Types: schema.Integer, Codec: "BigInt", Writer: "BigInt", ByAddress: true, GoTypes: []string{"math/big.Int"}},
	Bytes:  {Types: schema.String, Keyword: "contentEncoding", Operand: "base64", Codec: "Bytes", Writer: "Bytes"},
	Time: {Types: schema.String, Keyword: "format", Operand: "date-time", Codec: "Time", Writer: "Time",
		GoTypes: []string{"time.Time"}},
	Date: {Types: schema.String, Keyword: "format", Operand: "date", Codec: "Date", Writer: "Date"},
	Duration: {Types: schema.String, Keyword: "pattern", Operand: schema.DurationPattern, Codec: "Duration", Writer: "Duration",
		GoTypes: []string{"time.Duration"}},
	URL:  {Types: schema.String, Codec: "URL", Writer: "URL", ByAddress: true, GoTypes: []string{"net/url.URL"}},
	Text: {Types: schema.String, Codec: "Text", Writer: "Text", ByAddress: true},
	JSON: {Types: schema.Any, Codec: "JSON", Writer: "JSON", ByAddress: true, KeepsDigits: true, KeepsOrder: true},
	Raw: {Types: schema.Any, Codec: "Raw", Writer: "JSON", KeepsDigits: true, KeepsOrder: true,
		GoTypes: []string{"encoding/json.RawMessage", "encoding/json/jsontext.Value"}},
	Any:       {Types: schema.Any, Codec: "Any", Writer: "Any", KeepsDigits: true},
	BytesText: {Types: schema.String, Writer: "BytesText"},
	RowCounts: {Types: schema.Object, Writer: "RowCounts"},
	// The emitter passes these two what converts them, and their As has their schema.
	Message:   {Types: schema.Any, Codec: "JSONWith", Writer: "JSONWith", ByAddress: true, KeepsDigits: true},
	NamedEnum: {Types: schema.Any, Codec: "Named", Writer: "Named"},
}

// Types returns the JSON types of t's values, less the null of a nil pointer.
func (t *Type) Types() schema.Types {
	t = t.Shape()
	switch t.Kind {
	case Invalid:
		return schema.Any
	case Stated:
		return schema.TypesOf(t.Schema)
	case Slice, Array:
		return schema.Array
	case Map, Struct:
		return schema.Object
	case Union:
		if t.OpenUnion {
			return schema.Any
		}
		return schema.Object
	case Quoted:
		return schema.String
	}
	return Leaves[t.Kind].Types
}
