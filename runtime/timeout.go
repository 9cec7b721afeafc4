package runtime

import (
	"context"
	"fmt"
)

// runSupervised is [call.run] for a tool that may have a timeout, or a Close that must wait for the call.
func (c *call) runSupervised(ctx context.Context, res *Result) error {
	// A function with a timeout may outlive this call, and so must not read the caller's buffer.
	if c.entry.Timeout != 0 && c.decoded == nil {
		if err := c.decode(ctx); err != nil {
			return err
		}
	}
	if !c.entry.beginCall() {
		return unknownTool(c.entry.Name) // it has been removed meanwhile
	}
	if c.entry.Timeout == 0 {
		defer c.entry.endCall()
		return c.run(ctx, res)
	}
	outcome := runWithTimeout(ctx, *c)
	*res = outcome.Result
	return outcome.Err
}

// runWithTimeout runs c on a goroutine of its own. A function that ignores its context is left to end by itself.
func runWithTimeout(ctx context.Context, c call) Outcome {
	timed, cancel := context.WithTimeout(ctx, c.entry.Timeout)
	defer cancel()
	done := make(chan Outcome, 1)
	go func() {
		outcome := Outcome{Err: ErrPanic} // in case the function calls runtime.Goexit
		defer func() {
			if v := recover(); v != nil {
				outcome.Err = c.panicked(timed, v)
			}
			done <- outcome
		}()
		defer c.entry.endCall()
		outcome.Err = c.run(timed, &outcome.Result)
	}()
	select {
	case outcome := <-done:
		if timed.Err() == nil { // otherwise what it returned may be half an answer
			return outcome
		}
	case <-timed.Done():
	}
	if err := ctx.Err(); err != nil {
		return Outcome{Err: err}
	}
	err := fmt.Errorf("%w after %v, and may have taken effect all the same: %w", ErrTimeout, c.entry.Timeout, context.DeadlineExceeded)
	return Outcome{Err: err}
}
