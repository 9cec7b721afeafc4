package paging

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/tokens"
)

// A selection is a part of a document: a range of one value's elements.
type selection struct {
	pointer    string
	value      int
	start, end int
	// fields, unless it is nil, has the only keys to keep of an object, or of each object in a list.
	fields map[string]bool
}

func (d *document) selectAll(pointer string, value int) selection {
	return selection{pointer: pointer, value: value, end: d.length(value)}
}

// selected yields the items or members in a selection.
func (d *document) selected(s selection) iter.Seq[child] {
	return func(yield func(child) bool) {
		for c := range d.children(s.value, s.start) {
			if c.position >= s.end {
				return
			}
			if s.fields != nil && d.isObject(s.value) && !s.fields[d.keyOf(c)] {
				continue
			}
			if !yield(c) {
				return
			}
		}
	}
}

// unit names a value's elements.
func (d *document) unit(value int) string {
	switch {
	case d.isObject(value):
		return "members"
	case d.isArray(value):
		return "items"
	case d.isString(value):
		return "characters"
	}
	return "digits"
}

// cost returns the tokens of the text from start to end, without the data of its
// files. It stops counting above limit, and then returns limit+1.
func (d *document) cost(start, end, limit int) int {
	total := 0
	add := func(text string) bool {
		estimate, ok := tokens.Within(text, limit-total)
		total += estimate
		return ok
	}
	for _, file := range d.filesIn(start, end) {
		if !add(d.text[start : file+1]) {
			return limit + 1
		}
		start = d.end(file) - 1
	}
	if !add(d.text[start:end]) {
		return limit + 1
	}
	return total
}

// fits reports whether text is within budget, without the data of its files.
func fits(text []byte, files []int, budget int) bool {
	if len(files) == 0 {
		return tokens.Fits(text, budget)
	}
	d := document{text: jsontext.View(text), files: files}
	return d.cost(0, len(text), budget) <= budget
}

func (d *document) filesIn(start, end int) []int {
	first, _ := slices.BinarySearch(d.files, start)
	last, _ := slices.BinarySearch(d.files, end)
	return d.files[first:last]
}

// An excerpt is as much of a selection as fits a budget, and a list of the rest.
type excerpt struct {
	doc     *document
	json    []byte
	files   []int    // the offsets of files' data in json
	omitted []string // a JSON object for each part that json lacks
	spent   int      // the tokens of json and omitted
	// longest is the value that has passed the highest limit. It was measured
	// to find its share, and need not be measured again before it is cut.
	longest overrun
}

// An overrun says that a value takes more than limit tokens.
type overrun struct{ value, limit int }

// costOf is [document.cost] for the value of a child.
func (e *excerpt) costOf(c child, limit int) int {
	if c.start == e.longest.value && limit <= e.longest.limit {
		return limit + 1
	}
	cost := e.doc.cost(c.start, c.end, limit)
	if cost > limit && limit > e.longest.limit {
		e.longest = overrun{c.start, limit}
	}
	return cost
}

const (
	// usefulTokens is the least that is worth showing of a value that must be cut.
	usefulTokens = 150
	// shortTokens is the size up to which a value takes less than the note that it was cut.
	shortTokens = 16
	// maxCutDepth bounds how far below a selection values are cut. A deeper one is left empty.
	maxCutDepth = 32
	// maxWholeDepth bounds the nesting of a value that is sent whole, so that a
	// message, which adds levels around it, stays within the limit on results.
	maxWholeDepth = 500
)

// newExcerpt always takes something of a selection that is not empty, or else
// points further into it, so that a reader who follows the omitted parts comes to an end.
func newExcerpt(d *document, s selection, budget int) *excerpt {
	e := &excerpt{doc: d}
	e.writeSelection(s, budget, 0)
	return e
}

// The write methods take a limit, which is what e.spent may come to. They pass it
// only where even an empty value and its note do.

func (e *excerpt) writeSelection(s selection, limit, depth int) {
	if !e.doc.isContainer(s.value) {
		e.writeCharacters(s, limit, depth)
		return
	}
	brackets := "[]"
	if e.doc.isObject(s.value) {
		brackets = "{}"
	}
	e.json = append(e.json, brackets[0])
	e.spent++
	if depth > maxCutDepth {
		e.omit(e.omission(s, s.start))
	} else if shares, ok := e.shareOut(s, max(limit-e.spent, 0)); ok {
		e.writeAllMembers(s, shares, depth)
	} else {
		e.writeLeading(s, limit, depth)
	}
	e.json = append(e.json, brackets[1])
}

// writeCharacters writes the start of a string. It writes the start of a number
// as a string too, since a number with fewer digits would be another number.
func (e *excerpt) writeCharacters(s selection, limit, depth int) {
	d := e.doc
	first, last := d.charOffset(s.value, s.start), d.charOffset(s.value, s.end)
	available := limit - e.spent - 1
	if !tokens.Fits(d.text[first:last], max(available, 0)) {
		available -= tokens.Estimate(e.omission(s, s.end))
		prefixEnd := first + len(tokens.Prefix(d.text[first:last], max(available, 0)))
		count := 0
		for at := charEnd(d.text, first); at <= prefixEnd; at = charEnd(d.text, at) {
			count++
		}
		count -= count % 4 // so that base64 stays valid
		if depth == 0 {
			count = max(count, 1)
		}
		last = d.charOffset(s.value, s.start+count)
		if s.start+count < s.end {
			e.omit(e.omission(s, s.start+count))
		}
	}
	e.json = append(e.json, '"')
	e.json = append(e.json, d.text[first:last]...)
	e.json = append(e.json, '"')
	e.spent += tokens.Estimate(d.text[first:last]) + 1
}

// A share is the tokens that one member may take, with its key.
type share struct {
	child
	tokens int
}

// shareOut divides a budget among all the selected members of an object: small
// ones get what they need, and large ones split the rest evenly. ok is false for a
// list, and for an object with too many members to show something of each.
func (e *excerpt) shareOut(s selection, budget int) (shares []share, ok bool) {
	d := e.doc
	if !d.isObject(s.value) {
		return nil, false
	}
	useful := min(usefulTokens, budget/2)
	var large []int
	spare := budget
	for c := range d.selected(s) {
		valueCost := d.cost(c.start, c.end, useful)
		if valueCost > useful {
			large = append(large, len(shares))
		}
		least := d.cost(c.key, c.start, spare) + valueCost + 1
		spare -= least
		if spare < 0 {
			return nil, false
		}
		shares = append(shares, share{c, least})
	}

	wanted := make([]int, len(shares))
	for _, i := range large {
		wanted[i] = e.costOf(shares[i].child, budget) - useful
	}
	slices.SortStableFunc(large, func(a, b int) int { return cmp.Compare(wanted[a], wanted[b]) })
	for served, i := range large {
		extra := min(wanted[i], spare/(len(large)-served))
		shares[i].tokens += extra
		spare -= extra
	}
	return shares, true
}

// writeAllMembers gives each member its share, and what those before it left unused.
func (e *excerpt) writeAllMembers(s selection, shares []share, depth int) {
	limit := e.spent
	for i, member := range shares {
		limit += member.tokens
		e.writeChild(s, member.child, i == 0, limit, depth)
	}
}

// writeLeading writes whole children until one does not fit. That one is cut if
// it comes first or would leave most of the budget unused, and is otherwise left out.
func (e *excerpt) writeLeading(s selection, limit, depth int) {
	limit -= tokens.Estimate(e.omission(s, s.end))
	halfway := (e.spent + limit) / 2
	isFirst := true
	for c := range e.doc.selected(s) {
		mustAdvance := isFirst && depth == 0
		available := limit - e.spent
		if !mustAdvance && available <= 0 {
			e.omit(e.omission(s, c.position))
			return
		}
		keyLimit := max(available/2, shortTokens)
		if e.doc.cost(c.key, c.start, keyLimit) > keyLimit {
			e.omitFromLongKey(s, c, mustAdvance)
			return
		}

		before := *e
		e.writeChild(s, c, isFirst, limit, depth)
		wasCut := len(e.omitted) > len(before.omitted)
		mayCut := isFirst || before.spent < halfway
		if !mustAdvance && (e.spent > limit || wasCut && !mayCut) {
			*e = before
			e.omit(e.omission(s, c.position))
			return
		}
		isFirst = false
	}
}

// omitFromLongKey leaves out the members from one whose key does not fit. If the
// next excerpt would start there again, it says where that key and its value are.
func (e *excerpt) omitFromLongKey(s selection, c child, mustAdvance bool) {
	next := c.position
	if mustAdvance {
		e.omit(`{"keyPointer":"` + offsetPointer(c.key) + `","pointer":"` + offsetPointer(c.start) + `"}`)
		next++
	}
	if next < s.end {
		e.omit(e.omission(s, next))
	}
}

func (e *excerpt) writeChild(parent selection, c child, isFirst bool, limit, depth int) {
	d := e.doc
	if !isFirst {
		e.json = append(e.json, ',')
	}
	e.copyText(c.key, c.start)
	e.spent += tokens.Estimate(d.text[c.key:c.start]) + 1

	filtered := parent.fields != nil && d.isArray(parent.value) && d.isObject(c.start)
	if !filtered {
		available := max(limit-e.spent, shortTokens)
		cost := e.costOf(c, available)
		if cost <= available && !d.isTooDeep(c) {
			e.copyText(c.start, c.end)
			e.spent += cost
			return
		}
	}
	s := d.selectAll(d.childPointer(parent.pointer, parent.value, c), c.start)
	if filtered {
		s.fields = parent.fields
	}
	e.writeSelection(s, limit, depth+1)
}

func (d *document) isTooDeep(c child) bool {
	if !d.isContainer(c.start) || c.end-c.start <= 2*maxWholeDepth {
		return false
	}
	_, depth, _ := jsontext.ValueEnd(d.text, c.start)
	return depth > maxWholeDepth
}

func (e *excerpt) copyText(start, end int) {
	for _, file := range e.doc.filesIn(start, end) {
		e.files = append(e.files, len(e.json)+file-start)
	}
	e.json = append(e.json, e.doc.text[start:end]...)
}

// omission describes the elements of a selection from start on, by the arguments that read them.
func (e *excerpt) omission(s selection, start int) string {
	return `{"pointer":` + jsontext.Quote(s.pointer) +
		`,"start":` + strconv.Itoa(start) +
		`,"end":` + strconv.Itoa(s.end) +
		`,"unit":"` + e.doc.unit(s.value) + `"}`
}

func (e *excerpt) omit(omission string) {
	e.omitted = append(e.omitted, omission)
	e.spent += tokens.Estimate(omission)
}
