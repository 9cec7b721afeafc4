package docparse

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func startsUpper(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r)
}

func endsSentence(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return strings.ContainsRune(".!?。", r)
}

var listMarker = regexp.MustCompile(`^(?:[-*+•]|[0-9]+[.)])[ \t]+`)

// cutMarker removes a list item's bullet or number.
func cutMarker(text string) (rest string, isItem bool) {
	marker := listMarker.FindString(text)
	return text[len(marker):], marker != ""
}

func isItem(text string) bool { return listMarker.MatchString(text) }

// curls matches a true quotation, or else one curled quote.
var curls = regexp.MustCompile(`“[^“”\s](?:[^“”]*[^“”\s])?”|„[^„“”]*[“”]|“[^“”]*“|[“”]`)

var straighten = strings.NewReplacer("“", "``", "”", "''")

// uncurl gives back the doubled quotes that gofmt curls. A pair around some
// text is kept, since that is how people type a quotation.
func uncurl(text string) string {
	return curls.ReplaceAllStringFunc(text, func(s string) string {
		if strings.HasPrefix(s, "„") || strings.HasPrefix(s, "“") && strings.HasSuffix(s, "”") {
			return s
		}
		return straighten.Replace(s)
	})
}

// topLevel returns the index of the first sep outside brackets, or -1.
func topLevel(s string, sep byte) int {
	depth := 0
	for i := range len(s) {
		switch c := s[i]; {
		case c == sep && depth == 0:
			return i
		case c == '(' || c == '[' || c == '{':
			depth++
		case (c == ')' || c == ']' || c == '}') && depth > 0:
			depth--
		}
	}
	return -1
}
