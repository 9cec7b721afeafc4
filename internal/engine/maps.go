package engine

import (
	"encoding"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// Map starts an object that is read into v, member by member, with
// one of the Put functions.
func Map[M ~map[K]V, K comparable, V any](d *Decoder, v *M) {
	d.Object()
	if d.top.state == reading {
		*v, d.top.goMap = M{}, true
	}
}

// Put stores value under the current key.
func Put[M ~map[K]V, K ~string, V any](d *Decoder, m *M, value V) {
	put(d, m, K(d.copyString(d.Key())), value)
}

// PutInt stores value under the integer that the current key stands for.
func PutInt[M ~map[K]V, K Integer, V any](d *Decoder, m *M, value V) {
	text := d.Key()
	if !jsontext.IsNumber(text) {
		d.problem("the key must be an integer, got " + schema.ShowText(text))
	} else if key, ok := toInteger[K](d, text); ok {
		put(d, m, key, value)
	}
}

// PutText stores value under the current key, as its UnmarshalText reads it.
func PutText[M ~map[K]V, K comparable, V any, P interface {
	*K
	encoding.TextUnmarshaler
}](d *Decoder, m *M, value V) {
	var key K
	if err := P(&key).UnmarshalText([]byte(d.Key())); err != nil {
		d.rejected(schema.ShowText(d.Key()), err)
		return
	}
	put(d, m, key, value)
}

func put[M ~map[K]V, K comparable, V any](d *Decoder, m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	before := len(*m)
	(*m)[key] = value
	if len(*m) == before {
		d.problem(repeatedKey)
	}
}
