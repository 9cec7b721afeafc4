package schema

import (
	"sync"
	"unicode"
	"unicode/utf8"
)

// A foldIndex finds strings in any letter case, as strings.EqualFold compares them. It is built on first use.
// It maps a folded string to its index, or to -1 if several strings fold to it.
// Calling EqualFold on each string instead makes case repair in a 2,000-value enum hundreds of times slower.
type foldIndex func() map[string]int32

func newFoldIndex(texts []string) foldIndex {
	return sync.OnceValue(func() map[string]int32 {
		indexes := make(map[string]int32, len(texts))
		for i, s := range texts {
			key := string(appendFolded(nil, s))
			earlier, taken := indexes[key]
			if !taken {
				indexes[key] = int32(i)
			} else if earlier >= 0 && texts[earlier] != s {
				indexes[key] = -1
			}
		}
		return indexes
	})
}

// find returns the index of the one string that folds to s. It is -1 if there is none, or several.
func (x foldIndex) find(s string) (index int, found bool) {
	if x == nil {
		return -1, false
	}
	var buf [64]byte
	at, found := x()[string(appendFolded(buf[:0], s))]
	if !found {
		return -1, false
	}
	return int(at), true
}

// appendFolded appends s with each letter in the case that has the lowest code point.
func appendFolded(dst []byte, s string) []byte {
	for _, c := range s {
		if 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		} else if c >= utf8.RuneSelf {
			least := c
			for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
				least = min(least, other)
			}
			c = least
		}
		dst = utf8.AppendRune(dst, c)
	}
	return dst
}
