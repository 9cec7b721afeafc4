package engine

import (
	"context"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// An inspector calls a function that takes a tool's parameters ahead of the tool. It decodes
// them for that function alone, so nothing that the function changes can reach the tool.
// If they have problems, it calls nothing.
type inspector[R any] func(ctx context.Context, d *Decoder) (R, []Problem)

func newInspector[P, R any](decode func(*Decoder) P, fn func(context.Context, P) R) inspector[R] {
	if fn == nil {
		return nil
	}
	return func(ctx context.Context, d *Decoder) (answer R, problems []Problem) {
		params := decode(d)
		d.end()
		if problems := d.found(); problems != nil {
			return answer, problems
		}
		return fn(ctx, params), nil
	}
}

// BindChecked is [Bind] for a tool that has a check function, a confirm function or both.
func BindChecked[P any](
	decode func(*Decoder) P, run func(context.Context, P, *Encoder) error,
	check func(context.Context, P) error, confirm func(context.Context, P) bool,
) Function {
	f := Bind(decode, run)
	f.check, f.confirm = newInspector(decode, check), newInspector(decode, confirm)
	return f
}

// HasCheck reports whether [Plan.Check] can be called.
func (f *Function) HasCheck() bool { return f.check != nil }

// HasConfirm reports whether [Plan.Confirm] can be called.
func (f *Function) HasConfirm() bool { return f.confirm != nil }

// Check returns the problems of args, or if there are none, the error of the tool's check function.
func (p *Plan) Check(ctx context.Context, args []byte) ([]Problem, error) {
	err, problems := inspect(ctx, p, p.Function.check, args)
	return problems, err
}

// Confirm returns the answer of the tool's confirm function, unless args have problems.
func (p *Plan) Confirm(ctx context.Context, args []byte) (bool, []Problem) {
	return inspect(ctx, p, p.Function.confirm, args)
}

func inspect[R any](ctx context.Context, p *Plan, call inspector[R], args []byte) (R, []Problem) {
	s := Open()
	s.d.start(ctx, jsontext.View(args), p.DecodeRule, &p.DecodeOptions)
	answer, problems := call(ctx, &s.d)
	s.Close() // not deferred: a session that a panic has left in any state must not be reused
	return answer, problems
}
