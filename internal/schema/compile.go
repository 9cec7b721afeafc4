package schema

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Removed marks a property that a hook took away. Compile honours it; it is
// never shown.
const Removed = "x-toolgen-removed"

// A Compiler turns the parts of one schema into rules.
type Compiler struct {
	// Partial is set once a rule was made that a reading with repairs, or into Go
	// types, follows only in part. The repaired text must then be checked again.
	Partial bool
	// Branching is set once a rule was made whose alternatives no tag tells apart.
	Branching bool
	// HasDefaults is set once a property with a default was met.
	HasDefaults bool

	document
	byNode   map[*jsontree.Value]*Rule
	byTerm   map[term]*Rule
	byTerms  map[string]*Rule
	numbers  map[term]int // for the keys of byTerms
	scopes   map[*jsontree.Value]*Scope
	unsolved []draftRule // made, and not yet finished
}

// A draftRule is a rule that waits for the rules inside it, which may lead back to it.
type draftRule struct {
	*Rule
	defaults []propertyDefault
	names    []*jsontree.Value // the schemas under "propertyNames"
}

// NewCompiler returns a compiler for root, which must not change while it is in use.
func NewCompiler(root *jsontree.Value) *Compiler {
	return &Compiler{
		document: document{root: root, draft: draftOf(root)},
		byNode:   map[*jsontree.Value]*Rule{},
		byTerm:   map[term]*Rule{},
		byTerms:  map[string]*Rule{},
		numbers:  map[term]int{},
		scopes:   map[*jsontree.Value]*Scope{},
	}
}

// Compile returns the rule of a whole schema.
func Compile(root *jsontree.Value) *Rule { return NewCompiler(root).Rule(root) }

// Rule returns the rule of a part of the schema.
func (c *Compiler) Rule(node *jsontree.Value) *Rule {
	r := c.rule(node)
	for _, d := range c.unsolved {
		d.finishValues()
	}
	for _, d := range c.unsolved {
		c.finishObject(d)
		c.finishAlternatives(d.Rule)
		c.Partial = c.Partial || d.Conditions != nil
		d.Free = d.isFree()
	}
	c.unsolved = nil
	c.Partial = c.Partial || c.dangling
	return r
}

// rule returns the unfinished rule for values that meet all of nodes.
func (c *Compiler) rule(nodes ...*jsontree.Value) *Rule {
	if len(nodes) == 1 && c.byNode[nodes[0]] != nil {
		return c.byNode[nodes[0]]
	}
	var terms []term
	for _, node := range nodes {
		terms = c.appendTerms(terms, node)
	}
	r := c.conjunction(terms)
	if len(nodes) == 1 {
		c.byNode[nodes[0]] = r
	}
	return r
}

// conjunction returns the unfinished rule for values that meet all of terms.
func (c *Compiler) conjunction(terms []term) *Rule {
	switch len(terms) {
	case 0:
		return Anything
	case 1:
		if c.byTerm[terms[0]] == nil {
			c.byTerm[terms[0]] = newRule()
			c.fill(c.byTerm[terms[0]], terms)
		}
		return c.byTerm[terms[0]]
	}
	key := c.keyOf(terms)
	if r := c.byTerms[key]; r != nil {
		return r
	}
	r := newRule()
	c.byTerms[key] = r
	// Recursive schemas can combine in exponentially many ways. Past this many, the terms are checked one by one.
	if len(c.byTerms) > 1000+8*len(c.numbers) {
		terms = slices.Clone(terms)
		for i := range terms {
			terms[i].apart = terms[i].apart || i > 0 || terms[i].isChoice()
		}
	}
	c.fill(r, terms)
	return r
}

func (c *Compiler) fill(r *Rule, terms []term) {
	if inner := terms[0].nonNull(); len(terms) == 1 && inner != nil {
		r.OrNull, terms = true, c.appendTerms(nil, inner)
	}
	var shapes, items []*jsontree.Value
	for _, t := range terms {
		switch {
		case t.apart:
			t.apart = false
			r.Conditions = append(r.Conditions, Also{c.conjunction([]term{t})})
		case t.part == ownKeywords:
			shapes = append(shapes, t.node)
			r.Types &= TypesOf(t.node)
			c.keywords(r, t.node)
			c.conditions(r, t.node)
			if prefix, rest := c.tuple(t.node); prefix == nil && rest != nil {
				items = append(items, rest)
			}
		case t.part == exclusiveGroup:
			r.Types &= Object // any other value passes every "required", and so fails a group
			r.Exclusive = append(r.Exclusive, ExclusiveGroup(t.node))
			r.KeyCount.Max = min(r.KeyCount.Max, 1)
		case t.part == byLibrary:
			r.Conditions = append(r.Conditions, c.external(t.node, Any))
		}
	}
	r.Items = c.rule(items...)
	draft := c.object(r, shapes)
	c.alternatives(r, terms)
	c.unsolved = append(c.unsolved, draft)
}

// keywords enforces those of node that are in the table.
func (c *Compiler) keywords(r *Rule, node *jsontree.Value) {
	for _, k := range Keywords {
		operand := node.Get(k.Name)
		if operand == nil || !k.Constrains() || k.apply(r, operand) == nil {
			continue
		}
		// The table holds what a directive may say, and a schema may say more.
		switch k.Name {
		case "not":
			r.Conditions = append(r.Conditions, Not{c.rule(operand), "must not fit the schema " + Show(operand)})
		case "format":
			if valid := libraryFormat(operand.Text); valid != nil && TypesOf(node)&String != 0 {
				r.checkTexts("must "+k.Phrase(operand), valid)
			}
		case "exclusiveMinimum", "exclusiveMaximum": // a flag on the inclusive bound, in draft 4
			if limit := node.Get("m" + k.Name[len("exclusiveM"):]); operand.IsTrue() && limit != nil {
				_ = k.apply(r, limit) // the standard's own schema has made sure of a number
			}
		}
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
		for i, inner := range r.values {
			r.values[i].passes = func(v string) bool { return v == "null" || inner.passes(v) }
		}
	}
	r.enum = slices.DeleteFunc(r.enum, func(v *jsontree.Value) bool { return !r.Admits(v) })
	r.Choices = jsontree.NewArray(r.enum...).Strings()
	if len(r.Choices) > fewStrings {
		r.chosen = make(map[string]int32, len(r.Choices))
		for i, choice := range r.Choices {
			r.chosen[choice] = int32(i)
		}
		r.foldedChoices = newFoldIndex(r.Choices)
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
	r.Whole = r.Unique || len(r.values) > 0
}

// isFree works out r.Free. A rule that is not yet finished, as in a cycle, counts as not free.
func (r *Rule) isFree() bool {
	checks := len(r.sizes) + len(r.texts) + len(r.numbers) + len(r.Exclusive) + len(r.Conditions)
	if checks > 0 || r.Whole || r.Base64 || r.Alternatives != nil || r.Names != nil {
		return false
	}
	bound := func(p Property) bool { return !p.Rule.Free }
	return r.Items.Free && (r.Extra == nil || r.Extra.Free) && !slices.ContainsFunc(r.Properties, bound)
}
