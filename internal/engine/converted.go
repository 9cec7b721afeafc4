package engine

import (
	"errors"
	"reflect"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// JSONWith reads a value with a library's function, such as protojson.Unmarshal,
// which must not keep the text.
func JSONWith[T any](d *Decoder, v T, unmarshal func([]byte, T) error) {
	if d.Null() {
		return
	}
	raw, ok := d.appendRaw(d.out[:0])
	d.out = raw
	if !ok {
		return
	}
	if err := unmarshal(raw, v); err != nil {
		reason := libraryPosition.ReplaceAllString(err.Error(), "")
		d.rejected(schema.ShowLiteral(string(raw)), errors.New(reason))
	}
}

// libraryPosition matches how protojson's errors start. The position is in the
// repaired text, which the caller never saw, and the space may be a no-break one.
var libraryPosition = regexp.MustCompile(`^proto:\pZ(\(line \d+:\d+\): )?`)

// WriteJSONWith writes a value with a library's function.
func WriteJSONWith[T any](e *Encoder, v T, marshal func(T) ([]byte, error)) {
	WriteJSON(e, marshaler[T]{v, marshal})
}

type marshaler[T any] struct {
	value   T
	marshal func(T) ([]byte, error)
}

func (m marshaler[T]) MarshalJSON() ([]byte, error) { return m.marshal(m.value) }

// Named reads a protobuf enum by its name.
func Named[T ~int32](d *Decoder, v *T, values map[string]int32) {
	name, ok := d.text()
	if !ok {
		return
	}
	number, known := values[name]
	if !known {
		d.problem("must be the name of one of its values, got " + schema.ShowText(name))
	}
	*v = T(number)
}

// WriteNamed writes a protobuf enum as protojson does: by name, or as a number if it has none.
func WriteNamed[T ~int32](e *Encoder, v T, names map[int32]string) {
	if name, ok := names[int32(v)]; ok {
		WriteString(e, name)
	} else {
		WriteInt(e, v)
	}
}

// WriteBytesText writes bytes that are UTF-8 as a string.
func WriteBytesText(e *Encoder, v []byte) { WriteString(e, jsontext.View(v)) }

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

// Null consumes the value if it is a null that is allowed, and reports whether it did.
func (d *Decoder) Null() bool { return d.peek() == 'n' && d.null() }

// IsZeroValue is [IsZero] for a type that cannot be compared.
func IsZeroValue[T any](v *T) bool { return reflect.ValueOf(v).Elem().IsZero() }

// Keys has the keys to keep of an object, or of each object in a list, with what to
// keep of their values. Nil keeps all, and "*" stands for each key of a map.
type Keys map[string]Keys

// Len returns how much has been written, for [Encoder.Keep].
func (e *Encoder) Len() int { return len(e.buf) }

// Keep drops all but keys from the value that was written from start on.
func (e *Encoder) Keep(start int, keys Keys) {
	if e.err != nil {
		return
	}
	value, err := jsontree.Parse(string(e.buf[start:]))
	e.buf = e.buf[:start]
	if err != nil {
		e.Fail("cannot be trimmed: " + jsontext.Shorten(err.Error(), 200))
		return
	}
	keys.trim(value)
	e.buf = value.Append(e.buf)
}

func (keys Keys) trim(v *jsontree.Value) {
	if keys == nil {
		return
	}
	for _, item := range v.Items {
		keys.trim(item)
	}
	kept := v.Members[:0]
	for _, m := range v.Members {
		inner, ok := keys[m.Key]
		if !ok {
			inner, ok = keys["*"]
		}
		if ok {
			inner.trim(m.Value)
			kept = append(kept, m)
		}
	}
	v.Members = kept
}
