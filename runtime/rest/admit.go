package rest

import (
	"context"
	"errors"
	"net/http"

	"github.com/toolgen/toolgen/internal/origin"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// admit decides whether a request may go on, and returns the context for it.
func (h *handler) admit(r *http.Request) (context.Context, error) {
	if h.CrossOrigin.Check(r) != nil {
		return nil, web.Refuse(http.StatusForbidden, "cross_origin", "a page of another origin may not make calls, unless Options.CrossOrigin trusts it")
	}
	ctx := r.Context()
	if h.Authenticate != nil {
		run, err := web.Caller(h.Authenticate, r)
		if err != nil {
			return nil, h.turnAway(ctx, err)
		}
		ctx = runtime.WithRun(ctx, run)
	} else if origin.CheckRebinding(r, h.hosts) != nil {
		return nil, web.Refuse(http.StatusForbidden, "foreign_host",
			"this server listens on loopback and was called by another name; to allow that, set Options.Authenticate or name the host in Options.Info.ServerURL")
	}
	if h.Context != nil {
		ctx = h.Context(ctx, r)
	}
	return ctx, nil
}

func (h *handler) turnAway(ctx context.Context, err error) error {
	if chosen := chosenStatus(err); chosen != nil {
		return web.Refuse(chosen.Status, "unauthorized", "%v", chosen)
	}
	h.reg.Logger().InfoContext(ctx, "request was not authenticated", "error", err)
	return web.Refuse(http.StatusUnauthorized, "unauthorized", "the request has no valid credentials")
}

func chosenStatus(err error) *StatusError {
	if chosen, ok := errors.AsType[*StatusError](err); ok && chosen.Status >= 400 && chosen.Status <= 599 {
		return chosen
	}
	return nil
}

func problemOf(err error) *web.Problem {
	p := web.ProblemOf(err)
	if chosen := chosenStatus(err); chosen != nil {
		p.Status = chosen.Status
	}
	return p
}
