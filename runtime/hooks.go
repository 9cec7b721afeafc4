package runtime

import (
	"cmp"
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

type boundHook struct {
	run    Hook
	guards bool // it is a prepare hook
}

func bind(hooks []Hook, guards bool) []boundHook {
	bound := make([]boundHook, len(hooks))
	for i, h := range hooks {
		bound[i] = boundHook{h, guards}
	}
	return bound
}

// viewFor returns the tool as this call must meet it, or nil if it is hidden.
// Descriptions are kept only if worded is set.
func (e *entry) viewFor(ctx context.Context, worded bool) *settled {
	v := e.start.Load()
	if len(e.hooks) > 0 {
		if v = e.runHooks(ctx, v, worded); v == nil {
			return nil
		}
	}
	return v.settle()
}

// listedView is viewFor for a listing, which needs no rules for an unchanged tool.
func (e *entry) listedView(ctx context.Context) *settled {
	v := e.runHooks(ctx, e.start.Load(), true)
	switch v {
	case nil:
		return nil
	case e.base:
		return e.listed
	}
	return v.settle()
}

func (e *entry) runHooks(ctx context.Context, v *view, worded bool) *view {
	for _, h := range e.hooks {
		next, err := e.runHook(ctx, h.run, v, worded)
		switch {
		case err == nil:
			v = next
		case errors.Is(err, ErrHidden):
			return nil
		case h.guards:
			e.owner.log().ErrorContext(ctx, "prepare hook failed; the tool is hidden", "tool", e.Name, "error", redactHookError(ctx, err))
			return nil
		default:
			e.owner.log().WarnContext(ctx, "override hook failed; its edits are dropped", "tool", e.Name, "error", redactHookError(ctx, err))
		}
	}
	return v
}

func (e *entry) runHook(ctx context.Context, h Hook, v *view, worded bool) (next *view, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	s := &Spec{view: v, ctx: ctx, worded: worded}
	s.edits = s.room[:0]
	if err := cmp.Or(h(ctx, s), s.err); err != nil || len(s.edits) == 0 {
		return v, err
	}
	return e.owner.derive(v, s.edits)
}
