package mcpserver

import (
	"cmp"
	"context"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rpc"
)

// A post is one HTTP POST, which carries a message or a batch.
type post struct {
	*handler
	httpRequest *http.Request
	conn        connection
	out         httpOutput

	headerVersion string   // of Mcp-Protocol-Version, or ""
	session       *session // nil outside one
}

// protocolVersion returns the version that the client speaks, or "" if it has yet to initialize.
func (p *post) protocolVersion() string {
	switch {
	case p.session != nil:
		return p.session.version
	case p.keepsSessions(p.headerVersion):
		return ""
	}
	return cmp.Or(p.headerVersion, headerlessVersion)
}

// serve answers the POST. ctx has its caller.
func (p *post) serve(ctx context.Context) {
	defer p.out.close()
	body, refused := p.readBody(p.out.w.ResponseWriter, p.httpRequest)
	if refused != nil {
		p.out.respond(refused.overHTTP(nil))
		return
	}
	isBatch := rpc.IsBatch(body)
	var table *requestTable
	if p.session != nil {
		ctx = context.WithoutCancel(ctx) // in a session, a call goes on if its client hangs up
		table = p.session.requests
	} else {
		table = newRequestTable(p.requestBudget)
		table.singleMessage = !isBatch
	}
	if isBatch {
		p.serveBatch(ctx, table, body)
		return
	}

	r, refused := table.receive(ctx, &p.conn, body, false)
	switch {
	case refused != nil:
		p.out.respond(refused.overHTTP(&r.Message))
	case r.IsRequest():
		p.serveRequest(r)
	default:
		p.out.respond(p.forwardNonRequest(r))
	}
}

// serveBatch takes the messages in order, and answers each request with an event of its own.
func (p *post) serveBatch(ctx context.Context, table *requestTable, body []byte) {
	messages, refused := splitBatch(body, p.protocolVersion())
	if refused != nil {
		p.out.respond(refused.overHTTP(nil))
		return
	}
	p.out.isBatch = true
	p.conn.throttle = newThrottle()
	var requests sync.WaitGroup
	for _, text := range messages {
		r, refused := table.receive(ctx, &p.conn, text, true)
		switch {
		case refused != nil:
			p.out.respond(refused.overHTTP(&r.Message))
		case r.IsRequest():
			requests.Go(func() { p.serveRequest(r) })
		default:
			p.forwardNonRequest(r) // a notification gets no answer, even if it is wrong
		}
		if p.conn.connected.Err() != nil {
			break
		}
	}
	requests.Wait()
	p.out.respond(httpResponse{status: http.StatusAccepted}) // it does nothing if events have been sent
}

func (p *post) serveRequest(r *request) {
	finish := func(res httpResponse) {
		r.finish(res.body, func(body []byte) {
			if body == nil {
				res = httpResponse{status: http.StatusOK, asEvent: true} // an empty stream
			}
			p.out.respond(res)
		})
	}
	c := p.directCall(r, p.protocolVersion())
	if c == nil || !hasRoutingHeaders(c) {
		finish(p.forwardRequest(r))
		return
	}
	c.post = p
	if p.session != nil {
		c.session = p.session.sdk
	}
	c.answerDirectly(func(response []byte, failure *jsonrpc.Error) {
		finish(p.responseWith(response, failure))
	})
}

// hasRoutingHeaders reports whether the headers repeat the method and the tool's name, where they must.
func hasRoutingHeaders(c *call) bool {
	return !isSessionless(c.version) || c.header.Get(nameHeader) == c.name && c.header.Get(methodHeader) == c.request.Method
}

// responseWith returns the HTTP response that carries a JSON-RPC response with this error, which may be nil.
func (p *post) responseWith(body []byte, failure *jsonrpc.Error) httpResponse {
	res := httpResponse{status: http.StatusOK, body: body}
	if failure == nil {
		return res
	}
	if scopes := scopesAskedBy(failure); scopes != nil {
		res.status, res.challenge = http.StatusForbidden, p.resource.challenge(insufficientScope, scopes)
	} else if isSessionless(p.headerVersion) {
		switch failure.Code {
		case jsonrpc.CodeInvalidParams, mcp.CodeHeaderMismatch, mcp.CodeMissingRequiredClientCapabilities:
			res.status = http.StatusBadRequest
		}
	}
	return res
}
