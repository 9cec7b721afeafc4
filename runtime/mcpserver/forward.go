package mcpserver

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// forwardNotice gives the SDK a notification or a response.
func (x *exchange) forwardNotice(m *message) httpAnswer {
	if m.method == methodCancel {
		// The table has acted on it, and the SDK knows no request by the client's id.
		return httpAnswer{status: http.StatusAccepted}
	}
	t := &ticket{request: &request{message: m, link: &x.link, ctx: x.ctx}}
	return x.forward(t, newCarrier(x.ctx))
}

// forwardRequest has the SDK answer r.
func (x *exchange) forwardRequest(r *request) httpAnswer {
	t := &ticket{request: r}
	carrier := newCarrier(r.ctx)
	switch {
	case r.method == methodListen:
		running, stop := x.untilShutdown(r.connected)
		defer stop()
		defer context.AfterFunc(running, r.cancel)()
	case r.method == methodInitialize && x.keepsSessions && x.session == nil:
		s, refused := x.sessions.reserve(ownerOf(r.ctx), r.message)
		if refused != nil {
			return refused.answerTo(r.message)
		}
		defer x.sessions.endUnlessStarted(s)
		t.handle = func(_ context.Context, req mcp.Request, next func() (mcp.Result, error)) (mcp.Result, error) {
			result, err := next()
			opened, _ := req.GetSession().(*mcp.ServerSession)
			if agreed, _ := result.(*mcp.InitializeResult); err == nil && agreed != nil && opened.ID() != "" {
				carrier.drop()
				x.sessions.start(s, opened, agreed.ProtocolVersion)
			}
			return result, err
		}
	}
	return x.forward(t, carrier)
}

// borrowContext runs do for a direct call, in a context from which the SDK writes
// to that call's HTTP response. Only the SDK can make such a context, and only for
// a request that it serves, so it is sent a ping.
func (x *exchange) borrowContext(r *request, do func(sdk context.Context)) {
	ping, _ := readMessage([]byte(`{"jsonrpc":"2.0","id":0,"method":"ping"}`))
	t := &ticket{request: &request{message: ping, link: r.link, ctx: r.ctx}}
	contexts, done, forwarded := make(chan context.Context), make(chan struct{}), make(chan struct{})
	defer close(done)
	t.handle = func(ctx context.Context, _ mcp.Request, next func() (mcp.Result, error)) (mcp.Result, error) {
		select {
		case contexts <- ctx:
			<-done
		case <-done:
		}
		return next()
	}
	go func() {
		defer close(forwarded)
		x.forward(t, newCarrier(r.ctx))
	}()
	select {
	case ctx := <-contexts:
		do(ctx)
	case <-forwarded:
	}
}

// forward sends one message through the SDK's HTTP handler, and returns its
// answer. What the SDK sends before that goes straight on to the client.
func (x *exchange) forward(t *ticket, carrier *carrier) httpAnswer {
	handled := make(chan struct{})
	t.handled = sync.OnceFunc(func() { close(handled) })
	x.issue(t)
	defer x.revoke(t)
	defer carrier.drop()
	defer carrier.cancel()
	// The SDK sends no response at all if a handler's result has no JSON form.
	defer context.AfterFunc(t.ctx, func() {
		if carrier.await(handled) {
			time.AfterFunc(lastWords, carrier.cancel)
		}
	})()

	r := x.sent.WithContext(carrier)
	r.Header = x.sent.Header.Clone()
	r.Header.Del(ticketHeader)
	text := t.text
	if t.isRequest() {
		r.Header.Set(ticketHeader, t.number)
		text = x.textFor(t)
	}
	if name, ok := decodeHeader(r.Header.Get(nameHeader)); ok && name != "" {
		r.Header.Set(nameHeader, name) // the SDK does not decode it
	}
	r.Body = io.NopCloser(bytes.NewReader(text))

	w := &sdkWriter{exchange: x, ticket: t, header: http.Header{}, status: http.StatusOK}
	x.transport().ServeHTTP(w, r)
	return w.answer()
}

// A carrier is the context that the SDK gets with a request. The SDK keeps that
// of an initialize request for the whole session, so a carrier can drop its values.
//
// It does not end with the request: the SDK would then stop waiting for the
// handler, and what that still holds would not be counted.
type carrier struct {
	context.Context
	cancel context.CancelFunc
	values atomic.Pointer[context.Context]
}

func newCarrier(values context.Context) *carrier {
	c := &carrier{}
	c.Context, c.cancel = context.WithCancel(context.Background())
	c.values.Store(new(context.WithoutCancel(values)))
	return c
}

func (c *carrier) Value(key any) any {
	if values := c.values.Load(); values != nil {
		return (*values).Value(key)
	}
	return nil
}

func (c *carrier) drop() { c.values.Store(nil) }

// await reports whether event is closed before c ends.
func (c *carrier) await(event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-c.Done():
		return false
	}
}

// An sdkWriter takes the SDK's HTTP response to one message. The SDK writes to it
// under a lock, and not after its handler has returned.
type sdkWriter struct {
	exchange *exchange
	ticket   *ticket
	header   http.Header
	status   int
	body     []byte // of events, the start of the next

	response  []byte // set once it has come in an event
	errorCode int64
}

func (w *sdkWriter) Header() http.Header { return w.header }

func (w *sdkWriter) WriteHeader(status int) { w.status = status }

func (w *sdkWriter) Write(p []byte) (int, error) {
	w.body = append(w.body, p...)
	for w.header.Get("Content-Type") == eventsType {
		event, rest, whole := bytes.Cut(w.body, []byte("\n\n"))
		if !whole {
			break
		}
		w.body = rest
		if _, data, ok := bytes.Cut(event, []byte("data: ")); ok {
			if err := w.take(data); err != nil {
				return 0, err
			}
		}
	}
	return len(p), nil
}

// take keeps the response, and sends any other message on.
func (w *sdkWriter) take(data []byte) error {
	var isResponse bool
	in := rawjson.NewReader(data)
	in.Object(func(key string) {
		switch key {
		case "id":
			isResponse = string(in.Raw()) == w.ticket.alias()
		case "error":
			in.Member("code", func() { w.errorCode, _ = strconv.ParseInt(string(in.Raw()), 10, 64) })
		}
	})
	data = w.ticket.restoreID(data)
	if isResponse {
		w.response = data
		return nil
	}
	return w.exchange.out.sendEvent(data)
}

func (w *sdkWriter) answer() httpAnswer {
	a := httpAnswer{status: w.status, header: maps.Clone(w.header)}
	maps.DeleteFunc(a.header, func(name string, _ []string) bool { return name != sessionHeader })
	switch contentType := w.header.Get("Content-Type"); {
	case contentType == eventsType:
		a.body = w.response
		a.status = w.exchange.statusOf(w.errorCode)
		a.event = a.status == http.StatusOK
	case contentType == jsonType:
		a.body = w.ticket.restoreID(w.body)
	case w.status >= http.StatusBadRequest:
		refused := invalid("%s", strings.TrimSpace(string(w.body)))
		refused.status = w.status
		if strings.HasSuffix(refused.message, strconv.Quote(w.ticket.method)+" unsupported") {
			refused.code = jsonrpc.CodeMethodNotFound
		}
		return refused.answerTo(w.ticket.message)
	}
	return a
}
