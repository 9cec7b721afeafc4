package codec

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
// not depend on spacing, escapes or the order of keys.
func (d *Decoder) normalize(out []byte) []byte {
	start := d.pos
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
		out = d.appendNumber(out, !d.equating && (d.opts.KeepDigits || d.rule.Types == schema.Any))
		if repaired && losesDigits(view(out[at:]), 32) {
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
	r, start := d.rule, d.pos
	if short, end := jsontext.ScanShort(d.src, start); end != 0 {
		// A fraction that neither starts nor ends with zeros has no other spelling.
		n, isInt := short.Int()
		if isInt && r.Ints.Has(n) || short.Scale > 0 && short.Scale <= 19 && d.src[end-1] != '0' && math.Abs(short.Float()) >= 1e-5 && r.Floats.Has(short.Float()) {
			d.pos = end
			return append(out, d.src[start:end]...)
		}
	}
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
	first, base := len(out), len(d.spans)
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
		d.spans = append(d.spans, s)
	}
	spans := d.spans[base:]
	d.spans = d.spans[:base]
	order := func(a, b span) int {
		if a.slot != b.slot {
			return cmp.Compare(a.slot, b.slot)
		}
		return bytes.Compare(out[a.start:a.end], out[b.start:b.end])
	}
	if !slices.IsSortedFunc(spans, order) {
		slices.SortFunc(spans, order)
		end := len(out)
		for _, s := range spans {
			out = append(out, out[s.start:s.end]...)
		}
		out = append(out[:first], out[end:]...)
	}
	return closeWith(out, '}')
}
