package runtime

import (
	"context"
	"fmt"

	"github.com/toolgen/toolgen/internal/engine"
)

// Call runs the tool called name with args, a JSON object. args is not kept.
func (r *Registry) Call(ctx context.Context, name string, args []byte) (res Result, err error) {
	if r.handler != nil {
		return r.Do(ctx, Request{Name: name, Arguments: args}) // through middleware and layers, to r.call
	}
	err = r.call(ctx, name, args, nil, &res)
	return res, err
}

// A call is the state of one call, which its steps fill in.
type call struct {
	entry  *toolEntry
	tool   *compiledTool // as this caller's hooks left it
	caller *Caller
	args   []byte

	injected []any // the values of the parameters marked inject
	// normalized is args after repairs and defaults, in canonical form. It lies in a buffer of normalizer.
	normalized []byte
	normalizer *engine.Session
	// decoded is nil unless the arguments had to be decoded ahead of the run.
	decoded engine.Decoded
	runner  *engine.Session // set during run, and after a panic there
}

// call takes a call through its steps. Here and in the steps, res is a
// parameter because a Result is too large to be returned cheaply. sent may be nil if it would say no more than name and args.
func (r *Registry) call(ctx context.Context, name string, args []byte, sent *submission, res *Result) (err error) {
	// This comes first, or an ended context would tell a hidden tool from an unknown one.
	if err := ctx.Err(); err != nil {
		return err
	}

	// Find the tool, and apply its hooks.
	e := r.find(name)
	if e == nil {
		return r.noSuchTool(ctx, name)
	}
	edited := e.withDynamicFields.Load()
	if len(e.hooks) > 0 {
		keepsDescriptions := e.Confirm // during a call, only an approver reads them
		edited = e.runHooks(ctx, keepsDescriptions)
	}
	tool := edited.compile()
	if tool == nil {
		return r.noSuchTool(ctx, name) // it is hidden
	}
	if len(e.hooks) > 0 && ctx.Err() != nil {
		return ctx.Err() // a canceled override hook's edits are dropped, so going on would skip its limits
	}

	var c call
	c.entry, c.tool, c.caller, c.args = e, tool, callerOf(ctx), args
	defer func() {
		if v := recover(); v != nil {
			err = c.panicked(ctx, v)
			c.normalizer = nil // it may be in any state, and must not be reused
		}
		if err != nil {
			*res = Result{}
			redactRefusal(ctx, c.args, err)
		}
		if c.normalizer != nil {
			c.normalizer.Close()
		}
	}()
	if len(args) > r.limits.ArgumentBytes {
		message := fmt.Sprintf("the arguments take %d bytes, and the limit is %d", len(args), r.limits.ArgumentBytes)
		return e.refuse(ctx, []Problem{{Message: message}})
	}
	for _, find := range e.binding.Injected {
		value, err := find(ctx)
		if err != nil {
			return err
		}
		c.injected = append(c.injected, value)
	}

	// Decoding validates the arguments. They are needed as validated text too for a
	// cache key, for an approver or a Tool.Check, and where the schema says more than the decoder can check.
	cached := e.isCachedFor(c.caller)
	resumes := sent.resumes(e)
	needsText := cached || e.Confirm || resumes || e.Check != nil || e.binding.AuthoredInputSchema || tool.inputRechecks != nil
	if needsText {
		if err := c.normalize(ctx); err != nil {
			return err
		}
	}

	// Run the author's check and confirm functions.
	needsApproval := e.alwaysConfirms
	if e.hasChecks {
		needsApproval, err = c.runChecks(ctx)
		if err != nil {
			return err
		}
	}

	// Ask for approval, but only of arguments that can be decoded. A call that
	// resumes is held to what was approved, even if it would no longer need approval.
	if needsApproval || resumes {
		if err := c.decode(ctx); err != nil {
			return err
		}
		if err := c.approve(ctx, sent.or(name, args), r.originOf(ctx, name).via); err != nil {
			return err
		}
	}

	// Decode, run the function and encode its result, or take the result from the cache.
	switch {
	case cached:
		err = c.runCached(ctx, res)
	case e.Timeout != 0 || e.lifetime != nil:
		err = c.runSupervised(ctx, res)
	default:
		err = c.run(ctx, res)
	}
	if err != nil {
		return err
	}
	res.tool = e

	// Check what the encoder could not, and redact.
	if tool.checksResult {
		if err := tool.checkResult(ctx, res.JSON); err != nil {
			return err
		}
	}
	if c.caller.hasCredentials() {
		return tool.redactResult(ctx, res)
	}
	return nil
}

// normalize validates the arguments by the schema alone, and sets c.normalized.
func (c *call) normalize(ctx context.Context) error {
	var problems []Problem
	c.normalizer = engine.Open()
	c.normalized, problems = c.tool.normalize(ctx, c.normalizer, c.args)
	authored := c.entry.binding.AuthoredInputSchema
	if problems == nil {
		if authored {
			c.args = c.normalized // the decoder does not follow such a schema, so it could not repair them
		}
		return nil
	}
	// Refuse with the decoder's problems if it has any, as an uncached call would, and otherwise with the schema's.
	if !authored {
		if err := c.decode(ctx); err != nil {
			return err
		}
	}
	return c.entry.refuse(ctx, problems)
}

// decode reads the arguments into the function's parameters ahead of the run, and validates them as it goes.
func (c *call) decode(ctx context.Context) error {
	decoded, problems := c.tool.plan.Decode(ctx, c.args)
	if problems != nil {
		return c.entry.refuse(ctx, problems)
	}
	c.decoded = decoded
	return nil
}

// run decodes the arguments, unless that is done, calls the function, and encodes its result.
func (c *call) run(ctx context.Context, res *Result) (err error) {
	session := engine.Open()
	c.runner = session
	res.JSON, err = session.Run(ctx, &c.tool.plan, c.args, c.decoded)
	if marks := session.Marks(); len(marks) > 0 && err == nil {
		err = res.applyMarks(marks)
	}
	c.runner = nil
	session.Close() // not deferred: a session that a panic has left in any state must not be reused
	if err != nil {
		return c.entry.failure(ctx, err)
	}
	return nil
}

// panicked returns the error for a panic in one of the call's steps.
func (c *call) panicked(ctx context.Context, value any) error {
	err := c.entry.registry.panicked(ctx, c.entry.Name, value)
	if c.runner != nil && c.runner.Encoding() {
		return fmt.Errorf("%w: writing it failed unexpectedly", ErrInvalidResult)
	}
	return err
}
