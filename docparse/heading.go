package docparse

import "strings"

type sectionKind int

const (
	paramSection sectionKind = iota
	returnSection
	errorSection
	noteSection
	exampleSection
)

// isProse reports whether the section stays in the description.
func (k sectionKind) isProse() bool { return k == noteSection || k == exampleSection }

func sectionNamed(name string) (sectionKind, bool) {
	switch strings.ToLower(strings.Trim(name, "* \t")) {
	case "args", "arg", "arguments", "argument", "parameters", "parameter", "params",
		"keyword args", "keyword arguments", "other parameters":
		return paramSection, true
	case "returns", "return", "yields", "return value", "return values":
		return returnSection, true
	case "raises", "errors", "throws":
		return errorSection, true
	case "note", "notes", "warning", "warnings", "caution", "attention", "important", "danger",
		"tip", "hint", "todo", "deprecated", "see also", "references":
		return noteSection, true
	case "example", "examples", "usage", "example usage":
		return exampleSection, true
	}
	return 0, false
}

// A heading is a line that has the form of a section's first.
type heading struct {
	kind   sectionKind
	name   string
	colon  bool
	inline string // the text after the colon
}

func parseHeading(l line) (heading, bool) {
	if l.fenced || isItem(l.text) {
		return heading{}, false
	}
	text := strings.TrimLeft(l.text, "#")
	name, inline, colon := cutTopLevel(text, ':')
	kind, ok := sectionNamed(name)
	if strings.HasPrefix(name, "**") {
		inline = strings.TrimPrefix(inline, "**")
	}
	h := heading{kind: kind, name: strings.Trim(name, "* \t"), colon: colon, inline: strings.TrimSpace(inline)}
	return h, ok
}

func isRule(text string) bool { return len(text) >= 3 && strings.Trim(text, "-=") == "" }

// underlined reports whether lines[i] has a rule under it, as NumPy's headings do.
func underlined(lines []line, i int) bool {
	return i+1 < len(lines) && !lines[i+1].gap && isRule(lines[i+1].text)
}

// headingAt tells a heading from wrapped prose that happens to look like one.
func headingAt(lines []line, i int) (heading, bool) {
	l := lines[i]
	h, ok := parseHeading(l)
	if !ok || !l.atMargin() {
		return h, false
	}
	if !h.colon {
		alone := l.gap && i+1 < len(lines) && (lines[i+1].gap || !lines[i+1].atMargin())
		return h, l.title || alone || underlined(lines, i) || l.text[0] == '#'
	}
	if i == 0 || l.gap || startsUpper(h.name) || endsSentence(lines[i-1].text) {
		return h, true
	}
	return h, h.inline == "" && (h.kind == paramSection || h.kind == returnSection)
}

// liftSections moves to the margin the sections and Sphinx fields that were
// typed indented, or that gofmt indented since their line ends in "{" or a backslash.
func liftSections(lines []line) []line {
	for i := 0; i < len(lines); {
		end := i
		for end < len(lines) && !lines[end].atMargin() {
			end++
		}
		if start := firstSection(lines[:end], i); start < end {
			margin := lines[start]
			for j := start; j < end; j++ {
				if l := &lines[j]; !l.deeperThan(margin) || isField(*l) {
					l.indent, l.code = "", false
				}
			}
		}
		i = end + 1
	}
	return lines
}

// firstSection finds where sections start in the indented lines[i:], or else
// returns len(lines).
func firstSection(lines []line, i int) int {
	introduced := false
	if i > 0 {
		above, ok := headingAt(lines, i-1)
		if ok && above.kind == exampleSection {
			return len(lines)
		}
		introduced = ok || strings.HasSuffix(lines[i-1].text, ":")
	}
	if i < len(lines) && !introduced {
		if h, ok := parseHeading(lines[i]); ok && h.colon && h.inline == "" && !h.kind.isProse() && startsUpper(h.name) {
			return i
		}
	}
	for i < len(lines) && !isField(lines[i]) {
		i++
	}
	return i
}
