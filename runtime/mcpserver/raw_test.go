package mcpserver_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

// A rawClient sends text as it is, and sees every message that comes back.
type rawClient interface {
	// send does not wait for an answer.
	send(message string)
	// next returns the server's next message.
	next() string
	// rest ends the client's input, and returns what the server still sends.
	rest() []string
}

// A route is a transport, and a path through it.
type route struct {
	name   string
	stream streamServer
	http   func(*runtime.Registry, *mcpserver.Options) http.Handler
	direct bool
}

var (
	directStream = route{name: "stream, direct", stream: mcpserver.ServeStream, direct: true}
	sdkStream    = route{name: "stream, by the SDK", stream: mcpserver.ServeStreamBySDK}
	directHTTP   = route{name: "http, direct", http: mcpserver.Handler, direct: true}
	sdkHTTP      = route{name: "http, by the SDK", http: mcpserver.HandlerBySDK}
	ownServer    = route{name: "own server", http: func(reg *runtime.Registry, o *mcpserver.Options) http.Handler {
		return mcpserver.HandlerFor(mcp.NewServer(&mcp.Implementation{Name: "toolgen", Version: "0.0.0"}, nil), reg, o)
	}}
)

// An opener opens a client that has done its handshake.
type opener func(version, capabilities string) rawClient

func initializeAt(version, capabilities string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,"capabilities":%s,`+
		`"clientInfo":{"name":"t","version":"1"}}}`, version, capabilities)
}

func (r route) serve(t *testing.T, reg *runtime.Registry) opener {
	if r.http != nil {
		url := listen(t, r.http(reg, nil))
		return func(version, capabilities string) rawClient { return openHTTP(t, url, version, capabilities) }
	}
	return func(version, capabilities string) rawClient {
		c := openStream(t, reg, r.stream)
		if version == newVersion {
			c.send(`{"jsonrpc":"2.0","id":0,"method":"server/discover","params":{` + newMeta + `}}`)
		} else {
			c.send(initializeAt(version, capabilities))
		}
		c.next()
		return c
	}
}

// everyRoute runs test on each route to reg.
func everyRoute(t *testing.T, reg *runtime.Registry, test func(t *testing.T, r route, open opener)) {
	for _, r := range []route{directStream, sdkStream, directHTTP, sdkHTTP, ownServer} {
		t.Run(r.name, func(t *testing.T) { test(t, r, r.serve(t, reg)) })
	}
}

type streamClient struct {
	t      *testing.T
	in     *io.PipeWriter
	out    *bufio.Reader
	served chan error
}

type streamServer func(context.Context, *runtime.Registry, io.Reader, io.Writer, *mcpserver.Options) error

func openStream(t *testing.T, reg *runtime.Registry, serve streamServer) *streamClient {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	c := &streamClient{t, clientOut, bufio.NewReader(clientIn), make(chan error, 1)}
	go func() {
		c.served <- serve(t.Context(), reg, serverIn, serverOut, nil)
		serverIn.Close()
		serverOut.Close()
	}()
	t.Cleanup(func() { clientIn.Close() })
	return c
}

func (c *streamClient) send(message string) { fmt.Fprintln(c.in, message) }

func (c *streamClient) next() string {
	c.t.Helper()
	line, err := c.out.ReadString('\n')
	if err != nil {
		c.t.Fatal(err)
	}
	return strings.TrimSpace(line)
}

func (c *streamClient) rest() (messages []string) {
	c.in.Close()
	text, _ := io.ReadAll(c.out)
	for line := range strings.Lines(string(text)) {
		messages = append(messages, strings.TrimSpace(line))
	}
	if err := <-c.served; err != nil {
		c.t.Error(err)
	}
	return messages
}

type httpClient struct {
	t       *testing.T
	ctx     context.Context
	url     string
	headers []string

	posts    sync.WaitGroup
	messages chan string
	mu       sync.Mutex
	statuses []int
}

func openHTTP(t *testing.T, url, version, capabilities string) *httpClient {
	c := &httpClient{t: t, ctx: t.Context(), url: url, messages: make(chan string, 2*mcpserver.MaxOpenRequests)}
	if version >= "2025-06-18" {
		c.headers = []string{"Mcp-Protocol-Version", version}
	}
	if version != newVersion {
		c.headers = append(c.headers, "Mcp-Session-Id", send(t, "POST", url, initializeAt(version, capabilities)).session)
	}
	return c
}

// post returns the response with its body unread. It repeats the method and the name in headers.
func (c *httpClient) post(message string) (*http.Response, error) {
	r, err := http.NewRequestWithContext(c.ctx, "POST", c.url, strings.NewReader(message))
	if err != nil {
		return nil, err
	}
	var sent struct {
		Method string
		Params struct{ Name string }
	}
	_ = json.Unmarshal([]byte(message), &sent) // some are meant to be wrong
	r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Method": {sent.Method}}
	if sent.Params.Name != "" {
		r.Header.Set("Mcp-Name", sent.Params.Name)
	}
	for pair := range slices.Chunk(c.headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	return http.DefaultClient.Do(r)
}

func (c *httpClient) send(message string) {
	c.posts.Go(func() {
		res, err := c.post(message)
		if err != nil {
			return
		}
		defer res.Body.Close()
		c.mu.Lock()
		c.statuses = append(c.statuses, res.StatusCode)
		c.mu.Unlock()
		lines := bufio.NewScanner(res.Body)
		lines.Buffer(nil, 64<<20)
		for lines.Scan() {
			if line := strings.TrimPrefix(lines.Text(), "data: "); line != "" && line != "event: message" {
				c.messages <- line
			}
		}
	})
}

func (c *httpClient) next() string { return <-c.messages }

func (c *httpClient) rest() (messages []string) {
	c.posts.Wait()
	for len(c.messages) > 0 {
		messages = append(messages, <-c.messages)
	}
	return messages
}

// callAt returns a call with the _meta that the version requires, and any more of it.
func callAt(version, id, params string, meta ...string) string {
	if version == newVersion {
		meta = append(meta, strings.TrimSuffix(strings.TrimPrefix(newMeta, `"_meta":{`), "}"))
	}
	if meta != nil {
		params += `,"_meta":{` + strings.Join(meta, ",") + `}`
	}
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{` + params + `}}`
}

func cancellation(id string) string {
	return `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + `}}`
}

// flatten parses messages and opens arrays of them. It sorts them, since responses come in any order.
func flatten(t *testing.T, messages []string) (all []*jsontree.Value) {
	t.Helper()
	for _, text := range messages {
		message, err := jsontree.Parse(text)
		switch {
		case err != nil:
			t.Fatalf("%s: %v", text, err)
		case message.Is(jsontree.Array):
			all = append(all, message.Items...)
		default:
			all = append(all, message)
		}
	}
	slices.SortFunc(all, func(a, b *jsontree.Value) int { return strings.Compare(a.Get("id").String(), b.Get("id").String()) })
	return all
}

// outline gives each response's id and how it ended, as in `1 ok, "a" -32602`.
func outline(t *testing.T, messages []string) string {
	t.Helper()
	var parts []string
	for _, m := range flatten(t, messages) {
		switch id := m.Get("id").String(); {
		case m.Get("method") != nil:
			parts = append(parts, m.Get("method").Str())
		case m.Get("error") != nil:
			parts = append(parts, id+" "+m.At("/error/code").String())
		case m.At("/result/isError").IsTrue():
			parts = append(parts, id+" failed")
		default:
			parts = append(parts, id+" ok")
		}
	}
	return strings.Join(parts, ", ")
}

func at(message, pointer string) string { return jsontree.MustParse(message).At(pointer).String() }

// eventually waits for a state that is sure to come, however busy the machine is.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never came true that " + what)
		}
	}
}

func registryOf(t *testing.T, tools ...runtime.Tool) *runtime.Registry {
	t.Helper()
	reg := newRegistry()
	if err := reg.Register(tools...); err != nil {
		t.Fatal(err)
	}
	return reg
}
