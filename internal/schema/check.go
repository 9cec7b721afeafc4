package schema

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/suggest"
)

// shownBytes is how much of a value a message repeats.
const shownBytes = 60

// ShowText returns s in quotes, short enough for a message.
func ShowText(s string) string { return jsontext.Quote(jsontext.Shorten(s, shownBytes)) }

// ShowLiteral returns JSON text, short enough for a message.
func ShowLiteral(s string) string { return jsontext.Shorten(s, shownBytes) }

// A check is one keyword's test of a value.
type check[T any] struct {
	want   string // the message if it fails, such as "must be at least 1"
	passes func(T) bool
}

func firstFailed[T any](checks []check[T], v T) (want string) {
	for _, c := range checks {
		if !c.passes(v) {
			return c.want
		}
	}
	return ""
}

// problemWith adds a value's JSON to the message of the check that it failed, if there is one.
func problemWith(text, want string) string {
	if want == "" {
		return ""
	}
	return want + ", got " + ShowLiteral(text)
}

// CheckText returns what is wrong with a string, which must be UTF-8, or "". It leaves Base64 to
// the caller, who may want the bytes.
func (r *Rule) CheckText(s string) string {
	if !r.passesLength(s) {
		return r.CheckSize(String, jsontext.CountCharacters(s))
	}
	if want := firstFailed(r.stringChecks, s); want != "" {
		return want + ", got " + ShowText(s) + suggest.Hint(s, r.Choices)
	}
	return ""
}

// PassesText reports whether CheckText finds nothing wrong, without building a message.
func (r *Rule) PassesText(s string) bool {
	return r.passesLength(s) && firstFailed(r.stringChecks, s) == ""
}

func (r *Rule) passesLength(s string) bool {
	// A character has one to four bytes. If both extremes pass, there is no need to count.
	most, least := len(s), (len(s)+3)/4
	return most <= r.characters.Max && least >= r.characters.Min || r.characters.Has(jsontext.CountCharacters(s))
}

// CheckNumber returns what is wrong with a number, or "".
func (r *Rule) CheckNumber(n jsontext.Decimal, literal string) string {
	return problemWith(literal, firstFailed(r.numberChecks, n))
}

// PassesNumber is PassesText for a number.
func (r *Rule) PassesNumber(n jsontext.Decimal) bool { return firstFailed(r.numberChecks, n) == "" }

// CheckRounded returns what is wrong with f, or "". f is a valid number rounded to a float
// of the given size, and the rounding may have made it one that the rule excludes.
func (r *Rule) CheckRounded(f float64, bitSize int) string {
	for _, b := range r.excludedFloats {
		if f == b.float || bitSize == 32 && float32(f) == float32(b.float) {
			return fmt.Sprintf("%s, got a number so close that it rounds to %v", b.want, b.float)
		}
	}
	return ""
}

// An excludedFloat is an exclusive bound, or a number under "not".
type excludedFloat struct {
	float float64
	want  string
}

// CheckSize returns what is wrong with the size of a String, an Array or an Object, or "".
func (r *Rule) CheckSize(of Types, n int) string {
	if want := r.failedSize(of, n); want != "" {
		return want + ", got " + strconv.Itoa(n)
	}
	return ""
}

// CheckValue returns what is wrong with a boolean, null, array or object, given
// as valid JSON, or "".
func (r *Rule) CheckValue(text string) string {
	if len(r.valueChecks) == 0 {
		return ""
	}
	v, _ := jsontree.Parse(text) // a value past the parser's limits is nil, which equals no other
	return problemWith(text, firstFailed(r.valueChecks, v.Canonical()))
}

// CheckLargeValue is CheckValue for an array or object that is larger than MaxEnumSize, and so equals no listed value.
func (r *Rule) CheckLargeValue(text string) string {
	return problemWith(text, firstFailed(r.valueChecks, ""))
}

// Admits reports whether v passes r's own checks, whatever lies inside v.
func (r *Rule) Admits(v *jsontree.Value) bool {
	t := TypeOf(v)
	switch {
	case r.Types&t == 0:
		return false
	case t == Null && r.OrNull:
		return true
	case r.Alternatives != nil:
		return slices.ContainsFunc(r.Alternatives.branches, func(branch *Rule) bool { return branch.Admits(v) })
	case t == String:
		return r.PassesText(v.Text)
	case t&Number != 0:
		return r.PassesNumber(v.Decimal())
	default:
		return r.CheckSize(t, len(v.Items)+len(v.Members)) == "" && r.CheckValue(v.String()) == ""
	}
}

func (r *Rule) failedSize(of Types, n int) (want string) {
	for _, c := range r.sizeChecks {
		if c.of == of && (c.lower && n < c.limit || !c.lower && n > c.limit) {
			return c.want
		}
	}
	return ""
}
