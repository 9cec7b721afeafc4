package runtime

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A lifetime counts the running calls of a tool that has a Close, so that Close runs after the last.
type lifetime struct {
	mu      sync.Mutex
	calls   int
	removed bool
	closed  chan struct{}
}

// beginCall counts a call, unless the tool has been removed.
func (e *toolEntry) beginCall() bool {
	l := e.lifetime
	if l == nil {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.removed {
		l.calls++
	}
	return !l.removed
}

// endCall closes the tool if it has been removed and this was its last call.
func (e *toolEntry) endCall() {
	if err := e.closeIfIdle(func(l *lifetime) { l.calls-- }); err != nil {
		e.registry.Logger().Error("tool failed to close", "tool", e.Name, "error", err)
	}
}

// retire refuses further calls of the tools, and closes the idle ones, last first.
func retire(entries []*toolEntry) error {
	var errs []error
	for _, e := range slices.Backward(entries) {
		errs = append(errs, e.closeIfIdle(func(l *lifetime) { l.removed = true }))
	}
	return errors.Join(errs...)
}

// closeIfIdle makes a change to the tool's lifetime, and runs Close if that leaves it removed and without calls.
func (e *toolEntry) closeIfIdle(change func(*lifetime)) (err error) {
	l := e.lifetime
	if l == nil {
		return nil
	}
	l.mu.Lock()
	change(l)
	idle := l.removed && l.calls == 0
	l.mu.Unlock()
	if !idle {
		return nil
	}
	defer close(l.closed)
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("closing %s: panic: %v", e.Name, v)
		}
	}()
	if err := e.Close(); err != nil {
		return fmt.Errorf("closing %s: %w", e.Name, err)
	}
	return nil
}
