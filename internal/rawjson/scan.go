package rawjson

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// skip passes a value. It does not recurse, so depth costs a byte a level.
func (r *Reader) skip() {
	closers := make([]byte, 0, 32)
	for r.err == nil {
		c := r.Peek()
		if c != '{' && c != '[' {
			r.skipScalar(c)
		} else if r.pos++; !r.take(closerOf(c)) {
			if closers = append(closers, closerOf(c)); c == '{' {
				r.skipKey()
			}
			continue
		}
		for len(closers) > 0 && !r.next(closers[len(closers)-1]) {
			closers = closers[:len(closers)-1]
		}
		if len(closers) == 0 {
			return
		}
		if closers[len(closers)-1] == '}' {
			r.skipKey()
		}
	}
}

// bracketsEnd returns the place after the bracket that closes the one at i, or 0.
func bracketsEnd(s string, i int) int {
	for depth := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

func closerOf(opener byte) byte { return opener + ('}' - '{') }

func (r *Reader) skipScalar(first byte) {
	if first == '"' {
		r.pos++
		r.skipString()
		return
	}
	if end, ok := jsontext.NumberEnd(r.text, r.pos); ok {
		r.pos = end
		return
	}
	for _, word := range [...]string{"true", "false", "null"} {
		if strings.HasPrefix(r.text[r.pos:], word) {
			r.pos += len(word)
			return
		}
	}
	r.want("a JSON value")
}

// skipString passes the rest of a string, and reports whether it is plain ASCII.
func (r *Reader) skipString() (plain bool) {
	s, i := r.text, jsontext.PlainEnd(r.text, r.pos)
	for plain = true; i < len(s) && s[i] != '"'; plain, i = false, jsontext.PlainEnd(s, i) {
		switch rest := s[i:]; {
		case rest[0] >= utf8.RuneSelf:
			for i < len(s) && s[i] >= utf8.RuneSelf {
				i++
			}
		case rest[0] == '\\' && len(rest) >= 2 && strings.IndexByte(`"\/bfnrt`, rest[1]) >= 0:
			i += 2
		case len(rest) >= 6 && rest[:2] == `\u` && isHex(rest[2]) && isHex(rest[3]) && isHex(rest[4]) && isHex(rest[5]):
			i += 6
		default:
			r.pos = i
			r.want("a character or an escape")
			return false
		}
	}
	if r.pos = i; !r.take('"') {
		r.want("a closing quote")
	}
	return plain && r.err == nil
}

func isHex(c byte) bool { return c-'0' <= 9 || c|0x20-'a' <= 'f'-'a' }

// content returns what the rest of a string holds.
func (r *Reader) content() string {
	start := r.pos
	if r.skipString() {
		return r.text[start : r.pos-1]
	}
	if r.err != nil {
		return ""
	}
	text, _, _ := jsontext.Unquote(nil, r.text, start) // the grammar is checked, and Unicode is mended
	return strings.ToValidUTF8(string(text), "\uFFFD")
}

func (r *Reader) key() (key string) {
	if r.expect('"', "a key in double quotes") {
		key = r.content()
		r.expect(':', "a colon")
	}
	return key
}

func (r *Reader) skipKey() {
	if r.expect('"', "a key in double quotes") {
		r.skipString()
		r.expect(':', "a colon")
	}
}

// next reports whether another entry comes before closer.
func (r *Reader) next(closer byte) bool {
	if r.take(',') {
		return true
	}
	r.expect(closer, "a comma or a closing bracket")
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
