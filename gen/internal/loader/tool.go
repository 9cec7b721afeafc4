package loader

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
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

	decl *ast.FuncDecl
	sig  *types.Signature
	recv *model.Receiver
	// owner is the receiver's type, or nil.
	owner *types.Named
}

func (l *loader) function(decl *ast.FuncDecl) {
	toolLines := l.lines("tool", decl.Doc)
	if toolLines == nil {
		for _, ln := range append(l.lines("param", decl.Doc), l.lines("result", decl.Doc)...) {
			l.diags.Errorf(ln.start, "%s%s has no effect, since %s has no //toolgen:tool line", directive.Prefix, ln.Verb, decl.Name.Name)
		}
		return
	}
	fn := &function{Tool: &model.Tool{Func: decl.Name.Name, Pos: l.position(decl.Name.Pos()), Name: model.SnakeCase(decl.Name.Name)}, decl: decl}
	fn.doc, fn.syntax = decl.Doc, decl.Type
	if why := l.resolve(fn); why != "" {
		l.diags.Errorf(fn.Pos, "%s cannot be a tool: %s", fn.Func, why)
		return
	}
	l.options(fn, toolLines)
	l.parameters(fn)
	l.results(fn)
	l.document(fn)
	l.add(fn.Tool, fn.recv)
}

// resolve finds a function's types, or says why it cannot be a tool.
func (l *loader) resolve(fn *function) (why string) {
	obj := l.Types.Scope().Lookup(fn.Func)
	if recv := fn.decl.Recv; recv != nil {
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
	if !ok || f.Pos() != fn.decl.Name.Pos() {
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

var toolOptions = []string{"name", "title", "description", "idempotent", "ttl", "timeout", "readOnly", "confirm", "override", "prepare", "inputSchema", "outputSchema"}

func (l *loader) options(fn *function, lines []line) {
	given := map[string]token.Position{}
	for _, ln := range lines {
		for _, w := range ln.Words {
			pos := ln.at(w.Offset)
			w.Key = cmp.Or(w.Key, "name")
			if _, twice := given[w.Key]; twice {
				l.diags.Errorf(pos, "%s is given twice", w.Key)
			}
			given[w.Key] = pos
			l.option(fn, ln, w)
		}
	}
	if fn.Name != "" && !schema.ValidToolName(fn.Name) {
		l.diags.Errorf(cmp.Or(given["name"], fn.Pos), "the tool name %q must match %s; give another with name=", fn.Name, schema.ToolNamePattern)
	}
	if fn.TTL != 0 && !fn.Idempotent {
		l.diags.Errorf(given["ttl"], "ttl has no effect without idempotent")
	}
}

func (l *loader) option(fn *function, ln line, w directive.Word) {
	switch pos := ln.at(w.Offset); w.Key {
	case "name":
		fn.Name = l.text(w, pos)
	case "title":
		fn.Title = l.text(w, pos)
	case "description":
		fn.Description = l.text(w, pos)
	case "idempotent":
		if fn.Shared = w.Value != nil && w.Value.Text() == "shared"; !fn.Shared && w.Value != nil && w.Value.Raw != "true" && w.Value.Raw != "false" {
			l.diags.Misspelt(ln.at(w.Value.Offset), "idempotent takes no value, or shared, got "+w.Value.Raw, w.Value.Raw, []string{"shared"})
			return
		}
		fn.Idempotent = fn.Shared || l.flag(w, pos)
	case "ttl":
		fn.TTL = l.duration(w, pos)
	case "timeout":
		fn.Timeout = l.duration(w, pos)
	case "readOnly":
		fn.ReadOnly = l.flag(w, pos)
	case "confirm":
		fn.Confirm = l.flag(w, pos)
	case "override":
		fn.Override = l.hook(fn, ln, w)
	case "prepare":
		fn.Prepare = l.hook(fn, ln, w)
	case "inputSchema":
		fn.InputFile = l.schemaFile(w, pos)
	case "outputSchema":
		fn.OutputFile = l.schemaFile(w, pos)
	default:
		message := fmt.Sprintf("unknown option %q of //toolgen:tool", w.Key)
		if w.Value == nil && suggest.Hint(w.Key, toolOptions) == "" {
			message += "; a tool's name goes in quotes"
		}
		l.diags.Misspelt(pos, message, w.Key, toolOptions)
	}
}

func (l *loader) duration(w directive.Word, pos token.Position) time.Duration {
	text := l.text(w, pos)
	d, err := time.ParseDuration(text)
	if text != "" && (err != nil || d <= 0) {
		l.diags.Errorf(pos, "%s takes a positive duration such as 30s or 5m, got %s", w.Key, text)
	}
	return d
}

func (l *loader) schemaFile(w directive.Word, pos token.Position) *model.SchemaFile {
	name := l.text(w, pos)
	if name == "" {
		return nil
	}
	file := &model.SchemaFile{Path: filepath.Join(filepath.Dir(pos.Filename), filepath.FromSlash(name))}
	data, err := os.ReadFile(file.Path)
	if err == nil {
		file.Text, err = jsontree.FileText(data)
	}
	if err != nil {
		l.diags.Errorf(pos, "cannot read %s=%s, which is relative to this file: %v", w.Key, name, cmp.Or(errors.Unwrap(err), err))
		return nil
	}
	return file
}

// hook finds a hook among the receiver's methods, then among the package's functions.
func (l *loader) hook(fn *function, ln line, w directive.Word) *model.Hook {
	name := l.text(w, ln.at(w.Offset))
	if name == "" {
		return nil
	}
	hook, obj, pos := &model.Hook{Func: name}, l.Types.Scope().Lookup(name), ln.at(w.Value.Offset)
	choices := l.Types.Scope().Names()
	if fn.owner != nil {
		if member, _, _ := types.LookupFieldOrMethod(fn.owner, true, l.Types, name); member != nil {
			byValue, _, _ := types.LookupFieldOrMethod(fn.owner, false, l.Types, name)
			obj, hook.Method, fn.recv.Pointer = member, true, fn.recv.Pointer || byValue == nil
		}
		for method := range fn.owner.Methods() {
			choices = append(choices, method.Name())
		}
	}
	if _, isType := obj.(*types.TypeName); obj == nil || isType {
		l.diags.Misspelt(pos, fmt.Sprintf("%s=%s names no function of this package, or method of the receiver", w.Key, name), name, choices)
		return nil
	}
	sig, ok := obj.Type().Underlying().(*types.Signature)
	if strings.Contains(l.describe(obj.Type()), "invalid type") {
		l.diags.Errorf(pos, "the hook %s %s", name, l.broken(obj.Pos()))
	} else if !ok || sig.TypeParams().Len() > 0 || sig.Params().Len() != 2 || sig.Results().Len() != 1 || !isContext(sig.Params().At(0).Type()) ||
		!isRuntimePointer(sig.Params().At(1).Type(), "Spec") || !types.Identical(sig.Results().At(0).Type(), errorType) {
		l.diags.Errorf(pos, "the hook %s must be a func(context.Context, *runtime.Spec) error, and is %s", name, l.describe(obj.Type()))
	}
	l.uses(obj)
	return hook
}
