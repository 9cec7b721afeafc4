package docparse

import (
	"regexp"
	"strings"
)

const quotation = `"(?:[^"\\]|\\.)*"|'[^']*'|` + "`[^`]*`"

var (
	// In lower case it must open a clause: "if unset it defaults to 10" has a condition.
	defaultsTo = regexp.MustCompile(`(?:\bDefaults|(?:^|[.,;(\n。，；（])\s*(?i:defaults))\s+(?i:to)(?:[:：]?\s+|：)|` +
		`(?:^|[.,;\n。，；])\s*(?i:default)\s*[:：]\s*`)
	// asideDefault matches "(default: 20)", also with limits beside it: "(1-100, default 20)", "(default: 20, max: 100)".
	asideDefault = regexp.MustCompile(`[(（\[](?:[^()（）\[\]]{0,40}[,;，；]\s*)?(?i:defaults?)(?:\s+(?:to|is)\s|\s*[:：=]|\s)\s*` +
		`(` + quotation + `|\[[^\[\]]*\]|[^\s,;()（）\[\]，；]+?)\.?(?:[,;，；]\s*(?i:max|min|range)[^()（）]*)?[)）\]]`)
	quotedText = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"?|\B'[^']*'|` + "`[^`]*`")
	// sentenceBreak shows that more follows the value.
	sentenceBreak = regexp.MustCompile(`[.!?]\s|[\n。]`)
)

// StatedDefault finds a closing "Defaults to X." or "Default: X" in text, or a
// lone "(default: X)" anywhere in it. It returns X as it is written, with its
// quotes or backquotes. Curled quotes are straightened. X may be prose ("the
// caller's city"): whether it is a literal is for the caller to judge.
func StatedDefault(text string) (literal string, ok bool) {
	if asides := asideDefault.FindAllStringSubmatch(text, 2); len(asides) == 1 {
		return straightLiteral(asides[0][1]), true
	}
	matches := defaultsTo.FindAllStringIndex(text, -1)
	if matches == nil {
		return "", false
	}
	start, end := matches[len(matches)-1][0], matches[len(matches)-1][1]
	literal = trimStop(text[end:])
	if strings.HasPrefix(text[start:], "(") || strings.HasSuffix(text[:start], "(") {
		literal = trimStop(strings.TrimSuffix(literal, ")"))
	}
	literal = straightLiteral(literal)
	if literal == "" || sentenceBreak.MatchString(quotedText.ReplaceAllString(literal, "x")) {
		return "", false
	}
	return literal, true
}

func trimStop(s string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(s), "."), "。")
}

// straightLiteral gives a literal straight quotes.
func straightLiteral(literal string) string {
	literal = uncurl(strings.TrimSpace(literal))
	inner, opened := strings.CutPrefix(literal, "“")
	inner, closed := strings.CutSuffix(inner, "”")
	if opened && closed {
		return `"` + inner + `"`
	}
	return literal
}
