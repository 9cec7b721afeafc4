package schema

import (
	"cmp"
	"math"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Condition is a part of a rule that takes a pass of its own over the value. It is met
// or not by the value as it stands: nothing is repaired or filled in for it.
type Condition struct {
	On    Types // the values that it bears on
	Check interface{ isCheck() }
}

type (
	// Also asks that the value fit another rule.
	Also struct{ Rule *Rule }

	// Not asks that the value not fit a rule.
	Not struct {
		Rule *Rule
		Want string
	}

	// If asks that the value fit Then if it fits Test, and otherwise Else.
	If struct{ Test, Then, Else *Rule }

	// Dependents says what an object must meet once it has certain keys.
	Dependents []Dependent

	// EachKey asks that each key of an object fit a rule.
	EachKey struct{ Rule *Rule }

	// Patterns holds an object's values to the rules of the patterns that their keys
	// match, and to Rest if a key is neither matched nor declared.
	Patterns struct {
		Patterns []KeyPattern
		Declared map[string]bool
		Rest     *Rule
	}

	// Tuple holds an array's first items to a rule each, and the others to Rest.
	Tuple struct {
		Prefix []*Rule
		Rest   *Rule
	}

	// Contains says how many of an array's items must fit a rule.
	Contains struct {
		Rule   *Rule
		Count  Range[int]
		Schema string // for messages
	}

	// Unevaluated holds the keys of an Object or the items of an Array to Rule, unless a scope that applies covers them.
	Unevaluated struct {
		Of    Types
		Scope *Scope
		Rule  *Rule
	}
)

// A Dependent is what an object with Key must meet.
type Dependent struct {
	Key      string
	Required []string
	Rule     *Rule
}

// A KeyPattern is one entry of "patternProperties".
type KeyPattern struct {
	Match func(key string) bool
	Rule  *Rule
}

func (Also) isCheck()        {}
func (Not) isCheck()         {}
func (If) isCheck()          {}
func (Dependents) isCheck()  {}
func (EachKey) isCheck()     {}
func (Patterns) isCheck()    {}
func (Tuple) isCheck()       {}
func (Contains) isCheck()    {}
func (Unevaluated) isCheck() {}
func (*External) isCheck()   {}

func (s *Spec) addCondition(keyword string, operand *jsontree.Value, specs ...*Spec) {
	s.Conditions = append(s.Conditions, ConditionSpec{Keyword: keyword, Operand: operand, Specs: specs})
}

// conditions adds those that node's conditional keywords make.
func (c *Compiler) conditions(s *Spec, node *jsontree.Value) {
	if patterns := node.Get("patternProperties"); patterns != nil {
		specs := []*Spec{c.spec(node.Get("additionalProperties"))}
		for _, m := range patterns.Members {
			specs = append(specs, c.spec(m.Value))
		}
		s.addCondition("patternProperties", jsontree.NewArray(keysOf(patterns), keysOf(node.Get("properties"))), specs...)
	}
	if prefix, rest := c.tuple(node); prefix != nil {
		specs := []*Spec{c.spec(rest)}
		for _, item := range prefix {
			specs = append(specs, c.spec(item))
		}
		s.addCondition("prefixItems", nil, specs...)
	}
	if wanted := c.get(node, "contains"); wanted != nil {
		least := cmp.Or(c.get(node, "minContains"), jsontree.NewInt(1))
		most := cmp.Or(c.get(node, "maxContains"), jsontree.NewInt(math.MaxInt32))
		s.addCondition("contains", jsontree.NewArray(least, most, jsontree.NewString(Show(wanted))), c.spec(wanted))
	}
	if entries := c.dependentEntries(node); len(entries) > 0 {
		required := jsontree.NewArray()
		var specs []*Spec
		for _, m := range entries {
			required.Items = append(required.Items, jsontree.NewStrings(append([]string{m.Key}, m.Value.Strings()...)...))
			specs = append(specs, c.spec(m.Value))
		}
		s.addCondition("dependencies", required, specs...)
	}
	if test := c.get(node, "if"); test != nil {
		s.addCondition("if", nil, c.spec(test), c.spec(node.Get("then")), c.spec(node.Get("else")))
	}
	if c.get(node, "contentMediaType").Str() == "application/json" { // the library knows no other
		c.leaveToLibrary(s, node, String)
	}
	c.unevaluated(s, node, "unevaluatedProperties")
	c.unevaluated(s, node, "unevaluatedItems")
}

func (c *Compiler) unevaluated(s *Spec, node *jsontree.Value, keyword string) {
	rest := c.get(node, keyword)
	switch {
	case rest == nil:
	case c.reaches(node, c.needsLibrary, map[*jsontree.Value]bool{}): // only the library knows what it evaluates
		c.leaveToLibrary(s, node, Find(keyword).On)
	default:
		s.addCondition(keyword, nil, c.spec(rest), c.scopeSpec(node))
	}
}

func (d *document) dependentEntries(node *jsontree.Value) []jsontree.Member {
	return slices.Concat(
		d.get(node, "dependentRequired").Entries(), d.get(node, "dependentSchemas").Entries(), node.Get("dependencies").Entries())
}

// condition builds the condition that c describes.
func (b *builder) condition(c ConditionSpec) Condition {
	if c.external != nil {
		return Condition{c.external.on, c.external}
	}
	on, operands := Find(c.Keyword).On, c.Operand.Elements()
	if c.Keyword == "unevaluatedProperties" || c.Keyword == "unevaluatedItems" { // specs: for the rest, and the scope
		return Condition{on, Unevaluated{Of: on, Rule: b.rule(c.Specs[0]), Scope: b.scope(c.Specs[1])}}
	}
	rules := b.rulesOf(c.Specs)
	switch c.Keyword {
	case "not": // operand: the schema, for messages
		return Condition{on, Not{Rule: rules[0], Want: "must not fit the schema " + c.Operand.Text}}
	case "if":
		return Condition{on, If{Test: rules[0], Then: rules[1], Else: rules[2]}}
	case "patternProperties": // operands: the patterns, and the declared keys; specs: for other keys, then for each pattern
		patterns := keyPatterns(operands[0].Strings(), rules[1:])
		return Condition{on, Patterns{Patterns: patterns, Declared: setOf(operands[1].Strings()), Rest: rules[0]}}
	case "prefixItems":
		return Condition{on, Tuple{Rest: rules[0], Prefix: rules[1:]}}
	case "contains": // operands: the least and the most, and the schema for messages
		count := Range[int]{countOf(operands[0]), countOf(operands[1])}
		return Condition{on, Contains{Rule: rules[0], Count: count, Schema: operands[2].Text}}
	case "dependencies": // operands: for each spec, a key and then the keys that it requires
		var dependents Dependents
		for i, operand := range operands {
			keys := operand.Strings()
			dependents = append(dependents, Dependent{Key: keys[0], Required: keys[1:], Rule: rules[i]})
		}
		return Condition{on, dependents}
	}
	return Condition{on, Also{rules[0]}}
}

// keyPatterns pairs each pattern with its rule, if there are rules.
func keyPatterns(exprs []string, rules []*Rule) (patterns []KeyPattern) {
	for i, expr := range exprs {
		match, err := matcher(expr)
		if err != nil {
			continue // such a schema is refused before it is used
		}
		p := KeyPattern{Match: match}
		if rules != nil {
			p.Rule = rules[i]
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// countOf returns the operand of a keyword that takes a count.
func countOf(operand *jsontree.Value) int {
	n, _ := operand.Decimal().Magnitude()
	return int(min(n, math.MaxInt32))
}

func keysOf(object *jsontree.Value) *jsontree.Value {
	keys := jsontree.NewArray()
	for _, m := range object.Entries() {
		keys.Items = append(keys.Items, jsontree.NewString(m.Key))
	}
	return keys
}

func setOf(keys []string) map[string]bool {
	set := make(map[string]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}
