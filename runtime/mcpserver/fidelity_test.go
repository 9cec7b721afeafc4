package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tracecontext"
)

// These tests are of what a server keeps when it moves here: its blocks, its hints and its callers' traces.

const everyBlock = `[{"type":"text","text":"a chart","_meta":{"a/b":1},"annotations":{"audience":["user"],"priority":0.5}},` +
	`{"type":"image","mimeType":"image/png","data":"cG5n"},` +
	`{"type":"audio","mimeType":"audio/wav","data":"d2F2"},` +
	`{"type":"resource","resource":{"uri":"a:1","text":"notes"}},` +
	`{"type":"resource_link","uri":"a:2","name":"two","size":2}]`

// resultAt returns the result of one request, in canonical form for those who compare it.
func resultAt(open opener, version, message string) *jsontree.Value {
	c := open(version, "{}")
	c.send(message)
	defer c.rest()
	return jsontree.MustParse(c.next()).Get("result")
}

func sameJSON(t *testing.T, what string, got *jsontree.Value, want string) {
	t.Helper()
	if !got.Equal(jsontree.MustParse(want)) {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestBlocksArePassedThroughWhole(t *testing.T) {
	results := map[string]string{
		"plain":      `{"content":` + everyBlock + `}`,
		"empty":      `{"content":[` + "\r\n" + `]}`,
		"structured": `{"content":` + everyBlock + `,"structuredContent":{"n":9007199254740993},"_meta":{"c/d":9007199254740993}}`,
		"failed":     `{"content":` + everyBlock + `,"structuredContent":{"code":7},"isError":true,"_meta":{"c/d":1}}`,
	}
	var tools []runtime.Tool
	for name, result := range results {
		tools = append(tools, constant(name, "", runtime.Blocks(result)))
	}
	everyRoute(t, paged(t, searched(t, registryOf(t, tools...), "plain", "empty", "structured", "failed")), func(t *testing.T, _ route, open opener) {
		for name, want := range results {
			for _, params := range []string{`"name":"` + name + `"`, `"name":"call_tool","arguments":{"name":"` + name + `"}`} {
				sameJSON(t, params, resultAt(open, oldVersion, callAt(oldVersion, "1", params)), want)

				got := resultAt(open, newVersion, callAt(newVersion, "1", params))
				equal(t, "the type", got.Delete("resultType").Str(), "complete")
				equal(t, "the server", got.Get("_meta").Delete(mcp.MetaKeyServerInfo).Get("name").Str(), "toolgen")
				if len(got.Get("_meta").Members) == 0 {
					got.Delete("_meta")
				}
				sameJSON(t, params+" with no session", got, want)
			}
		}
	})
}

func TestBlocksAreThoseOfTheClientsVersion(t *testing.T) {
	reg := registryOf(t,
		constant("blocks", "", runtime.Blocks(`{"content":`+everyBlock+`}`)),
		constant("list", "", runtime.Blocks(`{"content":[],"structuredContent":[1],"_meta":{"`+mcp.MetaKeyServerInfo+`":{"name":"other"}}}`)),
	)
	everyRoute(t, reg, func(t *testing.T, _ route, open opener) {
		for version, want := range map[string]string{
			"2024-11-05": `text image resource resource text; {"result":[1]}`,
			"2025-03-26": `text image audio resource text; {"result":[1]}`,
			"2025-06-18": `text image audio resource resource_link; {"result":[1]}`,
			newVersion:   `text image audio resource resource_link; [1]`,
		} {
			result := func(name string) *jsontree.Value {
				return resultAt(open, version, callAt(version, "1", `"name":"`+name+`"`))
			}
			list := result("list")
			equal(t, version, fmt.Sprint(typesIn(result("blocks")), "; ", list.Get("structuredContent")), want)
			equal(t, "names the other server", strings.Contains(list.String(), "other"), false)
		}
	})
}

func TestLinksBecomeContent(t *testing.T) {
	links := map[string]any{"found": []runtime.Link{{URI: "a:1", MediaType: "a/b", Size: 1}, {URI: "relative"}}}
	everyRoute(t, registryOf(t, constant("links", "", links)), func(t *testing.T, _ route, open opener) {
		result := resultAt(open, oldVersion, callAt(oldVersion, "1", `"name":"links"`))
		equal(t, "blocks", typesIn(result), "text resource_link")
		sameJSON(t, "the link", result.At("/content/1"), `{"type":"resource_link","uri":"a:1","name":"a:1","mimeType":"a/b","size":1}`)
		equal(t, "before links", typesIn(resultAt(open, "2025-03-26", callAt("2025-03-26", "1", `"name":"links"`))), "text")
	})
}

func TestBlocksFitTheSchemaThatIsListed(t *testing.T) {
	// A generated handler with a nil output gives such blocks. Here middleware stands in for it.
	nilOutput := func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			if req.Name != "nil" {
				return next(ctx, req)
			}
			return runtime.NewResult(runtime.Blocks(`{"content":[{"type":"text","text":"a"}],"structuredContent":null}`))
		}
	}
	reg := runtime.NewRegistry(runtime.WithMiddleware(nilOutput))
	equal(t, "registering", reg.Register(
		constant("list", `{"type":"array"}`, runtime.Blocks(`{"content":[],"structuredContent":[1]}`)),
		constant("text", `{"type":"string"}`, runtime.Blocks(`{"content":[{"type":"text","text":"a"}]}`)),
		constant("nil", `{"type":["object","null"]}`, nil),
	), nil)
	everyRoute(t, reg, func(t *testing.T, _ route, open opener) {
		for name, want := range map[string]string{"list": `{"result":[1]}`, "text": `{"result":"a"}`, "nil": `{}`} {
			sameJSON(t, name, resultAt(open, newVersion, callAt(newVersion, "1", `"name":"`+name+`"`)).Get("structuredContent"), want)
		}
	})
}

func typesIn(result *jsontree.Value) string {
	var types []string
	for _, block := range result.Get("content").Items {
		types = append(types, block.Get("type").Str())
	}
	return strings.Join(types, " ")
}

func TestNoBlockCarriesWhatMiddlewareTookOut(t *testing.T) {
	censor := func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			res, err := next(ctx, req)
			if err != nil {
				return res, fmt.Errorf("withheld%.0w", err)
			}
			res.JSON = []byte(strings.ReplaceAll(string(res.JSON), "1234", "0"))
			return res, nil
		}
	}
	content := []mcp.Content{&mcp.TextContent{Text: "pin 1234"}, &mcp.ResourceLink{URI: "a:1234", Name: "n"}}
	reg := newRegistry(runtime.WithMiddleware(censor))
	equal(t, "registering", reg.Register(
		constant("text", "", &mcp.CallToolResult{Content: content}),
		constant("structured", "", &mcp.CallToolResult{Content: content, StructuredContent: map[string]int{"pin": 1234}}),
		constant("failed", "", &mcp.CallToolResult{Content: content, IsError: true}),
	), nil)
	everyWay(t, func(t *testing.T, dial dial) {
		session := dial(reg, "ann", nil)
		for name, want := range map[string]string{"text": "pin 0", "structured": `{"pin":0}`, "failed": "withheld"} {
			result := call(t, session, name, `{}`)
			if !strings.Contains(textOf(result), want) || strings.Contains(jsonOf(t, result), "1234") {
				t.Errorf("%s gave %s", name, jsonOf(t, result))
			}
		}
	})
}

func TestHintsAreThoseOfTheClientsVersion(t *testing.T) {
	tool := constant("save", "", nil)
	tool.Title, tool.Tags, tool.Meta = "Save", []string{"boards"}, json.RawMessage(`{"a/b":9007199254740993}`)
	tool.Hints = runtime.Annotations{Idempotent: true, Destructive: new(false), OpenWorld: new(false)}
	tool.Icons = []runtime.Icon{{Source: "https://example.com/a.png", Sizes: []string{"48x48"}, Theme: "dark"}}
	const (
		hints = `"destructiveHint":false,"idempotentHint":true,"openWorldHint":false,"readOnlyHint":false`
		meta  = `"_meta":{"a/b":9007199254740993,"tags":["boards"]}`
		icons = `"icons":[{"src":"https://example.com/a.png","sizes":["48x48"],"theme":"dark"}]`
	)
	everyRoute(t, registryOf(t, tool), func(t *testing.T, _ route, open opener) {
		for version, want := range map[string]string{
			"2024-11-05": `{}`,
			"2025-03-26": `{"annotations":{` + hints + `,"title":"Save"}}`,
			"2025-06-18": `{"annotations":{` + hints + `},` + meta + `}`,
			oldVersion:   `{"annotations":{` + hints + `},` + meta + `,` + icons + `}`,
			newVersion:   `{"annotations":{` + hints + `},` + meta + `,` + icons + `}`,
		} {
			message := strings.Replace(callAt(version, "1", `"arguments":{}`), "tools/call", "tools/list", 1)
			tools := resultAt(open, version, message).Get("tools").Items
			listed := tools[len(tools)-1]
			for _, key := range []string{"name", "title", "description", "inputSchema"} {
				listed.Delete(key)
			}
			sameJSON(t, version, listed, want)
		}
	})
}

func TestAnObjectThatMayBeNullKeepsItsShape(t *testing.T) {
	const board = `{"type":["object","null"],"properties":{"title":{"type":"string"}},"required":["title"],"additionalProperties":false}`
	reg := registryOf(t, constant("found", board, map[string]string{"title": "a"}), constant("missing", board, nil))
	everyWay(t, func(t *testing.T, dial dial) {
		for _, reg := range []*runtime.Registry{reg, paged(t, reg)} {
			session := dial(reg, "ann", nil)
			for name, want := range map[string]string{"found": `{"title":"a"} {"title":"a"}`, "missing": `null {}`} {
				result := call(t, session, name, `{}`)
				equal(t, name, textOf(result)+" "+jsonOf(t, result.StructuredContent), want)
			}
		}
	})
}

func TestTheTraceInMetaReachesTheCall(t *testing.T) {
	const parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
	reg := registryOf(t, withFunc("trace", func(ctx context.Context) (any, error) { return fmt.Sprint(tracecontext.Incoming(ctx)), nil }))
	everyRoute(t, reg, func(t *testing.T, _ route, open opener) {
		for meta, want := range map[string]string{
			`"traceparent":"` + parent + `","tracestate":"a=1","baggage":"b=2"`: "{" + parent + " a=1 b=2}",
			`"trac\u0065parent":"` + parent + `","tracestate":5`:                "{" + parent + "  }",
			`"traceparent":"junk","tracestate":"a=1"`:                           "{  }",
			`"other":1`: "{  }",
		} {
			for _, version := range []string{oldVersion, newVersion} {
				result := resultAt(open, version, callAt(version, "1", `"name":"trace"`, meta))
				equal(t, version+meta, result.At("/content/0/text").Str(), want)
			}
		}
	})
}

func TestAWaitingCallTellsTheClientNoMoreThanThat(t *testing.T) {
	reg := newRegistry(runtime.WithApprover(func(context.Context, runtime.Approval) (bool, error) { return false, runtime.ErrPending }))
	everyRoute(t, reg, func(t *testing.T, _ route, open opener) {
		result := resultAt(open, oldVersion, callAt(oldVersion, "1", `"name":"erase","arguments":{"id":1}`))
		sameJSON(t, "the result", result, `{"content":[{"type":"text","text":`+jsonOf(t, runtime.ErrPending.Error())+`}],"isError":true}`)
	})
}
