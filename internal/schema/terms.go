package schema

import (
	"encoding/binary"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// assertions counts the keywords of node that can rule a value out.
func assertions(node *jsontree.Value) (n int) {
	for _, m := range node.Entries() {
		if Find(m.Key).Asserts() {
			n++
		}
	}
	return n
}

// A term is one thing that a schema asks of a value. A schema is the list of its
// own terms and of those that "allOf" and "$ref" bring in, and one rule enforces the list.
type term struct {
	node     *jsontree.Value
	part     part
	separate bool // it is checked by a rule of its own, so nothing in it is repaired or filled in
}

// A part says which of a schema's keywords a term stands for.
type part string

const (
	ownKeywords    part = "own" // all but "anyOf", "oneOf", "allOf" and references
	anyOf          part = "anyOf"
	oneOf          part = "oneOf"
	exclusiveGroup part = "exclusive" // node is an entry that AtMostOne wrote
	byLibrary      part = "library"   // all of node is left to the schema library
)

var nothing = jsontree.NewBool(false)

func (t term) isChoice() bool { return t.part == anyOf || t.part == oneOf }

// nonNull returns X if t says "X or null", and otherwise nil.
func (t term) nonNull() *jsontree.Value {
	if t.part != anyOf || t.separate || NonNull(t.node) == t.node {
		return nil
	}
	return NonNull(t.node)
}

// appendTerms adds the terms of node that terms lacks.
func (c *Compiler) appendTerms(terms []term, node *jsontree.Value) []term {
	list := termList{Compiler: c, terms: terms}
	list.add(node)
	return list.terms
}

// A termList collects the terms of a schema.
type termList struct {
	*Compiler
	terms   []term
	targets []*jsontree.Value // of the references followed so far
}

func (l *termList) addTerm(node *jsontree.Value, part part) {
	if t := (term{node: node, part: part}); !slices.Contains(l.terms, t) {
		l.terms = append(l.terms, t)
	}
}

func (l *termList) add(node *jsontree.Value) {
	if node.IsFalse() {
		l.addTerm(nothing, ownKeywords)
	}
	if !node.Is(jsontree.Object) {
		return
	}
	if l.needsLibrary(node) {
		l.addTerm(node, byLibrary)
		return
	}
	target := l.target(node)
	if target == nil || l.draft >= draft2019 { // before that draft, a reference hid the keywords beside it
		l.addBesideReference(node)
	}
	if target != nil && !slices.Contains(l.targets, target) {
		l.targets = append(l.targets, target)
		l.add(target)
	}
}

func (l *termList) addBesideReference(node *jsontree.Value) {
	for _, m := range node.Members {
		switch m.Key {
		case "anyOf":
			l.addTerm(node, anyOf)
		case "oneOf":
			l.addTerm(node, oneOf)
		case "allOf", "$ref", "$dynamicRef", "$recursiveRef":
		default:
			if Find(m.Key).Asserts() {
				l.addTerm(node, ownKeywords)
			}
		}
	}
	for _, entry := range node.Get("allOf").Elements() {
		if ExclusiveGroup(entry) != nil {
			l.addTerm(entry, exclusiveGroup)
		} else {
			l.add(entry)
		}
	}
}

// keyOf returns a text that two lists share if they have the same terms.
func (c *Compiler) keyOf(terms []term) string {
	numbers := make([]int, len(terms))
	for i, t := range terms {
		if c.termIDs[t] == 0 {
			c.termIDs[t] = len(c.termIDs) + 1
		}
		numbers[i] = c.termIDs[t]
	}
	slices.Sort(numbers)
	var key []byte
	for _, n := range numbers {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return string(key)
}
