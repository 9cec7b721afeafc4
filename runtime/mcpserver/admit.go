package mcpserver

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// admit returns the context in which to serve r. If r is refused, it answers it and returns nil.
func (h *handler) admit(w http.ResponseWriter, r *http.Request) context.Context {
	ctx, err := h.identify(r)
	if err == nil {
		return ctx
	}
	problem := web.ProblemOf(err)
	if missing, ok := errors.AsType[*ScopeError](err); ok {
		w.Header().Set(challengeHeader, h.resource.challenge(insufficientScope, missing.Scopes))
		problem = web.Refuse(http.StatusForbidden, insufficientScope, "%v", missing)
	} else if problem.Status == http.StatusUnauthorized && h.resource != nil {
		w.Header().Set(challengeHeader, h.resource.tokenChallenge(r))
	}
	problem.Write(w)
	return nil
}

// identify checks where r comes from, then its token, and then finds its Run. The error is a *web.Problem or a *ScopeError.
func (h *handler) identify(r *http.Request) (context.Context, error) {
	if _, problem := h.originGuard.Check(r); problem != nil {
		return nil, problem
	}
	authenticate := h.options.Authenticate
	if h.resource != nil && h.resource.Verify != nil {
		verified, problem := h.resource.verify(r)
		if problem != nil {
			return nil, problem
		}
		r = verified
		if missing := h.resource.checkScopes(r.Context(), nil); missing != nil {
			return nil, missing
		}
		if authenticate == nil {
			r = r.WithContext(runtime.WithRun(r.Context(), runOfToken(r)))
		}
	}

	guard := web.Guard{Context: h.options.Context, Logger: h.reg.Logger(), LogLevel: slog.LevelDebug}
	var missing *ScopeError
	if authenticate != nil {
		guard.Authenticate = func(r *http.Request) (*runtime.Run, error) {
			run, err := authenticate(r)
			missing, _ = errors.AsType[*ScopeError](err)
			return run, err
		}
	}
	ctx, problem := guard.Check(r)
	switch {
	case missing != nil:
		return nil, missing
	case problem != nil:
		return nil, problem
	}
	return ctx, nil
}
