package jsontext

import (
	"errors"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	fastutf8 "github.com/segmentio/asm/utf8"
)

// The ways in which a string can be malformed.
var (
	ErrCutOff  = errors.New("the text is cut off")
	ErrEscape  = errors.New(`a backslash must start one of \" \\ \/ \b \f \n \r \t \uXXXX`)
	ErrControl = errors.New(`a line break or other control character in a string must be escaped, as in \n`)
	// ErrUnicode alone leaves the end of the string known.
	ErrUnicode = errors.New("the string is not valid Unicode: it holds invalid UTF-8 or half of a surrogate pair")
)

// unescaped maps the letter after a backslash to its character, or to 0.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// VerbatimEnd returns the place of the closing quote if the string, from i on,
// is valid text with no escape, and otherwise -1.
func VerbatimEnd(s string, i int) int {
	end := unescapedEnd(s, i)
	if end < len(s) && s[end] == '"' && fastutf8.Valid(ReadOnly(s[i:end])) {
		return end
	}
	return -1
}

// View returns b as a string without copying. It must not outlive b's next change.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// ReadOnly returns s as bytes without copying. They must not be written to.
func ReadOnly(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// unquoteBlock decodes 64 bytes at a time. It copies a whole block from wherever an escape ends, so its buffers need more room.
const block, blockRoom = 64, 2*block + 8

// unquoteBlock decodes up to a block of src into dst, both blockRoom long. It stops early at anything but a
// one-letter escape. Searching for each escape and copying the text before it costs 100% on the workload "text".
func unquoteBlock(dst *[blockRoom]byte, src string) (read, written int) {
	in := (*[blockRoom]byte)(ReadOnly(src))
	// A whole block is copied before it is looked at. What follows an escape is then overwritten.
	copyBlock((*[block]byte)(dst[:]), (*[block]byte)(in[:]))
	for specials := specialBits(src); specials != 0; {
		// Masking with block-1 changes no value. It lets the compiler drop its bounds checks.
		at := bits.TrailingZeros64(specials) & (block - 1)
		written = (written + at - read) & (block - 1)
		c := unescaped[in[at+1]]
		if in[at] != '\\' || c == 0 {
			return at, written
		}
		dst[written] = c
		read, written = at+2, written+1
		specials &^= 0b11 << at // the backslash, and the letter, which may be special too
		copyBlock((*[block]byte)(dst[written:written+block]), (*[block]byte)(in[read:read+block]))
	}
	rest := max(block-read, 0)
	return read + rest, written + rest
}

// copyBlock copies in pieces small enough for the compiler to do it inline.
func copyBlock(dst, src *[block]byte) {
	type piece = [16]byte
	to, from := (*[4]piece)(unsafe.Pointer(dst)), (*[4]piece)(unsafe.Pointer(src))
	to[0] = from[0]
	to[1] = from[1]
	to[2] = from[2]
	to[3] = from[3]
}

// Unquote decodes the string whose first character is at i, reusing buf. It
// returns the position after the closing quote, or that of the fault.
func Unquote(buf []byte, s string, i int) (text []byte, end int, err error) {
	buf = buf[:cap(buf)]
	var n int
	for {
		if n+blockRoom > len(buf) {
			buf = slices.Grow(buf[:n], max(n, 2*blockRoom))
			buf = buf[:cap(buf)]
		}
		if i+blockRoom <= len(s) {
			read, written := unquoteBlock((*[blockRoom]byte)(buf[n:]), s[i:])
			i, n = i+read, n+written
			if read >= block {
				continue
			}
		} else {
			plain := copy(buf[n:], s[i:unescapedEnd(s, i)])
			i, n = i+plain, n+plain
		}
		switch {
		case i >= len(s) || s[i] == '\\' && i+1 == len(s):
			return buf[:n], len(s), ErrCutOff
		case s[i] == '"':
			if !fastutf8.Valid(buf[:n]) {
				err = ErrUnicode
			}
			return buf[:n], i + 1, err
		case s[i] < ' ':
			return buf[:n], i, ErrControl
		case unescaped[s[i+1]] != 0:
			buf[n] = unescaped[s[i+1]]
			i, n = i+2, n+1
		default:
			if !startsUnit(s, i) {
				return buf[:n], i, ErrEscape
			}
			// Escaped text in other scripts is runs of \uXXXX with spaces between them. Going
			// round the outer loop for each costs 230% on the workload "\u escapes".
			for n+5 <= len(buf) && startsUnit(s, i) {
				r, next := rune(-1), i+6
				if next <= len(s) {
					r = hex4(s[i+2 : next])
				}
				if r < 0 || utf16.IsSurrogate(r) {
					var fault error
					r, next, fault = escapedRune(s, i)
					if fault != nil {
						return buf[:n], next, fault
					}
					if utf16.IsSurrogate(r) {
						err = ErrUnicode
					}
				}
				n += len(utf8.AppendRune(buf[n:n], r))
				i = next
				if i < len(s) && s[i] == ' ' {
					buf[n] = ' '
					i, n = i+1, n+1
				}
			}
		}
	}
}

// startsUnit reports whether a \u escape, which is one UTF-16 code unit, starts at i.
func startsUnit(s string, i int) bool { return i+1 < len(s) && s[i] == '\\' && s[i+1] == 'u' }

// escapedRune reads one \uXXXX escape, or two that form a surrogate pair.
func escapedRune(s string, i int) (r rune, end int, err error) {
	if i+6 > len(s) {
		for _, c := range []byte(s[i+2:]) {
			if hexValue[c] < 0 {
				return 0, i, ErrEscape
			}
		}
		return 0, len(s), ErrCutOff
	}
	r = hex4(s[i+2 : i+6])
	if r < 0 {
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
	// A shortcut for short ASCII. AppendUint says what it saves.
	start, end := len(dst), len(dst)+len(s)+len(`""`)
	if IsBrief(s) && end <= cap(dst) {
		if brief := BriefOf(s); brief.isPlain() {
			dst = dst[:end]
			dst[start], dst[end-1] = '"', '"'
			brief.Put(dst[start+1 : end-1])
			return dst
		}
	}
	return appendEscaped(dst, s)
}

func appendEscaped(dst []byte, s string) []byte {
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
