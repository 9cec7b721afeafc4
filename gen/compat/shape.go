package compat

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A document is a whole schema, in which references are resolved.
type document struct {
	root *jsontree.Value
	// oldDraft is set for the drafts that ignore what stands beside a $ref.
	oldDraft   bool
	exclusives map[*jsontree.Value]bool // what isExclusive found, by oneOf list
}

func newDocument(root *jsontree.Value) *document {
	return &document{root, strings.Contains(root.Get("$schema").Str(), "/draft-0"), map[*jsontree.Value]bool{}}
}

// hasOnlyPointers reports whether each reference is a JSON pointer from the root.
func (d *document) hasOnlyPointers() bool {
	return !slices.ContainsFunc(schema.Reachable(d.root), func(node *jsontree.Value) bool {
		isDynamic := node.Get("$dynamicRef") != nil || node.Get("$recursiveRef") != nil
		isResource := node != d.root && node.Get("$id") != nil
		return isDynamic || isResource || node.Get("$ref") != nil && schema.Target(d.root, node) == nil
	})
}

// A shape is the values that fit all of its parts, which are schemas in one document. With no parts, that is every value.
type shape struct {
	*document
	parts []*jsontree.Value
}

func (d *document) shapeOf(parts ...*jsontree.Value) shape { return shape{document: d}.with(parts...) }

// with returns s with more parts. It skips those that are nil.
func (s shape) with(parts ...*jsontree.Value) shape {
	s.parts = slices.Clip(s.parts)
	for _, part := range parts {
		if part != nil && !slices.Contains(s.parts, part) {
			s.parts = append(s.parts, part)
		}
	}
	return s
}

// flattened adds the parts that references and allOf lead to, so that callers need not follow them.
func (s shape) flattened() shape {
	for i := 0; i < len(s.parts); i++ {
		s = s.with(schema.Target(s.root, s.parts[i]))
		if !s.ignores(s.parts[i]) {
			s = s.with(slices.DeleteFunc(slices.Clone(s.parts[i].Get("allOf").Elements()), isKeyGroup)...)
		}
	}
	s.parts = slices.DeleteFunc(slices.Clone(s.parts), s.ignores)
	return s
}

// ignores reports whether part's own keywords do not count, because they stand beside a $ref in an old draft.
func (d *document) ignores(part *jsontree.Value) bool { return d.oldDraft && part.Get("$ref") != nil }

// all returns what the parts have under key.
func (s shape) all(key string) (operands []*jsontree.Value) {
	for _, part := range s.parts {
		if operand := part.Get(key); operand != nil {
			operands = append(operands, operand)
		}
	}
	return operands
}

// first returns the outermost operand of key, or nil.
func (s shape) first(key string) *jsontree.Value {
	if operands := s.all(key); operands != nil {
		return operands[0]
	}
	return nil
}

// maxAlternatives bounds the product of a value's anyOf and oneOf lists.
const maxAlternatives = 4096

// alternatives returns one for each way to pick a branch of every anyOf and oneOf in s. ok is false if there are too many.
func (s shape) alternatives() (found []*alternative, ok bool) {
	budget := maxAlternatives
	var choose func(s shape, decided []*jsontree.Value)
	choose = func(s shape, decided []*jsontree.Value) {
		if budget < 0 {
			return
		}
		s = s.flattened()
		for _, list := range slices.Concat(s.all("anyOf"), s.all("oneOf")) {
			if !slices.Contains(decided, list) {
				for _, branch := range list.Items {
					choose(s.with(branch), append(slices.Clip(decided), list))
				}
				return
			}
		}
		budget--
		if a := newAlternative(s, decided != nil); a.types != 0 {
			found = append(found, a)
		}
	}
	choose(s, nil)
	return found, budget >= 0
}

// names returns the properties that an object is described as having.
func (s shape) names() (names nameSet) {
	for _, properties := range s.all("properties") {
		for _, m := range properties.Members {
			if !m.Value.IsFalse() {
				names.add(m.Key)
			}
		}
	}
	return names
}

func (s shape) required() (names nameSet) {
	for _, list := range s.all("required") {
		names.add(list.Strings()...)
	}
	return names
}

// A nameSet keeps its names in the order in which they were added.
type nameSet struct {
	list []string
	has  map[string]bool
}

func (k *nameSet) add(names ...string) {
	if k.has == nil {
		k.has = map[string]bool{}
	}
	for _, name := range names {
		if !k.has[name] {
			k.list = append(k.list, name)
			k.has[name] = true
		}
	}
}

// property returns what the value under name must fit.
func (s shape) property(name string) shape {
	value := s.shapeOf()
	for _, part := range s.parts {
		declared := part.Get("properties").Get(name)
		value = value.with(declared)
		isExtra := declared == nil
		for _, m := range part.Get("patternProperties").Entries() {
			if matches, _ := regexp.MatchString(m.Key, name); matches { // a schema with a bad pattern does not generate
				value = value.with(m.Value)
				isExtra = false
			}
		}
		if isExtra {
			value = value.with(part.Get("additionalProperties"))
		}
	}
	return value
}

// closed reports whether an object can have no key beyond its names.
func (s shape) closed() bool {
	return slices.ContainsFunc(s.parts, func(part *jsontree.Value) bool {
		return part.Get("additionalProperties").IsFalse() && part.Get("patternProperties") == nil
	})
}

// tuple returns the schemas of an array's first items, and that of the rest.
func (d *document) tuple(part *jsontree.Value) (first []*jsontree.Value, rest *jsontree.Value) {
	items := part.Get("items")
	switch {
	case items.Is(jsontree.Array):
		return items.Items, part.Get("additionalItems")
	case d.oldDraft:
		return nil, items
	}
	return part.Get("prefixItems").Elements(), items
}

// tupleLength returns the index from which all items have one schema.
func (s shape) tupleLength() (n int) {
	for _, part := range s.parts {
		first, _ := s.tuple(part)
		n = max(n, len(first))
	}
	return n
}

// item returns what an array's item at i must fit.
func (s shape) item(i int) shape {
	value := s.shapeOf()
	for _, part := range s.parts {
		first, rest := s.tuple(part)
		if i < len(first) {
			rest = first[i]
		}
		value = value.with(rest)
	}
	return value
}

// fingerprint returns a text that two schemas share only if they take the same
// values. Annotations, the order of keys and the names of definitions do not count.
func (d *document) fingerprint(parts ...*jsontree.Value) string {
	var text strings.Builder
	parts = slices.Clone(parts)
	for i := 0; i < len(parts); i++ {
		part := parts[i].Clone()
		schema.Walk(part, func(_ string, node *jsontree.Value) {
			node.Members = slices.DeleteFunc(node.Members, func(m jsontree.Member) bool {
				k := schema.Find(m.Key)
				return k != nil && !k.Asserts() && k.Role != schema.Qualifying || m.Key == "$comment"
			})
			slices.SortFunc(node.Members, byKey)
			if properties := node.Get("properties"); properties != nil {
				slices.SortFunc(properties.Members, byKey)
			}
			if target := schema.Target(d.root, node); target != nil {
				if !slices.Contains(parts, target) {
					parts = append(parts, target)
				}
				node.Set("$ref", jsontree.NewInt(slices.Index(parts, target)))
			}
		})
		text.WriteString(part.Canonical())
	}
	return text.String()
}

func byKey(a, b jsontree.Member) int { return strings.Compare(a.Key, b.Key) }
