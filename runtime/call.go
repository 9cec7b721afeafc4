package runtime

import (
	"bytes"
	"context"
	"fmt"

	"github.com/toolgen/toolgen/internal/engine"
)

// Call runs the tool called name with args, a JSON object. args is not kept.
func (r *Registry) Call(ctx context.Context, name string, args []byte) (res Result, err error) {
	if r.handler != nil {
		return r.Do(ctx, Request{Name: name, Arguments: args}) // through middleware and layers, to r.call
	}
	err = r.call(ctx, name, args, &res)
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
	// decoded holds the function's parameters, from decode until the end of run.
	decoded *engine.Session
}

// call takes a call through its steps. Here and in the steps, res is a
// parameter because a Result is too large to be returned cheaply.
func (r *Registry) call(ctx context.Context, name string, args []byte, res *Result) (err error) {
	// This comes first, or an ended context would tell a hidden tool from an unknown one.
	if err := ctx.Err(); err != nil {
		return err
	}

	// Find the tool, and apply its hooks.
	e := r.find(name)
	if e == nil {
		return r.noSuchTool(ctx, name)
	}
	tool := e.compiledFor(ctx)
	if tool == nil {
		return r.noSuchTool(ctx, name) // it is hidden
	}
	if len(e.hooks) > 0 && ctx.Err() != nil {
		return ctx.Err() // an override hook that was interrupted has set no limits
	}

	var c call
	c.entry, c.tool, c.caller, c.args = e, tool, callerOf(ctx), args
	defer func() {
		if v := recover(); v != nil {
			err = c.panicked(ctx, v)
		} else if c.normalizer != nil {
			c.normalizer.Close()
		}
		if err != nil {
			*res = Result{}
			redactRefusal(ctx, args, err)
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

	// Validate. For most tools, decoding does that. The arguments are needed as text too
	// for a cache key, for an approver, and where the schema says more than the decoder can check.
	cached := e.isCachedFor(c.caller)
	if cached || e.Confirm || e.binding.OwnInput || tool.inputRechecks != nil {
		if err := c.normalize(ctx); err != nil {
			return err
		}
	}
	// A cache hit needs no Go values, so a cached tool decodes only on a miss, unless it must be approved.
	if !cached || e.Confirm {
		if err := c.decode(ctx); err != nil {
			return err
		}
	}

	if e.Confirm {
		if err := c.approve(ctx, r.originOf(ctx, name).via); err != nil {
			return err
		}
	}

	// Run the function and encode its result, or take the result from the cache.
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
	ownSchema := c.entry.binding.OwnInput
	if problems == nil {
		if ownSchema {
			c.args = c.normalized // the decoder does not follow such a schema, so it could not repair them
		}
		return nil
	}
	// The Go types may find more, and a refusal lists the same problems whether or not the tool is cached.
	if !ownSchema {
		if err := c.decode(ctx); err != nil {
			return err
		}
	}
	return c.entry.refuse(ctx, problems)
}

// decode reads the arguments into the function's parameters, and validates them as it goes.
func (c *call) decode(ctx context.Context) error {
	session := engine.Open()
	if problems := session.Decode(ctx, c.entry.binding, c.args, c.tool.decoding, &c.entry.decoding); problems != nil {
		session.Close()
		return c.entry.refuse(ctx, problems)
	}
	c.decoded = session
	return nil
}

// approve asks the registry's approver. via is for [Approval.Via].
func (c *call) approve(ctx context.Context, via string) (err error) {
	e := c.entry
	if e.registry.approver == nil {
		return fmt.Errorf("%w: %s needs approval, and the application has no approver", ErrDenied, e.Name)
	}
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("%w: %w", ErrDenied, e.registry.panicked(ctx, e.Name, v))
		}
	}()
	approved, err := e.registry.approver(ctx, Approval{
		Tool: e.Name, Title: e.Title, Description: c.tool.description,
		Arguments: bytes.Clone(c.normalized), Via: via,
	})
	if err != nil {
		return redactError(ctx, fmt.Errorf("%w: %w", ErrDenied, err))
	}
	if !approved {
		return ErrDenied
	}
	return ctx.Err()
}

// run calls the function with the decoded parameters, and encodes its result.
func (c *call) run(ctx context.Context, res *Result) error {
	text, err := c.decoded.Run(ctx, c.entry.binding, c.tool.encoding)
	marks := c.decoded.Marks()
	c.decoded.Close() // not deferred: a session that a panic has left in any state must not be reused
	c.decoded = nil
	if err != nil {
		return c.entry.failure(ctx, err)
	}
	res.JSON = text
	if marks != nil {
		res.marks = marksIn(text, marks)
	}
	return nil
}

// panicked returns the error for a panic in one of the call's steps.
func (c *call) panicked(ctx context.Context, value any) error {
	err := c.entry.registry.panicked(ctx, c.entry.Name, value)
	if c.decoded != nil && c.decoded.Encoding() {
		return fmt.Errorf("%w: writing it failed unexpectedly", ErrInvalidResult)
	}
	return err
}
