package provider

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// A restorer turns arguments that follow a translated schema back into the tool's own.
type restorer struct {
	*translate.Result
	nulls     *nullPlan // nil if there are names to restore too
	planBytes int       // about the memory of nulls
}

// newRestorer returns nil if there is nothing to undo.
func newRestorer(translated *translate.Result) *restorer {
	if len(translated.NullMeansAbsent)+len(translated.RealNames) == 0 {
		return nil
	}
	r := &restorer{Result: translated}
	if len(r.RealNames) == 0 {
		r.nulls = r.planNulls(r.Schema, map[*jsontree.Value]*nullPlan{})
	}
	return r
}

// bytes returns the memory that r keeps alive. r may be nil.
func (r *restorer) bytes() int {
	const perKey = 64 // of a map, with its unused slots
	if r == nil {
		return 0
	}
	return treeBytes(r.Schema) + r.planBytes + perKey*(len(r.NullMeansAbsent)+len(r.RealNames))
}

func treeBytes(v *jsontree.Value) int {
	const node, item, member = 96, 8, 32 // the sizes of a Value, a pointer and a Member
	n := node + len(v.Text) + item*cap(v.Items) + member*cap(v.Members)
	for _, inner := range v.Items {
		n += treeBytes(inner)
	}
	for _, m := range v.Members {
		n += len(m.Key) + treeBytes(m.Value)
	}
	return n
}

// restore returns args themselves unless it has something to undo. Invalid JSON is
// left for the registry to refuse. r may be nil.
func (r *restorer) restore(args json.RawMessage) json.RawMessage {
	if r == nil || len(r.RealNames) == 0 && !bytes.Contains(args, []byte("null")) {
		return args
	}
	if r.nulls != nil {
		return r.dropNulls(args)
	}
	return r.restoreParsed(args, r.Schema)
}

// restoreParsed restores a value that node describes. It follows any schema, as it can look at the whole value.
func (r *restorer) restoreParsed(text []byte, node *jsontree.Value) []byte {
	v, err := jsontree.Parse(string(text))
	if err != nil || !r.restoreValue(v, node) {
		return text
	}
	return v.Append(make([]byte, 0, len(text)))
}

// restoreValue edits v, which nodes describe.
func (r *restorer) restoreValue(v *jsontree.Value, nodes ...*jsontree.Value) (changed bool) {
	if isScalar(v) {
		return false
	}
	schemas := schemasOf(r.Schema, v, nodes)
	if len(schemas) == 0 {
		return false
	}
	for i, item := range v.Items {
		changed = r.restoreValue(item, itemSchemas(schemas, i)...) || changed
	}
	nullMeansAbsent := func(node *jsontree.Value) bool { return r.NullMeansAbsent[node] }
	kept := v.Members[:0]
	for _, m := range v.Members {
		inner := memberSchemas(schemas, m.Key)
		if m.Value.Is(jsontree.Null) && slices.ContainsFunc(inner, nullMeansAbsent) {
			changed = true
			continue
		}
		for _, node := range inner {
			if name, ok := r.RealNames[node]; ok {
				m.Key, changed = name, true
			}
		}
		changed = r.restoreValue(m.Value, inner...) || changed
		kept = append(kept, m)
	}
	v.Members = kept
	return changed
}
