package schema

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Traits say what the rules of a whole schema need of their user.
type Traits struct {
	// Partial is set if decoding with repairs, or into Go types, follows some rule
	// only in part. The repaired text must then be validated again.
	Partial bool
	// Branching is set if some rule has alternatives that no tag tells apart.
	Branching bool
	// HasDefaults is set if some property has a default.
	HasDefaults bool
}

// Compiled is the rule of a whole schema.
type Compiled struct {
	Rule *Rule
	Traits
}

// A builder turns specs into rules: it makes their checks, and works out their ranges and indexes.
type builder struct {
	Traits // of the rules built so far

	rules  map[*Spec]*Rule
	scopes map[*Spec]*Scope
	bases  map[uintptr]*Spec
	// unfinished has the rules that wait for those inside them, which may lead back to them. Inner ones come first.
	unfinished []unfinishedRule
}

type unfinishedRule struct {
	rule *Rule
	spec *Spec
}

func newBuilder() builder {
	return builder{rules: map[*Spec]*Rule{}, scopes: map[*Spec]*Scope{}, bases: map[uintptr]*Spec{}}
}

// build returns the finished rule of s.
func (b *builder) build(s *Spec) *Rule {
	root := b.rule(s)
	for _, u := range b.unfinished {
		u.rule.finishValues()
	}
	for _, u := range b.unfinished {
		b.finishObject(u.rule, u.spec)
		b.finishAlternatives(u.rule)
		b.Partial = b.Partial || u.rule.Conditions != nil
		u.rule.Unconstrained = u.rule.isUnconstrained()
	}
	b.unfinished = nil
	return root
}

// rule returns the rule of s, which may be unfinished.
func (b *builder) rule(s *Spec) *Rule {
	s = b.expand(s)
	if s.IsAny() {
		return Anything
	}
	if r := b.rules[s]; r != nil {
		return r
	}
	r := newRule()
	b.rules[s] = r
	r.Types, r.OrNull = s.Types, s.OrNull
	for _, c := range s.Constraints {
		r.constrain(c)
	}
	for _, c := range s.Conditions {
		r.Conditions = append(r.Conditions, b.condition(c))
	}
	r.Items = b.rule(s.Items)
	b.object(r, s)
	if s.Choice != "" {
		r.Alternatives = &Alternatives{ExactlyOne: s.Choice == "oneOf", branches: b.rulesOf(s.Branches)}
	}
	b.unfinished = append(b.unfinished, unfinishedRule{r, s})
	return r
}

func (b *builder) rulesOf(specs []*Spec) []*Rule {
	var rules []*Rule
	for _, s := range specs {
		rules = append(rules, b.rule(s))
	}
	return rules
}

// constrain adds c's check to r. An operand that the table refuses checks nothing, unless it is a format of the library's.
func (r *Rule) constrain(c Constraint) {
	err := c.Keyword.apply(r, c.Operand)
	if err == nil || c.Keyword.Name != "format" {
		return
	}
	if valid := libraryFormat(c.Operand.Text); valid != nil {
		r.addStringCheck("must "+c.Keyword.Phrase(c.Operand), valid)
	}
}

// finishValues derives what depends only on r and on its alternatives, which never lead back to it.
func (r *Rule) finishValues() {
	if r.finished {
		return
	}
	r.finished = true
	if r.Alternatives != nil {
		r.Types &= r.Alternatives.finish()
	}
	if r.OrNull {
		// Null passes the other branch whatever this one lists.
		r.Types |= Null
		for i, inner := range r.valueChecks {
			r.valueChecks[i].passes = func(v string) bool { return v == "null" || inner.passes(v) }
		}
	}
	r.enum = slices.DeleteFunc(r.enum, func(v *jsontree.Value) bool { return !r.Admits(v) })
	r.Choices = jsontree.NewArray(r.enum...).Strings()
	if r.Choices != nil {
		r.indexChoices()
	}
	if r.Types&Integer == 0 || r.Alternatives != nil {
		r.Ints.clear()
	}
	if r.Types&Fraction == 0 || r.Alternatives != nil {
		r.Floats.clear()
	}
	if r.Types&String == 0 || r.Alternatives != nil {
		r.Length.clear()
	}
	r.Text = r.Types&String != 0 && r.Alternatives == nil && !r.Base64
	r.AnyDateTime = r.AnyDateTime && r.Text && len(r.stringChecks) == 1 && len(r.sizeChecks) == 0
	r.NeedsWholeValue = r.Unique || len(r.valueChecks) > 0
	r.Booleans = r.Types&Boolean != 0 && r.Alternatives == nil && !r.NeedsWholeValue
}

// isUnconstrained works out r.Unconstrained. A rule that is not yet finished, as in a cycle, counts as constrained.
func (r *Rule) isUnconstrained() bool {
	checks := len(r.sizeChecks) + len(r.stringChecks) + len(r.numberChecks) + len(r.Exclusive) + len(r.Conditions)
	if checks > 0 || r.NeedsWholeValue || r.Base64 || r.Alternatives != nil || r.Names != nil {
		return false
	}
	if !r.Items.Unconstrained || r.Extra != nil && !r.Extra.Unconstrained {
		return false
	}
	return !slices.ContainsFunc(r.Properties, func(p Property) bool { return !p.Rule.Unconstrained })
}
