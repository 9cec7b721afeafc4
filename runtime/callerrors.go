package runtime

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/suggest"
)

const maxSuggestions = 3

// noSuchTool is the error for a tool that is unknown or hidden, which it does not
// tell apart. It suggests the nearest names among those that this caller may see.
func (r *Registry) noSuchTool(ctx context.Context, name string) error {
	near := r.originOf(ctx, name).asked.nearNames(ctx, name)
	err := unknownTool(Redact(ctx, name))
	if len(near) > 0 {
		for i, candidate := range near {
			near[i] = strconv.Quote(candidate)
		}
		err = fmt.Errorf("%w; did you mean %s?", err, strings.Join(near, " or "))
	}
	return redactError(ctx, err)
}

// nearNames returns the names most like name, among the tools that this caller may see.
func (r *Registry) nearNames(ctx context.Context, name string) []string {
	visible := func(candidate string) bool {
		e := r.find(candidate)
		return e != nil && candidate != name && ctx.Err() == nil && e.listingFor(ctx) != nil
	}
	near := r.Catalog().names().Nearest(name, maxSuggestions, visible)
	if r.layer == nil {
		return near
	}
	// The layers' own tools are not in the catalog, so they compete with its best.
	for outer := r; outer.layer != nil; outer = outer.inner {
		for _, e := range outer.layer.entries {
			if !slices.Contains(near, e.Name) {
				near = append(near, e.Name)
			}
		}
	}
	return suggest.NewIndex(near).Nearest(name, maxSuggestions, visible)
}

// refuse returns the error for arguments that have problems.
func (e *toolEntry) refuse(ctx context.Context, problems []Problem) error {
	if interrupted(ctx, problems) {
		return ctx.Err()
	}
	for i, p := range problems {
		problems[i] = Problem{Path: redactValues(ctx, p.Path), Message: redactValues(ctx, p.Message)}
	}
	return &ArgumentError{Tool: e.Name, Problems: problems, Capped: len(problems) >= e.registry.limits.Problems}
}

// interrupted reports whether a check was given up because ctx has ended.
func interrupted(ctx context.Context, problems []Problem) bool {
	return ctx.Err() != nil && problems[len(problems)-1].Message == ctx.Err().Error()
}

// failure returns the error for arguments that cannot be decoded, a function that failed, or a result that cannot be encoded.
func (e *toolEntry) failure(ctx context.Context, err error) error {
	if invalid, ok := errors.AsType[*engine.InputError](err); ok {
		return e.refuse(ctx, invalid.Problems)
	}
	if invalid, ok := errors.AsType[*engine.ResultError](err); ok {
		return e.invalidResult(ctx, invalid.Problems)
	}
	err = withRedactedBlocks(ctx, err)
	return &ToolError{Tool: e.Name, Err: err, text: Redact(ctx, err.Error())}
}

// invalidResult logs the problems of a result, and returns [ErrInvalidResult].
func (e *toolEntry) invalidResult(ctx context.Context, problems []Problem) error {
	if callerOf(ctx).hasCredentials() {
		dropTruncatedValues(problems)
	}
	why := Redact(ctx, engine.Describe(problems, "; "))
	e.registry.Logger().ErrorContext(ctx, "tool returned an invalid result", "tool", e.Name, "problems", why)
	return fmt.Errorf("%w: %s", ErrInvalidResult, why)
}

// catchPanic is to be deferred. It turns a panic into [ErrPanic].
func (s *registryState) catchPanic(ctx context.Context, tool string, err *error) {
	if v := recover(); v != nil {
		*err = s.panicked(ctx, tool, v)
	}
}

// panicked logs a recovered panic, and returns [ErrPanic].
func (s *registryState) panicked(ctx context.Context, tool string, value any) error {
	s.Logger().ErrorContext(ctx, "tool panicked", "tool", tool, "panic", Redact(ctx, fmt.Sprint(value)), "stack", string(debug.Stack()))
	return ErrPanic
}
