package jsontext

import "strings"

// What the grammar can expect at the place where a text breaks it.
const (
	ExpectKey   = "a key in double quotes"
	ExpectColon = "a colon"
	expectValue = "a JSON value"
)

// ExpectCommaOr is what the grammar expects after an entry of an array or object.
func ExpectCommaOr(closer byte) string {
	if closer == ']' {
		return "a comma or ]"
	}
	return "a comma or }"
}

// ValueEnd returns the end of the value at i, and how deep it nests. If the text
// is not JSON, end is the place of the fault and expected says what belongs there.
// It does not recurse, so any depth is safe. Every call's arguments pass through it,
// so each step first tries the usual case: no white space and no escape.
func ValueEnd(s string, i int) (end, depth int, expected string) {
	var closer byte              // of the array or object that i is in; 0 outside all
	outer := make([]byte, 0, 32) // the closers of those around it
entries:
	for {
		if closer == '}' {
			if ByteAt(s, i) != '"' {
				i = SkipSpace(s, i)
				if ByteAt(s, i) != '"' {
					return i, depth, ExpectKey
				}
			}
			i = literalEnd(s, i+1)
			if i+2 <= len(s) && s[i:i+2] == `":` {
				i += len(`":`)
			} else {
				i, expected = keyEnd(s, i)
				if expected != "" {
					return i, depth, expected
				}
			}
		}

		c := ByteAt(s, i)
		if c <= ' ' {
			i = SkipSpace(s, i)
			c = ByteAt(s, i)
		}
		switch {
		case c == '"':
			i = literalEnd(s, i+1)
			if ByteAt(s, i) == '"' {
				i++
			} else {
				i, expected = stringEnd(s, i)
				if expected != "" {
					return i, depth, expected
				}
			}
		case IsDigit(c) || c == '-':
			after, ok := NumberEnd(s, i)
			if !ok {
				return i, depth, expectValue
			}
			i = after
		case c == '{' || c == '[':
			outer = append(outer, closer)
			depth = max(depth, len(outer))
			closer = CloserOf(c)
			i = SkipSpace(s, i+1)
			if ByteAt(s, i) != closer {
				continue // with its first entry
			}
		case strings.HasPrefix(s[i:], "false"):
			i += len("false")
		case strings.HasPrefix(s[i:], "true") || strings.HasPrefix(s[i:], "null"):
			i += len("true")
		default:
			return i, depth, expectValue
		}

		// Leave each array or object that ends here, up to the next comma.
		for ; closer != 0; i++ {
			switch ByteAt(s, i) {
			case ',':
				i++
				continue entries
			case closer:
				closer = outer[len(outer)-1]
				outer = outer[:len(outer)-1]
			case ' ', '\n', '\t', '\r':
			default:
				return i, depth, ExpectCommaOr(closer)
			}
		}
		return i, depth, ""
	}
}

// literalEnd returns the end of the run from i that a string holds without escapes. It is for keys and other short runs.
func literalEnd(s string, i int) int {
	for uint(i) < uint(len(s)) && isLiteral[s[i]] {
		i++
	}
	return i
}

var isLiteral = func() (table [256]bool) {
	for c := range table {
		table[c] = !isSpecial(byte(c))
	}
	return table
}()

// keyEnd is ValueEnd for the rest of a key, and its colon.
func keyEnd(s string, i int) (end int, expected string) {
	i, expected = stringEnd(s, i)
	if expected != "" {
		return i, expected
	}
	i = SkipSpace(s, i)
	if ByteAt(s, i) != ':' {
		return i, ExpectColon
	}
	return i + 1, ""
}

// stringEnd is ValueEnd for the rest of a string.
func stringEnd(s string, i int) (end int, expected string) {
	for {
		i = literalEnd(s, i)
		c := ByteAt(s, i)
		switch {
		case c == '"':
			return i + 1, ""
		case c == '\\' && (unescaped[ByteAt(s, i+1)] != 0 || ByteAt(s, i+1) == '/'):
			i += len(`\n`)
		case i+unitBytes <= len(s) && unitValue(s[i:]) >= 0:
			i += unitBytes
		case i == len(s):
			return i, "a closing quote"
		default:
			return i, "a character or an escape"
		}
	}
}

// CloserOf returns the bracket that closes '{' or '['.
func CloserOf(opener byte) byte { return opener + ('}' - '{') }

// ByteAt returns the byte at i, or 0 past the end.
func ByteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}
