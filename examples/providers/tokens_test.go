package main

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/examples/providers/internal/fake"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// converseWith runs a loop in which the model makes the calls, and returns what the service was sent.
func converseWith(t *testing.T, p *provider.Provider, a agent, calls ...fake.Call) ([]fake.Tool, []fake.Result) {
	t.Helper()
	server := fake.Start(p.Name(), calls...)
	defer server.Close()
	a.model = "test-model"
	answer, err := askFake(runtime.WithRun(t.Context(), &runtime.Run{User: "ann", ID: "1"}), a, p.Name(), server)
	if err != nil || answer != fake.Answer {
		t.Fatalf("%s: got %q, %v", p.Name(), answer, err)
	}
	return server.Seen()
}

// withLongResult returns the example's tools, and list_rows, whose result takes about 100,000 tokens.
func withLongResult(t *testing.T) *runtime.Registry {
	t.Helper()
	rows := make([]string, 20_000)
	for i := range rows {
		rows[i] = fmt.Sprint("row ", i)
	}
	reg := must(newRegistry(runtime.Exact()))
	listRows := func(context.Context, json.RawMessage) (any, error) { return rows, nil }
	if err := reg.Register(runtime.NewTool("list_rows", "Lists rows.", nil, listRows)); err != nil {
		t.Fatal(err)
	}
	return reg
}

var getOrder = fake.Call{Tool: "get_order", Arguments: `{"id":7}`}

func TestDeferredLoading(t *testing.T) {
	a := agent{reg: must(newRegistry(runtime.Exact())), options: []provider.Option{provider.Deferred("draw_square"), provider.PromptCache(0)}}
	for _, p := range []*provider.Provider{provider.Anthropic, provider.OpenAIResponses} {
		tools, results := converseWith(t, p, a, getOrder, fake.Call{Tool: "draw_square", Arguments: `{"side":2}`})
		for _, tool := range tools {
			pinned := tool.Name == "draw_square"
			if tool.Deferred == pinned || tool.Cached != (pinned && p == provider.Anthropic) {
				t.Errorf("%s: %+v", p.Name(), tool)
			}
		}
		if len(tools) != 3 || !strings.Contains(results[0].Text, `"shipped"`) || results[1].Images != 1 {
			t.Errorf("%s: %d tools, results %+v", p.Name(), len(tools), results)
		}
	}
}

func TestExamplesAndCacheMarks(t *testing.T) {
	a := agent{reg: must(newRegistry()), options: []provider.Option{provider.PromptCache(time.Hour)}}
	for _, p := range provider.All() {
		tools, _ := converseWith(t, p, a, getOrder)
		inField := fmt.Sprint(tools[0].Examples) == "[map[events:2 id:7]]"
		inDescription := strings.HasSuffix(tools[0].Description, "\n"+`{"id":7,"events":2}`)
		if inField != (p == provider.Anthropic) || inField == inDescription {
			t.Errorf("%s: %+v", p.Name(), tools[0])
		}
		if last := tools[len(tools)-1]; last.Cached != (p == provider.Anthropic || p == provider.Bedrock) {
			t.Errorf("%s: %+v", p.Name(), last)
		}
	}
}

// The fakes are this module's own, so the names of the fields are checked against the SDKs' types too.
func TestTheSDKsKnowTheFields(t *testing.T) {
	reg := must(newRegistry())
	read := func(p *provider.Provider, into any, opts ...provider.Option) {
		if err := json.Unmarshal(must(p.Tools(t.Context(), reg, opts...)).JSON, into); err != nil {
			t.Fatal(err)
		}
	}
	var plain []anthropic.ToolParam
	read(provider.Anthropic, &plain, provider.PromptCache(time.Hour))
	if len(plain[0].InputExamples) != 1 || plain[2].CacheControl.TTL != anthropic.CacheControlEphemeralTTLTTL1h {
		t.Errorf("got %+v", plain)
	}
	var deferred []anthropic.ToolSearchToolBm25_20251119Param
	read(provider.Anthropic, &plain, provider.Deferred())
	read(provider.Anthropic, &deferred, provider.Deferred())
	if !plain[0].DeferLoading.Value || deferred[3].Type != anthropic.ToolSearchToolBm25_20251119TypeToolSearchToolBm25_20251119 {
		t.Errorf("got %+v and %+v", plain[0], deferred[3])
	}
	var tools []responses.ToolUnionParam
	read(provider.OpenAIResponses, &tools, provider.Deferred())
	if !tools[0].OfFunction.DeferLoading.Value || tools[3].OfToolSearch == nil {
		t.Errorf("got %+v", tools)
	}
}

func TestALongResultIsCut(t *testing.T) {
	a := agent{reg: withLongResult(t)}
	for _, p := range provider.All() {
		_, results := converseWith(t, p, a, fake.Call{Tool: "list_rows", Arguments: "{}"})
		if text := results[0].Text; len(text) > 100_000 || !strings.HasPrefix(text, `["row 0",`) || !strings.Contains(text, "\n[Cut off: ") {
			t.Errorf("%s: %d bytes, ending %q", p.Name(), len(text), text[max(len(text)-200, 0):])
		}
	}
}

var handle = regexp.MustCompile(`"handle":("[^"]+")`)

func TestSearchAndPaging(t *testing.T) {
	all := withLongResult(t)
	for order, reg := range map[string]*runtime.Registry{
		"search outside": must(toolsearch.Registry(must(paging.Registry(all, nil)), nil)),
		"paging outside": must(paging.Registry(must(toolsearch.Registry(all, nil)), nil)),
	} {
		for mode, options := range map[string][]provider.Option{"default": nil, "no strict": {provider.NoStrict()}} {
			for _, p := range provider.All() {
				t.Run(order+"/"+mode+"/"+p.Name(), func(t *testing.T) {
					a := agent{reg: reg, options: options}
					tools, results := converseWith(t, p, a,
						fake.Call{Tool: "search_tools", Arguments: `{"query":"where is an order"}`},
						fake.Call{Tool: "call_tool", Arguments: `{"name":"get_order","arguments":{"id":7}}`},
						fake.Call{Tool: "call_tool", Arguments: `{"name":"get_order","arguments":{"id":7,"events":9}}`},
						fake.Call{Tool: "call_tool", Arguments: `{"name":"draw_square","arguments":{"side":2}}`},
						fake.Call{Tool: "call_tool", Arguments: `{"name":"list_rows"}`})
					hasStrict := options == nil && p != provider.Gemini && p != provider.Ollama
					for _, tool := range tools {
						if tool.Strict != (hasStrict && tool.Name != "call_tool") || len(tools) != 3 {
							t.Errorf("%s of %d tools: strict is %v", tool.Name, len(tools), tool.Strict)
						}
					}
					for i, want := range []string{`"get_order"`, `"history":["shipped"]`, "must be at most 3", "square.png", `"row 0"`} {
						if !strings.Contains(results[i].Text, want) {
							t.Errorf("result %d lacks %s: %.300s", i, want, results[i].Text)
						}
					}
					match := handle.FindStringSubmatch(results[4].Text)
					if results[3].Images != 1 || match == nil || !json.Valid([]byte(results[4].Text)) {
						t.Fatalf("%d images, and the rows as %.300s", results[3].Images, results[4].Text)
					}

					_, results = converseWith(t, p, a, fake.Call{Tool: "read_result", Arguments: `{"handle":` + match[1] + `,"start":19999}`})
					if !strings.Contains(results[0].Text, `["row 19999"]`) {
						t.Errorf("read_result gave %.300s", results[0].Text)
					}
				})
			}
		}
	}
}
