package provider

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A restorer turns arguments that follow a rewritten schema back into the tool's own.
type restorer struct {
	navigator
	nulled  map[*jsontree.Value]bool
	renamed map[*jsontree.Value]string
}

// bytes is the memory that r keeps alive. r may be nil.
func (r *restorer) bytes() int {
	const perKey = 64 // of a map, with its spare room
	if r == nil {
		return 0
	}
	return treeBytes(r.root) + perKey*(len(r.nulled)+len(r.renamed))
}

func treeBytes(v *jsontree.Value) int {
	const node, item, member = 96, 8, 32
	n := node + len(v.Text) + item*cap(v.Items) + member*cap(v.Members)
	for _, inner := range v.Items {
		n += treeBytes(inner)
	}
	for _, m := range v.Members {
		n += len(m.Key) + treeBytes(m.Value)
	}
	return n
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
	shapes := r.shapesOf(v, nodes)
	if len(shapes) == 0 {
		return false
	}
	for i, item := range v.Items {
		changed = r.value(item, itemSchemas(shapes, i)...) || changed
	}
	kept := v.Members[:0]
	for _, m := range v.Members {
		inner := memberSchemas(shapes, m.Key)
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
