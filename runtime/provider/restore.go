package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// rename gives each property whose name the dialect refuses one that it takes.
func (w *rewriter) rename(object *jsontree.Value) {
	properties := object.Get("properties")
	for i, m := range properties.Entries() {
		if w.keys.MatchString(m.Key) {
			continue
		}
		alias := unused(plainName(m.Key, "key"), func(name string) bool { return properties.Get(name) != nil })
		properties.Members[i].Key, w.renamed[m.Value] = alias, m.Key
		// Problems are reported under the real name.
		w.annotate(m.Value, "Stands for "+jsontext.Quote(m.Key)+".")
		for _, key := range object.Get("required").Elements() {
			if key.Text == m.Key {
				key.Text = alias
			}
		}
	}
}

// A restorer turns arguments that follow a rewritten schema back into the tool's own.
type restorer struct {
	root    *jsontree.Value
	nulled  map[*jsontree.Value]bool
	renamed map[*jsontree.Value]string
}

// restore returns args themselves unless it has something to undo. What is not
// sound JSON is left for the registry to refuse.
func (r *restorer) restore(args json.RawMessage) json.RawMessage {
	if r == nil || len(r.renamed) == 0 && !bytes.Contains(args, []byte("null")) {
		return args
	}
	v, err := jsontree.Parse(string(args))
	if err != nil || !r.value(v, r.root) {
		return args
	}
	return v.Append(make([]byte, 0, len(args)))
}

func (r *restorer) value(v *jsontree.Value, nodes ...*jsontree.Value) (changed bool) {
	if isScalar(v) {
		return false
	}
	var shapes []*jsontree.Value
	for _, node := range nodes {
		shapes = r.shapes(shapes, v, node, map[*jsontree.Value]bool{})
	}
	if len(shapes) == 0 {
		return false
	}
	for i, item := range v.Items {
		changed = r.value(item, inside(shapes, func(shape *jsontree.Value) *jsontree.Value {
			if prefix := shape.Get("prefixItems").Elements(); i < len(prefix) {
				return prefix[i]
			}
			return shape.Get("items")
		})...) || changed
	}
	kept := v.Members[:0]
	for _, m := range v.Members {
		inner := inside(shapes, func(shape *jsontree.Value) *jsontree.Value {
			return cmp.Or(shape.Get("properties").Get(m.Key), shape.Get("additionalProperties"))
		})
		if m.Value.Is(jsontree.Null) && slices.ContainsFunc(inner, func(node *jsontree.Value) bool { return r.nulled[node] }) {
			changed = true
			continue
		}
		for _, node := range inner {
			if name, ok := r.renamed[node]; ok {
				m.Key, changed = name, true
			}
		}
		changed = r.value(m.Value, inner...) || changed
		kept = append(kept, m)
	}
	v.Members = kept
	return changed
}

func inside(shapes []*jsontree.Value, pick func(*jsontree.Value) *jsontree.Value) (nodes []*jsontree.Value) {
	for _, shape := range shapes {
		if node := pick(shape); node.Is(jsontree.Object) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// shapes adds the schemas that describe v: node, what it refers to, and the
// alternative that v is closest to.
func (r *restorer) shapes(found []*jsontree.Value, v, node *jsontree.Value, seen map[*jsontree.Value]bool) []*jsontree.Value {
	if node == nil || seen[node] || slices.Contains(found, node) {
		return found
	}
	seen[node] = true
	found = r.shapes(append(found, node), v, schema.Target(r.root, node), seen)
	for _, part := range node.Get("allOf").Elements() {
		found = r.shapes(found, v, part, seen)
	}
	var closest []*jsontree.Value
	fewest := 0
	for _, branch := range schema.Branches(node) {
		shapes := r.shapes(nil, v, branch, seen)
		if n := r.misfits(v, shapes); len(shapes) > 0 && (closest == nil || n < fewest) {
			closest, fewest = shapes, n
		}
	}
	return append(found, closest...)
}

// misfits weighs how badly v, one level deep, fits the shapes.
func (r *restorer) misfits(v *jsontree.Value, shapes []*jsontree.Value) (n int) {
	const wrongTag, wrongType = 1 << 10, 1 << 20
	for _, shape := range shapes {
		if schema.TypesOf(shape)&schema.TypeOf(v) == 0 {
			n += wrongType
		}
		for _, key := range shape.Get("required").Strings() {
			if v.Get(key) == nil {
				n++
			}
		}
		if len(v.Items) > 0 && v.Items[0].Kind != jsontree.Array {
			n += r.misfits(v.Items[0], r.shapes(nil, v.Items[0], shape.Get("items"), map[*jsontree.Value]bool{}))
		}
		for _, m := range v.Members {
			switch property := shape.Get("properties").Get(m.Key); {
			case property == nil && shape.Get("additionalProperties").IsFalse(), schema.TypesOf(property)&schema.TypeOf(m.Value) == 0:
				n++
			case !isListed(m.Value, property):
				n += wrongTag
			}
		}
	}
	return n
}
