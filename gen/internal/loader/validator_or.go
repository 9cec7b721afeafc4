package loader

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// maxRepeat is the greatest count that RE2 takes in {n,m}.
const maxRepeat = 1000

// anyOf translates a|b, where one of rules must hold, to one list of values or else to one pattern.
// It reports whether it could.
func (t validatorTarget) anyOf(rules []validatorRule) ([]constraint, bool) {
	v4, v6 := validatorRule{name: "ipv4"}, validatorRule{name: "ipv6"}
	if slices.Contains(rules, v4) && slices.Contains(rules, v6) {
		rules = slices.DeleteFunc(slices.Clone(rules), func(r validatorRule) bool { return r == v4 || r == v6 })
		rules = append(rules, validatorRule{name: "ip"})
	}
	if len(rules) == 1 {
		return t.constraints(rules[0])
	}
	if values, ok := t.allowedValues(rules); ok {
		return []constraint{{"enum", jsontree.NewArray(values...)}}, true
	}
	var patterns []string
	for _, r := range rules {
		pattern, ok := t.asPattern(r)
		if !ok {
			return nil, false
		}
		patterns = append(patterns, pattern)
	}
	return []constraint{withPattern(strings.Join(patterns, "|"))}, true
}

// allowedValues returns all the values that rules allow, if each of them is a list.
func (t validatorTarget) allowedValues(rules []validatorRule) (all []*jsontree.Value, ok bool) {
	for _, r := range rules {
		values, ok := t.values(r)
		if !ok || r.name != "eq" && r.name != "oneof" {
			return nil, false
		}
		for _, value := range values {
			if !slices.ContainsFunc(all, value.Equal) {
				all = append(all, value)
			}
		}
	}
	return all, true
}

// asPattern translates a rule for strings to one pattern.
func (t validatorTarget) asPattern(r validatorRule) (pattern string, ok bool) {
	if !t.isText() {
		return "", false
	}
	if spec, ok := textRuleOf(r); ok {
		pattern = cmp.Or(spec.alone, spec.pattern)
		return pattern, pattern != ""
	}
	if values, ok := t.allowedValues([]validatorRule{r}); ok {
		var words []string
		for _, value := range values {
			words = append(words, regexp.QuoteMeta(value.Text))
		}
		if len(words) == 1 {
			return "^" + words[0] + "$", true
		}
		return "^(" + strings.Join(words, "|") + ")$", true
	}
	sizes, ok := sizeConstraints(sizeNames[t.shape.Kind], r)
	counts := map[string]string{"minLength": "0"}
	for _, size := range sizes {
		counts[size.keyword] = size.operand.Text
		ok = ok && size.operand.Decimal().Cmp(jsontree.NewInt(maxRepeat).Decimal()) <= 0
	}
	return fmt.Sprintf(`^[\s\S]{%s,%s}$`, counts["minLength"], counts["maxLength"]), ok
}

// orZero widens strict, the constraints of rules, so that the zero value passes too.
// Where no schema can say that, it returns strict.
func (t validatorTarget) orZero(rules []validatorRule, strict []constraint) []constraint {
	zero := t.zero()
	if zero == nil || satisfiedBy(strict, zero) || !t.enumTakes(zero) || t.shape.Kind != model.String && !t.isNumber() {
		return strict
	}
	if len(strict) == 1 {
		c := strict[0]
		switch {
		case c.keyword == "minLength" && c.operand.Text == "1", c.keyword == "not" && c.operand.Equal(otherThan(zero).operand):
			return nil
		case c.keyword == "exclusiveMinimum" && c.operand.Equal(zero),
			c.keyword == "minimum" && c.operand.Text == "1" && t.shape.Kind == model.Int:
			return []constraint{{"minimum", zero}}
		}
	}
	if widened, ok := t.anyOf(append(slices.Clip(rules), validatorRule{"eq", zero.Text})); ok {
		return widened
	}
	return strict
}
