package mcpclient_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpclient"
)

// serveVariable makes the test binary a server on its standard streams.
const serveVariable = "MCPCLIENT_TEST_SERVE"

func TestMain(m *testing.M) {
	switch os.Getenv(serveVariable) {
	case "":
		goleak.VerifyTestMain(m)
	case "old": // as the servers that exit on a method which they do not know
		in := bufio.NewReader(os.Stdin)
		first, _ := in.ReadString('\n')
		if strings.Contains(first, `"initialize"`) {
			rest := io.NopCloser(io.MultiReader(strings.NewReader(first), in))
			_ = newServer().Run(context.Background(), &mcp.IOTransport{Reader: rest, Writer: os.Stdout})
		}
	default:
		_ = newServer().Run(context.Background(), &mcp.StdioTransport{})
	}
}

func command(kind string) *mcp.CommandTransport {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), serveVariable+"="+kind, "GORACE=atexit_sleep_ms=0"), os.Stderr
	return &mcp.CommandTransport{Command: cmd}
}

var pixel = []byte("\x89PNG pixel")

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func addTool(server *mcp.Server, name, description string, handler mcp.ToolHandler) {
	server.AddTool(&mcp.Tool{Name: name, Description: description, InputSchema: json.RawMessage(`{"type":"object"}`)}, handler)
}

func answers(text string) mcp.ToolHandler {
	return func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return textResult(text), nil }
}

// newServer returns a server on the Go SDK, which lists three tools on a page. testdata/tsserver has the same tools.
func newServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, &mcp.ServerOptions{PageSize: 3})
	addTool(server, "echo", "Echoes.", func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{StructuredContent: req.Params.Arguments}, nil
	})
	addTool(server, "image", "Draws.", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result := textResult("a pixel")
		result.Content = append(result.Content, &mcp.ImageContent{MIMEType: "image/png", Data: pixel})
		return result, nil
	})
	addTool(server, "fail", "Fails.", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result := textResult("out of stock")
		result.IsError = true
		return result, nil
	})
	addTool(server, "refuse", "Refuses.", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: -32602, Message: "no such shelf"}
	})
	addTool(server, "count", "Counts.", func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		for i := 1.0; i <= 3 && req.Params.GetProgressToken() != nil; i++ {
			progress := &mcp.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken(), Progress: i, Total: 3, Message: "counting"}
			_ = req.Session.NotifyProgress(ctx, progress)
		}
		return textResult("3"), nil
	})
	addTool(server, "hang", "Waits.", func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken()})
		<-ctx.Done()
		addTool(server, "was.canceled", "Shows that a call was canceled.", answers("yes"))
		return nil, ctx.Err()
	})
	addTool(server, "pid", "Gives the process.", answers(fmt.Sprint(os.Getpid())))
	addTool(server, "exit", "Exits.", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		os.Exit(3)
		return nil, nil
	})
	return server
}

func inMemory(t testing.TB, server *mcp.Server) mcp.Transport {
	t.Helper()
	near, far := mcp.NewInMemoryTransports()
	session, err := server.Connect(context.Background(), far, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return near
}

// An httpServer can be stopped, and started again at the same address with none of its sessions.
type httpServer struct {
	addr string
	stop func()
}

func (h *httpServer) start(t testing.TB, server *mcp.Server, options *mcp.StreamableHTTPOptions) {
	t.Helper()
	h.serve(t, server, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
}

func (h *httpServer) serve(t testing.TB, server *mcp.Server, handler http.Handler) {
	t.Helper()
	if h.addr == "" {
		h.addr = "127.0.0.1:0"
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", h.addr)
	must(t, err)
	h.addr = listener.Addr().String()
	web := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go func() { _ = web.Serve(listener) }()
	h.stop = sync.OnceFunc(func() {
		_ = web.Close()
		for session := range server.Sessions() {
			_ = session.Close()
		}
	})
	t.Cleanup(h.stop)
}

// transport has a key in its address, which must reach no model and no log.
func (h *httpServer) transport() *mcp.StreamableClientTransport {
	return &mcp.StreamableClientTransport{Endpoint: "http://" + h.addr + "/mcp?key=hunter2"}
}

func overHTTP(t testing.TB, server *mcp.Server, options *mcp.StreamableHTTPOptions) mcp.Transport {
	t.Helper()
	var h httpServer
	h.start(t, server, options)
	return h.transport()
}

// scripted returns a transport to a server that answers tools/list and tools/call with the very text that it is given.
func scripted(t testing.TB, answer func(method string, params json.RawMessage) string) mcp.Transport {
	t.Helper()
	near, far := net.Pipe()
	t.Cleanup(func() { _ = far.Close() })
	go func() {
		for decoder := json.NewDecoder(far); ; {
			var req struct {
				ID, Params json.RawMessage
				Method     string
			}
			if decoder.Decode(&req) != nil {
				return
			}
			member := `"error":{"code":-32601,"message":"no such method"}`
			switch {
			case req.ID == nil:
				continue
			case req.Method == "initialize":
				member = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"script"}}`
			case strings.HasPrefix(req.Method, "tools/"):
				member = `"result":` + answer(req.Method, req.Params)
			}
			_, _ = fmt.Fprintf(far, `{"jsonrpc":"2.0","id":%s,%s}`+"\n", req.ID, member)
		}
	}()
	return &mcp.IOTransport{Reader: near, Writer: near}
}

// listing returns a transport to a server that has the tools, each of which gives back the parameters of its call.
func listing(t testing.TB, tools ...string) mcp.Transport {
	t.Helper()
	return scripted(t, func(method string, params json.RawMessage) string {
		if method == "tools/list" {
			return `{"tools":[` + strings.Join(tools, ",") + `]}`
		}
		return `{"content":[],"structuredContent":` + string(params) + `}`
	})
}

// A logbook is a log that a test can read.
type logbook struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logbook) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logbook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func newRegistry(t testing.TB, options ...runtime.Option) (*runtime.Registry, *logbook) {
	log := &logbook{}
	reg := runtime.NewRegistry(append(options, runtime.WithLogger(slog.New(slog.NewTextHandler(log, nil))))...)
	t.Cleanup(func() { must(t, reg.Close()) })
	return reg, log
}

func connect(t testing.TB, reg *runtime.Registry, transport mcp.Transport, options *mcpclient.Options) *mcpclient.Connection {
	t.Helper()
	conn, err := mcpclient.Connect(t.Context(), reg, transport, options)
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close()) }) // before its server stops
	return conn
}

func openSession(t testing.TB, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func call(t testing.TB, reg *runtime.Registry, name, args string) string {
	t.Helper()
	res, err := reg.Call(t.Context(), name, []byte(args))
	must(t, err)
	return string(res.JSON)
}

func wantCall(t testing.TB, reg *runtime.Registry, name, args, want string) {
	t.Helper()
	if got := call(t, reg, name, args); got != want {
		t.Errorf("%s(%s) = %s, want %s", name, args, got, want)
	}
}

// wantFailure returns the error of a call, which must be of the kind and have the text.
func wantFailure(t testing.TB, reg *runtime.Registry, name, args string, kind runtime.Failure, text string) error {
	t.Helper()
	_, err := reg.Call(t.Context(), name, []byte(args))
	if runtime.FailureOf(err) != kind || !strings.Contains(err.Error(), text) {
		t.Fatalf("%s(%s) gave %v, want %s with %q", name, args, err, kind, text)
	}
	return err
}

func wantUnavailable(t testing.TB, reg *runtime.Registry, name, text string) {
	t.Helper()
	err := wantFailure(t, reg, name, "{}", runtime.FailedTool, text)
	if !errors.Is(err, mcpclient.ErrUnavailable) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error is %v", err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func ownTool(name string) runtime.Tool {
	return runtime.NewTool(name, "The application's own.", nil, func(context.Context, json.RawMessage) (any, error) { return "own", nil })
}
