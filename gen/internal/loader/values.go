package loader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// checkCarried reports each type within v that has no JSON form, by its path.
func (l *loader) checkCarried(v *model.Value, role string) {
	seen := map[*model.Type]bool{}
	var visit func(t *model.Type, path string)
	visit = func(t *model.Type, path string) {
		if seen[t] {
			return
		}
		if seen[t] = true; t.Kind == model.Invalid || t.Kind == model.Struct && t.Why != "" && t == v.Type.Deref() {
			l.diags.Errorf(v.Pos, "%s %s %s", role, path, t.Why)
		} else if t.Kind == model.Struct && t.Why != "" && !strings.HasSuffix(path, ")") { // a variant's tag says enough
			l.diags.Warnf(v.Pos, "%s %s %s, so it is always {}", role, path, t.Why)
		}
		if t.Elem != nil {
			visit(t.Elem, path+map[model.Kind]string{model.Slice: "[]", model.Array: "[]", model.Map: "[]"}[t.Kind])
		}
		for _, f := range t.Fields {
			visit(f.Type, path+"."+f.GoName)
		}
		for _, variant := range t.Variants {
			visit(variant.Type, path+".("+variant.Type.Name+")")
		}
	}
	visit(v.Type, v.Label)
}

// mark applies directives to a field. Their keywords replace earlier ones of the same name.
func (l *loader) mark(f *model.Field, m marks) {
	f.Name, f.Open = cmp.Or(m.name, f.Name), f.Open || m.has("open")
	if m.has("optional") || m.has("required") {
		f.MarkedOptional, f.MarkedRequired = m.has("optional"), m.has("required")
	}
	f.Keywords = append(slices.DeleteFunc(slices.Clone(f.Keywords), func(old model.Keyword) bool {
		return slices.ContainsFunc(m.keywords, func(k model.Keyword) bool { return k.Name == old.Name && slices.Equal(k.Within, old.Within) })
	}), m.keywords...)
	for _, k := range f.Keywords {
		if k.Name == "format" && k.Value != nil && k.Value.Text() == "date" {
			f.Type = asDate(f.Type, len(k.Within))
		}
	}
	if pos, ok := m.flags["open"]; ok && (f.Type.Kind != model.Map || f.Type.Key.Kind != model.String) {
		l.diags.Errorf(pos, "open is for a map with string keys, and %s is none", f.GoName)
		f.Open = false
	}
}

// asDate returns t with the time that lies within it, levels deep, made a date.
func asDate(t *model.Type, levels int) *model.Type {
	changed := *t
	switch {
	case t.Kind == model.Time && levels == 0:
		changed.Kind = model.Date
	case t.Kind == model.Pointer:
		changed.Elem = asDate(t.Elem, levels)
	case t.Elem != nil && levels > 0:
		changed.Elem = asDate(t.Elem, levels-1)
	}
	if changed.Kind == t.Kind && changed.Elem == t.Elem {
		return t
	}
	changed.Name = ""
	return &changed
}

// checkFields reports properties that share a name, and a second open map.
func (l *loader) checkFields(fields []*model.Field) {
	first := map[string]*model.Field{}
	for _, f := range fields {
		key, what := f.Name, fmt.Sprintf("named %q", f.Name)
		if f.Open {
			key, what = "\x00", "open"
		}
		if other := first[key]; other != nil && f.Name != "" {
			l.diags.Errorf(f.Pos, "%s and %s are both %s", other.GoName, f.GoName, what)
		}
		first[key] = f
	}
}
