package oteltool_test

import (
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpclient"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

func overHTTP(t *testing.T, reg *runtime.Registry) mcp.Transport {
	server := httptest.NewServer(mcpserver.Handler(reg, nil))
	t.Cleanup(server.Close)
	return &mcp.StreamableClientTransport{Endpoint: server.URL}
}

// The SDK's client calls a gateway, which passes the call on to the server that has the tool.
func TestATraceCrossesTwoServers(t *testing.T) {
	for name, progressToken := range map[string]any{"direct": nil, "through the SDK's server": "p"} {
		t.Run(name, func(t *testing.T) {
			gateway, backend := observe(t), observe(t)
			conn, err := mcpclient.Connect(t.Context(), gateway.Registry, overHTTP(t, backend.Registry), &mcpclient.Options{Prefix: "far_"})
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close()
			session, err := mcp.NewClient(&mcp.Implementation{Name: "caller"}, nil).Connect(t.Context(), overHTTP(t, gateway.Registry), nil)
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()

			meta := mcp.Meta{"traceparent": "00-" + callersTrace + "-" + callersSpan + "-01", "tracestate": "vendor=1"}
			if progressToken != nil {
				meta["progressToken"] = progressToken
			}
			res, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "far_echo", Arguments: map[string]int{"n": 1}, Meta: meta})
			if err != nil || res.IsError {
				t.Fatalf("got %+v, %v", res, err)
			}

			near := onlyChildOf(t, gateway, callersSpan)
			onlyChildOf(t, backend, near.SpanContext().SpanID().String())
		})
	}
}

// onlyChildOf returns o's one span, which must be in the caller's trace, below the remote span with this ID.
func onlyChildOf(t *testing.T, o *observed, parentID string) sdktrace.ReadOnlySpan {
	t.Helper()
	spans := o.spans.Ended()
	if len(spans) != 1 {
		t.Fatalf("got %d spans, want 1", len(spans))
	}
	span := spans[0]
	if parent := span.Parent(); parent.SpanID().String() != parentID || !parent.IsRemote() {
		t.Errorf("%s: the parent is %s, want the remote span %s", span.Name(), parent.SpanID(), parentID)
	}
	if own := span.SpanContext(); own.TraceID().String() != callersTrace || own.TraceState().String() != "vendor=1" {
		t.Errorf("%s: the trace is %s, with the state %q", span.Name(), own.TraceID(), own.TraceState())
	}
	return span
}
