package hookcheck

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// eval returns the value of an expression, and checks the edits that it makes.
func (r *run) eval(expr ast.Expr) value {
	expr = ast.Unparen(expr)
	if c := r.info.Types[expr].Value; c != nil {
		if r.dependsOnBuild(expr) {
			return nil
		}
		return literal{c, expr.Pos()}
	}
	switch expr := expr.(type) {
	case *ast.Ident:
		return r.identifier(expr)
	case *ast.SelectorExpr:
		return r.selector(expr)
	case *ast.CallExpr:
		return r.call(expr)
	case *ast.FuncLit:
		return function{expr.Type, expr.Body, r.frame}
	case *ast.CompositeLit:
		return r.composite(expr)
	case *ast.BinaryExpr:
		return r.binary(expr)
	case *ast.UnaryExpr:
		operand := r.eval(expr.X)
		if b, known := asBool(operand); known && expr.Op == token.NOT {
			return boolean(!b)
		}
		return r.computedFrom([]ast.Expr{expr.X}, []value{operand})
	case *ast.IndexExpr:
		operands := []ast.Expr{expr.X, expr.Index}
		return r.computedFrom(operands, r.evalAll(operands))
	case *ast.StarExpr:
		return r.partOf(expr.X)
	case *ast.TypeAssertExpr:
		return r.partOf(expr.X)
	}
	return nil
}

func (r *run) evalAll(exprs []ast.Expr) []value {
	values := make([]value, len(exprs))
	for i, expr := range exprs {
		values[i] = r.eval(expr)
	}
	return values
}

// dependsOnBuild reports whether expr is a constant condition, such as runtime.GOOS == "linux".
// It cannot be relied on, since the imports may have been loaded for another build than the tools.
func (r *run) dependsOnBuild(expr ast.Expr) bool {
	id, _ := expr.(*ast.Ident)
	isTrueOrFalse := id != nil && r.info.Uses[id] == types.Universe.Lookup(id.Name)
	return r.info.Types[expr].Value.Kind() == constant.Bool && !isTrueOrFalse
}

// computedFrom returns the value of an operation that is not followed, given its operands and their values.
// A constant that came through a variable may be another for the next tool, unlike one that is written in place.
func (r *run) computedFrom(operands []ast.Expr, values []value) value {
	for i, v := range values {
		t := r.info.Types[operands[i]]
		isWrittenInPlace := t.IsType() || t.IsNil() || t.Value != nil && v != nil
		if !is[ambient](v) && !isWrittenInPlace {
			return nil
		}
	}
	return ambient{}
}

// partOf returns the value of something that is reached through whole, such as its field.
func (r *run) partOf(whole ast.Expr) value {
	return r.computedFrom([]ast.Expr{whole}, []value{r.eval(whole)})
}

func (r *run) identifier(id *ast.Ident) value {
	switch obj := r.info.Uses[id].(type) {
	case *types.Nil:
		return null{}
	case *types.Builtin:
		if obj.Name() == "len" || obj.Name() == "min" || obj.Name() == "max" {
			return ambient{}
		}
	case *types.Func:
		return r.declaredFunction(obj.Origin(), ambient{})
	case *types.Var:
		if obj.Kind() == types.PackageVar {
			return ambient{}
		}
		return r.local(obj)
	}
	return nil
}

func (r *run) local(obj *types.Var) value {
	v := r.frame.lookup(obj)
	switch {
	case v == nil || r.untracked[obj]:
		return nil
	case is[ambient](v.value) && obj.Type().String() == "*"+model.RuntimePath+".Run":
		return ambient{given: true}
	case r.changed[obj] && !isError(obj.Type()):
		return chosen(v.value)
	}
	return v.value
}

func (r *run) selector(expr *ast.SelectorExpr) value {
	selection := r.info.Selections[expr]
	switch {
	case selection == nil: // it is a name in another package
		return r.identifier(expr.Sel)
	case selection.Kind() == types.MethodVal:
		return r.method(selection, r.eval(expr.X))
	}
	return r.partOf(expr.X)
}

func (r *run) method(selection *types.Selection, receiver value) value {
	return r.declaredFunction(selection.Obj().(*types.Func).Origin(), receiver)
}

// declaredFunction returns the value of a function, or of a method with its receiver.
func (r *run) declaredFunction(obj types.Object, receiver value) value {
	decl := r.funcs[obj]
	if decl == nil && is[ambient](receiver) {
		return ambient{}
	}
	if decl == nil {
		return nil
	}
	outer := newFrame(nil, nil)
	for _, field := range fieldsOf(decl.Recv) {
		for _, name := range field.Names {
			outer.variables[r.info.Defs[name]] = &variable{chosen(receiver), r.depth}
		}
	}
	return function{decl.Type, decl.Body, outer}
}

func fieldsOf(fields *ast.FieldList) []*ast.Field {
	if fields == nil {
		return nil
	}
	return fields.List
}

func (r *run) composite(expr *ast.CompositeLit) value {
	elements := r.evalAll(expr.Elts)
	_, isList := expr.Type.(*ast.ArrayType)
	if isList {
		return list(elements)
	}
	return nil
}

func (r *run) binary(expr *ast.BinaryExpr) value {
	if expr.Op == token.LAND || expr.Op == token.LOR {
		return r.logical(expr)
	}
	operands := []ast.Expr{expr.X, expr.Y}
	values := r.evalAll(operands)
	if same, known := r.equal(values[0], values[1]); known && (expr.Op == token.EQL || expr.Op == token.NEQ) {
		return boolean(same == (expr.Op == token.EQL))
	}
	return r.computedFrom(operands, values)
}

// logical evaluates && and ||.
func (r *run) logical(expr *ast.BinaryExpr) value {
	decisive := expr.Op == token.LOR // the value of one operand that settles the whole
	left := r.eval(expr.X)
	if b, known := asBool(left); known {
		if b == decisive {
			return left
		}
		return r.eval(expr.Y)
	}
	var right value
	r.maybe(left, func() { right = r.eval(expr.Y) })
	b, known := asBool(right)
	switch {
	case known && b == decisive:
		return right
	case known || is[ambient](right):
		return left
	}
	return nil
}

// equal compares two values, if they are known.
func (r *run) equal(a, b value) (same, known bool) {
	if is[toolName](b) {
		a, b = b, a
	}
	if is[toolName](a) {
		// Any other name may be one that the program gives a tool before it registers it.
		name, _ := asString(b)
		return name == r.tool.Name, r.toolNames[name]
	}
	if is[null](a) && is[null](b) {
		return true, true
	}
	x, xKnown := a.(literal)
	y, yKnown := b.(literal)
	if xKnown && yKnown && x.Kind() == y.Kind() {
		return constant.Compare(x.Value, token.EQL, y.Value), true
	}
	return false, false
}

func (r *run) call(call *ast.CallExpr) value {
	if r.info.Types[call.Fun].IsType() && len(call.Args) == 1 {
		return r.conversion(call)
	}
	var callee value
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if selection := r.info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
		receiver := r.eval(selector.X)
		if isRuntimeMethod(selection) && (is[spec](receiver) || is[param](receiver)) {
			return r.edit(receiver, methodCall{selector.Sel, call.Args, r.evalAll(call.Args)})
		}
		callee = r.method(selection, receiver)
	} else {
		callee = r.eval(call.Fun)
	}
	args := r.evalAll(call.Args)
	if f, ok := callee.(function); ok {
		return r.enter(f, packVariadic(f, call, args))
	}
	for _, arg := range args {
		if f, ok := arg.(function); ok {
			r.maybe(nil, func() { r.enter(f, nil) }) // the callee may call it
		}
	}
	if !is[ambient](callee) {
		return nil
	}
	return r.computedFrom(call.Args, args)
}

func (r *run) conversion(call *ast.CallExpr) value {
	operand := r.eval(call.Args[0])
	if is[function](operand) { // as to runtime.Hook
		return operand
	}
	return r.computedFrom(call.Args, []value{operand})
}

// packVariadic returns one value for each of f's parameters.
func packVariadic(f function, call *ast.CallExpr, args []value) []value {
	fields := f.signature.Params.List
	fixed := f.signature.Params.NumFields() - 1
	if fixed < 0 || len(args) < fixed || call.Ellipsis.IsValid() {
		return args
	}
	if _, isVariadic := fields[len(fields)-1].Type.(*ast.Ellipsis); !isVariadic {
		return args
	}
	return append(slices.Clone(args[:fixed]), list(args[fixed:]))
}

// enter follows a call of f, and returns its result.
func (r *run) enter(f function, args []value) value {
	if r.frame.isWithin(f.body) {
		return nil // recursion is not followed
	}
	callee := newFrame(f.body, f.outer)
	callee.caller, r.frame = r.frame, callee
	if len(args) == f.signature.Params.NumFields() {
		for _, field := range f.signature.Params.List {
			for i, name := range field.Names {
				r.assign(name, chosen(args[i]))
			}
			args = args[max(len(field.Names), 1):]
		}
	}
	guarded := r.guarded
	r.block(f.body.List)
	result := callee.result(r.guarded)
	r.frame, r.guarded = callee.caller, guarded
	return result
}
