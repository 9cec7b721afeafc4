package docparse

import (
	"go/doc/comment"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A line is a non-blank line of a comment in gofmt's form.
type line struct {
	text   string
	indent string
	source int  // index into the caller's lines
	gap    bool // follows a blank line, which may be gofmt's own
	code   bool // in a code block; indent then starts with a tab
	fenced bool // in a ``` fence, or one of its two ends
	title  bool // a "# Heading"; text is without the "# "
	apart  bool // never joined to the line above
}

// withText returns l with other text.
func (l line) withText(text string) line {
	l.text = text
	return l
}

// atMargin reports whether l starts at the margin.
func (l line) atMargin() bool { return l.indent == "" }

// deeperThan reports whether l is indented further than other. Tabs and spaces
// have no agreed width, so neither is deeper than the other.
func (l line) deeperThan(other line) bool {
	return len(l.indent) > len(other.indent) && strings.HasPrefix(l.indent, other.indent)
}

// maxRounds keeps the time linear. gofmt's output is not always its own fixed
// point, but it gets there in a few rounds.
const maxRounds = 16

// canonical formats a comment as gofmt does until nothing changes. The rest of
// this package reads only the result, so a comment means the same before and after gofmt.
func canonical(source []string) []line {
	texts := make([]string, len(source))
	for i, s := range source {
		texts[i] = strings.TrimPrefix(strings.ReplaceAll(s, "\r", ""), " ")
	}
	texts = formatFully(texts)
	// gofmt does not treat these as spaces, so they are replaced only after it has run.
	if slices.ContainsFunc(texts, func(s string) bool { return strings.ContainsAny(s, noBreakSpaces+wideSpace) }) {
		for i, s := range texts {
			texts[i] = plainSpaces(s)
		}
		texts = formatFully(texts)
	}

	var lines []line
	locate := locator(source)
	for i, s := range texts {
		text := strings.TrimSpace(s)
		if text == "" {
			continue
		}
		l := line{
			text:   text,
			indent: s[:len(s)-len(strings.TrimLeft(s, " \t"))],
			source: locate(text),
			gap:    i == 0 || texts[i-1] == "",
			code:   s[0] == '\t',
		}
		if rest, ok := strings.CutPrefix(s, "# "); ok && l.gap && (i+1 == len(texts) || texts[i+1] == "") {
			// "# of items" is no heading.
			if _, known := sectionNamed(strings.TrimSuffix(rest, ":")); known || startsUpper(rest) {
				l.text, l.title = rest, true
			}
		}
		lines = append(lines, l)
	}
	markFences(lines)
	return lines
}

func formatFully(texts []string) []string {
	for range maxRounds {
		next := reformat(texts)
		if slices.Equal(next, texts) {
			break
		}
		texts = next
	}
	return texts
}

// Text that is pasted from a web page or typed with an input method has these.
const (
	noBreakSpaces = "\u00a0\u2007\u202f"
	wideSpace     = "\u3000"
)

// plainSpaces makes ordinary spaces of a line's no-break ones, and of the wide ones that indent it.
func plainSpaces(s string) string {
	s = strings.TrimPrefix(s, "\u00a0") // stands for the space after "//"
	s = strings.Map(func(r rune) rune {
		if strings.ContainsRune(noBreakSpaces, r) {
			return ' '
		}
		return r
	}, s)
	text := strings.TrimLeft(s, " \t"+wideSpace)
	return strings.ReplaceAll(s[:len(s)-len(text)], wideSpace, "  ") + text
}

// chainedURLs matches from a word's first "://" on. go/doc/comment takes
// quadratic time over a word with many, so the later ones are hidden from it.
var chainedURLs = regexp.MustCompile(`://\S*://\S*`)

// reformat is one round of gofmt.
func reformat(texts []string) []string {
	const scheme, hidden = "://", ":\x00//" // Go source holds no NUL
	text := chainedURLs.ReplaceAllStringFunc(strings.Join(texts, "\n"), func(s string) string {
		return scheme + strings.ReplaceAll(s[len(scheme):], scheme, hidden)
	})
	text = string(new(comment.Printer).Comment(new(comment.Parser).Parse(text + "\n")))
	var out []string
	for s := range strings.Lines(strings.ReplaceAll(text, hidden, scheme)) {
		out = append(out, strings.TrimRightFunc(s, unicode.IsSpace))
	}
	return out
}

// locator returns a function that, given the formatted lines in order, finds
// the source line of each. gofmt keeps a line's letters and digits.
func locator(source []string) func(text string) int {
	key := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !isWordRune(r) }), "")
	}
	unclaimed := map[string][]int{}
	for i, s := range source {
		if strings.TrimSpace(s) != "" {
			k := key(s)
			unclaimed[k] = append(unclaimed[k], i)
		}
	}
	last := 0
	return func(text string) int {
		if k := key(text); len(unclaimed[k]) > 0 {
			last = unclaimed[k][0]
			unclaimed[k] = unclaimed[k][1:]
		}
		return last
	}
}

// markFences marks Markdown code fences at the margin. One that is never
// closed is ordinary text.
func markFences(lines []line) {
	open := -1
	for i, l := range lines {
		switch {
		case !l.atMargin() || !strings.HasPrefix(l.text, "```") || strings.Count(l.text, "```") > 1:
		case open < 0:
			open = i
		default:
			for j := open; j <= i; j++ {
				lines[j].fenced = true
			}
			open = -1
		}
	}
}
