// Package hookcheck finds the edits that a tool's hooks cannot make, such as those of
// a misspelt parameter. At run time such a hook fails, and its limits do not hold.
//
// It follows each hook's source once for each of its tools, and tries every edit
// with a constant name on that tool's schema, by the code that the registry uses.
//
// A correct program must never be refused, so an edit is a mistake only if the hook
// can be seen to make it for this tool. Under a condition that may tell tools apart
// and cannot be evaluated, it gets a warning at most.
//
// It also warns of a misspelt path that a check= function gives to runtime.Invalid.
package hookcheck

import (
	"bytes"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/source"
)

// Check returns the mistakes in the hooks of pkg, whose tools have their schemas.
// files and imports are those that it was loaded from. Without hooks or checks it reads nothing.
func Check(pkg *model.Package, fset *token.FileSet, files []*source.File, imports types.Importer) model.Diagnostics {
	mayHavePaths := anyTool(pkg, hasCheck) && slices.ContainsFunc(files, mentionsInvalid)
	if !anyTool(pkg, hasHooks) && !mayHavePaths {
		return nil
	}
	c := &checker{program: loadProgram(pkg, fset, files, imports), toolNames: map[string]bool{}, fitsSomeTool: map[token.Pos]bool{}}
	for _, set := range pkg.Sets {
		for _, tool := range set.Tools {
			c.toolNames[tool.Name] = true
		}
	}
	for _, set := range pkg.Sets {
		for _, tool := range set.Tools {
			r := &run{checker: c, tool: tool, added: map[string]bool{}}
			r.hook(tool.Override, set.Receiver)
			r.hook(tool.Prepare, set.Receiver)
			r.checkPaths(set.Receiver)
		}
	}
	return c.diagnostics()
}

func anyTool(pkg *model.Package, test func(*model.Tool) bool) bool {
	return slices.ContainsFunc(pkg.Sets, func(set *model.Set) bool { return slices.ContainsFunc(set.Tools, test) })
}

func hasHooks(t *model.Tool) bool         { return t.Override != nil || t.Prepare != nil }
func hasCheck(t *model.Tool) bool         { return t.Check != nil }
func mentionsInvalid(f *source.File) bool { return bytes.Contains(f.Data, []byte("Invalid(")) }

// A checker holds what the runs of all tools share.
type checker struct {
	*program
	toolNames map[string]bool

	findings []finding
	// fitsSomeTool has the positions of the edits that could be made on at least one tool.
	fitsSomeTool map[token.Pos]bool
}

// A finding is an edit that cannot be made on one tool.
type finding struct {
	pos     token.Pos
	message string
	fix     *model.Fix
	// certain is set if the hook does fail there. Otherwise it only looks like a slip.
	certain bool
}

// diagnostics returns one for each place that has a finding, and prefers a certain one.
func (c *checker) diagnostics() (diags model.Diagnostics) {
	reported := map[token.Pos]bool{}
	for _, certain := range []bool{true, false} {
		for _, f := range c.findings {
			meantForAnotherTool := !f.certain && c.fitsSomeTool[f.pos]
			if f.certain != certain || reported[f.pos] || meantForAnotherTool {
				continue
			}
			reported[f.pos] = true
			diags = append(diags, model.Diagnostic{Pos: c.fset.Position(f.pos), Message: f.message, Warning: !f.certain, Fix: f.fix})
		}
	}
	return diags
}

// A run follows the hooks of one tool.
type run struct {
	*checker
	tool *model.Tool
	// added has the names that its hooks have added so far. addsAny is set once one was no constant.
	added   map[string]bool
	addsAny bool

	frame *frame
	// guarded is set while the code may be meant for other tools only.
	guarded bool
	// depth counts the branches and loops around the code that may or may not run.
	depth int
	// statements counts those that have been followed, so that no source takes long.
	statements int
}

// hook follows one hook of the tool, if it has that one.
func (r *run) hook(h *model.Hook, receiver *model.Receiver) {
	if h == nil || r.tool.InputSchema == nil {
		return
	}
	obj := r.lookUp(*h, receiver)
	r.frame = newFrame(nil, nil)
	hook := r.declaredFunction(obj, ambient{given: true})
	if initializer := r.initializers[obj]; initializer != nil {
		hook = r.eval(initializer)
	}
	if f, ok := hook.(function); ok {
		r.enter(f, []value{ambient{given: true}, spec{}})
	}
}
