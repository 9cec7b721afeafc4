// Package jsontext holds the lexical layer of JSON: white space, strings and
// exact decimal numbers. Its functions take a position and return the next, so
// that callers keep their own state and nothing is allocated.
package jsontext

import "math/bits"

// Strings are scanned eight bytes at a time, as a word. A byte is flagged by setting its high bit.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// Word returns the eight bytes of s at i, first byte lowest.
func Word(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// special flags the quotes, backslashes and control characters in w. Borrows
// can flag more bytes, but only after the first true one.
func special(w uint64) uint64 {
	// Flipping bit 1 moves the quote to 0x20, just above the control characters.
	return (((w ^ 0x02*lowBits) - 0x21*lowBits) | ((w ^ '\\'*lowBits) - lowBits)) &^ w & highBits
}

// notPlain is special that flags the bytes outside ASCII too. Its caller must mask the result with highBits.
func notPlain(w uint64) uint64 {
	return ((w ^ 0x02*lowBits) - 0x21*lowBits) | ((w ^ '\\'*lowBits) - lowBits) | w
}

func isSpecial(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

// firstFlagged returns the index of the lowest flagged byte.
func firstFlagged(flags uint64) int { return bits.TrailingZeros64(flags) >> 3 }

// PlainEnd returns the end of the run from i of ASCII that a string holds
// without escapes.
func PlainEnd(s string, i int) int {
	for ; i+8 <= len(s); i += 8 {
		if flags := notPlain(Word(s, i)) & highBits; flags != 0 {
			return i + firstFlagged(flags)
		}
	}
	for i < len(s) && s[i] < 0x80 && !isSpecial(s[i]) {
		i++
	}
	return i
}

// hasControl reports whether s has a control character.
func hasControl(s string) bool {
	// A byte is no control character if one of its top three bits is set. The sum carries two of them into the third.
	printable := func(w uint64) uint64 { return w&(0x60*lowBits) + 0x60*lowBits | w }
	for ; len(s) > 64; s = s[64:] {
		flags := printable(Word(s, 0)) & printable(Word(s, 8)) & printable(Word(s, 16)) & printable(Word(s, 24)) &
			printable(Word(s, 32)) & printable(Word(s, 40)) & printable(Word(s, 48)) & printable(Word(s, 56))
		if flags&highBits != highBits {
			return true
		}
	}
	for _, c := range []byte(s) {
		if c < ' ' {
			return true
		}
	}
	return false
}

// specialBits has a bit for each of the first 64 bytes of s that is special.
func specialBits(s string) uint64 {
	s = s[:64]
	return gather(Word(s, 0)) | gather(Word(s, 8))<<8 | gather(Word(s, 16))<<16 | gather(Word(s, 24))<<24 |
		gather(Word(s, 32))<<32 | gather(Word(s, 40))<<40 | gather(Word(s, 48))<<48 | gather(Word(s, 56))<<56
}

// gather returns a bit for each special byte of w, and for no other. The multiplication moves the eight flags into the top byte.
func gather(w uint64) uint64 {
	low := w &^ highBits // so that no sum carries into the next byte
	plain := ((low^0x02*lowBits)+0x5f*lowBits)&((low^'\\'*lowBits)+0x7f*lowBits) | w
	return (^plain & highBits) * 0x0002040810204081 >> 56
}

// SkipSpace returns the first position from i that is not white space.
func SkipSpace(s string, i int) int {
	const spaces = 1<<' ' | 1<<'\n' | 1<<'\t' | 1<<'\r'
	for uint(i) < uint(len(s)) && s[i] <= ' ' && uint64(spaces)>>s[i]&1 != 0 {
		i++
	}
	return i
}

// SkipIndent is SkipSpace where the space is likely to be a line break and an indent, which it passes a word at a time.
func SkipIndent(s string, i int) int {
	if ByteAt(s, i) == '\n' {
		for i++; i >= 0 && i <= len(s)-8; i += 8 {
			if others := Word(s, i) ^ ' '*lowBits; others != 0 {
				i += firstFlagged(others)
				break
			}
		}
	}
	return SkipSpace(s, i)
}

// NumberEnd returns the end of the number at i. Where there is none, end is
// the place that breaks the grammar.
func NumberEnd(s string, i int) (end int, ok bool) {
	if i < len(s) && s[i] == '-' {
		i++
	}
	if i < len(s) && s[i] == '0' {
		i++
		ok = i == len(s) || !IsDigit(s[i])
	} else {
		i, ok = digitsEnd(s, i)
	}
	if !ok {
		return i, false
	}
	if i < len(s) && s[i] == '.' {
		i, ok = digitsEnd(s, i+1)
		if !ok {
			return i, false
		}
	}
	if i < len(s) && Lower(s[i]) == 'e' {
		i++
		if i < len(s) && (s[i] == '+' || s[i] == '-') {
			i++
		}
		return digitsEnd(s, i)
	}
	return i, true
}

// IsNumber reports whether s is one JSON number and nothing else.
func IsNumber(s string) bool {
	end, ok := NumberEnd(s, 0)
	return ok && end == len(s)
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// Lower returns an ASCII letter in lower case.
func Lower(letter byte) byte { return letter | 0x20 }

func digitsEnd(s string, start int) (end int, ok bool) {
	end = start
	for end < len(s) && IsDigit(s[end]) {
		end++
	}
	return end, end > start
}
