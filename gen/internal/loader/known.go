package loader

import (
	"cmp"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A schemaSource says where a well-known type's schema comes from.
type schemaSource uint8

const (
	byRow       schemaSource = iota // its row has it
	byValid                         // it is a value and a Valid flag, and its methods only write that value or null
	byEmbedded                      // it is the type that it embeds
	byArgument                      // it is its type argument, or null
	byRowCounts                     // its methods count the rows that a statement changed
)

// A knownType type is one of a widely used library, whose wire form cannot be seen from its declaration.
type knownType struct {
	// names are as path.Name, less any major version in the path.
	names  []string
	source schemaSource
	// in is the schema in arguments. out, the one in results, says only what every
	// value meets, the zero value too; without one it is the same as in.
	in, out string
	doc     string
}

const (
	clockPattern = `[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?`
	datePattern  = `[0-9]{4}-[0-9]{2}-[0-9]{2}`

	aString       = `{"type":"string"}`
	aStringOrNull = `{"type":["string","null"]}`
	aDateTime     = `{"type":"string","format":"date-time"}`
	anObject      = `{"type":"object","additionalProperties":{}}`

	pgtype     = "github.com/jackc/pgx/pgtype."
	kubernetes = "k8s.io/apimachinery/pkg/"
	protoTypes = "google.golang.org/protobuf/types/known/"
)

// patternSchema returns a schema of the types whose strings match a pattern, with more keywords after it.
func patternSchema(types, pattern, more string) string {
	return `{"type":` + types + `,"pattern":` + strconv.Quote(pattern) + more + `}`
}

// stringLike returns the schema of a string that is left to its type's own parser.
func stringLike(example string) string { return `{"type":"string","examples":["` + example + `"]}` }

func withPrefix(prefix string, names ...string) []string {
	for i, name := range names {
		names[i] = prefix + name
	}
	return names
}

// knownTypes is the table of well-known types. It imports none of them: generated code only calls their own methods.
var knownTypes = []knownType{
	{names: []string{"net/url.URL"}, in: `{"type":"string","format":"uri"}`, out: aString},
	{names: []string{"net.IP", "net/netip.Addr"}, in: stringLike("192.0.2.1"), out: aString, doc: "An IPv4 or IPv6 address."},
	{names: []string{"net/netip.Prefix"}, in: stringLike("192.0.2.0/24"), out: aString, doc: "An IP network."},
	{names: []string{"net/netip.AddrPort"}, in: stringLike("192.0.2.1:443"), out: aString, doc: "An IP address and a port."},

	{
		names: []string{"uuid.UUID", "github.com/google/uuid.UUID", "github.com/gofrs/uuid.UUID"},
		in:    `{"type":"string","format":"uuid"}`, doc: "A UUID.",
	},
	{names: []string{"github.com/google/uuid.NullUUID", "github.com/gofrs/uuid.NullUUID"}, source: byValid},

	{
		names: []string{"github.com/shopspring/decimal.Decimal", "github.com/govalues/decimal.Decimal"},
		in:    patternSchema(`["string","number"]`, schema.DecimalPattern, ""), out: `{"type":["string","number"]}`,
		doc: "A decimal number.",
	},
	{names: []string{"github.com/shopspring/decimal.NullDecimal", "github.com/govalues/decimal.NullDecimal"}, source: byValid},
	{
		names: []string{"github.com/cockroachdb/apd.Decimal"},
		in:    patternSchema(`"string"`, schema.DecimalPattern, ""), out: aString, doc: "A decimal number.",
	},

	{
		names: []string{"cloud.google.com/go/civil.Date", "github.com/oapi-codegen/runtime/types.Date", "github.com/go-openapi/strfmt.Date"},
		in:    `{"type":"string","format":"date"}`, out: aString, doc: "A date.",
	},
	{
		names: []string{"cloud.google.com/go/civil.Time"},
		in:    patternSchema(`"string"`, `^`+clockPattern+`$`, `,"examples":["09:30:00"]`), out: aString, doc: "A time of day.",
	},
	{
		names: []string{"cloud.google.com/go/civil.DateTime"},
		in:    patternSchema(`"string"`, `^`+datePattern+`[Tt]`+clockPattern+`$`, `,"examples":["2030-01-31T09:30:00"]`), out: aString,
		doc: "A date and time with no zone.",
	},
	{names: []string{"github.com/go-openapi/strfmt.DateTime"}, in: aDateTime, out: aString},
	{names: []string{"github.com/go-openapi/strfmt.UUID"}, in: `{"type":"string","format":"uuid"}`, out: aString, doc: "A UUID."},
	{names: []string{"github.com/oapi-codegen/runtime/types.Email"}, in: `{"type":"string","format":"email"}`, out: aString},
	{names: []string{"github.com/oapi-codegen/nullable.Nullable"}, source: byArgument},
	{names: withPrefix("github.com/guregu/null.", "String", "Int", "Int16", "Int32", "Byte", "Float", "Bool", "Time"), source: byEmbedded},
	{names: []string{"gorm.io/gorm.DeletedAt"}, source: byValid},

	{
		names: []string{"database/sql.Result", "github.com/jackc/pgx/pgconn.CommandTag"}, source: byRowCounts,
		in: `{"type":"object","properties":{"rows_affected":{"type":"integer"},"last_insert_id":{"type":"integer"}},` +
			`"additionalProperties":false}`,
	},

	{names: withPrefix(pgtype, "Text", "Bool", "Int2", "Int4", "Int8", "Uint32", "Float4", "Float8"), source: byValid},
	{names: withPrefix(pgtype, "UUID"), in: `{"type":["string","null"],"format":"uuid"}`},
	{names: withPrefix(pgtype, "Numeric"), in: `{"type":["number","null"]}`, out: `{"type":["string","number","null"]}`},
	{names: withPrefix(pgtype, "Date"), in: `{"type":["string","null"],"format":"date"}`, out: aStringOrNull},
	{names: withPrefix(pgtype, "Timestamptz"), in: `{"type":["string","null"],"format":"date-time"}`, out: aStringOrNull},
	{
		names: withPrefix(pgtype, "Timestamp"),
		in: patternSchema(`["string","null"]`, `^`+datePattern+`T`+clockPattern+`(Z|[-+][0-9]{2}:[0-9]{2})?$`,
			`,"examples":["2030-01-31T09:30:00"]`),
		out: aStringOrNull,
	},

	{names: withPrefix(kubernetes, "apis/meta/v1.Time"), in: aDateTime, out: aStringOrNull},
	{
		names: withPrefix(kubernetes, "apis/meta/v1.MicroTime"),
		in:    patternSchema(`"string"`, `\.[0-9]{6}[^0-9]`, `,"format":"date-time","examples":["2030-01-31T09:30:00.000000Z"]`),
		out:   aStringOrNull,
	},
	{names: withPrefix(kubernetes, "apis/meta/v1.Duration"), in: patternSchema(`"string"`, schema.DurationPattern, "")},
	{names: withPrefix(kubernetes, "apis/meta/v1.FieldsV1"), in: anObject, out: `{}`},
	{
		names: withPrefix(kubernetes, "runtime.RawExtension", "apis/meta/v1/unstructured.Unstructured"),
		in:    anObject, out: `{}`, doc: "A Kubernetes object.",
	},
	{
		names: withPrefix(kubernetes, "api/resource.Quantity"),
		in:    patternSchema(`["string","number"]`, schema.QuantityPattern, `,"maxLength":4096,"examples":["500m","64Mi"]`), out: aString,
		doc: "A quantity.",
	},
	{
		names: withPrefix(kubernetes, "util/intstr.IntOrString"),
		in:    `{"type":["string","integer"],"minimum":-2147483648,"maximum":2147483647}`,
	},

	{names: withPrefix(protoTypes, "timestamppb.Timestamp"), in: aDateTime},
	{
		names: withPrefix(protoTypes, "durationpb.Duration"),
		in:    patternSchema(`"string"`, `^-?[0-9]+(\.[0-9]{1,9})?s$`, ""), doc: "Seconds, such as 1.5s.",
	},
	{names: withPrefix(protoTypes, "fieldmaskpb.FieldMask"), in: aString, doc: "Paths of fields in camelCase, separated by commas."},
	{names: withPrefix(protoTypes, "structpb.Struct"), in: anObject},
	{names: withPrefix(protoTypes, "structpb.ListValue"), in: `{"type":"array","items":{}}`},
	{names: withPrefix(protoTypes, "structpb.Value"), in: `{}`},
	{names: withPrefix(protoTypes, "structpb.NullValue"), in: `{"type":"null"}`},
	{
		names: withPrefix(protoTypes, "anypb.Any"),
		in:    anObject, doc: `A protobuf message, with "@type": "type.googleapis.com/PACKAGE.NAME" beside its fields.`,
	},
}

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9])\b`)

// findKnown returns the row of a type, or nil.
func findKnown(t types.Type) *knownType {
	name := majorVersion.ReplaceAllString(qualifiedName(t), "")
	at := slices.IndexFunc(knownTypes, func(row knownType) bool { return slices.Contains(row.names, name) })
	if at < 0 {
		return nil
	}
	return &knownTypes[at]
}

// fillWellKnown models a type by its row, and reports whether it has one. A release
// of its library that is not as the row expects is treated as any other type.
func (l *loader) fillWellKnown(out *model.Type, named *types.Named, dir direction, use token.Pos) bool {
	row, kind := findKnown(named), leafKind(named, dir)
	st, isStruct := named.Underlying().(*types.Struct)
	switch {
	case row != nil && row.source == byRowCounts:
		if dir == inArguments {
			return false
		}
		out.Kind = model.RowCounts
		row.applyTo(out, dir)
	case kind == model.JSON && isStruct && isGeneratedNullable(st) && strings.HasPrefix(named.Obj().Name(), "Nullable"):
		out.Kind, out.Doc, out.Nullable, out.Origin = kind, "", true, model.ViaEncodingJSON
		l.withEncodingJSON(true, func() { out.As = l.typeOf(pointee(st.Field(0).Type()), dir, use) })
	case row == nil || kind == model.Invalid:
		return false
	case row.source == byRow:
		out.Kind = kind
		row.applyTo(out, dir)
	case row.source == byValid && isNullStruct(named):
		l.fillNullStruct(out, named, dir, use)
	case row.source == byEmbedded && isStruct && st.NumFields() == 1:
		out.Kind, out.Doc, out.Nullable = kind, "", true
		out.As = l.typeOf(st.Field(0).Type(), dir, use)
	case row.source == byArgument && named.TypeArgs().Len() == 1:
		out.Kind, out.Doc, out.Nullable, out.Origin = kind, "", true, model.ViaEncodingJSON
		l.withEncodingJSON(true, func() { out.As = l.typeOf(named.TypeArgs().At(0), dir, use) })
	default:
		return false
	}
	return true
}

// isGeneratedNullable reports whether st is as OpenAPI Generator declares a NullableT for each T of a client.
func isGeneratedNullable(st *types.Struct) bool {
	return st.NumFields() == 2 && st.Field(0).Name() == "value" && st.Field(1).Name() == "isSet"
}

// applyTo gives out the row's schema, and its words in place of the type's comment, which is for Go programmers.
func (row *knownType) applyTo(out *model.Type, dir direction) {
	text := row.in
	if dir == inResults {
		text = cmp.Or(row.out, row.in)
	}
	out.Doc, out.As = row.doc, statedType(text)
	types := schema.TypesOf(out.As.Schema)
	if types != schema.Any && types != schema.Null && types&schema.Null != 0 {
		out.As.Schema.Set("type", (types &^ schema.Null).Value())
		out.Nullable = true
	}
}

// statedType returns a type that has nothing but a schema.
func statedType(text string) *model.Type {
	return &model.Type{Kind: model.Stated, Schema: jsontree.MustParse(text)}
}

// isNullStruct reports whether t is a column that may be NULL: a struct with a Valid
// flag that a database can read and write, as those of database/sql, pgtype and sqlc are.
func isNullStruct(t types.Type) bool {
	st, ok := t.Underlying().(*types.Struct)
	if !ok || st.NumFields() < 2 || !hasMethodNamed(t, "Scan") || !hasMethodNamed(t, "Value") {
		return false
	}
	fields := slices.Collect(st.Fields())
	isHidden := func(f *types.Var) bool { return !f.Exported() }
	return slices.ContainsFunc(fields, isValidFlag) && !slices.ContainsFunc(fields, isHidden)
}

func isValidFlag(f *types.Var) bool { return f.Name() == "Valid" && f.Type() == types.Typ[types.Bool] }

// fillNullStruct models such a column as its value or null. With several other fields, the value is an object of them.
func (l *loader) fillNullStruct(out *model.Type, named *types.Named, dir direction, use token.Pos) {
	out.Kind, out.Nullable = model.NullStruct, true
	values := slices.DeleteFunc(slices.Collect(named.Underlying().(*types.Struct).Fields()), isValidFlag)
	if len(values) == 1 {
		out.ValueField, out.Doc = values[0].Name(), l.declOf(values[0]).description(dir)
		out.As = l.typeOf(values[0].Type(), dir, use)
		return
	}
	as := &model.Type{Foreign: out.Foreign, DisplayName: out.DisplayName}
	l.fillByStructure(as, named, dir, use)
	as.Fields = slices.DeleteFunc(as.Fields, func(f *model.Field) bool { return f.GoName == "Valid" })
	out.As = as
}
