package docparse

import (
	"regexp"
	"strings"
)

var (
	// In lower case it must open a clause: "if unset it defaults to 10" has a condition.
	defaultsTo = regexp.MustCompile(`(?:\bDefaults|(?:^|[.,;(\n])\s*(?i:defaults))\s+(?i:to):?\s+`)
	quotedText = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"?|\B'[^']*'|` + "`[^`]*`")
	// sentenceBreak shows that more follows the value.
	sentenceBreak = regexp.MustCompile(`[.!?]\s|\n`)
)

// StatedDefault finds a closing "Defaults to X." in text, and returns X as it
// is written, with its quotes or backquotes. Curled quotes are straightened.
// X may be prose ("the caller's city"): whether it is a literal is for the
// caller to judge.
func StatedDefault(text string) (literal string, ok bool) {
	matches := defaultsTo.FindAllStringIndex(text, -1)
	if matches == nil {
		return "", false
	}
	start, end := matches[len(matches)-1][0], matches[len(matches)-1][1]
	literal = strings.TrimSuffix(strings.TrimSpace(text[end:]), ".")
	if strings.HasPrefix(text[start:], "(") || strings.HasSuffix(text[:start], "(") {
		literal = strings.TrimSuffix(strings.TrimSuffix(literal, ")"), ".")
	}
	literal = uncurl(strings.TrimSpace(literal))
	if inner, opened := strings.CutPrefix(literal, "“"); opened {
		if inner, closed := strings.CutSuffix(inner, "”"); closed {
			literal = `"` + inner + `"`
		}
	}
	if literal == "" || sentenceBreak.MatchString(quotedText.ReplaceAllString(literal, "x")) {
		return "", false
	}
	return literal, true
}
