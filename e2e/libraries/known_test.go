package libraries

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"net"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"cloud.google.com/go/civil"
	"github.com/cockroachdb/apd/v3"
	"github.com/go-openapi/strfmt"
	gofrs "github.com/gofrs/uuid/v5"
	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
	govalues "github.com/govalues/decimal"
	"github.com/guregu/null/v6"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/oapi-codegen/nullable"
	oapi "github.com/oapi-codegen/runtime/types"
	"github.com/shopspring/decimal"
	"gorm.io/gorm"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kuberuntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func TestKnownTypesTravelAsTheirEncodersHaveThem(t *testing.T) {
	tl, r := newTool(t, "echo_known"), rand.New(rand.NewPCG(*seed, 0))
	for range *rounds {
		sent := must(json.Marshal(randomKnown(r)))
		got := tl.call(t, fmt.Appendf(nil, `{"known":%s}`, sent))
		// The library's own round trip may spell a value anew.
		var read Known
		if err := json.Unmarshal(sent, &read); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(decode(must(json.Marshal(&read))), decode(got)); diff != "" {
			t.Fatalf("%s (-want +got):\n%s", sent, diff)
		}
	}
}

func TestKnownTypesDeliverTheirZeroValues(t *testing.T) {
	got := newTool(t, "zero_known").call(t, []byte(`{}`))
	if diff := cmp.Diff(decode(must(json.Marshal(&Known{}))), decode(got)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestKnownTypesStateTheirForm(t *testing.T) {
	tl := newTool(t, "echo_known")
	var good map[string]json.RawMessage
	if err := json.Unmarshal(must(json.Marshal(randomKnown(rand.New(rand.NewPCG(*seed, 0))))), &good); err != nil {
		t.Fatal(err)
	}
	for key, value := range good {
		good[key] = json.RawMessage(`[]`)
		tl.refuses(t, string(must(json.Marshal(map[string]any{"known": good}))), "/known/"+key)
		good[key] = value
	}
}

func TestColumnsTravelAsTheirValues(t *testing.T) {
	tl, r := newTool(t, "echo_columns"), rand.New(rand.NewPCG(*seed, 0))
	for range *rounds {
		values := map[string]driver.Value{}
		for field, column := range reflect.ValueOf(randomColumns(r)).Fields() {
			values[field.Name] = must(column.Interface().(driver.Valuer).Value())
		}
		sent := must(json.Marshal(values))
		if diff := cmp.Diff(decode(sent), decode(tl.call(t, fmt.Appendf(nil, `{"columns":%s}`, sent)))); diff != "" {
			t.Fatalf("-want +got:\n%s", diff)
		}
	}
}

func TestABoundOnADecimalHoldsInEachSpelling(t *testing.T) {
	charge := newTool(t, "charge")
	charge.gives(t, `{"amount":0.12345678901234567890123}`, `{"total":"0.12345678901234567890123","period":null}`)
	charge.gives(t, `{"amount":1,"every":{"Days":2}}`, `{"total":"1","period":{"Microseconds":0,"Days":2,"Months":0}}`)
	for _, amount := range []string{`0`, `"0"`, `null`} {
		charge.refuses(t, `{"amount":`+amount+`}`, "/amount")
	}
}

func randomTime(r *rand.Rand) time.Time {
	return time.Unix(r.Int64N(1<<33), pick(r, 0, 1e6, r.Int64N(1e9))).UTC()
}

func randomColumns(r *rand.Rand) Columns {
	valid := func() bool { return r.IntN(3) > 0 }
	n := int64(r.Uint64())
	return Columns{
		String:  sql.NullString{String: randomText(r), Valid: valid()},
		Int64:   sql.NullInt64{Int64: n, Valid: valid()},
		Int32:   sql.NullInt32{Int32: int32(n), Valid: valid()},
		Int16:   sql.NullInt16{Int16: int16(n), Valid: valid()},
		Byte:    sql.NullByte{Byte: byte(n), Valid: valid()},
		Float64: sql.NullFloat64{Float64: r.NormFloat64(), Valid: valid()},
		Bool:    sql.NullBool{Bool: valid(), Valid: valid()},
		Time:    sql.NullTime{Time: randomTime(r), Valid: valid()},
		Generic: sql.Null[string]{V: randomText(r), Valid: valid()},
	}
}

func randomKnown(r *rand.Rand) *Known {
	valid := func() bool { return r.IntN(3) > 0 }
	var id [16]byte
	for i := range id {
		id[i] = byte(r.Uint32())
	}
	n, exponent, at, c := int64(r.Uint64())>>r.IntN(64), r.Int32N(40)-20, randomTime(r), randomColumns(r)
	addr := pick(r, netip.AddrFrom16(id), netip.AddrFrom4([4]byte(id[:])))
	small := govalues.MustNew(n, r.IntN(10))
	return &Known{
		IP: net.IP(addr.AsSlice()), Addr: addr, Prefix: netip.PrefixFrom(addr, r.IntN(33)), AddrPort: netip.AddrPortFrom(addr, uint16(n)),

		UUID: id, NullUUID: uuid.NullUUID{UUID: id, Valid: valid()},
		GofrsUUID: id, GofrsNullUUID: gofrs.NullUUID{UUID: id, Valid: valid()},

		Decimal: decimal.New(n, exponent), NullDecimal: decimal.NullDecimal{Decimal: decimal.New(n, exponent), Valid: valid()},
		GovaluesDecimal: small, GovaluesNullDecimal: govalues.NullDecimal{Decimal: small, Valid: valid()},
		Apd: *apd.New(n, exponent),

		CivilDate: civil.DateOf(at), CivilTime: civil.TimeOf(at), CivilDateTime: civil.DateTimeOf(at),
		OapiDate: oapi.Date{Time: at}, OapiEmail: new(oapi.Email("ada@example.com")),
		OapiNested:   nullable.NewNullableWithValue(null.String{NullString: c.String}),
		OapiNullable: pick(r, nullable.NewNullableWithValue(int16(n)), nullable.NewNullNullable[int16]()),
		StrfmtDate:   strfmt.Date(at), StrfmtTime: strfmt.DateTime(at), StrfmtUUID: strfmt.UUID(uuid.UUID(id).String()),

		NullString: null.String{NullString: c.String}, NullInt: null.Int{NullInt64: c.Int64}, NullInt16: null.Int16{NullInt16: c.Int16},
		NullInt32: null.Int32{NullInt32: c.Int32}, NullByte: null.Byte{NullByte: c.Byte}, NullFloat: null.Float{NullFloat64: c.Float64},
		NullBool: null.Bool{NullBool: c.Bool}, NullTime: null.Time{NullTime: c.Time}, DeletedAt: gorm.DeletedAt(c.Time),

		PgText: pgtype.Text(c.String), PgBool: pgtype.Bool(c.Bool), PgFloat8: pgtype.Float8(c.Float64),
		PgInt2: pgtype.Int2(c.Int16), PgInt4: pgtype.Int4(c.Int32), PgInt8: pgtype.Int8(c.Int64),
		PgUint32:      pgtype.Uint32{Uint32: uint32(n), Valid: valid()},
		PgFloat4:      pgtype.Float4{Float32: r.Float32(), Valid: valid()},
		PgUUID:        pgtype.UUID{Bytes: id, Valid: valid()},
		PgNumeric:     pgtype.Numeric{Int: big.NewInt(n), Exp: exponent, Valid: valid()},
		PgDate:        pgtype.Date{Time: at, Valid: valid()},
		PgTimestamp:   pgtype.Timestamp{Time: at, Valid: valid()},
		PgTimestamptz: pgtype.Timestamptz{Time: at, Valid: valid()},

		KubeTime: metav1.NewTime(at), KubeMicro: metav1.NewMicroTime(at), KubeDuration: metav1.Duration{Duration: time.Duration(n)},
		KubeFields:  *metav1.NewFieldsV1(`{"f:spec":{}}`),
		KubeRaw:     kuberuntime.RawExtension{Raw: []byte(`{"b":1,"a":[2.50]}`)},
		KubeObject:  &unstructured.Unstructured{Object: map[string]any{"kind": "Parcel", "size": n}},
		Quantity:    pick(r, *resource.NewQuantity(n, resource.BinarySI), *resource.NewMilliQuantity(n, resource.DecimalSI), resource.MustParse("12e6")),
		IntOrString: pick(r, intstr.FromInt32(int32(n)), intstr.FromString(randomText(r))),
	}
}
