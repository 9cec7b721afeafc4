package mcpserver

import (
	"bytes"
	"context"
	"sync"
	"time"

	"github.com/toolgen/toolgen/internal/rpc"
)

// A budget counts the bytes that something keeps, against a limit. Unlike a
// semaphore, it can be over its limit, and a large taker that waits holds up no small one.
type budget struct {
	limit int

	mu    sync.Mutex
	used  int
	freed chan struct{} // closed at the next release; nil while nobody waits
}

// tryTake adds n bytes if they fit.
func (b *budget) tryTake(n int) bool { return b.takeOrNotify(n) == nil }

// takeOrNotify adds n bytes and returns nil if they fit. If not, it returns a channel that is closed when they might.
func (b *budget) takeOrNotify(n int) <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.used+n <= b.limit {
		b.used += n
		return nil
	}
	if b.freed == nil {
		b.freed = make(chan struct{})
	}
	return b.freed
}

// take adds n bytes once they fit, unless ctx ends or the timeout passes first.
func (b *budget) take(ctx context.Context, n int, timeout time.Duration) bool {
	if b.tryTake(n) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return b.await(ctx, n)
}

// await adds n bytes once they fit, unless ctx ends first.
func (b *budget) await(ctx context.Context, n int) bool {
	for {
		freed := b.takeOrNotify(n)
		if freed == nil {
			return true
		}
		select {
		case <-freed:
		case <-ctx.Done():
			return false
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

// estimateMemory returns an upper bound on the bytes that are kept for m while it is served.
func estimateMemory(m *rpc.Message) int {
	const (
		fixed  = 16 << 10 // goroutines, contexts and headers
		copies = 4        // the text, and the SDK's copies of it
	)
	size := fixed + copies*len(m.Text)
	if m.HasOtherMembers {
		return size + valueBytes*(countValues(m.Text)-countValues(m.Arguments))
	}
	return size + valueBytes*countValues(m.Meta)
}

// countValues returns at least the number of values inside a JSON text.
func countValues(text []byte) int {
	count := 0
	for _, mark := range []string{",", "{", "["} {
		count += bytes.Count(text, []byte(mark))
	}
	return count
}
