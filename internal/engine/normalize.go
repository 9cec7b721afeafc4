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
	slot       uint // the property's index; extra keys come last
	start, end int
}

// normalize checks a value and appends it, repaired, in a spelling that does
// not depend on spacing or escapes.
func (d *Decoder) normalize(out []byte) []byte {
	start := d.pos
	if end := d.plainEnd(); end != 0 {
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
		s, _ := d.anyText()
		if len(s) == d.pos-start-2 && d.src[start+1:d.pos-1] == s {
			return append(out, d.src[start:d.pos]...)
		}
		return jsontext.AppendString(out, s)
	case schema.Number:
		at, repaired := len(out), d.keying && d.quoted() && d.rule.Types&schema.Fraction != 0
		out = d.appendNumber(out, !d.equating && (d.opts.KeepDigits || d.rule.Types.Untyped()))
		if repaired && losesDigits(jsontext.View(out[at:]), 32) {
			// Only the Go type can allow this repair, so a space keeps it from sharing the plain number's cached answer.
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

// plainEnd returns the end of the value at the position if it is a scalar that
// is sure to pass and has no other spelling, and otherwise 0.
func (d *Decoder) plainEnd() int {
	r, start := d.rule, d.pos
	switch c := d.peek(); {
	case c == '"':
		if end := jsontext.PlainEnd(d.src, start+1); end < len(d.src) && d.src[end] == '"' && r.Length.Has(end-start-1) {
			return end + 1
		}
	case c == 't' || c == 'f':
		if rest := d.src[start:]; r.Types&schema.Boolean == 0 || r.Whole || r.Alternatives != nil {
			return 0
		} else if len(rest) >= 4 && rest[:4] == "true" {
			return start + 4
		} else if len(rest) >= 5 && rest[:5] == "false" {
			return start + 5
		}
	case c <= '9':
		short, end := jsontext.ScanShort(d.src, start)
		if n, isInt := short.Int(); end != 0 && isInt && r.Ints.Has(n) {
			return end
		}
		// Nor has a fraction, unless it starts or ends with zeros.
		if end != 0 && short.Scale > 0 && d.src[end-1] != '0' && math.Abs(short.Float()) >= 1e-5 && r.Floats.Has(short.Float()) {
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
// spelled as one even where digits are kept.
func (d *Decoder) appendNumber(out []byte, keepDigits bool) []byte {
	r := d.rule
	literal, n, ok := d.number(schema.Number)
	switch {
	case !ok:
		return append(out, '0')
	case r.Types&schema.Fraction == 0 || d.equating:
		return n.Append(out)
	case keepDigits:
		return append(out, literal...)
	case n.Sign() == 0 && literal[0] == '-':
		return append(out, "-0"...) // a float tells it from 0
	}
	return n.Append(out)
}

func (d *Decoder) normalizeObject(out []byte) []byte {
	out = append(out, '{')
	first, base, inOrder := len(out), len(d.spans), true
	for d.Object(); d.Member(); {
		f := d.top
		s := span{slot: uint(f.slot), start: len(out)}
		if f.slot >= 0 {
			out = append(out, f.rule.Properties[f.slot].Quoted...)
		} else {
			out = append(jsontext.AppendString(out, f.key), ':')
		}
		out = append(d.normalize(out), ',')
		s.end = len(out)
		inOrder = inOrder && (len(d.spans) == base || d.spans[len(d.spans)-1].slot < s.slot)
		d.spans = append(d.spans, s)
	}
	spans := d.spans[base:]
	d.spans = d.spans[:base]
	if !inOrder && d.sortsKeys() {
		out = reorder(out, first, spans)
	}
	return closeWith(out, '}')
}

// sortsKeys reports whether the object that was just read is written with its keys sorted.
func (d *Decoder) sortsKeys() bool {
	return d.equating || d.opts.KeyOrder == Sorted || d.opts.KeyOrder == SortedAtRoot && d.depth == 0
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
	end, sorted := len(out), out
	for _, s := range members {
		sorted = append(sorted, out[s.start:s.end]...)
	}
	return append(sorted[:first], sorted[end:]...)
}
