package loader

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A resultVar is a result of a function while its tool is being built.
type resultVar struct {
	*model.Result
	v     *types.Var
	field *model.Field
}

// loadResults gives a tool its results and the value that is sent of them.
func (l *loader) loadResults(fn *function) {
	vars := slices.Collect(fn.sig.Results().Variables())
	if n := len(vars); n > 0 && isFailure(vars[n-1].Type()) {
		vars, fn.ReturnsError = vars[:n-1], true
	}
	if len(vars) > 0 && isBlocks(vars[0]) {
		vars = l.loadBlocks(fn, vars)
		if len(vars) == 0 {
			return
		}
	}
	data, responses := l.divideResults(fn, vars)
	for _, out := range responses {
		if isRawResponse(out.v.Type()) {
			// Nothing may have read it, and then its body holds a connection.
			out.Name = out.v.Name()
			out.Readers = []*model.Field{readerField(out.Name, true, &model.Field{GoName: "Body"})}
		}
	}
	if len(data) == 0 {
		l.loadNoData(fn, responses)
		return
	}
	whole := l.applyResultLines(fn, data)
	for _, out := range data {
		out.Readers = readersIn(out)
	}
	if len(data) == 1 {
		fn.Whole = data[0].Result
		// As in the SDK, a handler whose output is of type any promises no structured content.
		isUntyped := whole.Type.Kind == model.Any && len(whole.Keywords) == 0 && fn.OutputFile == nil
		fn.NoOutputSchema = fn.NoOutputSchema || fn.Blocks != nil && isUntyped
	}
	fn.Output = &l.withPaging(fn, whole, data, responses).Value
}

// divideResults divides the results into those that are sent, and those that may carry a token.
func (l *loader) divideResults(fn *function, vars []*types.Var) (data, responses []resultVar) {
	isData := func(v *types.Var) bool { return !l.mayHoldToken(v.Type()) }
	firstIsChosen := len(vars) > 0 && !slices.ContainsFunc(vars, isData) && l.onlyNamesFieldOf(fn, vars[0])
	for i, v := range withNames(vars, "result") {
		out := resultVar{Result: &model.Result{}, v: v}
		fn.Results = append(fn.Results, out.Result)
		if !isData(v) && (i > 0 || !firstIsChosen) {
			responses = append(responses, out)
			continue
		}
		out.Name = v.Name()
		out.field = &model.Field{Name: model.SnakeCase(v.Name()), GoName: v.Name()}
		out.field.Value = model.Value{Type: l.typeOf(v.Type(), inResults, v.Pos()), Label: "of " + fn.Func, Pos: l.reportPos(fn, v)}
		if hasName(vars[i]) {
			out.field.Label = v.Name()
		}
		data = append(data, out)
	}
	isUnnamed := func(v *types.Var) bool { return isData(v) && !hasName(v) }
	// The handler of another MCP library gets an error of its own.
	isHandler := slices.ContainsFunc(vars, func(v *types.Var) bool { return isMCPMessage(pointee(v.Type())) })
	if len(data) > 1 && !fn.exposed && !isHandler && slices.ContainsFunc(vars, isUnnamed) {
		l.diags.Errorf(l.resultsPos(fn), "%s has several results, so each needs a name to be its key; or return a struct", fn.Func)
	}
	if len(data) == 1 && !slices.Contains(vars, data[0].v) { // its name was made up
		data[0].Name = "result"
	}
	return data, responses
}

// onlyNamesFieldOf reports whether an only= names a field of a result, and so says what to send of one that holds a response.
func (l *loader) onlyNamesFieldOf(fn *function, v *types.Var) bool {
	for _, ln := range withVerb(fn.lines, "result") {
		for _, w := range ln.Words {
			isField := func(p path) bool { return hasFieldWithin(l.typeOf(v.Type(), inResults, v.Pos()), p.steps[0]) }
			if w.Key == "only" && slices.ContainsFunc(l.pathList(ln, w), isField) {
				return true
			}
		}
	}
	return false
}

func (l *loader) resultsPos(fn *function) token.Position {
	if fn.exposed {
		return fn.Pos
	}
	return l.position(fn.syntax.Results.Pos())
}

// loadNoData deals with a function that returns nothing to send.
func (l *loader) loadNoData(fn *function, responses []resultVar) {
	const message = "%s returns no value for //toolgen:result or outputSchema to describe"
	if fn.OutputFile != nil {
		l.diags.Errorf(fn.Pos, message, fn.Func)
	}
	for _, ln := range withVerb(fn.lines, "result") {
		l.recordMiss(newPath("", ln.start), fmt.Sprintf(message, fn.Func), nil)
	}
	for _, out := range responses {
		t := out.v.Type()
		switch {
		case isRawResponse(t):
			out.Status = true // which may be the only sign of a failure
		case embedsHTTP(t): // it has no data to lose
		case fn.exposed || l.typeOf(innermost(t), inResults, out.v.Pos()).Foreign:
			l.diags.Warnf(l.resultsPos(fn), neverSent, fn.Func, l.typeString(t))
		default:
			l.diags.Errorf(l.resultsPos(fn), neverSent, fn.Func, l.typeString(t))
		}
	}
}

const neverSent = "the result of %s is never sent, as a %s holds an http.Request or an http.Response and may carry a token; " +
	"choose the fields to send with //toolgen:result only=a,b"

// readersIn returns the fields of a result that are left out, and that hold a connection until they are closed.
func readersIn(out resultVar) (readers []*model.Field) {
	t := out.field.Type
	if t.Kind == model.Pointer {
		t = t.Elem
	}
	for _, f := range t.LeftOut {
		if f.Closer {
			readers = append(readers, readerField(out.Name, out.field.Type.Kind == model.Pointer, f))
		}
	}
	return readers
}

// readerField returns the field f of a result, as generated code reaches it to close it.
func readerField(result string, isPointer bool, f *model.Field) *model.Field {
	through := slices.Concat([]model.Embedded{{Name: result, Pointer: isPointer}}, f.Through)
	return &model.Field{GoName: f.GoName, Through: through, Written: []model.Test{{Kind: model.NotNil}}}
}

// applyResultLines applies the //toolgen:result lines, and returns the lone result or an object of them all.
func (l *loader) applyResultLines(fn *function, data []resultVar) *model.Field {
	whole := &model.Field{Value: model.Value{Type: data[0].field.Type, Label: "the result of " + fn.Func, Pos: l.resultsPos(fn)}}
	var fields []*model.Field
	for _, out := range data {
		fields = append(fields, out.field)
	}
	lone := len(data) == 1
	if !lone {
		whole.Type = &model.Type{Kind: model.Struct, Fields: fields}
	}
	// A line's first word is a result's name, a path, or else already a keyword.
	lines := groupBySubject(withVerb(fn.lines, "result"), func(word string) (string, bool) {
		if f := findField(fields, word); f != nil && lone && !hasFieldWithin(f.Type, word) {
			return "", true
		}
		isPath := strings.Contains(word, ".") || fn.exposed || hasFieldWithin(whole.Type, word)
		return word, findField(fields, word) != nil || isPath && !isKeyword(word)
	})
	for _, ln := range withVerb(fn.lines, "result") {
		l.markFound(ln.start) // another exposed method may have no result
		if fn.NoOutputSchema && slices.ContainsFunc(ln.Words, func(w directive.Word) bool { return isKeyword(w.Key) }) {
			l.diags.Errorf(ln.start, "keywords have no effect with outputSchema=none")
		}
	}
	own := l.readSettings(lines.take(""), resultFlags)
	var nested []pathSettings
	for p, about := range lines.rest() {
		nested = append(nested, pathSettings{p, l.readSettings(about, []string{"name", "open", "only", "omit"})})
	}
	l.applyPaths(nested, func(p path) (*model.Field, path) {
		if lone && len(p.steps) > 1 && findField(fields, p.steps[0]) != nil && !hasFieldWithin(whole.Type, p.steps[0]) {
			p.steps = p.steps[1:]
		}
		return whole, p
	})
	if lone {
		own.only, own.omit = withinPage(whole.Type, own.only), withinPage(whole.Type, own.omit)
	}
	l.applySettings(whole, own)
	whole.Type = l.applyOnlyAndOmit(whole.Type, own)

	if lone {
		data[0].field.Type = whole.Type
		fn.jsonValues = append(fn.jsonValues, newValuePath("result", "", &data[0].field.Value))
		return whole
	}
	l.checkFields(whole.Type.Fields)
	for _, out := range data {
		if f := findField(whole.Type.Fields, out.Name); f != nil {
			fn.jsonValues = append(fn.jsonValues, newValuePath("result", f.GoName, &f.Value))
		} else if readersIn(out) == nil {
			out.Name = "" // it was trimmed away
		}
	}
	return whole
}
