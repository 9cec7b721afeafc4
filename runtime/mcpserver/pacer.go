package mcpserver

import (
	"context"
	"time"
)

const (
	// burstCalls is how many calls of one link start without delay.
	burstCalls = 32
	// paceInterval is the time between the starts of any more.
	paceInterval = 2 * time.Millisecond
)

// A pacer keeps a flood of requests from all starting before the first result
// shows that their client does not read. A plain limit would not do: calls that
// wait, for their user or for each other, would keep out all the rest.
type pacer struct {
	slots chan struct{}
	turn  chan struct{} // held by the request that is next
}

func newPacer() *pacer {
	return &pacer{slots: make(chan struct{}, burstCalls), turn: make(chan struct{}, 1)}
}

// awaitStart returns when the work on r may begin, or ctx has ended.
func (r *request) awaitStart(ctx context.Context) {
	if r.pacer != nil && !r.paced && (r.method == methodCall || r.method == methodList) {
		r.paced = true
		r.hasSlot = r.pacer.await(ctx, &r.unsent)
	}
	r.unsent.awaitRoom(ctx)
}

// await waits for a slot, or for a moment at which the client has read all that it was sent.
func (p *pacer) await(ctx context.Context, unsent *budget) (hasSlot bool) {
	select {
	case p.slots <- struct{}{}:
		return true
	default:
	}
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return false
	}
	for delay := paceInterval; ; delay = min(2*delay, 50*paceInterval) {
		select {
		case p.slots <- struct{}{}:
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

func (p *pacer) freeSlot() { <-p.slots }
