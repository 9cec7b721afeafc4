package libraries

import (
	"database/sql"
	"net"
	"net/netip"

	"cloud.google.com/go/civil"
	"github.com/cockroachdb/apd/v3"
	"github.com/go-openapi/strfmt"
	gofrs "github.com/gofrs/uuid/v5"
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

// Known has each well-known type that has an encoder of its own.
type Known struct {
	IP       net.IP
	Addr     netip.Addr
	Prefix   netip.Prefix
	AddrPort netip.AddrPort

	UUID          uuid.UUID
	NullUUID      uuid.NullUUID
	GofrsUUID     gofrs.UUID
	GofrsNullUUID gofrs.NullUUID

	Decimal             decimal.Decimal
	NullDecimal         decimal.NullDecimal
	GovaluesDecimal     govalues.Decimal
	GovaluesNullDecimal govalues.NullDecimal
	Apd                 apd.Decimal

	CivilDate     civil.Date
	CivilTime     civil.Time
	CivilDateTime civil.DateTime
	OapiDate      oapi.Date
	OapiEmail     *oapi.Email
	OapiNested    nullable.Nullable[null.String]
	OapiNullable  nullable.Nullable[int16]
	StrfmtDate    strfmt.Date
	StrfmtTime    strfmt.DateTime
	StrfmtUUID    strfmt.UUID

	NullString null.String
	NullInt    null.Int
	NullInt16  null.Int16
	NullInt32  null.Int32
	NullByte   null.Byte
	NullFloat  null.Float
	NullBool   null.Bool
	NullTime   null.Time
	DeletedAt  gorm.DeletedAt

	PgText        pgtype.Text
	PgBool        pgtype.Bool
	PgInt2        pgtype.Int2
	PgInt4        pgtype.Int4
	PgInt8        pgtype.Int8
	PgUint32      pgtype.Uint32
	PgFloat4      pgtype.Float4
	PgFloat8      pgtype.Float8
	PgUUID        pgtype.UUID
	PgNumeric     pgtype.Numeric
	PgDate        pgtype.Date
	PgTimestamp   pgtype.Timestamp
	PgTimestamptz pgtype.Timestamptz

	KubeTime     metav1.Time
	KubeMicro    metav1.MicroTime
	KubeDuration metav1.Duration
	KubeFields   metav1.FieldsV1
	KubeRaw      kuberuntime.RawExtension
	KubeObject   *unstructured.Unstructured
	Quantity     resource.Quantity
	IntOrString  intstr.IntOrString
}

// EchoKnown returns its input.
//
//toolgen:tool
//toolgen:param known nested description=Anything.
func EchoKnown(known Known) Known { return known }

// ZeroKnown returns the zero value of each type.
//
//toolgen:tool
func ZeroKnown() Known { return Known{} }

// TakeKnown does nothing, so that a benchmark times the reading.
//
//toolgen:tool
//toolgen:param known nested description=Anything.
func TakeKnown(known Known) {}

// Columns has the nullable types whose wire form is the value that they give a database.
type Columns struct {
	String  sql.NullString
	Int64   sql.NullInt64
	Int32   sql.NullInt32
	Int16   sql.NullInt16
	Byte    sql.NullByte
	Float64 sql.NullFloat64
	Bool    sql.NullBool
	Time    sql.NullTime
	Generic sql.Null[string]
}

// EchoColumns returns its input.
//
//toolgen:tool
//toolgen:param columns nested description=Anything.
func EchoColumns(columns Columns) Columns { return columns }

// Charge returns its input.
//
// Args:
//
//	amount: At least a cent.
//	every: How often.
//
//toolgen:tool
//toolgen:param amount minimum=0.01
func Charge(amount decimal.Decimal, every pgtype.Interval) (total decimal.Decimal, period pgtype.Interval) {
	return amount, every
}
