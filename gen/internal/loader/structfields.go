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

// A structField is a field that may be a property, unless another hides it.
type structField struct {
	v       *types.Var
	tag     reflect.StructTag
	name    string       // in the JSON
	tagged  bool         // a tag gives the name
	options []string     // of the json tag
	through []*types.Var // the embedded fields that promote it
	index   []int        // of each field of through, and of v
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

// structFields lists the fields of a struct and of those embedded in it, in the order in
// which encoding/json writes them. As that does, it goes level by level and enters each
// struct once, so that structs which embed each other along many paths cost no more.
func (l *loader) structFields(t types.Type) (found []structField) {
	var entered typeutil.Map
	for level := []embedding{{t: t}}; len(level) > 0; {
		var next []embedding
		for _, e := range level {
			depth, seen := entered.At(e.t).(int)
			if seen && depth < len(e.through) {
				continue
			}
			entered.Set(e.t, len(e.through))
			fields, inner := l.directFields(e)
			// The fields of a struct that one level has twice hide each other.
			found = append(found, fields...)
			if !seen {
				next = append(next, inner...)
			}
		}
		level = next
	}
	slices.SortFunc(found, func(a, b structField) int { return slices.Compare(a.index, b.index) })
	return found
}

// directFields returns the fields of one struct, and the structs that it embeds.
func (l *loader) directFields(e embedding) (found []structField, embedded []embedding) {
	st := e.t.Underlying().(*types.Struct)
	for i := range st.NumFields() {
		c := l.readStructField(st, i)
		c.through, c.index = e.through, append(slices.Clip(e.index), i)
		l.checkTag(c)
		inner := pointee(c.v.Type())
		_, isStruct := inner.Underlying().(*types.Struct)
		isStruct = isStruct && c.v.Embedded()
		skipped := isSkipped(c.tag)
		switch {
		case skipped && c.v.Exported() && l.fieldSettings(l.declOf(c.v)).has("open"):
			c.name = c.v.Name() // the tag keeps it from encoding/json, which has no open maps
			found = append(found, c)
		case skipped || !c.v.Exported() && !isStruct:
			l.checkNoDirective(c.v, "is not in the JSON")
		case isStruct && c.name == "" && !isHTTP(inner):
			l.checkNoDirective(c.v, "is embedded, so its own fields are the properties")
			if named, ok := types.Unalias(inner).(*types.Named); ok {
				l.recordUse(named.Obj())
			}
			embedded = append(embedded, embedding{inner, append(slices.Clip(e.through), c.v), c.index})
		default:
			c.tagged = c.name != ""
			c.name = cmp.Or(c.name, c.v.Name())
			found = append(found, c)
		}
	}
	return found, embedded
}

func isSkipped(tag reflect.StructTag) bool {
	return tag.Get("json") == "-" || tag.Get("jsonschema") == "-"
}

// readStructField reads the name and the options of a struct's field.
func (l *loader) readStructField(st *types.Struct, i int) structField {
	c := structField{v: st.Field(i), tag: reflect.StructTag(st.Tag(i))}
	text, hasJSON := c.tag.Lookup("json")
	parts := strings.Split(text, ",")
	c.name, c.options = parts[0], parts[1:]
	c.foreign = l.isForeign(c.v.Pkg())
	c.untagged = c.foreign && !hasJSON
	if c.untagged && !c.v.Embedded() && !l.viaEncodingJSON {
		// An SDK's options go in a URL, under the names that its API's docs have.
		c.name, _, _ = strings.Cut(cmp.Or(c.tag.Get("url"), c.tag.Get("form"), c.tag.Get("query")), ",")
	}
	if !jsontext.IsTagName(c.name) || c.untagged && c.name == "-" {
		c.name = ""
	}
	return c
}

// checkNoDirective reports the //toolgen:field lines of a field that is no property.
func (l *loader) checkNoDirective(v *types.Var, why string) {
	if l.isForeign(v.Pkg()) {
		return
	}
	for _, ln := range l.directives("field", l.declOf(v)) {
		l.diags.Errorf(ln.start, "//toolgen:field has no effect, since %s %s", v.Name(), why)
	}
}

// goPath spells the way to the field, as in ListOptions.Page.
func (c structField) goPath() string {
	var names []string
	for _, v := range c.through {
		names = append(names, v.Name())
	}
	return strings.Join(append(names, c.v.Name()), ".")
}
