package jsontext

import (
	"encoding/binary"
	"errors"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// The ways in which a string can be malformed.
var (
	ErrCutOff  = errors.New("the text is cut off")
	ErrEscape  = errors.New(`a backslash must start one of \" \\ \/ \b \f \n \r \t \uXXXX`)
	ErrControl = errors.New(`a line break or other control character in a string must be escaped, as in \n`)
	// ErrUnicode alone leaves the end of the string known.
	ErrUnicode = errors.New("the string is not valid Unicode: it holds invalid UTF-8 or half of a surrogate pair")
)

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Unquote decodes the string whose first character is at i, reusing buf. It
// returns the position after the closing quote, or that of the fault.
func Unquote(buf []byte, s string, i int) (text []byte, end int, err error) {
	buf = buf[:cap(buf)]
	var n int
	var seen uint64
	for {
		// Whole words are copied before they are looked at: what follows a
		// special byte is overwritten in the next round.
		for i+10 <= len(s) && n+10 <= len(buf) {
			w := Word(s, i)
			binary.LittleEndian.PutUint64(buf[n:n+8], w)
			seen |= w
			flags := special(w)
			if flags == 0 {
				i, n = i+8, n+8
				continue
			}
			plain := firstFlagged(flags)
			i, n = i+plain, n+plain
			c := unescaped[s[i+1]]
			if s[i] != '\\' || c == 0 {
				break
			}
			buf[n] = c
			i, n = i+2, n+1
		}
		if n+16 > len(buf) {
			buf = slices.Grow(buf[:n], max(n, 64))
			buf = buf[:cap(buf)]
		}
		switch {
		case i >= len(s) || s[i] == '\\' && i+1 == len(s):
			return buf[:n], len(s), ErrCutOff
		case s[i] == '"':
			if seen&highBits != 0 && !utf8.Valid(buf[:n]) {
				err = ErrUnicode
			}
			return buf[:n], i + 1, err
		case s[i] < ' ':
			return buf[:n], i, ErrControl
		case s[i] != '\\':
			seen |= uint64(s[i])
			buf[n] = s[i]
			i, n = i+1, n+1
		case unescaped[s[i+1]] != 0:
			buf[n] = unescaped[s[i+1]]
			i, n = i+2, n+1
		default:
			// Text in other scripts has these in runs.
			for more := true; more; more = n+4 <= len(buf) && startsUnit(s, i) {
				r, next, fault := escapedRune(s, i)
				if fault != nil {
					return buf[:n], next, fault
				}
				if utf16.IsSurrogate(r) {
					err = ErrUnicode
				}
				i, n = next, n+utf8.EncodeRune(buf[n:], r)
			}
		}
	}
}

func startsUnit(s string, i int) bool { return i+1 < len(s) && s[i] == '\\' && s[i+1] == 'u' }

// escapedRune reads one \uXXXX escape, or two that form a surrogate pair.
func escapedRune(s string, i int) (r rune, end int, err error) {
	if !startsUnit(s, i) {
		return 0, i, ErrEscape
	}
	if i+6 > len(s) {
		for _, c := range []byte(s[i+2:]) {
			if hexValue[c] < 0 {
				return 0, i, ErrEscape
			}
		}
		return 0, len(s), ErrCutOff
	}
	if r = hex4(s[i+2 : i+6]); r < 0 {
		return 0, i, ErrEscape
	}
	if utf16.IsSurrogate(r) && i+12 <= len(s) && startsUnit(s, i+6) {
		if pair := utf16.DecodeRune(r, hex4(s[i+8:i+12])); pair != utf8.RuneError {
			return pair, i + 12, nil
		}
	}
	return r, i + 6, nil
}

const hexDigits = "0123456789abcdef"

var hexValue = func() (values [256]int8) {
	for c := range values {
		values[c] = -1
	}
	for i := range int8(16) {
		values[hexDigits[i]], values["0123456789ABCDEF"[i]] = i, i
	}
	return values
}()

// hex4 is negative unless s is four hex digits.
func hex4(s string) rune {
	return rune(hexValue[s[0]])<<12 | rune(hexValue[s[1]])<<8 | rune(hexValue[s[2]])<<4 | rune(hexValue[s[3]])
}

var escaped = [128]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendString appends s as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	start := 0
	for i := PlainEnd(s, 0); i < len(s); i = PlainEnd(s, i) {
		c := s[i]
		if c < utf8.RuneSelf {
			dst = append(dst, s[start:i]...)
			if short := escaped[c]; short != 0 {
				dst = append(dst, '\\', short)
			} else {
				dst = append(dst, '\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&15])
			}
			i++
			start = i
			continue
		}
		for i < len(s) && s[i] >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 {
				dst = utf8.AppendRune(append(dst, s[start:i]...), r)
				start = i + 1
			}
			i += size
		}
	}
	return append(append(dst, s[start:]...), '"')
}

// Quote returns s as a JSON string.
func Quote(s string) string { return string(AppendString(nil, s)) }

// Shorten cuts s to at most limit bytes and an ellipsis, between characters.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}
