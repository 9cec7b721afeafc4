package mcpserver_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

func withScopes(toolScopes func(runtime.Definition) []string, byName map[string][]string) *mcpserver.Options {
	return &mcpserver.Options{OAuth: &mcpserver.OAuth{
		Resource: "https://example.com", AuthorizationServers: []string{"https://issuer.example"},
		Verify: verifyToken, ToolScopes: toolScopes, ScopesByName: byName,
	}}
}

func TestScopesHoldForTheServersOwnTools(t *testing.T) {
	var runs atomic.Int32
	server := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
	add := func(name string, readOnly bool) {
		tool := &mcp.Tool{Name: name, InputSchema: map[string]any{"type": "object"}, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}}
		server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			runs.Add(1)
			return &mcp.CallToolResult{}, nil
		})
	}
	add("look", true)
	add("audit", true)
	add("wipe", false)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if call, ok := req.(*mcp.CallToolRequest); ok && call.Params.Name == "improvised" {
				runs.Add(1)
				return &mcp.CallToolResult{}, nil
			}
			return next(ctx, method, req)
		}
	})
	unlessReadOnly := func(def runtime.Definition) []string {
		if def.ReadOnly {
			return nil
		}
		return []string{"write"}
	}
	endpoint := listen(t, mcpserver.HandlerFor(server, newRegistry(), withScopes(unlessReadOnly, map[string][]string{"audit": {"admin"}})))
	add("later", false)
	add("whoami", false) // it takes the place of the registry's

	for _, c := range []struct {
		token, tool, status string
		runs                int32
	}{
		{"ann", "look", "200", 1},
		{"ann", "wipe", "403", 0},
		{"ann", "later", "403", 0},
		{"ann", "whoami", "403", 0},
		{"ann,write", "wipe", "200", 1},
		{"ann,write", "audit", "403", 0},
		{"ann,admin", "audit", "200", 1},
		{"ann", "improvised", "400", 0},
		{"ann,write", "improvised", "200", 1},
		// A hidden tool looks like an unknown one.
		{"ann", "secret", "400", 0},
		{"ann", "unheard_of", "400", 0},
	} {
		outcome, _ := challengeTo(t, endpoint, c.token, c.tool, `{}`)
		equal(t, c.token+" calls "+c.tool, outcome[:3], c.status)
		equal(t, "a challenge for "+c.tool, strings.Contains(outcome, "insufficient_scope"), c.status == "403")
		equal(t, "runs of "+c.tool, runs.Swap(0), c.runs)
	}
}

func TestScopesByName(t *testing.T) {
	reg := searched(t, newRegistry(), "whoami", "echo")
	endpoint := listen(t, mcpserver.Handler(reg, withScopes(nil, map[string][]string{"echo": {"write"}})))
	for token, want := range map[string]string{"ann": "403", "ann,write": "200"} {
		outcome, _ := challengeTo(t, endpoint, token, "call_tool", `{"name":"echo","arguments":{"id":1}}`)
		equal(t, token, outcome[:3], want)
	}

	defer func() {
		const want = `mcpserver: OAuth.ScopesByName has "ehco", which is no tool; did you mean "echo"?`
		equal(t, "a misspelt name", fmt.Sprint(recover()), want)
	}()
	mcpserver.Handler(reg, withScopes(nil, map[string][]string{"ehco": {"write"}}))
}

func TestARefusalNamesOnlyTheMissingScopes(t *testing.T) {
	_, body := challengeTo(t, protect(t, directHTTP, newRegistry(), "https://issuer.example"), "ann,other", "whoami", `{}`)
	equal(t, "the detail", at(body, "/detail"), `"the request's token lacks these scopes: read"`)
}

func TestAVerifierThatGivesNoExpirationIsLogged(t *testing.T) {
	var log strings.Builder
	options := withScopes(nil, nil)
	options.OAuth.Verify = func(context.Context, string, *http.Request) (*auth.TokenInfo, error) { return &auth.TokenInfo{}, nil }
	handler := mcpserver.Handler(runtime.NewRegistry(runtime.WithLogger(slog.New(slog.NewTextHandler(&log, nil)))), options)
	r, w := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil), httptest.NewRecorder()
	r.Header.Set("Authorization", "Bearer token")
	handler.ServeHTTP(w, r)
	if w.Code != http.StatusUnauthorized || !strings.Contains(log.String(), "AllowMissingExpiration") {
		t.Errorf("got %d, and the log has %q", w.Code, &log)
	}
}
