package loader

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A function is an annotated function while its tool is being built.
type function struct {
	*model.Tool
	// doc and syntax are the function's comment and signature. An exposed method may have neither.
	doc    *ast.CommentGroup
	syntax *ast.FuncType
	file   *ast.File // that has them
	// exposed is set for a method that //toolgen:expose names. Its comment was
	// not written for toolgen, so it may describe, but never sets a default or stops the build.
	exposed bool
	source  decl // of an exposed method; for any other it is zero, and leaves comments as they are
	// allowDotDot is set if its //toolgen:expose line lifts the guard against .. from all parameters.
	allowDotDot bool

	sig  *types.Signature
	recv *model.Receiver
	// owner is the receiver's type, or nil.
	owner *types.Named

	// checkFunc and confirmFunc are what check= and confirm= name, if anything.
	checkFunc, confirmFunc *optionFunc

	// lines are the directives in its comment, or under its //toolgen:expose line.
	lines []line
	// jsonValues are the parameters and results that are part of the JSON. checkSupported and warnOfGaps start at them.
	jsonValues []valuePath
}

// detailVerbs are the directives that go with a //toolgen:tool or //toolgen:expose line.
var detailVerbs = []string{"param", "result", "example"}

// loadFunction makes a tool of a function or method, if it has a //toolgen:tool line.
func (l *loader) loadFunction(file *ast.File, node *ast.FuncDecl) {
	fn := &function{Tool: &model.Tool{Func: node.Name.Name, Pos: l.position(node.Name.Pos())}, doc: node.Doc, syntax: node.Type}
	fn.Name, fn.file = model.SnakeCase(fn.Func), file
	fn.lines = l.allDirectives(node.Doc)
	toolLines := withVerb(fn.lines, "tool")
	if len(toolLines) == 0 {
		for _, ln := range withVerb(fn.lines, detailVerbs...) {
			l.diags.Errorf(ln.start, "%s%s has no effect, since %s has no //toolgen:tool line", directive.Prefix, ln.Verb, fn.Func)
		}
		return
	}
	if why := l.resolveSignature(fn, node); why != "" {
		l.diags.Errorf(fn.Pos, "%s cannot be a tool: %s", fn.Func, why)
		return
	}
	l.buildTool(fn, toolLines)
	l.addTool(fn)
	l.reportMisses()
}

// buildTool makes the tool of a function, with the options in lines.
func (l *loader) buildTool(fn *function, lines []line) {
	before := len(l.diags)
	l.readOptions(fn, lines)
	l.loadParameters(fn)
	fn.Check = l.loadCheck(fn, "check", fn.checkFunc)
	fn.ConfirmIf = l.loadCheck(fn, "confirm", fn.confirmFunc)
	l.loadResults(fn)
	l.readComments(fn)
	for _, ln := range withVerb(fn.lines, "example") {
		if ln.Arguments != nil {
			fn.Examples = append(fn.Examples, model.Example{Arguments: ln.Arguments.JSON, Pos: ln.at(ln.Arguments.Offset)})
		}
	}
	for _, start := range fn.jsonValues {
		l.checkSupported(start)
	}
	l.pkg.MoveToEditable(l.diags[before:], fn.Pos)
}

// addTool adds a tool that has been built to the package.
func (l *loader) addTool(fn *function) {
	for _, start := range fn.jsonValues {
		l.warnOfGaps(start)
	}
	l.addToSet(fn.Tool, fn.recv)
}

// reportPos returns where to report a mistake in a parameter or a result: for an exposed method, at the user's own line.
func (l *loader) reportPos(fn *function, v *types.Var) token.Position {
	if fn.exposed {
		return fn.Pos
	}
	return l.position(v.Pos())
}

// resolveSignature finds a function's types, or says why it cannot be a tool.
func (l *loader) resolveSignature(fn *function, decl *ast.FuncDecl) (why string) {
	obj := l.Types.Scope().Lookup(fn.Func)
	if decl.Recv != nil {
		if owner := l.Types.Scope().Lookup(receiverName(decl)); owner != nil {
			fn.owner, _ = types.Unalias(owner.Type()).(*types.Named)
		}
		if fn.owner == nil || fn.owner.Obj().Pkg() != l.Types {
			return "its receiver is not a type of this package"
		}
		if fn.owner.TypeParams().Len() > 0 {
			return "its receiver is generic; annotate a function that calls it on one instance"
		}
		obj, _, _ = types.LookupFieldOrMethod(fn.owner, true, l.Types, fn.Func)
		l.recordUse(fn.owner.Obj())
	}
	f, ok := obj.(*types.Func)
	if !ok || f.Pos() != decl.Name.Pos() {
		return "it cannot be called by its name"
	}
	fn.sig = f.Signature()
	if fn.sig.TypeParams().Len() > 0 {
		return "it is generic; annotate a function that calls one instance of it"
	}
	if recv := fn.sig.Recv(); recv != nil {
		fn.recv = &model.Receiver{Type: fn.owner.Obj().Name(), Name: recv.Name(), Pointer: isPointer(recv.Type())}
	}
	l.recordUse(f)
	return ""
}

// withNames gives each variable that has no name one after its type, or else after its place.
func withNames(vars []*types.Var, otherwise string) []*types.Var {
	taken := map[string]bool{"": true}
	for _, v := range vars {
		taken[model.SnakeCase(v.Name())] = true
	}
	named := slices.Clone(vars)
	for i, v := range vars {
		if hasName(v) {
			continue
		}
		name := model.SnakeCase(typeWord(v.Type()))
		for n := i + 1; taken[name]; n++ {
			name = otherwise + strconv.Itoa(n)
		}
		taken[name] = true
		named[i] = types.NewParam(v.Pos(), v.Pkg(), name, v.Type())
	}
	return named
}

// hasName is false for _, and for the names such as #rv1 that the compiler makes up and export data keeps.
func hasName(v *types.Var) bool {
	return token.IsIdentifier(v.Name()) && strings.Trim(v.Name(), "_") != ""
}

// typeWord returns the name of t's type, in the plural for a list, or "" if it has none.
func typeWord(t types.Type) string {
	switch t := pointee(t).(type) {
	case *types.Slice:
		if word := typeWord(t.Elem()); word != "" {
			return strings.TrimSuffix(word, "s") + "s"
		}
	case interface{ Obj() *types.TypeName }:
		if t.Obj().Pkg() != nil {
			return t.Obj().Name()
		}
	}
	return ""
}
