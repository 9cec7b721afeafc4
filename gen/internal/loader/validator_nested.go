package loader

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// The validator goes into a nested struct unless its field's tag says otherwise.
// So rules inside can make the field required, and a tag on the field can turn them off.

// skipRules are the rules that keep the validator out of a field's struct.
var skipRules = []string{"-", "structonly", "nostructlevel"}

func hasRule(tag reflect.StructTag, key string, names ...string) bool {
	own, _, _ := strings.Cut(tag.Get(key), "dive")
	return slices.ContainsFunc(strings.Split(own, ","), func(word string) bool { return slices.Contains(names, word) })
}

// withSkipRule returns tag with "-" for key. Of two values for a key, the first counts.
func withSkipRule(tag reflect.StructTag, key string) reflect.StructTag {
	return reflect.StructTag(key+`:"-" `) + tag
}

// inSkipped reports whether c is promoted from an embedded struct that the validator is kept out of.
func (l *loader) inSkipped(c structField, key string) bool {
	return slices.ContainsFunc(c.through, func(embedded *types.Var) bool {
		literal := l.declOf(embedded).tag
		return literal != nil && hasRule(reflect.StructTag(unquote(literal.Value)), key, skipRules...)
	})
}

// eachField calls visit with the index of each field of shape, and its declaration in the struct t.
func (l *loader) eachField(shape *model.Type, t types.Type, visit func(i int, c structField)) {
	if shape.Kind != model.Struct {
		return
	}
	for _, c := range l.structFields(t) {
		pos := l.position(l.declOf(c.v).pos)
		i := slices.IndexFunc(shape.Fields, func(f *model.Field) bool { return f.Pos == pos && f.GoName == c.v.Name() })
		if i >= 0 {
			visit(i, c)
		}
	}
}

// innerRuleNeedsValue reports whether the validator, reading the tags called key,
// refuses a struct field that is left out, for a rule on a field within it.
func (l *loader) innerRuleNeedsValue(f *model.Field, c structField, key string, seen map[*model.Type]bool) (fails bool) {
	if seen[f.Type] || hasRule(c.tag, key, skipRules...) || hasRule(c.tag, key, "omitempty", "omitzero") {
		return false
	}
	seen[f.Type] = true
	l.eachField(f.Type, c.v.Type(), func(i int, c structField) {
		inner := f.Type.Fields[i]
		if fails || inner.MarkedOptional || inner.HasDefault() || inner.IsBehindPointer() || l.inSkipped(c, key) {
			return
		}
		r := tagReader{field: &model.Field{Value: model.Value{Type: inner.Type}}, goType: c.v.Type(), dir: inArguments}
		r.readValidator(c.tag.Get(key))
		fails = r.needsValue || l.innerRuleNeedsValue(inner, c, key, seen)
	})
	return fails
}

// withoutValidatorRules returns shape as it would be if no field within it had the tag
// called key. A recursive type keeps its rules, since its model is not yet whole.
func (l *loader) withoutValidatorRules(shape *model.Type, t types.Type, key string, dir direction) *model.Type {
	tagged, recursive := searchParts(t, key)
	if !tagged || recursive || shape.As != nil {
		return shape
	}
	bare := *shape
	bare.Name, bare.Fields = "", slices.Clone(shape.Fields)
	if outer, ok := t.Underlying().(container); ok && shape.Elem != nil {
		bare.Elem = l.withoutValidatorRules(shape.Elem, outer.Elem(), key, dir)
	}
	l.eachField(shape, t, func(i int, c structField) {
		c.tag = withSkipRule(c.tag, key)
		bare.Fields[i] = l.loadField(c, t, dir)
	})
	return &bare
}

// maxParts stops the search in a generic type that grows with each instance.
const maxParts = 10_000

// searchParts reports whether a field within t has the tag called key, and whether t can hold itself.
func searchParts(t types.Type, key string) (tagged, recursive bool) {
	var seen typeutil.Map
	queue := []types.Type{t}
	add := func(part types.Type) {
		recursive = recursive || types.Identical(part, t) || seen.Len() > maxParts
		if seen.Set(part, true) == nil {
			queue = append(queue, part)
		}
	}
	for ; len(queue) > 0 && !recursive; queue = queue[1:] {
		switch u := queue[0].Underlying().(type) {
		case container:
			add(u.Elem())
		case *types.Struct:
			for i := range u.NumFields() {
				tagged = tagged || reflect.StructTag(u.Tag(i)).Get(key) != ""
				add(u.Field(i).Type())
			}
		}
	}
	return tagged, recursive
}
