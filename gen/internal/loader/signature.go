package loader

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// subjects groups directives by the name that they start with.
type subjects struct {
	lines map[string][]line
	names []string
	first map[string]token.Position
}

// subjectsOf groups lines by their first word, which known resolves to one name
// for each subject. A line with no subject goes under "".
func subjectsOf(lines []line, known func(word string) (subject string, ok bool)) subjects {
	s := subjects{lines: map[string][]line{}, first: map[string]token.Position{}}
	for _, ln := range lines {
		subject, pos := "", ln.start
		if len(ln.Words) > 0 && ln.Words[0].Value == nil {
			if name, ok := known(ln.Words[0].Key); ok {
				subject, pos, ln.Words = name, ln.at(ln.Words[0].Offset), ln.Words[1:]
			}
		}
		if s.lines[subject] == nil {
			s.names, s.first[subject] = append(s.names, subject), pos
		}
		s.lines[subject] = append(s.lines[subject], ln)
	}
	return s
}

// take returns the lines about a subject, which then count as used.
func (s subjects) take(name string) []line {
	defer delete(s.lines, name)
	return s.lines[name]
}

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

func (l *loader) results(fn *function) {
	vars := slices.Collect(fn.sig.Results().Variables())
	if n := len(vars); n > 0 && isFailure(vars[n-1].Type()) {
		vars, fn.ReturnsError = vars[:n-1], true
	}
	lines := subjectsOf(l.lines("result", fn.decl.Doc), func(word string) (string, bool) {
		at := slices.IndexFunc(vars, func(v *types.Var) bool { return word == v.Name() || word == model.SnakeCase(v.Name()) })
		if at < 0 || len(vars) == 1 {
			return "", at == 0
		}
		return vars[at].Name(), true
	})
	if len(vars) == 0 {
		if pos, ok := lines.first[""]; ok || fn.OutputFile != nil {
			l.diags.Errorf(cmp.Or(pos, fn.Pos), "%s returns no value for //toolgen:result or outputSchema to describe", fn.Func)
		}
		return
	}
	whole := &model.Field{Value: model.Value{Type: &model.Type{Kind: model.Struct}, Label: "the result of " + fn.Func, Pos: l.position(fn.decl.Type.Results.Pos())}}
	for _, v := range vars {
		value := model.Value{Type: l.typeOf(v.Type(), outward, v.Pos()), Label: cmp.Or(v.Name(), "of "+fn.Func), Pos: l.position(v.Pos())}
		l.checkCarried(&value, "result")
		if fn.Results = append(fn.Results, v.Name()); len(vars) == 1 {
			whole.Type = value.Type
			break
		}
		if v.Name() == "" || v.Name() == "_" {
			l.diags.Errorf(whole.Pos, "%s has several results, so each needs a name to be its key; or return a struct", fn.Func)
			continue
		}
		f := &model.Field{Value: value, Name: model.SnakeCase(v.Name()), GoName: v.Name()}
		l.mark(f, l.marks(lines.take(v.Name()), []string{"name", "open"}))
		whole.Type.Fields = append(whole.Type.Fields, f)
	}
	if len(vars) > 1 {
		l.checkFields(whole.Type.Fields)
	}
	l.mark(whole, l.marks(lines.take(""), nil))
	fn.Output = &whole.Value
}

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
