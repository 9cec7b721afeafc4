package schema

import (
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/pattern"
	"github.com/toolgen/toolgen/internal/suggest"
)

func enforceNot(r *Rule, operand *jsontree.Value, want string) error {
	values, ok := excluded(operand)
	if !ok {
		return errors.New(`not takes {"const": VALUE} or {"enum": [VALUES]}`)
	}
	r.checkListed(values, false, want)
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
	r.steps = append(r.steps, step)
	r.checkNumbers(want, func(n jsontext.Decimal) bool { return n.IsMultipleOf(step) })
	return nil
}

func enforcePattern(r *Rule, expr *jsontree.Value, want string) error {
	if known := knownPatterns[expr.Text]; known.match != nil {
		r.checkTexts(want, known.match)
		return nil
	}
	re, err := pattern.Compile(expr.Text)
	if err != nil {
		return fmt.Errorf("pattern is not RE2: %w", err)
	}
	r.checkTexts(want, re.Match)
	return nil
}

func enforceFormat(r *Rule, name *jsontree.Value, want string) error {
	f, ok := format.Lookup(name.Text)
	if !ok {
		return fmt.Errorf("format %q is not one of %s%s", name.Text, strings.Join(format.Names(), ", "), suggest.Hint(name.Text, format.Names()))
	}
	r.checkTexts(want, f.Valid)
	return nil
}

func enforceEncoding(r *Rule, name *jsontree.Value, _ string) error {
	if r.Base64 = name.Text == "base64"; !r.Base64 {
		return fmt.Errorf("contentEncoding %q is not base64", name.Text)
	}
	r.Length.clear()
	return nil
}

func enforceUnique(r *Rule, on *jsontree.Value, _ string) error {
	r.Unique = r.Unique || on.IsTrue()
	return nil
}
