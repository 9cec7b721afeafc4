package mcpserver

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolgen/toolgen/internal/jsontext"
)

const (
	// maxOpenRequests is the most requests that one client has open.
	maxOpenRequests = 1024
	// maxUnsentBytes is how much may wait for a client to read before no further request starts.
	maxUnsentBytes = 16 << 20
	// roomPatience is how long a request waits for room among the open ones.
	roomPatience = 2 * time.Second
)

var noRoom = busy("too many requests are open, so this one was not run; send it again later")

// A link is the way to and from a client: a stream, or one HTTP request.
type link struct {
	// connected ends once the client can no longer answer a question.
	connected context.Context
	header    http.Header // nil on a stream
	// decodesArguments is set where the SDK makes Go values of a call's arguments, to check headers against.
	decodesArguments bool
	unsent           budget // of the messages that the client has yet to read
	pacer            *pacer // nil where there is one request only
}

// A request is open from when it is read until it is answered. It is the same
// whether the answer is direct or comes through the SDK.
type request struct {
	*message
	*link
	// ctx has the caller and the values of this request alone.
	ctx    context.Context
	cancel context.CancelFunc

	table *requestTable
	// shared and own are its bytes in the table's two budgets.
	shared, own    int
	paced, hasSlot bool
	// withdrawn is set, under the table's lock, if no response is wanted.
	withdrawn bool
}

// A requestTable holds one client's open requests.
type requestTable struct {
	own    budget
	shared *budget // with the server's other clients
	// single is set if there will be one message only, so that no other can name its id.
	single bool
	full   atomic.Bool // the latest request waited for room in vain

	mu     sync.Mutex
	byID   map[string]*request
	closed bool
}

// newRequestTable returns a table that may use half of shared, so that one
// client cannot keep all others out.
func newRequestTable(shared *budget) *requestTable {
	return &requestTable{own: budget{limit: shared.limit / 2}, shared: shared}
}

// receive takes in a message. It opens a request and acts on a cancellation.
// The request is nil for a message that is not one.
func (t *requestTable) receive(ctx context.Context, m *message, from *link) (*request, *refusal) {
	weight := m.weight()
	if weight > t.own.limit {
		return nil, tooLarge("the message has too many values outside its arguments")
	}
	if !m.isRequest() {
		if m.method == methodCancel {
			t.withdraw(canonicalID(m.requestID))
		}
		return nil, nil
	}

	if from.decodesArguments {
		weight = min(weight+valueBytes*countValues(m.arguments), t.own.limit)
	}
	r := &request{message: m, link: from, table: t, shared: weight, own: max(weight, t.own.limit/maxOpenRequests)}
	if !t.makeRoom(r) {
		return nil, noRoom
	}
	if t.single && m.method != methodListen {
		r.ctx, r.cancel = ctx, func() {}
		return r, nil
	}
	r.ctx, r.cancel = context.WithCancel(ctx)
	if refused := t.insert(r); refused != nil {
		r.release()
		return nil, refused
	}
	return r, nil
}

// makeRoom waits for as long as the client is behind with its reading, which
// slows it down. Otherwise it waits briefly, and only once: the next message may
// be the cancellation or the approval that the open requests wait for.
func (t *requestTable) makeRoom(r *request) bool {
	patience := roomPatience
	if t.full.Load() {
		patience = 0
	}
	for !t.own.take(r.connected, r.own, patience) {
		if r.connected.Err() != nil || r.unsent.isEmpty() {
			t.full.Store(true)
			return false
		}
		patience = roomPatience
	}
	t.full.Store(false)
	if !t.shared.take(r.connected, r.shared, roomPatience) {
		t.own.release(r.own)
		return false
	}
	return true
}

func (t *requestTable) insert(r *request) *refusal {
	id := jsontext.View(r.id)
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.closed:
		return sessionNotFound
	case t.byID[id] != nil:
		return invalid("a request with this id is still open")
	case t.byID == nil:
		t.byID = map[string]*request{}
	}
	t.byID[id] = r
	return nil
}

// withdraw cancels the request with this id, which then gets no response.
func (t *requestTable) withdraw(id []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r := t.byID[string(id)]; r != nil && r.method != methodInitialize {
		r.withdrawn = true
		r.cancel()
	}
}

// cancelFunc ends the context of the requests that match. What they return is
// still sent, since their client has not asked for silence.
func (t *requestTable) cancelFunc(match func(*request) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.byID {
		if match(r) {
			r.cancel()
		}
	}
}

// close cancels every request, and refuses further ones.
func (t *requestTable) close() {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	t.cancelFunc(func(*request) bool { return true })
}

// awaitEmpty reports whether every request has finished within the time.
func (t *requestTable) awaitEmpty(ctx context.Context, patience time.Duration) bool {
	if !t.own.take(ctx, t.own.limit, patience) {
		return false
	}
	t.own.release(t.own.limit)
	return true
}

// finish closes r and passes its response to send, or nil if none is wanted.
// The id is free again before the client can learn of it, and the bytes after.
func (r *request) finish(response []byte, send func(response []byte)) {
	t := r.table
	t.mu.Lock()
	delete(t.byID, string(r.id))
	if r.withdrawn {
		response = nil
	}
	t.mu.Unlock()

	if r.hasSlot {
		r.pacer.freeSlot()
	}
	t.shared.add(cap(response))
	r.shared += cap(response)
	defer r.release()
	send(response)
}

func (r *request) release() {
	r.cancel()
	r.table.own.release(r.own)
	r.table.shared.release(r.shared)
}
