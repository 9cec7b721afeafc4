package schema

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Scope says which keys and items of a value one schema speaks of, for
// "unevaluatedProperties" and "unevaluatedItems".
type Scope struct {
	Keys     map[string]bool
	Patterns []KeyPattern
	Prefix   int   // how many items it speaks of, from the first
	Contains *Rule // it speaks of the items that fit this, unless it is nil
	// Covers has Object if it speaks of every key, and Array if of every item.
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

func (c *Compiler) unevaluated(node *jsontree.Value, of Types, rest *jsontree.Value) Condition {
	// What the library evaluates, only it knows.
	if c.reaches(node, c.needsLibrary, map[*jsontree.Value]bool{}) {
		return c.external(node, of)
	}
	return Unevaluated{of, c.scope(node), c.rule(rest)}
}

func (c *Compiler) scope(node *jsontree.Value) *Scope {
	if s := c.scopes[node]; s != nil {
		return s
	}
	prefix, rest := c.tuple(node)
	s := &Scope{Keys: declaredKeys(node), Prefix: len(prefix)}
	c.scopes[node] = s
	if node.Get("additionalProperties") != nil {
		s.Covers |= Object
	}
	if rest != nil {
		s.Covers |= Array
	}
	if node.Get("unevaluatedProperties") != nil {
		s.Closes |= Object
	}
	if node.Get("unevaluatedItems") != nil {
		s.Closes |= Array
	}
	s.Inner = c.innerScopes(node)
	s.Patterns = c.keyPatterns(node)
	if wanted := node.Get("contains"); wanted != nil && c.draft >= draft2020 {
		s.Contains = c.rule(wanted)
	}
	return s
}

func (c *Compiler) innerScopes(node *jsontree.Value) (inner []InnerScope) {
	add := func(node *jsontree.Value, guards InnerScope) {
		if node.Is(jsontree.Object) {
			guards.Scope = c.scope(node)
			inner = append(inner, guards)
		}
	}
	add(c.target(node), InnerScope{})
	for _, entry := range node.Get("allOf").Elements() {
		add(entry, InnerScope{})
	}
	for _, branch := range slices.Concat(node.Get("anyOf").Elements(), node.Get("oneOf").Elements()) {
		add(branch, InnerScope{If: c.rule(branch)})
	}
	if test := node.Get("if"); test != nil {
		add(test, InnerScope{If: c.rule(test)})
		add(node.Get("then"), InnerScope{If: c.rule(test)})
		add(node.Get("else"), InnerScope{Unless: c.rule(test)})
	}
	for _, m := range c.dependentEntries(node) {
		add(m.Value, InnerScope{Key: &m.Key})
	}
	return inner
}

// HasKey reports whether s speaks of a key by its name or by a pattern.
func (s *Scope) HasKey(key string) bool {
	return s.Keys[key] || slices.ContainsFunc(s.Patterns, func(p KeyPattern) bool { return p.Match(key) })
}
