package codec

import (
	"encoding/json"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// kind returns the type to read the value at the position as: its own, or the
// one that a string stands for. It is 0 where the value has been consumed
// instead, as one of a wrong type.
func (d *Decoder) kind() schema.Types {
	r := d.rule
	var kind schema.Types
	switch c := d.peek(); {
	case d.quoted():
		kind = d.quotedKind()
	case c == '"':
		kind = schema.String
	case c == '{':
		kind = schema.Object
	case c == '[':
		kind = schema.Array
	case c == '-' || c-'0' <= 9:
		kind = schema.Number
	case d.at("true") || d.at("false"):
		kind = schema.Boolean
	case d.at("null"):
		kind = schema.Null
	default:
		d.notJSON()
		return 0
	}
	if r.Types&kind == 0 {
		d.mismatch(r.Types)
		return 0
	}
	if kind == schema.Object && r.Union != nil && d.variant(r.Union) == "" {
		return 0
	}
	return kind
}

// quotedKind returns the type that the string at the position seems to hold.
func (d *Decoder) quotedKind() schema.Types {
	d.scratch, _, _ = jsontext.Unquote(d.scratch, d.src, d.pos+1) // a fault is found again when it is read
	text := jsontext.View(d.scratch)
	if at := jsontext.SkipSpace(text, 0); at < len(text) {
		switch text[at] {
		case '{':
			return schema.Object
		case '[':
			return schema.Array
		case 't', 'f':
			return schema.Boolean
		}
	}
	return schema.Number
}

// anyText is text for a string with no Go type behind it to decode base64.
func (d *Decoder) anyText() (s string, ok bool) {
	r := d.rule
	if s, ok = d.text(); ok && r.Base64 {
		ok = d.base64(s) != nil
	}
	return s, ok
}

// skip checks a value and drops it.
func (d *Decoder) skip() {
	switch d.kind() {
	case schema.Object:
		for d.Object(); d.Member(); {
			if d.seeking != "" {
				d.noteTag()
			}
			d.skip()
		}
	case schema.Array:
		for d.Array(); d.Element(); {
			d.skip()
		}
	case schema.String:
		d.anyText()
	case schema.Number:
		if _, end := d.sureFloat(); end != 0 {
			d.pos = end
		} else {
			d.number(schema.Number)
		}
	case schema.Boolean:
		d.boolean()
	case schema.Null:
		d.null()
	}
}

// ignore drops a value that no rule applies to.
func (d *Decoder) ignore() {
	d.rule = schema.Anything
	d.skip()
}

// Any reads a value as encoding/json does with UseNumber.
func Any[T any](d *Decoder, v *T) { *v, _ = d.any().(T) }

func (d *Decoder) any() any {
	switch d.kind() {
	case schema.Object:
		var m map[string]any
		for Map(d, &m); d.Member(); {
			Put(d, &m, d.any())
		}
		return m
	case schema.Array:
		var s []any
		for Slice(d, &s); d.Element(); {
			element := Append(d, &s)
			*element = d.any()
		}
		EndSlice(d, &s)
		return s
	case schema.String:
		s, _ := d.anyText()
		return d.keep(s)
	case schema.Number:
		start := d.pos
		if end := d.plainEnd(); end != 0 {
			d.pos = end
			return json.Number(d.keep(d.src[start:end]))
		}
		return json.Number(d.appendNumber(nil, true))
	case schema.Boolean:
		return d.boolean()
	case schema.Null:
		d.null()
	}
	return nil
}

// Raw reads a value as JSON text: as it was sent, unless its schema can have
// repaired it.
func Raw(d *Decoder, v *json.RawMessage) {
	start, before := d.pos, len(d.problems)
	var raw []byte
	if r := d.rule; r.Types.Untyped() && r.Free && len(r.Properties) == 0 {
		if d.skip(); !d.halted {
			raw = []byte(d.src[start:d.pos])
		}
	} else {
		keep := d.opts.KeepDigits
		d.opts.KeepDigits = true
		raw = d.normalize(nil)
		d.opts.KeepDigits = keep
	}
	if len(d.problems) == before {
		*v = raw
	}
}

// Rest returns a copy of the input, unread. It is for input that has been checked.
func (d *Decoder) Rest() json.RawMessage {
	rest := []byte(d.src[d.pos:])
	d.pos = len(d.src)
	return rest
}
