package codec

import (
	"encoding"
	"encoding/json"
	"iter"
	"math/big"
	"net/url"
	"time"

	"github.com/toolgen/toolgen/internal/engine"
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
func WriteBigInt(e *Encoder, v *big.Int) { engine.WriteBigInt(e, v) }

// WriteBytes writes base64.
func WriteBytes[S ~[]E, E ~uint8](e *Encoder, v S) { engine.WriteBytes(e, v) }

// WriteBytesText writes bytes that are UTF-8 as a string.
func WriteBytesText(e *Encoder, v []byte) { engine.WriteBytesText(e, v) }

// WriteTime writes an RFC 3339 timestamp.
func WriteTime(e *Encoder, v time.Time) { engine.WriteTime(e, v) }

// WriteDate writes a time's day.
func WriteDate(e *Encoder, v time.Time) { engine.WriteDate(e, v) }

// WriteDuration writes a duration as time.ParseDuration reads it.
func WriteDuration(e *Encoder, v time.Duration) { engine.WriteDuration(e, v) }

// WriteURL writes a URL.
func WriteURL(e *Encoder, v *url.URL) { engine.WriteURL(e, v) }

// WriteNamed writes a protobuf enum as protojson does: by name, or as a number if it has none.
func WriteNamed[T ~int32](e *Encoder, v T, names map[int32]string) { engine.WriteNamed(e, v, names) }

// WriteText writes a string with v's own method.
func WriteText(e *Encoder, v encoding.TextMarshaler) { engine.WriteText(e, v) }

// WriteJSON writes any value with v's own method.
func WriteJSON(e *Encoder, v json.Marshaler) { engine.WriteJSON(e, v) }

// WriteJSONWith writes a value with a library's function.
func WriteJSONWith[T any](e *Encoder, v T, marshal func(T) ([]byte, error)) {
	engine.WriteJSONWith(e, v, marshal)
}

// WriteRowCounts writes a sql.Result or pgx's CommandTag, with the counts that its driver can give.
func WriteRowCounts(e *Encoder, v any) { engine.WriteRowCounts(e, v) }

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
func IsZero[T comparable](v T) bool { return engine.IsZero(v) }

// IsZeroValue is [IsZero] for a type that cannot be compared.
func IsZeroValue[T any](v *T) bool { return engine.IsZeroValue(v) }
