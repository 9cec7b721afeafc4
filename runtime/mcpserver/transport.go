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

// forwardRequest has the SDK answer r.
func (s *stream) forwardRequest(r *request, respond func(response []byte)) {
	finish := func(response []byte) { r.finish(response, respond) }
	f := &sdkRequest{request: r, onResponse: finish}
	decoded, err := jsonrpc.DecodeMessage(s.register(f))
	req, ok := decoded.(*jsonrpc.Request)
	if !ok {
		s.sdkRequests.Remove(f.alias)
		finish(rpc.ErrorResponse(r.ID, rpc.Invalid("%v", err)))
		return
	}
	req.Extra = &mcp.RequestExtra{Header: http.Header{aliasHeader: {string(f.alias)}}}
	s.forward(req)
}

func (s *stream) forward(m jsonrpc.Message) {
	select {
	case s.toSDK <- m:
	case <-s.out.closed:
	}
}

// A streamTransport is the SDK's [mcp.Transport] and [mcp.Connection] on a stream.
// The SDK reads from it the messages that are forwarded, and writes its own to the client.
type streamTransport struct{ *stream }

func (t streamTransport) Connect(context.Context) (mcp.Connection, error) { return t, nil }

func (t streamTransport) SessionID() string { return "" }

func (t streamTransport) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case m := <-t.toSDK:
		return m, nil
	case <-t.out.closed:
		return nil, io.EOF
	}
}

// Write takes a message from the SDK. If the client cannot be written to, the stream ends by itself.
func (t streamTransport) Write(_ context.Context, m jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(m)
	if err != nil {
		return err
	}
	switch m := m.(type) {
	case *jsonrpc.Response:
		alias, _ := m.ID.Raw().(string)
		if f := t.sdkRequests.Remove(rpc.ID(`"` + alias + `"`)); f != nil {
			f.onResponse(f.restoreID(text))
		}
	case *jsonrpc.Request:
		subscription, _ := rawjson.At(m.Params, "_meta", mcp.MetaKeySubscriptionID)
		if f := t.sdkRequests.Get(rpc.ID(subscription)); f != nil {
			text = f.restoreID(text)
		}
		t.out.send(text)
	}
	return nil
}

// Close has nothing to do: the transport ends with its stream.
func (t streamTransport) Close() error { return nil }
