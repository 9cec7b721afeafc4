package runtime

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
)

// Invalid returns the error with which a check function refuses the argument at path,
// a JSON pointer such as "/end". [errors.Join] refuses several at once.
func Invalid(path, message string) error {
	if path != "" && !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	return &invalidError{Problem{Path: path, Message: message}}
}

type invalidError struct{ problem Problem }

func (e *invalidError) Error() string {
	if e.problem.Path == "" {
		return e.problem.Message
	}
	return e.problem.Path + ": " + e.problem.Message
}

// runChecks runs the tool's check functions and then its confirm functions. They are the
// tool's own code, so its Close waits for them, and its timeout ends their context.
func (c *call) runChecks(ctx context.Context) (needsApproval bool, err error) {
	e := c.entry
	if !e.beginCall() {
		return false, unknownTool(e.Name) // it has been removed meanwhile
	}
	defer e.endCall()
	timed := ctx
	if e.Timeout != 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeout(ctx, e.Timeout)
		defer cancel()
	}

	err = c.check(timed)
	if err == nil {
		needsApproval, err = c.needsApproval(timed)
	}

	// A function that was told to stop may have answered without looking.
	switch {
	case timed.Err() == nil:
		return needsApproval, err
	case ctx.Err() != nil:
		return false, ctx.Err()
	}
	return false, fmt.Errorf("%w after %v of checking its arguments, and did not run: %w", ErrTimeout, e.Timeout, timed.Err())
}

// check returns the refusal of the first check function that has one.
func (c *call) check(ctx context.Context) error {
	e := c.entry
	var err error
	if e.binding.Function.HasCheck() {
		var problems []Problem
		problems, err = c.tool.plan.Check(ctx, c.args)
		if problems != nil {
			return e.refuse(ctx, problems)
		}
	}
	if err == nil && e.Check != nil {
		err = e.Check(ctx, bytes.Clone(c.normalized))
	}
	if err == nil {
		return nil
	}
	problems := problemsOf(err)
	problems = problems[:min(len(problems), e.registry.limits.Problems)]
	for i, p := range problems {
		problems[i].Message = Redact(ctx, p.Message) // it may quote a URL or a header, as a function's error may
	}
	return e.refuse(ctx, problems)
}

func (c *call) needsApproval(ctx context.Context) (bool, error) {
	e := c.entry
	if e.alwaysConfirms {
		return true, nil
	}
	if e.binding.Function.HasConfirm() {
		needed, problems := c.tool.plan.Confirm(ctx, c.args)
		if problems != nil {
			return false, e.refuse(ctx, problems)
		}
		if needed {
			return true, nil
		}
	}
	return e.ConfirmIf != nil && e.ConfirmIf(ctx, bytes.Clone(c.normalized)), nil
}

// problemsOf returns a check's error as one or more problems, and loses none of its text.
func problemsOf(err error) []Problem {
	text := err.Error()
	switch err := err.(type) { //nolint:errorlint // each level of wrapping is read by itself
	case *invalidError:
		return []Problem{err.problem}
	case interface{ Unwrap() []error }:
		joined := errors.Join(err.Unwrap()...)
		if joined == nil || joined.Error() != text {
			break // it has words of its own
		}
		var problems []Problem
		for _, part := range err.Unwrap() {
			if part != nil {
				problems = append(problems, problemsOf(part)...)
			}
		}
		return problems
	case interface{ Unwrap() error }:
		inner := err.Unwrap()
		if inner == nil || !strings.HasSuffix(text, inner.Error()) {
			break
		}
		prefix := strings.TrimSuffix(text, inner.Error())
		problems := problemsOf(inner)
		for i := range problems {
			problems[i].Message = prefix + problems[i].Message
		}
		return problems
	}
	if invalid, ok := errors.AsType[*invalidError](err); ok {
		message := strings.Replace(text, invalid.Error(), invalid.problem.Message, 1)
		return []Problem{{Path: invalid.problem.Path, Message: message}}
	}
	return []Problem{{Message: text}}
}
