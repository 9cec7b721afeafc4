package mcpserver

import (
	"context"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/internal/rpc"
)

// A streamTransport is the SDK's [mcp.Transport] and [mcp.Connection] on a stream.
// The SDK reads from it the messages that are forwarded, and writes its own to the client.
type streamTransport struct {
	svc      *service
	out      *lineWriter
	incoming chan jsonrpc.Message
	open     context.Context // ends at Close
	cancel   context.CancelFunc
}

func newStreamTransport(svc *service, out *lineWriter) *streamTransport {
	open, cancel := context.WithCancel(context.Background())
	return &streamTransport{svc: svc, out: out, incoming: make(chan jsonrpc.Message), open: open, cancel: cancel}
}

// forwardRequest has the SDK answer r, and calls finish with the response.
func (t *streamTransport) forwardRequest(r *request, finish func(response []byte)) {
	f := &sdkRequest{request: r, onResponse: finish}
	decoded, err := jsonrpc.DecodeMessage(t.svc.register(f))
	req, ok := decoded.(*jsonrpc.Request)
	if !ok {
		t.svc.sdkRequests.Remove(f.alias)
		finish(rpc.ErrorResponse(r.ID, rpc.Invalid("%v", err)))
		return
	}
	req.Extra = &mcp.RequestExtra{Header: http.Header{aliasHeader: {string(f.alias)}}}
	t.forward(req)
}

func (t *streamTransport) forward(m jsonrpc.Message) {
	select {
	case t.incoming <- m:
	case <-t.open.Done():
	}
}

func (t *streamTransport) Connect(context.Context) (mcp.Connection, error) { return t, nil }

func (t *streamTransport) SessionID() string { return "" }

func (t *streamTransport) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case m := <-t.incoming:
		return m, nil
	case <-t.open.Done():
		return nil, io.EOF
	}
}

// Write takes a message from the SDK. If the client cannot be written to, the stream ends by itself.
func (t *streamTransport) Write(_ context.Context, m jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(m)
	if err != nil {
		return err
	}
	switch m := m.(type) {
	case *jsonrpc.Response:
		alias, _ := m.ID.Raw().(string)
		if f := t.svc.sdkRequests.Remove(rpc.ID(`"` + alias + `"`)); f != nil {
			f.onResponse(f.restoreID(text))
		}
	case *jsonrpc.Request:
		subscription, _ := rawjson.At(m.Params, "_meta", mcp.MetaKeySubscriptionID)
		if f := t.svc.sdkRequests.Get(rpc.ID(subscription)); f != nil {
			text = f.restoreID(text)
		}
		t.out.send(text)
	}
	return nil
}

func (t *streamTransport) Close() error {
	t.cancel()
	return nil
}
