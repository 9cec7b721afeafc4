package loader

import (
	"fmt"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// mark applies directives to a field. Their keywords replace earlier ones of the same name.
func (l *loader) mark(f *model.Field, m marks) {
	if m.name != "" && m.name != f.Name {
		f.Name, f.Renamed = m.name, true
	}
	if m.has("optional") || m.has("required") {
		f.MarkedOptional, f.MarkedRequired = m.has("optional"), m.has("required")
	}
	if len(m.keywords) > 0 {
		f.Advice = nil // the author has stated the rules
	}
	f.Keywords = replaced(f.Keywords, m.keywords)
	for _, k := range f.Keywords {
		f.Type = retype(f.Type, len(k.Within), func(t *model.Type) bool { return reshape(t, k) })
	}
	for _, k := range m.enums {
		l.markEnum(f, k)
	}
	if pos, ok := m.flags["open"]; ok {
		if f.Open = f.Type.Kind == model.Map && f.Type.Key.Kind == model.String; !f.Open {
			l.diags.Errorf(pos, "open is for a map with string keys, and %s is none", f.GoName)
		}
	}
}

// reshape changes t if k says that it has another form than it seems to, and reports whether it did.
func reshape(t *model.Type, k model.Keyword) bool {
	isGuess := t.Kind == model.JSON && t.As != nil && t.Origin == model.Inferred
	switch {
	case isGuess && (k.Name == "type" || k.Name == "format" && t.As.Kind == model.Time):
		t.As, t.Nullable = nil, false
	case t.Kind == model.Time && k.Name == "format" && k.Value != nil && k.Value.Text() == "date":
		t.Kind = model.Date
	default:
		return false
	}
	return true
}

// retype offers change a copy of the type that lies levels deep in the lists and maps
// of t. It returns t with that copy in its place, or t itself if change reports false.
func retype(t *model.Type, levels int, change func(*model.Type) bool) *model.Type {
	changed := *t
	changed.Name = ""
	switch {
	case levels == 0 && change(&changed):
		return &changed
	case t.As != nil:
		changed.As = retype(t.As, levels, change)
	case t.Kind == model.Pointer || t.Kind == model.Quoted:
		changed.Elem = retype(t.Elem, levels, change)
	case t.Elem != nil && levels > 0:
		changed.Elem = retype(t.Elem, levels-1, change)
	}
	if changed.As == t.As && changed.Elem == t.Elem {
		return t
	}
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
