package loader

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/summary"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// loadParameters gives a tool its parameters and its arguments object, and applies the //toolgen:param lines.
func (l *loader) loadParameters(fn *function) {
	vars := l.parameterVars(fn)
	lines := groupParamLines(withVerb(fn.lines, "param"), vars)
	for _, ln := range lines.take("") {
		l.diags.Errorf(ln.start, "//toolgen:param must start with a parameter's name")
	}
	// Each parameter that comes from the arguments becomes a field of object. paramOf and settingsOf go by that field's index.
	object := &model.Type{Kind: model.Struct}
	var paramOf []*model.Param
	var settingsOf []settings
	allowed := map[string]bool{} // the parameters that the expose line's allowDotDot holds for
	for i, v := range vars {
		l.markFound(lines.first[v.Name()]) // under //toolgen:expose, another method may lack this parameter
		own := lines.take(v.Name())
		given := l.readSettings(own, paramFlags)
		if fn.allowDotDot && !hasKey(own, "allowDotDot") { // a parameter's own allowDotDot=false prevails
			allowed[v.Name()] = true
		}
		p := l.loadParameter(fn, v, given)
		fn.Params = append(fn.Params, p)
		if p.Source != model.FromArguments {
			continue
		}
		f := &model.Field{Name: model.SnakeCase(v.Name()), GoName: v.Name()}
		f.Value = model.Value{Type: p.Type, Label: v.Name(), Pos: l.reportPos(fn, v)}
		f.Optional = p.Type.Kind == model.Pointer || p.Type.ZeroIsNull() || fn.Variadic && i == len(vars)-1
		object.Fields = append(object.Fields, f)
		paramOf, settingsOf = append(paramOf, p), append(settingsOf, given)
	}
	fn.Input = &model.Value{Type: object, Label: fn.Func, Pos: fn.Pos}

	flattens := len(object.Fields) == 1 && isObject(paramOf[0].Type) && !settingsOf[0].has("nested")
	var nested []pathSettings
	if flattens {
		settingsOf[0], nested = l.divideLoneStructSettings(object.Fields[0], settingsOf[0])
	}
	for i, f := range object.Fields {
		l.applySettings(f, settingsOf[i])
	}
	// The lines that are left start with a path to a field.
	root := func(p path) (*model.Field, path) { return l.pathRoot(fn, p, flattens) }
	for p, about := range lines.rest() {
		flags := pathFlags
		if f, _ := root(p); f == nil {
			flags = paramFlags // it may be a parameter of another exposed method
		}
		nested = append(nested, pathSettings{p, l.readSettings(about, flags)})
	}
	l.applyPaths(nested, root)
	for i, f := range object.Fields {
		f.Type = l.applyOnlyAndOmit(f.Type, settingsOf[i])
		paramOf[i].Type = f.Type
		fn.jsonValues = append(fn.jsonValues, newValuePath("param", f.GoName, &f.Value))
		if !allowed[f.GoName] {
			l.refuseDotDot(fn, f, settingsOf[i])
		}
	}
	if flattens {
		flatten(fn, paramOf[0])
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
	if l.emptyOptions(fn) != nil {
		vars, fn.Variadic = vars[:len(vars)-1], false
	}
	return withNames(vars, "arg")
}

// groupParamLines groups the //toolgen:param lines by Go name, or by the name as
// written where that is no parameter's.
func groupParamLines(lines []line, vars []*types.Var) lineGroups {
	goName := map[string]string{}
	for _, v := range vars {
		goName[model.SnakeCase(v.Name())] = v.Name()
	}
	for _, v := range vars {
		goName[v.Name()] = v.Name()
	}
	// A parameter may also be called by the name that name= gives it.
	for _, ln := range lines {
		for _, w := range ln.Words {
			subject := goName[ln.Words[0].Key]
			if w.Key == "name" && w.Value != nil && subject != "" && goName[w.Value.Text()] == "" {
				goName[w.Value.Text()] = subject
			}
		}
	}
	return groupBySubject(lines, func(word string) (string, bool) { return cmp.Or(goName[word], word), true })
}

// loadParameter models one parameter, and says where its value comes from.
func (l *loader) loadParameter(fn *function, v *types.Var, given settings) *model.Param {
	p := &model.Param{Name: v.Name(), GoType: l.spell(v.Type())}
	switch {
	case isContext(v.Type()):
		p.Source = model.FromContext
	case isPointerTo(v.Type(), model.RuntimePath+".Run"):
		p.Source = model.FromRun
	case isIgnoredRequest(v):
		p.Source = model.FromNothing
	case given.has("inject"):
		p.Source = model.FromInjection
	default:
		p.Type = l.typeOf(v.Type(), inArguments, v.Pos())
	}
	switch {
	case p.GoType == nil && fn.exposed:
		l.diags.Errorf(l.reportPos(fn, v), "parameter %s has the type %s, which this package cannot name", v.Name(), l.typeString(v.Type()))
	case p.GoType == nil && p.Source == model.FromInjection:
		l.diags.Errorf(l.reportPos(fn, v), "parameter %s %s", v.Name(), l.compileError(v.Pos()))
	case p.Source != model.FromArguments:
		if len(given.keywords) > 0 || len(given.flags) > 1 || len(given.flags) == 1 && !given.has("inject") {
			l.diags.Errorf(l.reportPos(fn, v), "%s does not come from the model, so keywords have no effect on it", v.Name())
		}
	case given.has("nested") && p.Type.Shape().Kind != model.Struct && p.Type.Shape().Kind != model.Invalid:
		l.diags.Errorf(given.flags["nested"], "nested is for a struct, and %s is none", v.Name())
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

// refuseDotDot makes an exposed method's string parameter refuse a .. path segment, since SDKs paste strings into URLs.
func (l *loader) refuseDotDot(fn *function, f *model.Field, given settings) {
	t, within := f.Type.Deref(), []string(nil)
	if t.Kind == model.Slice || t.Kind == model.Array {
		t, within = t.Elem.Deref(), []string{"items"}
	}
	if !fn.exposed && given.has("allowDotDot") {
		l.diags.Errorf(given.flags["allowDotDot"], "allowDotDot has no effect, as only exposed methods refuse ..")
	}
	isListed := t.IsClosedEnum() || f.Keywords.Has("enum", "const")
	isText := t.Kind == model.String || t.Kind == model.Text && t.As == nil
	if !fn.exposed || !isText || isListed || given.has("allowDotDot") || fn.InputFile != nil {
		return
	}
	operand := jsontree.NewObject().Set("pattern", jsontree.NewString(schema.DotDotPattern))
	f.Keywords = append(f.Keywords, model.Keyword{Within: within, Name: "not", Value: directive.JSON(operand), Pos: f.Pos})
}

// hasKey reports whether one of the lines has a word, with any value or none.
func hasKey(lines []line, key string) bool {
	return slices.ContainsFunc(lines, func(ln line) bool {
		return slices.ContainsFunc(ln.Words, func(w directive.Word) bool { return w.Key == key })
	})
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
	choices := fn.parameterNames()
	if flattens {
		for _, f := range fields[0].Type.AllFields() {
			choices = append(choices, f.Name, f.GoName)
		}
	}
	message := fmt.Sprintf("%s has no parameter %q", fn.Func, p.steps[0])
	if at := slices.IndexFunc(fields, func(f *model.Field) bool { return hasFieldWithin(f.Type, p.steps[0]) }); at >= 0 && !flattens {
		message, choices = message+"; for the field, write "+fields[at].GoName+"."+p.text, nil
	}
	if options := l.emptyOptions(fn); options != nil && isCalled(options, p.steps[0]) {
		message, choices = l.emptyOptionsMessage(fn, options), nil
	}
	l.recordMiss(p, message, choices)
	return nil, p
}

// parameterNames returns the names by which directives and docs can mean a parameter.
func (fn *function) parameterNames() []string {
	var names []string
	for _, p := range fn.Params {
		names = append(names, p.Name)
	}
	for _, f := range fn.Input.Type.Fields {
		names = append(names, f.Name, f.GoName)
	}
	return names
}

// isObject reports whether t is a struct whose fields can be the arguments.
func isObject(t *model.Type) bool { return t.Shape().Kind == model.Struct && !t.TakesNull() }

// divideLoneStructSettings divides the settings of a lone struct parameter between it and its field of the
// same name, as in query.Query. If there is such a field it gets them all, except only= and omit=.
func (l *loader) divideLoneStructSettings(param *model.Field, given settings) (own settings, field []pathSettings) {
	own = settings{only: given.only, omit: given.omit}
	given.only, given.omit = nil, nil
	given.flags = maps.Clone(given.flags)
	maps.DeleteFunc(given.flags, func(flag string, _ token.Position) bool { return slices.Contains(resultFlags, flag) })
	if findField(param.Type.Shape().Fields, param.GoName) != nil {
		if len(given.keywords)+len(given.enums)+len(given.flags) == 0 {
			return own, nil
		}
		return own, []pathSettings{{newPath(param.GoName, param.Pos), given}}
	}
	for flag, pos := range given.flags {
		if flag != "required" {
			l.diags.Errorf(pos, "%s has no effect, since the fields of %s become the arguments; add nested to keep it one argument",
				flag, param.GoName)
		}
	}
	own.keywords, own.enums = given.keywords, given.enums
	return own, nil
}

// flatten makes the lone struct parameter the arguments object.
func flatten(fn *function, p *model.Param) {
	// The doc comment speaks of this tool alone, so it edits a copy.
	declared, object := p.Type.Deref(), *p.Type.Shape()
	object.Fields = copyFields(object.Fields)
	if declared.As != nil {
		object.Doc, object.Keywords = cmp.Or(declared.Doc, object.Doc), slices.Concat(object.Keywords, declared.Keywords)
		object.GoType = declared.GoType
	}
	if !declared.StatedDoc {
		goName := declared.DisplayName[strings.LastIndex(declared.DisplayName, ".")+1:]
		object.Doc = summary.AtRoot(object.Doc, goName)
	}
	whole := fn.Input.Type.Fields[0].Value
	whole.Type = &object
	fn.Input, fn.Flattened = &whole, p
}
