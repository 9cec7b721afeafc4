package schema

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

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

// CheckText returns what is wrong with a string, or "". It leaves Base64 to
// the caller, who may want the bytes.
func (r *Rule) CheckText(s string) string {
	if len(r.sizeChecks) > 0 {
		// A character has one to four bytes. If both extremes pass, there is no need to count.
		most, least := len(s), (len(s)+3)/4
		if r.failedSize(String, most) != "" || r.failedSize(String, least) != "" {
			if problem := r.CheckSize(String, utf8.RuneCountInString(s)); problem != "" {
				return problem
			}
		}
	}
	if want := firstFailed(r.stringChecks, s); want != "" {
		return want + ", got " + ShowText(s) + suggest.Hint(s, r.Choices)
	}
	return ""
}

// PassesText reports whether CheckText finds nothing wrong, without building a message.
func (r *Rule) PassesText(s string) bool {
	if len(r.sizeChecks) > 0 && r.failedSize(String, utf8.RuneCountInString(s)) != "" {
		return false
	}
	return firstFailed(r.stringChecks, s) == ""
}

// CheckNumber returns what is wrong with a number, or "".
func (r *Rule) CheckNumber(n jsontext.Decimal, literal string) string {
	if want := firstFailed(r.numberChecks, n); want != "" {
		return want + ", got " + ShowLiteral(literal)
	}
	return ""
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
	if want := firstFailed(r.valueChecks, v.Canonical()); want != "" {
		return want + ", got " + ShowLiteral(text)
	}
	return ""
}

// CheckLargeValue is CheckValue for an array or object that is larger than MaxEnumSize, and so equals no listed value.
func (r *Rule) CheckLargeValue(text string) string {
	if want := firstFailed(r.valueChecks, ""); want != "" {
		return want + ", got " + ShowLiteral(text)
	}
	return ""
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
		return r.CheckNumber(v.Decimal(), v.Text) == ""
	default:
		return r.CheckSize(t, len(v.Items)+len(v.Members)) == "" && r.CheckValue(v.String()) == ""
	}
}

// addStringCheck adds a check, and turns off the shortcut that would skip it.
func (r *Rule) addStringCheck(want string, passes func(string) bool) {
	r.stringChecks = append(r.stringChecks, check[string]{want, passes})
	r.Length.clear()
}

// addNumberCheck adds a check, and turns off the shortcuts that would skip it.
func (r *Rule) addNumberCheck(want string, passes func(jsontext.Decimal) bool) {
	r.numberChecks = append(r.numberChecks, check[jsontext.Decimal]{want, passes})
	r.Ints.clear()
	r.Floats.clear()
}

func enforceEnum(r *Rule, values *jsontree.Value, want string) error {
	r.enum = append([]*jsontree.Value{}, values.Items...)
	r.addEnumCheck(values.Items, true, want)
	return nil
}

// addEnumCheck adds the check that a value is among values, or that it is not.
func (r *Rule) addEnumCheck(values []*jsontree.Value, among bool, want string) {
	set, texts := map[string]bool{}, map[string]bool{}
	for _, v := range values {
		if v.Kind == jsontree.String {
			texts[v.Text] = true
			continue
		}
		set[v.Canonical()] = true
		if TypeOf(v)&Scalar == 0 {
			r.MaxEnumSize = max(r.MaxEnumSize, countValues(v))
		}
	}
	r.addStringCheck(want, func(s string) bool { return texts[s] == among })
	r.addNumberCheck(want, func(n jsontext.Decimal) bool {
		var buf [32]byte
		return set[string(n.Append(buf[:0]))] == among
	})
	r.valueChecks = append(r.valueChecks, check[string]{want, func(canonical string) bool { return set[canonical] == among }})
}

func countValues(v *jsontree.Value) int {
	n := 1
	for _, item := range v.Items {
		n += countValues(item)
	}
	for _, m := range v.Members {
		n += countValues(m.Value)
	}
	return n
}

// A bound says which side of a limit numbers must be on.
type bound struct{ lower, exclusive bool }

// A numberLimit is a bound at a number.
type numberLimit struct {
	bound
	at jsontext.Decimal
}

func (b bound) enforce(r *Rule, operand *jsontree.Value, want string) error {
	limit := numberLimit{b, operand.Decimal()}
	r.limits = append(r.limits, limit)
	r.numberChecks = append(r.numberChecks, check[jsontext.Decimal]{want, limit.admits})
	limit.narrowInts(&r.Ints)

	float, _ := strconv.ParseFloat(operand.Text, 64) // out of range it is an infinity, which compares as it should
	if b.exclusive {
		r.excludedFloats = append(r.excludedFloats, excludedFloat{float, want})
	}
	// A float that equals the limit may have been rounded from either side, so the range stops short of it.
	if b.lower {
		r.Floats.Min = max(r.Floats.Min, math.Nextafter(float, math.Inf(1)))
	} else {
		r.Floats.Max = min(r.Floats.Max, math.Nextafter(float, math.Inf(-1)))
	}
	return nil
}

// narrowInts takes out of ints those that l refuses.
func (l numberLimit) narrowInts(ints *Range[int64]) {
	magnitude, fits := l.at.Magnitude()
	nearest := int64(l.at.Sign()) * int64(min(magnitude, math.MaxInt64-1))
	if !l.admits(jsontext.ParseDecimal(strconv.FormatInt(nearest, 10))) {
		if !fits || magnitude >= math.MaxInt64-1 {
			ints.clear()
		}
		if l.lower {
			nearest++
		} else {
			nearest--
		}
	}
	if l.lower {
		ints.Min = max(ints.Min, nearest)
	} else {
		ints.Max = min(ints.Max, nearest)
	}
}

func (l numberLimit) admits(n jsontext.Decimal) bool {
	order := n.Cmp(l.at)
	if order == 0 {
		return !l.exclusive
	}
	return (order > 0) == l.lower
}

// A size limits the length of a String, or the count of an Array or an Object.
type size struct {
	of    Types
	lower bool
}

type sizeCheck struct {
	size
	limit int
	want  string
}

func (s size) enforce(r *Rule, operand *jsontree.Value, want string) error {
	limit := countOf(operand)
	r.sizeChecks = append(r.sizeChecks, sizeCheck{s, limit, want})
	shortcut := &r.Length
	switch s.of {
	case Array:
		shortcut = &r.ItemCount
	case Object:
		shortcut = &r.KeyCount
	}
	if s.lower {
		shortcut.Min = max(shortcut.Min, limit)
	} else {
		shortcut.Max = min(shortcut.Max, limit)
	}
	return nil
}

func (r *Rule) failedSize(of Types, n int) (want string) {
	for _, c := range r.sizeChecks {
		if c.of == of && (c.lower && n < c.limit || !c.lower && n > c.limit) {
			return c.want
		}
	}
	return ""
}
