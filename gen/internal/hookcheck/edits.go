package hookcheck

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/schemaedit"
	"github.com/toolgen/toolgen/internal/suggest"
)

// A param is a runtime.Param: the steps that lead to it from the root of one of the tool's schemas.
//
// Each edit is tried by itself on a fresh copy, since an earlier one may not have been made.
type param struct {
	inResult bool
	steps    []step
}

type step func(schemaedit.Target) (schemaedit.Target, error)

// A methodCall is a call of a method of runtime.Spec or runtime.Param.
type methodCall struct {
	name   *ast.Ident
	args   []ast.Expr
	values []value // of args
}

// arg returns the value of an argument, or nil if there is no such one.
func (c methodCall) arg(i int) value {
	if i < len(c.values) {
		return c.values[i]
	}
	return nil
}

func isRuntimeMethod(selection *types.Selection) bool {
	pkg := selection.Obj().Pkg()
	return pkg != nil && pkg.Path() == model.RuntimePath
}

// edit checks a call on the spec or on a param, and returns its result.
func (r *run) edit(receiver value, call methodCall) value {
	p, isParam := receiver.(param)
	switch call.name.Name {
	case "Name":
		return toolName{}
	case "Param", "Field":
		return r.field(p, call)
	case "AddParam", "AddField":
		return r.addField(p, call)
	case "AddResultField":
		return r.addField(param{inResult: true}, call)
	case "Items":
		return r.descend(p, call.name.Pos(), schemaedit.Target.Items)
	case "Values":
		return r.descend(p, call.name.Pos(), schemaedit.Target.Values)
	}
	if !isParam {
		return nil
	}
	target, _ := r.resolve(p) // its steps have been tried
	r.record(call.name.Pos(), target, r.change(target, call))
	return p
}

func (r *run) resolve(p param) (target schemaedit.Target, err error) {
	target = schemaedit.Root(r.tool.InputSchema.Clone(), "")
	if p.inResult {
		target = schemaedit.Root(r.tool.OutputSchema.Clone(), "the result")
	}
	for _, take := range p.steps {
		target, err = take(target)
		if err != nil {
			break
		}
	}
	return target, err
}

// descend returns the param that one more step leads to, or nil if that cannot be taken.
func (r *run) descend(p param, pos token.Pos, next step) value {
	p.steps = append(slices.Clip(p.steps), next)
	target, err := r.resolve(p)
	r.record(pos, target, err)
	if err != nil {
		return nil
	}
	return p
}

func (r *run) field(p param, call methodCall) value {
	name, known := asString(call.arg(0))
	if !known {
		return nil
	}
	pos := call.arg(0).(literal).pos
	return r.descend(p, pos, func(t schemaedit.Target) (schemaedit.Target, error) { return t.Field(name) })
}

func (r *run) addField(p param, call methodCall) value {
	name, known := asString(call.arg(0))
	if !known {
		r.addsAny = true
		return nil
	}
	r.added[name] = true
	text, known := asString(call.arg(1))
	if !known {
		text = "{}"
	}
	added := r.descend(p, call.name.Pos(), func(t schemaedit.Target) (schemaedit.Target, error) {
		given, err := jsontree.Parse(text)
		if err != nil {
			return t, fmt.Errorf("the schema of %q is not JSON: %w", name, err)
		}
		return t.AddField(name, given, schemaedit.Generated)
	})
	if !known {
		return nil
	}
	return added
}

// change makes the edit of one of the methods that return their receiver.
func (r *run) change(target schemaedit.Target, call methodCall) error {
	method := call.name.Name
	text, isText := asString(call.arg(0))
	switch method {
	case "Require":
		return target.Require()
	case "Remove":
		return target.Remove()
	case "UniqueItems":
		return target.Narrow("uniqueItems", "true")
	case "Narrow":
		if isText {
			return target.Narrow("", text)
		}
	case "Pattern", "Format":
		if !isText {
			text = "email" // which is a pattern too
		}
		return target.Narrow(strings.ToLower(method), jsontree.NewString(text).String())

	// The registry makes these three whatever the type, and the value is then of no use.
	case "Enum":
		return checkType(target, call, schema.String)
	case "EnumInts":
		return checkType(target, call, schema.Integer)
	case "Default":
		if len(call.args) == 1 {
			return checkType(target, call, jsonTypes(r.info.TypeOf(call.args[0]), call.arg(0)))
		}

	case "Minimum", "Maximum", "ExclusiveMinimum", "ExclusiveMaximum", "MultipleOf", "MinLength", "MaxLength", "MinItems", "MaxItems":
		return target.Narrow(strings.ToLower(method[:1])+method[1:], numberText(call.arg(0)))
	}
	return nil
}

// numberText returns a number as JSON, or for an unknown one, a number that every keyword takes.
func numberText(v value) string {
	if l, ok := v.(literal); ok && (l.Kind() == constant.Int || l.Kind() == constant.Float) {
		n, _ := constant.Float64Val(l.Value)
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return "1"
}

// checkType refuses a call whose arguments, which are of the given types, the target can never be.
func checkType(target schemaedit.Target, call methodCall, given schema.Types) error {
	has := target.Types()
	if len(call.args) == 0 || has == 0 || has&given != 0 {
		return nil
	}
	mend := ""
	switch {
	case has&schema.Array != 0 && call.name.Name != "Default":
		mend = "; for its elements, call Items first"
	case has&schema.Integer != 0 && call.name.Name == "Enum":
		mend = "; use EnumInts"
	case has&schema.String != 0 && call.name.Name == "EnumInts":
		mend = "; use Enum"
	}
	if given == schema.Fraction {
		given = schema.Number
	}
	return fmt.Errorf("%s is given %s, and this is %s%s", call.name.Name, given, has, mend)
}

// jsonTypes returns what a default of the Go type t and the value v may be in JSON.
func jsonTypes(t types.Type, v value) schema.Types {
	if t == nil {
		return schema.Any
	}
	if t.String() == "time.Duration" {
		return schema.String
	}
	basic, ok := types.Unalias(t).(*types.Basic) // a named type may encode itself
	switch {
	case !ok:
		return schema.Any
	case basic.Info()&types.IsString != 0:
		return schema.String
	case basic.Info()&types.IsBoolean != 0:
		return schema.Boolean
	case basic.Info()&types.IsNumeric == 0:
		return schema.Any
	case strings.Contains(numberText(v), "."):
		return schema.Fraction
	}
	return schema.Number
}

// record notes how an edit of target went.
func (r *run) record(pos token.Pos, target schemaedit.Target, err error) {
	if err == nil {
		r.fitsSomeTool[pos] = true
		return
	}
	subject := r.tool.Name
	if target.Path() != "" {
		subject = target.Path() + " of " + r.tool.Name
	}
	if unknown, ok := errors.AsType[*schemaedit.UnknownFieldError](err); ok {
		r.recordUnknown(pos, subject, unknown)
		return
	}
	r.findings = append(r.findings, finding{pos: pos, message: fmt.Sprintf("the hook cannot edit %s: %v", subject, err), certain: !r.guarded})
}

func (r *run) recordUnknown(pos token.Pos, subject string, unknown *schemaedit.UnknownFieldError) {
	if unknown.Open && (r.added[unknown.Name] || r.addsAny) {
		return
	}
	choices := unknown.Choices
	if unknown.Open {
		choices = slices.Concat(choices, slices.Sorted(maps.Keys(r.added)))
	}
	f := finding{pos: pos, certain: !r.guarded && !unknown.Open}
	f.message = fmt.Sprintf("%s has no parameter or field %q", subject, unknown.Name)
	if unknown.Open {
		f.message += ", unless it is a dynamic one"
	}
	nearest, isNear := suggest.Nearest(unknown.Name, choices)
	switch {
	case isNear:
		f.message += suggest.Hint(unknown.Name, choices)
		f.fix = &model.Fix{Old: strconv.Quote(unknown.Name), New: strconv.Quote(nearest)}
	case !f.certain:
		return
	case len(choices) > 0:
		f.message += "; it has " + strings.Join(choices, ", ")
	}
	r.findings = append(r.findings, f)
}
