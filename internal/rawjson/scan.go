package rawjson

import (
	"bytes"
	"fmt"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// skip passes a value.
func (r *Reader) skip() {
	if r.err != nil {
		return
	}
	end, depth, missing := valueEnd(r.text, r.pos)
	r.pos = end
	r.deepest = max(r.deepest, r.level+depth)
	if missing != "" {
		r.want(missing)
	}
}

// content returns what the rest of a string holds.
func (r *Reader) content() string {
	start := r.pos
	if end := jsontext.PlainEnd(r.text, start); at(r.text, end) == '"' {
		r.pos = end + 1
		return r.text[start:end]
	}
	var missing string
	if r.pos, missing = stringEnd(r.text, start); missing != "" {
		r.want(missing)
		return ""
	}
	text, _, err := jsontext.Unquote(nil, r.text, start)
	if err != nil {
		// The grammar is checked, so this is bad Unicode. Map gives one U+FFFD for each bad
		// byte, as encoding/json does, so an ID still matches the raw text that is sent back.
		text = bytes.Map(func(c rune) rune { return c }, text)
	}
	return string(text)
}

func (r *Reader) key() (key string) {
	if r.expect('"', wantKey) {
		key = r.content()
		r.expect(':', wantColon)
	}
	return key
}

// next reports whether another entry comes before closer.
func (r *Reader) next(closer byte) bool {
	if r.take(',') {
		return true
	}
	r.expect(closer, wantComma)
	return false
}

func (r *Reader) take(c byte) bool {
	if r.pos < len(r.text) && r.text[r.pos] == c || r.Peek() == c {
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

func (r *Reader) want(what string) {
	switch {
	case r.err != nil:
	case r.pos == len(r.text):
		r.fail(fmt.Errorf("the JSON is cut off: expected %s", what))
	default:
		r.fail(fmt.Errorf("at byte %d: expected %s, got %q", r.pos, what, jsontext.Shorten(r.text[r.pos:], 12)))
	}
}

// fail moves to the end, where nothing more can be taken.
func (r *Reader) fail(err error) {
	if r.err == nil {
		r.err, r.pos = err, len(r.text)
	}
}
