package jsontext

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

var escaped = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendString appends s as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(dst []byte, s string) []byte {
	// Short ASCII is written from its two ends.
	if w := Spare(dst); w != nil && IsBrief(s) {
		if brief := BriefOf(s); brief.isPlain() {
			w[0], w[(len(s)+1)&31] = '"', '"'
			brief.Put((*[32]byte)(w[1:]), len(s))
			return dst[:len(dst)+len(s)+len(`""`)]
		}
	}
	return appendEscaped(dst, s)
}

// appendEscaped copies s a word at a time, and checks its UTF-8 afterwards if it is not all ASCII.
func appendEscaped(dst []byte, s string) []byte {
	const spare = 16 // for a whole word after the longest escape
	start := len(dst)
	dst = append(slices.Grow(dst, len(s)+spare), '"')
	var all uint64 // each word so far, and so their high bits
	for i := 0; i < len(s); {
		n := len(dst)
		if cap(dst)-n < spare {
			dst = slices.Grow(dst, len(s)-i+spare)
		}
		var w uint64
		switch last := len(s) - 8; {
		case i <= last:
			w = Word(s, i)
		case last >= 0:
			w = Word(s, last) >> (8 * (i - last) & 63) // zeros follow the end, and count as special
		default:
			w = shortWord(s[i:])
		}
		all |= w
		binary.LittleEndian.PutUint64(dst[n:n+8], w)
		flags := special(w)
		if flags == 0 {
			dst, i = dst[:n+8], i+8
			continue
		}
		plain := firstFlagged(flags)
		dst, i = dst[:n+plain], i+plain
		if i == len(s) {
			break
		}
		c := s[i]
		i++
		if letter := escaped[c]; letter != 0 {
			dst = append(dst, '\\', letter)
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&15])
		}
	}
	if all&highBits != 0 && !ValidUTF8(s) {
		return appendEscaped(dst[:start], replaceInvalid(s))
	}
	return append(dst, '"')
}

// shortWord is Word for fewer than eight bytes, with zeros after them.
func shortWord(s string) (w uint64) {
	for i := len(s) - 1; i >= 0; i-- {
		w = w<<8 | uint64(s[i])
	}
	return w
}

// replaceInvalid puts U+FFFD for each byte that is not UTF-8, as encoding/json does.
func replaceInvalid(s string) string {
	valid := make([]byte, 0, len(s))
	for _, r := range s {
		valid = utf8.AppendRune(valid, r)
	}
	return View(valid)
}

// Quote returns s as a JSON string.
func Quote(s string) string { return string(AppendString(nil, s)) }
