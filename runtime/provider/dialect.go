package provider

import (
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/wording"
)

// A dialect is the part of JSON Schema that a provider takes in one mode.
type dialect struct {
	// keeps has the keywords that stay; any other moves into the description. Nil keeps all that are safe.
	keeps keywords
	// keys is what property names must match, if anything.
	keys *regexp.Regexp

	closed        bool // each value has a type, and each object a fixed set of keys
	requiresAll   bool // an optional is required, and takes null
	singleTypes   bool // a list of types is spelled with anyOf
	loneRefs      bool // nothing stands beside a $ref
	distinctFirst bool // the first key tells the objects of an anyOf apart
	recursion     recursion
}

type recursion uint8

const (
	anyRecursion recursion = iota
	optionalRecursion
	noRecursion
)

// keywords says of each keyword which operands it may have.
type keywords map[string]func(operand *jsontree.Value) bool

// with returns k and the named keywords, which may have any operand.
func (k keywords) with(names ...string) keywords {
	for _, name := range names {
		k[name] = func(*jsontree.Value) bool { return true }
	}
	return k
}

func (d *dialect) takes(name string, operand *jsontree.Value) bool {
	kept := d.keeps == nil || d.keeps[name] != nil && d.keeps[name](operand)
	return kept && (slices.Contains(structural, name) || isSafeOperand(name, operand))
}

// structural are the keywords that hold schemas which are rewritten in their turn, or lead to them.
var structural = []string{
	"properties", "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "$ref", "$defs", "definitions",
}

// isSafeOperand is false for what a service refuses or misreads under any keyword, strict or not:
// a number past 2^53, an enum with no values, and a pattern that only RE2 reads.
func isSafeOperand(name string, operand *jsontree.Value) bool {
	keyword := jsontree.NewObject().Set(name, operand)
	return !containsValue(keyword, func(v *jsontree.Value) bool {
		values := v.Get("enum")
		return isLarge(v) || values.Is(jsontree.Array) && len(values.Items) == 0 || wording.NeedsRE2(v.Get("pattern").Str())
	})
}

func among(texts ...string) func(*jsontree.Value) bool {
	return func(v *jsontree.Value) bool { return slices.Contains(texts, v.Text) }
}

func each(ok func(*jsontree.Value) bool) func(*jsontree.Value) bool {
	return func(list *jsontree.Value) bool {
		return !slices.ContainsFunc(list.Items, func(v *jsontree.Value) bool { return !ok(v) })
	}
}

func isScalar(v *jsontree.Value) bool { return v.Kind != jsontree.Array && v.Kind != jsontree.Object }

// unportable finds what RE2 alone reads, and what the services' grammar compilers
// refuse: flags, named groups and classes, boundaries, and long repeats.
var unportable = regexp.MustCompile(`\(\?[^:]|\[:\^?[a-z]+:\]|\\[AbBCpPQz0-9]|\\x\{|\{(\d*,)?\d{3}`)

func isPortablePattern(v *jsontree.Value) bool { return !unportable.MatchString(v.Text) }
