package mcpserver

import (
	"context"
	"time"

	"github.com/toolgen/toolgen/internal/rpc"
)

const (
	// burstCalls is how many calls of one connection start without delay.
	burstCalls = 32
	// startInterval is the time between the starts of any more. It doubles, up to
	// maxStartInterval, for as long as the client is behind with its reading.
	startInterval    = 2 * time.Millisecond
	maxStartInterval = 100 * time.Millisecond
)

// A throttle keeps a flood of requests from all starting before the first result
// shows that their client does not read. A plain semaphore would not do: calls that
// wait, for their user or for each other, would keep out all the rest.
type throttle struct {
	slots chan struct{} // one for each call of the burst
	turn  chan struct{} // held by the request that starts next
}

func newThrottle() *throttle {
	return &throttle{slots: make(chan struct{}, burstCalls), turn: make(chan struct{}, 1)}
}

// awaitStart returns when the work on r may begin, or ctx has ended.
func (r *request) awaitStart(ctx context.Context) {
	if r.conn.throttle != nil && (r.Method == rpc.CallTool || r.Method == rpc.ListTools) && !r.hasSlot {
		r.hasSlot = r.conn.throttle.await(ctx, &r.conn.unsent)
	}
	r.conn.unsent.await(ctx, 0) // until it is within its limit
}

// await waits for a slot, or for a moment at which the client has read all that it was sent.
func (t *throttle) await(ctx context.Context, unsent *budget) (hasSlot bool) {
	select {
	case t.slots <- struct{}{}:
		return true
	default:
	}
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return false
	}
	for delay := startInterval; ; delay = min(2*delay, maxStartInterval) {
		select {
		case t.slots <- struct{}{}:
			return true
		case <-ctx.Done():
			return false
		case <-time.After(delay):
			if unsent.isEmpty() {
				return false
			}
		}
	}
}

func (t *throttle) freeSlot() { <-t.slots }
