package engine

import (
	"errors"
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

// Keys has the keys to keep of an object, or of each object in a list, with what to
// keep of their values. Nil keeps all, and "*" stands for each key of a map.
type Keys map[string]Keys

// Keep drops all but keys from the value that was written after [Encoder.Len] returned start.
func (e *Encoder) Keep(start int, keys Keys) {
	if e.err != nil {
		return
	}
	value, err := jsontree.Parse(string(Written(e)[start:]))
	e.truncate(start)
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
