package runtime

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// An Approver decides whether a call of a confirm tool may run. It returns
// [ErrPending] to decide later. Any other error denies the call.
type Approver func(ctx context.Context, a Approval) (approved bool, err error)

// An Approval is a call that waits for a decision.
type Approval struct {
	// ID is the [Request.ID] of the call: the model's name for it, or "" if it has none.
	ID          string
	Tool        string
	Title       string
	Description string
	// Arguments are what the function will get: repaired, with defaults, and valid.
	Arguments json.RawMessage
	// Via is the tool that the caller named, such as call_tool, if that passed the call on by a [Route].
	Via string
}

// approve asks the registry's approver, unless the call has been approved already. via is for [Approval.Via].
func (c *call) approve(ctx context.Context, sent submission, via string) (err error) {
	e := c.entry
	if sent.resumes(e) {
		return sent.grant.use(c.effectDigest())
	}
	if e.registry.approver == nil {
		return fmt.Errorf("%w: %s needs approval, and the application has no approver", ErrDenied, e.Name)
	}
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("%w: %w", ErrDenied, e.registry.panicked(ctx, e.Name, v))
		}
	}()
	approved, err := e.registry.approver(ctx, Approval{
		ID: sent.id, Tool: e.Name, Title: e.Title, Description: c.tool.description,
		Arguments: bytes.Clone(c.normalized), Via: via,
	})
	switch {
	case errors.Is(err, ErrPending):
		return c.suspend(ctx, sent, via)
	case err != nil:
		return redactError(ctx, fmt.Errorf("%w: %w", ErrDenied, err))
	case !approved:
		return ErrDenied
	case e.Remote && e.isOutdated():
		return errCallChanged
	}
	return ctx.Err()
}

// effectDigest stands for what an approval is given to: the tool, and each value that its function gets from the arguments.
func (c *call) effectDigest() string {
	return digest(c.entry.Name, c.entry.Instance, c.tool.impliedEffect(), jsontext.View(c.normalized))
}

// impliedEffect stands for what decides the effect of a call, and does not show in its normalized arguments.
func (t *compiledTool) impliedEffect() string {
	t.impliedOnce.Do(func() {
		switch e := t.entry; {
		case e.Remote:
			t.implied = e.remoteMeaning()
		case !e.binding.AuthoredInputSchema:
			input, _ := jsontree.Parse(t.inputText) // it was checked when the tool was registered
			t.implied = nestedDefaults(input)
		}
	})
	return t.implied
}

// A grant lets one call run without asking the approver. [Registry.Approve] makes it.
type grant struct {
	tool   string
	effect string // the effectDigest of the call that was approved
	used   atomic.Bool
}

var (
	errCallChanged = fmt.Errorf("%w: the tool or its defaults have changed, so it might not do what was approved; "+
		"it did not run, and may be sent again", ErrDenied)
	errGrantUsed = fmt.Errorf("%w a second time: its first attempt used the approval, and may have taken effect", ErrDenied)
)

// use spends the grant on a call. Middleware that retries comes here twice.
func (g *grant) use(effect string) error {
	if effect != g.effect {
		return errCallChanged
	}
	if g.used.Swap(true) {
		return errGrantUsed
	}
	return nil
}
