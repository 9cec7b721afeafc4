package loader

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
)

// A source is a parsed file, and its declarations once they are asked for.
type source struct {
	file  *ast.File
	decls map[declKey]decl
	// editable is false for a generated file, and for one of another module.
	editable bool
}

// Export data gives no columns, so a declaration is found by its line and name.
type declKey struct {
	line int
	name string
}

// A decl is the syntax of a type, a constant, a variable, a struct field or a method.
type decl struct {
	name         string
	pos          token.Pos
	doc, comment *ast.CommentGroup // above it, and beside it
	tag          *ast.BasicLit
	node         ast.Node
	group        *ast.GenDecl // that it stands in, unless it is a function

	file     *ast.File
	editable bool
	foreign  bool // see isForeign
}

func sourceKey(pkg *types.Package, file string) string { return pkg.Path() + " " + filepath.Base(file) }

// declOf returns the syntax of obj, parsing its file if it is in another package.
func (l *loader) declOf(obj types.Object) decl {
	at := l.position(obj.Pos())
	if obj.Pkg() == nil || !at.IsValid() {
		return decl{pos: obj.Pos()}
	}
	src := l.sourceOf(obj)
	d, ok := src.decls[declKey{at.Line, obj.Name()}]
	if !ok {
		d.pos = obj.Pos()
	}
	d.file, d.editable, d.foreign = src.file, src.editable, l.isForeign(obj.Pkg())
	if !d.editable {
		l.pkg.ReadOnly[l.position(d.pos).Filename] = true
	}
	return d
}

// sourceOf returns the file that declares obj, with its declarations indexed.
func (l *loader) sourceOf(obj types.Object) *source {
	key := sourceKey(obj.Pkg(), l.position(obj.Pos()).Filename)
	src := l.sources[key]
	if src == nil {
		src = l.parse(obj)
		l.sources[key] = src
	}
	if src.decls == nil {
		src.decls = map[declKey]decl{}
		eachDecl(src.file, func(d decl) { src.decls[declKey{l.position(d.pos).Line, d.name}] = d })
	}
	return src
}

// parse reads the file that declares obj. It is empty for the standard library.
func (l *loader) parse(obj types.Object) *source {
	at := l.position(obj.Pos())
	if obj.Pkg() == l.Types {
		return &source{file: &ast.File{}, editable: true} // a //line comment has renamed its file
	}
	dir := l.Locate(obj.Pkg()).Dir
	if dir == "" || filepath.Ext(at.Filename) != ".go" {
		return &source{file: &ast.File{}}
	}
	path := filepath.Join(dir, filepath.Base(at.Filename))
	file, err := parser.ParseFile(l.Fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		// Its comments may hold rules, so a file that cannot be read is not passed over.
		l.diags.Errorf(at, "cannot read the comments of %s: %v", obj.Name(), err)
		return &source{file: &ast.File{}, editable: l.inOwnModule(obj.Pkg())}
	}
	return &source{file: file, editable: l.inOwnModule(obj.Pkg()) && !ast.IsGenerated(file)}
}

// eachDecl visits the declarations outside function bodies.
func eachDecl(file *ast.File, visit func(decl)) {
	var group *ast.GenDecl
	var lone *ast.CommentGroup // the doc of a declaration without parentheses
	each := func(names []*ast.Ident, d decl) {
		for _, name := range names {
			d.name, d.pos, d.group = name.Name, name.Pos(), group
			visit(d)
		}
	}
	for _, top := range file.Decls {
		group = nil
		ast.Inspect(top, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.BlockStmt:
				return false
			case *ast.FuncDecl:
				each([]*ast.Ident{node.Name}, decl{node: node, doc: node.Doc})
			case *ast.GenDecl:
				group, lone = node, nil
				if len(node.Specs) == 1 {
					lone = node.Doc
				}
			case *ast.TypeSpec:
				each([]*ast.Ident{node.Name}, decl{node: node, doc: cmp.Or(node.Doc, lone), comment: node.Comment})
			case *ast.ValueSpec:
				each(node.Names, decl{node: node, doc: cmp.Or(node.Doc, lone), comment: node.Comment})
			case *ast.InterfaceType:
				for _, method := range node.Methods.List {
					each(method.Names, decl{node: method.Type, doc: method.Doc, comment: method.Comment})
				}
			case *ast.StructType:
				for _, f := range node.Fields.List {
					each(fieldNames(f), decl{node: f, doc: f.Doc, comment: f.Comment, tag: f.Tag})
				}
			}
			return true
		})
	}
}

// fieldNames returns the names of a struct's field, which for an embedded one is its type's.
func fieldNames(f *ast.Field) []*ast.Ident {
	if name := typeName(f.Type); f.Names == nil && name != nil {
		return []*ast.Ident{name}
	}
	return f.Names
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

// receiverName returns the name of the type that a method belongs to, or "".
func receiverName(fn *ast.FuncDecl) string {
	if fn.Recv.NumFields() != 1 || typeName(fn.Recv.List[0].Type) == nil {
		return ""
	}
	return typeName(fn.Recv.List[0].Type).Name
}

// A packageIndex has the package-level objects that enums and unions are made of.
// Those of another package count only if exported, as export data has no others.
type packageIndex struct {
	constants map[*types.TypeName][]types.Object
	concrete  []types.Object // types that can be a variant
}

func (l *loader) indexOf(pkg *types.Package) *packageIndex {
	if l.indexes[pkg] != nil {
		return l.indexes[pkg]
	}
	x := &packageIndex{constants: map[*types.TypeName][]types.Object{}}
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		named, ok := types.Unalias(obj.Type()).(*types.Named)
		if !ok || !l.canSee(obj) {
			continue
		}
		isConcrete := named.TypeParams().Len() == 0 && !types.IsInterface(named) && named.Underlying() != types.Typ[types.Invalid]
		if _, ok := obj.(*types.Const); ok {
			x.constants[named.Obj()] = append(x.constants[named.Obj()], obj)
		} else if obj == named.Obj() && isConcrete {
			x.concrete = append(x.concrete, obj)
		}
	}
	l.indexes[pkg] = x
	return x
}

// inSourceOrder sorts objects by where they are declared, and records the use of each.
func (l *loader) inSourceOrder(objects []types.Object) []types.Object {
	for _, obj := range objects {
		l.recordUse(obj)
	}
	return slices.SortedStableFunc(slices.Values(objects), func(a, b types.Object) int {
		p, q := l.position(l.declOf(a).pos), l.position(l.declOf(b).pos)
		return cmp.Or(cmp.Compare(filepath.Base(p.Filename), filepath.Base(q.Filename)), p.Line-q.Line, p.Column-q.Column)
	})
}
