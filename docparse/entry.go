package docparse

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// An entry is a run of lines in a section. One without names is stray text.
type entry struct {
	label
	text      string // the first line, after the label
	lines     []line
	item      bool // starts with a list marker
	opensList bool // some line of its text ends in a colon
}

func newEntry(l line) entry {
	e := entry{lines: []line{l}}
	e.text, e.item = cutMarker(l.text)
	if lab, text, ok := cutLabel(e.text); ok && !l.fenced {
		e.label, e.text = lab, text
	}
	e.opensList = strings.HasSuffix(e.text, ":")
	return e
}

func (l label) named() bool { return len(l.names) > 0 }

func (e *entry) description() string {
	return render(hang(e.lines[0].withText(e.text), e.lines[1:]))
}

// params gives one Param for each name.
func (e *entry) params() []Param {
	param := Param{Type: e.typ, Description: e.description(), Optional: e.optional, Default: e.value, Line: e.lines[0].source}
	var params []Param
	for _, name := range e.names {
		param.Name = name
		params = append(params, param)
	}
	return params
}

// A nameSet reports whether a name is a parameter's. It is nil where that is not known.
type nameSet func(name string) bool

func (s nameSet) hasAny(names ...string) bool { return s != nil && slices.ContainsFunc(names, s) }

func splitEntries(lines []line, params nameSet) []entry {
	var entries []entry
	for _, l := range lines {
		next := newEntry(l)
		if n := len(entries); n > 0 && entries[n-1].continuesWith(&next, params) {
			last := &entries[n-1]
			last.lines = append(last.lines, l)
			last.opensList = last.opensList || strings.HasSuffix(l.text, ":")
		} else {
			entries = append(entries, next)
		}
	}
	return entries
}

// continuesWith reports whether next, of one line, is more of e's text.
func (e *entry) continuesWith(next *entry, params nameSet) bool {
	first, l := e.lines[0], next.lines[0]
	isParam := params.hasAny(next.names...)
	// gofmt indents only some of the items of a list typed at the margin.
	sibling := e.item && next.item && !l.code
	switch {
	case l.fenced:
		return true
	case l.deeperThan(first) && !sibling:
		offByOneSpace := isParam && l.indent == first.indent+" "
		// gofmt indents a line that ends in a backslash, as a wrapped type does.
		wrapsType := isParam && strings.HasSuffix(l.text, `, \`)
		return !offByOneSpace && !wrapsType && (e.named() || e.item || !next.named())
	case next.item:
		// gofmt flattens a nested list, so only the names tell it from the outer one.
		nested := e.named() && (e.opensList || !e.item)
		return nested && !isParam && (params != nil || !next.named())
	case next.named():
		// Chinese and Japanese have no spaces, so any clause before a colon looks like a name.
		return !isParam && !l.gap && next.names[0][0] >= utf8.RuneSelf && strings.Contains(l.text, "：")
	}
	word, _, _ := strings.Cut(l.text, " ")
	lacksColon := params.hasAny(word) && endsSentence(e.lines[len(e.lines)-1].text)
	return !l.gap && !lacksColon
}
