package schema

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/pattern"
	"github.com/toolgen/toolgen/internal/suggest"
)

// The functions here add each keyword's check to a rule. Those in check.go run the checks.

// A bound says which side of a limit numbers must be on.
type bound struct{ lower, exclusive bool }

// A numberLimit is a bound at a number.
type numberLimit struct {
	bound
	at jsontext.Decimal
}

// enforce adds the check of "minimum", "maximum", "exclusiveMinimum" or "exclusiveMaximum".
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

// enforce adds the check of "minLength", "maxItems" or another limit on a size.
func (s size) enforce(r *Rule, operand *jsontree.Value, want string) error {
	limit := countOf(operand)
	r.sizeChecks = append(r.sizeChecks, sizeCheck{s, limit, want})
	switch s.of {
	case Array:
		s.narrow(&r.ItemCount, limit)
	case Object:
		s.narrow(&r.KeyCount, limit)
	default:
		s.narrow(&r.Length, limit)
		s.narrow(&r.characters, limit)
	}
	return nil
}

func (s size) narrow(sizes *Range[int], limit int) {
	if s.lower {
		sizes.Min = max(sizes.Min, limit)
	} else {
		sizes.Max = min(sizes.Max, limit)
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

func enforceNot(r *Rule, operand *jsontree.Value, want string) error {
	if expr := excludedPattern(operand); expr != nil {
		match, err := matcher(expr.Text)
		if err != nil {
			return err
		}
		if operand.Get("type") == nil {
			r.Types &= String // every other type passes a pattern
		}
		r.addStringCheck(want, func(s string) bool { return !match(s) })
		return nil
	}
	values, ok := excluded(operand)
	if !ok {
		return errors.New(`not takes {"const": VALUE}, {"enum": [VALUES]} or {"pattern": PATTERN}`)
	}
	// Null is excluded through the types, which costs other values no check.
	others := slices.DeleteFunc(slices.Clone(values), func(v *jsontree.Value) bool { return v.Kind == jsontree.Null })
	if len(others) < len(values) {
		r.Types &^= Null
	}
	if len(others) > 0 {
		r.addEnumCheck(others, false, want)
	}
	for _, v := range others {
		if v.Kind == jsontree.Number {
			f, _ := strconv.ParseFloat(v.Text, 64) // out of range it is an infinity, which compares as it should
			r.excludedFloats = append(r.excludedFloats, excludedFloat{f, want})
		}
	}
	return nil
}

func enforceConst(r *Rule, value *jsontree.Value, want string) error {
	return enforceEnum(r, jsontree.NewArray(value), want)
}

func enforceMultiple(r *Rule, operand *jsontree.Value, want string) error {
	step := operand.Decimal()
	if step.Sign() <= 0 {
		return errors.New("multipleOf must be greater than 0")
	}
	r.multiples = append(r.multiples, step)
	r.addNumberCheck(want, func(n jsontext.Decimal) bool { return n.IsMultipleOf(step) })
	return nil
}

func enforcePattern(r *Rule, expr *jsontree.Value, want string) error {
	match, err := matcher(expr.Text)
	if err == nil {
		r.addStringCheck(want, match)
		r.NumericString = r.NumericString || slices.Contains(numericPatterns, expr.Text)
	}
	return err
}

func matcher(expr string) (func(string) bool, error) {
	re, err := pattern.Compile(expr)
	if err != nil {
		return nil, fmt.Errorf("pattern is not RE2: %w", err)
	}
	return re.Match, nil
}

func enforceFormat(r *Rule, name *jsontree.Value, want string) error {
	f, ok := format.Lookup(name.Text)
	if !ok {
		names := format.Names()
		return fmt.Errorf("format %q is not one of %s%s", name.Text, strings.Join(names, ", "), suggest.Hint(name.Text, names))
	}
	r.addStringCheck(want, f.Valid)
	r.AnyDateTime = f.Name == "date-time" // until finishValues finds other checks
	return nil
}

func enforceEncoding(r *Rule, name *jsontree.Value, _ string) error {
	if name.Text != "base64" {
		return fmt.Errorf("contentEncoding %q is not base64", name.Text)
	}
	r.Base64 = true
	r.Length.clear()
	return nil
}

func enforceUnique(r *Rule, on *jsontree.Value, _ string) error {
	r.Unique = r.Unique || on.IsTrue()
	return nil
}
