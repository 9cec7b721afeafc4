package docparse

import (
	"slices"
	"strings"
)

// startsSection reports whether a field or a heading starts at i.
func (p *parser) startsSection(i int) bool {
	_, ok := headingAt(p.lines, i)
	return ok || p.lines[i].atMargin() && isField(p.lines[i])
}

// section reads the section whose heading is at i.
func (p *parser) section(i int, h heading) int {
	if h.kind.isProse() {
		return p.proseSection(i, h)
	}
	start := i + 1
	numpy := underlined(p.lines, i)
	if numpy {
		start++
	}
	if h.kind == paramSection && p.onlyTalksOfParams(h, start) {
		return p.keep(i, p.lines[i:start])
	}
	end := p.sectionEnd(start, h)
	body := withInline(p.lines[i].withText(h.inline), p.lines[start:end])

	switch h.kind {
	case returnSection:
		p.addReturns(body)
	case errorSection:
		for _, e := range splitEntries(body, nil) {
			p.addError(&e)
		}
	case paramSection:
		if len(body) != 1 || !isNone(body[0].text) {
			p.readParams(h, body, numpy)
		}
	}
	return end
}

// onlyTalksOfParams recognises "Parameters: see below", and a "# Parameters"
// chapter of ordinary documentation.
func (p *parser) onlyTalksOfParams(h heading, start int) bool {
	first := line{text: h.inline}
	if h.inline == "" {
		if h.colon || start == len(p.lines) || p.startsSection(start) {
			return false
		}
		first = p.lines[start]
	}
	e := newEntry(first)
	return first.atMargin() && !e.named() && !e.item && !isNone(first.text)
}

func isNone(text string) bool { return strings.EqualFold(strings.Trim(text, "-(). "), "none") }

// withInline puts the text from a heading's own line, if any, before the body.
func withInline(first line, body []line) []line {
	if first.text == "" {
		return body
	}
	lines := slices.Concat([]line{first}, body)
	if len(body) > 0 && body[0].code && newEntry(first).named() && newEntry(body[0]).named() {
		// The entries that follow are aligned with the first.
		lines[0].indent, lines[0].code = body[0].indent, true
		lines[1].gap = false
	}
	return lines
}

func (p *parser) readParams(h heading, body []line, numpy bool) {
	for _, e := range splitEntries(body, p.params) {
		if !e.named() {
			p.reject(e.lines, excerpt(e.lines[0].text)+" under "+h.name+` is not an entry: want "name: text"`)
			continue
		}
		if numpy && e.typ == "" && strings.HasSuffix(e.lines[0].text, " : "+e.text) {
			e.takeType()
		}
		p.addParams(e.params())
	}
}

// takeType reads the text after the colon as the type, as NumPy has it. It may be wrapped.
func (e *entry) takeType() {
	text, rest := e.text, e.lines[1:]
	for n := 1; n < maxTypeLines && len(rest) > 0; n++ {
		if !isUnclosed(text) && !strings.HasSuffix(text, ",") && !strings.HasSuffix(text, `\`) {
			break
		}
		text = strings.TrimRight(text, `\ `) + " " + rest[0].text
		rest = rest[1:]
	}
	names := e.names
	e.label = parseType(text)
	e.names, e.text, e.lines = names, "", slices.Concat(e.lines[:1], rest)
}

// sectionEnd finds the end of the body that starts at start. Indented lines
// always belong to it, so the question is which lines at the margin do.
func (p *parser) sectionEnd(start int, h heading) int {
	if start == len(p.lines) {
		return start
	}
	first := newEntry(p.lines[start])
	startsAtMargin := p.lines[start].atMargin()
	if h.inline != "" {
		first, startsAtMargin = newEntry(line{text: h.inline}), true
	}
	for i := start; i < len(p.lines); i++ {
		l := p.lines[i]
		if !l.atMargin() {
			continue
		}
		e := newEntry(l)
		if p.startsSection(i) && (!startsAtMargin || h.kind != paramSection || !p.isHeadingWordEntry(&e)) {
			return i
		}
		switch {
		case linkDefinition.MatchString(l.text) && l.gap: // gofmt moves these to the end
			return i
		case !l.gap, i == start && h.inline == "": // it goes on with the line above, or starts the body
		case l.title || l.fenced:
			return i
		case first.item && e.item && e.named(): // another item of the list
		case startsAtMargin && first.named() && e.named() &&
			(!startsUpper(l.text) || !p.lines[i-1].atMargin() || p.params.hasAny(e.names...)): // another entry at the margin
		default:
			return i
		}
	}
	return len(p.lines)
}

// isHeadingWordEntry tells a parameter called "note" or "args" from a heading.
func (p *parser) isHeadingWordEntry(e *entry) bool {
	if !e.named() || startsUpper(e.names[0]) {
		return false
	}
	if p.params != nil {
		return p.params.hasAny(e.names...)
	}
	kind, _ := sectionNamed(e.names[0])
	return e.text != "" && kind != returnSection && kind != errorSection
}

// proseSection keeps a note or an example in the description.
func (p *parser) proseSection(i int, h heading) int {
	end := i + 1
	if h.kind == exampleSection && h.inline == "" {
		// An example typed at the margin keeps its line breaks too.
		for end < len(p.lines) && p.lines[end].atMargin() && !p.lines[end].gap && !p.startsSection(end) {
			p.lines[end].apart = true
			end++
		}
	}
	for end < len(p.lines) && !p.lines[end].atMargin() {
		end++
	}
	lines := p.lines[i:end]
	if h.kind == noteSection && h.colon {
		lines = hang(lines[0], lines[1:])
	}
	return p.keep(i, lines)
}
