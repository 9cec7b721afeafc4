package schema

import (
	"sync"
	"unicode"
	"unicode/utf8"
)

// A foldIndex finds strings in any letter case, as strings.EqualFold compares them. It is built on first use.
type foldIndex func() map[string]int32

func newFoldIndex(texts []string) foldIndex {
	return sync.OnceValue(func() map[string]int32 {
		places := make(map[string]int32, len(texts))
		for i, s := range texts {
			key := string(appendFolded(nil, s))
			if earlier, taken := places[key]; !taken {
				places[key] = int32(i)
			} else if earlier >= 0 && texts[earlier] != s {
				places[key] = -1
			}
		}
		return places
	})
}

// find returns the place of the one string that folds to s. It is -1 if there is none, or several.
func (x foldIndex) find(s string) (place int, found bool) {
	var buf [64]byte
	at, found := x()[string(appendFolded(buf[:0], s))]
	if !found {
		return -1, false
	}
	return int(at), true
}

// appendFolded appends s with each letter as the least of its cases.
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
