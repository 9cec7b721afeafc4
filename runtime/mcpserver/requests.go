package mcpserver

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/toolgen/toolgen/internal/rpc"
)

const (
	// maxOpenRequests is the most requests that one client has open, and the most messages in a batch.
	maxOpenRequests = 1024
	// maxUnsentBytes is how much may wait for a client to read before no further request starts.
	maxUnsentBytes = 16 << 20
	// queueTimeout is how long a request waits for room among the open ones.
	queueTimeout = 2 * time.Second
)

// A connection is the way to and from a client: a stream, or one HTTP request.
type connection struct {
	// connected ends once the client can send nothing more on it.
	connected context.Context
	header    http.Header // nil on a stream
	// sdkDecodesArguments is set where the SDK makes Go values of a call's arguments, to check headers against.
	sdkDecodesArguments bool
	unsent              budget    // the bytes that the client has yet to read
	throttle            *throttle // nil where there is one request only
}

// A request is a client's message on its way through the server. One that wants a
// response is open until it has it, whether that comes directly or through the SDK.
type request struct {
	rpc.Message
	conn *connection
	// ctx has the caller and the values of this request alone.
	ctx context.Context

	// These are set while the request is open.
	cancel                   context.CancelFunc
	table                    *requestTable
	clientBytes, serverBytes int  // what it has taken of the table's two budgets
	hasSlot                  bool // of the connection's throttle
	cancelledByClient        atomic.Bool
}

// A requestTable holds one client's open requests.
type requestTable struct {
	open         rpc.Table[*request]
	clientBudget budget
	serverBudget *budget // shared with the server's other clients
	// singleMessage is set if no other message can come to cancel a request, which then need not be in open.
	singleMessage bool
	full          atomic.Bool // the latest request timed out while it waited for room
	closed        atomic.Bool
}

// newRequestTable returns a table that may use half of the server's budget, so
// that one client cannot keep all others out.
func newRequestTable(serverBudget *budget) *requestTable {
	return &requestTable{clientBudget: budget{limit: serverBudget.limit / 2}, serverBudget: serverBudget}
}

// splitBatch returns the messages of a batch, each of which is then received by itself.
func splitBatch(text []byte, version string) ([][]byte, *refusal) {
	messages, err := rpc.SplitBatch(text, maxOpenRequests+1)
	switch {
	case err != nil:
		return nil, badRequest(err)
	case version == "" || version >= noBatchesVersion:
		return nil, badRequest(rpc.Invalid("only a session of a protocol version before %s takes batches", noBatchesVersion))
	case len(messages) == 0:
		return nil, badRequest(rpc.Invalid("the batch is empty"))
	case len(messages) > maxOpenRequests:
		return nil, tooLarge("the batch has more than %d messages", maxOpenRequests)
	}
	return messages, nil
}

// receive reads a message. It opens a request, and acts on a cancellation.
// With a refusal it still returns what it has read.
func (t *requestTable) receive(ctx context.Context, conn *connection, text []byte, inBatch bool) (*request, *refusal) {
	m, err := rpc.Read(text)
	r := &request{Message: m, conn: conn, ctx: ctx}
	size := estimateMemory(&r.Message)
	switch {
	case err != nil:
		return r, badRequest(err)
	case inBatch && r.Method == rpc.Initialize:
		return r, badRequest(rpc.Invalid("%s cannot be part of a batch", rpc.Initialize))
	case size > t.clientBudget.limit:
		return r, tooLarge("the message has too many values outside its arguments")
	case r.IsRequest():
		return r, t.add(r, size)
	case r.Method == rpc.Cancelled:
		if target := t.open.Get(r.RequestID); target != nil && target.Method != rpc.Initialize {
			target.cancelledByClient.Store(true)
			target.cancel()
		}
	}
	return r, nil
}

// add opens r, whose memory is estimated at size.
func (t *requestTable) add(r *request, size int) *refusal {
	if r.conn.sdkDecodesArguments {
		size = min(size+valueBytes*countValues(r.Arguments), t.clientBudget.limit)
	}
	r.table = t
	r.serverBytes = size
	r.clientBytes = max(size, t.clientBudget.limit/maxOpenRequests) // so the budget also limits their number
	if !t.reserve(r) {
		return tooManyRequests
	}
	if t.singleMessage && r.Method != rpc.Listen {
		r.cancel = func() {}
		return nil
	}
	r.ctx, r.cancel = context.WithCancel(r.ctx)
	if !t.open.Add(r.ID, r) {
		r.release()
		return badRequest(rpc.Invalid("a request with this id is still open"))
	}
	if t.closed.Load() {
		t.open.Remove(r.ID)
		r.release()
		return sessionNotFound
	}
	return nil
}

// reserve takes r's bytes from both budgets. It waits for as long as the client is behind
// with its reading, which slows the client down. Otherwise it waits briefly, and only once:
// the next message may be the cancellation or the approval that the open requests wait for.
func (t *requestTable) reserve(r *request) bool {
	connected := r.conn.connected
	timeout := queueTimeout
	if t.full.Load() {
		timeout = 0
	}
	for !t.clientBudget.take(connected, r.clientBytes, timeout) {
		if connected.Err() != nil || r.conn.unsent.isEmpty() {
			t.full.Store(true)
			return false
		}
		timeout = queueTimeout
	}
	t.full.Store(false)
	if !t.serverBudget.take(connected, r.serverBytes, queueTimeout) {
		t.clientBudget.release(r.clientBytes)
		return false
	}
	return true
}

// cancelFunc ends the context of the requests that match. Their responses are still sent.
func (t *requestTable) cancelFunc(match func(*request) bool) {
	for _, r := range t.open.All() {
		if match(r) {
			r.cancel()
		}
	}
}

// close cancels every request, and refuses further ones.
func (t *requestTable) close() {
	t.closed.Store(true)
	t.cancelFunc(func(*request) bool { return true })
}

// awaitEmpty reports whether every request has finished within the timeout.
func (t *requestTable) awaitEmpty(ctx context.Context, timeout time.Duration) bool {
	all := t.clientBudget.limit
	if !t.clientBudget.take(ctx, all, timeout) {
		return false
	}
	t.clientBudget.release(all)
	return true
}

// finish closes r and passes its response to send, or nil if the client has cancelled it.
// The id is freed before the response is sent, so that the client can use it again at once.
// The memory is released after, since a response that waits still takes some.
func (r *request) finish(response []byte, send func(response []byte)) {
	r.table.open.Remove(r.ID)
	if r.cancelledByClient.Load() {
		response = nil
	}
	if r.hasSlot {
		r.conn.throttle.freeSlot()
	}
	r.table.serverBudget.add(cap(response))
	r.serverBytes += cap(response)
	defer r.release()
	send(response)
}

func (r *request) release() {
	r.cancel()
	r.table.clientBudget.release(r.clientBytes)
	r.table.serverBudget.release(r.serverBytes)
}
