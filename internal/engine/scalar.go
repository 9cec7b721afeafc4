package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// rawString reads the string at the position, unchecked. The result shares
// memory with the input or with the scratch buffer.
func (d *Decoder) rawString() (s string, ok bool) {
	start := d.pos + 1
	if end := jsontext.PlainEnd(d.src, start); end < len(d.src) && d.src[end] == '"' {
		d.pos = end + 1
		return d.src[start:end], true
	}
	return d.escapedString()
}

// escapedString is rawString for a string with more than plain ASCII.
func (d *Decoder) escapedString() (s string, ok bool) {
	if end := jsontext.VerbatimEnd(d.src, d.pos+1); end >= 0 {
		s, d.pos = d.src[d.pos+1:end], end+1
		return s, true
	}
	var err error
	d.scratch, d.pos, d.isCanonical, err = jsontext.UnquoteCanonical(d.scratch, d.src, d.pos+1)
	switch {
	case err == nil:
		return jsontext.View(d.scratch), true
	case errors.Is(err, jsontext.ErrUnicode):
		d.problem(err.Error())
	case errors.Is(err, jsontext.ErrCutOff):
		d.malformed("a closing quote")
	default:
		d.fatal(fmt.Sprintf("not valid JSON at byte %d: %v", d.pos, err))
	}
	return "", false
}

// text reads and checks a string. The result shares memory, as rawString's does.
func (d *Decoder) text() (s string, ok bool) {
	if !d.choose() {
		return "", false
	}
	r := d.rule
	if d.peek() != '"' || r.Types&schema.String == 0 {
		d.nullOrMismatch(schema.String)
		return "", false
	}
	start := d.pos + 1
	if end := jsontext.PlainEnd(d.src, start); end < len(d.src) && d.src[end] == '"' {
		s, d.pos = d.src[start:end], end+1
		if r.Length.Has(len(s)) {
			return s, true
		}
	} else {
		s, ok = d.escapedString()
		if !ok {
			return "", false
		}
	}
	if r.Choices != nil {
		choice, ok := r.Choice(s)
		if !ok && d.opts.Repair {
			choice, ok = r.ChoiceInOtherCase(s)
		}
		if ok {
			return choice, true
		}
	}
	if d.inTrial {
		return s, r.PassesText(s) || !d.failsTrial()
	}
	return s, !d.problem(r.CheckText(s))
}

// String reads a string.
func String[T ~string](d *Decoder, v *T) { *v = T(d.string()) }

// string takes a short, valid string in one pass, and leaves any other value to stringGeneral.
func (d *Decoder) string() string {
	r := d.rule
	if d.peek() != '"' || !r.Text {
		return d.stringGeneral()
	}
	if r.Choices != nil {
		choice := d.choice()
		if choice == nil {
			return d.stringGeneral()
		}
		d.pos += choice.Len()
		return r.Choices[choice.Index]
	}
	n, end, ascii := jsontext.UnquoteShort(d.arena, d.src, d.pos+1)
	valid := end != 0 && (ascii && r.Length.Has(n) || d.passes(n, ascii))
	if !valid {
		return d.stringGeneral()
	}
	d.pos = end
	return d.take(n)
}

// passes reports whether the string in the next n bytes of the arena is valid.
func (d *Decoder) passes(n int, ascii bool) bool {
	return (ascii || d.inputIsUTF8()) && d.rule.PassesText(jsontext.View(d.arena[:n]))
}

// choice returns the value of the rule's enum that is at the position, if it is sure to pass, and leaves it unread.
func (d *Decoder) choice() *jsontext.Literal {
	w := jsontext.WindowAt(d.src, d.pos)
	if w == nil {
		w = d.lastWindow(d.pos)
	}
	choice := d.rule.ChoiceLiterals.Candidates(w)
	for choice != nil && !choice.Starts(w) {
		choice = choice.Next
	}
	return choice
}

func (d *Decoder) stringGeneral() string {
	// The string may only have lacked room in the arena.
	const littleRoom = 64
	if d.rule.Text && d.rule.Choices == nil && len(d.arena) < min(littleRoom, len(d.src)-d.pos) {
		d.newArena(0)
		return d.string()
	}
	s, ok := d.anyText()
	if !ok {
		return ""
	}
	if d.rule.Choices != nil {
		return s // the rule's own copy
	}
	return d.copyString(s)
}

// Bool reads a boolean.
func Bool[T ~bool](d *Decoder, v *T) { *v = T(d.boolean()) }

func (d *Decoder) boolean() bool {
	if i := d.pos; d.rule.Booleans && i >= 0 && i <= len(d.src)-len("false") {
		word := d.src[i : i+len("false")]
		if word == "false" {
			d.pos += len("false")
			return false
		}
		if word[:len("true")] == "true" {
			d.pos += len("true")
			return true
		}
	}
	return d.booleanGeneral()
}

func (d *Decoder) booleanGeneral() bool {
	if !d.choose() {
		return false
	}
	r, start, rest := d.rule, d.pos, d.src[d.pos:]
	var literal string
	switch {
	case r.Types&schema.Boolean == 0:
	case len(rest) >= 4 && rest[:4] == "true":
		literal, d.pos = "true", d.pos+len("true")
	case len(rest) >= 5 && rest[:5] == "false":
		literal, d.pos = "false", d.pos+len("false")
	case d.quoted():
		var ok bool
		literal, ok = d.rawString()
		if !ok {
			return false
		}
		if literal != "true" && literal != "false" {
			d.wrongType(r, r.Types, d.src[start:d.pos])
			return false
		}
	}
	if literal == "" {
		d.nullOrMismatch(schema.Boolean)
		return false
	}
	if r.NeedsWholeValue {
		d.problem(r.CheckValue(literal))
	}
	return literal == "true"
}

// quoted reports whether a string is next that may stand for another type.
func (d *Decoder) quoted() bool {
	return d.peek() == '"' && d.opts.Repair && d.rule.Types&schema.String == 0
}

// number reads and checks a number of the types wanted, and returns its literal.
func (d *Decoder) number(want schema.Types) (literal string, n jsontext.Decimal, ok bool) {
	if !d.choose() {
		return "", n, false
	}
	r, start := d.rule, d.pos
	c := d.peek()
	switch {
	case d.quoted():
		literal, ok = d.rawString()
		if !ok {
			return "", n, false
		}
		ok = jsontext.IsNumber(literal)
	case c == '-' || jsontext.IsDigit(c):
		d.pos, ok = jsontext.NumberEnd(d.src, start)
		if !ok {
			d.malformed("a JSON number")
			return "", n, false
		}
		literal = d.src[start:d.pos]
	default:
		d.nullOrMismatch(want)
		return "", n, false
	}
	if ok {
		n = jsontext.ParseDecimal(literal)
		is := schema.Fraction
		if n.IsInteger() {
			is = schema.Integer
		}
		ok = r.Types&want&is != 0
	}
	switch {
	case !ok:
		d.wrongType(r, typesToName(r, want), d.src[start:d.pos])
	case !n.InLimits():
		d.outOfRange(schema.ShowLiteral(literal))
	case r.PassesNumber(n):
		return literal, n, true
	case !d.failsTrial():
		d.problem(r.CheckNumber(n, literal))
	}
	return "", n, false
}

// notJSON halts at text that starts no value. The start of a word at the very end counts as cut off.
func (d *Decoder) notJSON() {
	rest := d.src[d.pos:]
	for _, word := range []string{"true", "false", "null"} {
		if rest != "" && strings.HasPrefix(word, rest) {
			d.pos = len(d.src)
		}
	}
	d.malformed("a value")
}
