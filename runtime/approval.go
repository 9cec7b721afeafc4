package runtime

import (
	"bytes"
	"context"
	"fmt"
)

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
