package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/pattern"
	"github.com/toolgen/toolgen/internal/suggest"
)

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
