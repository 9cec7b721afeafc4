package runtime

import (
	"bytes"
	"context"
	"fmt"

	"github.com/toolgen/toolgen/internal/engine"
)

// callInSteps makes a call that needs more than one pass: one with an
// injection, an approval, a cached result, a timeout or the author's own schema.
func (e *entry) callInSteps(ctx context.Context, v *settled, args []byte, caller *Caller) (Result, error) {
	var injected []any
	for _, find := range e.binding.Injected {
		value, err := find(ctx)
		if err != nil {
			return Result{}, err
		}
		injected = append(injected, value)
	}
	run, cached := e.sharing(caller)

	var normal []byte
	if cached || e.Confirm || e.binding.OwnInput || v.fullInput != nil {
		s := engine.Open()
		defer s.Close()
		var problems []Problem
		if normal, problems = v.normalize(ctx, s, args); problems != nil {
			return Result{}, e.refuseInFull(ctx, v, args, problems)
		}
		if e.binding.OwnInput {
			args = normal
		}
	}
	if e.Confirm {
		if err := e.approve(ctx, v, args, normal); err != nil {
			return Result{}, err
		}
	}
	if cached {
		return e.callCached(ctx, v, args, normal, caller, run, injected)
	}
	return e.runInTime(ctx, v, args)
}

// refuseInFull refuses a call with the problems that its Go types find too, so
// that a cached or confirmed tool answers as any other does.
func (e *entry) refuseInFull(ctx context.Context, v *settled, args []byte, problems []Problem) error {
	if !e.binding.OwnInput {
		if err := e.run(ctx, v, args, nil); err != nil {
			return err
		}
	}
	return e.refuse(ctx, problems)
}

func (e *entry) approve(ctx context.Context, v *settled, args, normal []byte) (err error) {
	// Nobody is asked about a call that the Go types would refuse.
	if err := e.run(ctx, v, args, nil); err != nil {
		return err
	}
	if e.owner.approver == nil {
		return fmt.Errorf("%w: %s needs approval, and the application has no approver", ErrDenied, e.Name)
	}
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("%w: %w", ErrDenied, e.owner.panicked(ctx, e.Name, v))
		}
	}()
	switch approved, err := e.owner.approver(ctx, Approval{e.Name, e.Title, v.description, bytes.Clone(normal), routedFrom(ctx, e.Name)}); {
	case err != nil:
		return redactError(ctx, fmt.Errorf("%w: %w", ErrDenied, err))
	case !approved:
		return ErrDenied
	}
	return ctx.Err()
}

// runInTime runs the function within its timeout. One that ignores its context
// is left to end by itself.
func (e *entry) runInTime(ctx context.Context, v *settled, args []byte) (Result, error) {
	if !e.life.enter() {
		return Result{}, unknownTool(e.Name)
	}
	if e.Timeout == 0 {
		defer e.leave()
		var res Result
		err := e.run(ctx, v, args, &res)
		return res, err
	}
	timed, cancel := context.WithTimeout(ctx, e.Timeout)
	defer cancel()
	done := make(chan Outcome, 1)
	go func(args []byte) {
		outcome := Outcome{Err: ErrPanic} // in case the function calls runtime.Goexit
		defer func() { done <- outcome }()
		defer e.leave()
		outcome.Err = e.run(timed, v, args, &outcome.Result)
		if timed.Err() != nil {
			outcome = Outcome{Err: e.stopped(ctx)} // what it returned may be half an answer
		}
	}(bytes.Clone(args))
	select {
	case outcome := <-done:
		return outcome.Result, outcome.Err
	case <-timed.Done():
		return Result{}, e.stopped(ctx)
	}
}

// stopped says why a function with a timeout was told to stop.
func (e *entry) stopped(caller context.Context) error {
	if err := caller.Err(); err != nil {
		return err
	}
	return fmt.Errorf("%w after %v, and may have taken effect all the same: %w", ErrTimeout, e.Timeout, context.DeadlineExceeded)
}

// validArguments returns args repaired and with their defaults, if they are valid for this caller.
func (e *entry) validArguments(ctx context.Context, args []byte) (normal []byte, ok bool) {
	v := e.viewFor(ctx, false)
	if v == nil || len(args) > e.owner.limits.ArgumentBytes {
		return nil, false
	}
	s := engine.Open()
	defer s.Close()
	normal, problems := v.normalize(ctx, s, args)
	return bytes.Clone(normal), problems == nil
}
