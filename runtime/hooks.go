package runtime

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

// A Hook narrows a tool for one request. It runs on a fresh [Spec] at every
// listing and every call, before any cached result is given, and may return
// [ErrHidden].
//
// An override hook is for live limits, choices and wording: if it fails or
// panics, its edits are dropped. A prepare hook is for who may see and do what:
// if it fails or panics, the tool is hidden.
type Hook func(ctx context.Context, s *Spec) error

// listingFor returns what this caller is shown of the tool, or nil if it is hidden.
func (e *toolEntry) listingFor(ctx context.Context) *listing {
	if t := e.runHooks(ctx, true); t != nil {
		return t.listing()
	}
	return nil
}

// runHooks returns the tool with its hooks' edits, or nil if it is hidden. Unless
// keepsDescriptions is set, edits of descriptions are skipped, which saves time.
func (e *toolEntry) runHooks(ctx context.Context, keepsDescriptions bool) *editedTool {
	t := e.withDynamicFields.Load()
	for i, h := range e.hooks {
		next, err := runHook(ctx, h, t, keepsDescriptions)
		switch {
		case err == nil:
			t = next
		case errors.Is(err, ErrHidden):
			return nil
		case i >= e.firstPrepare:
			e.registry.Logger().ErrorContext(ctx, "prepare hook failed; the tool is hidden", "tool", e.Name, "error", redactHookError(ctx, err))
			return nil
		default:
			e.registry.Logger().WarnContext(ctx, "override hook failed; its edits are dropped", "tool", e.Name, "error", redactHookError(ctx, err))
		}
	}
	return t
}

func runHook(ctx context.Context, h Hook, t *editedTool, keepsDescriptions bool) (next *editedTool, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	s := &Spec{tool: t, ctx: ctx, keepsDescriptions: keepsDescriptions}
	s.edits = s.buffer[:0]
	if err := h(ctx, s); err != nil {
		return nil, err
	}
	if s.err != nil || len(s.edits) == 0 {
		return t, s.err
	}
	return t.applyCached(s.edits)
}
