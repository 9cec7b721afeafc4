package docparse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A parser sorts the lines of a comment into the parts of a Doc. Each method
// that takes a line's index returns the index of the first line it left unread.
type parser struct {
	lines  []line
	params nameSet

	doc         Doc
	prose       []line
	proseEnd    int // where the last run of prose ended
	returns     []string
	returnTypes []string
	types       []Param        // ":type" fields
	seen        map[string]int // index into doc.Params by name
}

func (p *parser) parse() *Doc {
	for i := 0; i < len(p.lines); {
		i = p.block(i)
	}
	p.applyTypes()
	p.doc.Description = render(p.prose)
	p.doc.Returns = strings.Join(p.returns, "\n\n")
	p.doc.ReturnType = strings.Join(p.returnTypes, ", ")
	slices.SortStableFunc(p.doc.Problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	doc := p.doc
	return &doc
}

func (p *parser) block(i int) int {
	l := p.lines[i]
	if l.atMargin() && isField(l) {
		return p.field(i)
	}
	if h, ok := headingAt(p.lines, i); ok {
		return p.section(i, h)
	}
	if isItem(l.text) && !l.code && !l.fenced {
		return p.list(i)
	}
	return p.keep(i, p.lines[i:i+1])
}

// keep adds to the description the lines that stand for those from i on.
func (p *parser) keep(i int, lines []line) int {
	start := len(p.prose)
	p.prose = append(p.prose, lines...)
	if i != p.proseEnd {
		p.prose[start].gap = true
	}
	p.proseEnd = i + len(lines)
	return p.proseEnd
}

// reject reports lines that cannot be read, and leaves them in the description.
func (p *parser) reject(lines []line, message string) {
	p.problem(lines[0].source, message)
	lines = hang(lines[0], lines[1:])
	lines[0].gap = true
	p.prose = append(p.prose, lines...)
}

func (p *parser) problem(source int, message string) {
	p.doc.Problems = append(p.doc.Problems, Problem{Line: source, Message: message})
}

// excerpt quotes the start of some text for a message.
func excerpt(text string) string { return fmt.Sprintf("%.60q", text) }

// list reads a list that has no heading.
func (p *parser) list(i int) int {
	end := i + 1
	for ; end < len(p.lines); end++ {
		l := p.lines[end]
		if l.code || l.fenced || l.atMargin() && !isItem(l.text) && (l.gap || p.startsSection(end)) {
			break
		}
	}
	entries := splitEntries(p.lines[i:end], p.params)
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.item && p.params.hasAny(e.names...) }) {
		return p.keep(i, p.lines[i:end])
	}
	for _, e := range entries {
		if e.named() {
			p.addParams(e.params())
		} else {
			p.keep(i, e.lines)
		}
		i += len(e.lines)
	}
	return end
}

func (p *parser) addParams(params []Param) {
	for _, param := range params {
		if _, twice := p.seen[param.Name]; twice {
			p.problem(param.Line, "parameter "+excerpt(param.Name)+" is documented twice")
			continue
		}
		p.seen[param.Name] = len(p.doc.Params)
		p.doc.Params = append(p.doc.Params, param)
	}
}

func (p *parser) addError(e *entry) {
	if !e.named() {
		e.names = []string{""}
	}
	p.doc.Errors = append(p.doc.Errors, e.params()...)
}

func (p *parser) addReturns(body []line) {
	if len(body) == 0 {
		return
	}
	text := hang(body[0], body[1:])
	at := 0
	for _, e := range splitEntries(body, nil) {
		if e.named() {
			p.doc.Results = append(p.doc.Results, e.params()...)
			text[at].apart = true
		}
		at += len(e.lines)
	}
	p.returns = append(p.returns, render(text))
}
