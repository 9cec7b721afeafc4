package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/internal/rpc"
)

// forwardNonRequest gives the SDK a notification or a response.
func (p *post) forwardNonRequest(r *request) httpResponse {
	if r.Method == rpc.Cancelled {
		// The table has acted on it, and the SDK knows no request by the client's id.
		return httpResponse{status: http.StatusAccepted}
	}
	return p.forward(&sdkRequest{request: r})
}

// forwardRequest has the SDK answer r.
func (p *post) forwardRequest(r *request) httpResponse {
	if r.Method == rpc.Initialize && p.session == nil && p.keepsSessions(p.headerVersion) {
		return p.openSession(r)
	}
	if r.Method == rpc.Listen {
		running, stop := p.untilShutdown(r.conn.connected)
		defer stop()
		defer context.AfterFunc(running, r.cancel)()
	}
	return p.forward(&sdkRequest{request: r})
}

// openSession has the SDK answer an initialize request, and adds the session that it opens to the table.
func (p *post) openSession(r *request) httpResponse {
	s, refused := newSession(r, p.requestBudget)
	if refused != nil {
		return refused.overHTTP(&r.Message)
	}
	var opened atomic.Bool
	noteSession := func(_ context.Context, req mcp.Request, result mcp.Result) {
		if agreed, _ := result.(*mcp.InitializeResult); agreed != nil && req.GetSession().ID() != "" {
			s.sdk = req.GetSession().(*mcp.ServerSession)
			s.version = agreed.ProtocolVersion
			opened.Store(true)
		}
	}
	response := p.forward(&sdkRequest{request: r, onResult: noteSession})
	if opened.Load() && !p.sessions.add(s) {
		_ = s.sdk.Close() // it has no calls that could fail
		return unavailable("the server has no room for another session; try again later").overHTTP(&r.Message)
	}
	return response
}

// inSDKContext runs do for a direct call, in a context from which the SDK writes
// to that call's HTTP response. Only the SDK can make such a context, and only for
// a request that it serves, so it is sent a ping.
func (p *post) inSDKContext(r *request, do func(context.Context) error) error {
	ping, _ := rpc.Read([]byte(`{"jsonrpc":"2.0","id":0,"method":"ping"}`))
	outcome := make(chan error, 1)
	p.forward(&sdkRequest{
		request:  &request{Message: ping, conn: r.conn, ctx: r.ctx},
		onResult: func(ctx context.Context, _ mcp.Request, _ mcp.Result) { outcome <- do(ctx) },
	})
	select {
	case err := <-outcome:
		return err
	default:
		return errRequestEnded
	}
}

// forward sends one message through the SDK's HTTP handler, and returns its
// response. What the SDK sends before that goes straight on to the client.
func (p *post) forward(f *sdkRequest) httpResponse {
	// The SDK's context does not end with the request's. The SDK would then stop waiting
	// for its handler, and the memory that the handler still holds would not be counted.
	waiting, stopWaiting := context.WithCancel(context.Background())
	defer stopWaiting()
	// The SDK keeps the context of an initialize request for the whole session, so the values are only lent.
	ctx, takeBack := lendValues(waiting, f.ctx)
	defer takeBack()
	// The SDK sends no response at all if a result has no JSON form. So once the request
	// is cancelled and its handler has returned, the response is given only a moment more.
	handling, handled := context.WithCancel(waiting)
	f.onHandled = handled
	defer context.AfterFunc(f.ctx, func() {
		<-handling.Done()
		time.AfterFunc(drainTimeout, stopWaiting)
	})()

	text := p.register(f)
	defer p.sdkRequests.Remove(f.alias)
	r := p.httpRequest.WithContext(ctx)
	r.Body = io.NopCloser(bytes.NewReader(text))
	r.Header = r.Header.Clone()
	r.Header.Del(aliasHeader)
	if f.IsRequest() {
		r.Header.Set(aliasHeader, string(f.alias))
	}
	if name, ok := decodeHeader(r.Header.Get(nameHeader)); ok && name != "" {
		r.Header.Set(nameHeader, name) // the SDK does not decode it
	}

	w := &sdkWriter{post: p, request: f, header: http.Header{}, status: http.StatusOK}
	p.sdkHandler(p.headerVersion).ServeHTTP(w, r)
	return w.result()
}

// An sdkWriter takes the SDK's HTTP response to one message. The SDK writes to it
// under a lock, and not after its handler has returned.
type sdkWriter struct {
	post    *post
	request *sdkRequest
	header  http.Header
	status  int
	body    []byte // in a stream of events, the start of the next one

	// These are set once the response has come in an event.
	response []byte
	failure  *jsonrpc.Error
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
			if err := w.handleEvent(data); err != nil {
				return 0, err
			}
		}
	}
	return len(p), nil
}

// handleEvent keeps the response, and sends any other message on.
func (w *sdkWriter) handleEvent(message []byte) error {
	var isResponse bool
	in := rawjson.NewReader(message)
	in.Object(func(key string) {
		switch key {
		case "id":
			isResponse = rpc.ID(in.Raw()) == w.request.alias
		case "error":
			_ = json.Unmarshal(in.Raw(), &w.failure) // the SDK wrote it from the same type
		}
	})
	message = w.request.restoreID(message)
	if isResponse {
		w.response = message
		return nil
	}
	return w.post.out.sendEvent(message)
}

// result returns what the client gets for the SDK's response. An error in plain text becomes a JSON-RPC error.
func (w *sdkWriter) result() httpResponse {
	res := httpResponse{status: w.status, sessionID: w.header.Get(sessionHeader)}
	contentType := w.header.Get("Content-Type")
	switch {
	case contentType == eventsType:
		res = w.post.responseWith(w.response, w.failure)
		res.sessionID = w.header.Get(sessionHeader)
		res.asEvent = res.status == http.StatusOK
	case contentType == jsonType:
		res.body = w.request.restoreID(w.body)
	case w.status >= http.StatusBadRequest:
		failure := rpc.Invalid("%s", bytes.TrimSpace(w.body))
		if strings.HasSuffix(failure.Message, strconv.Quote(w.request.Method)+" unsupported") {
			failure.Code = jsonrpc.CodeMethodNotFound
		}
		return (&refusal{w.status, failure}).overHTTP(&w.request.Message)
	}
	return res
}
