package mcpserver

import (
	"encoding/json"
	"math"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// These bound the reports that wait for clients to read them: of one call, and of all.
const (
	maxCallProgressBytes = 2 << 20
	maxProgressBytes     = 32 << 20
)

// progressToken returns the token of a call that came through the SDK, or nil.
func (c *call) progressToken() any {
	token := c.viaSDK.Params.GetProgressToken()
	if _, isNumber := token.(float64); isNumber && c.request != nil {
		// The SDK has rounded a large integer, so the token is taken as it was sent.
		if sent, err := rawjson.At(c.request.Meta, "progressToken"); err == nil {
			return json.RawMessage(sent)
		}
	}
	return token
}

// A progressQueue sends a call's reports in order, and never makes the tool wait
// for the client. Once it is full, only the latest report is added to those in it.
type progressQueue struct {
	call   *call
	token  any
	sender sync.WaitGroup

	mu       sync.Mutex
	waiting  []runtime.Progress
	bytes    int               // of waiting
	overflow *runtime.Progress // the latest report that did not fit, which is sent after waiting
	sending  bool
	flushed  bool

	last float64 // the progress that was sent last, or -Inf. Only the sender uses it
}

func sizeOf(p runtime.Progress) int { return 64 + len(p.Message) }

func (q *progressQueue) report(p runtime.Progress) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.flushed {
		return
	}
	size := sizeOf(p)
	if q.overflow == nil && q.bytes+size <= maxCallProgressBytes && q.call.svc.unsentProgress.tryTake(size) {
		q.waiting = append(q.waiting, p)
		q.bytes += size
	} else {
		q.overflow = &p
	}
	if !q.sending {
		q.sending = true
		q.sender.Go(q.sendAll)
	}
}

// next takes the oldest report out of the queue.
func (q *progressQueue) next() (p runtime.Progress, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case len(q.waiting) > 0:
		p = q.waiting[0]
		q.waiting[0] = runtime.Progress{}
		q.waiting = q.waiting[1:]
		q.bytes -= sizeOf(p)
		q.call.svc.unsentProgress.release(sizeOf(p))
	case q.overflow != nil:
		p = *q.overflow
		q.overflow = nil
	default:
		q.sending = false
		return p, false
	}
	return p, true
}

func (q *progressQueue) sendAll() {
	ctx := q.call.sdkContext
	for p, ok := q.next(); ok; p, ok = q.next() {
		if ctx.Err() != nil {
			continue // a cancelled call gets no more notifications
		}
		params := &mcp.ProgressNotificationParams{
			ProgressToken: q.token,
			Progress:      q.rising(p.Done),
			Total:         finite(p.Total),
			Message:       p.Message,
		}
		_ = q.call.session.NotifyProgress(ctx, params) // a client that no longer listens is no reason to fail the tool
	}
}

// rising returns done, or else a value just above the last. The protocol wants
// each to be higher, also when only the message is new.
func (q *progressQueue) rising(done float64) float64 {
	done = finite(done)
	if done <= q.last {
		done = math.Nextafter(max(q.last, 0), math.Inf(1))
	}
	q.last = done
	return done
}

// finite returns 0 for a number that JSON does not have.
func finite(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}

// flush waits for the reports so far, which must come before the response, and takes no more.
func (q *progressQueue) flush() {
	q.mu.Lock()
	q.flushed = true
	q.mu.Unlock()
	q.sender.Wait()
}
