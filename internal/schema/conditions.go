package schema

import (
	"math"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Condition is a part of a rule that takes a reading of its own. It is met or
// not by a value as it stands: nothing is repaired or filled in for it.
type Condition interface {
	// On returns the types that it bears on.
	On() Types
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

// On implements [Condition].
func (Also) On() Types { return Any }

// On implements [Condition].
func (Not) On() Types { return Any }

// On implements [Condition].
func (If) On() Types { return Any }

// On implements [Condition].
func (Dependents) On() Types { return Object }

// On implements [Condition].
func (EachKey) On() Types { return Object }

// On implements [Condition].
func (Patterns) On() Types { return Object }

// On implements [Condition].
func (Tuple) On() Types { return Array }

// On implements [Condition].
func (Contains) On() Types { return Array }

// On implements [Condition].
func (u Unevaluated) On() Types { return u.Of }

// conditions adds those that node's conditional keywords make.
func (c *Compiler) conditions(r *Rule, node *jsontree.Value) {
	if !slices.ContainsFunc(node.Members, mayBeConditional) {
		return
	}
	add := func(condition Condition) { r.Conditions = append(r.Conditions, condition) }
	if node.Get("patternProperties") != nil {
		add(Patterns{c.keyPatterns(node), declaredKeys(node), c.rule(node.Get("additionalProperties"))})
	}
	if prefix, rest := c.tuple(node); prefix != nil {
		tuple := Tuple{Rest: c.rule(rest)}
		for _, item := range prefix {
			tuple.Prefix = append(tuple.Prefix, c.rule(item))
		}
		add(tuple)
	}
	if wanted := c.get(node, "contains"); wanted != nil {
		count := Range[int]{countOr(c.get(node, "minContains"), 1), countOr(c.get(node, "maxContains"), math.MaxInt)}
		add(Contains{c.rule(wanted), count, Show(wanted)})
	}
	if dependents := c.dependents(node); dependents != nil {
		add(dependents)
	}
	if test := c.get(node, "if"); test != nil {
		add(If{c.rule(test), c.rule(node.Get("then")), c.rule(node.Get("else"))})
	}
	if c.get(node, "contentMediaType").Str() == "application/json" { // the library knows no other
		add(c.external(node, String))
	}
	if rest := c.get(node, "unevaluatedProperties"); rest != nil {
		add(c.unevaluated(node, Object, rest))
	}
	if rest := c.get(node, "unevaluatedItems"); rest != nil {
		add(c.unevaluated(node, Array, rest))
	}
}

func mayBeConditional(m jsontree.Member) bool {
	k := Find(m.Key)
	return k != nil && k.Role == Conditional || m.Key == "items" && m.Value.Kind == jsontree.Array
}

func countOr(count *jsontree.Value, otherwise int) int {
	if !count.Is(jsontree.Number) {
		return otherwise
	}
	n, _ := count.Decimal().Magnitude()
	return int(min(n, math.MaxInt32))
}

func declaredKeys(node *jsontree.Value) map[string]bool {
	declared := map[string]bool{}
	for _, m := range node.Get("properties").Entries() {
		declared[m.Key] = true
	}
	return declared
}

func (c *Compiler) keyPatterns(node *jsontree.Value) (patterns []KeyPattern) {
	for _, m := range node.Get("patternProperties").Entries() {
		// A schema with a pattern that is not RE2 is refused before it is used.
		if match, err := matcher(m.Key); err == nil {
			patterns = append(patterns, KeyPattern{match, c.rule(m.Value)})
		}
	}
	return patterns
}

func (d *document) dependentEntries(node *jsontree.Value) []jsontree.Member {
	return slices.Concat(
		d.get(node, "dependentRequired").Entries(), d.get(node, "dependentSchemas").Entries(), node.Get("dependencies").Entries())
}

func (c *Compiler) dependents(node *jsontree.Value) (dependents Dependents) {
	for _, m := range c.dependentEntries(node) {
		dependents = append(dependents, Dependent{m.Key, m.Value.Strings(), c.rule(m.Value)})
	}
	return dependents
}
