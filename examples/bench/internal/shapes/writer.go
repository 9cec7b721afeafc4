package shapes

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A style is how a model or a client writes JSON.
type style struct {
	spacing spacing
	order   keyOrder
	script  script
}

func (s style) String() string {
	return fmt.Sprintf("%s, %s, %s", s.spacing.name, s.order, s.script.name)
}

type spacing struct{ name, colon, comma, indent string }

var spacings = []spacing{{"compact", ":", ",", ""}, {"spaced", ": ", ", ", ""}, {"indented", ": ", ",", "  "}}

type keyOrder string

const (
	declaredOrder keyOrder = "in order"
	sortedOrder   keyOrder = "sorted"
	randomOrder   keyOrder = "shuffled" // afresh in each object
)

func styles() []style {
	var all []style
	for _, spacing := range spacings {
		for _, order := range []keyOrder{declaredOrder, sortedOrder, randomOrder} {
			for _, script := range scripts {
				all = append(all, style{spacing, order, script})
			}
		}
	}
	return all
}

// A writer draws one value and writes it as JSON.
type writer struct {
	r     *rand.Rand
	style style
	size  size
	spoil *goType // whose first value is to be wrong
	depth int
	out   strings.Builder
}

func (w *writer) text(t *goType) string {
	w.value(t)
	return w.out.String()
}

func (w *writer) value(t *goType) {
	if t == w.spoil {
		w.spoil = nil
		t.writeWrong(w)
		return
	}
	t.write(w)
}

// A more says whether a list or a map gets an element with this index.
type more func(index int) bool

func upTo(count int) more { return func(index int) bool { return index < count } }

func (w *writer) few() more { return upTo(between(w.r, 1, 3)) }

func (w *writer) untilFull() more {
	end := w.out.Len() + w.size.bulk
	return func(index int) bool { return index == 0 || w.out.Len() < end }
}

func (w *writer) object(fields []field) {
	present := slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.optional && w.r.Float64() >= w.size.optional })
	switch w.style.order {
	case sortedOrder:
		slices.SortFunc(present, func(a, b field) int { return strings.Compare(a.key, b.key) })
	case randomOrder:
		present = shuffled(w.r, present)
	}
	w.sequence("{", "}", upTo(len(present)), func(i int) { w.member(present[i].key, present[i].typ) })
}

func (w *writer) list(element *goType, length more) {
	w.sequence("[", "]", length, func(int) { w.value(element) })
}

func (w *writer) entries(element *goType, length more) {
	w.sequence("{", "}", length, func(i int) { w.member(pick(w.r, keyWords)+strconv.Itoa(i), element) })
}

func (w *writer) member(key string, t *goType) {
	w.quote(key)
	w.raw(w.style.spacing.colon)
	w.value(t)
}

func (w *writer) sequence(opening, closing string, length more, item func(index int)) {
	w.raw(opening)
	w.depth++
	for i := 0; length(i); i++ {
		if i > 0 {
			w.raw(w.style.spacing.comma)
		}
		w.newLine()
		item(i)
	}
	w.depth--
	w.newLine()
	w.raw(closing)
}

func (w *writer) newLine() {
	if w.style.spacing.indent != "" {
		w.raw("\n" + strings.Repeat(w.style.spacing.indent, w.depth))
	}
}

// phrase writes at least one word, and at most longest characters.
func (w *writer) phrase(longest int) {
	limit := between(w.r, 1, longest)
	text := w.word()
	for {
		longer := text + " " + w.word()
		if utf8.RuneCountInString(longer) > limit {
			break
		}
		text = longer
	}
	w.quote(text)
}

// document writes a text with lines and quotations, which JSON escapes.
func (w *writer) document() {
	separators := append(slices.Repeat([]string{" "}, 20), ", ", ". ", ".\n", "\n\t", ` "`, `" `)
	var text strings.Builder
	for text.Len() < max(w.size.bulk, 40) {
		text.WriteString(w.word() + pick(w.r, separators))
	}
	w.quote(text.String())
}

func (w *writer) word() string { return pick(w.r, w.style.script.words) }

// quote can use Go's syntax, which is JSON's for all the characters that are drawn.
func (w *writer) quote(text string) {
	quoted := strconv.Quote(text)
	if w.style.script.escaped {
		quoted = EscapeUnicode(quoted)
	}
	w.raw(quoted)
}

func (w *writer) raw(text string) { w.out.WriteString(text) }

// EscapeUnicode writes all but the ASCII in a JSON text as \u escapes.
func EscapeUnicode(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
