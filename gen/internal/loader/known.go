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

// A form says where a well-known type's schema comes from.
type form uint8

const (
	stated      form = iota // its row has it
	byValid                 // it is a value and a Valid flag, and its methods only write that value or null
	byEmbedded              // it is the type that it embeds
	byArgument              // it is its type argument, or null
	byRowCounts             // its methods count the rows that a statement changed
)

// A known type is one of a widely used library, whose wire form cannot be seen from its declaration.
type known struct {
	// names are as path.Name, less any major version in the path.
	names []string
	form  form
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

// matching returns a schema of the types whose strings match a pattern, with more keywords after it.
func matching(types, pattern, more string) string {
	return `{"type":` + types + `,"pattern":` + strconv.Quote(pattern) + more + `}`
}

// stringLike returns the schema of a string that is left to its type's own parser.
func stringLike(example string) string { return `{"type":"string","examples":["` + example + `"]}` }

func within(prefix string, names ...string) []string {
	for i, name := range names {
		names[i] = prefix + name
	}
	return names
}

// knownTypes costs those who do not use a library nothing: generated code only calls the types' own methods.
var knownTypes = []known{
	{names: []string{"net/url.URL"}, in: `{"type":"string","format":"uri"}`, out: aString},
	{names: []string{"net.IP", "net/netip.Addr"}, in: stringLike("192.0.2.1"), out: aString, doc: "An IPv4 or IPv6 address."},
	{names: []string{"net/netip.Prefix"}, in: stringLike("192.0.2.0/24"), out: aString, doc: "An IP network."},
	{names: []string{"net/netip.AddrPort"}, in: stringLike("192.0.2.1:443"), out: aString, doc: "An IP address and a port."},

	{names: []string{"uuid.UUID", "github.com/google/uuid.UUID", "github.com/gofrs/uuid.UUID"}, in: `{"type":"string","format":"uuid"}`, doc: "A UUID."},
	{names: []string{"github.com/google/uuid.NullUUID", "github.com/gofrs/uuid.NullUUID"}, form: byValid},

	{
		names: []string{"github.com/shopspring/decimal.Decimal", "github.com/govalues/decimal.Decimal"},
		in:    matching(`["string","number"]`, schema.DecimalPattern, ""), out: `{"type":["string","number"]}`,
		doc: "A decimal number.",
	},
	{names: []string{"github.com/shopspring/decimal.NullDecimal", "github.com/govalues/decimal.NullDecimal"}, form: byValid},
	{
		names: []string{"github.com/cockroachdb/apd.Decimal"},
		in:    matching(`"string"`, schema.DecimalPattern, ""), out: aString, doc: "A decimal number.",
	},

	{names: []string{"cloud.google.com/go/civil.Date"}, in: `{"type":"string","format":"date"}`, out: aString, doc: "A date."},
	{names: []string{"cloud.google.com/go/civil.Time"}, in: matching(`"string"`, `^`+clockPattern+`$`, `,"examples":["09:30:00"]`), out: aString, doc: "A time of day."},
	{
		names: []string{"cloud.google.com/go/civil.DateTime"},
		in:    matching(`"string"`, `^`+datePattern+`[Tt]`+clockPattern+`$`, `,"examples":["2030-01-31T09:30:00"]`), out: aString,
		doc: "A date and time with no zone.",
	},
	{names: []string{"github.com/oapi-codegen/runtime/types.Date", "github.com/go-openapi/strfmt.Date"}, in: `{"type":"string","format":"date"}`, out: aString, doc: "A date."},
	{names: []string{"github.com/go-openapi/strfmt.DateTime"}, in: aDateTime, out: aString},
	{names: []string{"github.com/go-openapi/strfmt.UUID"}, in: `{"type":"string","format":"uuid"}`, out: aString, doc: "A UUID."},
	{names: []string{"github.com/oapi-codegen/runtime/types.Email"}, in: `{"type":"string","format":"email"}`, out: aString},
	{names: []string{"github.com/oapi-codegen/nullable.Nullable"}, form: byArgument},
	{names: within("github.com/guregu/null.", "String", "Int", "Int16", "Int32", "Byte", "Float", "Bool", "Time"), form: byEmbedded},
	{names: []string{"gorm.io/gorm.DeletedAt"}, form: byValid},

	{
		names: []string{"database/sql.Result", "github.com/jackc/pgx/pgconn.CommandTag"}, form: byRowCounts,
		in: `{"type":"object","properties":{"rows_affected":{"type":"integer"},"last_insert_id":{"type":"integer"}},"additionalProperties":false}`,
	},

	{names: within(pgtype, "Text", "Bool", "Int2", "Int4", "Int8", "Uint32", "Float4", "Float8"), form: byValid},
	{names: within(pgtype, "UUID"), in: `{"type":["string","null"],"format":"uuid"}`},
	{names: within(pgtype, "Numeric"), in: `{"type":["number","null"]}`, out: `{"type":["string","number","null"]}`},
	{names: within(pgtype, "Date"), in: `{"type":["string","null"],"format":"date"}`, out: aStringOrNull},
	{names: within(pgtype, "Timestamptz"), in: `{"type":["string","null"],"format":"date-time"}`, out: aStringOrNull},
	{
		names: within(pgtype, "Timestamp"),
		in:    matching(`["string","null"]`, `^`+datePattern+`T`+clockPattern+`(Z|[-+][0-9]{2}:[0-9]{2})?$`, `,"examples":["2030-01-31T09:30:00"]`),
		out:   aStringOrNull,
	},

	{names: within(kubernetes, "apis/meta/v1.Time"), in: aDateTime, out: aStringOrNull},
	{
		names: within(kubernetes, "apis/meta/v1.MicroTime"),
		in:    matching(`"string"`, `\.[0-9]{6}[^0-9]`, `,"format":"date-time","examples":["2030-01-31T09:30:00.000000Z"]`), out: aStringOrNull,
	},
	{names: within(kubernetes, "apis/meta/v1.Duration"), in: matching(`"string"`, schema.DurationPattern, "")},
	{names: within(kubernetes, "apis/meta/v1.FieldsV1"), in: anObject, out: `{}`},
	{names: within(kubernetes, "runtime.RawExtension", "apis/meta/v1/unstructured.Unstructured"), in: anObject, out: `{}`, doc: "A Kubernetes object."},
	{
		names: within(kubernetes, "api/resource.Quantity"),
		in:    matching(`["string","number"]`, schema.QuantityPattern, `,"maxLength":4096,"examples":["500m","64Mi"]`), out: aString,
		doc: "A quantity.",
	},
	{names: within(kubernetes, "util/intstr.IntOrString"), in: `{"type":["string","integer"],"minimum":-2147483648,"maximum":2147483647}`},

	{names: within(protoTypes, "timestamppb.Timestamp"), in: aDateTime},
	{names: within(protoTypes, "durationpb.Duration"), in: matching(`"string"`, `^-?[0-9]+(\.[0-9]{1,9})?s$`, ""), doc: "Seconds, such as 1.5s."},
	{names: within(protoTypes, "fieldmaskpb.FieldMask"), in: aString, doc: "Paths of fields in camelCase, separated by commas."},
	{names: within(protoTypes, "structpb.Struct"), in: anObject},
	{names: within(protoTypes, "structpb.ListValue"), in: `{"type":"array","items":{}}`},
	{names: within(protoTypes, "structpb.Value"), in: `{}`},
	{names: within(protoTypes, "structpb.NullValue"), in: `{"type":"null"}`},
	{names: within(protoTypes, "anypb.Any"), in: anObject, doc: `A protobuf message, with "@type": "type.googleapis.com/PACKAGE.NAME" beside its fields.`},
}

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9])\b`)

// knownAs returns the row of a type, or nil.
func knownAs(t types.Type) *known {
	name := majorVersion.ReplaceAllString(qualifiedName(t), "")
	at := slices.IndexFunc(knownTypes, func(row known) bool { return slices.Contains(row.names, name) })
	if at < 0 {
		return nil
	}
	return &knownTypes[at]
}

// wellKnown models a type by its row, and reports whether it has one. A release
// of its library that is not as the row expects is treated as any other type.
func (l *loader) wellKnown(out *model.Type, named *types.Named, dir direction, use token.Pos) bool {
	row, kind := knownAs(named), ownKind(named, dir)
	st, isStruct := named.Underlying().(*types.Struct)
	switch {
	case row != nil && row.form == byRowCounts:
		if dir == inward {
			return false
		}
		out.Kind = model.RowCounts
		row.state(out, dir)
	case kind == model.JSON && isStruct && isGeneratedNullable(st) && strings.HasPrefix(named.Obj().Name(), "Nullable"):
		out.Kind, out.Doc, out.Nullable, out.Origin = kind, "", true, model.HandedOver
		l.modelling(true, func() { out.As = l.typeOf(pointee(st.Field(0).Type()), dir, use) })
	case row == nil || kind == model.Invalid:
		return false
	case row.form == stated:
		out.Kind = kind
		row.state(out, dir)
	case row.form == byValid && isNullStruct(named):
		l.nullStruct(out, named, dir, use)
	case row.form == byEmbedded && isStruct && st.NumFields() == 1:
		out.Kind, out.Doc, out.Nullable = kind, "", true
		out.As = l.typeOf(st.Field(0).Type(), dir, use)
	case row.form == byArgument && named.TypeArgs().Len() == 1:
		out.Kind, out.Doc, out.Nullable, out.Origin = kind, "", true, model.HandedOver
		l.modelling(true, func() { out.As = l.typeOf(named.TypeArgs().At(0), dir, use) })
	default:
		return false
	}
	return true
}

// isGeneratedNullable reports whether st is as OpenAPI Generator declares a NullableT for each T of a client.
func isGeneratedNullable(st *types.Struct) bool {
	return st.NumFields() == 2 && st.Field(0).Name() == "value" && st.Field(1).Name() == "isSet"
}

// state gives out the row's schema, and its words in place of the type's comment, which is for Go programmers.
func (row *known) state(out *model.Type, dir direction) {
	text := row.in
	if dir == outward {
		text = cmp.Or(row.out, row.in)
	}
	out.Doc, out.As = row.doc, statedType(text)
	if types := schema.TypesOf(out.As.Schema); types != schema.Any && types != schema.Null && types&schema.Null != 0 {
		out.As.Schema.Set("type", (types &^ schema.Null).Value())
		out.Nullable = true
	}
}

func statedType(text string) *model.Type {
	node, err := jsontree.Parse(text)
	if err != nil {
		panic("toolgen: the schema of a well-known type is not JSON: " + text)
	}
	return &model.Type{Kind: model.Stated, Schema: node}
}
