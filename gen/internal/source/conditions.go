package source

import (
	"go/ast"
	"go/build/constraint"
	"go/token"
	"maps"
	"slices"
)

// AllNames stands, in a set of names, for every declaration of a package.
const AllNames = "*"

// encodingMethods change how their receiver is encoded or decoded.
var encodingMethods = []string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText", "IsZero", "Error"}

// ConstraintsOn returns the build constraints of those of a package's files that
// can change what the names mean. It reads syntax alone, so that the files of
// other builds count just as the host's do.
func ConstraintsOn(files []*File, names map[string]bool) []constraint.Expr {
	if len(names) == 0 || !AnyConstrained(files) {
		return nil
	}
	names = withDefinitions(files, names)
	var constraints []constraint.Expr
	for _, f := range files {
		if f.Constraint != nil && (names[AllNames] || f.affects(names)) {
			constraints = append(constraints, f.Constraint)
		}
	}
	return constraints
}

// AnyConstrained reports whether any of the files has a build constraint.
func AnyConstrained(files []*File) bool {
	return slices.ContainsFunc(files, func(f *File) bool { return f.Constraint != nil })
}

// withDefinitions adds the names that those given are defined from, which go/types
// does not keep: B in type A B, and the constants in a constant or an array's length.
func withDefinitions(files []*File, names map[string]bool) map[string]bool {
	definitions := map[string][]ast.Node{}
	for _, f := range files {
		for _, d := range f.Declarations() {
			definitions[d.Name.Name] = append(definitions[d.Name.Name], d.Node)
		}
	}
	all := maps.Clone(names)
	queue := slices.Collect(maps.Keys(names))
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
				all[node.Name] = true
				queue = append(queue, node.Name)
			}
		}
		return true
	}
	for i := 0; i < len(queue); i++ {
		for _, node := range definitions[queue[i]] {
			ast.Inspect(node, visit)
		}
	}
	return all
}

// affects reports whether the file declares one of the names, or gives one of
// them a constant or an encoding method.
func (f *File) affects(names map[string]bool) bool {
	if slices.ContainsFunc(f.Declarations(), func(d Declaration) bool { return names[d.Name.Name] }) {
		return true
	}
	return slices.ContainsFunc(f.Syntax.Decls, func(decl ast.Decl) bool {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			isEncoding := slices.Contains(encodingMethods, decl.Name.Name)
			return decl.Recv != nil && (names[decl.Name.Name] || isEncoding && mentions(decl.Recv, names))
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
