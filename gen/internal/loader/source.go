package loader

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
)

// A source is a parsed file, and its declarations once they are asked for.
type source struct {
	file  *ast.File
	decls map[declKey]decl
}

// Export data gives no columns, so a declaration is found by its line and name.
type declKey struct {
	line int
	name string
}

// A decl is the syntax of a type, a constant or a struct field.
type decl struct {
	pos          token.Pos
	doc, comment *ast.CommentGroup
	tag          *ast.BasicLit
}

func sourceKey(pkg *types.Package, file string) string { return pkg.Path() + " " + filepath.Base(file) }

// declOf returns the syntax of obj, parsing its file if it is in another package.
func (l *loader) declOf(obj types.Object) decl {
	at := l.position(obj.Pos())
	if obj.Pkg() == nil || !at.IsValid() {
		return decl{pos: obj.Pos()}
	}
	key := sourceKey(obj.Pkg(), at.Filename)
	src := l.sources[key]
	if src == nil {
		src = &source{file: &ast.File{}}
		l.sources[key] = src
		if dir := l.Locate(obj.Pkg()).Dir; dir != "" && filepath.Ext(at.Filename) == ".go" {
			path := filepath.Join(dir, filepath.Base(at.Filename))
			// Its comments may hold rules, so a file that cannot be read is not passed over.
			file, err := parser.ParseFile(l.Fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				l.diags.Errorf(at, "cannot read the comments of %s: %v", obj.Name(), err)
			} else {
				src.file = file
			}
		}
	}
	if src.decls == nil {
		src.decls = map[declKey]decl{}
		eachDecl(src.file, func(_ ast.Node, name *ast.Ident, d decl) {
			src.decls[declKey{l.position(name.Pos()).Line, name.Name}] = d
		})
	}
	if d, ok := src.decls[declKey{at.Line, obj.Name()}]; ok {
		return d
	}
	return decl{pos: obj.Pos()}
}

// eachDecl visits the types, constants and struct fields outside function bodies.
func eachDecl(file *ast.File, visit func(node ast.Node, name *ast.Ident, d decl)) {
	var lone *ast.CommentGroup // the doc of a declaration without parentheses
	each := func(node ast.Node, names []*ast.Ident, doc, comment *ast.CommentGroup, tag *ast.BasicLit) {
		for _, name := range names {
			visit(node, name, decl{name.Pos(), doc, comment, tag})
		}
	}
	for _, top := range file.Decls {
		ast.Inspect(top, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.BlockStmt:
				return false
			case *ast.GenDecl:
				if lone = nil; len(node.Specs) == 1 {
					lone = node.Doc
				}
			case *ast.TypeSpec:
				each(node, []*ast.Ident{node.Name}, cmp.Or(node.Doc, lone), node.Comment, nil)
			case *ast.ValueSpec:
				each(node, node.Names, cmp.Or(node.Doc, lone), node.Comment, nil)
			case *ast.StructType:
				for _, f := range node.Fields.List {
					names := f.Names
					if name := typeName(f.Type); names == nil && name != nil {
						names = []*ast.Ident{name}
					}
					each(f, names, f.Doc, f.Comment, f.Tag)
				}
			}
			return true
		})
	}
}

// typeName returns T for T, *T, p.T and T[A].
func typeName(expr ast.Expr) *ast.Ident {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr
	case *ast.StarExpr:
		return typeName(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel
	case *ast.IndexExpr:
		return typeName(expr.X)
	case *ast.IndexListExpr:
		return typeName(expr.X)
	}
	return nil
}
