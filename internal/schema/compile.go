package schema

import (
	"slices"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// Removed marks a property that a hook took away. Compile honours it; it is
// never shown.
const Removed = "x-toolgen-removed"

// A Compiler turns the parts of one schema into specs, and has its builder turn those into rules.
type Compiler struct {
	builder
	document

	byNode     map[*jsontree.Value]*Spec
	byTerm     map[term]*Spec
	byTerms    map[string]*Spec
	termIDs    map[term]int // for the keys of byTerms
	scopeSpecs map[*jsontree.Value]*Spec
	// lateOnly is set once a spec was made that generated code cannot hold.
	lateOnly bool
}

// NewCompiler returns a compiler for root, which must not change while it is in use.
func NewCompiler(root *jsontree.Value) *Compiler {
	return &Compiler{
		builder:    newBuilder(),
		document:   document{root: root, draft: draftOf(root)},
		byNode:     map[*jsontree.Value]*Spec{},
		byTerm:     map[term]*Spec{},
		byTerms:    map[string]*Spec{},
		termIDs:    map[term]int{},
		scopeSpecs: map[*jsontree.Value]*Spec{},
	}
}

// Compile returns the rule of a whole schema.
func Compile(root *jsontree.Value) *Rule { return CompileAll(root).Rule }

// CompileAll returns the rule of a whole schema, with its traits.
func CompileAll(root *jsontree.Value) Compiled {
	c := NewCompiler(root)
	return Compiled{c.Rule(root), c.Traits}
}

// CompileStatic returns the spec of a whole schema, for generated code to hold. ok is false
// if the schema needs the schema library, and so must be compiled at run time.
func CompileStatic(root *jsontree.Value) (spec *Spec, traits Traits, ok bool) {
	c := NewCompiler(root)
	c.Rule(root) // building the rule chooses the spec's defaults
	return c.spec(root), c.Traits, !c.lateOnly && !c.dangling
}

// Rule returns the rule of a part of the schema.
func (c *Compiler) Rule(node *jsontree.Value) *Rule {
	r := c.build(c.spec(node))
	c.Partial = c.Partial || c.dangling
	return r
}

// spec returns the spec for values that meet all of nodes.
func (c *Compiler) spec(nodes ...*jsontree.Value) *Spec {
	if len(nodes) == 1 && c.byNode[nodes[0]] != nil {
		return c.byNode[nodes[0]]
	}
	var terms []term
	for _, node := range nodes {
		terms = c.appendTerms(terms, node)
	}
	s := c.conjunction(terms)
	if len(nodes) == 1 {
		c.byNode[nodes[0]] = s
	}
	return s
}

// conjunction returns the spec for values that meet all of terms. It is remembered before
// it is filled in, so that a recursive schema leads back to it.
func (c *Compiler) conjunction(terms []term) *Spec {
	switch len(terms) {
	case 0:
		return nil
	case 1:
		if c.byTerm[terms[0]] == nil {
			c.byTerm[terms[0]] = &Spec{Types: Any}
			c.fill(c.byTerm[terms[0]], terms)
		}
		return c.byTerm[terms[0]]
	}
	key := c.keyOf(terms)
	if s := c.byTerms[key]; s != nil {
		return s
	}
	s := &Spec{Types: Any}
	c.byTerms[key] = s
	// Recursive schemas can combine in exponentially many ways. Past this many, the terms are checked one by one.
	if len(c.byTerms) > 1000+8*len(c.termIDs) {
		terms = slices.Clone(terms)
		for i := range terms {
			terms[i].separate = terms[i].separate || i > 0 || terms[i].isChoice()
		}
	}
	c.fill(s, terms)
	return s
}

// fill merges terms into s.
func (c *Compiler) fill(s *Spec, terms []term) {
	inner := terms[0].nonNull()
	if len(terms) == 1 && inner != nil {
		s.OrNull = true
		terms = c.appendTerms(nil, inner)
	}
	var nodes, items []*jsontree.Value
	for _, t := range terms {
		switch {
		case t.separate:
			t.separate = false
			s.addCondition("allOf", nil, c.conjunction([]term{t}))
		case t.part == ownKeywords:
			nodes = append(nodes, t.node)
			s.Types &= TypesOf(t.node)
			c.constraints(s, t.node)
			c.conditions(s, t.node)
			prefix, rest := c.tuple(t.node)
			if prefix == nil && rest != nil {
				items = append(items, rest)
			}
		case t.part == exclusiveGroup:
			s.Types &= Object // any other value passes every "required", and so fails a group
			s.Exclusive = append(s.Exclusive, ExclusiveGroup(t.node))
		case t.part == byLibrary:
			c.leaveToLibrary(s, t.node, Any)
		}
	}
	s.Items = c.spec(items...)
	c.members(s, nodes)
	c.branches(s, terms)
}

// constraints adds the OnValue keywords of node to s. A hand-written schema may have operands that
// [Keyword.Check] refuses: draft 4's boolean exclusive bounds are converted, a general "not" becomes a
// condition, and an unknown format is ignored.
func (c *Compiler) constraints(s *Spec, node *jsontree.Value) {
	for _, k := range Keywords {
		operand := node.Get(k.Name)
		if inclusive := draft4Bounds[k.Name]; inclusive != "" && operand.IsTrue() {
			operand = node.Get(inclusive)
		}
		switch {
		case operand == nil || !k.Constrains() || k.Takes.mismatch(operand) != "":
		case k.Name == "not" && k.Check(operand) != nil:
			s.addCondition("not", jsontree.NewString(Show(operand)), c.spec(operand))
		case k.Name == "format" && (TypesOf(node)&String == 0 || !isKnownFormat(operand.Text)):
		default:
			s.Constraints = append(s.Constraints, Constraint{k, operand})
		}
	}
}

// In draft 4 these keywords are flags that make the inclusive bound an exclusive one.
var draft4Bounds = map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}

func isKnownFormat(name string) bool {
	_, ours := format.Lookup(name)
	return ours || libraryFormat(name) != nil
}

// branches gives s a branch for each one of the first choice among terms, which also holds the other terms.
// Further choices are checked separately, or the branches would multiply.
func (c *Compiler) branches(s *Spec, terms []term) {
	first := slices.IndexFunc(terms, func(t term) bool { return t.isChoice() && !t.separate })
	if first < 0 {
		return
	}
	choice := terms[first]
	rest := slices.Delete(slices.Clone(terms), first, first+1)
	for i, t := range rest {
		rest[i].separate = t.separate || t.isChoice()
	}
	s.Choice = string(choice.part)
	for _, branch := range choice.node.Get(s.Choice).Elements() {
		s.Branches = append(s.Branches, c.conjunction(c.appendTerms(slices.Clone(rest), branch)))
	}
}
