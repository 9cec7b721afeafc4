package mcpserver

import (
	"context"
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

// progressToken returns the call's token, or nil. Where r has it, that is as it
// was sent, since the SDK rounds a large integer.
func progressToken(req *mcp.CallToolRequest, r *request) any {
	token := req.Params.GetProgressToken()
	if _, isNumber := token.(float64); !isNumber || r == nil {
		return token
	}
	in := rawjson.NewReader(r.meta)
	in.Member("progressToken", func() { token = json.RawMessage(in.Raw()) })
	if in.Close() != nil {
		return req.Params.GetProgressToken()
	}
	return token
}

// A progressQueue sends a call's reports in order, and never makes the tool wait
// for the client. Once it is full, only the latest report is added to those in it.
type progressQueue struct {
	sdk     context.Context
	session *mcp.ServerSession
	token   any
	shared  *budget
	sender  sync.WaitGroup

	mu       sync.Mutex
	waiting  []runtime.Progress
	bytes    int               // of waiting
	overflow *runtime.Progress // comes after waiting
	sending  bool
	flushed  bool

	// These are the sender's own.
	started bool
	last    float64
}

func sizeOf(p runtime.Progress) int { return 64 + len(p.Message) }

func (q *progressQueue) report(p runtime.Progress) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.flushed {
		return
	}
	if size := sizeOf(p); q.overflow == nil && q.bytes+size <= maxCallProgressBytes && q.shared.take(q.sdk, size, 0) {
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
		q.shared.release(sizeOf(p))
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
	for p, ok := q.next(); ok; p, ok = q.next() {
		if q.sdk.Err() != nil {
			continue // nothing more is said of a cancelled call
		}
		params := &mcp.ProgressNotificationParams{ProgressToken: q.token, Progress: q.rising(p.Done), Total: finite(p.Total), Message: p.Message}
		_ = q.session.NotifyProgress(q.sdk, params) // a client that no longer listens is no reason to fail the tool
	}
}

// rising returns done, or else a value just above the last. The protocol wants
// each to be higher, also when only the message is new.
func (q *progressQueue) rising(done float64) float64 {
	done = finite(done)
	if q.started && done <= q.last {
		done = math.Nextafter(max(q.last, 0), math.Inf(1))
	}
	q.started, q.last = true, done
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
