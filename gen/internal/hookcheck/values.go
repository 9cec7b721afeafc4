package hookcheck

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// A value is what is known of an expression during one run. It is nil if nothing
// is known, and the expression may then differ from one tool to the next.
type value interface{ isValue() }

type (
	// A literal is a constant, with the place where it is written.
	literal struct {
		constant.Value
		pos token.Pos
	}
	// null is Go's nil.
	null struct{}
	// An ambient value comes from the request or from the program's state. It is
	// not known, but it is the same whichever tool the hook runs for. One that
	// may have been chosen for the tool, such as a tool's own settings, is no longer ambient.
	ambient struct {
		// given is set for the hook's context, its receiver and the Run, which are never chosen.
		given bool
	}
	// spec is the hook's *runtime.Spec.
	spec struct{}
	// toolName is the result of Spec.Name.
	toolName struct{}
	// A list is a slice or an array whose elements are written out.
	list []value
	// A function is one whose body can be followed.
	function struct {
		signature *ast.FuncType
		body      *ast.BlockStmt
		outer     *frame // has its receiver, or the variables that it captures
	}
)

func (literal) isValue()  {}
func (null) isValue()     {}
func (ambient) isValue()  {}
func (spec) isValue()     {}
func (toolName) isValue() {}
func (list) isValue()     {}
func (function) isValue() {}
func (param) isValue()    {}

func is[T value](v value) bool {
	_, ok := v.(T)
	return ok
}

// chosen returns what is left of v if it may have been chosen for the tool, as an argument or a result may.
func chosen(v value) value {
	if a, ok := v.(ambient); ok && !a.given {
		return nil
	}
	return v
}

func boolean(b bool) value { return literal{Value: constant.MakeBool(b)} }

func asBool(v value) (b, known bool) {
	l, ok := v.(literal)
	known = ok && l.Kind() == constant.Bool
	return known && constant.BoolVal(l.Value), known
}

func asString(v value) (s string, known bool) {
	if l, ok := v.(literal); ok && l.Kind() == constant.String {
		return constant.StringVal(l.Value), true
	}
	return "", false
}

// A frame is one call of a function.
type frame struct {
	body      *ast.BlockStmt
	variables map[types.Object]*variable
	outer     *frame // where the function was declared
	caller    *frame

	returned []value // by each return statement that can be reached
	// exits counts the return, break and continue statements that have been reached.
	exits int
}

type variable struct {
	value value
	depth int // of its declaration; see run.depth
}

func newFrame(body *ast.BlockStmt, outer *frame) *frame {
	return &frame{body: body, variables: map[types.Object]*variable{}, outer: outer}
}

func (f *frame) lookup(obj types.Object) *variable {
	for ; f != nil; f = f.outer {
		if v := f.variables[obj]; v != nil {
			return v
		}
	}
	return nil
}

// isWithin reports whether f is a call of body, or has one among its callers.
func (f *frame) isWithin(body *ast.BlockStmt) bool {
	return f != nil && (f.body == body || f.caller.isWithin(body))
}

// result returns what the call is sure to have returned. unsure is set if some of its code may have been skipped.
func (f *frame) result(unsure bool) value {
	isOther := func(v value) bool { return !is[null](v) }
	switch {
	case len(f.returned) > 0 && !slices.ContainsFunc(f.returned, isOther):
		return null{}
	case len(f.returned) == 1 && !unsure:
		return chosen(f.returned[0])
	}
	return nil
}

// assign gives a value to a place on the left of an assignment or in a declaration.
func (r *run) assign(place ast.Expr, v value) {
	id, isWhole := place.(*ast.Ident)
	if isWhole && r.info.Defs[id] != nil {
		r.frame.variables[r.info.Defs[id]] = &variable{v, r.depth}
		return
	}
	old := r.frame.lookup(r.rootVariable(place))
	switch {
	case old == nil:
	case isWhole && old.depth == r.depth:
		old.value = v
	case r.guarded || !is[ambient](old.value) || !is[ambient](v):
		old.value = nil // it may be either
	}
}

// forgetAssignedIn makes the variables that a loop changes unknown.
func (r *run) forgetAssignedIn(loop ast.Stmt) {
	for _, obj := range r.assignedIn(loop) {
		if v := r.frame.lookup(obj); v != nil {
			v.value = nil
		}
	}
}
