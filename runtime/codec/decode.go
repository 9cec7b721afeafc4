package codec

import (
	"encoding"
	"encoding/json"
	"math/big"
	"net/url"
	"time"

	"github.com/toolgen/toolgen/internal/engine"
)

// Bool reads a boolean.
func Bool[T ~bool](d *Decoder, v *T) { engine.Bool(d, v) }

// String reads a string.
func String[T ~string](d *Decoder, v *T) { engine.String(d, v) }

// Int reads an integer of any size.
func Int[T Integer](d *Decoder, v *T) { engine.Int(d, v) }

// Ints reads an array of integers.
func Ints[S ~[]E, E Integer](d *Decoder, v *S) { engine.Ints(d, v) }

// Float reads a floating-point number.
func Float[T Floating](d *Decoder, v *T) { engine.Float(d, v) }

// Number reads a number with all its digits.
func Number(d *Decoder, v *json.Number) { engine.Number(d, v) }

// BigInt reads an integer with all its digits.
func BigInt(d *Decoder, v *big.Int) { engine.BigInt(d, v) }

// Bytes reads base64.
func Bytes[S ~[]E, E ~uint8](d *Decoder, v *S) { engine.Bytes(d, v) }

// Time reads an RFC 3339 timestamp.
func Time(d *Decoder, v *time.Time) { engine.Time(d, v) }

// Date reads a day, as its first instant in UTC.
func Date(d *Decoder, v *time.Time) { engine.Date(d, v) }

// Duration reads a duration as time.ParseDuration does.
func Duration(d *Decoder, v *time.Duration) { engine.Duration(d, v) }

// URL reads a URL.
func URL(d *Decoder, v *url.URL) { engine.URL(d, v) }

// Named reads a protobuf enum by its name.
func Named[T ~int32](d *Decoder, v *T, values map[string]int32) { engine.Named(d, v, values) }

// Text reads a string with v's own method.
func Text(d *Decoder, v encoding.TextUnmarshaler) { engine.Text(d, v) }

// JSON reads any value with v's own method.
func JSON(d *Decoder, v json.Unmarshaler) { engine.JSON(d, v) }

// JSONWith reads a value with a library's function, such as protojson.Unmarshal,
// which must not keep the text.
func JSONWith[T any](d *Decoder, v T, unmarshal func([]byte, T) error) {
	engine.JSONWith(d, v, unmarshal)
}

// Raw reads a value as JSON text: as it was sent, unless its schema can have
// repaired it.
func Raw(d *Decoder, v *json.RawMessage) { engine.Raw(d, v) }

// Any reads a value as encoding/json does with UseNumber.
func Any[T any](d *Decoder, v *T) { engine.Any(d, v) }

// Pointer points v at a new value, unless the value is a null that is allowed.
func Pointer[P ~*T, T any](d *Decoder, v *P) bool { return engine.Pointer(d, v) }

// Ensure points v, an embedded pointer, at a new value if it is nil.
func Ensure[P ~*T, T any](v *P) {
	if *v == nil {
		*v = new(T)
	}
}

// Reset sets *v to its zero value.
func Reset[T any](v *T) {
	var zero T
	*v = zero
}

// Slice starts an array that is read into v with [Append].
func Slice[S ~[]E, E any](d *Decoder, v *S) { engine.Slice(d, v) }

// Append returns the place in v for the current element.
func Append[S ~[]E, E any](d *Decoder, v *S) *E { return engine.Append(d, v) }

// EndSlice ends an array that [Slice] started, and gives up the room that a wrong guess left in v.
func EndSlice[S ~[]E, E any](d *Decoder, v *S) { engine.EndSlice(d, v) }

// Index returns the place in a fixed array for the current element.
func Index[E any](d *Decoder, array []E) *E { return engine.Index(d, array) }

// Map starts an object that is read into v, member by member, with [Zero] and
// one of the Put functions.
func Map[M ~map[K]V, K comparable, V any](d *Decoder, v *M) { engine.Map(d, v) }

// Zero returns a zero value of m's element type.
func Zero[M ~map[K]V, K comparable, V any](M) (zero V) { return zero }

// Put stores value under the current key.
func Put[M ~map[K]V, K ~string, V any](d *Decoder, m *M, value V) { engine.Put(d, m, value) }

// PutInt stores value under the integer that the current key spells.
func PutInt[M ~map[K]V, K Integer, V any](d *Decoder, m *M, value V) { engine.PutInt(d, m, value) }

// PutText stores value under the current key, as its UnmarshalText reads it.
func PutText[M ~map[K]V, K comparable, V any, P interface {
	*K
	encoding.TextUnmarshaler
}](d *Decoder, m *M, value V) {
	engine.PutText[M, K, V, P](d, m, value)
}
