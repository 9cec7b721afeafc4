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
	return strings.ContainsRune(".!?。！？", r)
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

// narrow returns the ASCII form of the full-width punctuation that labels and headings use.
func narrow(r rune) rune {
	switch r {
	case '：':
		return ':'
	case '，', '、':
		return ','
	case '（':
		return '('
	case '）':
		return ')'
	}
	return r
}

// nest returns the depth of brackets after r.
func nest(depth int, r rune) int {
	switch narrow(r) {
	case '(', '[', '{':
		return depth + 1
	case ')', ']', '}':
		return max(depth-1, 0)
	}
	return depth
}

// cutTopLevel cuts s around the first sep outside brackets, in either width.
func cutTopLevel(s string, sep rune) (before, after string, found bool) {
	depth := 0
	for i, r := range s {
		if narrow(r) == sep && depth == 0 {
			return s[:i], s[i+utf8.RuneLen(r):], true
		}
		depth = nest(depth, r)
	}
	return s, "", false
}

// isUnclosed reports whether s ends inside brackets.
func isUnclosed(s string) bool {
	depth := 0
	for _, r := range s {
		depth = nest(depth, r)
	}
	return depth > 0
}
