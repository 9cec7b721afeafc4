package web

import (
	"context"
	"net/http"
	"sync"
)

// Shutdowns tells a handler's requests when their server begins to shut down, which does not end their contexts.
// The zero value is ready for use.
type Shutdowns struct {
	byServer sync.Map // *http.Server -> context.Context
}

// Of returns a context that ends when the server of ctx's request shuts down, or never if there is no such server.
func (s *Shutdowns) Of(ctx context.Context) context.Context {
	server, ok := ctx.Value(http.ServerContextKey).(*http.Server)
	if !ok {
		return context.Background()
	}
	fresh, shutDown := context.WithCancel(context.Background())
	running, known := s.byServer.LoadOrStore(server, fresh)
	if known {
		shutDown()
	} else {
		server.RegisterOnShutdown(shutDown)
	}
	return running.(context.Context)
}
