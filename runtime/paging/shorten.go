package paging

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/tokens"
)

// noteKey is the key of the note that a shortened result carries.
const noteKey = "_shortened"

const (
	readHint    = "Parts were left out. To read one, call " + ReadTool + " with this handle and its pointer and start."
	notKeptHint = "Parts were left out, and the result is too large to be kept. Ask the tool for less."
)

// A message is JSON that is ready to be sent.
type message struct {
	json  []byte
	files []int // the offsets of files' data
}

// A layout makes a message of an excerpt.
type layout func(*excerpt) message

// fit returns the largest excerpt of s that is within budget once it is laid out.
// The estimates of pieces do not quite add up, so the whole is measured.
func fit(d *document, s selection, budget int, lay layout) message {
	// The frame has all that the layout may add, and a margin, since a second try would double a page's cost.
	const margin = 4
	frame := lay(&excerpt{doc: d, json: []byte(`""`), omitted: []string{""}})
	available := budget - tokens.Estimate(frame.json) - margin
	for step := budget/100 + 1; ; step *= 2 {
		m := lay(newExcerpt(d, s, available))
		if available <= 0 || fits(m.json, m.files, budget) {
			return m
		}
		available = max(available-step, 0)
	}
}

// surround returns the excerpt's JSON, less its last drop bytes, between prefix and suffix.
func (e *excerpt) surround(prefix string, drop int, suffix string) message {
	files := slices.Clone(e.files)
	for i := range files {
		files[i] += len(prefix)
	}
	return message{slices.Concat([]byte(prefix), e.json[:len(e.json)-drop], []byte(suffix)), files}
}

func (e *excerpt) omittedMember() string {
	return `"omitted":[` + strings.Join(e.omitted, ",") + "]"
}

// shorten returns d within budget, with a note of what it lacks. handle is "" if
// d is not kept. accepts reports whether JSON fits the output schema that is shown.
//
// The result keeps its shape if the schema accepts that. Otherwise a cut has broken
// a rule, such as a pattern or a minItems, and the excerpt goes inside the note,
// where no rule applies. [widen] makes sure that the schema accepts one of these.
func shorten(d *document, handle string, budget int, accepts func([]byte) bool) message {
	n := note{handle}
	whole := d.selectAll("", d.root)
	if hasPlaceForNote(d) {
		if m := fit(d, whole, budget, n.afterExcerpt); accepts(m.json) {
			return m
		}
	}
	if m := fit(d, whole, budget, n.aroundExcerpt); accepts(m.json) {
		return m
	}
	return fit(d, whole, budget, n.aroundExcerptInList)
}

func hasPlaceForNote(d *document) bool {
	if d.isObject(d.root) {
		return !d.hasKey(d.root, noteKey)
	}
	return d.isArray(d.root) || d.isString(d.root)
}

// A note tells a model what a result lacks. Its methods that return a message are layouts.
type note struct{ handle string }

// opening returns the note's key and its object, without the closing brace.
func (n note) opening(e *excerpt) string {
	if n.handle == "" {
		return `"` + noteKey + `":{"note":"` + notKeptHint + `",` + e.omittedMember()
	}
	return `"` + noteKey + `":{"note":"` + readHint + `","handle":"` + n.handle + `",` + e.omittedMember()
}

// afterExcerpt makes the note an object's last member, a list's last item or a string's last line.
func (n note) afterExcerpt(e *excerpt) message {
	member := n.opening(e) + "}"
	comma := ","
	if len(e.json) == len("[]") {
		comma = ""
	}
	switch d := e.doc; {
	case d.isObject(d.root):
		return e.surround("", 1, comma+member+"}")
	case d.isArray(d.root):
		return e.surround("", 1, comma+"{"+member+"}]")
	}
	quoted := jsontext.Quote("\n{" + member + "}")
	return e.surround("", 1, quoted[1:])
}

func (n note) aroundExcerpt(e *excerpt) message {
	return e.surround("{"+n.opening(e)+`,"partial":`, 0, "}}")
}

func (n note) aroundExcerptInList(e *excerpt) message {
	return e.surround("[{"+n.opening(e)+`,"partial":`, 0, "}}]")
}
