package mcpserver

import (
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// A connection is the SDK's transport on a stream.
type connection struct {
	bridge   *bridge
	out      *lineWriter
	incoming chan jsonrpc.Message
	closed   chan struct{}
	closing  sync.Once
}

func newConnection(b *bridge, out *lineWriter) *connection {
	return &connection{bridge: b, out: out, incoming: make(chan jsonrpc.Message), closed: make(chan struct{})}
}

// forwardRequest has the SDK answer r, and calls finish with the response.
func (c *connection) forwardRequest(r *request, finish func(response []byte)) {
	t := &ticket{request: r, respond: finish}
	c.bridge.issue(t)
	decoded, err := jsonrpc.DecodeMessage(c.bridge.textFor(t))
	sent, ok := decoded.(*jsonrpc.Request)
	if !ok {
		c.bridge.revoke(t)
		finish(invalid("%v", err).responseTo(r.message))
		return
	}
	sent.Extra = &mcp.RequestExtra{Header: http.Header{ticketHeader: {t.number}}}
	c.forward(sent)
}

func (c *connection) forward(m jsonrpc.Message) {
	select {
	case c.incoming <- m:
	case <-c.closed:
	}
}

func (c *connection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *connection) SessionID() string { return "" }

func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case m := <-c.incoming:
		return m, nil
	case <-c.closed:
		return nil, io.EOF
	}
}

// Write takes a message from the SDK. If the client cannot be written to, the stream ends by itself.
func (c *connection) Write(_ context.Context, m jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(m)
	if err != nil {
		return err
	}
	switch m := m.(type) {
	case *jsonrpc.Response:
		number, _ := m.ID.Raw().(string)
		if t := c.bridge.findTicket(number); t != nil {
			c.bridge.revoke(t)
			t.respond(t.restoreID(text))
		}
	case *jsonrpc.Request:
		if t := c.bridge.findTicket(subscriptionID(m.Params)); t != nil {
			text = t.restoreID(text)
		}
		c.out.send(text)
	}
	return nil
}

// subscriptionID returns the id of the listen request that a notification belongs to, or "".
func subscriptionID(params []byte) (id string) {
	in := rawjson.NewReader(params)
	in.Member("_meta", func() {
		in.Member(mcp.MetaKeySubscriptionID, func() { id = in.Text() })
	})
	return id
}

func (c *connection) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return nil
}
