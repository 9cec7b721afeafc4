package mcpserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

const (
	oldVersion = "2025-11-25"
	newVersion = "2026-07-28"
	// With this variable set, the test binary is a stdio server of the registry that it names.
	serveVariable = "TOOLGEN_TEST_SERVE_STDIO"
)

func TestMain(m *testing.M) {
	if os.Getenv(serveVariable) == "" {
		os.Exit(m.Run())
	}
	reg, options := servedRegistry(os.Getenv(serveVariable))
	if err := mcpserver.ServeStdio(context.Background(), reg, options); err != nil {
		log.Fatal(err)
	}
}

func servedRegistry(name string) (*runtime.Registry, *mcpserver.Options) {
	if name == "kinds" {
		reg, _ := kindsRegistry()
		return reg, nil
	}
	return newRegistry(), &mcpserver.Options{PageSize: 4}
}

func constant(name, outputSchema string, result any) runtime.Tool {
	tool := runtime.NewTool(name, "Returns a constant.", nil, func(context.Context, json.RawMessage) (any, error) {
		if err, failed := result.(error); failed {
			return nil, err
		}
		return result, nil
	})
	if outputSchema != "" {
		tool.OutputSchema = json.RawMessage(outputSchema)
	}
	return tool
}

func withFunc(name string, fn func(context.Context) (any, error)) runtime.Tool {
	return runtime.NewTool(name, "Runs a function.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) { return fn(ctx) })
}

func userOf(ctx context.Context) string {
	if run := runtime.RunFrom(ctx); run != nil {
		return run.User
	}
	return "nobody"
}

func adminsOnly(ctx context.Context, _ *runtime.Spec) error {
	if userOf(ctx) != "admin" {
		return runtime.ErrHidden
	}
	return nil
}

const (
	idSchema   = `{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"],"additionalProperties":false}`
	fileSchema = `{"type":"object","properties":{"name":{"type":"string"},"media_type":{"type":"string"},"data":{"type":"string"}},"required":["name","media_type","data"]}`
)

func newRegistry(options ...runtime.Option) *runtime.Registry {
	echo := runtime.NewTool("echo", "Returns its arguments.", json.RawMessage(idSchema),
		func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
	echo.Title, echo.ReadOnly, echo.OutputSchema = "Echo", true, echo.InputSchema
	erase := echo.WithName("erase")
	erase.Title, erase.ReadOnly, erase.Confirm = "", false, true

	reg := runtime.NewRegistry(append([]runtime.Option{runtime.WithApprover(mcpserver.Elicit), runtime.WithLogger(slog.New(slog.DiscardHandler))}, options...)...)
	err := reg.Register(
		echo,
		erase,
		constant("secret", "", "s").WithPrepare(adminsOnly),
		erase.WithName("purge").WithPrepare(adminsOnly),
		constant("tree", `{"type":"array","items":{"$ref":"#"}}`, json.RawMessage("[[],\n[[]]]")),
		constant("maybe", `{"type":["object","string"]}`, map[string]int{"a": 1}),
		constant("nothing", "", nil),
		constant("fail", "", errors.New("out of \xff paper")),
		constant("files", `{"type":"array","items":`+fileSchema+`}`, []runtime.File{
			{Name: "a.png", MediaType: "image/png", Data: []byte("png")},
			{Name: "b.wav", MediaType: "audio/wav", Data: []byte("wav")},
			{Name: "c d.txt", MediaType: "text/plain", Data: []byte("text")},
			{Name: "e.pdf", MediaType: "application/pdf", Data: []byte("pdf")},
		}),
		withFunc("whoami", func(ctx context.Context) (any, error) { return userOf(ctx), nil }),
		withFunc("panic", func(context.Context) (any, error) { panic("private") }),
		withFunc("steps", func(ctx context.Context) (any, error) {
			fmt.Println("a tool that prints")
			for _, done := range []float64{1, 1, 2} {
				runtime.ReportProgress(ctx, runtime.Progress{Done: done, Total: 2, Message: "working"})
			}
			return "done", nil
		}),
	)
	if err != nil {
		panic(err)
	}
	return reg
}

// byToken takes the bearer token for the user's name.
func byToken(r *http.Request) (*runtime.Run, error) {
	user, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !ok {
		return nil, errors.New("no token")
	}
	if user == "unknown" {
		return nil, nil
	}
	return &runtime.Run{User: user}, nil
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func listen(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func overHTTP(url, user string) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: bearer(user)}}
}

// A way connects user to a server of reg.
type way func(t *testing.T, reg *runtime.Registry, user string) mcp.Transport

var ways = map[string]way{
	"http": func(t *testing.T, reg *runtime.Registry, user string) mcp.Transport {
		return overHTTP(listen(t, mcpserver.Handler(reg, &mcpserver.Options{Authenticate: byToken, PageSize: 4})), user)
	},
	"own server": func(t *testing.T, reg *runtime.Registry, user string) mcp.Transport {
		server := mcp.NewServer(&mcp.Implementation{Name: "own"}, &mcp.ServerOptions{PageSize: 3})
		return overHTTP(listen(t, mcpserver.HandlerFor(server, reg, &mcpserver.Options{Authenticate: byToken, PageSize: 4})), user)
	},
	"stream": func(t *testing.T, reg *runtime.Registry, user string) mcp.Transport {
		serverIn, clientOut := io.Pipe()
		clientIn, serverOut := io.Pipe()
		ctx := runtime.WithRun(t.Context(), &runtime.Run{User: user})
		go func() {
			serverOut.CloseWithError(mcpserver.ServeStream(ctx, reg, serverIn, serverOut, &mcpserver.Options{PageSize: 4}))
			serverIn.Close()
		}()
		return &mcp.IOTransport{Reader: clientIn, Writer: clientOut}
	},
}

func connect(t *testing.T, transport mcp.Transport, version string, o *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, o).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != version {
		t.Fatalf("protocol version = %s, want %s", got, version)
	}
	return session
}

type dial func(reg *runtime.Registry, user string, o *mcp.ClientOptions) *mcp.ClientSession

// everyWay runs test with the official client on each transport and protocol.
func everyWay(t *testing.T, test func(t *testing.T, dial dial)) {
	for name, transport := range ways {
		for _, version := range []string{oldVersion, newVersion} {
			t.Run(name+"/"+version, func(t *testing.T) {
				test(t, func(reg *runtime.Registry, user string, o *mcp.ClientOptions) *mcp.ClientSession {
					return connect(t, transport(t, reg, user), version, o)
				})
			})
		}
	}
}

func call(t *testing.T, session *mcp.ClientSession, name, arguments string) *mcp.CallToolResult {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatalf("calling %s: %v", name, err)
	}
	return result
}

func textOf(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

func namesOf(t *testing.T, session *mcp.ClientSession) string {
	t.Helper()
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func jsonOf(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
