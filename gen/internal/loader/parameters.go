package loader

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// paramLines groups the //toolgen:param lines by Go name, or by the name as
// written where that is no parameter's.
func (l *loader) paramLines(fn *function) subjects {
	lines, goName := l.lines("param", fn.decl.Doc), map[string]string{}
	for v := range fn.sig.Params().Variables() {
		goName[model.SnakeCase(v.Name())] = v.Name()
	}
	for v := range fn.sig.Params().Variables() {
		goName[v.Name()] = v.Name()
	}
	for _, ln := range lines {
		for _, w := range ln.Words {
			if subject := goName[ln.Words[0].Key]; w.Key == "name" && w.Value != nil && subject != "" && goName[w.Value.Text()] == "" {
				goName[w.Value.Text()] = subject
			}
		}
	}
	return subjectsOf(lines, func(word string) (string, bool) { return cmp.Or(goName[word], word), true })
}

func (l *loader) parameters(fn *function) {
	lines := l.paramLines(fn)
	for _, ln := range lines.take("") {
		l.diags.Errorf(ln.start, "//toolgen:param must start with a parameter's name")
	}
	object := &model.Type{Kind: model.Struct}
	fn.Input, fn.Variadic = &model.Value{Type: object, Label: fn.Func, Pos: fn.Pos}, fn.sig.Variadic()
	var last *model.Param
	var lastMarks marks
	for v := range fn.sig.Params().Variables() {
		m := l.marks(lines.take(v.Name()), paramFlags)
		p := l.parameter(v, m)
		if fn.Params = append(fn.Params, p); p.Source != model.FromModel {
			continue
		}
		f := &model.Field{Value: model.Value{Type: p.Type, Label: v.Name(), Pos: l.position(v.Pos())}, Name: model.SnakeCase(v.Name()), GoName: v.Name()}
		f.Optional = p.Type.Kind == model.Pointer || fn.Variadic && len(fn.Params) == fn.sig.Params().Len()
		l.mark(f, m)
		l.checkCarried(&f.Value, "parameter")
		object.Fields, last, lastMarks = append(object.Fields, f), p, m
	}
	if len(object.Fields) == 1 && last.Type.Deref().Kind == model.Struct && !lastMarks.has("nested") {
		l.flatten(fn, last, lastMarks, lines)
	} else {
		l.checkParameters(fn, object.Fields)
	}
	l.checkFields(fn.Input.Type.Fields)
	for _, name := range lines.names {
		if lines.lines[name] != nil {
			l.diags.Misspelt(lines.first[name], fmt.Sprintf("%s has no parameter %q", fn.Func, name), name, fn.subjects())
		}
	}
}

func (l *loader) parameter(v *types.Var, m marks) *model.Param {
	p := &model.Param{Name: v.Name(), GoType: l.spell(v.Type())}
	switch {
	case isContext(v.Type()):
		p.Source = model.FromContext
	case isRuntimePointer(v.Type(), "Run"):
		p.Source = model.FromRun
	case m.has("inject"):
		p.Source = model.FromInjection
		if p.GoType == nil {
			l.diags.Errorf(l.position(v.Pos()), "parameter %s %s", v.Name(), l.broken(v.Pos()))
		}
	default:
		p.Type = l.typeOf(v.Type(), inward, v.Pos())
		if m.has("nested") && p.Type.Deref().Kind != model.Struct && p.Type.Deref().Kind != model.Invalid {
			l.diags.Errorf(m.flags["nested"], "nested is for a struct, and %s is none", v.Name())
		}
		return p
	}
	if len(m.keywords) > 0 || len(m.flags) > 1 || len(m.flags) == 1 && !m.has("inject") {
		l.diags.Errorf(l.position(v.Pos()), "%s does not come from the model, so keywords have no effect on it", v.Name())
	}
	return p
}

func (l *loader) checkParameters(fn *function, fields []*model.Field) {
	for _, f := range fields {
		if f.GoName == "" || f.GoName == "_" {
			l.diags.Errorf(f.Pos, "%s has a parameter with no name, which a model could not send", fn.Func)
		}
	}
}

// flatten makes the lone struct parameter the arguments object.
func (l *loader) flatten(fn *function, p *model.Param, m marks, lines subjects) {
	// Directives and docs speak of this tool alone, so they edit a copy.
	object, whole := *p.Type.Deref(), fn.Input.Type.Fields[0].Value
	namesake := findField(object.Fields, p.Name) // a directive then means the field, as a doc entry does
	for flag, pos := range m.flags {
		if flag != "required" && namesake == nil {
			l.diags.Errorf(pos, "%s has no effect, since the fields of %s become the arguments; add nested to keep it one argument", flag, p.Name)
		}
	}
	object.Fields = slices.Clone(object.Fields)
	for i, shared := range object.Fields {
		f := *shared
		object.Fields[i] = &f
		if shared == namesake {
			l.mark(&f, m)
			whole.Keywords = nil
		}
		if about := slices.Concat(lines.take(f.GoName), lines.take(f.Name)); len(about) > 0 {
			l.mark(&f, l.marks(about, fieldFlags))
		}
		if f.Type != shared.Type || f.Name != shared.Name || f.Open != shared.Open {
			object.Name = "" // nor is it decoded as the struct is elsewhere
		}
	}
	whole.Type = &object
	fn.Input, fn.Flattened = &whole, p
}

// subjects returns the names by which directives and docs can mean a parameter.
func (fn *function) subjects() []string {
	var names []string
	for _, p := range fn.Params {
		names = append(names, p.Name)
	}
	for _, f := range fn.Input.Type.Fields {
		names = append(names, f.Name, f.GoName)
	}
	return names
}
