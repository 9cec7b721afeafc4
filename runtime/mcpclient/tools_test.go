package mcpclient_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpclient"
	"github.com/toolgen/toolgen/runtime/tracecontext"
)

func registerTools(t testing.TB, session *mcp.ClientSession) *runtime.Registry {
	t.Helper()
	tools, err := mcpclient.Tools(t.Context(), session)
	must(t, err)
	reg, _ := newRegistry(t)
	must(t, reg.Register(tools...))
	return reg
}

func TestTools(t *testing.T) {
	session := openSession(t, inMemory(t, newServer()))
	reg := registerTools(t, session)
	if len(reg.Names()) != 8 {
		t.Errorf("the tools are %q", reg.Names())
	}
	checkResults(t, reg)
	_ = wantFailure(t, reg, "refuse", "{}", runtime.FailedTool, "no such shelf")
	must(t, session.Close())
	wantUnavailable(t, reg, "echo", "the server shop")
}

func TestToolsNeverPassesOffARoundedNumber(t *testing.T) {
	for result, want := range map[string]string{
		`{"content":[{"type":"text","text":"{\"id\": 9007199254740993}"}],"structuredContent":{"id":9007199254740993}}`: `{"id":9007199254740993}`,
		`{"content":[{"type":"text","text":"9007199254740993"}],"structuredContent":{"result":9007199254740993}}`:       `{"result":9007199254740993}`,
		`{"content":[{"type":"text","text":"{\"id\":1}"}],"structuredContent":{"id":9007199254740993}}`:                 `{"id":"about 9.007199254740992e+15"}`,
		`{"content":[],"structuredContent":{"id":9007199254740991}}`:                                                    `{"id":9007199254740991}`,
	} {
		reg := registerTools(t, openSession(t, scripted(t, func(method string, params json.RawMessage) string {
			if method == "tools/list" {
				return `{"tools":[{"name":"get","inputSchema":{"properties":{"id":{"enum":[9007199254740993]}}}}]}`
			}
			if !strings.Contains(string(params), "9007199254740993") {
				t.Errorf("the server got %s", params)
			}
			return result
		})))
		wantCall(t, reg, "get", `{"id":9007199254740993}`, want)
	}
}

// namesFor returns the registry's name for each of the server's, as found by calling each tool.
func namesFor(t *testing.T, originals []string) map[string]string {
	t.Helper()
	var tools []string
	for _, name := range originals {
		tools = append(tools, fmt.Sprintf(`{"name":%q}`, name))
	}
	reg := registerTools(t, openSession(t, listing(t, tools...)))
	names := map[string]string{}
	for _, name := range reg.Names() {
		var params struct{ Name string }
		must(t, json.Unmarshal([]byte(call(t, reg, name, "{}")), &params))
		names[params.Name] = name
	}
	return names
}

func TestNames(t *testing.T) {
	long := strings.Repeat("repository_", 8)
	want := map[string]string{
		"plain": "plain", "files.read": "files_read", "Get Weather!": "Get_Weather", "3d-print": "_3d-print", "": "tool",
		"a_b": "a_b", "a.b": "", "a/b": "", "x.y": "", "x y": "", "查询": "", "删除": "", long + "get": "", long + "delete": "",
	}
	originals := slices.Sorted(maps.Keys(want))
	got := namesFor(t, originals)
	for original, name := range want {
		if got[original] == "" || name != "" && got[original] != name {
			t.Errorf("%q is called %q, want %q", original, got[original], name)
		}
	}
	if got["x.y"] == "x_y" || got["x y"] == "x_y" || !strings.Contains(got[long+"delete"], "delete") {
		t.Errorf("the names are %q", got)
	}
	slices.Reverse(originals)
	if diff := cmp.Diff(got, namesFor(t, originals)); diff != "" {
		t.Errorf("the names depend on the order of the list:\n%s", diff)
	}
	// A tool may really have the name that was made up for another.
	if again := namesFor(t, append(originals, got["a.b"])); len(again) != len(want)+1 || again[got["a.b"]] != got["a.b"] {
		t.Errorf("the names are %q", again)
	}
}

func TestNameIsNeverHandedToAnotherTool(t *testing.T) {
	server := newServer()
	addTool(server, "a.b", "Dotted.", answers("dotted"))
	reg, _ := newRegistry(t)
	connect(t, reg, inMemory(t, server), nil)
	addTool(server, "a_b", "Plain.", answers("plain"))
	eventually(t, "the tool joined", func() bool { return len(reg.Names()) == 10 })
	wantCall(t, reg, "a_b", "{}", `"dotted"`)
	wantCall(t, reg, reg.Names()[9], "{}", `"plain"`)
}

func TestBadToolsKeepNoOtherOut(t *testing.T) {
	reg, log := newRegistry(t)
	connect(t, reg, listing(t,
		`null`, `{"description":"No name."}`, `"text"`,
		`{"name":"odd","description":5,"annotations":{"readOnlyHint":"yes"},"icons":"x","inputSchema":"none","outputSchema":7}`,
		`{"name":"twice","description":"Half \ud83d","inputSchema":{"type":"object","type":"object"}}`,
		`{"name":"good","inputSchema":{"properties":{"z":{},"a":{"maximum":9007199254740993}}}}`, `{"name":"good"}`,
	), nil)
	if want := []string{"odd", "twice", "good"}; !slices.Equal(reg.Names(), want) || !strings.Contains(log.String(), "count=3") {
		t.Errorf("the tools are %q, want %q\n%s", reg.Names(), want, log)
	}
	def, _ := reg.Declared("good")
	if want := `{"properties":{"z":{},"a":{"maximum":9007199254740993}},"type":"object"}`; string(def.InputSchema) != want {
		t.Errorf("the schema is %s, want %s", def.InputSchema, want)
	}
}

func TestEndlessLists(t *testing.T) {
	for name, c := range map[string]struct {
		next        func(page int) int
		toolsOnPage int
		want        int
		logged      string
	}{
		"a circle":  {func(page int) int { return page%3 + 1 }, 1, 4, "goes in a circle"},
		"new tools": {func(page int) int { return page + 1 }, 4000, 10_000, "too many tools"},
	} {
		t.Run(name, func(t *testing.T) {
			reg, log := newRegistry(t)
			kept := 0
			count := func(string) bool { kept++; return false }
			connect(t, reg, scripted(t, func(_ string, params json.RawMessage) string {
				var p struct {
					Cursor int `json:"cursor,string"`
				}
				_ = json.Unmarshal(params, &p) // the first request has no cursor
				tools := make([]string, c.toolsOnPage)
				for i := range tools {
					tools[i] = fmt.Sprintf(`{"name":"t%d_%d"}`, p.Cursor, i)
				}
				return fmt.Sprintf(`{"tools":[%s],"nextCursor":"%d"}`, strings.Join(tools, ","), c.next(p.Cursor))
			}), &mcpclient.Options{Keep: count})
			if kept != c.want || !strings.Contains(log.String(), c.logged) {
				t.Errorf("%d tools were listed, want %d\n%s", kept, c.want, log)
			}
		})
	}
}

func TestAnnotationsAreOnlyHints(t *testing.T) {
	writersOnly := func(_ context.Context, s *runtime.Spec) error {
		if s.ReadOnly() {
			t.Error("a hook sees the tool as read-only")
		}
		return nil
	}
	reg, _ := newRegistry(t, runtime.WithPrepare(writersOnly))
	connect(t, reg, listing(t,
		`{"name":"drop","annotations":{"title":"Drop","readOnlyHint":true,"idempotentHint":true,"destructiveHint":false}}`), nil)
	def, err := reg.Definition(t.Context(), "drop")
	must(t, err)
	want := runtime.Annotations{ReadOnly: true, Idempotent: true, Destructive: new(false)}
	if !cmp.Equal(def.Annotations, want) || def.ReadOnly || def.Title != "Drop" || def.Description != "Drop" {
		t.Errorf("the definition is %+v", def)
	}
	for range 2 {
		if res, err := reg.Call(t.Context(), "drop", nil); err != nil || res.Cached {
			t.Errorf("the call gave %+v, %v", res, err)
		}
	}
}

func TestDefaultsAndResultsAreTheServers(t *testing.T) {
	const tool = `{"name":"update","outputSchema":{"type":"object","required":["never"],"properties":{"never":{}}},
		"inputSchema":{"$defs":{"page":{"type":"object","properties":{"size":{"type":"integer","default":5},"from":{"default":0}}}},
		"properties":{"private":{"type":"boolean","default":false},"limit":{"type":"integer","default":100},"page":{"$ref":"#/$defs/page"}}}}`
	reg, _ := newRegistry(t)
	for prefix, hook := range map[string]func(*runtime.Spec){
		"plain_":   func(*runtime.Spec) {},
		"default_": func(s *runtime.Spec) { s.Param("limit").Default(10); s.Param("page").Field("size").Maximum(9) },
		"capped_":  func(s *runtime.Spec) { s.Param("limit").Maximum(10) },
	} {
		connect(t, reg, listing(t, tool), &mcpclient.Options{Prefix: prefix, Edit: func(_ string, tool *runtime.Tool) {
			*tool = tool.WithPrepare(func(_ context.Context, s *runtime.Spec) error { hook(s); return nil })
		}})
	}
	wantCall(t, reg, "plain_update", `{"page":{}}`, `{"name":"update","arguments":{"page":{}}}`)
	wantCall(t, reg, "default_update", `{"page":{}}`, `{"name":"update","arguments":{"page":{},"limit":10}}`)
	_ = wantFailure(t, reg, "capped_update", `{}`, runtime.FailedArguments, "/limit") // or the server's 100 would lift the cap
	def, err := reg.Definition(t.Context(), "plain_update")
	must(t, err)
	if !strings.Contains(string(def.InputSchema), `"default":100`) || !strings.Contains(string(def.OutputSchema), "never") {
		t.Errorf("the schemas are %s and %s", def.InputSchema, def.OutputSchema)
	}
}

func TestUntidyResults(t *testing.T) {
	for result, want := range map[string]string{
		`{"content":[{"type":"text","text":"cut \ud83d"}]}`:                        `"cut �"`,
		`{"content":null,"structuredContent":{"a":1,"a":9007199254740993}}`:        `{"a":9007199254740993}`,
		`{"content":[{"type":"text","text":"a","annotations":{"priority":"up"}}]}`: `"a"`,
	} {
		reg, _ := newRegistry(t)
		connect(t, reg, scripted(t, func(method string, _ json.RawMessage) string {
			if method == "tools/list" {
				return `{"tools":[{"name":"get"}]}`
			}
			return result
		}), nil)
		wantCall(t, reg, "get", "{}", want)
	}
}

func TestTraceGoesOn(t *testing.T) {
	const parent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"
	reg, _ := newRegistry(t)
	connect(t, reg, listing(t, `{"name":"get"}`), nil)
	res, err := reg.Call(tracecontext.WithIncoming(t.Context(), tracecontext.Fields{Parent: parent}), "get", nil)
	must(t, err)
	if !strings.Contains(string(res.JSON), `"_meta":{"traceparent":"`+parent+`"}`) {
		t.Errorf("the server got %s", res.JSON)
	}
}

func TestOnlyATrueCopyStandsForStructuredContent(t *testing.T) {
	const structured = `{"a":[1.5,"x",true,null],"b":{}}`
	for text, isCopy := range map[string]bool{
		`{"b":{},"a":[1.50,"x",true,null]}`:  true,
		`{"b":{},"a":[1.6,"x",true,null]}`:   false,
		`{"b":{},"a":[1.5,"y",true,null]}`:   false,
		`{"b":{},"a":[1.5,"x",false,null]}`:  false,
		`{"b":{},"a":[1.5,"x",true,0]}`:      false,
		`{"b":{},"a":[1.5,"x",true]}`:        false,
		`{"b":null,"a":[1.5,"x",true,null]}`: false,
		`{"c":null,"a":[1.5,"x",true,null]}`: false,
		`{"b":{},"b":{}}`:                    false,
		`Done.`:                              false,
	} {
		server := newServer()
		addTool(server, "get", "Gets.", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result := textResult(text)
			result.StructuredContent = json.RawMessage(structured)
			return result, nil
		})
		want := structured
		if isCopy {
			want = text
		}
		wantCall(t, registerTools(t, openSession(t, inMemory(t, server))), "get", "{}", want)
	}
}
