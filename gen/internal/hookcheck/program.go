package hookcheck

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/source"
)

// A program is a package with the bodies of the functions that may edit a tool, or that check its calls.
type program struct {
	fset *token.FileSet
	pkg  *types.Package
	info *types.Info

	funcs        map[types.Object]*ast.FuncDecl
	initializers map[types.Object]ast.Expr // of the package's variables
	// untracked has the variables that can change out of sight: through a pointer, or in a closure.
	untracked map[types.Object]bool
	// changed has the variables that are assigned to after their declaration, or that a call may fill.
	changed map[types.Object]bool
}

// loadProgram parses and type-checks the files again, since the generator has dropped their function bodies.
func loadProgram(pkg *model.Package, fset *token.FileSet, files []*source.File, imports types.Importer) *program {
	p := &program{
		fset: fset, pkg: types.NewPackage(pkg.Path, pkg.Name),
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		},
		funcs: map[types.Object]*ast.FuncDecl{}, initializers: map[types.Object]ast.Expr{},
		untracked: map[types.Object]bool{}, changed: map[types.Object]bool{},
	}
	isCheck := map[string]bool{}
	for _, set := range pkg.Sets {
		for _, tool := range set.Tools {
			if tool.Check != nil {
				isCheck[tool.Check.Func] = true
			}
		}
	}
	var parsed []*ast.File
	for _, f := range files {
		file, _ := parser.ParseFile(fset, f.Path, f.Data, parser.SkipObjectResolution) // syntax errors have been reported
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && !isCheck[fn.Name.Name] && !mentionsHookTypes(fn.Type) {
				fn.Body = nil
			}
		}
		parsed = append(parsed, file)
	}
	// Type errors are for the compiler to report. What they spoil is unknown here, and is not checked.
	config := &types.Config{Importer: imports, Sizes: types.SizesFor("gc", "amd64"), Error: func(error) {}}
	_ = types.NewChecker(config, fset, p.pkg, p.info).Files(parsed)
	for _, file := range parsed {
		ast.Inspect(file, p.index)
	}
	return p
}

// lookUp returns the function, variable or method of the receiver that h names.
func (p *program) lookUp(h model.Hook, receiver *model.Receiver) types.Object {
	if !h.Method {
		return p.pkg.Scope().Lookup(h.Func)
	}
	owner := p.pkg.Scope().Lookup(receiver.Type)
	member, _, _ := types.LookupFieldOrMethod(owner.Type(), true, p.pkg, h.Func)
	return member
}

func mentionsHookTypes(signature *ast.FuncType) bool {
	for node := range ast.Preorder(signature) {
		if id, ok := node.(*ast.Ident); ok && (id.Name == "Spec" || id.Name == "Param" || id.Name == "Hook") {
			return true
		}
	}
	return false
}

func (p *program) index(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if obj := p.info.Defs[node.Name]; obj != nil && node.Body != nil {
			p.funcs[obj] = node
		}
	case *ast.ValueSpec:
		if len(node.Names) == len(node.Values) {
			for i, name := range node.Names {
				p.initializers[p.info.Defs[name]] = node.Values[i]
			}
		}
	case *ast.AssignStmt:
		if node.Tok != token.DEFINE {
			for _, place := range node.Lhs {
				p.changed[p.rootVariable(place)] = true
			}
		}
	case *ast.ExprStmt:
		p.noteFilled(node.X)
	case *ast.CallExpr:
		if isError(p.info.TypeOf(node)) {
			p.noteFilled(node)
		}
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			p.untracked[p.rootVariable(node.X)] = true
		}
	case *ast.FuncLit:
		for _, obj := range p.assignedIn(node) {
			isCaptured := obj.Pos() < node.Pos() || obj.Pos() >= node.End()
			p.untracked[obj] = p.untracked[obj] || isCaptured
		}
	}
	return true
}

// noteFilled notes the local variables that expr may change, if it is a call that is made for its effect, as in set.Add(name).
func (p *program) noteFilled(expr ast.Expr) {
	call, ok := expr.(*ast.CallExpr)
	if !ok {
		return
	}
	operands := slices.Clone(call.Args)
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		operands = append(operands, selector.X)
	}
	for _, operand := range operands {
		id, _ := operand.(*ast.Ident)
		v, ok := p.info.Uses[id].(*types.Var)
		if !ok {
			continue
		}
		if _, isBasic := v.Type().Underlying().(*types.Basic); !isBasic {
			p.changed[v] = true
		}
	}
}

func isError(t types.Type) bool { return t == types.Universe.Lookup("error").Type() }

// assignedIn returns the variables that are assigned to within root, in whole or in part.
func (p *program) assignedIn(root ast.Node) (variables []types.Object) {
	for node := range ast.Preorder(root) {
		var places []ast.Expr
		switch node := node.(type) {
		case *ast.AssignStmt:
			places = node.Lhs
		case *ast.IncDecStmt:
			places = []ast.Expr{node.X}
		case *ast.RangeStmt:
			places = []ast.Expr{node.Key, node.Value}
		}
		for _, place := range places {
			if obj := p.rootVariable(place); obj != nil {
				variables = append(variables, obj)
			}
		}
	}
	return variables
}

// rootVariable returns the v of a place such as v.field[i], or nil.
func (p *program) rootVariable(place ast.Expr) types.Object {
	switch place := place.(type) {
	case *ast.Ident:
		return p.info.ObjectOf(place)
	case *ast.ParenExpr:
		return p.rootVariable(place.X)
	case *ast.SelectorExpr:
		return p.rootVariable(place.X)
	case *ast.IndexExpr:
		return p.rootVariable(place.X)
	case *ast.StarExpr:
		return p.rootVariable(place.X)
	}
	return nil
}
