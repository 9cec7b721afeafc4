package hookcheck

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/schemaedit"
	"github.com/toolgen/toolgen/internal/suggest"
)

// checkPaths looks for slips in the constant paths that the tool's check function gives to runtime.Invalid.
// A wrong path only misleads the caller, so it is a warning.
func (r *run) checkPaths(receiver *model.Receiver) {
	if r.tool.Check == nil || r.tool.InputSchema == nil {
		return
	}
	decl := r.funcs[r.lookUp(r.tool.Check.Hook, receiver)]
	if decl == nil {
		return
	}
	for node := range ast.Preorder(decl.Body) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		callee, _ := typeutil.Callee(r.info, call).(*types.Func)
		path := r.info.Types[call.Args[0]].Value
		if callee != nil && callee.FullName() == model.RuntimePath+".Invalid" && path != nil && path.Kind() == constant.String {
			r.checkPath(call.Args[0], constant.StringVal(path))
		}
	}
}

func (r *run) checkPath(arg ast.Expr, path string) {
	target := schemaedit.Root(r.tool.InputSchema.Clone(), "")
	steps := strings.Split(path, "/")
	for i, step := range steps {
		if step == "" {
			continue
		}
		next, err := stepInto(target, unescapeStep(step))
		unknown, isUnknown := errors.AsType[*schemaedit.UnknownFieldError](err)
		if !isUnknown {
			target = next
			continue
		}
		f := finding{pos: arg.Pos(), message: fmt.Sprintf("%s has no argument at %q", r.tool.Name, path)}
		if nearest, isNear := suggest.Nearest(step, unknown.Choices); isNear {
			steps[i] = nearest
			f.fix = &model.Fix{Old: strconv.Quote(path), New: strconv.Quote(strings.Join(steps, "/"))}
			f.message += "; did you mean " + f.fix.New + "?"
		} else if len(unknown.Choices) > 0 {
			f.message += "; there it has " + strings.Join(unknown.Choices, ", ")
		}
		r.findings = append(r.findings, f)
		return
	}
	r.fitsSomeTool[arg.Pos()] = true
}

// unescapeStep reads one step of a JSON pointer.
var unescapeStep = strings.NewReplacer("~1", "/", "~0", "~").Replace

// stepInto returns the field called step, or else the map's value or the array's element that step may name.
func stepInto(target schemaedit.Target, step string) (schemaedit.Target, error) {
	field, unknown := target.Field(step)
	if unknown == nil {
		return field, nil
	}
	if values, err := target.Values(); err == nil {
		return values, nil
	}
	if items, err := target.Items(); err == nil {
		return items, nil
	}
	return target, unknown
}
