package mcpserver

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// A session is an HTTP session of the protocols before 2026-07-28. Its idle time
// is kept here because the SDK does not see direct calls.
type session struct {
	*mcp.ServerSession
	owner string
	calls inFlight

	mu      sync.Mutex
	open    int // requests
	idle    *time.Timer
	timeout time.Duration
}

// recordSessions is middleware that gives each new session to the user who opened it.
func (h *handler) recordSessions(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		opened, _ := req.GetSession().(*mcp.ServerSession)
		if method != "initialize" || opened.ID() == "" {
			return next(ctx, method, req)
		}
		// The SDK's context keeps the values of the opening request, even once that has ended.
		if ctx.Value(openerKey{}) == h {
			s := &session{ServerSession: opened, owner: ownerOf(runtime.RunFrom(ctx)), timeout: h.options.SessionTimeout}
			s.mu.Lock()
			if _, repeated := h.sessions.LoadOrStore(s.ID(), s); !repeated {
				s.idle = time.AfterFunc(s.timeout, func() { _ = s.Close() })
				go h.forgetWhenClosed(s)
			}
			s.mu.Unlock()
		}
		return next(ctx, method, req)
	}
}

// openerKey marks a context as one from the handler that is its value.
type openerKey struct{}

func (h *handler) forgetWhenClosed(s *session) {
	_ = s.Wait() // how it ended is of no use to anyone
	h.sessions.Delete(s.ID())
	s.enter() // and never leave, so that the timer lets go of it
	s.calls.cancelAll()
}

// sessionOf returns nil both if there is no such session and if it is another user's.
func (h *handler) sessionOf(id string, run *runtime.Run) *session {
	if found, ok := h.sessions.Load(id); ok && found.(*session).owner == ownerOf(run) {
		return found.(*session)
	}
	return nil
}

func (s *session) enter() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open++
	s.idle.Stop()
}

func (s *session) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open--; s.open == 0 {
		s.idle.Reset(s.timeout)
	}
}
