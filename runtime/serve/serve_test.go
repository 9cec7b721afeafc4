package serve_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/serve"
)

func registryOf(fn runtime.Func) *runtime.Registry {
	reg := runtime.NewRegistry(runtime.WithApprover(serve.Approver))
	if err := reg.Register(runtime.NewTool("greet", "Greets the caller.", nil, fn)); err != nil {
		panic(err)
	}
	return reg
}

func greet(ctx context.Context, _ json.RawMessage) (any, error) {
	return "Hello, " + runtime.RunFrom(ctx).User, nil
}

func post(url string) (string, error) {
	res, err := http.Post(url, "application/json", strings.NewReader("{}"))
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	return strings.TrimSpace(string(body)), err
}

func ExampleServe() {
	ctx, stop := context.WithCancel(context.Background())
	options := &serve.Options{Addr: "127.0.0.1:0", Run: &runtime.Run{User: "guest"}}
	listener, err := serve.Listen(ctx, options)
	if err != nil {
		panic(err)
	}
	go func() {
		defer stop()
		fmt.Println(post("http://" + listener.Addr().String() + "/tools/greet"))
	}()
	fmt.Println(serve.Serve(ctx, listener, registryOf(greet), options))
	// Output:
	// "Hello, guest" <nil>
	// <nil>
}

func TestEveryRouteIsGuarded(t *testing.T) {
	const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`
	routes := [][3]string{{"GET", "/"}, {"GET", "/tools"}, {"GET", "/openapi.json"}, {"POST", "/tools/greet", "{}"}, {"POST", "/mcp", initialize}}
	basic := func(password string) string {
		return "Basic " + base64.StdEncoding.EncodeToString([]byte("any:"+password))
	}
	for _, c := range []struct {
		token, authorization, host, origin string
		status                             int
	}{
		{status: 200},
		{host: "localhost:9", origin: "http://localhost:9", status: 200},
		{host: "other.test", status: 403},
		{host: "localhost.other.test", status: 403},
		{origin: "http://other.test", status: 403},
		{origin: "null", status: 403},
		{token: "t", status: 401},
		{token: "t", authorization: "Bearer u", status: 401},
		{token: "t", authorization: basic("u"), status: 401},
		{token: "t", authorization: "bearer t", status: 200},
		{token: "t", authorization: basic("t"), host: "tools.test:80", origin: "http://tools.test:80", status: 200},
		{token: "t", authorization: basic("t"), host: "other.test", status: 403},
		{token: "t", authorization: basic("t"), origin: "http://other.test", status: 403},
	} {
		server := httptest.NewServer(serve.Handler(registryOf(greet), &serve.Options{Token: c.token, Key: "k", AllowedHosts: []string{"tools.test"}, Run: &runtime.Run{}}))
		for _, route := range routes {
			path := route[1]
			if path == "/" && c.token == "" {
				path = "/k/"
			}
			r, _ := http.NewRequestWithContext(t.Context(), route[0], server.URL+path, strings.NewReader(route[2]))
			r.Host = c.host
			r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}, "Authorization": {c.authorization}}
			if c.origin != "" {
				r.Header.Set("Origin", c.origin)
			}
			res, err := server.Client().Do(r)
			if err != nil {
				t.Fatal(err)
			}
			res.Body.Close()
			if res.StatusCode != c.status {
				t.Errorf("%s with %+v: status %d", route[1], c, res.StatusCode)
			}
			if prompts := strings.HasPrefix(res.Header.Get("WWW-Authenticate"), "Basic"); prompts != (c.status == 401 && route[1] == "/") {
				t.Errorf("%s with %+v: a browser would prompt: %v", route[1], c, prompts)
			}
		}
		server.Close()
	}
}

// lines hands each line of a log to a reader.
type lines chan string

func (l lines) Write(p []byte) (int, error) {
	l <- string(p)
	return len(p), nil
}

func TestTheLoggedLinkOpensThePlayground(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	listener, err := serve.Listen(ctx, &serve.Options{Addr: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	log, served := make(lines, 8), make(chan error)
	reg := runtime.NewRegistry(runtime.WithLogger(slog.New(slog.NewTextHandler(log, nil))))
	go func() { served <- serve.Serve(ctx, listener, reg, nil) }()
	_, link, _ := strings.Cut(strings.TrimSpace(<-log), "link=")
	if got, err := post(link + "api/tools"); !strings.HasPrefix(got, `{"tools":[]`) {
		t.Errorf("with the key: %s, %v", got, err)
	}
	if got, err := post("http://" + listener.Addr().String() + "/api/tools"); !strings.Contains(got, "no_key") {
		t.Errorf("without the key: %s, %v", got, err)
	}
	stop()
	if err := <-served; err != nil {
		t.Error(err)
	}
}

// public is a loopback listener that claims to be on every address.
type public struct{ net.Listener }

func (public) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestOtherAddressesNeedAToken(t *testing.T) {
	for _, addr := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := serve.Listen(t.Context(), &serve.Options{Addr: addr}); !errors.Is(err, serve.ErrTokenNeeded) {
			t.Errorf("Listen on %s: %v", addr, err)
		}
	}
	listener, err := serve.Listen(t.Context(), &serve.Options{Addr: "localhost:0"})
	if err != nil {
		t.Fatal(err)
	}
	if err := serve.Serve(t.Context(), public{listener}, registryOf(greet), nil); !errors.Is(err, serve.ErrTokenNeeded) {
		t.Errorf("Serve: %v", err)
	}
}

func TestCallsHaveTheirGrace(t *testing.T) {
	for grace, want := range map[time.Duration]string{time.Minute: `"finished"`, time.Millisecond: ""} {
		ctx, stop := context.WithCancel(t.Context())
		options := &serve.Options{Addr: "127.0.0.1:0", Grace: grace}
		listener, err := serve.Listen(ctx, options)
		if err != nil {
			t.Fatal(err)
		}
		reg := registryOf(func(ctx context.Context, _ json.RawMessage) (any, error) {
			stop()
			if want == "" {
				<-ctx.Done()
			}
			time.Sleep(50 * time.Millisecond)
			return "finished", ctx.Err()
		})
		served := make(chan error)
		go func() { served <- serve.Serve(ctx, listener, reg, options) }()
		got, _ := post("http://" + listener.Addr().String() + "/tools/greet")
		if err := <-served; got != want || (err != nil) != (want == "") {
			t.Errorf("with a grace of %v: result %q, Serve: %v", grace, got, err)
		}
	}
}
