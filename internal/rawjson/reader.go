// Package rawjson picks a few members out of a wire message in one pass, and leaves
// the rest as text. It checks the grammar of all of it, with jsontext. It is used in place
// of encoding/json, which reads a message twice, copies it and accepts repeated keys.
// jsontree builds its trees on the same Reader.
package rawjson

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// ErrRepeatedKey refuses a key that is read twice, since readers differ on which one counts.
var ErrRepeatedKey = errors.New("the message repeats the key")

// A Reader is at the start of a value. Each method reads that value, and treats null
// as an absent one. After an error they all do nothing, and Close returns it.
type Reader struct {
	// Strict refuses a string that is not valid Unicode. Without it such a string is mended.
	Strict bool

	text    string
	pos     int
	err     error
	errAt   int
	scratch []byte // for decoding strings

	level, deepest int // of nesting
}

// NewReader returns a Reader of data. The keys and raw values that it gives share data's memory.
func NewReader(data []byte) *Reader {
	return &Reader{text: jsontext.View(data)}
}

// Check returns an error unless data is one JSON value.
func Check(data []byte) error {
	r := NewReader(data)
	r.Raw()
	return r.Close()
}

// Valid reports whether data is one JSON value.
func Valid(data []byte) bool { return Check(data) == nil }

// At returns the value that a path of keys leads to, or nil if it is absent or null.
// A value on the way that is not an object is an error.
func At(data []byte, path ...string) ([]byte, error) {
	for ; len(path) > 0 && data != nil; path = path[1:] {
		r := NewReader(data)
		data = nil
		r.Member(path[0], func() { data = r.Raw() })
		if err := r.Close(); err != nil || string(data) == "null" {
			return nil, err
		}
	}
	return data, nil
}

// Unquote returns the content of data, if that is a JSON string.
func Unquote(data []byte) (content string, ok bool) {
	r := NewReader(data)
	if r.Peek() != '"' {
		return "", false
	}
	content = r.Text()
	return content, r.Close() == nil
}

// Close returns the first fault with its place, counting text after the value as one.
func (r *Reader) Close() error {
	r.Peek()
	if r.pos < len(r.text) {
		r.want("the end")
	}
	if r.err == nil || r.errAt == len(r.text) {
		return r.err
	}
	return fmt.Errorf("at byte %d: %w", r.errAt, r.err)
}

// Fault returns the first fault so far, or nil, and its offset.
func (r *Reader) Fault() (offset int, err error) { return r.errAt, r.err }

// Rewind goes back to the start, for another reading.
func (r *Reader) Rewind() *Reader {
	if r.Close() == nil {
		r.pos = 0
	}
	return r
}

// Peek returns the first byte of the value, or 0 if there is none.
func (r *Reader) Peek() byte {
	r.pos = jsontext.SkipSpace(r.text, r.pos)
	return jsontext.ByteAt(r.text, r.pos)
}

// Object calls read before the value of each member, and skips a value that read
// does not take. It returns the object's text.
func (r *Reader) Object(read func(key string)) []byte {
	taken := make([]string, 0, 8)
	return r.list('{', "an object", func() {
		key, offset := r.key()
		if slices.Contains(taken, key) {
			r.Fail(offset, fmt.Errorf("%w %q", ErrRepeatedKey, key))
		}
		if r.readOrSkip(func() { read(key) }) {
			taken = append(taken, key)
		}
	})
}

// AllMembers is Object for a caller that takes every value. It lets keys repeat, and gives the offset of each.
func (r *Reader) AllMembers(read func(key string, offset int)) {
	r.list('{', "an object", func() { read(r.key()) })
}

// Member is Object for one key.
func (r *Reader) Member(key string, read func()) {
	r.Object(func(found string) {
		if found == key {
			read()
		}
	})
}

// Array is Object for an array's items.
func (r *Reader) Array(read func()) []byte {
	return r.list('[', "an array", func() { r.readOrSkip(read) })
}

// First is Array for the first item.
func (r *Reader) First(read func()) {
	first := true
	r.Array(func() {
		if first {
			read()
		}
		first = false
	})
}

// Text returns a copy of a string's content, with U+FFFD for what is not Unicode.
func (r *Reader) Text() string { return strings.Clone(r.SharedText()) }

// SharedText is Text without the copy, so it may share the data's memory.
func (r *Reader) SharedText() string {
	if !r.opens('"', "a string") {
		return ""
	}
	return r.content()
}

// Embedded returns a copy of the JSON that a string holds. Any other value, and a
// string whose Unicode would need mending, is copied as it stands.
func (r *Reader) Embedded() []byte {
	if r.Peek() == '"' {
		if text, end, err := jsontext.Unquote(nil, r.text, r.pos+1); err == nil {
			r.pos = end
			return text
		}
	}
	return slices.Clone(r.Raw())
}

// Bool returns a boolean, and false for null.
func (r *Reader) Bool() bool {
	c := r.Peek()
	if c != 't' && c != 'f' && c != 'n' {
		r.want("true or false")
	}
	return r.Raw() != nil && c == 't'
}

// Raw returns the text of any value, null too.
func (r *Reader) Raw() []byte {
	r.Peek()
	start := r.pos
	r.skip()
	return r.since(start)
}

// Offset returns the reader's place in the text.
func (r *Reader) Offset() int { return r.pos }

// Depth returns how deep the arrays and objects that have been passed nest.
func (r *Reader) Depth() int { return r.deepest }

// list reads an array or an object, calling entry for each item or member, and returns its text.
func (r *Reader) list(opener byte, kind string, entry func()) []byte {
	if !r.opens(opener, kind) {
		return nil
	}
	start := r.pos - 1
	r.level++
	r.deepest = max(r.deepest, r.level)
	closer := jsontext.CloserOf(opener)
	for more := !r.take(closer); more; more = r.next(closer) {
		entry()
	}
	r.level--
	return r.since(start)
}

// readOrSkip calls read, and skips the value if read has not taken it.
func (r *Reader) readOrSkip(read func()) (taken bool) {
	r.Peek()
	start := r.pos
	if r.err == nil {
		read()
	}
	taken = r.pos != start
	if !taken {
		r.skip()
	}
	return taken
}

// opens takes opener and reports true. If the value is null it skips that, and any other value is an error.
func (r *Reader) opens(opener byte, kind string) bool {
	switch {
	case r.take(opener):
		return true
	case r.Peek() == 'n':
		r.skip()
	default:
		r.want(kind)
	}
	return false
}

// since returns the text from start to the reader's place.
func (r *Reader) since(start int) []byte {
	if r.err != nil {
		return nil
	}
	return jsontext.ReadOnly(r.text[start:r.pos])
}
