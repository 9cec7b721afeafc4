package compat

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// keywords compares each keyword of the table that rules values out.
func (c *comparison) keywords(a, b *alternative, types schema.Types) (found findings) {
	for _, k := range schema.Keywords {
		if !k.Constrains() {
			continue
		}
		broken := c.unmet(a, b, types, k, true)
		if found = append(found, broken...); broken == nil {
			found = append(found, c.unmet(b, a, types, k, false)...)
		}
	}
	return found
}

// unmet finds the operands of k in rules that some of values may fail.
func (c *comparison) unmet(values, rules *alternative, types schema.Types, k *schema.Keyword, breaking bool) (found findings) {
	for _, operand := range rules.all(k.Name) {
		if k.Check(operand) != nil {
			continue // it is among the assertions
		}
		ok, refused := values.meets(types, k, operand)
		if ok {
			continue
		}
		before, after, verb := values.first(k.Name), operand, "no longer"
		if breaking == c.output {
			before, after, verb = after, before, "now"
		}
		how := edit(k.Name, before, after)
		if k.On == schema.Any && refused != nil {
			how = fmt.Sprintf("it can %s be %s", verb, schema.List(refused))
		}
		found.add(breaking, "%s: %s", c.way(breaking), how)
	}
	return found
}

func edit(name string, before, after *jsontree.Value) string {
	switch {
	case before == nil:
		return fmt.Sprintf("%s %s was added", name, schema.Show(after))
	case after == nil:
		return fmt.Sprintf("%s %s was removed", name, schema.Show(before))
	}
	return fmt.Sprintf("%s went from %s to %s", name, schema.Show(before), schema.Show(after))
}

// companions has the standard's assertions that are not reasoned about, each
// with the keywords that complete it.
var companions = map[string][]string{
	"if": {"then", "else"}, "contains": {"minContains", "maxContains"}, "contentMediaType": {"contentSchema", "contentEncoding"},
	"dependentRequired": nil, "dependentSchemas": nil, "dependencies": nil,
}

// An assertion is a rule that is only known to hold where the other side has it too.
type assertion struct{ name, fingerprint string }

func (a *alternative) assertions() (all []assertion) {
	for _, part := range a.parts {
		for _, m := range part.Entries() {
			others, opaque := companions[m.Key]
			k, rule := schema.Lookup(m.Key), jsontree.NewObject().Set(m.Key, m.Value)
			switch {
			case m.Key == "unevaluatedProperties" || m.Key == "unevaluatedItems":
				rule = part // all beside it has a bearing
			case !opaque && m.Key != "oneOf" && (k == nil || !k.Constrains() || k.Check(m.Value) == nil):
				continue
			}
			for _, key := range others {
				if operand := part.Get(key); operand != nil {
					rule.Set(key, operand)
				}
			}
			if m.Key != "oneOf" || !a.isExclusive(m.Value) {
				all = append(all, assertion{m.Key, fmt.Sprint(a.legacy, a.fingerprint(rule))})
			}
		}
	}
	return all
}

// isExclusive reports whether a oneOf says no more than an anyOf would.
func (d *document) isExclusive(oneOf *jsontree.Value) bool {
	if _, known := d.exclusives[oneOf]; !known {
		d.exclusives[oneOf] = d.exclusive(oneOf.Items)
	}
	return d.exclusives[oneOf]
}

func (c *comparison) assertions(a, b *alternative) (found findings) {
	held, wanted := a.assertions(), b.assertions()
	for _, rule := range wanted {
		if !slices.Contains(held, rule) {
			found = append(found, unproven(fmt.Sprintf("see its %q", rule.name))...)
		}
	}
	for _, rule := range held {
		if !slices.ContainsFunc(wanted, func(other assertion) bool { return other.name == rule.name }) {
			found.add(false, "%s: see its %q", c.way(false), rule.name)
		}
	}
	return found
}
