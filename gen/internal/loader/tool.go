package loader

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A function is an annotated function while its tool is being built.
type function struct {
	*model.Tool
	// doc and syntax are the function's comment and signature. An exposed method may have neither.
	doc    *ast.CommentGroup
	syntax *ast.FuncType
	// exposed is set for a method that //toolgen:expose names. Its comment was
	// not written for toolgen, so it may describe, but never sets a default or stops the build.
	exposed bool
	source  decl // of an exposed method

	sig  *types.Signature
	recv *model.Receiver
	// owner is the receiver's type, or nil.
	owner *types.Named

	details
	// checks has each parameter and result that is part of the JSON.
	checks []check
}

// details are the directives that go with a //toolgen:tool or //toolgen:expose line.
type details struct{ paramLines, resultLines, exampleLines []line }

// add files a line by its verb, and reports whether it is a detail.
func (d *details) add(ln line) bool {
	switch ln.Verb {
	case "param":
		d.paramLines = append(d.paramLines, ln)
	case "result":
		d.resultLines = append(d.resultLines, ln)
	case "example":
		d.exampleLines = append(d.exampleLines, ln)
	default:
		return false
	}
	return true
}

// A check is a value to look through, once directives have had their say.
type check struct {
	trail
	value *model.Value
}

func (l *loader) function(decl *ast.FuncDecl) {
	fn := &function{Tool: &model.Tool{Func: decl.Name.Name, Pos: l.position(decl.Name.Pos())}, doc: decl.Doc, syntax: decl.Type}
	fn.Name = model.SnakeCase(fn.Func)
	fn.details = details{l.lines("param", decl.Doc), l.lines("result", decl.Doc), l.lines("example", decl.Doc)}
	toolLines := l.lines("tool", decl.Doc)
	if toolLines == nil {
		for _, ln := range slices.Concat(fn.paramLines, fn.resultLines, fn.exampleLines) {
			l.diags.Errorf(ln.start, "%s%s has no effect, since %s has no //toolgen:tool line", directive.Prefix, ln.Verb, fn.Func)
		}
		return
	}
	if why := l.resolve(fn, decl); why != "" {
		l.diags.Errorf(fn.Pos, "%s cannot be a tool: %s", fn.Func, why)
		return
	}
	l.build(fn, toolLines)
	l.accept(fn)
	l.reportMisses()
}

// build makes the tool of a function, with the options in lines.
func (l *loader) build(fn *function, lines []line) {
	before := len(l.diags)
	l.options(fn, lines)
	l.parameters(fn)
	l.results(fn)
	l.document(fn)
	for _, ln := range fn.exampleLines {
		if ln.Arguments != nil {
			fn.Examples = append(fn.Examples, model.Example{Arguments: ln.Arguments.JSON, Pos: ln.at(ln.Arguments.Offset)})
		}
	}
	for _, c := range fn.checks {
		l.checkCarried(c.trail, c.value)
	}
	l.pkg.Relocate(l.diags[before:], fn.Pos)
}

// accept adds a tool that has been built to the package.
func (l *loader) accept(fn *function) {
	for _, c := range fn.checks {
		l.advise(c.trail, c.value)
	}
	l.add(fn.Tool, fn.recv)
}

// place returns where the user can do something about a parameter or a result.
func (l *loader) place(fn *function, v *types.Var) token.Position {
	if fn.exposed {
		return fn.Pos
	}
	return l.position(v.Pos())
}

// resolve finds a function's types, or says why it cannot be a tool.
func (l *loader) resolve(fn *function, decl *ast.FuncDecl) (why string) {
	obj := l.Types.Scope().Lookup(fn.Func)
	if recv := decl.Recv; recv != nil {
		if len(recv.List) == 1 && typeName(recv.List[0].Type) != nil {
			if name := l.Types.Scope().Lookup(typeName(recv.List[0].Type).Name); name != nil {
				fn.owner, _ = types.Unalias(name.Type()).(*types.Named)
			}
		}
		if fn.owner == nil || fn.owner.Obj().Pkg() != l.Types {
			return "its receiver is not a type of this package"
		}
		if fn.owner.TypeParams().Len() > 0 {
			return "its receiver is generic; annotate a function that calls it on one instance"
		}
		obj, _, _ = types.LookupFieldOrMethod(fn.owner, true, l.Types, fn.Func)
		l.uses(fn.owner.Obj())
	}
	f, ok := obj.(*types.Func)
	if !ok || f.Pos() != decl.Name.Pos() {
		return "it cannot be called by its name"
	}
	if fn.sig = f.Signature(); fn.sig.TypeParams().Len() > 0 {
		return "it is generic; annotate a function that calls one instance of it"
	}
	if recv := fn.sig.Recv(); recv != nil {
		fn.recv = &model.Receiver{Type: fn.owner.Obj().Name(), Name: recv.Name(), Pointer: isPointer(recv.Type())}
	}
	l.uses(f)
	return ""
}

func isPointer(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Pointer)
	return ok
}
