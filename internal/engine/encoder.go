package engine

import (
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// Limits on a result. They are what stops a cyclic value.
const (
	MaxResultDepth = 1000
	MaxResultBytes = 256 << 20
)

// ResultOptions say how a result is checked: exactly, and as it is.
var ResultOptions = &Options{MaxDepth: MaxResultDepth, MaxProblems: 5}

// A ResultError says why a function's result cannot be given to the caller.
type ResultError struct{ Problems []Problem }

func (e *ResultError) Error() string { return Describe(e.Problems, "; ") }

// Describe words problems, each after its path.
func Describe(problems []Problem, separator string) string {
	lines := make([]string, len(problems))
	for i, p := range problems {
		lines[i] = p.Message
		if p.Path != "" {
			lines[i] = p.Path + ": " + p.Message
		}
	}
	return strings.Join(lines, separator)
}

// An Encoder writes one result and checks it as it goes. Where a check fails or needs a whole
// value, it sets needsRecheck. A Decoder then validates the finished text, and words any problems.
type Encoder struct {
	buf    []byte
	rule   *schema.Rule // of the value to be written next
	top    level        // of the innermost open array or object
	levels []level      // of those around it
	// unchecked counts the arrays and objects that are open inside top, if its rule is schema.Anything. They need no levels.
	unchecked int
	// The strings in buf[verified:] may hold invalid UTF-8 if hasUnicode is set. See [Encoder.Len].
	verified     int
	hasUnicode   bool
	marks        []Mark
	needsRecheck bool
	// inMethod is set while a value's own method runs, and stays set if that panics.
	inMethod bool
	err      *ResultError
}

// Encoding reports whether the latest call's function had returned when the call panicked.
func (s *Session) Encoding() bool { return len(s.e.buf) > 0 || s.e.inMethod }

// A level is one open array or object.
type level struct {
	rule  *schema.Rule
	count int
	next  int // the first property not yet passed
}

func (e *Encoder) start(r *schema.Rule) {
	e.buf, e.rule, e.levels, e.needsRecheck, e.err = e.buf[:0], r, e.levels[:0], false, nil
	e.marks, e.inMethod = nil, false
	e.top, e.unchecked, e.verified, e.hasUnicode = level{}, 0, 0, false
}

// Len returns how much has been written. It first replaces any invalid UTF-8 in that, so that no offset up to it moves
// later. Verifying each string by itself instead costs 30% on a list of names in other scripts.
func (e *Encoder) Len() int {
	if e.hasUnicode {
		e.buf, e.hasUnicode = jsontext.RepairUTF8(e.buf, e.verified), false
	}
	e.verified = len(e.buf)
	return len(e.buf)
}

// truncate drops what was written after [Encoder.Len] returned n.
func (e *Encoder) truncate(n int) { e.buf, e.verified, e.hasUnicode = e.buf[:n], n, false }

// Written returns what e has written so far. It is valid until the next write.
func Written(e *Encoder) []byte {
	e.Len()
	return e.buf
}

func (e *Encoder) finish(r *schema.Rule) ([]byte, error) {
	if e.err != nil {
		return nil, e.err
	}
	if len(e.buf) == 0 {
		e.Null()
	}
	text := Written(e)
	if e.needsRecheck {
		if problems := Check(jsontext.View(text), r, ResultOptions); problems != nil {
			return nil, &ResultError{problems}
		}
	}
	return text, nil
}

// Fail gives up on the value to be written next.
func (e *Encoder) Fail(reason string) {
	if e.err != nil {
		return
	}
	// The text so far ends right at that value, so the problem that a Decoder finds with it has the value's path.
	var path string
	if problems := Check(jsontext.View(Written(e)), schema.Anything, ResultOptions); problems != nil {
		path = jsontext.Shorten(problems[len(problems)-1].Path, maxKeyBytes)
	}
	e.err = &ResultError{[]Problem{{Path: path, Message: reason}}}
}

// Null writes null.
func (e *Encoder) Null() {
	e.needsRecheck = e.needsRecheck || e.rule.Types&schema.Null == 0
	e.buf = append(e.buf, "null"...)
}

func (e *Encoder) depth() int { return len(e.levels) + e.unchecked }

func (e *Encoder) open(opener byte) bool {
	if e.err != nil || e.depth() == MaxResultDepth || len(e.buf) > MaxResultBytes {
		e.overflow()
		return false
	}
	if e.top.rule == schema.Anything { // as it is for most results, whose Go types guarantee their schemas
		e.unchecked++
		e.top.count = 0
	} else {
		e.needsRecheck = e.needsRecheck || e.rule.NeedsWholeValue
		e.levels = append(e.levels, e.top)
		e.top = level{rule: e.rule}
	}
	e.buf = append(e.buf, opener)
	return true
}

func (e *Encoder) overflow() {
	switch {
	case e.err != nil:
	case e.depth() == MaxResultDepth:
		e.Fail(fmt.Sprintf("is cyclic, or nested deeper than %d levels", MaxResultDepth))
	default:
		e.Fail(fmt.Sprintf("is cyclic, or larger than %d MiB", MaxResultBytes>>20))
	}
}

// entry starts the next entry of the innermost level.
func (e *Encoder) entry() *level {
	l := &e.top
	l.count++
	if l.count > 1 {
		e.buf = append(e.buf, ',')
	}
	return l
}

func (e *Encoder) close(closer byte) {
	e.buf = append(e.buf, closer)
	if e.unchecked > 0 {
		e.unchecked--
		e.top.count = 1 // with no rule, the count only decides on a comma
		return
	}
	counts := &e.top.rule.KeyCount
	if closer == ']' {
		counts = &e.top.rule.ItemCount
	}
	if !counts.Has(e.top.count) {
		e.needsRecheck = true
	}
	last := len(e.levels) - 1
	e.top = e.levels[last]
	e.levels = e.levels[:last]
}

// Array starts an array. If it reports true, the caller writes each item after
// [Encoder.Item], and calls [Encoder.EndArray].
func (e *Encoder) Array() bool { return e.open('[') }

// Item starts the next item.
func (e *Encoder) Item() {
	if items := e.entry().rule.Items; e.rule != items { // storing a pointer is slow while the collector runs
		e.rule = items
	}
}

// EndArray ends an array.
func (e *Encoder) EndArray() { e.close(']') }

// Object starts an object. If it reports true, the caller writes each member
// after [Encoder.Key], and calls [Encoder.EndObject].
func (e *Encoder) Object() bool { return e.open('{') }

// Variant is Object for the variant of a union with the given tag.
func (e *Encoder) Variant(quotedKey, tag string) bool {
	if u := e.rule.Union; u != nil && u.Variants[tag] != nil {
		e.rule = u.Variants[tag]
	}
	if !e.Object() {
		return false
	}
	e.Key(quotedKey)
	e.string(tag)
	return true
}

// Key starts the next member. quoted is its key as JSON, with the colon.
func (e *Encoder) Key(quoted string) {
	l, w := &e.top, jsontext.Spare(e.buf)
	if w == nil || len(quoted) < 4 || len(quoted) > 32 {
		e.keyGeneral(quoted)
		return
	}
	if l.rule != schema.Anything { // otherwise e.rule is that too, already
		properties, next := l.rule.Properties, uint(l.next)
		isNext := next < uint(len(properties)) && len(properties[next].Quoted) == len(quoted) &&
			jsontext.IsBrief(quoted) && properties[next].Brief == jsontext.BriefOf(quoted)
		if !isNext {
			e.keyGeneral(quoted)
			return
		}
		e.rule = properties[next].Rule
		l.next++
	}
	w[0] = ',' // the key overwrites it if it is the first
	start := 0
	if l.count > 0 {
		start = 1
	}
	l.count++
	e.wrote(start + len(quoted))
	switch {
	case len(quoted) > 16:
		jsontext.CopyEnds[[16]byte](w, start, quoted)
	case len(quoted) > 8:
		jsontext.CopyEnds[[8]byte](w, start, quoted)
	default:
		jsontext.CopyEnds[[4]byte](w, start, quoted)
	}
}

// wrote adds n bytes of the spare window to the result.
func (e *Encoder) wrote(n int) { e.buf = e.buf[:len(e.buf)+n] }

// keyGeneral is Key for a long key, or one that is not the schema's next.
func (e *Encoder) keyGeneral(quoted string) {
	l := e.entry()
	e.buf = append(e.buf, quoted...)
	e.rule = schema.Anything
	for properties := l.rule.Properties; l.next < len(properties); l.next++ {
		if p := &properties[l.next]; p.Quoted == quoted {
			e.rule, l.next = p.Rule, l.next+1
			return
		}
	}
	e.needsRecheck = e.needsRecheck || !l.rule.Unconstrained
}

// EndObject ends an object.
func (e *Encoder) EndObject() { e.close('}') }
