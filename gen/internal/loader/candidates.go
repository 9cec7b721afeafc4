package loader

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A candidate is a field that may be a property, unless another hides it.
type candidate struct {
	v       *types.Var
	tag     reflect.StructTag
	name    string
	tagged  bool
	options []string
	through []*types.Var
	index   []int // of each field of through, and of v
	foreign bool
	// untagged is set if it is foreign, and has no json tag.
	untagged bool
}

// An embedding is a struct whose fields are promoted.
type embedding struct {
	t       types.Type
	through []*types.Var
	index   []int
}

// maxEmbedding bounds the levels of structs embedded in each other. Each promoted field has a
// path as long as its level, so the work grows with their square.
const maxEmbedding = 128

// candidates lists the fields of a struct and of those embedded in it, in the order in
// which encoding/json writes them. As that does, it goes level by level and enters each
// struct once, so that structs which embed each other along many paths cost no more.
func (l *loader) candidates(t types.Type) (found []candidate) {
	var entered typeutil.Map
	for level := []embedding{{t: t}}; len(level) > 0; {
		var next []embedding
		for _, e := range level {
			depth, seen := entered.At(e.t).(int)
			if seen && depth < len(e.through) {
				continue
			}
			entered.Set(e.t, len(e.through))
			fields, inner := l.ownCandidates(e)
			// The fields of a struct that one level has twice hide each other.
			found = append(found, fields...)
			if !seen {
				next = append(next, inner...)
			}
		}
		level = next
	}
	slices.SortFunc(found, func(a, b candidate) int { return slices.Compare(a.index, b.index) })
	return found
}

// ownCandidates returns the fields of one struct, and the structs that it embeds.
func (l *loader) ownCandidates(e embedding) (found []candidate, embedded []embedding) {
	st := e.t.Underlying().(*types.Struct)
	for i := range st.NumFields() {
		c := l.candidate(st, i)
		c.through, c.index = e.through, append(slices.Clip(e.index), i)
		l.checkTag(c)
		inner := pointee(c.v.Type())
		_, isStruct := inner.Underlying().(*types.Struct)
		isStruct = isStruct && c.v.Embedded()
		switch skipped := isSkipped(c.tag); {
		case skipped && c.v.Exported() && l.isOpen(c.v):
			c.name = c.v.Name() // the tag keeps it from encoding/json, which has no open maps
			found = append(found, c)
		case skipped || !c.v.Exported() && !isStruct:
			l.noDirective(c.v, "is not in the JSON")
		case isStruct && c.name == "" && !isHTTP(inner):
			l.noDirective(c.v, "is embedded, so its own fields are the properties")
			if named, ok := types.Unalias(inner).(*types.Named); ok {
				l.uses(named.Obj())
			}
			embedded = append(embedded, embedding{inner, append(slices.Clip(e.through), c.v), c.index})
		default:
			c.name, c.tagged = cmp.Or(c.name, c.v.Name()), c.name != ""
			found = append(found, c)
		}
	}
	return found, embedded
}

func isSkipped(tag reflect.StructTag) bool {
	return tag.Get("json") == "-" || tag.Get("jsonschema") == "-"
}

// candidate reads the name and the options of a struct's field.
func (l *loader) candidate(st *types.Struct, i int) candidate {
	c := candidate{v: st.Field(i), tag: reflect.StructTag(st.Tag(i))}
	text, hasJSON := c.tag.Lookup("json")
	c.options = strings.Split(text, ",")
	c.name, c.options = c.options[0], c.options[1:]
	c.foreign = l.isForeign(c.v.Pkg())
	c.untagged = c.foreign && !hasJSON
	if c.untagged && !c.v.Embedded() && !l.handedOver {
		// An SDK's options go in a URL, under the names that its API's docs have.
		c.name, _, _ = strings.Cut(cmp.Or(c.tag.Get("url"), c.tag.Get("form"), c.tag.Get("query")), ",")
	}
	if !jsontext.IsTagName(c.name) || c.untagged && c.name == "-" {
		c.name = ""
	}
	return c
}

func (l *loader) isOpen(v *types.Var) bool {
	d := l.declOf(v)
	return l.marks(l.lines("field", d.doc, d.comment), fieldFlags).has("open")
}

func (l *loader) noDirective(v *types.Var, why string) {
	if l.isForeign(v.Pkg()) {
		return
	}
	d := l.declOf(v)
	for _, ln := range l.lines("field", d.doc, d.comment) {
		l.diags.Errorf(ln.start, "//toolgen:field has no effect, since %s %s", v.Name(), why)
	}
}

// prevails reports whether c is the one among rivals, all of its name, that
// encoding/json uses: the shallowest, or of those the only tagged one.
func (c candidate) prevails(rivals []candidate) bool {
	return !slices.ContainsFunc(rivals, func(r candidate) bool {
		switch {
		case slices.Equal(r.index, c.index):
			return false
		case len(r.through) != len(c.through):
			return len(r.through) < len(c.through)
		}
		// Two of one's own struct's fields with one tag are a slip, which checkFields reports.
		return !c.tagged || r.tagged && (len(c.through) > 0 || c.foreign)
	})
}

// goPath spells the way to the field, as in ListOptions.Page.
func (c candidate) goPath() string {
	var names []string
	for _, v := range c.through {
		names = append(names, v.Name())
	}
	return strings.Join(append(names, c.v.Name()), ".")
}
