package mcpserver

import (
	"context"
	"sync"
)

// inFlight holds a session's direct requests, for its client to cancel.
type inFlight struct {
	mu      sync.Mutex
	cancels map[string]*context.CancelFunc
}

func (f *inFlight) begin(ctx context.Context, id []byte) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	key := string(id)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.cancels == nil {
		f.cancels = map[string]*context.CancelFunc{}
	}
	f.cancels[key] = &cancel
	return ctx, func() {
		cancel()
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.cancels[key] == &cancel {
			delete(f.cancels, key)
		}
	}
}

// observe cancels the call that e names, if e is a notice of cancellation.
func (f *inFlight) observe(e *envelope) {
	if e.method != "notifications/cancelled" {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if cancel := f.cancels[string(e.requestID)]; cancel != nil {
		(*cancel)()
	}
}

func (f *inFlight) cancelAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, cancel := range f.cancels {
		(*cancel)()
	}
}
