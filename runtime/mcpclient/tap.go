package mcpclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A tap sees a server's messages before the SDK does. The SDK rounds large integers, loses the order
// of a schema's properties, refuses a whole list for one bad tool, and lets a result overtake its progress.
type tap struct {
	progress *progressRouter
	// subscribed is called when the server starts to announce changes, and unsubscribed if it stops.
	subscribed, unsubscribed func()
}

// notified takes a notification.
func (t *tap) notified(method string, params []byte) {
	switch method {
	case "notifications/progress":
		var progress mcp.ProgressNotificationParams
		if json.Unmarshal(params, &progress) == nil {
			t.progress.deliver(&progress)
		}
	case "notifications/subscriptions/acknowledged":
		t.subscribed()
	}
}

// A reply travels in a request's context, and is where a tap puts what the server answered.
type reply struct {
	isOfCall bool // it answers tools/call

	mu sync.Mutex
	received
	forget func() // tells a tap that nobody waits any more
}

// received is what a tap saw of an answer. It is empty if the session has no tap.
type received struct {
	result   []byte
	refusal  *jsonrpc.Error
	status   int // of HTTP
	tooLarge bool
}

type replyKey struct{}

func withReply(ctx context.Context, r *reply) context.Context {
	return context.WithValue(ctx, replyKey{}, r)
}

func replyFrom(ctx context.Context) *reply {
	r, _ := ctx.Value(replyKey{}).(*reply)
	return r
}

// update changes r, which may be nil.
func (r *reply) update(change func(*reply)) {
	if r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		change(r)
	}
}

// take is called once the request has ended.
func (r *reply) take() received {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.forget != nil {
		r.forget()
	}
	return r.received
}

// A tappedConn taps any connection but streamable HTTP, which would lose methods that only the SDK can call.
type tappedConn struct {
	mcp.Connection
	tap     *tap
	waiting sync.Map // of *reply, by jsonrpc.ID
}

func (c *tappedConn) Write(ctx context.Context, msg jsonrpc.Message) error {
	if req, ok := msg.(*jsonrpc.Request); ok && req.IsCall() {
		// A call takes several requests if the server asks a question, and only the last answer counts.
		replyFrom(ctx).update(func(r *reply) {
			c.waiting.Store(req.ID, r)
			r.received, r.forget = received{}, func() { c.waiting.Delete(req.ID) }
		})
	}
	return c.Connection.Write(ctx, msg)
}

func (c *tappedConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	msg, err := c.Connection.Read(ctx)
	switch msg := msg.(type) {
	case *jsonrpc.Request:
		c.tap.notified(msg.Method, msg.Params)
	case *jsonrpc.Response:
		if r, ok := c.waiting.LoadAndDelete(msg.ID); ok {
			refusal, _ := errors.AsType[*jsonrpc.Error](msg.Error)
			if r.(*reply).answer(msg.Result, refusal) {
				msg.Result = json.RawMessage(emptyResult)
			}
		}
	}
	return msg, err
}

// emptyResult is what the SDK gets in the place of a result that it need not decode, which would be most of a call's cost.
const emptyResult = `{"content":[]}`

// answer records an answer in r, which may be nil, and reports whether the SDK can do without the result.
// It needs a list for the headers of later calls, and a server's question to answer it.
func (r *reply) answer(result []byte, refusal *jsonrpc.Error) (taken bool) {
	if refusal != nil {
		result = nil
	}
	r.update(func(r *reply) { r.result, r.refusal = result, refusal })
	return r != nil && r.isOfCall && result != nil && !bytes.Contains(result, []byte(`"inputRequests"`))
}
