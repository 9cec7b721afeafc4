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

type check[T any] struct {
	want   string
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
	if len(r.sizes) > 0 {
		// A character has one to four bytes, which often settles it without counting.
		if r.failedSize(String, len(s)) != "" || r.failedSize(String, (len(s)+3)/4) != "" {
			if problem := r.CheckSize(String, utf8.RuneCountInString(s)); problem != "" {
				return problem
			}
		}
	}
	if want := firstFailed(r.texts, s); want != "" {
		return want + ", got " + ShowText(s) + suggest.Hint(s, r.Choices)
	}
	return ""
}

// PassesText reports whether CheckText finds nothing wrong, and spends nothing on words.
func (r *Rule) PassesText(s string) bool {
	return (len(r.sizes) == 0 || r.failedSize(String, utf8.RuneCountInString(s)) == "") && firstFailed(r.texts, s) == ""
}

// CheckNumber returns what is wrong with a number, or "".
func (r *Rule) CheckNumber(n jsontext.Decimal, literal string) string {
	if want := firstFailed(r.numbers, n); want != "" {
		return want + ", got " + ShowLiteral(literal)
	}
	return ""
}

// PassesNumber is PassesText for a number.
func (r *Rule) PassesNumber(n jsontext.Decimal) bool { return firstFailed(r.numbers, n) == "" }

// CheckRounded returns what is wrong with f, the float of the given size
// nearest to a number that passed, or "": rounding can land on one that
// the number itself stayed clear of.
func (r *Rule) CheckRounded(f float64, bitSize int) string {
	for _, b := range r.barred {
		if f == b.float || bitSize == 32 && float32(f) == float32(b.float) {
			return fmt.Sprintf("%s, got a number so close that it rounds to %v", b.want, b.float)
		}
	}
	return ""
}

// A barredFloat is an exclusive bound, or a number under "not".
type barredFloat struct {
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
	if len(r.values) == 0 {
		return ""
	}
	v, _ := jsontree.Parse(text) // nil, for a value past its limits, equals no other
	if want := firstFailed(r.values, v.Canonical()); want != "" {
		return want + ", got " + ShowLiteral(text)
	}
	return ""
}

// CheckUnlisted is CheckValue for an array or object that is larger than ListedSize.
func (r *Rule) CheckUnlisted(text string) string {
	if want := firstFailed(r.values, ""); want != "" {
		return want + ", got " + ShowLiteral(text)
	}
	return ""
}

// Admits reports whether v passes r's own checks, whatever lies inside v.
func (r *Rule) Admits(v *jsontree.Value) bool {
	switch t := TypeOf(v); {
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

// checkTexts adds a check that no range can stand for.
func (r *Rule) checkTexts(want string, passes func(string) bool) {
	r.texts = append(r.texts, check[string]{want, passes})
	r.Length.clear()
}

// checkNumbers adds a check that no range can stand for.
func (r *Rule) checkNumbers(want string, passes func(jsontext.Decimal) bool) {
	r.numbers = append(r.numbers, check[jsontext.Decimal]{want, passes})
	r.Ints.clear()
	r.Floats.clear()
}

func enforceEnum(r *Rule, values *jsontree.Value, want string) error {
	r.enum = append([]*jsontree.Value{}, values.Items...)
	r.checkListed(values.Items, true, want)
	return nil
}

// checkListed adds the check that a value is among values, or that it is not.
func (r *Rule) checkListed(values []*jsontree.Value, among bool, want string) {
	set, texts := map[string]bool{}, map[string]bool{}
	for _, v := range values {
		if v.Kind == jsontree.String {
			texts[v.Text] = true
			continue
		}
		set[v.Canonical()] = true
		if TypeOf(v)&Scalar == 0 {
			r.ListedSize = max(r.ListedSize, countValues(v))
		}
	}
	r.checkTexts(want, func(s string) bool { return texts[s] == among })
	r.checkNumbers(want, func(n jsontext.Decimal) bool {
		var buf [32]byte
		return set[string(n.Append(buf[:0]))] == among
	})
	r.values = append(r.values, check[string]{want, func(canonical string) bool { return set[canonical] == among }})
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

type bound struct{ lower, exclusive bool }

// An edge is a bound at a number.
type edge struct {
	bound
	at    jsontext.Decimal
	float float64
	want  string
}

func (b bound) enforce(r *Rule, operand *jsontree.Value, want string) error {
	e := edge{bound: b, at: operand.Decimal(), want: want}
	e.float, _ = strconv.ParseFloat(operand.Text, 64) // out of range, it is an infinity, which serves
	r.edges = append(r.edges, e)
	if b.exclusive {
		r.barred = append(r.barred, barredFloat{e.float, want})
	}
	r.numbers = append(r.numbers, check[jsontext.Decimal]{want, e.admits})

	// A float on the bound may be the rounding of a number on either side of it.
	whole, fits := e.at.Magnitude()
	nearest := int64(e.at.Sign()) * int64(min(whole, math.MaxInt64-1))
	inward := int64(1)
	if !b.lower {
		inward = -1
	}
	if !e.admits(jsontext.ParseDecimal(strconv.FormatInt(nearest, 10))) {
		nearest += inward
		if !fits || whole >= math.MaxInt64-1 {
			r.Ints.clear()
		}
	}
	if b.lower {
		r.Ints.Min = max(r.Ints.Min, nearest)
		r.Floats.Min = max(r.Floats.Min, math.Nextafter(e.float, math.Inf(1)))
	} else {
		r.Ints.Max = min(r.Ints.Max, nearest)
		r.Floats.Max = min(r.Floats.Max, math.Nextafter(e.float, math.Inf(-1)))
	}
	return nil
}

func (e edge) admits(n jsontext.Decimal) bool {
	order := n.Cmp(e.at)
	if order == 0 {
		return !e.exclusive
	}
	return order > 0 == e.lower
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
	r.sizes = append(r.sizes, sizeCheck{s, limit, want})
	sure := &r.Length
	switch s.of {
	case Array:
		sure = &r.ItemCount
	case Object:
		sure = &r.KeyCount
	}
	if s.lower {
		sure.Min = max(sure.Min, limit)
	} else {
		sure.Max = min(sure.Max, limit)
	}
	return nil
}

func (r *Rule) failedSize(of Types, n int) (want string) {
	for _, c := range r.sizes {
		if c.of == of && (c.lower && n < c.limit || !c.lower && n > c.limit) {
			return c.want
		}
	}
	return ""
}
