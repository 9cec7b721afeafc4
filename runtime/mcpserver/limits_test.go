package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

// The tests of streams run in bubbles, where time passes only while everything waits.

func startStream(t *testing.T, tools ...runtime.Tool) *streamClient {
	c := openStream(t, registryOf(t, tools...), mcpserver.ServeStream)
	c.send(initialize)
	c.next()
	return c
}

// flood sends calls for as long as the server reads them, and then ends the input.
func (c *streamClient) flood(calls int, params string, meta ...string) (sent *atomic.Int32) {
	sent = new(atomic.Int32)
	go func() {
		for id := range calls {
			c.send(callAt(oldVersion, strconv.Itoa(id), params, meta...))
			sent.Add(1)
		}
		c.in.Close()
	}()
	return sent
}

func TestAStreamWaitsForAClientThatDoesNotRead(t *testing.T) {
	for _, meta := range [][]string{nil, {`"progressToken":1`}} {
		synctest.Test(t, func(t *testing.T) {
			const calls = mcpserver.MaxOpenRequests + 200
			c := startStream(t)
			sent := c.flood(calls, `"name":"whoami"`, meta...)
			time.Sleep(time.Minute)
			equal(t, "calls taken", sent.Load(), mcpserver.MaxOpenRequests+1)
			for range calls {
				equal(t, "result", at(c.next(), "/result/content/0/text"), `"nobody"`)
			}
			equal(t, "error", <-c.served, nil)
		})
	}
}

func TestUnreadResultsHoldBackFurtherCalls(t *testing.T) {
	for _, meta := range [][]string{nil, {`"progressToken":1`}} {
		synctest.Test(t, func(t *testing.T) {
			var runs atomic.Int32
			c := startStream(t, withFunc("large", func(ctx context.Context) (any, error) {
				runs.Add(1)
				runtime.ReportProgress(ctx, runtime.Progress{Done: 1})
				return strings.Repeat("x", 5<<20), nil
			}))
			for id := range 10 {
				c.send(callAt(oldVersion, strconv.Itoa(id), `"name":"large"`, meta...))
				synctest.Wait()
			}
			equal(t, "runs", runs.Load(), 2)
			c.in.Close()
			equal(t, "the error", fmt.Sprint(<-c.served), "the client ended its input, and did not read its last responses")
		})
	}
}

func TestABurstDoesNotAllStartBeforeTheFirstResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var runs atomic.Int32
		c := startStream(t, withFunc("large", func(context.Context) (any, error) {
			runs.Add(1)
			time.Sleep(10 * time.Millisecond)
			return strings.Repeat("x", 256<<10), nil
		}))
		c.flood(1000, `"name":"large"`)
		time.Sleep(2 * time.Second)
		if n := runs.Load(); n > 100 {
			t.Errorf("%d calls have run for a client that reads nothing", n)
		}
		equal(t, "the stream ends with an error", <-c.served != nil, true)
	})
}

func TestAFullStreamStillHearsCancellations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w waiter
		c := startStream(t, w.tool())
		for id := range mcpserver.MaxOpenRequests {
			c.send(callAt(oldVersion, strconv.Itoa(id), `"name":"wait"`))
		}
		c.send(callAt(oldVersion, `"over"`, `"name":"wait"`))
		time.Sleep(5 * time.Second)
		equal(t, "running", w.running.Load(), mcpserver.MaxOpenRequests)
		equal(t, "one too many", outline(t, []string{c.next()}), `"over" -32603`)
		c.send(cancellation("5"))
		synctest.Wait()
		c.send(callAt(oldVersion, `"next"`, `"name":"whoami"`))
		equal(t, "with room again", outline(t, []string{c.next()}), `"next" ok`)
		equal(t, "answers at the end", len(c.rest()), mcpserver.MaxOpenRequests-1)
	})
}

func TestOpenRequestsAreBoundedInBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w waiter
		c := startStream(t, w.tool())
		// These are short, but the SDK would make a map of each pair of braces.
		values := func(n int) string { return `"list":[` + strings.Repeat(`"{{{{{{{{{{",`, n/10) + `0]` }
		c.send(callAt(oldVersion, "1", `"name":"wait"`, values(400_000)))
		c.send(callAt(oldVersion, "2", `"name":"wait"`, values(400_000)))
		equal(t, "the second", outline(t, []string{c.next()}), "2 -32603")
		c.send(callAt(oldVersion, "3", `"name":"wait"`, values(800_000)))
		equal(t, "one that could never fit", outline(t, []string{c.next()}), "3 -32600")
		c.rest()
	})
}

func TestAnEndedInputWaitsWhileResponsesCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var turn atomic.Int64
		c := startStream(t, withFunc("slow", func(ctx context.Context) (any, error) {
			time.Sleep(time.Duration(turn.Add(2)) * time.Second)
			return nil, ctx.Err()
		}))
		for id := range 4 {
			c.send(callAt(oldVersion, strconv.Itoa(id), `"name":"slow"`))
		}
		equal(t, "answers", outline(t, c.rest()), "0 ok, 1 ok, 2 ok, 3 ok")
	})
}

func TestUnreadProgressNeverHoldsUpTheTool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const reports = 1000
		var finished atomic.Bool
		c := startStream(t, withFunc("chatty", func(ctx context.Context) (any, error) {
			message := strings.Repeat("x", 100_000)
			for done := range reports {
				runtime.ReportProgress(ctx, runtime.Progress{Done: float64(done + 1), Message: message})
			}
			finished.Store(true)
			return nil, nil
		}))
		c.send(callAt(oldVersion, "1", `"name":"chatty"`, `"progressToken":1`))
		synctest.Wait()
		equal(t, "finished", finished.Load(), true)
		messages := c.rest()
		equal(t, "few were kept", len(messages) < 30, true)
		equal(t, "the last report", at(messages[len(messages)-2], "/params/progress"), strconv.Itoa(reports))
		equal(t, "the response", outline(t, messages[len(messages)-1:]), "1 ok")
	})
}

func TestAQuestionIsNotOpenForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := openStream(t, newRegistry(), mcpserver.ServeStream)
		c.send(initializeAt(oldVersion, `{"elicitation":{}}`))
		c.next()
		c.send(callAt(oldVersion, "1", `"name":"erase","arguments":{"id":1}`))
		c.next()
		equal(t, "what follows", outline(t, []string{c.next(), c.next()}), "notifications/cancelled, 1 failed")
		c.rest()
	})
}

func TestAnswersAreNotTakenTwiceOnceForgotten(t *testing.T) {
	open, redeem := mcpserver.NewQuestions()
	first := open("a")
	equal(t, "the first answer", redeem(first, "a"), true)
	for range 2 * mcpserver.AnswersPerGeneration {
		if !redeem(open("b"), "b") {
			t.Fatal("a new answer was refused")
		}
	}
	equal(t, "the first answer again", redeem(first, "a"), false)
}

func TestClientsThatHangUpLeaveNothing(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	var w waiter
	server := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "mine"}, func(ctx context.Context, _ *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		_, err := w.tool().Func(ctx, nil)
		return nil, nil, err
	})
	options := &mcpserver.Options{SessionTimeout: time.Second}
	for _, h := range []http.Handler{mcpserver.Handler(registryOf(t, w.tool()), options), mcpserver.HandlerFor(server, registryOf(t, w.tool()), options)} {
		server := httptest.NewServer(h)
		defer server.Close() // it waits for the calls
		connected, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		for _, version := range []string{oldVersion, newVersion} {
			for _, params := range []string{`"name":"wait"`, `"name":"wait","extra":1`, `"name":"erase","arguments":{"id":1}`, `"name":"mine"`} {
				c := openHTTP(t, server.URL, version, `{"elicitation":{}}`)
				c.ctx = connected
				before := w.running.Load()
				c.send(callAt(version, "1", params))
				eventually(t, "the call has begun", func() bool { return w.running.Load() > before || len(c.messages) > 0 })
			}
		}
	}
}

func TestHangingUpDeniesAtOnceButDoesNotCancel(t *testing.T) {
	var w waiter
	outcomes := make(chan error, 1)
	reg := newRegistry(runtime.WithApprover(func(ctx context.Context, a runtime.Approval) (bool, error) {
		approved, err := mcpserver.Elicit(ctx, a)
		outcomes <- err
		return approved, err
	}))
	equal(t, "registering", reg.Register(w.tool()), nil)
	url := listen(t, mcpserver.Handler(reg, nil))
	c := openHTTP(t, url, oldVersion, `{"elicitation":{}}`)
	var hangUp func()
	c.ctx, hangUp = context.WithCancel(t.Context())
	c.send(callAt(oldVersion, "1", `"name":"wait"`))
	c.send(callAt(oldVersion, "2", `"name":"erase","arguments":{"id":1}`))
	w.await(t, 1)
	c.next()
	hangUp()
	equal(t, "the approval", fmt.Sprint(<-outcomes), "the MCP client cannot be asked: it gave no answer")
	equal(t, "calls that go on", w.running.Load(), 1)
	equal(t, "DELETE", send(t, "DELETE", url, "", c.headers...).status, http.StatusNoContent)
	w.await(t, 0)
}

func TestAConnectionThatIsNotReadIsBroken(t *testing.T) {
	large := constant("large", "", strings.Repeat("x", 12<<20))
	h := mcpserver.Handler(registryOf(t, large), &mcpserver.Options{SessionTimeout: time.Second})
	served := make(chan struct{}, 1)
	url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.ServeHTTP(w, r)
		served <- struct{}{}
	}))
	res, err := openHTTP(t, url, newVersion, "").post(callAt(newVersion, "1", `"name":"large"`))
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	<-served
	if _, err := io.Copy(io.Discard, res.Body); err == nil {
		t.Error("the response was whole, so the test's result is too small to fill the connection")
	}
}

func TestAHandlersRequestsShareOneBudget(t *testing.T) {
	var w waiter
	url := listen(t, mcpserver.HandlerWithin(registryOf(t, w.tool()), 4<<20))
	large := func(tool string) string {
		return callAt(newVersion, "1", `"name":"`+tool+`","arguments":{"text":"`+strings.Repeat("x", 450<<10)+`"}`)
	}
	c := openHTTP(t, url, newVersion, "")
	var hangUp func()
	c.ctx, hangUp = context.WithCancel(t.Context())
	defer hangUp()
	for running := range int32(2) {
		c.send(large("wait"))
		w.await(t, running+1)
	}
	// The rest of the body is not read, so the client may see the connection close before it sees the status.
	if res, err := openHTTP(t, url, newVersion, "").post(large("whoami")); err == nil {
		res.Body.Close()
		equal(t, "a third", res.StatusCode, http.StatusServiceUnavailable)
	}
	equal(t, "a small one", send(t, "POST", url, callAt(newVersion, "1", `"name":"whoami"`), newHeaders("whoami")...).status, http.StatusOK)
	hangUp()
	eventually(t, "there is room again", func() bool {
		res, err := openHTTP(t, url, newVersion, "").post(large("whoami"))
		return err == nil && res.Body.Close() == nil && res.StatusCode == http.StatusOK
	})
}

func TestShutdownDeniesACallThatWaitsForApproval(t *testing.T) {
	server := httptest.NewServer(mcpserver.Handler(newRegistry(), nil))
	defer server.Close()
	c := openHTTP(t, server.URL, oldVersion, `{"elicitation":{}}`)
	c.send(callAt(oldVersion, "1", `"name":"erase","arguments":{"id":1}`))
	c.next()
	equal(t, "shutdown", server.Config.Shutdown(t.Context()), nil)
	equal(t, "denied", strings.HasSuffix(outline(t, c.rest()), "1 failed"), true)
}

func TestAFloodOfSessionsCostsItsOwnerOnly(t *testing.T) {
	url := listen(t, mcpserver.Handler(newRegistry(), &mcpserver.Options{Authenticate: byToken, SessionBytes: 200 << 10}))
	open := func(user, message string) response {
		return send(t, "POST", url, message, "Authorization", "Bearer "+user)
	}
	alive := func(user, session string) bool {
		return send(t, "POST", url, callMessage(`"name":"whoami"`), "Mcp-Session-Id", session, "Authorization", "Bearer "+user).status == http.StatusOK
	}
	anns, first := open("ann", initialize).session, open("bob", initialize).session
	var last string
	for range 30 {
		last = open("bob", initialize).session
		open("bob", strings.Replace(initialize, `"capabilities":{}`, `"capabilities":5`, 1)) // a failed one keeps no room
	}
	equal(t, "Ann's, Bob's first and his last", fmt.Sprint(alive("ann", anns), alive("bob", first), alive("bob", last)), "true false true")
	huge := strings.Replace(initialize, `"name":"t"`, `"name":"`+strings.Repeat("t", 1<<20)+`"`, 1)
	equal(t, "a huge greeting", open("bob", huge).status, http.StatusRequestEntityTooLarge)
}

func TestASessionThatFindsNoRoomIsClosed(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
	url := listen(t, mcpserver.HandlerFor(server, newRegistry(), &mcpserver.Options{SessionBytes: 1}))
	res := send(t, "POST", url, initialize)
	equal(t, "the answer", fmt.Sprint(res.status, " ", outline(t, []string{res.message}), res.session), "503 0 -32603")
	eventually(t, "the SDK has no session", func() bool { return len(slices.Collect(server.Sessions())) == 0 })
}

type tenantKey struct{}

func TestNothingOfTheOpenerReachesALaterCall(t *testing.T) {
	type tenant string
	seen := func(ctx context.Context) string {
		provided, _ := runtime.Provided[tenant](ctx)
		return fmt.Sprintf("%q %v", provided, ctx.Value(tenantKey{}))
	}
	reg := registryOf(t, withFunc("tenant", func(ctx context.Context) (any, error) { return seen(ctx), nil }))
	own := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
	own.AddTool(&mcp.Tool{Name: "mine", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: seen(ctx)}}}, nil
		})
	plain := mcpserver.NewServer(reg, nil)
	for _, c := range []struct {
		handler    http.Handler
		tool, with string
	}{
		{mcpserver.Handler(reg, nil), "tenant", `"b" b`},
		{mcpserver.HandlerFor(own, reg, nil), "mine", `"b" b`},
		{mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return plain }, nil), "tenant", `"" <nil>`},
	} {
		url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if name := r.Header.Get("Tenant"); name != "" {
				r = r.WithContext(context.WithValue(runtime.Provide(r.Context(), tenant(name)), tenantKey{}, name))
			}
			c.handler.ServeHTTP(w, r)
		}))
		session := send(t, "POST", url, initialize, "Tenant", "a").session
		for _, meta := range [][]string{nil, {`"progressToken":1`}} {
			for name, want := range map[string]string{"": `"" <nil>`, "b": c.with} {
				res := send(t, "POST", url, callAt(oldVersion, "1", `"name":"`+c.tool+`"`, meta...), "Mcp-Session-Id", session, "Tenant", name)
				equal(t, fmt.Sprint(c.tool, meta, name), at(res.message, "/result/content/0/text"), strconv.Quote(want))
			}
		}
	}
}
