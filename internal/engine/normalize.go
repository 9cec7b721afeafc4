package engine

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// A span is where one member of an object stands in the output, with its comma.
type span struct {
	slot       uint // the property's index; an extra key's -1 becomes the largest uint, and so comes last
	start, end int
}

// normalize checks a value and appends it, repaired, in a canonical form that does
// not depend on spacing or escapes.
func (d *Decoder) normalize(out []byte) []byte {
	start := d.pos
	if end := d.canonicalEnd(); end != 0 {
		d.pos = end
		return append(out, d.src[start:end]...)
	}
	switch d.kind() {
	case schema.Object:
		return d.normalizeObject(out)
	case schema.Array:
		out = append(out, '[')
		for d.Array(); d.Element(); {
			out = append(d.normalize(out), ',')
		}
		return closeWith(out, ']')
	case schema.String:
		d.isCanonical = true // unless it has escapes, and the reading finds otherwise
		s, ok := d.anyText()
		if ok && d.isCanonical && d.rule.Choices == nil { // a choice may have been repaired
			return append(out, d.src[start:d.pos]...)
		}
		return jsontext.AppendString(out, s)
	case schema.Number:
		from := len(out)
		wasString := d.opts.ForCacheKey && d.quoted() && d.rule.Types&schema.Fraction != 0
		keepDigits := !d.comparing && (d.opts.KeepDigits || d.rule.Types.Untyped())
		out = d.appendNumber(out, keepDigits)
		if wasString && losesDigits(jsontext.View(out[from:]), 32) {
			// A float parameter refuses a string whose digits it would lose, but takes the same number
			// unquoted. The space gives the two different cache keys, so that the string is still decoded.
			out = append(out, ' ')
		}
		return out
	case schema.Boolean:
		return strconv.AppendBool(out, d.boolean())
	case schema.Null:
		d.null()
	}
	return append(out, "null"...)
}

// canonicalEnd is a shortcut for scalars. It returns the end of the value at the position
// if that is sure to be valid and is in canonical form already, and otherwise 0.
func (d *Decoder) canonicalEnd() int {
	r, start := d.rule, d.pos
	c := d.peek()
	switch {
	case c == '"' && r.Choices != nil:
		if choice := d.choice(); choice != nil && r.Text {
			return start + choice.Len()
		}
	case c == '"':
		end := jsontext.PlainEnd(d.src, start+1)
		if end < len(d.src) && d.src[end] == '"' && r.Length.Has(end-start-1) {
			return end + 1
		}
	case c == 't' || c == 'f':
		if !r.Booleans {
			return 0
		}
		rest := d.src[start:]
		if len(rest) >= 4 && rest[:4] == "true" {
			return start + 4
		}
		if len(rest) >= 5 && rest[:5] == "false" {
			return start + 5
		}
	case c <= '9':
		short, end := jsontext.ScanShort(d.src, start)
		if end == 0 {
			return 0
		}
		if n, isInt := short.Int(); isInt && r.Ints.Has(n) {
			return end
		}
		// A fraction is canonical unless it ends in a zero, or is so small that it is written with an exponent.
		if short.Scale > 0 && d.src[end-1] != '0' && math.Abs(short.Float()) >= 1e-5 && r.Floats.Has(short.Float()) {
			return end
		}
	}
	return 0
}

// closeWith ends an array or object whose entries each have a comma after them.
func closeWith(out []byte, closer byte) []byte {
	if last := len(out) - 1; out[last] == ',' {
		out = out[:last]
	}
	return append(out, closer)
}

// appendNumber checks a number and appends it. One that must be an integer is
// written as one even where digits are kept.
func (d *Decoder) appendNumber(out []byte, keepDigits bool) []byte {
	r := d.rule
	literal, n, ok := d.number(schema.Number)
	switch {
	case !ok:
		return append(out, '0')
	case r.Types&schema.Fraction == 0 || d.comparing:
		return n.Append(out)
	case keepDigits:
		return append(out, literal...)
	case n.Sign() == 0 && literal[0] == '-':
		return append(out, "-0"...) // a float tells it from 0
	}
	return n.Append(out)
}

// normalizeObject writes the members as they come, and sorts them afterwards if they were out of order.
func (d *Decoder) normalizeObject(out []byte) []byte {
	out = append(out, '{')
	first, base, inOrder := len(out), len(d.spans), true
	sorts := d.sortsKeys()
	for d.Object(); d.Member(); {
		f := d.top
		s := span{slot: uint(f.slot), start: len(out)}
		if f.slot >= 0 {
			out = append(out, f.rule.Properties[f.slot].Quoted...)
		} else {
			out = append(jsontext.AppendString(out, f.key), ':')
		}
		out = append(d.normalize(out), ',')
		if sorts {
			s.end = len(out)
			inOrder = inOrder && (len(d.spans) == base || d.spans[len(d.spans)-1].slot < s.slot)
			d.spans = append(d.spans, s)
		}
	}
	spans := d.spans[base:]
	d.spans = d.spans[:base]
	if !inOrder {
		out = reorder(out, first, spans)
	}
	return closeWith(out, '}')
}

// sortsKeys reports whether the object at the position is written with its keys sorted.
func (d *Decoder) sortsKeys() bool {
	return d.comparing || d.opts.KeyOrder == Sorted || d.opts.KeyOrder == SortedAtRoot && d.depth == 0
}

// reorder sorts the members that out has from first on: properties as the
// schema has them, then extra keys.
func reorder(out []byte, first int, members []span) []byte {
	order := func(a, b span) int {
		if a.slot != b.slot {
			return cmp.Compare(a.slot, b.slot)
		}
		return bytes.Compare(out[a.start:a.end], out[b.start:b.end])
	}
	slices.SortFunc(members, order)
	// The sorted copy is built after the end of out, and then moved back.
	end, sorted := len(out), out
	for _, s := range members {
		sorted = append(sorted, out[s.start:s.end]...)
	}
	return append(sorted[:first], sorted[end:]...)
}
