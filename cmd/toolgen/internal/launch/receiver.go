package launch

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen/toolgen/gen"
)

func constructorForm(name, typeName string) string {
	return fmt.Sprintf("func %s() *%s, which may also take a context.Context and return an error", name, typeName)
}

// source returns the body of a function that gives the tools of a receiver, or of the functions.
func (a *assembly) source(p *gen.Package, receiver string, syntax []*ast.File) (string, error) {
	if receiver == "" {
		return fmt.Sprintf("return %s(), nil", p.Options.Func), nil
	}
	first, size := utf8.DecodeRuneInString(receiver)
	title := string(unicode.ToUpper(first)) + receiver[size:]
	// A function that only happens to return the type is not called unless it is named.
	for _, name := range append(slices.Clone(a.Constructors), "New"+title, "new"+title, "New") {
		fn, _ := declarationOf(name, syntax).(*ast.FuncDecl)
		if call := constructorCall(fn, receiver); call != "" {
			a.constructed[name] = true
			return call + fmt.Sprintf("\nreturn toolgen_receiver.%s(), nil", p.Options.Func), nil
		}
	}
	if spec, ok := declarationOf(receiver, syntax).(*ast.TypeSpec); ok && types.ExprString(spec.Type) == "struct{}" {
		return fmt.Sprintf("return (&%s{}).%s(), nil", receiver, p.Options.Func), nil
	}
	var tools []string
	for _, tool := range p.Tools {
		if tool.Receiver == receiver {
			tools = append(tools, tool.Name)
		}
	}
	return "", fmt.Errorf("the tools of %s.%s (%s) need a receiver: in that package, write %s; or name such a function with -new",
		p.Name, receiver, strings.Join(tools, ", "), constructorForm("New"+title, receiver))
}

// constructorCall returns the statements that set toolgen_receiver by calling fn.
// It returns "" unless fn makes the type out of nothing but a context.
func constructorCall(fn *ast.FuncDecl, typeName string) string {
	if fn == nil || fn.Type.TypeParams != nil {
		return ""
	}
	params, results := typesOf(fn.Type.Params), typesOf(fn.Type.Results)
	if len(params) > 0 && strings.HasPrefix(params[len(params)-1], "...") {
		params = params[:len(params)-1] // variadic options are left empty
	}
	takesContext := slices.Equal(params, []string{"context.Context"})
	returnsErr := len(results) == 2 && results[1] == "error"
	hasForm := (len(params) == 0 || takesContext) && (len(results) == 1 || returnsErr)
	if !hasForm || strings.TrimPrefix(results[0], "*") != typeName {
		return ""
	}
	call := fn.Name.Name + "()"
	if takesContext {
		call = fn.Name.Name + "(toolgen_ctx)"
	}
	if !returnsErr {
		return "toolgen_receiver := " + call
	}
	return fmt.Sprintf(`toolgen_receiver, toolgen_err := %s
if toolgen_err != nil {
	return nil, toolgen_program.ConstructorError(%q, toolgen_err)
}`, call, fn.Name.Name)
}

func typesOf(fields *ast.FieldList) (names []string) {
	if fields != nil {
		for _, field := range fields.List {
			names = append(names, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
		}
	}
	return names
}

// declarationOf returns the package's function or type of that name, or nil.
func declarationOf(name string, syntax []*ast.File) ast.Node {
	for _, file := range syntax {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Recv == nil && decl.Name.Name == name {
					return decl
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if t, ok := spec.(*ast.TypeSpec); ok && t.Name.Name == name {
						return t
					}
				}
			}
		}
	}
	return nil
}
