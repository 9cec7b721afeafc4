package loader

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A valuePath leads from a parameter or a result to a value within it.
type valuePath struct {
	verb string // of the directive that can speak of it: param or result
	// subject names the parameter or the result in that directive. It is "" for a lone result.
	subject string
	root    *model.Value // the parameter or the result
	label   string       // for messages, as in "parameter opts.Labels[]"
	fields  []string     // the steps of a path in a directive
	// borrowed is set once it has passed a field that the user cannot edit.
	borrowed bool
	// converter is the type around it whose methods hand it to a library, or nil.
	converter *model.Type
	// hasStatedForm is set if keywords on the way say what form the value has.
	hasStatedForm bool
}

func newValuePath(verb, subject string, v *model.Value) valuePath {
	label := map[string]string{"param": "parameter ", "result": "result "}[verb] + v.Label
	return valuePath{verb: verb, subject: subject, root: v, label: label, hasStatedForm: describesForm(v.Keywords)}
}

// describesForm reports whether keywords say what a value that can be anything looks like.
func describesForm(keywords model.Keywords) bool { return keywords.Has("type", "enum", "const") }

// into returns the path that goes on into f.
func (at valuePath) into(f *model.Field) valuePath {
	step := f.GoName
	if f.Hidden {
		step = goPath(f)
	}
	at.label += "." + step
	at.fields = append(slices.Clip(at.fields), step)
	at.borrowed = at.borrowed || f.Borrowed
	at.hasStatedForm = describesForm(f.Keywords)
	return at
}

// directiveStart returns the start of a directive about the value.
func (at valuePath) directiveStart() string {
	return "//toolgen:" + at.verb + " " + strings.TrimPrefix(at.subject+"."+strings.Join(at.fields, "."), ".")
}

// omitDirective returns the directive that leaves the value out.
func (at valuePath) omitDirective() string {
	return strings.TrimSpace("//toolgen:"+at.verb+" "+at.subject) + " omit=" + strings.Join(at.fields, ".")
}

// walk visits t and the types within it, for as long as enter reports true.
func (at valuePath) walk(t *model.Type, enter func(valuePath, *model.Type) bool) {
	if !enter(at, t) {
		return
	}
	at.hasStatedForm = at.hasStatedForm || describesForm(t.Keywords)
	if t.As != nil {
		if t.Kind == model.Message || t.Origin == model.ViaEncodingJSON {
			at.converter = t
		}
		at.walk(t.As, enter)
	}
	if t.Elem != nil {
		elem := at
		if t.Kind != model.Pointer && t.Kind != model.Quoted {
			elem.label += "[]"
		}
		elem.walk(t.Elem, enter)
	}
	for _, f := range t.Fields {
		at.into(f).walk(f.Type, enter)
	}
	for _, v := range t.Variants {
		variant := at
		variant.label += ".(" + v.Type.Name + ")"
		variant.walk(v.Type, enter)
	}
}
