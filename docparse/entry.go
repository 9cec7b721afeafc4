package docparse

import (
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
	rest, item := cutMarker(l.text)
	e := entry{text: rest, item: item}
	if lab, text, ok := cutLabel(rest); ok && !l.fenced {
		e.label, e.text = lab, text
	}
	e.opensList = strings.HasSuffix(e.text, ":")
	e.lines = []line{l}
	return e
}

func (e *entry) named() bool { return len(e.names) > 0 }

func (e *entry) description() string {
	first := e.lines[0]
	first.text = e.text
	return render(hang(first, e.lines[1:]))
}

// params gives one Param for each name.
func (e *entry) params() []Param {
	description := e.description()
	params := make([]Param, len(e.names))
	for i, name := range e.names {
		params[i] = Param{Name: name, Type: e.typ, Description: description, Optional: e.optional, Default: e.value, Line: e.lines[0].source}
	}
	return params
}

// A nameSet reports whether a name is a parameter's. It is nil where that is not known.
type nameSet func(name string) bool

func (s nameSet) hasAny(names ...string) bool {
	for _, name := range names {
		if s != nil && s(name) {
			return true
		}
	}
	return false
}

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
		ragged := isParam && l.indent == first.indent+" "
		// gofmt indents a line that ends in a backslash, as a wrapped type does.
		wrapsType := isParam && strings.HasSuffix(l.text, `, \`)
		return !ragged && !wrapsType && (e.named() || e.item || !next.named())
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
