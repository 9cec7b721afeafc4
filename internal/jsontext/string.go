package jsontext

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"strings"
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

// unescaped maps the letter after a backslash to its character, or to 0. It lacks the slash, which needs no escape.
var unescaped = [256]byte{'"': '"', '\\': '\\', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// VerbatimEnd returns the place of the closing quote if the string, from i on,
// is valid text with no escape, and otherwise -1.
func VerbatimEnd(s string, i int) int {
	length := strings.IndexByte(s[i:], '"')
	if length < 0 {
		return -1
	}
	text := s[i : i+length]
	if strings.IndexByte(text, '\\') >= 0 || hasControl(text) || !ValidUTF8(text) {
		return -1
	}
	return i + length
}

// ValidUTF8 is utf8.ValidString with vector instructions.
func ValidUTF8(s string) bool { return fastutf8.Valid(ReadOnly(s)) }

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
	text, end, _, err = UnquoteCanonical(buf, s, i)
	return text, end, err
}

// UnquoteCanonical is Unquote that also reports whether [AppendString] is sure to write the text as s has it.
func UnquoteCanonical(buf []byte, s string, i int) (text []byte, end int, canonical bool, err error) {
	buf, canonical = buf[:cap(buf)], true
	var n int
	for {
		if n+wordsRoom > len(buf) {
			buf = slices.Grow(buf[:n], max(n, wordsRoom))
			buf = buf[:cap(buf)]
		}
		if i+blockRoom <= len(s) {
			read, written := unquoteBlock((*[blockRoom]byte)(buf[n:]), s[i:])
			i, n = i+read, n+written
			if read >= block {
				continue
			}
		} else {
			plain := copy(buf[n:], s[i:literalEnd(s, i)])
			i, n = i+plain, n+plain
		}
		switch {
		case i >= len(s) || s[i] == '\\' && i+1 == len(s):
			return buf[:n], len(s), false, ErrCutOff
		case s[i] == '"':
			if !ValidUTF8(View(buf[:n])) {
				err = ErrUnicode
			}
			return buf[:n], i + 1, canonical, err
		case s[i] < ' ':
			return buf[:n], i, false, ErrControl
		case unescaped[s[i+1]] != 0:
			buf[n] = unescaped[s[i+1]]
			i, n = i+2, n+1
			continue
		}
		canonical = false
		// More of the rarer escapes are likely to follow, and each would cut a block short.
		written, next := unquoteWords(buf[n:n+min(len(buf)-n, wordsRoom)], s, i)
		if written > 0 {
			i, n = next, n+written
			continue
		}
		end, fault := escapeFault(s, i)
		if !errors.Is(fault, ErrUnicode) {
			return buf[:n], end, false, fault
		}
		i, n, err = end, n+utf8.EncodeRune(buf[n:], utf8.RuneError), fault
	}
}

// wordsRoom is how far Unquote goes on with unquoteWords before it tries blocks again. It is more than blockRoom.
const wordsRoom = 512

// maxShortBytes bounds the work that is lost on a string that turns out to be long.
const maxShortBytes = 512

// UnquoteShort decodes the string whose first character is at i into dst, any of which it may overwrite. It returns
// the text's length and the place after the closing quote, which is 0 if the string is malformed or may not fit.
// Unless ascii is set, the caller must check that s is UTF-8. Scanning first and then copying costs 12% on the workload "deep".
func UnquoteShort(dst []byte, s string, i int) (n, end int, ascii bool) {
	dst = dst[:min(len(dst), maxShortBytes)]
	var all uint64 // each word so far, and so their high bits
	for ; n <= len(dst)-8 && i+n <= len(s)-8; n += 8 {
		w := Word(s, i+n)
		binary.LittleEndian.PutUint64(dst[n:n+8], w)
		all |= w
		if flags := special(w); flags != 0 {
			n += firstFlagged(flags)
			if s[i+n] == '"' {
				return n, i + n + 1, all&highBits == 0
			}
			break
		}
	}
	written, end := unquoteWords(dst[n:], s, i+n)
	if ByteAt(s, end) != '"' {
		return 0, 0, false
	}
	return n + written, end + 1, false
}

// unquoteWords decodes a string from i on into dst, any of which it may overwrite. It stops
// at the closing quote, at a fault, or near the end of dst.
func unquoteWords(dst []byte, s string, i int) (n, end int) {
	for uint(i) < uint(len(s)) && n <= len(dst)-8 {
		c := s[i]
		switch {
		case c == '"' || c < ' ':
			return n, i
		case c != '\\' && i > len(s)-8:
			dst[n] = c
			i, n = i+1, n+1
		case c != '\\':
			w := Word(s, i)
			binary.LittleEndian.PutUint64(dst[n:n+8], w)
			plain := firstFlagged(special(w))
			i, n = i+plain, n+plain
		case unescaped[ByteAt(s, i+1)] != 0:
			dst[n] = unescaped[s[i+1]]
			i, n = i+2, n+1
		case ByteAt(s, i+1) == '/':
			dst[n] = '/'
			i, n = i+2, n+1
		default:
			written, next := unescapeUnits(dst[n:], s, i)
			if written == 0 {
				return n, i
			}
			i, n = next, n+written
		}
	}
	return n, i
}

const unitBytes = len(`\u0000`)

// unescapeUnits decodes the \u escapes from i on, and the single spaces between them, while they are valid and
// fit in dst. Text in other scripts is made of such runs. Taking one escape at a time costs 230% on the workload "escapes".
func unescapeUnits(dst []byte, s string, i int) (n, end int) {
	for i >= 0 && i <= len(s)-unitBytes && n <= len(dst)-8 {
		unit, out := s[i:i+unitBytes], dst[n:n+8]
		r := unitValue(unit)
		switch {
		case r < 0:
			if unit[0] != ' ' || unit[1] != '\\' {
				return n, i
			}
			out[0] = ' '
			i, n = i+1, n+1
			continue
		case r < 0x80:
			out[0] = byte(r)
			n++
		case r < 0x800:
			out[0], out[1] = 0xc0|byte(r>>6), 0x80|byte(r)&0x3f
			n += 2
		case !utf16.IsSurrogate(r):
			out[0], out[1], out[2] = 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f
			n += 3
		default:
			if i+2*unitBytes > len(s) {
				return n, i
			}
			r = utf16.DecodeRune(r, unitValue(s[i+unitBytes:]))
			if r == utf8.RuneError {
				return n, i
			}
			out[0], out[1], out[2], out[3] = 0xf0|byte(r>>18), 0x80|byte(r>>12)&0x3f, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f
			i, n = i+unitBytes, n+4
		}
		i += unitBytes
	}
	return n, i
}

// unitValue is negative unless s, which has at least unitBytes, starts with a \u escape.
func unitValue(s string) rune {
	if s[:2] != `\u` {
		return -1
	}
	return hexValue[s[2]]<<12 | hexValue[s[3]]<<8 | hexValue[s[4]]<<4 | hexValue[s[5]]
}

// escapeFault says what is wrong with the escape at i, and where reading ends or goes on.
func escapeFault(s string, i int) (end int, err error) {
	if s[i+1] != 'u' {
		return i, ErrEscape
	}
	for _, c := range []byte(s[i+2 : min(i+unitBytes, len(s))]) {
		if hexValue[c] < 0 {
			return i, ErrEscape
		}
	}
	if i+unitBytes > len(s) {
		return len(s), ErrCutOff
	}
	return i + unitBytes, ErrUnicode // half of a surrogate pair
}

const hexDigits = "0123456789abcdef"

var hexValue = func() (values [256]rune) {
	for c := range values {
		values[c] = -1
	}
	for i := range rune(16) {
		values[hexDigits[i]], values["0123456789ABCDEF"[i]] = i, i
	}
	return values
}()

// CountCharacters is utf8.RuneCountInString for valid text. It counts, a word at a time, the bytes that continue no character.
func CountCharacters(s string) int {
	continuing := func(w uint64) int { return bits.OnesCount64(w &^ (w << 1) & highBits) }
	n := len(s)
	for ; len(s) >= 8; s = s[8:] {
		n -= continuing(Word(s, 0))
	}
	return n - continuing(shortWord(s))
}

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
