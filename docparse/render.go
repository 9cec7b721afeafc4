package docparse

import (
	"regexp"
	"slices"
	"strings"
)

// ownLine matches what is never the rest of a wrapped line, lists apart: link
// definitions, Sphinx fields, table rows, rules and doctest prompts.
var ownLine = regexp.MustCompile(`^(?:\[[^\]]*\]:\s|:\w[\w ]*:(?:\s|$)|\|.*\|$|[-=]{3,}$|>>>)`)

// render joins wrapped lines, and keeps paragraphs, lists and code.
func render(lines []line) string {
	var out strings.Builder
	for len(lines) > 0 {
		n := 1
		for n < len(lines) && wraps(lines[n-1], lines[n]) {
			n++
		}
		first := lines[0]
		if out.Len() > 0 {
			out.WriteByte('\n')
			if first.gap {
				out.WriteByte('\n')
			}
		}
		if first.code || first.fenced {
			out.WriteString(first.indent + first.text)
		} else {
			words := make([]string, n)
			for i, l := range lines[:n] {
				words[i] = l.text
			}
			out.WriteString(plainLinks(uncurl(strings.Join(words, " "))))
		}
		lines = lines[n:]
	}
	return out.String()
}

// wraps reports whether next goes on with the text of prev.
func wraps(prev, next line) bool {
	startsLine := next.gap || next.apart || next.code || next.fenced || isItem(next.text) || ownLine.MatchString(next.text)
	endsLine := prev.code || prev.fenced || strings.HasPrefix(prev.text, ">>>") || isRule(prev.text)
	if startsLine || endsLine {
		return false
	}
	h, ok := parseHeading(next)
	return !ok || !h.kind.isProse() || !startsUpper(next.text)
}

// hasHangingIndent reports whether all of lines is one text whose later lines
// are indented, as they are in a block comment that starts on its opening line.
func hasHangingIndent(lines []line) bool {
	if len(lines) < 2 || slices.ContainsFunc(lines[1:], func(l line) bool { return !l.code }) {
		return false
	}
	first := lines[0]
	return first.code || !endsSentence(first.text) && !strings.HasSuffix(first.text, ":")
}

// hang turns the indented lines under first, which gofmt takes for code, back
// into the rest of its text. Only what a blank line and further indentation set
// off stays code.
func hang(first line, rest []line) []line {
	lines := slices.Concat([]line{first}, rest)
	lines[0].code = false
	inExample := false
	for i := 1; i < len(lines); i++ {
		l := &lines[i]
		if !l.code {
			continue
		}
		if i == 1 && !first.code || i > 1 && !rest[i-2].code {
			l.gap = false // gofmt added this blank line
		}
		inExample = l.deeperThan(rest[0]) && rest[0].code && (inExample || l.gap && !isItem(l.text))
		l.code = inExample
		if inExample {
			l.indent = l.indent[len(rest[0].indent):]
		}
	}
	if first.text == "" {
		return lines[1:]
	}
	return lines
}
