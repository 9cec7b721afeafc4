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
	buf          []byte
	rule         *schema.Rule // of the value to be written next
	top          level        // of the innermost open array or object
	levels       []level      // of those around it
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
}

func (e *Encoder) finish(r *schema.Rule) ([]byte, error) {
	if e.err != nil {
		return nil, e.err
	}
	if len(e.buf) == 0 {
		e.Null()
	}
	if e.needsRecheck {
		if problems := Check(jsontext.View(e.buf), r, ResultOptions); problems != nil {
			return nil, &ResultError{problems}
		}
	}
	return e.buf, nil
}

// Fail gives up on the value to be written next.
func (e *Encoder) Fail(reason string) {
	if e.err != nil {
		return
	}
	// The text so far ends right at that value, so the problem that a Decoder finds with it has the value's path.
	var path string
	if problems := Check(jsontext.View(e.buf), schema.Anything, ResultOptions); problems != nil {
		path = jsontext.Shorten(problems[len(problems)-1].Path, maxKeyBytes)
	}
	e.err = &ResultError{[]Problem{{Path: path, Message: reason}}}
}

// Null writes null.
func (e *Encoder) Null() {
	e.needsRecheck = e.needsRecheck || e.rule.Types&schema.Null == 0
	e.buf = append(e.buf, "null"...)
}

func (e *Encoder) open(opener byte) bool {
	if e.err != nil || len(e.levels) == MaxResultDepth || len(e.buf) > MaxResultBytes {
		e.overflow()
		return false
	}
	if e.rule.NeedsWholeValue {
		e.needsRecheck = true
	}
	e.levels = append(e.levels, e.top)
	e.top = level{rule: e.rule}
	e.buf = append(e.buf, opener)
	return true
}

func (e *Encoder) overflow() {
	switch {
	case e.err != nil:
	case len(e.levels) == MaxResultDepth:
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

func (e *Encoder) close(closer byte) level {
	l, last := e.top, len(e.levels)-1
	e.top = e.levels[last]
	e.levels = e.levels[:last]
	e.buf = append(e.buf, closer)
	return l
}

// Array starts an array. If it reports true, the caller writes each item after
// [Encoder.Item], and calls [Encoder.EndArray].
func (e *Encoder) Array() bool { return e.open('[') }

// Item starts the next item.
func (e *Encoder) Item() { e.rule = e.entry().rule.Items }

// EndArray ends an array.
func (e *Encoder) EndArray() {
	if l := e.close(']'); !l.rule.ItemCount.Has(l.count) {
		e.needsRecheck = true
	}
}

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
	if w == nil || !jsontext.IsBrief(quoted) {
		e.keyGeneral(quoted)
		return
	}
	brief := jsontext.BriefOf(quoted)
	properties, next := l.rule.Properties, uint(l.next)
	switch {
	case next < uint(len(properties)) && properties[next].Brief == brief && len(properties[next].Quoted) == len(quoted):
		e.rule = properties[next].Rule
		l.next++
	case l.rule == schema.Anything: // as it is for most results, whose Go types guarantee their schemas
		e.rule = l.rule
	default:
		e.keyGeneral(quoted)
		return
	}
	l.count++
	if l.count == 1 {
		brief.Put((*[32]byte)(w[:]), len(quoted))
		e.wrote(len(quoted))
		return
	}
	w[0] = ','
	brief.Put((*[32]byte)(w[1:]), len(quoted))
	e.wrote(len(",") + len(quoted))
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
func (e *Encoder) EndObject() {
	if l := e.close('}'); !l.rule.KeyCount.Has(l.count) {
		e.needsRecheck = true
	}
}
