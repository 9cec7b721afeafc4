package mcpserver

import (
	"bytes"
	"context"
	"sync"
	"time"
)

// A budget counts the bytes that something keeps, against a limit.
type budget struct {
	limit int

	mu    sync.Mutex
	used  int
	freed chan struct{} // closed at the next release; nil while nobody waits
}

// tryTake adds n bytes if they fit. If not, it returns a channel to wait on.
func (b *budget) tryTake(n int) (ok bool, freed <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.used+n <= b.limit {
		b.used += n
		return true, nil
	}
	if b.freed == nil {
		b.freed = make(chan struct{})
	}
	return false, b.freed
}

// take adds n bytes once they fit, unless ctx or its patience ends first.
func (b *budget) take(ctx context.Context, n int, patience time.Duration) bool {
	ok, freed := b.tryTake(n)
	if ok || patience == 0 {
		return ok
	}
	timeout := time.After(patience)
	for !ok {
		select {
		case <-freed:
			ok, freed = b.tryTake(n)
		case <-timeout:
			return false
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// awaitRoom waits until the budget is within its limit, or ctx ends.
func (b *budget) awaitRoom(ctx context.Context) {
	for ok, freed := b.tryTake(0); !ok; ok, freed = b.tryTake(0) {
		select {
		case <-freed:
		case <-ctx.Done():
			return
		}
	}
}

// add counts n bytes that are kept already, whether they fit or not.
func (b *budget) add(n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used += n
}

func (b *budget) release(n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used -= n
	if b.freed != nil && b.used <= b.limit {
		close(b.freed)
		b.freed = nil
	}
}

func (b *budget) isEmpty() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used == 0
}

// valueBytes is the most that the SDK spends on a JSON value that it decodes: a small map.
const valueBytes = 400

// weight estimates from above the bytes that are kept for m while it is served.
func (m *message) weight() int {
	const (
		fixed  = 16 << 10 // goroutines, contexts and headers
		copies = 4        // the text, and the SDK's copies of it
	)
	weight := fixed + copies*len(m.text)
	if m.unusual {
		return weight + valueBytes*(countValues(m.text)-countValues(m.arguments))
	}
	return weight + valueBytes*countValues(m.meta)
}

// countValues returns at least the number of values inside a JSON text.
func countValues(text []byte) int {
	count := 0
	for _, mark := range []string{",", "{", "["} {
		count += bytes.Count(text, []byte(mark))
	}
	return count
}
