package loader

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// parameters gives a tool its parameters and its arguments object.
func (l *loader) parameters(fn *function) {
	vars := l.parameterVars(fn)
	lines := groupParamLines(fn.paramLines, vars)
	for _, ln := range lines.take("") {
		l.diags.Errorf(ln.start, "//toolgen:param must start with a parameter's name")
	}
	object := &model.Type{Kind: model.Struct}
	fn.Input = &model.Value{Type: object, Label: fn.Func, Pos: fn.Pos}
	var sent []*model.Param
	var own []marks
	for i, v := range vars {
		l.lookups.found[lines.first[v.Name()]] = true
		m := l.marks(lines.take(v.Name()), paramFlags)
		p := l.parameter(fn, v, m)
		fn.Params = append(fn.Params, p)
		if p.Source != model.FromModel {
			continue
		}
		f := &model.Field{Value: model.Value{Type: p.Type, Label: v.Name(), Pos: l.place(fn, v)}, Name: model.SnakeCase(v.Name()), GoName: v.Name()}
		f.Optional = p.Type.Kind == model.Pointer || p.Type.ZeroIsNull() || fn.Variadic && i == len(vars)-1
		object.Fields, sent, own = append(object.Fields, f), append(sent, p), append(own, m)
	}

	flattens := len(sent) == 1 && isObject(sent[0].Type) && !own[0].has("nested")
	var nested []pathMarks
	if flattens {
		own[0], nested = l.shareWithNamesake(object.Fields[0], own[0])
	}
	for i, f := range object.Fields {
		l.mark(f, own[i])
	}
	for _, subject := range lines.names {
		if about := lines.take(subject); about != nil {
			p, flags := newPath(subject, lines.first[subject]), pathFlags
			if root, _ := l.pathRoot(fn, p, flattens); root == nil {
				flags = paramFlags // it may be a parameter of another exposed method
			}
			nested = append(nested, pathMarks{p, l.marks(about, flags)})
		}
	}
	l.applyPaths(nested, func(p path) (*model.Field, path) { return l.pathRoot(fn, p, flattens) })
	for i, f := range object.Fields {
		f.Type = l.trimmed(f.Type, own[i])
		sent[i].Type = f.Type
		fn.checks = append(fn.checks, check{newTrail("param", f.GoName, &f.Value), &f.Value})
		l.guard(fn, f, own[i])
	}
	if flattens {
		flatten(fn, sent[0])
	} else {
		l.checkParameters(fn, object.Fields)
	}
}

// parameterVars returns the parameters that the generated call passes. Those of an exposed
// method are all given names, and its trailing options are left empty.
func (l *loader) parameterVars(fn *function) []*types.Var {
	vars := slices.Collect(fn.sig.Params().Variables())
	fn.Variadic = fn.sig.Variadic()
	if !fn.exposed {
		return vars
	}
	if fn.Variadic && l.isOptions(vars[len(vars)-1]) {
		vars, fn.Variadic = vars[:len(vars)-1], false
	}
	return withNames(vars, "arg")
}

// isOptions reports whether a variadic parameter sets up a call, and is not its data.
func (l *loader) isOptions(variadic *types.Var) bool {
	slice, ok := variadic.Type().Underlying().(*types.Slice)
	if !ok {
		return false
	}
	switch elem := pointee(slice.Elem()); u := elem.Underlying().(type) {
	case *types.Signature:
		return true
	case *types.Interface:
		return hasWord(typeWord(elem), optionWords) || !u.Empty() && l.typeOf(elem, inward, variadic.Pos()).Kind != model.Union
	default:
		return hasWord(typeWord(elem), optionWords)
	}
}

var optionWords = []string{"option", "options", "opt", "opts"}

// groupParamLines groups the //toolgen:param lines by Go name, or by the name as
// written where that is no parameter's.
func groupParamLines(lines []line, vars []*types.Var) subjects {
	goName := map[string]string{}
	for _, v := range vars {
		goName[model.SnakeCase(v.Name())] = v.Name()
	}
	for _, v := range vars {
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

func (l *loader) parameter(fn *function, v *types.Var, m marks) *model.Param {
	p := &model.Param{Name: v.Name(), GoType: l.spell(v.Type())}
	switch {
	case isContext(v.Type()):
		p.Source = model.FromContext
	case isRuntimePointer(v.Type(), "Run"):
		p.Source = model.FromRun
	case m.has("inject"):
		p.Source = model.FromInjection
	default:
		p.Type = l.typeOf(v.Type(), inward, v.Pos())
	}
	switch {
	case p.GoType == nil && fn.exposed:
		l.diags.Errorf(l.place(fn, v), "parameter %s has the type %s, which this package cannot name", v.Name(), l.describe(v.Type()))
	case p.GoType == nil && p.Source == model.FromInjection:
		l.diags.Errorf(l.place(fn, v), "parameter %s %s", v.Name(), l.broken(v.Pos()))
	case p.Source != model.FromModel:
		if len(m.keywords) > 0 || len(m.flags) > 1 || len(m.flags) == 1 && !m.has("inject") {
			l.diags.Errorf(l.place(fn, v), "%s does not come from the model, so keywords have no effect on it", v.Name())
		}
	case m.has("nested") && p.Type.Shape().Kind != model.Struct && p.Type.Shape().Kind != model.Invalid:
		l.diags.Errorf(m.flags["nested"], "nested is for a struct, and %s is none", v.Name())
	}
	return p
}

func (l *loader) checkParameters(fn *function, fields []*model.Field) {
	for _, f := range fields {
		if f.GoName == "" || f.GoName == "_" {
			l.diags.Errorf(f.Pos, "%s has a parameter with no name, which a model could not send", fn.Func)
		}
	}
	l.checkFields(fields)
}

// guard keeps an exposed method's string from climbing out of the URL that an SDK pastes it into.
func (l *loader) guard(fn *function, f *model.Field, m marks) {
	t, within := f.Type.Deref(), []string(nil)
	if t.Kind == model.Slice || t.Kind == model.Array {
		t, within = t.Elem.Deref(), []string{"items"}
	}
	if !fn.exposed && m.has("allowDotDot") {
		l.diags.Errorf(m.flags["allowDotDot"], "allowDotDot has no effect, as only exposed methods refuse ..")
	}
	isListed := t.Enum != nil && !t.OpenEnum || slices.ContainsFunc(f.Keywords, func(k model.Keyword) bool { return k.Name == "enum" || k.Name == "const" })
	isText := t.Kind == model.String || t.Kind == model.Text && t.As == nil
	if !fn.exposed || !isText || isListed || m.has("allowDotDot") || fn.InputFile != nil {
		return
	}
	operand := jsontree.NewObject().Set("pattern", jsontree.NewString(schema.DotDotPattern))
	value := &directive.Value{Raw: operand.String(), JSON: operand}
	f.Keywords = append(f.Keywords, model.Keyword{Within: within, Name: "not", Value: value, Pos: f.Pos})
}

// pathRoot returns the parameter that a path starts in, and the rest of the path. It is nil if there is none.
func (l *loader) pathRoot(fn *function, p path, flattens bool) (*model.Field, path) {
	fields := fn.Input.Type.Fields
	if f := findField(fields, p.steps[0]); f != nil && len(p.steps) > 1 {
		rest := path{p.text, p.pos, p.steps[1:]}
		if !flattens || hasField(f.Type, rest.steps) || !hasField(f.Type, p.steps) {
			return f, rest
		}
	}
	if flattens && hasField(fields[0].Type, p.steps) {
		return fields[0], p
	}
	choices := fn.subjects()
	if flattens {
		for _, f := range fields[0].Type.AllFields() {
			choices = append(choices, f.Name, f.GoName)
		}
	}
	message := fmt.Sprintf("%s has no parameter %q", fn.Func, p.steps[0])
	if at := slices.IndexFunc(fields, func(f *model.Field) bool { return hasFieldWithin(f.Type, p.steps[0]) }); at >= 0 && !flattens {
		message, choices = message+"; for the field, write "+fields[at].GoName+"."+p.text, nil
	}
	l.miss(p, message, choices)
	return nil, p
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
