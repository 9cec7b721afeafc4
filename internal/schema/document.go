package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A draft is a version of the standard.
type draft int

const (
	draft4    draft = 4
	draft6    draft = 6
	draft7    draft = 7
	draft2019 draft = 2019
	draft2020 draft = 2020
)

func draftOf(root *jsontree.Value) draft {
	uri := root.Get("$schema").Str()
	switch {
	case strings.Contains(uri, "/draft-04/"):
		return draft4
	case strings.Contains(uri, "/draft-06/"):
		return draft6
	case strings.Contains(uri, "/draft-07/"):
		return draft7
	case strings.Contains(uri, "/2019-09/"):
		return draft2019
	}
	return draft2020
}

// A document is a whole schema, in which references are resolved.
type document struct {
	root     *jsontree.Value
	draft    draft
	dangling bool // a reference was met that leads nowhere

	scanned      bool // the next two are set
	hasNestedIDs bool // a part has an identifier, from which the references inside it start
	// libraryOnly is set if what a part means depends on the references that led to it, or on a draft of its own.
	libraryOnly bool

	targets map[*jsontree.Value]*jsontree.Value // by the schema that has the reference
	looping map[*jsontree.Value]bool
	library *library
}

// get returns a keyword's operand, or nil if the document's draft has no such keyword.
func (d *document) get(node *jsontree.Value, keyword string) *jsontree.Value {
	if operand := node.Get(keyword); operand != nil && d.draft >= Find(keyword).since {
		return operand
	}
	return nil
}

// tuple returns the schemas of an array's first items, and that of the others.
func (d *document) tuple(node *jsontree.Value) (prefix []*jsontree.Value, rest *jsontree.Value) {
	if items := node.Get("items"); items.Is(jsontree.Array) {
		return append([]*jsontree.Value{}, items.Items...), node.Get("additionalItems")
	}
	return d.get(node, "prefixItems").Elements(), node.Get("items")
}

// scanIdentifiers sets hasNestedIDs and libraryOnly. It looks at every value, since a reference can point at any.
func (d *document) scanIdentifiers() {
	if d.scanned || d.root == nil {
		return
	}
	d.scanned = true
	var dynamic, mixedDrafts bool
	anchors := map[string]bool{}
	var visit func(v *jsontree.Value)
	visit = func(v *jsontree.Value) {
		for _, item := range v.Items {
			visit(item)
		}
		for _, m := range v.Members {
			switch {
			case m.Value.Kind != jsontree.String:
				visit(m.Value)
			case m.Key == "$id", m.Key == "id" && d.draft == draft4:
				d.hasNestedIDs = d.hasNestedIDs || v != d.root
			case m.Key == "$recursiveRef":
				dynamic = true
			case m.Key == "$dynamicAnchor": // a dynamic reference is a plain one unless several anchors have its name
				dynamic = dynamic || anchors[m.Value.Text]
				anchors[m.Value.Text] = true
			case m.Key == "$schema":
				mixedDrafts = mixedDrafts || draftOf(v) != d.draft
			}
		}
	}
	visit(d.root)
	d.libraryOnly = d.hasNestedIDs && (dynamic || mixedDrafts)
}

// needsLibrary reports whether rules cannot say what node means.
func (d *document) needsLibrary(node *jsontree.Value) bool {
	d.scanIdentifiers()
	if d.libraryOnly {
		return node == d.root
	}
	if d.dynamicReference(node) != nil && node.Get("$ref") != nil {
		return true // a rule follows only one reference
	}
	return d.resolve(node) == metaschema
}

func (d *document) dynamicReference(node *jsontree.Value) *jsontree.Value {
	return cmp.Or(d.get(node, "$dynamicRef"), d.get(node, "$recursiveRef"))
}

// metaschema stands for the target of a reference to one of the standard's own schemas.
var metaschema = jsontree.NewObject()

// resolve returns what node's reference points at, or nil.
func (d *document) resolve(node *jsontree.Value) *jsontree.Value {
	ref := node.Get("$ref")
	if ref == nil && d.dynamicReference(node) == nil {
		return nil
	}
	target, known := d.targets[node]
	if known {
		return target
	}
	if !d.hasNestedIDs && (ref.Str() == "#" || strings.HasPrefix(ref.Str(), "#/")) {
		target = Target(d.root, node)
	} else {
		target = d.inLibrary().resolve(node)
	}
	if d.targets == nil {
		d.targets, d.looping = map[*jsontree.Value]*jsontree.Value{}, map[*jsontree.Value]bool{}
	}
	d.targets[node] = target
	d.dangling = d.dangling || target == nil
	return target
}

// target is resolve, but it returns the schema false for a reference that leads back to itself for the same value.
func (d *document) target(node *jsontree.Value) *jsontree.Value {
	target := d.resolve(node)
	if target == nil {
		return nil
	}
	loops, known := d.looping[node]
	if !known {
		loops = d.reaches(target, func(other *jsontree.Value) bool { return other == node }, map[*jsontree.Value]bool{})
		d.looping[node] = loops
	}
	if loops {
		return nothing
	}
	return target
}

// reaches reports whether from, or a schema that it applies to the same value, is sought.
func (d *document) reaches(from *jsontree.Value, sought func(*jsontree.Value) bool, seen map[*jsontree.Value]bool) bool {
	if from == nil || seen[from] {
		return false
	}
	if sought(from) {
		return true
	}
	seen[from] = true
	next := []*jsontree.Value{d.resolve(from)}
	for sub := range Subschemas(from) {
		if sub.Keyword.SameValue {
			next = append(next, sub.Node)
		}
	}
	return slices.ContainsFunc(next, func(node *jsontree.Value) bool { return d.reaches(node, sought, seen) })
}
