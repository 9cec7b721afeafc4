package hookcheck

import (
	"go/ast"
	"go/token"
	"slices"
)

// A flow says where a statement is sure to go.
type flow uint8

const (
	onward flow = iota
	broke
	continued
	returned
)

// maxStatements is far above what any hook runs. It stops helpers that multiply each other's calls.
const maxStatements = 20_000

func (r *run) block(statements []ast.Stmt) flow {
	for _, stmt := range statements {
		if f := r.statement(stmt); f != onward {
			return f
		}
	}
	return onward
}

// statement follows stmt, which may be nil.
func (r *run) statement(stmt ast.Stmt) flow {
	r.statements++
	if r.statements > maxStatements {
		r.guarded = true
		return returned
	}
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		r.eval(stmt.X)
	case *ast.DeferStmt:
		r.maybe(nil, func() { r.eval(stmt.Call) }) // by the time that it runs, its conditions may have changed
	case *ast.AssignStmt:
		r.assignment(stmt)
	case *ast.IncDecStmt:
		r.assign(stmt.X, nil)
	case *ast.DeclStmt:
		r.declaration(stmt.Decl.(*ast.GenDecl))
	case *ast.BlockStmt:
		return r.block(stmt.List)
	case *ast.LabeledStmt:
		return r.statement(stmt.Stmt)
	case *ast.IfStmt:
		return r.ifStatement(stmt)
	case *ast.SwitchStmt:
		return r.switchStatement(stmt)
	case *ast.TypeSwitchStmt:
		r.statement(stmt.Init)
		r.anyClause(nil, stmt.Body.List)
	case *ast.SelectStmt:
		r.anyClause(nil, stmt.Body.List)
	case *ast.RangeStmt:
		return r.rangeStatement(stmt)
	case *ast.ForStmt:
		r.statement(stmt.Init)
		r.forgetAssignedIn(stmt)
		r.loop(stmt, r.eval(stmt.Cond), func() { r.block(stmt.Body.List) })
	case *ast.ReturnStmt:
		return r.returnStatement(stmt)
	case *ast.BranchStmt:
		return r.jump(stmt)
	}
	return onward
}

func (r *run) assignment(stmt *ast.AssignStmt) {
	values := r.evalAll(stmt.Rhs)
	for i, place := range stmt.Lhs {
		switch {
		case stmt.Tok != token.ASSIGN && stmt.Tok != token.DEFINE:
			r.assign(place, nil)
		case len(values) == len(stmt.Lhs):
			r.assign(place, values[i])
		default:
			r.assign(place, ambientOrUnknown(values[0]))
		}
	}
}

// ambientOrUnknown returns the value of a part of v, such as one of a call's results.
func ambientOrUnknown(v value) value {
	if is[ambient](v) {
		return ambient{}
	}
	return nil
}

func (r *run) declaration(decl *ast.GenDecl) {
	for _, s := range decl.Specs {
		declared, ok := s.(*ast.ValueSpec)
		if !ok {
			continue
		}
		values := r.evalAll(declared.Values)
		if len(values) != len(declared.Names) {
			values = make([]value, len(declared.Names))
		}
		for i, name := range declared.Names {
			r.assign(name, values[i])
		}
	}
}

func (r *run) returnStatement(stmt *ast.ReturnStmt) flow {
	var result value
	if results := r.evalAll(stmt.Results); len(results) == 1 {
		result = results[0]
	}
	r.frame.returned = append(r.frame.returned, result)
	r.frame.exits++
	return returned
}

func (r *run) jump(stmt *ast.BranchStmt) flow {
	r.frame.exits++
	switch {
	case stmt.Label != nil || stmt.Tok == token.FALLTHROUGH:
		r.guarded = true // where it leads is not followed
		return onward
	case stmt.Tok == token.BREAK:
		return broke
	}
	return continued
}

// maybe follows code that runs or not by a condition that is not known.
// If the code can leave, the condition bears on what comes after it too.
func (r *run) maybe(condition value, follow func()) {
	guarded, exits := r.guarded, r.frame.exits
	r.guarded = guarded || !is[ambient](condition)
	r.depth++
	follow()
	r.depth--
	if r.frame.exits == exits {
		r.guarded = guarded
	}
}

// oneOf returns the flow of a statement that takes one of several branches, with these flows.
func (r *run) oneOf(flows ...flow) flow {
	switch {
	case slices.Contains(flows, onward):
		return onward
	case slices.Min(flows) == slices.Max(flows):
		return flows[0]
	}
	r.guarded = true // what follows is not reached, and where to go on is not known
	return onward
}

func (r *run) ifStatement(stmt *ast.IfStmt) flow {
	r.statement(stmt.Init)
	condition := r.eval(stmt.Cond)
	holds, known := asBool(condition)
	switch {
	case known && holds:
		return r.statement(stmt.Body)
	case known:
		return r.statement(stmt.Else)
	}
	var then, otherwise flow
	r.maybe(condition, func() { then, otherwise = r.statement(stmt.Body), r.statement(stmt.Else) })
	return r.oneOf(then, otherwise)
}

func (r *run) switchStatement(stmt *ast.SwitchStmt) flow {
	r.statement(stmt.Init)
	tag := r.eval(stmt.Tag)
	if r.info.Types[stmt.Tag].Value != nil {
		tag = nil // such as runtime.GOOS; see dependsOnBuild
	}
	// possible are the clauses that may be taken, and last is the one that is if none of those are.
	var possible []ast.Stmt
	var last ast.Stmt = &ast.CaseClause{}
	var condition value = ambient{}
	for _, s := range stmt.Body.List {
		clause := s.(*ast.CaseClause)
		matches := r.matches(stmt, tag, clause)
		holds, known := asBool(matches)
		if holds || clause.List == nil {
			last = clause
		}
		if holds {
			break
		}
		if !known {
			possible = append(possible, clause)
		}
		if matches == nil {
			condition = nil
		}
	}
	if possible == nil {
		return r.clause(last)
	}
	return r.anyClause(condition, append(possible, last))
}

// matches returns whether a clause of a switch has its tag: a boolean, an ambient value or nil.
func (r *run) matches(stmt *ast.SwitchStmt, tag value, clause *ast.CaseClause) value {
	result := boolean(false)
	for _, expr := range clause.List {
		v := r.eval(expr)
		same, known := asBool(v)
		unknown := ambientOrUnknown(v)
		if stmt.Tag != nil {
			same, known = r.equal(tag, v)
			unknown = r.computedFrom([]ast.Expr{stmt.Tag, expr}, []value{tag, v})
		}
		switch {
		case known && same:
			return boolean(true)
		case !known && result != nil:
			result = unknown
		}
	}
	return result
}

// anyClause follows each of the clauses, of which one is taken.
func (r *run) anyClause(condition value, clauses []ast.Stmt) flow {
	flows := make([]flow, max(len(clauses), 1))
	r.maybe(condition, func() {
		for i, clause := range clauses {
			flows[i] = r.clause(clause)
		}
	})
	return r.oneOf(flows...)
}

func (r *run) clause(clause ast.Stmt) flow {
	var f flow
	switch clause := clause.(type) {
	case *ast.CaseClause:
		f = r.block(clause.Body)
	case *ast.CommClause:
		r.statement(clause.Comm)
		f = r.block(clause.Body)
	}
	if f == broke {
		return onward
	}
	return f
}

func (r *run) rangeStatement(stmt *ast.RangeStmt) flow {
	over := r.eval(stmt.X)
	iterate := func(key, element value) flow {
		r.assign(stmt.Key, key)
		r.assign(stmt.Value, element)
		return r.block(stmt.Body.List)
	}
	elements, known := over.(list)
	if !known {
		r.forgetAssignedIn(stmt)
		r.loop(stmt, over, func() { iterate(ambientOrUnknown(over), ambientOrUnknown(over)) })
		return onward
	}
	for _, element := range elements {
		switch iterate(nil, element) {
		case broke:
			return onward
		case returned:
			return returned
		case onward, continued:
		}
	}
	return onward
}

// loop follows one pass through a loop that runs any number of times.
func (r *run) loop(stmt ast.Stmt, condition value, pass func()) {
	r.maybe(condition, pass)
	r.forgetAssignedIn(stmt)
}
