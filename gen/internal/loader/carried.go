package loader

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A trail is the way from a parameter or a result to a value within it.
type trail struct {
	verb string // of the directive that can speak of it: param or result
	// subject names the parameter or the result in that directive. It is "" for a lone result.
	subject string
	pos     token.Position
	shown   string   // the way, as messages word it
	fields  []string // the way, as a path has it
	// borrowed is set once it has passed a field that the user cannot edit.
	borrowed bool
	// converter is the type around it whose methods hand it to a library, or nil.
	converter *model.Type
	// described is set if keywords on the way say what form the value has.
	described bool
}

func newTrail(verb, subject string, v *model.Value) trail {
	role := map[string]string{"param": "parameter", "result": "result"}[verb]
	return trail{verb: verb, subject: subject, pos: v.Pos, shown: role + " " + v.Label, described: describesForm(v.Keywords)}
}

func describesForm(keywords []model.Keyword) bool {
	return slices.ContainsFunc(keywords, func(k model.Keyword) bool { return k.Name == "type" || k.Name == "enum" || k.Name == "const" })
}

func (at trail) field(f *model.Field) trail {
	step := f.GoName
	if f.Hidden {
		step = goPath(f)
	}
	at.shown, at.fields = at.shown+"."+step, append(slices.Clip(at.fields), step)
	at.borrowed, at.described = at.borrowed || f.Borrowed, describesForm(f.Keywords)
	return at
}

// line returns the start of a directive about the value.
func (at trail) line() string {
	return "//toolgen:" + at.verb + " " + strings.TrimPrefix(at.subject+"."+strings.Join(at.fields, "."), ".")
}

// omission returns the directive that leaves the value out.
func (at trail) omission() string {
	return strings.TrimSpace("//toolgen:"+at.verb+" "+at.subject) + " omit=" + strings.Join(at.fields, ".")
}

// walk visits t and the types within it, for as long as enter reports true.
func (at trail) walk(t *model.Type, enter func(trail, *model.Type) bool) {
	if !enter(at, t) {
		return
	}
	at.described = at.described || describesForm(t.Keywords)
	if t.As != nil {
		if t.Kind == model.Message || t.Origin == model.HandedOver {
			at.converter = t
		}
		at.walk(t.As, enter)
	}
	if t.Elem != nil {
		elem := at
		if t.Kind != model.Pointer && t.Kind != model.Quoted {
			elem.shown += "[]"
		}
		elem.walk(t.Elem, enter)
	}
	for _, f := range t.Fields {
		at.field(f).walk(f.Type, enter)
	}
	for _, v := range t.Variants {
		variant := at
		variant.shown += ".(" + v.Type.Name + ")"
		variant.walk(v.Type, enter)
	}
}

// checkCarried reports each type within v that has no JSON form, by its path.
func (l *loader) checkCarried(start trail, v *model.Value) {
	type visit struct {
		t         *model.Type
		converted bool
	}
	seen, before := map[visit]bool{}, len(l.diags)
	start.walk(v.Type, func(at trail, t *model.Type) bool {
		this := visit{t, at.converter != nil && at.converter.Kind != model.Message}
		if seen[this] || l.sound[t] && !this.converted {
			return false
		}
		seen[this] = true
		if why := cmp.Or(whyUncarried(at, t, t == v.Type.Deref()), whyUnconverted(at, t)); why != "" {
			l.diags.Errorf(at.pos, "%s %s", at.shown, why)
		} else if t.Kind == model.Struct && t.Why != "" && !strings.HasSuffix(at.shown, ")") { // a variant's tag says enough
			l.diags.Warnf(at.pos, "%s %s, so it is always {}", at.shown, t.Why)
		}
		return true
	})
	if len(l.diags) == before {
		for this := range seen {
			l.sound[this.t] = this.t.Why == ""
		}
	}
}

func whyUncarried(at trail, t *model.Type, isWhole bool) string {
	switch {
	case t.Kind == model.Invalid && at.borrowed:
		why, _, _ := strings.Cut(t.Why, "; ") // the rest says how to edit it
		return why + "; leave it out with " + at.omission()
	case t.Kind == model.Invalid || t.Kind == model.Struct && isWhole:
		return t.Why
	case t.Kind == model.NamedEnum && t.Values == nil && at.converter == nil:
		return fmt.Sprintf("has the type %s, whose names this package cannot import", t.Written)
	}
	return ""
}

// whyUnconverted says why a library that is handed a t would not spell it as its schema does, or is "".
func whyUnconverted(at trail, t *model.Type) string {
	if at.converter == nil {
		return ""
	}
	if i := slices.IndexFunc(t.Fields, func(f *model.Field) bool { return f.Renamed || f.Open }); i >= 0 {
		return fmt.Sprintf("is converted by %s, which does not know %s by the name %q", at.converter.Written, t.Fields[i].GoName, t.Fields[i].Name)
	}
	if t.Kind == model.Date || t.Kind == model.Union {
		return fmt.Sprintf("is converted by %s through encoding/json, which knows neither format=date nor unions; use a pointer in its place", at.converter.Written)
	}
	return ""
}
