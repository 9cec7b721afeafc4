package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	newMeta    = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

func callMessage(params string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{` + params + `}}`
}

type response struct {
	status               int
	contentType, session string
	challenge            string
	message              string // out of its event, if it came in one
}

// send makes a request as ann. headers alternate names and values.
func send(t *testing.T, method, url, body string, headers ...string) response {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	headers = append([]string{"Content-Type", "application/json", "Accept", "application/json, text/event-stream", "Authorization", "Bearer ann"}, headers...)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	res, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response{res.StatusCode, res.Header.Get("Content-Type"), res.Header.Get("Mcp-Session-Id"), res.Header.Get("WWW-Authenticate"),
		strings.TrimSpace(strings.TrimPrefix(string(text), "event: message\ndata: "))}
}

func newHeaders(tool string) []string {
	return []string{"Mcp-Protocol-Version", newVersion, "Mcp-Method", "tools/call", "Mcp-Name", tool}
}

func TestHiddenToolsLookUnknown(t *testing.T) {
	url := listen(t, mcpserver.Handler(newRegistry(), &mcpserver.Options{Authenticate: byToken}))
	for _, meta := range []string{newMeta, strings.Replace(newMeta, `{`, `{"progressToken":1,`, 1)} {
		answer := func(tool, user string) response {
			res := send(t, "POST", url, callMessage(meta+`,"name":"`+tool+`"`), append(newHeaders(tool), "Authorization", "Bearer "+user)...)
			res.message = strings.Replace(res.message, tool, "X", 1)
			return res
		}
		unknown := answer("missing", "ann")
		equal(t, "unknown", unknown.message, `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"unknown tool \"X\""}}`)
		for _, tool := range []string{"secret", "purge"} {
			equal(t, tool+" for an admin", answer(tool, "admin").status, http.StatusOK)
			equal(t, tool, answer(tool, "ann"), unknown)
		}
	}
}

func TestEachRequestHasItsOwnRun(t *testing.T) {
	type plan string
	reg := runtime.NewRegistry()
	err := reg.Register(withFunc("plan", func(ctx context.Context) (any, error) {
		p, _ := runtime.Provided[plan](ctx)
		return fmt.Sprint(runtime.RunFrom(ctx).Var("plan"), " ", p), nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	url := listen(t, mcpserver.Handler(reg, &mcpserver.Options{
		Authenticate: func(r *http.Request) (*runtime.Run, error) {
			run, err := byToken(r)
			if run != nil {
				run.Vars = map[string]any{"plan": r.Header.Get("Plan")}
			}
			return run, err
		},
		Context: func(ctx context.Context, r *http.Request) context.Context {
			return runtime.Provide(ctx, plan(r.Header.Get("Plan")))
		},
	}))
	session := send(t, "POST", url, initialize, "Plan", "paid").session
	for _, body := range []string{callMessage(`"name":"plan"`), callMessage(`"name":"plan","_meta":{"progressToken":1}`)} {
		res := send(t, "POST", url, body, "Mcp-Session-Id", session, "Plan", "free")
		equal(t, "in "+res.message, strings.Contains(res.message, `"free free"`), true)
		for _, method := range []string{"POST", "GET", "DELETE"} {
			equal(t, method+" by another user", send(t, method, url, body, "Mcp-Session-Id", session, "Authorization", "Bearer bob").status, http.StatusNotFound)
			equal(t, method+" with no Run", send(t, method, url, body, "Mcp-Session-Id", session, "Authorization", "Bearer unknown").status, http.StatusUnauthorized)
			equal(t, method+" by nobody", send(t, method, url, body, "Mcp-Session-Id", session, "Authorization", "").status, http.StatusUnauthorized)
		}
	}
	equal(t, "DELETE", send(t, "DELETE", url, "", "Mcp-Session-Id", session).status, http.StatusNoContent)
	equal(t, "after DELETE", send(t, "POST", url, callMessage(`"name":"plan"`), "Mcp-Session-Id", session).status, http.StatusNotFound)
}

func TestTheSDKsHandlerGivesNobodyTheOpenersRun(t *testing.T) {
	for want, o := range map[string]*mcpserver.Options{`"nobody"`: nil, "not authenticated": {Authenticate: byToken}} {
		server := mcpserver.NewServer(newRegistry(), o)
		sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
		url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			run, _ := byToken(r)
			sdk.ServeHTTP(w, r.WithContext(runtime.WithRun(r.Context(), run)))
		}))
		res := send(t, "POST", url, callMessage(`"name":"whoami"`), "Mcp-Session-Id", send(t, "POST", url, initialize).session, "Authorization", "Bearer bob")
		equal(t, want+" in "+res.message, strings.Contains(res.message, want), true)
	}
}

func TestRefusedRequests(t *testing.T) {
	reg := newRegistry(runtime.WithLimits(runtime.Limits{ArgumentBytes: 100}))
	url := listen(t, mcpserver.Handler(reg, &mcpserver.Options{Stateless: true, AllowedHosts: []string{"proxy.test"}}))
	valid := callMessage(`"name":"whoami"`)
	for _, c := range []struct {
		body    string
		headers []string
		status  int
	}{
		{valid, []string{"Origin", url}, 200},
		{valid, []string{"Host", "localhost:1"}, 200},
		{valid, []string{"Host", "proxy.test", "Origin", "https://proxy.test"}, 200},
		{valid, []string{"Host", "other.test", "Origin", "http://other.test"}, 403},
		{valid, []string{"Origin", "http://localhost:1"}, 403},
		{valid, []string{"Origin", "null"}, 403},
		{callMessage(`"name":"whoami","name":"echo"`), nil, 400},
		{valid + strings.Repeat(" ", 70_000), nil, 413},
	} {
		equal(t, fmt.Sprint(c.headers, len(c.body)), send(t, "POST", url, c.body, c.headers...).status, c.status)
	}
}

func TestIdleSessionsEnd(t *testing.T) {
	url := listen(t, mcpserver.Handler(newRegistry(), &mcpserver.Options{SessionTimeout: time.Millisecond}))
	session := send(t, "POST", url, initialize).session
	for send(t, "POST", url, callMessage(`"name":"whoami"`), "Mcp-Session-Id", session).status != http.StatusNotFound {
		time.Sleep(10 * time.Millisecond)
	}
}

func TestShutdownEndsStreams(t *testing.T) {
	server := httptest.NewServer(mcpserver.Handler(newRegistry(), nil))
	defer server.Close()
	r, _ := http.NewRequestWithContext(t.Context(), "GET", server.URL, nil)
	r.Header = http.Header{"Accept": {"text/event-stream"}, "Mcp-Session-Id": {send(t, "POST", server.URL, initialize).session}}
	res, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	equal(t, "status", res.StatusCode, http.StatusOK)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	equal(t, "shutdown", server.Config.Shutdown(ctx), nil)
}

func TestAStreamOutlivesBadLines(t *testing.T) {
	lines := []string{
		"\uFEFF" + initialize, "", "[]", `[{"jsonrpc":"2.0","id":9,"method":"ping"}]`, "garbage", `{"id":2}`,
		`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"echo","arguments":{"id":"` + strings.Repeat("1", 300_000) + `"}}}`,
		`{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"echo","name":"erase"}}`,
		`{"jsonrpc":"2.0","id":5,"method":"tools/list"}`,
		`{"jsonrpc":"2.0","id":6,"method":"tools/call","params":{"name":"tree"}}`,
	}
	var out strings.Builder
	reg := newRegistry(runtime.Exact(), runtime.WithLimits(runtime.Limits{ArgumentBytes: 100}))
	if err := mcpserver.ServeStream(t.Context(), reg, strings.NewReader(strings.Join(lines, "\r\n")), &out, nil); err != nil {
		t.Fatal(err)
	}
	codes := map[string]int{}
	for line := range strings.Lines(out.String()) {
		var message struct {
			ID     json.RawMessage
			Error  struct{ Code int }
			Result struct{ IsError bool }
		}
		if err := json.Unmarshal([]byte(line), &message); err != nil || message.Result.IsError {
			t.Fatal(line, err)
		}
		codes[string(message.ID)] = message.Error.Code
	}
	equal(t, "error codes by id", fmt.Sprint(codes), "map[0:0 2:-32600 3:-32600 4:-32600 5:0 6:0 null:-32700]")
}
