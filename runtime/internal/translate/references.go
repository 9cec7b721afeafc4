package translate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

const defsPrefix = "#/$defs/"

// references is what a translator knows of the schema's $refs.
type references struct {
	// source is the document in which references are looked up. Translating does not edit it. It may be nil.
	source *jsontree.Value

	// For InDefs.
	defs           map[string]*jsontree.Value
	isRecursive    map[string]bool
	used           []string // the defs that the translated schema needs, in order of first use
	isUsed         map[string]bool
	recursiveRefs  int  // how many references to recursive defs have been translated
	inRecursiveDef bool // a recursive def is being translated

	// For inlining.
	inlined int                        // subschemas
	cutOff  map[*jsontree.Value]string // the sentence that replaces a reference, by its operand
}

func (t *translator) findReferences() {
	hasRef := func(v *jsontree.Value) bool { return v.Get("$ref") != nil }
	switch {
	case t.References == InDefs:
		t.moveTargetsToDefs()
	case Contains(t.Schema, hasRef):
		t.source = t.Schema.Clone()
	}
}

// moveTargetsToDefs points each reference at a copy of its target in t.source, where no edit to a
// property reaches it. A schema with anchors or base URIs is left alone, since those depend on their place.
func (t *translator) moveTargetsToDefs() {
	root := t.Schema
	var referrers []*jsontree.Value
	movable := true
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		if node.Get("$ref") != nil {
			referrers = append(referrers, node)
			movable = movable && schema.Target(root, node) != nil
		}
		movable = movable && node.Get("$dynamicRef") == nil && (node == root || node.Get("$id") == nil)
	})
	if !movable {
		return
	}
	t.defs, t.isUsed = map[string]*jsontree.Value{}, map[string]bool{}
	names := map[*jsontree.Value]string{}
	for _, node := range referrers {
		target := schema.Target(root, node)
		if names[target] == "" {
			name := PlainName(path.Base(node.Get("$ref").Text), "root")
			name = UnusedName(name, func(name string) bool { return t.defs[name] != nil })
			names[target], t.defs[name] = name, target
		}
		node.Set("$ref", jsontree.NewString(defsPrefix+names[target]))
	}
	schema.Walk(root, func(_ string, node *jsontree.Value) { deleteDefs(node) })
	copies := jsontree.NewObject()
	for name, target := range t.defs {
		def := target.Clone()
		deleteDefs(def)
		def.Delete("$id")
		def.Delete("$schema")
		t.defs[name] = def
		copies.Members = append(copies.Members, jsontree.Member{Key: name, Value: def})
	}
	t.source = jsontree.NewObject().Set("$defs", copies)
	t.findRecursiveDefs()
}

func deleteDefs(node *jsontree.Value) {
	node.Delete("$defs")
	node.Delete("definitions")
}

func (t *translator) findRecursiveDefs() {
	refersTo := map[string][]string{}
	for name, def := range t.defs {
		schema.Walk(def, func(_ string, node *jsontree.Value) {
			if other, ok := t.defName(node); ok {
				refersTo[name] = append(refersTo[name], other)
			}
		})
	}
	t.isRecursive = map[string]bool{}
	for name := range t.defs {
		reached := map[string]bool{}
		for queue := slices.Clone(refersTo[name]); len(queue) > 0 && !reached[name]; queue = queue[1:] {
			if !reached[queue[0]] {
				reached[queue[0]] = true
				queue = append(queue, refersTo[queue[0]]...)
			}
		}
		t.isRecursive[name] = reached[name]
	}
}

// defName returns the name of the def that node refers to.
func (t *translator) defName(node *jsontree.Value) (string, bool) {
	name, ok := strings.CutPrefix(node.Get("$ref").Str(), defsPrefix)
	return name, ok && t.defs[name] != nil
}

// useDefs marks the defs that part refers to, at any depth, as needed.
func (t *translator) useDefs(part *jsontree.Value) {
	schema.Walk(part, func(_ string, node *jsontree.Value) {
		name, ok := t.defName(node)
		if ok && !t.isUsed[name] {
			t.isUsed[name] = true
			t.used = append(t.used, name)
		}
	})
}

func (t *translator) translateReference(node *jsontree.Value, dropped *dropped, path string) {
	ref := node.Get("$ref")
	if ref == nil {
		return
	}
	sentence, isCutOff := t.cutOff[ref]
	name, isDef := t.defName(node)
	switch {
	case isCutOff:
		node.Delete("$ref")
		dropped.say(sentence)
	case isDef:
		t.useDefs(jsontree.NewObject().Set("$ref", ref))
	case t.Keeps != nil:
		t.refuse(path, "has a $ref that is not a pointer into the schema")
		dropped.take(node, "$ref")
	}
	if isDef && t.isRecursive[name] {
		t.recursiveRefs++
		if t.Recursion == NoRecursion {
			t.refuse(path, "is recursive")
		}
	}
}

// translateDefs adds the defs that are needed to the root. Translating one may make others needed.
func (t *translator) translateDefs() {
	defs := jsontree.NewObject()
	for i := 0; i < len(t.used); i++ {
		name := t.used[i]
		def := t.defs[name].Clone()
		if t.lists("$ref") {
			t.inRecursiveDef = t.isRecursive[name]
			t.inline(def)
			t.translate(def, name)
		} else {
			t.useDefs(def) // only descriptions refer to it
		}
		defs.Members = append(defs.Members, jsontree.Member{Key: name, Value: def})
	}
	if len(defs.Members) > 0 {
		t.Schema.Set("$defs", defs)
	}
}

// translateTargets translates the schemas that only a reference leads to, and
// deletes the references that point into a dropped keyword.
func (t *translator) translateTargets() {
	if t.source == nil {
		return
	}
	for _, node := range schema.Reachable(t.Schema) {
		t.translate(node, "")
	}
	for node := range t.visited {
		if schema.Target(t.Schema, node) == nil && schema.Target(t.source, node) != nil {
			node.Delete("$ref")
		}
	}
}

var rootOrDef = regexp.MustCompile(`^#(/(\$defs|definitions)/[^/]+)?$`)

// hasLastingTarget reports whether node refers to a schema that no dropped keyword can take with it.
func (t *translator) hasLastingTarget(node *jsontree.Value) bool {
	return rootOrDef.MatchString(node.Get("$ref").Str()) && schema.Target(t.source, node) != nil
}

func (t *translator) isolateRef(node *jsontree.Value) {
	if t.LoneRefs && node.Get("$ref") != nil && len(node.Members) > 1 {
		node.Set("anyOf", jsontree.NewArray(jsontree.NewObject().Set("$ref", node.Delete("$ref"))))
	}
}
