package compat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// compareKeywords compares each keyword of the table that rules values out.
func (c *comparison) compareKeywords(a, b *alternative, types schema.Types) (found findings) {
	for _, k := range schema.Keywords {
		if !k.Constrains() {
			continue
		}
		changes := c.unmet(a, b, types, k, true)
		if changes == nil {
			changes = c.unmet(b, a, types, k, false)
		}
		found = append(found, changes...)
	}
	return found
}

// unmet reports each operand of k in the alternative rules that a value of the alternative values may fail.
func (c *comparison) unmet(values, rules *alternative, types schema.Types, k *schema.Keyword, breaking bool) (found findings) {
	for _, operand := range rules.all(k.Name) {
		if k.Check(operand) != nil {
			continue // opaqueRules has it
		}
		ok, refused := values.meets(types, k, operand)
		if ok {
			continue
		}
		before, after, verb := values.first(k.Name), operand, "no longer"
		if breaking == c.output {
			before, after, verb = after, before, "now"
		}
		how := describeEdit(k.Name, before, after)
		if k.On == schema.Any && refused != nil {
			how = fmt.Sprintf("it can %s be %s", verb, schema.List(refused))
		}
		found.add(breaking, "%s: %s", c.direction(breaking), how)
	}
	return found
}

func describeEdit(name string, before, after *jsontree.Value) string {
	switch {
	case name == "not" && isDotDotGuard(after):
		return "the guard against .. was added"
	case name == "not" && isDotDotGuard(before):
		return "the guard against .. was removed"
	case before == nil:
		return fmt.Sprintf("%s %s was added", name, schema.Show(after))
	case after == nil:
		return fmt.Sprintf("%s %s was removed", name, schema.Show(before))
	}
	return fmt.Sprintf("%s went from %s to %s", name, schema.Show(before), schema.Show(after))
}

// isDotDotGuard reports whether the operand of a "not" is the one that an exposed method's strings get.
func isDotDotGuard(operand *jsontree.Value) bool {
	return operand.Get("pattern").Str() == schema.DotDotPattern
}

// An opaqueRule is one that compat does not reason about. It is known to hold only where the other side has it too.
type opaqueRule struct{ name, fingerprint string }

// isOpaque reports whether k with the operand makes an opaqueRule. k may be nil.
func (d *document) isOpaque(k *schema.Keyword, operand *jsontree.Value) bool {
	switch {
	case k == nil:
		return false
	case k.Name == "oneOf":
		return !d.isExclusive(operand)
	case k.Role == schema.Conditional:
		// compareItems and compareExtraKeys reason about these three.
		return k.Name != "prefixItems" && k.Name != "additionalItems" && k.Name != "patternProperties"
	}
	return k.Constrains() && k.Check(operand) != nil
}

// bearsOn reports whether what stands under key, beside k, is part of k's meaning.
func bearsOn(key string, k *schema.Keyword) bool {
	other := schema.Find(key)
	switch {
	case key == k.Name || strings.HasPrefix(k.Name, "unevaluated"):
		return true
	case strings.HasPrefix(k.Name, "content"):
		return strings.HasPrefix(key, "content")
	}
	return k.Role == schema.Conditional && other != nil && other.Role == schema.Qualifying && other.On == k.On
}

func (a *alternative) opaqueRules() (rules []opaqueRule) {
	for _, part := range a.parts {
		for _, m := range part.Entries() {
			k := schema.Find(m.Key)
			if !a.isOpaque(k, m.Value) {
				continue
			}
			rule := jsontree.NewObject()
			rule.Members = slices.DeleteFunc(slices.Clone(part.Members), func(other jsontree.Member) bool { return !bearsOn(other.Key, k) })
			rules = append(rules, opaqueRule{k.Name, fmt.Sprint(a.oldDraft, a.fingerprint(rule))})
		}
	}
	return rules
}

// isExclusive reports whether a oneOf says no more than an anyOf would.
func (d *document) isExclusive(oneOf *jsontree.Value) bool {
	if _, known := d.exclusives[oneOf]; !known {
		d.exclusives[oneOf] = d.areDisjoint(oneOf.Items)
	}
	return d.exclusives[oneOf]
}

func (c *comparison) compareOpaqueRules(a, b *alternative) (found findings) {
	held, wanted := a.opaqueRules(), b.opaqueRules()
	for _, rule := range wanted {
		if !slices.Contains(held, rule) {
			found = append(found, unproven(fmt.Sprintf("see its %q", rule.name))...)
		}
	}
	for _, rule := range held {
		if !slices.ContainsFunc(wanted, func(other opaqueRule) bool { return other.name == rule.name }) {
			found.add(false, "%s: see its %q", c.direction(false), rule.name)
		}
	}
	return found
}
