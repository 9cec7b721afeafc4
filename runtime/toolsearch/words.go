package toolsearch

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// words splits a text into lower-case words. An identifier in camelCase gives its
// parts and itself, so that GitHub is found as "github" too.
func words(text string) []string {
	var all []string
	for field := range strings.FieldsFuncSeq(normalize(text), isSeparator) {
		for runes := []rune(field); len(runes) > 0; {
			unspaced := isUnspaced(runes[0])
			end := 1
			for end < len(runes) && isUnspaced(runes[end]) == unspaced {
				end++
			}
			if unspaced {
				all = appendCharacterPairs(all, runes[:end])
			} else {
				all = appendCamelCase(all, runes[:end])
			}
			runes = runes[end:]
		}
	}
	return all
}

// normalize drops accents, and gives full-width letters and the like their plain form.
func normalize(text string) string {
	dropAccent := func(r rune) rune {
		if 0x300 <= r && r <= 0x36F {
			return -1
		}
		return r
	}
	return norm.NFC.String(strings.Map(dropAccent, norm.NFKD.String(text)))
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

// Korean has spaces, but joins particles to its words.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// isUnspaced reports whether r is of a script that does not set its words apart.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' || unicode.In(r, unspacedScripts...))
}

// appendCharacterPairs stands in for a dictionary: each two neighbours may be a word, and so may one Han character.
func appendCharacterPairs(all []string, runes []rune) []string {
	for i, r := range runes {
		if len(runes) == 1 || unicode.Is(unicode.Han, r) {
			all = append(all, string(r))
		}
		if i > 0 {
			all = append(all, string(runes[i-1:i+1]))
		}
	}
	return all
}

func appendCamelCase(all []string, runes []rune) []string {
	start := 0
	for i := 1; i < len(runes); i++ {
		if startsPart(runes, i) {
			all = append(all, strings.ToLower(string(runes[start:i])))
			start = i
		}
	}
	if start > 0 {
		all = append(all, strings.ToLower(string(runes[start:])))
	}
	return append(all, strings.ToLower(string(runes)))
}

// startsPart finds the capitals that start Response in getResponse and HTTPResponse, but not the L of URLs.
func startsPart(runes []rune, i int) bool {
	if !unicode.IsUpper(runes[i]) {
		return false
	}
	if !unicode.IsUpper(runes[i-1]) {
		return true
	}
	rest := runes[i+1:]
	if len(rest) == 0 || !unicode.IsLower(rest[0]) {
		return false
	}
	isPlural := rest[0] == 's' && (len(rest) == 1 || !unicode.IsLower(rest[1]))
	return !isPlural
}
