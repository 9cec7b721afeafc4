package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/engine"
)

// A Request is one call that a model asks for.
type Request struct {
	// ID is the model's name for the call, if it gave one. Only middleware reads it.
	ID        string
	Name      string
	Arguments json.RawMessage
	// Wire is the call as the provider wrote it, where its result must repeat some of it.
	Wire json.RawMessage
	// Err, if set, is why the call may not run. It fails with that, and reaches no middleware or tool.
	Err error
}

// An Outcome is how one call of [Registry.CallAll] ended.
type Outcome struct {
	Result
	Err error
}

// Call runs the tool called name with args, a JSON object. args is not kept.
func (r *Registry) Call(ctx context.Context, name string, args []byte) (res Result, err error) {
	if r.handler != nil {
		return r.Do(ctx, Request{Name: name, Arguments: args})
	}
	err = r.call(ctx, name, args, &res)
	return res, err
}

// Do is [Registry.Call] for a request, whose ID middleware can then see.
func (r *Registry) Do(ctx context.Context, req Request) (res Result, err error) {
	if req.Err != nil {
		return Result{}, redactError(ctx, req.Err)
	}
	if r.handler == nil {
		return r.handle(ctx, req)
	}
	defer func() {
		if v := recover(); v != nil {
			res, err = Result{}, r.panicked(ctx, req.Name, v)
		}
	}()
	if res, err = r.handler(context.WithValue(ctx, registryKey{}, r), req); err != nil {
		err = redactError(ctx, err)
	}
	return res, err
}

// CallAll makes a model's parallel calls, at most [Limits.Parallel] at once.
// The outcomes are in the order of the requests, and one failure spoils no other.
func (r *Registry) CallAll(ctx context.Context, requests []Request) []Outcome {
	if len(requests) == 1 {
		res, err := r.Do(ctx, requests[0])
		return []Outcome{{res, err}}
	}
	outcomes := make([]Outcome, len(requests))
	for i := range outcomes {
		outcomes[i].Err = ErrPanic // in case a function calls runtime.Goexit
	}
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(requests)); i = next.Add(1) - 1 {
			outcomes[i].Result, outcomes[i].Err = r.Do(ctx, requests[i])
		}
	}
	var helpers sync.WaitGroup
	for range min(len(requests), r.limits.Parallel) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return outcomes
}

// handle is the handler under all middleware.
func (r *Registry) handle(ctx context.Context, req Request) (res Result, err error) {
	err = r.call(ctx, req.Name, req.Arguments, &res)
	return res, err
}

// call makes a call and sets res, which is too large to be returned from step to step for free.
func (r *Registry) call(ctx context.Context, name string, args []byte, res *Result) (err error) {
	// This comes first, or an ended context would tell a hidden tool from an unknown one.
	if err := ctx.Err(); err != nil {
		return err
	}
	e := r.find(name)
	if e == nil {
		return r.noSuchTool(ctx, name)
	}
	v, caller := e.viewFor(ctx, e.Confirm), callerOf(ctx)
	switch {
	case v == nil:
		return r.noSuchTool(ctx, name)
	case len(e.hooks) > 0 && ctx.Err() != nil:
		return ctx.Err() // an override hook that was cut short has set no limits
	case len(args) > r.limits.ArgumentBytes:
		message := fmt.Sprintf("the arguments take %d bytes, and the limit is %d", len(args), r.limits.ArgumentBytes)
		return e.refuse(ctx, []Problem{{Message: message}})
	case e.direct && v.fullInput == nil:
		err = e.run(ctx, v, args, res)
	default:
		*res, err = e.callInSteps(ctx, v, args, caller)
	}
	if err == nil && v.checksResult {
		err = v.checkResult(ctx, res.JSON)
	}
	if err == nil && caller.hasCredentials() {
		*res, err = v.redactResult(ctx, *res)
	}
	if err != nil {
		*res = Result{}
		hideEchoes(ctx, args, err)
		return err
	}
	res.tool = e
	return nil
}

// run decodes the arguments and, unless res is nil, runs the function and sets
// res. Where the author wrote the input schema, args must be normalized.
func (e *entry) run(ctx context.Context, v *settled, args []byte, res *Result) (err error) {
	dry := res == nil
	s := engine.Open() // and not closed after a panic, which may leave it in any state
	defer func() {
		if v := recover(); v != nil {
			err = e.owner.panicked(ctx, e.Name, v)
			if s.Encoding() {
				err = fmt.Errorf("%w: writing it failed unexpectedly", ErrInvalidResult)
			}
		}
	}()
	options := &e.owner.reading
	if dry || e.binding.OwnInput {
		options = &engine.Options{MaxDepth: options.MaxDepth, MaxProblems: options.MaxProblems, Repair: options.Repair && !e.binding.OwnInput, Defaults: true, DryRun: dry}
	}
	result, problems, err := s.Run(ctx, e.binding, args, v.decoding, v.encoding, options)
	marks := s.Marks()
	s.Close()
	switch {
	case problems != nil:
		return e.refuse(ctx, problems)
	case err != nil:
		return e.failure(ctx, err)
	case marks != nil:
		*res = marked(result, marks)
	case !dry:
		res.JSON = result
	}
	return nil
}

func (e *entry) refuse(ctx context.Context, problems []Problem) error {
	if interrupted(ctx, problems) {
		return ctx.Err()
	}
	for i, p := range problems {
		problems[i] = Problem{Path: redactValues(ctx, p.Path), Message: redactValues(ctx, p.Message)}
	}
	return &ArgumentError{e.Name, problems, len(problems) >= e.owner.limits.Problems}
}

func (e *entry) failure(ctx context.Context, err error) error {
	if invalid, ok := errors.AsType[*engine.ResultError](err); ok {
		return e.invalidResult(ctx, invalid.Problems)
	}
	return &ToolError{e.Name, err, Redact(ctx, err.Error())}
}

func (e *entry) invalidResult(ctx context.Context, problems []Problem) error {
	if callerOf(ctx).hasCredentials() {
		dropCutValues(problems)
	}
	why := Redact(ctx, engine.Describe(problems, "; "))
	e.owner.log().ErrorContext(ctx, "tool returned an invalid result", "tool", e.Name, "problems", why)
	return fmt.Errorf("%w: %s", ErrInvalidResult, why)
}

func (s *shared) panicked(ctx context.Context, tool string, value any) error {
	s.log().ErrorContext(ctx, "tool panicked", "tool", tool, "panic", Redact(ctx, fmt.Sprint(value)), "stack", string(debug.Stack()))
	return ErrPanic
}
