package codec

import (
	"encoding"
	"encoding/json"
	"iter"
	"math/big"
	"net/url"
	"reflect"
	"time"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
)

// WriteBool writes a boolean.
func WriteBool[T ~bool](e *Encoder, v T) { engine.WriteBool(e, v) }

// WriteString writes a string.
func WriteString[T ~string](e *Encoder, v T) { engine.WriteString(e, v) }

// WriteInt writes an integer.
func WriteInt[T Integer](e *Encoder, v T) { engine.WriteInt(e, v) }

// WriteFloat writes a floating-point number.
func WriteFloat[T Floating](e *Encoder, v T) { engine.WriteFloat(e, v) }

// WriteNumber writes a number with all its digits. The zero value is 0.
func WriteNumber(e *Encoder, v json.Number) { engine.WriteNumber(e, v) }

// WriteBigInt writes an integer with all its digits.
func WriteBigInt(e *Encoder, v *big.Int) { WriteNumber(e, json.Number(v.String())) }

// WriteBytes writes base64.
func WriteBytes[S ~[]E, E ~uint8](e *Encoder, v S) { engine.WriteBytes(e, v) }

// WriteBytesText writes bytes that are UTF-8 as a string.
func WriteBytesText(e *Encoder, v []byte) { WriteString(e, jsontext.View(v)) }

// WriteTime writes an RFC 3339 timestamp.
func WriteTime(e *Encoder, v time.Time) { engine.WriteTime(e, v) }

// WriteDate writes a time's day.
func WriteDate(e *Encoder, v time.Time) { WriteString(e, v.Format(time.DateOnly)) }

// WriteDuration writes a duration as time.ParseDuration reads it.
func WriteDuration(e *Encoder, v time.Duration) { engine.WriteDuration(e, v) }

// WriteURL writes a URL.
func WriteURL(e *Encoder, v *url.URL) { WriteString(e, v.String()) }

// WriteNamed writes a protobuf enum as protojson does: by name, or as a number if it has none.
func WriteNamed[T ~int32](e *Encoder, v T, names map[int32]string) {
	if name, ok := names[int32(v)]; ok {
		WriteString(e, name)
	} else {
		WriteInt(e, v)
	}
}

// WriteText writes a string with v's own method.
func WriteText(e *Encoder, v encoding.TextMarshaler) { engine.WriteText(e, v) }

// WriteJSON writes any value with v's own method.
func WriteJSON(e *Encoder, v json.Marshaler) { engine.WriteJSON(e, v) }

// WriteJSONWith writes a value with a library's function.
func WriteJSONWith[T any](e *Encoder, v T, marshal func(T) ([]byte, error)) {
	WriteJSON(e, marshaler[T]{v, marshal})
}

type marshaler[T any] struct {
	value   T
	marshal func(T) ([]byte, error)
}

func (m marshaler[T]) MarshalJSON() ([]byte, error) { return m.marshal(m.value) }

// WriteRowCounts writes a sql.Result or pgx's CommandTag, with the counts that its driver can give.
func WriteRowCounts(e *Encoder, v any) {
	if !e.Object() {
		return
	}
	write := func(key string, count int64, unknown error) {
		if unknown == nil {
			e.Key(key)
			WriteInt(e, count)
		}
	}
	switch v := v.(type) {
	case interface{ RowsAffected() int64 }:
		write(`"rows_affected":`, v.RowsAffected(), nil)
	case sqlResult:
		rows, err := v.RowsAffected()
		write(`"rows_affected":`, rows, err)
		id, err := v.LastInsertId()
		write(`"last_insert_id":`, id, err)
	}
	e.EndObject()
}

// sqlResult is sql.Result, so that a program with no database does not link that package.
type sqlResult interface {
	RowsAffected() (int64, error)
	LastInsertId() (int64, error)
}

// WriteAny writes a value whose type is known only now, as encoding/json would.
// But at any depth an error is its text, a runtime.File is marked as one, and
// an http.Request or http.Response is left out of its struct, or else is null.
func WriteAny(e *Encoder, v any) { engine.WriteAny(e, v) }

// Entries starts a member for each key of m, in order, and yields its value to
// be written. taken are the object's other keys, which m may not repeat.
func Entries[M ~map[K]V, K ~string, V any](e *Encoder, m M, taken ...string) iter.Seq[V] {
	return engine.Entries(e, m, taken...)
}

// IntEntries is Entries for integer keys.
func IntEntries[M ~map[K]V, K Integer, V any](e *Encoder, m M) iter.Seq[V] {
	return engine.IntEntries(e, m)
}

// TextEntries is Entries for keys with a MarshalText method.
func TextEntries[M ~map[K]V, V any, K interface {
	comparable
	encoding.TextMarshaler
}](e *Encoder, m M) iter.Seq[V] {
	return engine.TextEntries(e, m)
}

// IsZero reports whether v is its type's zero value.
func IsZero[T comparable](v T) bool {
	var zero T
	return v == zero
}

// IsZeroValue is [IsZero] for a type that cannot be compared.
func IsZeroValue[T any](v *T) bool { return reflect.ValueOf(v).Elem().IsZero() }
