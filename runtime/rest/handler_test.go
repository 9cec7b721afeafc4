package rest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/rest"
)

type tenant string

func failing(name string, err error) runtime.Tool {
	return runtime.NewTool(name, "Fails.", nil, func(context.Context, json.RawMessage) (any, error) { return nil, err })
}

func newRegistry(t testing.TB) *runtime.Registry {
	t.Helper()
	echo := runtime.NewTool("echo", "Returns its arguments.",
		json.RawMessage(`{"type":"object","properties":{"id":{"type":"integer","minimum":1}},"additionalProperties":false}`),
		func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
	who := runtime.NewTool("who", "Names the caller.", json.RawMessage(`{"type":"object"}`), func(ctx context.Context, _ json.RawMessage) (any, error) {
		provided, _ := runtime.Provided[tenant](ctx)
		if run := runtime.RunFrom(ctx); run != nil {
			return run.User + string(provided), nil
		}
		return "nobody", nil
	})
	who.Idempotent = runtime.Idempotent
	secret := echo.WithName("secret").WithPrepare(func(ctx context.Context, _ *runtime.Spec) error {
		if run := runtime.RunFrom(ctx); run == nil || run.User != "admin" {
			return runtime.ErrHidden
		}
		return nil
	})
	slow := runtime.NewTool("slow", "Never ends.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	slow.Timeout = time.Millisecond
	confirm := echo.WithName("confirm")
	confirm.Confirm = true
	reg := runtime.NewRegistry(runtime.WithLogger(slog.New(slog.DiscardHandler)))
	if err := reg.Register(echo, who, secret, slow, confirm,
		runtime.NewTool("panics", "Panics.", nil, func(context.Context, json.RawMessage) (any, error) { panic("private detail") }),
		failing("fails", errors.New("no such city")),
		failing("relays", &runtime.ArgumentError{Tool: "inner", Problems: []runtime.Problem{{Path: "/x", Message: "is wrong"}}}),
		failing("busy", fmt.Errorf("later: %w", &rest.StatusError{Status: http.StatusTooManyRequests})),
		failing("sly", &rest.StatusError{Status: http.StatusOK, Err: errors.New("not fine")}),
	); err != nil {
		t.Fatal(err)
	}
	return reg
}

// send serves one request. headers are names and values; an empty value removes the header.
func send(h http.Handler, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, path, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		if r.Header.Set(pair[0], pair[1]); pair[1] == "" {
			r.Header.Del(pair[0])
		}
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestAnswers(t *testing.T) {
	h := rest.Handler(newRegistry(t), &rest.Options{MaxBodyBytes: 64})
	for _, c := range []struct {
		name, method, path, body string
		headers                  []string
		status                   int
		has, lacks               string
	}{
		{"exact id", "POST", "/tools/echo", `{"id":9223372036854775807}`, nil, 200, `{"id":9223372036854775807}`, ""},
		{"repaired", "POST", "/tools/echo", `{"id":"5"}`, []string{"Content-Type", "Application/JSON; charset=UTF-8"}, 200, `{"id":5}`, ""},
		{"no body", "POST", "/tools/echo", "", []string{"Content-Type", ""}, 200, `{}`, ""},
		{"list", "GET", "/tools", "", nil, 200, `{"tools":[{"name":"echo"`, "secret"},
		{"one", "GET", "/tools/echo", "", nil, 200, `"inputSchema":{"type":"object"`, "who"},
		{"document", "GET", "/openapi.json", "", nil, 200, `"url": "http://example.com"`, "secret"},
		{"bad arguments", "POST", "/tools/echo", `{"id":0}`, nil, 400, `"code":"invalid_arguments","problems":[{"path":"/id"`, ""},
		{"cut off", "POST", "/tools/echo", `{"id":`, nil, 400, "cut off", ""},
		{"unknown", "POST", "/tools/nope", "{}", nil, 404, `"code":"unknown_tool"`, ""},
		{"hidden call", "POST", "/tools/secret", "{}", nil, 404, `"code":"unknown_tool"`, ""},
		{"hidden definition", "GET", "/tools/secret", "", nil, 404, `"code":"unknown_tool"`, ""},
		{"tool error", "POST", "/tools/fails", "{}", nil, 422, `"detail":"no such city"`, ""},
		{"another call's problems", "POST", "/tools/relays", "{}", nil, 422, `"code":"tool_error"`, `"problems"`},
		{"chosen status", "POST", "/tools/busy", "{}", nil, 429, `"status":429`, ""},
		{"error cannot be a success", "POST", "/tools/sly", "{}", nil, 422, "not fine", ""},
		{"panic", "POST", "/tools/panics", "{}", nil, 500, `"code":"panic"`, "private detail"},
		{"timeout", "POST", "/tools/slow", "{}", nil, 504, `"code":"timeout"`, ""},
		{"no approver", "POST", "/tools/confirm", "{}", nil, 403, `"code":"denied"`, ""},
		{"at the limit", "POST", "/tools/echo", "{}" + strings.Repeat(" ", 62), nil, 200, "{}", ""},
		{"past the limit", "POST", "/tools/echo", "{}" + strings.Repeat(" ", 63), nil, 413, "limit of 64 bytes", ""},
		{"form", "POST", "/tools/echo", "{}", []string{"Content-Type", "text/plain"}, 415, "application/json", ""},
		{"empty form", "POST", "/tools/echo", "", []string{"Content-Type", "application/x-www-form-urlencoded"}, 415, "application/json", ""},
		{"unlabelled", "POST", "/tools/echo", "{}", []string{"Content-Type", ""}, 415, "application/json", ""},
		{"other charset", "POST", "/tools/echo", "{}", []string{"Content-Type", "application/json; charset=utf-16"}, 415, "UTF-8", ""},
		{"compressed", "POST", "/tools/echo", "{}", []string{"Content-Encoding", "gzip"}, 415, "compressed", ""},
		{"other site", "POST", "/tools/echo", "", []string{"Content-Type", "", "Sec-Fetch-Site", "cross-site"}, 403, "cross_origin", ""},
		{"other origin", "POST", "/tools/echo", "{}", []string{"Origin", "https://other.example"}, 403, "cross_origin", ""},
		{"own origin", "POST", "/tools/echo", "{}", []string{"Origin", "http://example.com"}, 200, "{}", ""},
		{"wrong method", "POST", "/tools", "{}", nil, 405, "GET, HEAD", ""},
		{"wrong path", "GET", "/toolshed", "", nil, 404, "/pending/{id} and /openapi.json", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := send(h, c.method, c.path, c.body, c.headers...)
			body := w.Body.String()
			if w.Code != c.status || !json.Valid(w.Body.Bytes()) || !strings.Contains(body, c.has) || c.lacks != "" && strings.Contains(body, c.lacks) {
				t.Errorf("got %d %s, want %d with %q and without %q", w.Code, body, c.status, c.has, c.lacks)
			}
			mediaType := "application/problem+json"
			if c.status == 200 {
				mediaType = "application/json"
			}
			if h := w.Header(); h.Get("Content-Type") != mediaType || h.Get("Cache-Control") != "private, no-store" {
				t.Errorf("headers = %v", h)
			}
		})
	}
}

func TestEndlessBodyIsRefused(t *testing.T) {
	w := httptest.NewRecorder()
	r := httptest.NewRequest("POST", "/tools/echo", spaces{})
	r.Header.Set("Content-Type", "application/json")
	rest.Handler(runtime.NewRegistry(runtime.WithLimits(runtime.Limits{ArgumentBytes: 1000})), nil).ServeHTTP(w, r)
	if w.Code != 413 || !strings.Contains(w.Body.String(), "1000 bytes") {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestOnlyAuthenticateChoosesTheRun(t *testing.T) {
	inner := rest.Handler(newRegistry(t), &rest.Options{
		Authenticate: func(r *http.Request) (*runtime.Run, error) {
			switch user := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); user {
			case "":
				return nil, errors.New("private reason")
			case "banned":
				return nil, fmt.Errorf("private reason: %w", &rest.StatusError{Status: 403, Err: errors.New("account is closed")})
			case "guest":
				return &runtime.Run{User: "nobody"}, nil
			case "unknown":
				return nil, nil
			default:
				return &runtime.Run{ID: "same", User: user}, nil
			}
		},
		Context: func(ctx context.Context, _ *http.Request) context.Context {
			return runtime.Provide(ctx, tenant("@acme"))
		},
	})
	h := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		inner.ServeHTTP(w, r.WithContext(runtime.WithRun(r.Context(), &runtime.Run{User: "admin"})))
	})
	for _, c := range []struct{ user, want, cached string }{
		{"ann", `"ann@acme"`, ""}, {"bob", `"bob@acme"`, ""}, {"ann", `"ann@acme"`, "true"}, {"guest", `"nobody@acme"`, ""},
	} {
		w := send(h, "POST", "/tools/who?user=admin", `{"run":{"user":"admin"}}`, "Authorization", "Bearer "+c.user, "X-User", "admin")
		if w.Body.String() != c.want || w.Header().Get("Toolgen-Cached") != c.cached {
			t.Errorf("%s got %s with %v, want %s, cached %q", c.user, w.Body, w.Header(), c.want, c.cached)
		}
	}
	for _, path := range []string{"/tools", "/tools/secret", "/openapi.json"} {
		for user, sees := range map[string]bool{"admin": true, "ann": false} {
			if w := send(h, "GET", path, "", "Authorization", "Bearer "+user); (w.Code == 200 && strings.Contains(w.Body.String(), "secret")) != sees {
				t.Errorf("%s at %s got %d %s", user, path, w.Code, w.Body)
			}
		}
		if w := send(h, "GET", path, ""); w.Code != 401 || w.Header().Get("WWW-Authenticate") == "" || strings.Contains(w.Body.String(), "private") {
			t.Errorf("a stranger at %s got %d %s", path, w.Code, w.Body)
		}
	}
	if w := send(h, "POST", "/tools/who", "{}", "Authorization", "Bearer unknown"); w.Code != 401 {
		t.Errorf("a caller with no Run got %d %s", w.Code, w.Body)
	}
	w := send(h, "POST", "/tools/who", "{}", "Authorization", "Bearer banned")
	if w.Code != 403 || !strings.Contains(w.Body.String(), `"detail":"account is closed"`) {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

func TestTrustedOrigin(t *testing.T) {
	trust := http.NewCrossOriginProtection()
	if err := trust.AddTrustedOrigin("https://app.example"); err != nil {
		t.Fatal(err)
	}
	h := rest.Handler(newRegistry(t), &rest.Options{CrossOrigin: trust})
	if w := send(h, "POST", "/tools/echo", "{}", "Origin", "https://app.example"); w.Code != 200 {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

func TestHostOnLoopback(t *testing.T) {
	anyone := func(*http.Request) (*runtime.Run, error) { return &runtime.Run{}, nil }
	for _, c := range []struct {
		host    string
		options rest.Options
		status  int
		server  string
	}{
		{"localhost:8080", rest.Options{}, 200, "http://localhost:8080/api/v1"},
		{"[::1]:8080", rest.Options{}, 200, "http://[::1]:8080/api/v1"},
		{"tools.example", rest.Options{}, 403, ""},
		{"127.0.0.1.example", rest.Options{}, 403, ""},
		{"tools.example", rest.Options{Info: rest.Info{ServerURL: "https://Tools.example/x/"}}, 200, "https://Tools.example/x"},
		{"tools.example", rest.Options{Authenticate: anyone}, 200, "http://tools.example/api/v1"},
	} {
		server := httptest.NewServer(http.StripPrefix("/api/v1", rest.Handler(newRegistry(t), &c.options)))
		defer server.Close()
		r, _ := http.NewRequest("GET", server.URL+"/api/v1/openapi.json?x=1", nil)
		r.Host = c.host
		resp, err := server.Client().Do(r)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(resp.Body)
		resp.Body.Close()
		if resp.StatusCode != c.status || c.status == 200 && !strings.Contains(string(body), `"url": "`+c.server+`"`) {
			t.Errorf("Host %s: got %d %.300s", c.host, resp.StatusCode, body)
		}
	}
}

func TestTheCallerLearnsThatAFunctionRan(t *testing.T) {
	tool := runtime.NewTool("write", "Writes.", nil, func(context.Context, json.RawMessage) (any, error) { return "text", nil })
	tool.OutputSchema = []byte(`{"type":"integer"}`)
	reg := runtime.NewRegistry(runtime.WithLogger(slog.New(slog.DiscardHandler)))
	if err := reg.Register(tool); err != nil {
		t.Fatal(err)
	}
	_, want := reg.Call(t.Context(), "write", nil)
	var got struct{ Code, Detail string }
	if err := json.Unmarshal(send(rest.Handler(reg, nil), "POST", "/tools/write", "").Body.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	if got.Code != "invalid_result" || got.Detail != want.Error() {
		t.Errorf("got %+v, want the detail %q", got, want)
	}
}
