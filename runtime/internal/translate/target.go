// Package translate rewrites a JSON Schema for a reader that takes only a part of the
// standard: a model provider, an OpenAPI 3.0 tool or an MCP client. A [Target] describes
// the reader. A rule that the reader cannot take is dropped from the schema and put into
// a description. The registry goes on enforcing the original schema.
package translate

import (
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Target says what one reader takes. The zero Target takes everything but patterns that only Go reads.
type Target struct {
	// Keeps lists the keywords that stay, besides "description". Nil keeps them all.
	Keeps Keywords
	// Refuses, if set, rules out single uses of a kept keyword. References in node point into root.
	Refuses func(root, node *jsontree.Value, keyword jsontree.Member) bool
	// Lenient, if set, reports whether the reader may accept a value that node's own keywords refuse.
	Lenient func(node *jsontree.Value) bool
	// Loosen, if set, edits each subschema before it is translated. Lenient must be true where that admits more values.
	Loosen func(node *jsontree.Value)
	// PropertyNames, if set, is what the name of a property must match. Other properties are renamed.
	PropertyNames *regexp.Regexp

	References References
	Recursion  Recursion
	// MaxInlined is how many subschemas inlining may add. A few shared types can stand for billions.
	MaxInlined int

	ChecksValues      bool // the reader validates values, so its regular expressions must match whatever Go's do
	PlainRoot         bool // the root has no combinator or description; see [Result.RootNotes]
	PlainShapes       bool // an anyOf stands alone, and an enum or const states its type
	RequiresItems     bool // an array schema has "items"
	SingleTypes       bool // a list of types is written as an anyOf
	LoneRefs          bool // no keyword stands beside a $ref
	Closed            bool // each value has a type, and each object a fixed set of keys
	RequiresAll       bool // an optional property is required, and takes null
	DistinctFirstKeys bool // the first key tells the objects of an anyOf apart
	OpenAPI30         bool // null, types, bounds and examples are written as OpenAPI 3.0 has them
}

// References says where a target's references point.
type References uint8

// The ways to write references.
const (
	InPlace References = iota // wherever the author had them point
	InDefs                    // at entries of the root's $defs. They are inlined if Keeps lacks $ref
	Inlined                   // nowhere: one that cannot be inlined leaves its type and a sentence
)

// Recursion says which recursive schemas a target takes. It applies to [InDefs].
type Recursion uint8

// The kinds of recursion.
const (
	AnyRecursion      Recursion = iota
	OptionalRecursion           // only through properties that are not required
	NoRecursion
)

// Keywords maps the name of a keyword to a test of its operand.
type Keywords map[string]func(operand *jsontree.Value) bool

// With adds keywords that may have any operand, and returns k.
func (k Keywords) With(names ...string) Keywords {
	for _, name := range names {
		k[name] = func(*jsontree.Value) bool { return true }
	}
	return k
}

// Among returns a test for an operand that is one of the given scalars.
func Among(texts ...string) func(*jsontree.Value) bool {
	return func(operand *jsontree.Value) bool { return slices.Contains(texts, operand.Text) }
}

// Each returns a test for a list whose items all pass ok.
func Each(ok func(*jsontree.Value) bool) func(*jsontree.Value) bool {
	return func(list *jsontree.Value) bool {
		return !slices.ContainsFunc(list.Elements(), func(item *jsontree.Value) bool { return !ok(item) })
	}
}

// IsLarge reports whether v is a number of 2^53 or more, where a float64 no longer tells integers apart.
func IsLarge(v *jsontree.Value) bool {
	if !v.Is(jsontree.Number) {
		return false
	}
	n, fits := v.Decimal().Magnitude()
	return !fits || n >= 1<<53
}

// Contains reports whether v, or any value inside it, matches.
func Contains(v *jsontree.Value, matches func(*jsontree.Value) bool) bool {
	return matches(v) ||
		slices.ContainsFunc(v.Items, func(item *jsontree.Value) bool { return Contains(item, matches) }) ||
		slices.ContainsFunc(v.Members, func(m jsontree.Member) bool { return Contains(m.Value, matches) })
}

// HasAny reports whether node has any of the keywords.
func HasAny(node *jsontree.Value, keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(name string) bool { return node.Get(name) != nil })
}
