package engine

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// A frame is the state of one open array or object.
type frame struct {
	progress
	rule     *schema.Rule
	key      string
	seenMore []uint64 // seen, for the properties after the first 64

	extraKeys []string
	extras    map[string]struct{} // takes over from extraKeys when those are many

	claims []*schema.Property // the key that was sent of each exclusive group

	outer  source // where the string that it came inside ends, if it is wrapped
	resume source // where to go on after a default
}

// progress is the part of a frame that each array or object starts afresh.
type progress struct {
	state     state
	lead      byte // what comes before the next entry: the opener, then a comma
	closer    byte
	inValue   bool // an entry is being read, and so is part of the path
	wrapped   bool // it came inside a string
	goMap     bool // its keys go into a Go map, which finds repeats by itself
	hasKeys   bool // extraKeys and extras are this object's
	hasClaims bool // claims is this object's
	count     int  // of its entries so far
	start     int  // the position of the opener
	valueAt   int  // the position of the current entry's value, or -1
	before    int  // how many problems there were at the opener

	slot      int    // the current property's index, or -1 for an extra key
	nextSlot  int    // the property that most likely comes next
	completed int    // how many words of 64 properties have been checked for absent ones
	seen      uint64 // a bit for each of the first 64 properties
}

type state uint8

const (
	reading       state = iota
	replacingNull       // the current value is a default, in place of a null
	fillingIn           // the closer has been read, and absent properties are being reported or given their defaults
	refused             // the value was not an array or object after all
)

// leftUnread reports whether the caller has not read the current entry's value, given the decoder's position.
func (f *frame) leftUnread(pos int) bool { return pos == f.valueAt }

// maxUnwrapDepth bounds JSON in a string in a string, which is read once per level.
const maxUnwrapDepth = 4

// open starts an array or object, leaving the position on its opener.
func (d *Decoder) open(kind schema.Types, opener byte) *frame {
	r := d.rule
	if d.peek() == opener && r.Types&kind != 0 && r.Alternatives == nil && d.depth < d.opts.MaxDepth && d.depth < len(d.frames) {
		return d.push(r, opener)
	}
	return d.openGeneral(kind, opener)
}

func (d *Decoder) push(r *schema.Rule, opener byte) *frame {
	f := &d.frames[d.depth]
	d.top, f.rule = f, r
	d.depth++
	f.progress = progress{} // one literal with all the values would be built on the stack and copied
	f.lead, f.closer = opener, jsontext.CloserOf(opener)
	f.start, f.valueAt, f.before = d.pos, -1, len(d.problems)
	return f
}

// openGeneral is open for every case: alternatives, repairs, wrong types and a new depth.
func (d *Decoder) openGeneral(kind schema.Types, opener byte) *frame {
	chosen := d.choose()
	r := d.rule
	var wrapped bool
	var outer source
	ok := chosen && d.peek() == opener && r.Types&kind != 0
	if chosen && !ok {
		outer, wrapped = d.unwrap(kind, opener)
		ok = wrapped
	}
	if ok && d.depth >= d.opts.MaxDepth {
		d.fatal(fmt.Sprintf("is nested deeper than %d levels", d.opts.MaxDepth))
		ok = false
	}
	if d.depth == len(d.frames) {
		d.frames = append(d.frames, frame{})
	}
	f := d.push(r, opener)
	if wrapped {
		f.wrapped, f.outer = true, outer
		d.framesWithInput = max(d.framesWithInput, d.depth)
	} else if !ok {
		f.state = refused
	}
	return f
}

// unwrap moves into a string that holds the array or object wanted. Any other
// value it consumes, reporting it unless it is a null that the rule allows.
func (d *Decoder) unwrap(kind schema.Types, opener byte) (outer source, ok bool) {
	r, start := d.rule, d.pos
	if d.peek() != '"' || !d.opts.Repair || r.Types&kind == 0 || r.Types&schema.String != 0 || d.unwrapDepth == maxUnwrapDepth {
		d.nullOrMismatch(kind)
		return outer, false
	}
	text, ok := d.rawString()
	if !ok {
		return outer, false
	}
	at := jsontext.SkipSpace(text, 0)
	if jsontext.ByteAt(text, at) == opener && json.Valid(jsontext.ReadOnly(text)) {
		outer, d.source = d.source, source{strings.Clone(text), at}
		d.unwrapDepth++
		return outer, true
	}
	d.wrongType(r, typesToName(r, kind), d.src[start:d.pos])
	return outer, false
}

// typesToName returns the types to name in a message: the rule's, unless it
// leaves the choice to the Go type.
func typesToName(r *schema.Rule, kind schema.Types) schema.Types {
	if r.Types.Untyped() {
		return kind
	}
	return r.Types
}

// Null consumes the value if it is a null that is allowed, and reports whether it did.
func (d *Decoder) Null() bool { return d.peek() == 'n' && d.null() }

// null is Null without the quick test of the first byte.
func (d *Decoder) null() bool {
	if d.rule.Types&schema.Null == 0 || !d.at("null") {
		return false
	}
	if d.choose() {
		d.pos += len("null")
		d.problem(d.rule.CheckValue("null"))
	}
	return true
}

// separator moves past the opener or comma before the next entry. It reports
// false after the closer, or on a fault.
func (d *Decoder) separator(f *frame) bool {
	if f.leftUnread(d.pos) {
		d.skip() // the caller had no place for the last value
		f = d.top
	}
	f.inValue = false
	switch c := d.next(); c {
	case f.lead:
		d.pos++
		if d.next() == f.closer && c != ',' { // it is empty
			d.pos++
			return false
		}
		f.lead = ','
		return true
	case f.closer:
		d.pos++
	default:
		d.malformed("a comma or " + string(f.closer))
	}
	return false
}

// startEntry makes the value at the position f's next entry, to be read by r.
func (d *Decoder) startEntry(f *frame, r *schema.Rule) {
	f.count++
	f.valueAt, d.rule = d.pos, r
}

func (d *Decoder) pop() {
	d.depth--
	if d.depth > 0 {
		d.top = &d.frames[d.depth-1]
	}
}

// isSureToPass reports whether close would find nothing to do but pop. counts is the rule's range for f's kind.
func (f *frame) isSureToPass(counts schema.Range[int]) bool {
	return counts.Has(f.count) && !f.rule.NeedsWholeValue && !f.wrapped
}

// close ends the innermost frame and checks the value as a whole.
func (d *Decoder) close() {
	f := d.top
	d.pop()
	if f.state == refused || d.halted {
		return
	}
	kind, shortcut := schema.Object, f.rule.KeyCount
	if f.closer == ']' {
		kind, shortcut = schema.Array, f.rule.ItemCount
	}
	if !shortcut.Has(f.count) {
		d.problem(f.rule.CheckSize(kind, f.count))
	}
	if f.rule.NeedsWholeValue || f.wrapped {
		d.closeGeneral(f)
	}
}

func (d *Decoder) closeGeneral(f *frame) {
	wrapped, outer := f.wrapped, f.outer // reading the value again reuses f
	if f.rule.NeedsWholeValue && !d.comparing && !d.halted && len(d.problems) == f.before {
		d.checkWhole(f.rule, f.start, f.count)
	}
	if wrapped && !d.halted {
		d.source = outer
		d.unwrapDepth--
	}
}
