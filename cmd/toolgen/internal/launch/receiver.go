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

// A constructor is a function that makes a receiver out of nothing but a context.
type constructor struct {
	name                     string
	takesContext, returnsErr bool
}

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
	constructors := constructorsOf(receiver, syntax)
	// A function that only happens to return the type is not called unless it is named.
	for _, name := range append(slices.Clone(a.Constructors), "New"+title, "new"+title, "New") {
		if c, ok := constructors[name]; ok {
			a.constructed[name] = true
			return c.call() + fmt.Sprintf("\nreturn toolgen_receiver.%s(), nil", p.Options.Func), nil
		}
	}
	if isEmptyStruct(receiver, syntax) {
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

// call returns the statements that set toolgen_receiver.
func (c constructor) call() string {
	call := c.name + "()"
	if c.takesContext {
		call = c.name + "(toolgen_ctx)"
	}
	if !c.returnsErr {
		return "toolgen_receiver := " + call
	}
	return fmt.Sprintf(`toolgen_receiver, toolgen_err := %s
if toolgen_err != nil {
	return nil, toolgen_program.ConstructorError(%q, toolgen_err)
}`, call, c.name)
}

func constructorsOf(typeName string, syntax []*ast.File) map[string]constructor {
	found := map[string]constructor{}
	for _, file := range syntax {
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Recv != nil || fn.Type.TypeParams != nil {
				continue
			}
			params, results := typesOf(fn.Type.Params), typesOf(fn.Type.Results)
			if len(params) > 0 && strings.HasPrefix(params[len(params)-1], "...") {
				params = params[:len(params)-1] // variadic options are left empty
			}
			c := constructor{name: fn.Name.Name}
			c.takesContext = slices.Equal(params, []string{"context.Context"})
			c.returnsErr = len(results) == 2 && results[1] == "error"
			hasForm := (len(params) == 0 || c.takesContext) && (len(results) == 1 || c.returnsErr)
			if hasForm && strings.TrimPrefix(results[0], "*") == typeName {
				found[c.name] = c
			}
		}
	}
	return found
}

func typesOf(fields *ast.FieldList) (names []string) {
	if fields != nil {
		for _, field := range fields.List {
			names = append(names, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
		}
	}
	return names
}

func isEmptyStruct(typeName string, syntax []*ast.File) bool {
	for _, file := range syntax {
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok {
				for _, spec := range group.Specs {
					if t, ok := spec.(*ast.TypeSpec); ok && t.Name.Name == typeName {
						return types.ExprString(t.Type) == "struct{}"
					}
				}
			}
		}
	}
	return false
}
