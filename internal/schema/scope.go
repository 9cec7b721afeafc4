package schema

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Scope says which keys and items of a value one schema evaluates, for
// "unevaluatedProperties" and "unevaluatedItems".
type Scope struct {
	Keys     map[string]bool
	Patterns []KeyPattern // without rules
	Prefix   int          // how many items it evaluates, from the first
	Contains *Rule        // it evaluates the items that fit this, unless it is nil
	// Covers has Object if it evaluates every key, and Array if every item.
	// Closes is the same for its own "unevaluated" keywords.
	Covers, Closes Types
	Inner          []InnerScope
}

// An InnerScope is a schema that applies to the same value as its parent, if all of its guards hold.
type InnerScope struct {
	*Scope
	If, Unless *Rule   // that the value fits, and does not; either may be nil
	Key        *string // that the value has, or nil
}

// HasKey reports whether s evaluates a key by its name or by a pattern.
func (s *Scope) HasKey(key string) bool {
	return s.Keys[key] || slices.ContainsFunc(s.Patterns, func(p KeyPattern) bool { return p.Match(key) })
}

// scopeSpec returns node's scope as plain data: a spec with a condition for each keyword that evaluates something.
func (c *Compiler) scopeSpec(node *jsontree.Value) *Spec {
	if s := c.scopeSpecs[node]; s != nil || !node.Is(jsontree.Object) {
		return s
	}
	s := &Spec{Types: Any}
	c.scopeSpecs[node] = s
	prefix, rest := c.tuple(node)
	if prefix != nil {
		s.addCondition("prefixItems", jsontree.NewInt(len(prefix)))
	}
	if rest != nil {
		s.addCondition("items", nil)
	}
	for _, m := range node.Members {
		switch m.Key {
		case "properties", "patternProperties":
			s.addCondition(m.Key, keysOf(m.Value))
		case "additionalProperties", "unevaluatedProperties", "unevaluatedItems":
			s.addCondition(m.Key, nil)
		}
	}
	if wanted := node.Get("contains"); wanted != nil && c.draft >= draft2020 {
		s.addCondition("contains", nil, c.spec(wanted))
	}
	c.innerScopes(s, node)
	return s
}

// innerScopes adds to s the scope of each schema that node applies to the same value, with its guard.
func (c *Compiler) innerScopes(s *Spec, node *jsontree.Value) {
	add := func(guard string, key, inner *jsontree.Value, test ...*Spec) {
		if scope := c.scopeSpec(inner); scope != nil {
			s.addCondition(guard, key, append([]*Spec{scope}, test...)...)
		}
	}
	add("allOf", nil, c.target(node))
	for _, entry := range node.Get("allOf").Elements() {
		add("allOf", nil, entry)
	}
	for _, branch := range slices.Concat(node.Get("anyOf").Elements(), node.Get("oneOf").Elements()) {
		add("then", nil, branch, c.spec(branch))
	}
	if test := node.Get("if"); test != nil {
		add("then", nil, test, c.spec(test))
		add("then", nil, node.Get("then"), c.spec(test))
		add("else", nil, node.Get("else"), c.spec(test))
	}
	for _, m := range c.dependentEntries(node) {
		add("dependencies", jsontree.NewString(m.Key), m.Value)
	}
}

// scope builds the scope that scopeSpec described.
func (b *builder) scope(spec *Spec) *Scope {
	spec = b.expand(spec)
	if s := b.scopes[spec]; s != nil {
		return s
	}
	s := &Scope{}
	b.scopes[spec] = s
	for _, c := range spec.Conditions {
		switch c.Keyword {
		case "properties":
			s.Keys = setOf(c.Operand.Strings())
		case "patternProperties":
			s.Patterns = keyPatterns(c.Operand.Strings(), nil)
		case "prefixItems":
			s.Prefix = countOf(c.Operand)
		case "contains":
			s.Contains = b.rule(c.Specs[0])
		case "additionalProperties", "items":
			s.Covers |= Find(c.Keyword).On
		case "unevaluatedProperties", "unevaluatedItems":
			s.Closes |= Find(c.Keyword).On
		case "allOf":
			s.Inner = append(s.Inner, InnerScope{Scope: b.scope(c.Specs[0])})
		case "then":
			s.Inner = append(s.Inner, InnerScope{Scope: b.scope(c.Specs[0]), If: b.rule(c.Specs[1])})
		case "else":
			s.Inner = append(s.Inner, InnerScope{Scope: b.scope(c.Specs[0]), Unless: b.rule(c.Specs[1])})
		case "dependencies":
			s.Inner = append(s.Inner, InnerScope{Scope: b.scope(c.Specs[0]), Key: &c.Operand.Text})
		}
	}
	return s
}
