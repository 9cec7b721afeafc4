package engine

import (
	"encoding/json"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// kind returns the type to read the value at the position as: its own, or the
// one that a string stands for. It is 0 where the value has been consumed
// instead, as one of a wrong type.
func (d *Decoder) kind() schema.Types {
	if !d.choose() {
		return 0
	}
	kind := d.apparentKind()
	if kind != 0 && d.rule.Types&kind == 0 {
		d.mismatch(d.rule.Types)
		return 0
	}
	return kind
}

// apparentKind is kind before any check. It is 0 for what is not JSON.
func (d *Decoder) apparentKind() schema.Types {
	c := d.peek()
	switch {
	case d.quoted():
		return d.quotedKind()
	case c == '"':
		return schema.String
	case c == '{':
		return schema.Object
	case c == '[':
		return schema.Array
	case c == '-' || jsontext.IsDigit(c):
		return schema.Number
	case d.at("true") || d.at("false"):
		return schema.Boolean
	case d.at("null"):
		return schema.Null
	}
	d.notJSON()
	return 0
}

// quotedKind returns the type that the string at the position seems to hold.
func (d *Decoder) quotedKind() schema.Types {
	d.scratch, _, _ = jsontext.Unquote(d.scratch, d.src, d.pos+1) // a fault is found again when it is read
	text := jsontext.View(d.scratch)
	switch jsontext.ByteAt(text, jsontext.SkipSpace(text, 0)) {
	case '{':
		return schema.Object
	case '[':
		return schema.Array
	case 't', 'f':
		return schema.Boolean
	}
	return schema.Number
}

// anyText is text, and also checks base64, for a string that no Go type will decode.
func (d *Decoder) anyText() (s string, ok bool) {
	s, ok = d.text()
	if ok && d.rule.Base64 {
		ok = d.base64(s) != nil
	}
	return s, ok
}

// skip validates a value and drops it.
func (d *Decoder) skip() {
	if d.memoizing || d.memo.recent != nil {
		d.skipMemoized()
	} else {
		d.validate()
	}
}

// validate is skip without the memo. Conditions apply to a value as it stands,
// so a pass with repairs leaves them to a second pass, which makes none.
func (d *Decoder) validate() {
	kind := d.kind()
	r := d.rule
	if r.Conditions == nil || d.opts.Repair || kind == schema.Null && r.OrNull {
		d.validateKind(kind)
		return
	}
	from, before := d.source, len(d.problems)
	d.validateKind(kind)
	if kind != 0 && !d.halted && len(d.problems) == before {
		d.checkConditions(r, kind, from)
	}
}

func (d *Decoder) validateKind(kind schema.Types) {
	switch kind {
	case schema.Object:
		for d.Object(); d.Member(); {
			if d.tagKey != "" {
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
		if _, end := d.validFloat(); end != 0 {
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
func (d *Decoder) ignore() { d.skipBy(schema.Anything) }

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
		return d.copyString(s)
	case schema.Number:
		start := d.pos
		if end := d.canonicalEnd(); end != 0 {
			d.pos = end
			return json.Number(d.copyString(d.src[start:end]))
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
	if raw, ok := d.appendRaw(nil); ok {
		*v = raw
	}
}

// appendRaw is [Raw] into a buffer.
func (d *Decoder) appendRaw(out []byte) (_ []byte, ok bool) {
	start, before := d.pos, len(d.problems)
	if r := d.rule; r.Types.Untyped() && r.Unconstrained && len(r.Properties) == 0 {
		d.skip()
		if !d.halted {
			out = append(out, d.src[start:d.pos]...)
		}
	} else {
		digits, order := d.opts.KeepDigits, d.opts.KeyOrder
		d.opts.KeepDigits, d.opts.KeyOrder = true, AsSent
		out = d.normalize(out)
		d.opts.KeepDigits, d.opts.KeyOrder = digits, order
	}
	return out, len(d.problems) == before && !d.halted
}

// Rest returns a copy of the input, unread. It is for input that has been checked.
func Rest(d *Decoder) json.RawMessage {
	rest := []byte(d.src[d.pos:])
	d.pos = len(d.src)
	return rest
}
