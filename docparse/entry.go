package docparse

import (
	"regexp"
	"strings"
)

// A label is the part of an entry before its text: "a, b (int, optional)".
type label struct {
	names    []string
	typ      string
	optional bool
}

var namePattern = regexp.MustCompile(`^[\pL_$@][\pL\pM\pN_$.\-]*(?:\[\][\pL\pN_.\-]*)*$`)

// bareName strips a name of markup and of the signs for a variadic.
func bareName(s string) (string, bool) {
	name := strings.Trim(s, " \t`\"'“”*\\.")
	return name, namePattern.MatchString(name)
}

func parseLabel(s string) (label, bool) {
	var l label
	s = strings.TrimSpace(s)
	if open := strings.IndexByte(s, '('); open >= 0 {
		inner, closed := strings.CutSuffix(s[open+1:], ")")
		if !closed {
			return label{}, false
		}
		l.typ, l.optional = parseType(inner)
		s = s[:open]
	}
	for part := range strings.SplitSeq(s, ",") {
		name, ok := bareName(part)
		if !ok {
			return label{}, false
		}
		l.names = append(l.names, name)
	}
	return l, true
}

// parseType takes the word "optional" out of "int, optional".
func parseType(s string) (typ string, optional bool) {
	var kept []string
	for s != "" {
		part := s
		if i := topLevel(s, ','); i >= 0 {
			part, s = s[:i], s[i+1:]
		} else {
			s = ""
		}
		if part = strings.TrimSpace(part); strings.EqualFold(strings.TrimSuffix(part, "."), "optional") {
			optional = true
		} else if part != "" {
			kept = append(kept, part)
		}
	}
	return uncurl(strings.Join(kept, ", ")), optional
}

// cutLabel splits "name: text" at the first colon outside brackets. In a list
// or a section it may also be "name - text".
func cutLabel(s string) (l label, text string, ok bool) {
	if i := topLevel(s, ':'); i >= 0 && !strings.HasPrefix(s[i:], "://") {
		text = s[i+1:]
		if strings.HasPrefix(s, "**") && strings.HasPrefix(text, "** ") {
			text = text[len("**"):]
		}
		if l, ok = parseLabel(s[:i]); ok {
			return l, strings.TrimSpace(text), true
		}
	}
	if before, after, found := strings.Cut(s, " - "); found {
		l, ok = parseLabel(before)
		return l, strings.TrimSpace(after), ok
	}
	return label{}, "", false
}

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
		params[i] = Param{Name: name, Type: e.typ, Description: description, Optional: e.optional, Line: e.lines[0].source}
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
		return !ragged && (e.named() || e.item || !next.named())
	case next.item:
		// gofmt flattens a nested list, so only the names tell it from the outer one.
		nested := e.named() && (e.opensList || !e.item)
		return nested && !isParam && (params != nil || !next.named())
	case next.named():
		return false
	}
	word, _, _ := strings.Cut(l.text, " ")
	lacksColon := params.hasAny(word) && endsSentence(e.lines[len(e.lines)-1].text)
	return !l.gap && !lacksColon
}
