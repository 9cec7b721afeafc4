package loader

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// An exposure is one //toolgen:expose line, with the lines under it.
type exposure struct {
	// options is the line less its methods.
	options         line
	methods, except []mention
	lines           []line
	allowDotDot     bool
}

// A mention is a method's name, or *, and where it stands.
type mention struct {
	name string
	pos  token.Position
}

// A client is a struct's field whose methods are exposed.
type client struct {
	owner   *types.Named
	field   *types.Var
	methods []*types.Func
	// named has the methods that any of its lines names, which * leaves to that line.
	named map[string]bool
}

// exposeFields makes tools of the methods that //toolgen:expose names in a declaration.
func (l *loader) exposeFields(top *ast.GenDecl) {
	eachDecl(&ast.File{Decls: []ast.Decl{top}}, func(d decl) {
		lines := l.directives("expose", d)
		if _, isField := d.node.(*ast.Field); !isField || len(lines) == 0 {
			return
		}
		c, why := l.clientOf(d)
		if why != "" {
			l.diags.Errorf(lines[0].start, "the methods of %s cannot be exposed: %s", d.name, why)
			return
		}
		exposures := l.readExposures(d)
		for _, e := range exposures {
			for _, m := range slices.Concat(e.methods, e.except) {
				c.named[m.name] = true
			}
		}
		for _, e := range exposures {
			l.expose(c, e)
		}
	})
}

// clientOf finds the field that d declares, or says why it cannot be exposed.
func (l *loader) clientOf(d decl) (c client, why string) {
	for _, spec := range d.group.Specs {
		if spec, ok := spec.(*ast.TypeSpec); ok && spec.Pos() <= d.pos && d.pos < spec.End() && !spec.Assign.IsValid() {
			if obj := l.Types.Scope().Lookup(spec.Name.Name); obj != nil {
				c.owner, _ = obj.Type().(*types.Named)
			}
		}
	}
	if c.owner != nil {
		if v, ok := directMember(c.owner, l.Types, d.name).(*types.Var); ok && v.Pos() == d.pos {
			c.field = v
		}
	}
	switch {
	case c.field == nil:
		return c, "it is not a field of a named struct, which could be given a " + l.Func + " method"
	case c.owner.TypeParams().Len() > 0:
		return c, "its struct is generic"
	case pointee(c.field.Type()).Underlying() == types.Typ[types.Invalid]:
		return c, "it " + l.compileError(d.pos)
	}
	l.recordUse(c.owner.Obj())
	c.named = map[string]bool{}
	for _, selection := range typeutil.IntuitiveMethodSet(c.field.Type(), nil) {
		if method := selection.Obj().(*types.Func); l.canSee(method) {
			c.methods = append(c.methods, method)
		}
	}
	if c.methods == nil {
		return c, l.typeString(c.field.Type()) + " has none"
	}
	return c, ""
}

// readExposures reads the lines above a field, in which each param, result and example
// line belongs to the //toolgen:expose before it.
func (l *loader) readExposures(d decl) (all []*exposure) {
	current := &exposure{} // takes the lines that stand above the first one
	for _, ln := range l.allDirectives(d.doc, d.comment) {
		if ln.Verb == "expose" {
			current = l.readExposure(ln)
			all = append(all, current)
			continue
		}
		if ln.Verb == "example" && current.hasSeveralMethods() {
			l.diags.Errorf(ln.start, "an example is a call of one tool; give its method a //toolgen:expose line of its own")
			continue
		}
		current.lines = append(current.lines, ln)
		if all == nil && slices.Contains(detailVerbs, ln.Verb) {
			l.diags.Errorf(ln.start, "%s%s belongs under the //toolgen:expose line that it is about", directive.Prefix, ln.Verb)
		}
	}
	return all
}

func (e *exposure) hasSeveralMethods() bool {
	return len(e.methods) > 1 || len(e.methods) == 1 && e.methods[0].name == "*"
}

// readExposure reads one //toolgen:expose line.
func (l *loader) readExposure(ln line) *exposure {
	e := &exposure{options: ln}
	// The list goes on after a comma, even across a space.
	for i, w := range ln.Words {
		if w.Value != nil || i > 0 && !strings.HasSuffix(ln.Words[i-1].Key, ",") {
			break
		}
		e.methods = append(e.methods, mentionsIn(ln, w.Key, w.Offset)...)
		e.options.Words = ln.Words[i+1:]
	}
	if e.methods == nil {
		l.diags.Errorf(ln.start, "//toolgen:expose must start with the names of methods, as in Get,List, or with *")
	}
	all := slices.ContainsFunc(e.methods, func(m mention) bool { return m.name == "*" })
	for _, w := range e.options.Words {
		pos := ln.at(w.Offset)
		switch {
		case w.Key == "allowDotDot":
			e.allowDotDot = l.flagValue(w, pos)
		case w.Key == "except" && !all:
			l.diags.Errorf(pos, "except is for *")
		case w.Key == "except" && l.textValue(w, pos) != "":
			e.except = mentionsIn(ln, w.Value.Raw, w.Value.Offset)
		case all && (w.Key == "readOnly" || w.Key == "idempotent"):
			l.diags.Errorf(pos, "* takes methods that change things too, now or after an upgrade; "+
				"name the ones that are %s on a line of their own", w.Key)
		case all && w.Key == "destructive" && w.Value != nil && w.Value.Raw == "false":
			l.diags.Errorf(pos, "* takes methods that delete things too, now or after an upgrade; "+
				"name the ones that are destructive=false on a line of their own")
		case e.hasSeveralMethods() && (w.Key == "name" || w.Key == ""):
			l.diags.Errorf(pos, "several tools cannot have one name; use prefix=, or give the method a line of its own")
			e.methods = nil
		}
	}
	e.options.Words = slices.DeleteFunc(slices.Clone(e.options.Words), func(w directive.Word) bool {
		return w.Key == "except" || w.Key == "allowDotDot"
	})
	return e
}

// mentionsIn splits a list of names that stands at an offset in a line.
func mentionsIn(ln line, list string, offset int) (mentions []mention) {
	for name := range strings.SplitSeq(list, ",") {
		if name != "" {
			mentions = append(mentions, mention{name, ln.at(offset)})
		}
		offset += len(name) + len(",")
	}
	return mentions
}

// expose makes the tools of one //toolgen:expose line.
func (l *loader) expose(c client, e *exposure) {
	var names []string
	for _, method := range c.methods {
		names = append(names, method.Name())
	}
	for _, m := range slices.Concat(e.methods, e.except) {
		at := slices.Index(names, m.name)
		switch {
		case m.name == "*":
			l.exposeAll(c, e, m.pos)
		case at < 0:
			l.diags.Misspelt(m.pos, fmt.Sprintf("%s has no method %s", l.typeString(c.field.Type()), m.name), m.name, names)
		case !slices.Contains(e.except, m):
			fn := l.exposedFunction(c, e, c.methods[at], m.pos)
			if supplyDescription(c, fn) {
				l.diags.Warnf(fn.Pos, "%s has no comment, so a model is told only its name; "+
					"give it a line of its own with description=\"…\"", fn.Func)
			}
			l.addTool(fn)
		}
	}
	l.reportMisses()
}

// exposeAll takes each exported method that can be a tool, and warns of the others.
func (l *loader) exposeAll(c client, e *exposure, pos token.Position) {
	var undescribed, skipped []string
	var firstReason string
	for _, method := range c.methods {
		if !method.Exported() || c.named[method.Name()] || c.hasParsingTwin(method.Name()) || c.isCopiedBy(method) {
			continue
		}
		before := len(l.diags)
		fn := l.exposedFunction(c, e, method, pos)
		if fn.Whole != nil && fn.Output.Type.Deref().Opaque {
			l.diags.Errorf(pos, "its result would always be {}, as %s has no exported field", fn.Output.Type.Deref().DisplayName)
		}
		// An error at the * is about the method itself, which is then skipped. Errors in the lines under it stay.
		found := l.diags[before:]
		if at := slices.IndexFunc(found, func(d model.Diagnostic) bool { return !d.Warning && d.Pos == pos }); at >= 0 {
			skipped = append(skipped, method.Name())
			firstReason = cmp.Or(firstReason, found[at].Message)
			kept := slices.DeleteFunc(found, func(d model.Diagnostic) bool { return d.Pos == pos })
			l.diags = l.diags[:before+len(kept)]
			continue
		}
		if supplyDescription(c, fn) {
			undescribed = append(undescribed, fn.Func)
		}
		l.addTool(fn)
	}
	if skipped != nil {
		l.diags.Warnf(pos, "* cannot make tools of %s; list them in except=, "+
			"or name one on a line of its own to be told what it needs. For %s: %s", strings.Join(skipped, ","), skipped[0], firstReason)
	}
	if undescribed != nil {
		l.diags.Warnf(pos, "a model is told only the names of %s, which have no comments; "+
			"give each a line of its own with description=\"…\"", strings.Join(undescribed, ", "))
	}
}

// isCopiedBy reports whether a method only returns another such client, as sqlc's WithTx does.
func (c client) isCopiedBy(method *types.Func) bool {
	results := method.Signature().Results()
	return results.Len() == 1 && types.Identical(pointee(results.At(0).Type()), pointee(c.field.Type()))
}

// supplyDescription describes a tool by its method's name if nothing else does, and reports whether it had to.
func supplyDescription(c client, fn *function) bool {
	if fn.Description != "" {
		return false
	}
	operation, _ := c.withoutContext(c.operation(fn.Func), fn.sig)
	fn.Description = model.Capitalized(strings.ReplaceAll(model.SnakeCase(operation), "_", " ")) + "."
	return true
}

// exposedFunction builds the tool of one method, which the line names at pos.
func (l *loader) exposedFunction(c client, e *exposure, method *types.Func, pos token.Position) *function {
	l.recordUse(method)
	d := l.declOf(method.Origin())
	fn := &function{
		Tool:    &model.Tool{Func: method.Name(), Field: c.field.Name(), Pos: pos, Borrowed: !d.editable},
		exposed: true, source: d, file: d.file, doc: cmp.Or(d.doc, d.comment), sig: method.Signature(), owner: c.owner,
		recv:  &model.Receiver{Type: c.owner.Obj().Name(), Pointer: !canBeCopied(c.owner)},
		lines: e.lines, allowDotDot: e.allowDotDot,
	}
	fn.Name = model.SnakeCase(c.operation(fn.Func))
	switch node := d.node.(type) {
	case *ast.FuncDecl:
		fn.syntax = node.Type
	case *ast.FuncType:
		fn.syntax = node
	}
	l.buildTool(fn, []line{e.options})
	l.warnOfEmptyOptions(fn)
	c.dropContext(e, fn)
	return fn
}

// canBeCopied reports whether a struct only refers to its clients, so that its Tools method can take it by value.
func canBeCopied(owner *types.Named) bool {
	for method := range owner.Methods() {
		if isPointer(method.Signature().Recv().Type()) {
			return false
		}
	}
	for f := range owner.Underlying().(*types.Struct).Fields() {
		if !isPointer(f.Type().Underlying()) && !types.IsInterface(f.Type()) {
			return false
		}
	}
	return true
}
