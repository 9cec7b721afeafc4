package provider_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/provider"
)

func withExamples(tool runtime.Tool, examples ...string) runtime.Tool {
	for _, example := range examples {
		tool.Examples = append(tool.Examples, json.RawMessage(example))
	}
	return tool
}

// outline returns each tool of a list as its name or type, with its marks for deferred loading and caching.
func outline(l provider.List) string {
	var tools []string
	for _, tool := range jsontree.MustParse(string(l.JSON)).Items {
		text := tool.At("/toolSpec/name").Str() + tool.Get("name").Str()
		if text == "" {
			text = tool.Get("type").Str()
		}
		if tool.Get("defer_loading").IsTrue() {
			text += ":deferred"
		}
		tools = append(tools, text+tool.Get("cache_control").String()+tool.Get("cachePoint").String())
	}
	return strings.Join(tools, " ")
}

func TestDeferredLoadingAndCacheMarks(t *testing.T) {
	type options = []provider.Option
	native := func(p *provider.Provider, definition string) *runtime.Registry {
		return exact(t, echo("a", ""), runtime.NewNativeTool(p.Name(), "own", []byte(definition)))
	}
	two := exact(t, echo("a", ""), echo("b", ""))
	paged, err := paging.Registry(two, nil)
	check(t, err)
	const mark = `{"type":"ephemeral"}`
	deferred, cached := provider.Deferred(), provider.PromptCache(0)
	for _, c := range []struct {
		p    *provider.Provider
		reg  *runtime.Registry
		opts options
		want string
	}{
		{provider.Anthropic, two, options{deferred}, "a:deferred b:deferred tool_search_tool_bm25"},
		{provider.OpenAIResponses, two, options{provider.Deferred("a", "later")}, "a b:deferred tool_search"},
		{provider.OpenAIResponses, two, options{provider.Deferred("a"), provider.Deferred("b")}, "a b"},
		{provider.OpenAIResponses, paged, options{deferred}, "a:deferred b:deferred read_result tool_search"},
		{provider.Anthropic, exact(t), options{deferred, cached}, ""},
		{
			provider.Anthropic, native(provider.Anthropic, `{"type":"tool_search_tool_regex_20251119","name":"tool_search_tool_regex"}`),
			options{deferred}, "a:deferred tool_search_tool_regex",
		},
		{provider.Anthropic, two, options{cached}, "a b" + mark},
		{provider.Anthropic, two, options{provider.PromptCache(time.Hour)}, `a b{"type":"ephemeral","ttl":"1h"}`},
		{provider.Anthropic, two, options{deferred, cached}, "a:deferred b:deferred tool_search_tool_bm25" + mark},
		{provider.Anthropic, native(provider.Anthropic, `{ "name": "bash" } `), options{cached}, "a bash" + mark},
		{provider.Anthropic, native(provider.Anthropic, `{"name":"bash","defer_loading":true}`), options{cached}, "a" + mark + " bash:deferred"},
		{provider.Anthropic, native(provider.Anthropic, `{"name":"bash","cache_control":{"ttl":"1h"}}`), options{cached}, `a bash{"ttl":"1h"}`},
		{provider.Bedrock, two, options{cached}, `a b {"type":"default"}`},
		{provider.Bedrock, two, options{provider.PromptCache(5 * time.Minute)}, `a b {"type":"default","ttl":"5m"}`},
		{provider.Bedrock, exact(t), options{cached}, ""},
		{provider.OpenAIResponses, two, options{cached}, "a b"},
	} {
		before := list(t, c.p, c.reg)
		if got := outline(list(t, c.p, c.reg, c.opts...)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.p.Name(), got, c.want)
		}
		if after := list(t, c.p, c.reg); !bytes.Equal(before.JSON, after.JSON) {
			t.Errorf("%s: the options changed a later list to %s", c.p.Name(), after.JSON)
		}
	}
}

func TestOptionsThatCannotBeMet(t *testing.T) {
	reg := exact(t, echo("a", ""))
	for _, p := range []*provider.Provider{provider.OpenAI, provider.Gemini, provider.Bedrock, provider.Ollama} {
		if _, err := p.Tools(t.Context(), reg, provider.Deferred()); err == nil || !strings.Contains(err.Error(), "toolsearch.Registry") {
			t.Errorf("%s: got %v", p.Name(), err)
		}
	}
	if _, err := provider.Anthropic.Export(nil, provider.PromptCache(time.Minute)); err == nil || !strings.Contains(err.Error(), "got 1m0s") {
		t.Errorf("got %v", err)
	}
	bad := []runtime.Definition{{Name: "f", Examples: []json.RawMessage{[]byte("{")}}}
	if _, err := provider.OpenAI.Export(bad); err == nil || !strings.Contains(err.Error(), "example 1 is not JSON") {
		t.Errorf("got %v", err)
	}
}

func TestATurnThatSearched(t *testing.T) {
	const (
		search = `{"type":"tool_search_call","id":"s","call_id":null,"execution":"server","status":"completed","arguments":{"paths":["f"]}`
		found  = `{"type":"tool_search_output","id":"o","call_id":null,"execution":"server","status":"completed","tools":[{"name":"f"}]`
		made   = `,"created_by":"model"}`
		call   = `{"type":"function_call","call_id":"c","name":"f","namespace":"f","arguments":"{\"p0\":null}"}`
	)
	p, reg := provider.OpenAIResponses, exact(t, echo("f", object(1, `{"type":"string"}`, false)))
	turn, err := p.Turn(t.Context(), reg, []byte(`{"status":"completed","output":[`+search+made+","+found+made+","+call+`]}`))
	check(t, err)
	want := []string{search + "}", found + "}", call, `{"type":"function_call_output","call_id":"c","output":"{}"}`}
	if got := fmt.Sprintf("%s", turn.Messages); got != fmt.Sprint(want) {
		t.Errorf("\n got %s\nwant %s", got, want)
	}

	turn, err = p.Turn(t.Context(), reg, []byte(`{"status":"completed","output":[`+search+"},"+found+`}]}`))
	if err != nil || turn.Stop != provider.Paused || len(turn.Messages) != 2 {
		t.Errorf("a search with no call or answer after it: %+v, %v", turn, err)
	}
}

func TestExamples(t *testing.T) {
	const input = `{"type":"object","properties":{"n":{"type":"integer"},"año":{"type":"integer"}}}`
	reg := exact(t, withExamples(echo("f", input), `{ "n": 1 }`, `{"año":2}`, `{"n":9007199254740993}`))
	const all = "Does it.\n\nExample arguments:\n" + `{"n":1}` + "\n" + `{"año":2}` + "\n" + `{"n":9007199254740993}`
	quoted := jsontree.NewString(all).String()
	for _, p := range provider.All() {
		if got := string(list(t, p, reg).JSON); p != provider.Anthropic && !strings.Contains(got, `"description":`+quoted) {
			t.Errorf("%s: %s", p.Name(), got)
		}
	}

	// Strict mode renames año and closes the object, so the second example no longer fits.
	tool := jsontree.MustParse(string(list(t, provider.Anthropic, reg).JSON)).Items[0]
	if tool.Get("input_examples").String() != `[{"n":1}]` || tool.Get("description").Str() != strings.Replace(all, `{"n":1}`+"\n", "", 1) {
		t.Errorf("got %s", tool)
	}
	tool = jsontree.MustParse(string(list(t, provider.Anthropic, reg, provider.Deferred("f")).JSON)).Items[0]
	if tool.Get("input_examples") != nil || tool.Get("description").Str() != all {
		t.Errorf("with deferred loading: %s", tool)
	}
}

func TestAChangedExampleIsListed(t *testing.T) {
	for _, example := range []string{`{"a":1}`, `{"a":2}`, `{"a":1}`} {
		l, err := provider.Gemini.Export([]runtime.Definition{{Name: "f", Examples: []json.RawMessage{[]byte(example)}}})
		check(t, err)
		if got := jsontree.MustParse(string(l.JSON)).At("/0/functionDeclarations/0/description").Str(); got != "Example arguments:\n"+example {
			t.Errorf("got %q for %s", got, example)
		}
	}
}

func TestAnExampleThatAHookRulesOutIsNotSent(t *testing.T) {
	tool := withExamples(echo("f", object(1, `{"type":"integer"}`, true)), `{"p0":1}`, `{"p0":9}`)
	reg := exact(t, tool.WithOverride(func(_ context.Context, s *runtime.Spec) error {
		s.Param("p0").Maximum(4)
		return nil
	}))
	if got := string(list(t, provider.Anthropic, reg).JSON); !strings.Contains(got, `"input_examples":[{"p0":1}]`) || strings.Contains(got, "9") {
		t.Errorf("got %s", got)
	}
}
