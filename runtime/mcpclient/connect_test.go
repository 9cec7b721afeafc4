package mcpclient_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpclient"
	"github.com/toolgen/toolgen/runtime/paging"
)

// httpKinds has a server with sessions, and one on the newest protocol, which has none.
var httpKinds = map[string]*mcp.StreamableHTTPOptions{
	"sessions":  {},
	"stateless": {Stateless: true, PropagateRequestCancellation: true},
}

func TestEverythingCarriesOver(t *testing.T) {
	transports := map[string]func(*testing.T) mcp.Transport{
		"stdio":          func(*testing.T) mcp.Transport { return command("new") },
		"old stdio":      func(*testing.T) mcp.Transport { return command("old") },
		"HTTP":           func(t *testing.T) mcp.Transport { return overHTTP(t, newServer(), httpKinds["sessions"]) },
		"stateless HTTP": func(t *testing.T) mcp.Transport { return overHTTP(t, newServer(), httpKinds["stateless"]) },
		"HTTP with JSON": func(t *testing.T) mcp.Transport {
			return overHTTP(t, newServer(), &mcp.StreamableHTTPOptions{JSONResponse: true})
		},
		"SSE": func(t *testing.T) mcp.Transport {
			var h httpServer
			server := newServer()
			h.serve(t, server, mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return server }, nil))
			return &mcp.SSEClientTransport{Endpoint: "http://" + h.addr}
		},
	}
	for name, transport := range transports {
		t.Run(name, func(t *testing.T) {
			reg, _ := newRegistry(t)
			connect(t, reg, transport(t), nil)
			const large = `{"z":18446744073709551617,"a":[-9007199254740993]}`
			wantCall(t, reg, "echo", large, large)
			err := wantFailure(t, reg, "refuse", "{}", runtime.FailedTool, "no such shelf")
			if refusal, _ := errors.AsType[*jsonrpc.Error](err); refusal == nil || refusal.Code != -32602 {
				t.Errorf("the error has lost its code: %#v", refusal)
			}
			checkResults(t, reg)
			if name != "HTTP with JSON" { // there progress has a stream of its own, and may come after the result
				checkProgress(t, reg)
			}
			checkCancellation(t, reg)
		})
	}
}

func checkResults(t *testing.T, reg *runtime.Registry) {
	t.Helper()
	res, err := reg.Call(t.Context(), "image", nil)
	must(t, err)
	_, files := res.SplitFiles(func(runtime.File) bool { return true })
	if len(files) != 1 || files[0].MediaType != "image/png" || !bytes.Equal(files[0].Data, pixel) {
		t.Errorf("the image came as %s", res.JSON)
	}
	_ = wantFailure(t, reg, "fail", "{}", runtime.FailedTool, "out of stock")
}

func checkProgress(t *testing.T, reg *runtime.Registry) {
	t.Helper()
	var calls sync.WaitGroup
	for range 4 {
		calls.Go(func() {
			var got []string
			ctx := runtime.WithProgress(t.Context(), func(p runtime.Progress) { got = append(got, fmt.Sprint(p)) })
			_, err := reg.Call(ctx, "count", nil)
			if want := []string{"{1 3 counting}", "{2 3 counting}", "{3 3 counting}"}; err != nil || !slices.Equal(got, want) {
				t.Errorf("the progress was %q, and the error %v", got, err)
			}
		})
	}
	calls.Wait()
}

// checkCancellation also checks list changes, by which the server tells of it.
func checkCancellation(t *testing.T, reg *runtime.Registry) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := reg.Call(runtime.WithProgress(ctx, func(runtime.Progress) { cancel() }), "hang", nil)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a canceled call gave %v", err)
	}
	eventually(t, "the server saw the cancellation", func() bool { return reg.Has("was_canceled") })
	wantCall(t, reg, "was_canceled", "{}", `"yes"`)
}

func TestTypeScriptServer(t *testing.T) {
	const dir = "testdata/tsserver"
	if _, err := os.Stat(dir + "/node_modules"); err != nil && os.Getenv("TOOLGEN_TEST_TYPESCRIPT") == "" {
		t.Skip("the TypeScript server is not installed: run `npm ci` in runtime/mcpclient/" + dir)
	}
	node := exec.Command("node", dir+"/server.mjs")
	node.Stderr = os.Stderr
	reg, log := newRegistry(t)
	connect(t, reg, &mcp.CommandTransport{Command: node}, nil)
	checkResults(t, reg)
	checkProgress(t, reg)
	checkCancellation(t, reg)

	wantCall(t, reg, "users_invite", `{"email":"ann@example.com","password":"secret12"}`, `{"email":"ann@example.com","role":"member"}`)
	_ = wantFailure(t, reg, "users_invite", `{"email":"ann@example.com","password":"secret12","role":"king"}`, runtime.FailedArguments, "/role")
	_ = wantFailure(t, reg, "users_invite", `{"email":"ann@example.com","password":"no digits"}`, runtime.FailedTool, "password")
	if n := strings.Count(log.String(), "/properties/password/pattern"); n != 1 {
		t.Errorf("the lookahead was logged %d times:\n%s", n, log)
	}
}

func TestListChangeLeavesNoGap(t *testing.T) {
	server := newServer()
	addTool(server, "edited", "Version 0.", answers("edited"))
	reg, _ := newRegistry(t)
	connect(t, reg, inMemory(t, server), &mcpclient.Options{
		Edit: func(_ string, tool *runtime.Tool) { tool.Idempotent = runtime.IdempotentShared },
	})
	call(t, reg, "pid", "{}")
	before := reg.Names()
	defer reg.OnChange(func() {
		if !reg.Has("edited") || !reg.Has("pid") {
			t.Errorf("for a moment the tools were %q", reg.Names())
		}
	})()

	addTool(server, "edited", "Version 1.", answers("edited"))
	addTool(server, "added", "New.", answers("added"))
	server.RemoveTools("image")
	eventually(t, "the list changed", func() bool {
		def, _ := reg.Declared("edited")
		return def.Description == "Version 1." && reg.Has("added") && !reg.Has("image")
	})
	want := append(slices.DeleteFunc(before, func(name string) bool { return name == "image" }), "added")
	if !slices.Equal(reg.Names(), want) {
		t.Errorf("the tools are %q, want %q", reg.Names(), want)
	}
	if res, err := reg.Call(t.Context(), "pid", nil); err != nil || !res.Cached {
		t.Errorf("a tool that did not change lost its cache: %v", err)
	}
}

func TestServerTouchesOnlyItsOwnTools(t *testing.T) {
	reg, _ := newRegistry(t)
	must(t, reg.Register(ownTool("echo")))
	paged, err := paging.Registry(reg, nil)
	must(t, err)
	first, second := newServer(), newServer()
	addTool(first, "read_result", "Has the name of a layer's tool.", answers("first"))
	addTool(first, "who", "Tells.", answers("first"))
	addTool(second, "who", "Tells.", answers("second"))
	conn := connect(t, paged, inMemory(t, first), nil)
	connect(t, paged, inMemory(t, second), &mcpclient.Options{Name: "other"})
	wantCall(t, reg, "echo", "{}", `"own"`)
	wantCall(t, reg, "shop_echo", "{}", `{}`)
	wantCall(t, paged, "shop_read_result", "{}", `"first"`)
	wantCall(t, reg, "who", "{}", `"first"`)
	wantCall(t, reg, "other_who", "{}", `"second"`)

	// The application puts its own tools in the place of two, which the server then edits and removes.
	must(t, reg.Remove("who", "fail"))
	must(t, reg.Register(ownTool("who"), ownTool("fail")))
	first.RemoveTools("fail", "echo")
	addTool(first, "who", "Tells more.", answers("first"))
	eventually(t, "the list changed", func() bool {
		def, _ := reg.Declared("shop_who")
		return def.Description == "Tells more."
	})
	must(t, conn.Close())
	for _, name := range []string{"echo", "who", "fail"} {
		wantCall(t, reg, name, "{}", `"own"`)
	}
	wantCall(t, reg, "other_who", "{}", `"second"`)
	if reg.Has("shop_who") || reg.Has("image") {
		t.Errorf("after Close the tools are %q", reg.Names())
	}
}

func TestServersConnectAtOnce(t *testing.T) {
	reg, log := newRegistry(t)
	var connecting sync.WaitGroup
	for range 4 {
		transport := inMemory(t, newServer())
		connecting.Go(func() { connect(t, reg, transport, nil) })
	}
	connecting.Wait()
	if len(reg.Names()) != 4*8 {
		t.Errorf("the tools are %q\n%s", reg.Names(), log)
	}
}

func processOf(t *testing.T, reg *runtime.Registry) *os.Process {
	t.Helper()
	pid, err := strconv.Atoi(strings.Trim(call(t, reg, "pid", "{}"), `"`))
	must(t, err)
	process, err := os.FindProcess(pid)
	must(t, err)
	return process
}

func TestCommandIsStartedAgainAndEndsWithTheRegistry(t *testing.T) {
	reg, _ := newRegistry(t)
	conn := connect(t, reg, command("new"), nil)
	first := processOf(t, reg)
	wantUnavailable(t, reg, "exit", "may or may not have taken effect")
	// The very next call is not sent to the dead process. On a busy machine it may find the new one still starting.
	eventually(t, "the server came back", func() bool {
		_, err := reg.Call(t.Context(), "pid", nil)
		if err != nil && !strings.Contains(err.Error(), "did not run") {
			t.Errorf("a call after the server's end gave %v", err)
		}
		return err == nil
	})
	second := processOf(t, reg)

	// A call in flight does not hold up the end.
	started, ended := make(chan struct{}), make(chan error)
	go func() {
		_, err := reg.Call(runtime.WithProgress(t.Context(), func(runtime.Progress) { close(started) }), "hang", nil)
		ended <- err
	}()
	<-started
	must(t, reg.Close())
	if err := <-ended; err == nil {
		t.Error("the call in flight succeeded")
	}
	if first.Pid == second.Pid || first.Signal(syscall.Signal(0)) == nil || second.Signal(syscall.Signal(0)) == nil {
		t.Errorf("of the processes %d and %d one still runs", first.Pid, second.Pid)
	}
	if !errors.Is(conn.Err(), mcpclient.ErrUnavailable) || len(reg.Names()) > 0 {
		t.Errorf("after Close the error is %v and the tools are %q", conn.Err(), reg.Names())
	}
}

func TestHTTPServerGoesDownAndComesBack(t *testing.T) {
	for kind, options := range httpKinds {
		t.Run(kind, func(t *testing.T) {
			var h httpServer
			h.start(t, newServer(), options)
			reg, log := newRegistry(t)
			must(t, reg.Register(ownTool("own")))
			conn := connect(t, reg, h.transport(), nil)

			h.stop()
			wantUnavailable(t, reg, "echo", "the server shop")
			if conn.Err() == nil {
				t.Error("a call has failed, and Err is nil")
			}
			wantUnavailable(t, reg, "echo", "the server shop cannot be reached, so the tool did not run")
			wantCall(t, reg, "own", "{}", `"own"`)

			again := newServer()
			addTool(again, "added", "New.", answers("added"))
			h.start(t, again, options)
			eventually(t, "its new tool joined", func() bool { return reg.Has("added") })
			wantCall(t, reg, "echo", "{}", "{}")
			checkCancellation(t, reg)
			must(t, conn.Close())
			if strings.Count(log.String(), "is down") != 1 || strings.Contains(log.String(), "hunter2") {
				t.Errorf("the log is:\n%s", log)
			}
		})
	}
}

func TestRestartIsNoticedWithoutACall(t *testing.T) {
	var h httpServer
	h.start(t, newServer(), httpKinds["stateless"])
	reg, _ := newRegistry(t)
	conn := connect(t, reg, h.transport(), nil)
	h.stop()
	again := newServer()
	addTool(again, "added", "New.", answers("added"))
	h.start(t, again, httpKinds["stateless"])
	eventually(t, "its new tool joined", func() bool { return reg.Has("added") })
	must(t, conn.Close())
}

func TestExpiredSessionIsRenewed(t *testing.T) {
	server := newServer()
	var runs atomic.Int32
	addTool(server, "once", "Counts its runs.", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return textResult(fmt.Sprint(runs.Add(1))), nil
	})
	var h httpServer
	h.start(t, server, nil)
	transport := h.transport()
	transport.DisableStandaloneSSE = true // so that only a call finds out
	reg, _ := newRegistry(t)
	connect(t, reg, transport, nil)
	for session := range server.Sessions() {
		must(t, session.Close())
	}
	wantCall(t, reg, "once", "{}", `"1"`)
}

func TestServerThatIsDownAtFirst(t *testing.T) {
	var h httpServer
	h.start(t, newServer(), nil)
	h.stop()
	reg, _ := newRegistry(t)
	if _, err := mcpclient.Connect(t.Context(), reg, h.transport(), nil); err == nil {
		t.Fatal("Connect succeeded")
	}
	conn := connect(t, reg, h.transport(), &mcpclient.Options{KeepTrying: true})
	if !errors.Is(conn.Err(), mcpclient.ErrUnavailable) {
		t.Errorf("Err is %v", conn.Err())
	}
	h.start(t, newServer(), nil)
	eventually(t, "its tools joined", func() bool { return reg.Has("echo") })
	must(t, conn.Close())
}

func TestHTTPFailuresAreWorded(t *testing.T) {
	server := newServer()
	addTool(server, "long", "Gives too much.", answers(strings.Repeat("x", 20_000)))
	sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	var h httpServer
	h.serve(t, server, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Name") == "pid" {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		sdk.ServeHTTP(w, r)
	}))
	transport := h.transport()
	transport.MaxEventSize = 10_000
	reg, _ := newRegistry(t)
	connect(t, reg, transport, nil)
	wantUnavailable(t, reg, "pid", "the server shop answered 429 Too Many Requests")
	_ = wantFailure(t, reg, "long", "{}", runtime.FailedTool, "too large")
}

func TestOptions(t *testing.T) {
	approve := func(_ context.Context, a runtime.Approval) (bool, error) {
		return bytes.Contains(a.Arguments, []byte("yes")), nil
	}
	reg, log := newRegistry(t, runtime.WithApprover(approve))
	connect(t, reg, inMemory(t, newServer()), &mcpclient.Options{
		Prefix: "shop_",
		Keep:   func(name string) bool { return name != "exit" && name != "pid" },
		Edit: func(name string, tool *runtime.Tool) {
			switch name {
			case "echo":
				tool.Confirm = true
			case "hang":
				tool.Timeout = time.Millisecond
			case "fail", "refuse":
				tool.Name = "same"
			case "count":
				tool.Name = "not valid"
			}
		},
	})
	if want := []string{"shop_echo", "same", "shop_hang", "shop_image"}; !slices.Equal(reg.Names(), want) {
		t.Errorf("the tools are %q, want %q", reg.Names(), want)
	}
	if strings.Count(log.String(), "is left out") != 2 {
		t.Errorf("the log is:\n%s", log)
	}
	wantCall(t, reg, "shop_echo", `{"say":"yes"}`, `{"say":"yes"}`)
	_ = wantFailure(t, reg, "shop_echo", `{"say":"no"}`, runtime.FailedDenied, "")
	if _, err := mcpclient.Connect(t.Context(), reg, command("new"), &mcpclient.Options{Prefix: "a.b"}); err == nil {
		t.Error("a prefix with a dot was taken")
	}
}

func TestServerQuestionsReachTheApplication(t *testing.T) {
	server := newServer()
	addTool(server, "ask", "Asks.", func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if answer, ok := req.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
			return textResult(answer.Action), nil
		}
		question := &mcp.ElicitParams{Message: "Sure?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": question}}, nil
	})
	decline := func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "decline"}, nil
	}
	reg, _ := newRegistry(t)
	connect(t, reg, inMemory(t, server), &mcpclient.Options{Client: &mcp.ClientOptions{ElicitationHandler: decline}})
	connect(t, reg, inMemory(t, server), &mcpclient.Options{Prefix: "mute_"})
	wantCall(t, reg, "ask", "{}", `"decline"`)
	_ = wantFailure(t, reg, "mute_ask", "{}", runtime.FailedTool, "elicitation")
}

// Servers write their events in every way that the format allows.
func TestEventsOfAnyShape(t *testing.T) {
	server := newServer()
	sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, httpKinds["stateless"])
	var h httpServer
	h.serve(t, server, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") != "tools/call" {
			sdk.ServeHTTP(w, r)
			return
		}
		var req struct{ ID json.RawMessage }
		_ = json.NewDecoder(r.Body).Decode(&req)
		w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
		events := ": ping\r\n\r\nid: 1\r\ndata:\r\n\r\nevent: message\r\ndata: {\"jsonrpc\": \"2.0\",\r\n" +
			"data:\"result\": {\"structuredContent\": {\"n\": 9007199254740993}},\r\ndata: \"id\": " + string(req.ID) + "}"
		for _, c := range []byte(events) {
			_, _ = w.Write([]byte{c})
			_ = http.NewResponseController(w).Flush()
		}
	}))
	reg, _ := newRegistry(t)
	connect(t, reg, h.transport(), nil)
	wantCall(t, reg, "echo", "{}", `{"n":9007199254740993}`)
}

func TestArgumentsThatTravelInHeaders(t *testing.T) {
	server := newServer()
	schema := json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)
	server.AddTool(&mcp.Tool{Name: "route", InputSchema: schema}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return textResult(req.Extra.Header.Get("Mcp-Param-Region")), nil
	})
	reg, _ := newRegistry(t)
	connect(t, reg, overHTTP(t, server, httpKinds["stateless"]), nil)
	wantCall(t, reg, "route", `{"region":"eu"}`, `"eu"`)
}
