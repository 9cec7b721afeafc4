package mcpserver

import (
	"cmp"
	"context"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An exchange is one HTTP request and its answer.
type exchange struct {
	*handler
	sent *http.Request
	ctx  context.Context // has the caller
	link link
	out  httpOutput

	version       string // of the header, or ""
	keepsSessions bool
	session       *session // nil outside one
}

func (x *exchange) transport() http.Handler {
	if x.keepsSessions {
		return x.stateful
	}
	return x.stateless
}

// protocolVersion returns the version that the client speaks, or "" if it has yet to initialize.
func (x *exchange) protocolVersion() string {
	switch {
	case x.session != nil:
		return x.session.version
	case x.keepsSessions:
		return ""
	}
	return cmp.Or(x.version, headerlessVersion)
}

func (x *exchange) servePOST() {
	defer x.out.close()
	body, refused := x.readBody(x.out.w.ResponseWriter, x.sent)
	if refused != nil {
		x.out.refuse(refused, nil)
		return
	}
	var table *requestTable
	if x.session != nil {
		// In a session, to hang up is not to cancel.
		x.ctx = context.WithoutCancel(x.ctx)
		table = x.session.requests
	} else {
		table = newRequestTable(x.requests)
		table.single = !isBatch(body)
	}
	if isBatch(body) {
		x.serveBatch(table, body)
		return
	}

	m, refused := readMessage(body)
	var r *request
	if refused == nil {
		r, refused = table.receive(x.ctx, m, &x.link)
	}
	switch {
	case refused != nil:
		x.out.refuse(refused, m)
	case r != nil:
		x.serveRequest(r)
	default:
		x.out.respond(x.forwardNotice(m))
	}
}

// serveBatch takes the messages in order, and answers each request with an event of its own.
func (x *exchange) serveBatch(table *requestTable, body []byte) {
	messages, refused := splitBatch(body, x.protocolVersion())
	if refused != nil {
		x.out.refuse(refused, nil)
		return
	}
	x.out.batch = true
	x.link.pacer = newPacer()
	var requests sync.WaitGroup
	for _, text := range messages {
		m, refused := readBatched(text)
		var r *request
		if refused == nil {
			r, refused = table.receive(x.ctx, m, &x.link)
		}
		switch {
		case refused != nil:
			x.out.refuse(refused, m)
		case r != nil:
			requests.Go(func() { x.serveRequest(r) })
		default:
			x.forwardNotice(m) // a notification gets no answer, even if it is wrong
		}
		if x.link.connected.Err() != nil {
			break
		}
	}
	requests.Wait()
	x.out.respond(httpAnswer{status: http.StatusAccepted}) // unless there were requests
}

func (x *exchange) serveRequest(r *request) {
	finish := func(a httpAnswer) {
		r.finish(a.body, func(response []byte) {
			if response == nil {
				a = httpAnswer{status: http.StatusOK, event: true}
			}
			x.out.respond(a)
		})
	}
	if c := x.directCall(r, x.protocolVersion()); c != nil && x.headersName(c) {
		if x.session != nil {
			c.dialogue.session = x.session.sdk
			c.dialogue.withSDK = func(do func(context.Context)) { x.borrowContext(r, do) }
		}
		answered := c.answerDirectly(func(response []byte, failure *jsonrpc.Error) {
			status := http.StatusOK
			if failure != nil {
				status = x.statusOf(failure.Code)
			}
			finish(httpAnswer{status: status, body: response})
		})
		if answered {
			return
		}
	}
	finish(x.forwardRequest(r))
}

// headersName reports whether the headers repeat the method and the tool's name, where they must.
func (x *exchange) headersName(c *call) bool {
	return !c.sessionless() || x.link.header.Get(nameHeader) == c.name && x.link.header.Get(methodHeader) == c.request.method
}

// statusOf returns the HTTP status of an error response.
func (x *exchange) statusOf(code int64) int {
	if x.version >= sessionlessVersion && (code == jsonrpc.CodeInvalidParams || code == mcp.CodeHeaderMismatch) {
		return http.StatusBadRequest
	}
	return http.StatusOK
}
