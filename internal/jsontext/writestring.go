package jsontext

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
	"unsafe"
)

var escaped = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendString appends s as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(dst []byte, s string) []byte {
	out, ascii := AppendUnverified(dst, s)
	if ascii {
		return out
	}
	return RepairUTF8(out, len(dst))
}

// AppendUnverified is [AppendString] that leaves invalid UTF-8 as it is. Unless
// ascii is set, the caller must use [RepairUTF8], which it can do for many strings at once.
func AppendUnverified(dst []byte, s string) (_ []byte, ascii bool) {
	const spare = 16 // for a whole word after the longest escape
	dst = append(slices.Grow(dst, len(s)+spare), '"')
	ascii = true
	for i := 0; ; i++ {
		plain, runIsASCII := CopyPlain(dst[len(dst):cap(dst)], s[i:])
		dst, i = dst[:len(dst)+plain], i+plain
		ascii = ascii && runIsASCII
		if i == len(s) {
			return append(dst, '"'), ascii
		}
		dst = slices.Grow(dst, len(s)-i+spare)
		c := s[i]
		if letter := escaped[c]; letter != 0 {
			dst = append(dst, '\\', letter)
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&15])
		}
	}
}

// CopyPlain copies s up to its first byte that needs an escape, and returns how far that is. It may overwrite
// any of dst, which must be eight bytes longer than s. If ascii is set, all that it copied is ASCII.
func CopyPlain(dst []byte, s string) (n int, ascii bool) {
	to := unsafe.Pointer(unsafe.SliceData(dst[:len(s)+8]))
	if len(s) < 8 {
		w := shortWord(s) // zeros follow the end, and count as special
		storeWord(to, 0, w)
		return firstFlagged(special(w)), w&highBits == 0
	}
	from, last := unsafe.Pointer(unsafe.StringData(s)), len(s)-8
	var all uint64 // each word so far, and so their high bits
	for ; ; n += 16 {
		// Two words are taken at a time. At the end of s they overlap each other, or the ones before.
		i, j := min(n, last), min(n+8, last)
		a, b := loadWord(from, i), loadWord(from, j)
		storeWord(to, i, a)
		storeWord(to, j, b)
		all |= a | b
		inA, inB := special(a), special(b)
		switch {
		case inA != 0:
			return i + firstFlagged(inA), all&highBits == 0
		case inB != 0:
			return j + firstFlagged(inB), all&highBits == 0
		case j == last:
			return len(s), all&highBits == 0
		}
	}
}

// shortWord is Word for fewer than eight bytes, with zeros after them.
func shortWord(s string) (w uint64) {
	if b := ReadOnly(s); len(b) >= 4 {
		last := len(b) - 4 // the two halves may overlap
		return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[last:]))<<(8*last&63)
	}
	for i := len(s) - 1; i >= 0; i-- {
		w = w<<8 | uint64(s[i])
	}
	return w
}

// RepairUTF8 puts U+FFFD for each byte of b from start on that is not UTF-8, as encoding/json does.
func RepairUTF8(b []byte, start int) []byte {
	if ValidUTF8(View(b[start:])) {
		return b
	}
	invalid := string(b[start:])
	b = b[:start]
	for _, r := range invalid {
		b = utf8.AppendRune(b, r)
	}
	return b
}

// Quote returns s as a JSON string.
func Quote(s string) string { return string(AppendString(nil, s)) }
