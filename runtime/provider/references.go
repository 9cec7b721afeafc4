package provider

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

const (
	defsPrefix = "#/$defs/"
	// inlineBytes bounds what inlining adds, which could double with each level of references.
	inlineBytes = 64 << 10
)

// references keeps a schema's $refs good while it is rewritten: each points at
// an entry of the root's $defs, where no edit to a property can reach it.
type references struct {
	root      *jsontree.Value
	original  *jsontree.Value            // holds defs under $defs, for looking a reference up
	defs      map[string]*jsontree.Value // never edited
	recursive map[string]bool
	used      []string // the defs that the rewritten schema needs, in order of first use
	isUsed    map[string]bool

	inlining    []string
	inlined     int  // bytes
	cycles      int  // references met so far to recursive defs
	insideCycle bool // a recursive def is being rewritten
}

func gather(root *jsontree.Value) references {
	defs := jsontree.NewObject()
	r := references{
		root: root, original: jsontree.NewObject().Set("$defs", defs),
		defs: map[string]*jsontree.Value{}, recursive: map[string]bool{}, isUsed: map[string]bool{},
	}
	targets, allLocal := map[*jsontree.Value]*jsontree.Value{}, true
	var sources []*jsontree.Value
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		if node.Get("$ref") != nil {
			sources, targets[node] = append(sources, node), schema.Target(root, node)
			allLocal = allLocal && targets[node] != nil
		}
		allLocal = allLocal && node.Get("$dynamicRef") == nil && (node == root || node.Get("$id") == nil)
	})
	if !allLocal {
		return r // anchors and base URIs hold only while everything stays in its place
	}
	names := map[*jsontree.Value]string{}
	for _, node := range sources {
		target := targets[node]
		if names[target] == "" {
			names[target] = unused(plainName(path.Base(node.Get("$ref").Text), "root"), func(name string) bool { return r.defs[name] != nil })
			r.defs[names[target]] = target
		}
		node.Set("$ref", jsontree.NewString(defsPrefix+names[target]))
	}
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		node.Delete("$defs")
		node.Delete("definitions")
	})
	for name, target := range r.defs {
		def := target.Clone()
		for _, key := range []string{"$defs", "definitions", "$id", "$schema"} {
			def.Delete(key)
		}
		r.defs[name], defs.Members = def, append(defs.Members, jsontree.Member{Key: name, Value: def})
	}
	r.findCycles()
	return r
}

func (r *references) findCycles() {
	next := map[string][]string{}
	for name, def := range r.defs {
		schema.Walk(def, func(_ string, node *jsontree.Value) {
			if to, ok := r.nameOf(node); ok {
				next[name] = append(next[name], to)
			}
		})
	}
	for name := range r.defs {
		seen := map[string]bool{}
		for queue := slices.Clone(next[name]); len(queue) > 0 && !seen[name]; queue = queue[1:] {
			if !seen[queue[0]] {
				seen[queue[0]], queue = true, append(queue, next[queue[0]]...)
			}
		}
		r.recursive[name] = seen[name]
	}
}

func (r *references) nameOf(node *jsontree.Value) (string, bool) {
	name, ok := strings.CutPrefix(node.Get("$ref").Str(), defsPrefix)
	return name, ok && r.defs[name] != nil
}

// use keeps the def that node refers to.
func (r *references) use(node *jsontree.Value) (name string, ok bool) {
	if name, ok = r.nameOf(node); ok && !r.isUsed[name] {
		r.isUsed[name], r.used = true, append(r.used, name)
	}
	return name, ok
}

// useAll keeps the defs of a part that is not rewritten.
func (r *references) useAll(part *jsontree.Value) {
	if len(r.defs) > 0 {
		schema.Walk(part, func(_ string, node *jsontree.Value) { r.use(node) })
	}
}

func (r *references) canInline(node *jsontree.Value) bool {
	name, ok := r.nameOf(node)
	return ok && r.defs[name].Is(jsontree.Object) && r.inlined < inlineBytes && !slices.Contains(r.inlining, name)
}

func (r *references) inline(node *jsontree.Value) {
	name, _ := r.nameOf(node)
	r.inlining = append(r.inlining, name)
	r.inlined += len(schema.Unroll(r.original, node).String())
}

var unplain = regexp.MustCompile(`[^a-zA-Z0-9_]+`)

// plainName spells name in characters that every provider takes, with room left for a number.
func plainName(name, otherwise string) string {
	if name = strings.Trim(unplain.ReplaceAllString(name, "_"), "_"); name == "" {
		return otherwise
	}
	return name[:min(len(name), 56)]
}

func unused(base string, taken func(string) bool) string {
	name := base
	for n := 2; taken(name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}
