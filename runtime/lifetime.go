package runtime

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A lifetime counts a tool's calls, so that its Close runs after the last. A
// nil one, for a tool with no Close, counts nothing.
type lifetime struct {
	mu      sync.Mutex
	calls   int
	retired bool
	closed  chan struct{}
}

// enter starts a call, unless the tool has been removed.
func (l *lifetime) enter() bool {
	if l == nil {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.retired {
		l.calls++
	}
	return !l.retired
}

// leave ends a call, and reports whether it is time to close.
func (l *lifetime) leave() bool {
	if l == nil {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls--
	return l.retired && l.calls == 0
}

// retire refuses further calls, and reports whether it is time to close.
func (l *lifetime) retire() bool {
	if l == nil {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.retired = true
	return l.calls == 0
}

func (l *lifetime) wait() {
	if l != nil {
		<-l.closed
	}
}

// retire closes the idle tools, last first; each other is closed by its last call.
func retire(entries []*entry) error {
	var errs []error
	for _, e := range slices.Backward(entries) {
		if e.life.retire() {
			errs = append(errs, e.close())
		}
	}
	return errors.Join(errs...)
}

func (e *entry) close() (err error) {
	defer close(e.life.closed)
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

func (e *entry) leave() {
	if e.life.leave() {
		if err := e.close(); err != nil {
			e.owner.log().Error("tool failed to close", "tool", e.Name, "error", err)
		}
	}
}
