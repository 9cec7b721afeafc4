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

// anyOf states that one of rules holds, as a|b does: as one list of values, or else as one pattern.
func (t target) anyOf(rules []rule) ([]constraint, bool) {
	v4, v6 := rule{name: "ipv4"}, rule{name: "ipv6"}
	if slices.Contains(rules, v4) && slices.Contains(rules, v6) {
		rules = append(slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return r == v4 || r == v6 }), rule{name: "ip"})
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
func (t target) allowedValues(rules []rule) (all []*jsontree.Value, ok bool) {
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

// asPattern states a rule for strings as one pattern.
func (t target) asPattern(r rule) (pattern string, ok bool) {
	if !t.isText() {
		return "", false
	}
	if spec, ok := textRuleOf(r); ok {
		pattern = cmp.Or(spec.alone, spec.pattern)
		return pattern, pattern != ""
	}
	if values, ok := t.allowedValues([]rule{r}); ok {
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

// orZero widens what states rules so that the zero value passes too, where a
// schema can say so. Elsewhere it stays as it is.
func (t target) orZero(rules []rule, strict []constraint) []constraint {
	zero := t.zero()
	if zero == nil || allow(strict, zero) || !t.enumTakes(zero) || t.shape.Kind != model.String && !t.isNumber() {
		return strict
	}
	if len(strict) == 1 {
		switch c := strict[0]; {
		case c.keyword == "minLength" && c.operand.Text == "1", c.keyword == "not" && c.operand.Equal(otherThan(zero).operand):
			return nil
		case c.keyword == "exclusiveMinimum" && c.operand.Equal(zero),
			c.keyword == "minimum" && c.operand.Text == "1" && t.shape.Kind == model.Int:
			return []constraint{{"minimum", zero}}
		}
	}
	if widened, ok := t.anyOf(append(slices.Clip(rules), rule{"eq", zero.Text})); ok {
		return widened
	}
	return strict
}
