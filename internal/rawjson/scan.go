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
	text, end, err := jsontext.Unquote(nil, r.text, start)
	r.pos = end
	switch {
	case errors.Is(err, jsontext.ErrUnicode):
		// Map gives one U+FFFD for each bad byte, as encoding/json does, so that an ID
		// still matches the raw text that is sent back.
		text = bytes.Map(func(c rune) rune { return c }, text)
	case errors.Is(err, jsontext.ErrCutOff):
		r.want(jsontext.ExpectQuote)
		return ""
	case err != nil:
		r.want(jsontext.ExpectCharacter)
		return ""
	}
	return string(text)
}

func (r *Reader) key() (key string) {
	if r.expect('"', jsontext.ExpectKey) {
		key = r.content()
		r.expect(':', jsontext.ExpectColon)
	}
	return key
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
		r.fail(fmt.Errorf("the JSON is cut off: expected %s", what))
	default:
		r.fail(fmt.Errorf("at byte %d: expected %s, got %q", r.pos, what, jsontext.Shorten(r.text[r.pos:], 12)))
	}
}

// fail keeps the first error, and moves to the end, where nothing more can be taken.
func (r *Reader) fail(err error) {
	if r.err == nil {
		r.err = err
		r.pos = len(r.text)
	}
}
