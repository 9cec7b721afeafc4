package model

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits a Go name: GetHTTPStatus into Get, HTTP and Status, and userIDs
// into user and IDs.
func Words(name string) []string {
	var words []string
	for part := range strings.SplitSeq(name, "_") {
		runes, start := []rune(part), 0
		for i := 1; i < len(runes); i++ {
			if startsWord(runes, i, start) {
				words, start = append(words, string(runes[start:i])), i
			}
		}
		if start < len(runes) {
			words = append(words, string(runes[start:]))
		}
	}
	return words
}

// startsWord reports whether runes[i] starts a new word, after the one that began at start.
func startsWord(runes []rune, i, start int) bool {
	at := func(i int) rune {
		if i < len(runes) {
			return runes[i]
		}
		return 0
	}
	switch {
	case !unicode.IsUpper(runes[i]):
		return false
	case !unicode.IsUpper(runes[i-1]):
		return true
	case at(i+1) == 's' && !unicode.IsLower(at(i+2)) && !isWord(runes[i], i-start):
		return false // the plural of an initialism: IDs, URLsByHost
	case at(i+1) == 'v' && unicode.IsDigit(at(i+2)):
		return false // IPv4
	case i == start+1 && strings.HasPrefix(string(runes[start:]), "OAuth"):
		return false
	}
	return unicode.IsLower(at(i + 1))
}

// isWord reports whether a capital and an s, after an initialism of n letters,
// are the word Is or As, as in URLIsValid, and not the end of APIs or SLAs.
func isWord(capital rune, n int) bool { return n > 2 && (capital == 'I' || capital == 'A') }

// SnakeCase returns the name that a model knows a Go name by.
func SnakeCase(name string) string { return strings.ToLower(strings.Join(Words(name), "_")) }

// Capitalized returns name with its first letter in upper case.
func Capitalized(name string) string {
	_, size := utf8.DecodeRuneInString(name)
	return strings.ToUpper(name[:size]) + name[size:]
}
