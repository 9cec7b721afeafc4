package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

// These tests serve registries that toolsearch and paging have wrapped.

func searched(t *testing.T, reg *runtime.Registry, pinned ...string) *runtime.Registry {
	t.Helper()
	wrapped, err := toolsearch.Registry(reg, &toolsearch.Options{Pinned: pinned})
	if err != nil {
		t.Fatal(err)
	}
	return wrapped
}

func paged(t *testing.T, reg *runtime.Registry) *runtime.Registry {
	t.Helper()
	wrapped, err := paging.Registry(reg, &paging.Options{Budget: 600})
	if err != nil {
		t.Fatal(err)
	}
	return wrapped
}

func callVia(t *testing.T, session *mcp.ClientSession, name, arguments string) *mcp.CallToolResult {
	t.Helper()
	return call(t, session, toolsearch.CallTool, fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments))
}

func TestSearchAndCallTool(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		reg := paged(t, searched(t, newRegistry(), "whoami"))
		ann, admin, plain := dial(reg, "ann", nil), dial(reg, "admin", nil), dial(newRegistry(), "ann", nil)
		equal(t, "names", namesOf(t, ann), "whoami search_tools call_tool read_result")
		finds := func(session *mcp.ClientSession) bool {
			return strings.Contains(textOf(call(t, session, toolsearch.SearchTool, `{"query":"secret"}`)), `"secret"`)
		}
		equal(t, "Ann and the admin find it", fmt.Sprint(finds(ann), finds(admin)), "false true")

		for _, name := range []string{"echo", "tree", "files", "whoami", "nothing", "fail", "panic"} {
			for _, arguments := range []string{`{}`, `{"id":"9007199254740993"}`} {
				equal(t, name+arguments, jsonOf(t, callVia(t, ann, name, arguments)), jsonOf(t, call(t, plain, name, arguments)))
			}
		}

		// call_tool itself exists, so a wrong name is the model's to read and mend.
		hidden, missing := callVia(t, ann, "secret", `{}`), callVia(t, ann, "absent", `{}`)
		equal(t, "a hidden tool", fmt.Sprint(hidden.IsError, " ", textOf(hidden)), `true unknown tool "secret"`)
		equal(t, "a missing tool", jsonOf(t, missing), strings.Replace(jsonOf(t, hidden), "secret", "absent", 1))
		_, err := ann.CallTool(t.Context(), &mcp.CallToolParams{Name: "echo"})
		equal(t, "a tool that is not listed", codeOf(err), jsonrpc.CodeInvalidParams)
	})
}

func TestApprovalAndProgressThroughCallTool(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		reg := searched(t, paged(t, newRegistry()))
		for action, want := range map[string]string{"accept": `{"id":7}`, "decline": runtime.ErrDenied.Error()} {
			var asked atomic.Value
			equal(t, action, textOf(callVia(t, dial(reg, "ann", answering(action, &asked)), "erase", `{"id":"7"}`)), want)
			equal[any](t, "question", asked.Load(), "Allow erase to run with these arguments?\n\n"+`{"id":7}`)
		}

		// With a progress token the call takes the other path, through the SDK.
		reports := make(chan string, 3)
		options := answering("accept", new(atomic.Value))
		options.ProgressNotificationHandler = func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { reports <- r.Params.Message }
		session := dial(reg, "ann", options)
		for arguments, want := range map[string]string{`{"name":"steps"}`: "done", `{"name":"erase","arguments":{"id":7}}`: `{"id":7}`} {
			params := &mcp.CallToolParams{Name: toolsearch.CallTool, Arguments: json.RawMessage(arguments)}
			params.SetProgressToken("p")
			result, err := session.CallTool(t.Context(), params)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, arguments, textOf(result), want)
		}
		equal(t, "progress", <-reports, "working")
	})
}

func TestCallToolDoesNotRunAToolTwiceToConfirmAnother(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		var reg *runtime.Registry
		var runs atomic.Int32
		reg = registryOf(t, withFunc("outer", func(ctx context.Context) (any, error) {
			runs.Add(1)
			return reg.Call(ctx, "erase", []byte(`{"id":1}`))
		}))
		session := dial(searched(t, reg), "ann", answering("accept", new(atomic.Value)))
		result := callVia(t, session, "outer", `{}`)
		equal(t, "denied", result.IsError, session.InitializeResult().ProtocolVersion == newVersion)
		equal(t, "runs", runs.Load(), 1)
	})
}

func TestWrappedRegistriesAnnounceChanges(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		reg := newRegistry()
		changed := make(chan struct{}, 100)
		session := dial(paged(t, searched(t, reg, "pinned")), "ann", &mcp.ClientOptions{
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
		})
		equal(t, "registering", reg.Register(constant("pinned", "", "a"), constant("unpinned", "", "b")), nil)
		// The client subscribes in the background, so announce until it hears.
		for heard := false; !heard; {
			select {
			case <-changed:
				heard = true
			case <-time.After(50 * time.Millisecond):
				reg.Changed()
			}
		}
		equal(t, "names", namesOf(t, session), "pinned search_tools call_tool read_result")
		equal(t, "results", textOf(call(t, session, "pinned", `{}`))+textOf(callVia(t, session, "unpinned", `{}`)), "ab")
		equal(t, "removing", reg.Remove("pinned", "unpinned"), nil)
		equal(t, "names after removal", namesOf(t, session), "search_tools call_tool read_result")
		equal(t, "a removed tool fails", callVia(t, session, "unpinned", `{}`).IsError, true)
	})
}

func TestAShortenedResultIsReadByItsCallerAlone(t *testing.T) {
	picture := runtime.File{Name: "a.png", MediaType: "image/png", Data: []byte("png")}
	items := []any{picture}
	for i := range 1000 {
		items = append(items, fmt.Sprint("row ", i))
	}
	long := constant("long", `{"type":"array"}`, append(items, picture))
	everyWay(t, func(t *testing.T, dial dial) {
		reg := searched(t, paged(t, registryOf(t, long)), "long")
		ann, bob := dial(reg, "ann", nil), dial(reg, "bob", nil)
		for _, result := range []*mcp.CallToolResult{call(t, ann, "long", `{}`), callVia(t, ann, "long", `{}`)} {
			equal(t, "the first picture", jsonOf(t, result.Content[1:]), `[{"type":"image","mimeType":"image/png","data":"cG5n"}]`)
			equal(t, "has the last row", strings.Contains(textOf(result), "row 999"), false)
			handle := regexp.MustCompile(`"handle":"\w+"`).FindString(textOf(result))
			rest := call(t, ann, paging.ReadTool, `{`+handle+`,"start":1000}`)
			equal(t, "the rest has the last row", strings.Contains(textOf(rest), "row 999"), true)
			equal(t, "the last picture", jsonOf(t, rest.Content[1:]), jsonOf(t, result.Content[1:]))
			equal(t, "another user fails", call(t, bob, paging.ReadTool, `{`+handle+`}`).IsError, true)
		}
	})
}
