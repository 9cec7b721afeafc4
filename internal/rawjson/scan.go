package rawjson

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// skip moves past a value.
func (r *Reader) skip() {
	if r.err != nil {
		return
	}
	end, depth, expected := jsontext.ValueEnd(r.text, r.pos)
	r.pos = end
	r.deepest = max(r.deepest, r.level+depth)
	if expected != "" {
		r.want(expected)
	}
}

// content reads a string whose opening quote has been taken.
func (r *Reader) content() string {
	start := r.pos
	end := jsontext.PlainEnd(r.text, start)
	if jsontext.ByteAt(r.text, end) == '"' {
		r.pos = end + 1
		return r.text[start:end]
	}
	text, end, err := jsontext.Unquote(r.scratch, r.text, start)
	r.scratch, r.pos = text, end
	if errors.Is(err, jsontext.ErrUnicode) && !r.Strict {
		// Map gives one U+FFFD for each bad byte, as encoding/json does, so that an ID
		// still matches the raw text that is sent back.
		text = bytes.Map(func(c rune) rune { return c }, text)
	} else if err != nil {
		r.Fail(end, err)
		return ""
	}
	return string(text)
}

// key reads a key and its colon.
func (r *Reader) key() (key string, offset int) {
	if r.expect('"', jsontext.ExpectKey) {
		offset = r.pos - 1
		key = r.content()
		r.expect(':', jsontext.ExpectColon)
	}
	return key, offset
}

// next reports whether another entry comes before closer.
func (r *Reader) next(closer byte) bool {
	if r.take(',') {
		return true
	}
	r.expect(closer, jsontext.ExpectCommaOr(closer))
	return false
}

// take moves past white space, and past c if that comes next.
func (r *Reader) take(c byte) bool {
	if jsontext.ByteAt(r.text, r.pos) == c || r.Peek() == c {
		r.pos++
		return true
	}
	return false
}

func (r *Reader) expect(c byte, what string) bool {
	if r.take(c) {
		return true
	}
	r.want(what)
	return false
}

// want fails, saying what was expected at this place.
func (r *Reader) want(what string) {
	switch {
	case r.err != nil:
	case r.pos == len(r.text):
		r.Fail(r.pos, fmt.Errorf("the JSON is cut off: expected %s", what))
	default:
		r.Fail(r.pos, fmt.Errorf("expected %s, got %q", what, jsontext.Shorten(r.text[r.pos:], 12)))
	}
}

// Fail keeps the first error, and moves to the end, where nothing more can be taken.
func (r *Reader) Fail(offset int, err error) {
	if r.err == nil {
		r.err, r.errAt = err, offset
		r.pos = len(r.text)
	}
}
