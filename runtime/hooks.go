package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/maypok86/otter/v2"

	"github.com/toolgen/toolgen/internal/jsontext"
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
			e.owner.log().ErrorContext(ctx, "prepare hook failed; the tool is hidden", "tool", e.Name, "error", Redact(ctx, err.Error()))
			return nil
		default:
			e.owner.log().WarnContext(ctx, "override hook failed; its edits are dropped", "tool", e.Name, "error", Redact(ctx, err.Error()))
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

// Hooks mostly repeat themselves, so the view that a list of edits leads to is kept.
type (
	derivation struct {
		from  *view
		edits string
	}
	derived struct {
		derivation
		view *view
		err  error
	}
)

// maxViewBytes bounds the views kept, by the length of their schemas and
// edits. Trees and rules take some thirty times that.
const maxViewBytes = 2 << 20

func newViewCache() *otter.Cache[derivation, *derived] {
	return otter.Must(&otter.Options[derivation, *derived]{
		MaximumWeight: maxViewBytes,
		Executor:      atOnce,
		Weigher: func(k derivation, _ *derived) uint32 {
			base := k.from.entry.base
			return uint32(min(len(k.edits)+len(base.inputText)+len(base.outputText), maxViewBytes/4))
		},
	})
}

func (s *shared) derive(from *view, edits []byte) (*view, error) {
	key := derivation{from, jsontext.View(edits)}
	d := from.usual.Load()
	if d == nil || d.edits != key.edits {
		var ok bool
		if d, ok = s.views().GetIfPresent(key); !ok {
			d = &derived{derivation: derivation{from, strings.Clone(key.edits)}}
			d.view, d.err = from.edited(d.edits)
			s.views().Set(d.derivation, d)
			from.usual.Store(d)
		}
	}
	return d.view, d.err
}

// dropViews lets go of the views that would keep removed tools, and their state, alive.
func (s *shared) dropViews(removed []*entry) {
	hooked := map[*entry]bool{}
	for _, e := range removed {
		if len(e.hooks) > 0 {
			hooked[e] = true
		}
	}
	if len(hooked) == 0 {
		return
	}
	for key := range s.views().Keys() {
		if hooked[key.from.entry] {
			s.views().Invalidate(key)
		}
	}
}
