package gen

import (
	"go/ast"
	"go/build/constraint"
	"go/token"
	"maps"
	"slices"
)

// wholePackage stands among names for every declaration of a package.
const wholePackage = "*"

// shapingMethods change how their receiver travels.
var shapingMethods = []string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText", "IsZero", "Error"}

// conditionsOn returns the constraints of those of a package's files that can
// change what the names mean. It reads syntax alone, so that the files of
// other builds count just as the host's do.
func conditionsOn(files []*file, names map[string]bool) (conditions []constraint.Expr) {
	if len(names) == 0 || !slices.ContainsFunc(files, func(f *file) bool { return f.constraint != nil }) {
		return nil
	}
	names = withDefinitions(files, names)
	for _, f := range files {
		if f.constraint != nil && (names[wholePackage] || f.bearsOn(names)) {
			conditions = append(conditions, f.constraint)
		}
	}
	return conditions
}

// withDefinitions adds what the names are defined from and the loader does not
// see: B in type A B, and the constants in a constant or an array's length.
func withDefinitions(files []*file, names map[string]bool) map[string]bool {
	definitions := map[string][]ast.Node{}
	for _, f := range files {
		for name, decl := range f.declarations() {
			definitions[name.Name] = append(definitions[name.Name], decl)
		}
	}
	all := maps.Clone(names)
	pending := slices.Collect(maps.Keys(names))
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl, *ast.FuncLit, *ast.SelectorExpr, *ast.InterfaceType:
			return false
		case *ast.Field:
			if array, ok := node.Type.(*ast.ArrayType); ok && array.Len != nil {
				ast.Inspect(array.Len, visit)
			}
			return false
		case *ast.Ident:
			if !all[node.Name] && definitions[node.Name] != nil {
				all[node.Name], pending = true, append(pending, node.Name)
			}
		}
		return true
	}
	for i := 0; i < len(pending); i++ {
		for _, decl := range definitions[pending[i]] {
			ast.Inspect(decl, visit)
		}
	}
	return all
}

// bearsOn reports whether the file declares one of the names, or adds to one
// of them a constant or a method that matters.
func (f *file) bearsOn(names map[string]bool) bool {
	for name := range f.declarations() {
		if names[name.Name] {
			return true
		}
	}
	return slices.ContainsFunc(f.syntax.Decls, func(decl ast.Decl) bool {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			return decl.Recv != nil && (names[decl.Name.Name] || slices.Contains(shapingMethods, decl.Name.Name) && mentions(decl.Recv, names))
		case *ast.GenDecl:
			return decl.Tok == token.CONST && mentions(decl, names)
		}
		return false
	})
}

func mentions(root ast.Node, names map[string]bool) bool {
	for node := range ast.Preorder(root) {
		if name, ok := node.(*ast.Ident); ok && names[name.Name] {
			return true
		}
	}
	return false
}

func (f *file) hasMethod(receiver, name string) bool {
	return slices.ContainsFunc(f.syntax.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Recv != nil && fn.Name.Name == name && mentions(fn.Recv, map[string]bool{receiver: true})
	})
}
