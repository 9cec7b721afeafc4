package mcpserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

const publicNames = "echo erase tree maybe nothing fail files whoami panic steps"

func TestListsArePagedAndPerCaller(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		reg := newRegistry()
		guest := dial(reg, "guest", nil)
		equal(t, "guest", namesOf(t, guest), publicNames)
		equal(t, "admin", namesOf(t, dial(reg, "admin", nil)), strings.Replace(publicNames, "erase", "erase secret purge", 1))

		page, err := guest.ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "page size", len(page.Tools), 4)
		equal(t, "scope", page.CacheScope, "private")
		equal(t, "title", page.Tools[0].Title, "Echo")
		equal(t, "read-only", page.Tools[0].Annotations.ReadOnlyHint, true)
		_, err = guest.ListTools(t.Context(), &mcp.ListToolsParams{Cursor: "junk"})
		equal(t, "bad cursor", codeOf(err), jsonrpc.CodeInvalidParams)
	})
}

func codeOf(err error) int64 {
	if wire, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return wire.Code
	}
	return 0
}

func TestResults(t *testing.T) {
	cases := []struct{ tool, arguments, text, structured string }{
		{"echo", `{"id":"7"}`, `{"id":7}`, `{"id":7}`},
		{"tree", `{}`, `{"result":[[],[[]]]}`, `{"result":[[],[[]]]}`},
		{"maybe", `null`, `{"result":{"a":1}}`, `{"result":{"a":1}}`},
		{"whoami", `{}`, `ann`, `{"result":"ann"}`},
		{"nothing", `{}`, `null`, `null`},
	}
	failures := []struct{ tool, arguments, text string }{
		{"echo", `{"id":1.5}`, "/id"},
		{"echo", `{"id":1,"id":2}`, "id"},
		{"echo", `[]`, "object"},
		{"fail", `{}`, "out of \uFFFD paper"},
		{"panic", `{}`, runtime.ErrPanic.Error()},
	}
	everyWay(t, func(t *testing.T, dial dial) {
		session := dial(newRegistry(), "ann", nil)
		for _, c := range cases {
			result := call(t, session, c.tool, c.arguments)
			equal(t, c.tool+" text", textOf(result), c.text)
			equal(t, c.tool+" structured content", jsonOf(t, result.StructuredContent), c.structured)
			equal(t, c.tool+" failed", result.IsError, false)
		}
		for _, c := range failures {
			if result := call(t, session, c.tool, c.arguments); !result.IsError || result.StructuredContent != nil || !strings.Contains(textOf(result), c.text) {
				t.Errorf("%s(%s) = %s, want an error with %q", c.tool, c.arguments, jsonOf(t, result), c.text)
			}
		}
		equal(t, "64-bit id", textOf(call(t, session, "echo", `{"id":9223372036854775807}`)), `{"id":9223372036854775807}`)
	})
}

func TestFilesBecomeContent(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		result := call(t, dial(newRegistry(), "ann", nil), "files", `{}`)
		equal(t, "parts", jsonOf(t, result.Content[1:]), `[{"type":"image","mimeType":"image/png","data":"cG5n"},`+
			`{"type":"audio","mimeType":"audio/wav","data":"d2F2"},`+
			`{"type":"resource","resource":{"uri":"attachment:///c%20d.txt","mimeType":"text/plain","text":"text"}},`+
			`{"type":"resource","resource":{"uri":"attachment:///e.pdf","mimeType":"application/pdf","blob":"cGRm"}}]`)
		equal(t, "data in the text", strings.Count(textOf(result), `"data"`), 0)
		equal(t, "data in the structured content", strings.Count(jsonOf(t, result.StructuredContent), `"data"`), 0)
	})
}

func TestProgressAlwaysRises(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		reports := make(chan *mcp.ProgressNotificationParams, 3)
		session := dial(newRegistry(), "ann", &mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { reports <- r.Params },
		})
		params := &mcp.CallToolParams{Name: "steps"}
		params.SetProgressToken("p")
		if _, err := session.CallTool(t.Context(), params); err != nil {
			t.Fatal(err)
		}
		first, second, third := <-reports, <-reports, <-reports
		equal(t, "first", jsonOf(t, first), `{"progressToken":"p","message":"working","progress":1,"total":2}`)
		equal(t, "rising", first.Progress < second.Progress && third.Progress == 2, true)
	})
}

func TestCancellationReachesTheTool(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		for _, meta := range []mcp.Meta{nil, {"progressToken": "p"}} {
			ctx, cancel := context.WithCancel(t.Context())
			stopped := make(chan error)
			reg := runtime.NewRegistry()
			err := reg.Register(withFunc("wait", func(ctx context.Context) (any, error) {
				cancel()
				<-ctx.Done()
				stopped <- ctx.Err()
				return nil, ctx.Err()
			}))
			if err != nil {
				t.Fatal(err)
			}
			_, err = dial(reg, "ann", nil).CallTool(ctx, &mcp.CallToolParams{Name: "wait", Meta: meta})
			equal(t, "the client's error", errors.Is(err, context.Canceled), true)
			equal(t, "the tool's error", <-stopped, context.Canceled)
		}
	})
}

func TestListChanges(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		reg := newRegistry()
		changed := make(chan struct{}, 100)
		session := dial(reg, "ann", &mcp.ClientOptions{
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
		})
		equal(t, "before", textOf(call(t, session, "maybe", `{}`)), `{"result":{"a":1}}`)
		// The client subscribes in the background, so announce until it hears.
		for heard := false; !heard; {
			reg.Changed()
			select {
			case <-changed:
				heard = true
			case <-time.After(50 * time.Millisecond):
			}
		}
		if err := errors.Join(reg.Remove("echo", "maybe"), reg.Register(constant("maybe", `{"type":"object"}`, struct{}{}))); err != nil {
			t.Fatal(err)
		}
		<-changed
		equal(t, "names", namesOf(t, session), "erase tree nothing fail files whoami panic steps maybe")
		equal(t, "after", textOf(call(t, session, "maybe", `{}`)), `{}`)
	})
}

func answering(action string, asked *atomic.Value) *mcp.ClientOptions {
	return &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		asked.Store(r.Params.Message)
		return &mcp.ElicitResult{Action: action}, nil
	}}
}

func TestElicit(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		denied := runtime.ErrDenied.Error()
		for action, want := range map[string]string{"accept": `{"id":7}`, "decline": denied, "cancel": denied} {
			var asked atomic.Value
			equal(t, action, textOf(call(t, dial(newRegistry(), "ann", answering(action, &asked)), "erase", `{"id":"7"}`)), want)
			equal[any](t, "question", asked.Load(), "Allow erase to run with these arguments?\n\n"+`{"id":7}`)
		}
		mute := dial(newRegistry(), "ann", nil)
		if mute.InitializeResult().ProtocolVersion == oldVersion {
			equal(t, "a client that cannot ask", textOf(call(t, mute, "erase", `{"id":7}`)),
				denied+": the MCP client cannot be asked: client does not support elicitation")
			return
		}
		_, err := mute.CallTool(t.Context(), &mcp.CallToolParams{Name: "erase", Arguments: json.RawMessage(`{"id":7}`)})
		equal(t, "a client that cannot ask", codeOf(err), mcp.CodeMissingRequiredClientCapabilities)
	})
	_, err := newRegistry().Call(t.Context(), "erase", []byte(`{"id":7}`))
	equal(t, "denied with no client", errors.Is(err, runtime.ErrDenied), true)
}

func TestAnAnswerServesOneCall(t *testing.T) {
	url := listen(t, mcpserver.Handler(newRegistry(), &mcpserver.Options{Authenticate: byToken}))
	o := answering("accept", new(atomic.Value))
	o.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	ann, bob := connect(t, overHTTP(url, "ann"), newVersion, o), connect(t, overHTTP(url, "bob"), newVersion, o)
	state := call(t, ann, "erase", `{"id":1}`).RequestState
	askedAgain := func(session *mcp.ClientSession, arguments, state string) bool {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{
			Name: "erase", Arguments: json.RawMessage(arguments), RequestState: state,
			InputResponses: mcp.InputResponseMap{"approval": &mcp.ElicitResult{Action: "accept"}},
		})
		if err != nil || result.IsError {
			t.Fatal(jsonOf(t, result), err)
		}
		return result.NeedsInput()
	}
	equal(t, "with no question", askedAgain(ann, `{"id":1}`, ""), true)
	equal(t, "with other arguments", askedAgain(ann, `{"id":2}`, state), true)
	equal(t, "as another user", askedAgain(bob, `{"id":1}`, state), true)
	equal(t, "with a later expiry", askedAgain(ann, `{"id":1}`, "9"+state[1:]), true)
	equal(t, "as asked", askedAgain(ann, `{"id":1}`, state), false)
	equal(t, "a second time", askedAgain(ann, `{"id":1}`, state), true)
}

func TestAToolIsNotRunTwiceToConfirmAnother(t *testing.T) {
	reg, runs := newRegistry(), 0
	err := reg.Register(withFunc("outer", func(ctx context.Context) (any, error) {
		runs++
		return reg.Call(ctx, "erase", []byte(`{"id":1}`))
	}))
	if err != nil {
		t.Fatal(err)
	}
	session := connect(t, ways["own server"](t, reg, "ann"), newVersion, answering("accept", new(atomic.Value)))
	equal(t, "failed", call(t, session, "outer", `{}`).IsError, true)
	equal(t, "runs", runs, 1)
}

func TestAddToolsBesideTheServersOwn(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "mine"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return nil, 5, nil
	})
	var calls atomic.Int32
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "tools/call" {
				calls.Add(1)
			}
			return next(ctx, method, req)
		}
	})
	remove := mcpserver.AddTools(server, newRegistry(), nil)
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(runtime.WithRun(t.Context(), &runtime.Run{User: "ann"}), far, nil); err != nil {
		t.Fatal(err)
	}
	session := connect(t, near, newVersion, nil)
	equal(t, "names", namesOf(t, session), "mine "+publicNames)
	equal(t, "its own tool", textOf(call(t, session, "mine", `{}`)), "5")
	equal(t, "an added tool", textOf(call(t, session, "whoami", `{}`)), "ann")
	equal(t, "calls that its middleware saw", calls.Load(), 2)
	remove()
	equal(t, "names after removal", namesOf(t, session), "mine")
}

func TestAddToolsKeepsTheServersOwnOfTheSameName(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "own"}, &mcp.ServerOptions{PageSize: 1})
	own := func(name string) {
		mcp.AddTool(server, &mcp.Tool{Name: name}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			return nil, 5, nil
		})
	}
	own("later")
	own("whoami")
	var log strings.Builder
	reg := newRegistry(runtime.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
	remove := mcpserver.AddTools(server, reg, nil)
	equal(t, "warned", strings.Contains(log.String(), "tool=whoami"), true)
	own("echo")
	if err := reg.Register(withFunc("later", func(context.Context) (any, error) { return 6, nil })); err != nil {
		t.Fatal(err)
	}
	mcpserver.AddTools(server, newRegistry(), nil)()

	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session := connect(t, near, newVersion, nil)
	for _, name := range []string{"echo", "later", "whoami"} {
		equal(t, name, textOf(call(t, session, name, `{}`)), "5")
	}
	equal(t, "a tool that a second registry also had", textOf(call(t, session, "steps", `{}`)), "done")
	remove()
	equal(t, "names after removal", namesOf(t, session), "echo later whoami")
}

func TestAddToolsKeepsAToolThatMiddlewareHides(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "whoami"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return nil, 5, nil
	})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "tools/list" {
				t.Error("the middleware was sent a list that no client asked for")
				return &mcp.ListToolsResult{}, nil
			}
			return next(ctx, method, req)
		}
	})
	mcpserver.AddTools(server, newRegistry(), nil)
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session := connect(t, near, oldVersion, nil)
	equal(t, "its own tool", textOf(call(t, session, "whoami", `{}`)), "5")
	equal(t, "an added tool", textOf(call(t, session, "steps", `{}`)), "done")
}

func TestStdioSurvivesAToolThatPrints(t *testing.T) {
	for _, version := range []string{oldVersion, newVersion} {
		var stderr strings.Builder
		cmd := exec.Command(os.Args[0])
		cmd.Env, cmd.Stderr = append(os.Environ(), serveVariable+"=fixture"), &stderr
		session := connect(t, &mcp.CommandTransport{Command: cmd}, version, nil)
		equal(t, "result", textOf(call(t, session, "steps", `{}`)), "done")
		equal(t, "names", namesOf(t, session), publicNames)
		equal(t, "exit", session.Close(), nil)
		equal(t, "standard error", stderr.String(), "a tool that prints\n")
	}
}

func TestTagsAndExamplesAreListed(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		tool := runtime.NewTool("count", "Counts.", json.RawMessage(idSchema), func(context.Context, json.RawMessage) (any, error) { return 1, nil })
		tool.Tags = []string{"maths", "toys"}
		tool.Examples = []json.RawMessage{[]byte(`{"id":1}`), []byte(`{"id":9007199254740993}`)}
		var limited atomic.Bool
		reg := runtime.NewRegistry()
		equal(t, "registering", reg.Register(tool.WithPrepare(func(_ context.Context, spec *runtime.Spec) error {
			if limited.Load() {
				spec.Param("id").Maximum(5)
			}
			return nil
		})), nil)
		session := dial(reg, "ann", nil)
		for _, limit := range []bool{false, true} {
			limited.Store(limit)
			list, err := session.ListTools(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			}
			listed := list.Tools[0]
			equal(t, "_meta", jsonOf(t, listed.Meta), `{"tags":["maths","toys"]}`)
			equal(t, "has the first example", strings.HasPrefix(listed.Description, "Counts.") && strings.Contains(listed.Description, `{"id":1}`), true)
			equal(t, "has the one that the hook rules out", strings.Contains(listed.Description, `{"id":9007199254740993}`), !limit)
		}
	})
}

func TestHandlerForOnAServerThatHasARegistrySaysSo(t *testing.T) {
	endpoint := listen(t, mcpserver.HandlerFor(mcpserver.NewServer(newRegistry(), nil), runtime.NewRegistry(), nil))
	_, body := challengeTo(t, endpoint, "", "whoami", `{}`)
	equal(t, body, strings.Contains(body, "put all the tools in that one"), true)
}
