package rawjson

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// What can be missing where the grammar breaks.
const (
	wantValue     = "a JSON value"
	wantKey       = "a key in double quotes"
	wantColon     = "a colon"
	wantComma     = "a comma or a closing bracket"
	wantCharacter = "a character or an escape"
	wantQuote     = "a closing quote"
)

// valueEnd returns the end of the value at i, and how deep it nests. If the text
// is not JSON, end is the place of the fault and missing says what belongs there.
//
// It is one loop, since each call's arguments pass through it. Depth costs a
// byte a level, and no stack.
func valueEnd(s string, i int) (end, depth int, missing string) {
	closer := byte(0)            // of the array or object that i is in
	outer := make([]byte, 0, 32) // the closers of those around it

entry:
	if closer == '}' {
		if at(s, i) != '"' {
			if i = jsontext.SkipSpace(s, i); at(s, i) != '"' {
				return i, depth, wantKey
			}
		}
		if i = literalEnd(s, i+1); at(s, i) == '"' {
			i++
		} else if i, missing = stringEnd(s, i); missing != "" {
			return i, depth, missing
		}
		if at(s, i) != ':' {
			if i = jsontext.SkipSpace(s, i); at(s, i) != ':' {
				return i, depth, wantColon
			}
		}
		i++
	}

value:
	switch c := at(s, i); {
	case c == '"':
		if i = literalEnd(s, i+1); at(s, i) == '"' {
			i++
		} else if i, missing = stringEnd(s, i); missing != "" {
			return i, depth, missing
		}
	case jsontext.IsDigit(c) || c == '-':
		after, ok := jsontext.NumberEnd(s, i)
		if !ok {
			return i, depth, wantValue
		}
		i = after
	case c == '{' || c == '[':
		outer = append(outer, closer)
		depth = max(depth, len(outer))
		closer = closerOf(c)
		if i = jsontext.SkipSpace(s, i+1); at(s, i) != closer {
			goto entry
		}
	case strings.HasPrefix(s[i:], "false"):
		i += len("false")
	case strings.HasPrefix(s[i:], "true") || strings.HasPrefix(s[i:], "null"):
		i += len("true")
	case isSpace(c):
		i++
		goto value
	default:
		return i, depth, wantValue
	}

	for ; closer != 0; i++ {
		switch c := at(s, i); {
		case c == ',':
			i++
			goto entry
		case c == closer:
			closer = outer[len(outer)-1]
			outer = outer[:len(outer)-1]
		case !isSpace(c):
			return i, depth, wantComma
		}
	}
	return i, depth, ""
}

func closerOf(opener byte) byte { return opener + ('}' - '{') }

// at returns the byte at i, or 0 past the end.
func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// stringEnd is valueEnd for the rest of a string.
func stringEnd(s string, i int) (end int, missing string) {
	for {
		i = literalEnd(s, i)
		switch c := at(s, i); {
		case c == '\\' && escapable[at(s, i+1)]:
			i += len(`\n`)
		case c == '"':
			return i + 1, ""
		case c == '\\' && at(s, i+1) == 'u' && isHex(at(s, i+2)) && isHex(at(s, i+3)) && isHex(at(s, i+4)) && isHex(at(s, i+5)):
			i += len(`\u0000`)
		case i == len(s):
			return i, wantQuote
		default:
			return i, wantCharacter
		}
	}
}

// literalEnd returns the end of the run from i of bytes that stand for themselves in a string.
func literalEnd(s string, i int) int {
	for uint(i) < uint(len(s)) && literal[s[i]] {
		i++
	}
	return i
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func isHex(c byte) bool { return jsontext.IsDigit(c) || c|0x20-'a' <= 'f'-'a' }

var escapable = [256]bool{'"': true, '\\': true, '/': true, 'b': true, 'f': true, 'n': true, 'r': true, 't': true}

var literal = func() (table [256]bool) {
	for c := ' '; c < 256; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()
