package toolsearch_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

func search(t *testing.T, reg *runtime.Registry, query string) string {
	t.Helper()
	return string(must(reg.Call(t.Context(), "search_tools", must(json.Marshal(map[string]string{"query": query})))).JSON)
}

func TestRegistryListsTwoToolsAndThePinned(t *testing.T) {
	all := registryOf(tool("a", "A."), tool("b", "B."), tool("secret", "Secret.").WithPrepare(hide))
	reg := must(toolsearch.Registry(all, &toolsearch.Options{Pinned: []string{"b", "later", "secret"}, About: "They cover billing."}))
	must(0, all.Register(tool("later", "Later."), tool("c", "C.")))
	defs := must(reg.Definitions(t.Context()))
	if got := namesOf(defs); !slices.Equal(got, []string{"b", "later", "search_tools", "call_tool"}) {
		t.Fatalf("%q are listed", got)
	}
	if !strings.HasSuffix(defs[2].Description, " They cover billing.") {
		t.Errorf("the description is %q", defs[2].Description)
	}
	must(reg.Call(t.Context(), "b", []byte(`{}`)))

	// A model that calls a found tool directly is told how to, and a hidden tool looks the same.
	for _, name := range []string{"a", "secret"} {
		_, err := reg.Call(t.Context(), name, []byte(`{}`))
		if !errors.Is(err, runtime.ErrUnknownTool) || !strings.Contains(err.Error(), "is run with call_tool") {
			t.Errorf("calling %s gives %v", name, err)
		}
	}
}

func TestRegistryRefuses(t *testing.T) {
	if _, err := toolsearch.Registry(registryOf(tool("call_tool", "Taken.")), nil); err == nil {
		t.Error("a registry with its own call_tool was wrapped")
	}
	if _, err := toolsearch.Registry(registryOf(), &toolsearch.Options{Results: -1}); err == nil {
		t.Error("a negative number of results was taken")
	}
	reg := must(toolsearch.Registry(registryOf(), nil))
	_, err := reg.Call(t.Context(), "search_tools", []byte(`{"query":"`+strings.Repeat("a", 8001)+`"}`))
	if _, ok := errors.AsType[*runtime.ArgumentError](err); !ok {
		t.Errorf("a long query gives %v", err)
	}
	if got := search(t, reg, strings.Repeat("𠀀", 8000)); !strings.HasPrefix(got, `{"tools":[],"hint":`) {
		t.Errorf("the longest query gives %s", got)
	}
}

func TestAnswerHasWhatACallNeeds(t *testing.T) {
	forecast := withSchema("forecast", "Reports the weather.", `{"$schema": "http://json-schema.org/draft-07/schema#", "type": "object",
		"properties": {"city_name": {"title": "City Name", "type": "string"}, "title": {"title": "Heading", "$comment": "Old."}},
		"required": ["city_name"]}`)
	forecast.Title, forecast.OutputSchema = "Forecast", json.RawMessage(`{"type":"object"}`)
	forecast.Examples = []json.RawMessage{json.RawMessage(`{"city_name":"Oslo"}`)}
	reg := must(toolsearch.Registry(registryOf(forecast, tool("rain", "Weather.").WithPrepare(hide)), nil))
	const want = `{"tools":[{"name":"forecast","description":"Reports the weather.","inputSchema":{"type":"object",` +
		`"properties":{"city_name":{"type":"string"},"title":{"title":"Heading"}},"required":["city_name"]},` +
		`"examples":[{"city_name":"Oslo"}]}]}`
	if got := search(t, reg, "weather"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSubsetOfASearchRegistry(t *testing.T) {
	reg := must(toolsearch.Registry(registryOf(tool("rain", "Weather."), tool("snow", "Weather.")), nil)).Subset("rain")
	if got := search(t, reg, "weather"); !strings.Contains(got, "rain") || strings.Contains(got, "snow") {
		t.Errorf("got %s", got)
	}
	if _, err := reg.Call(t.Context(), "call_tool", []byte(`{"name":"snow"}`)); !errors.Is(err, runtime.ErrUnknownTool) {
		t.Errorf("a tool outside the subset gives %v", err)
	}
}

func TestCallToolIsLikeADirectCall(t *testing.T) {
	runs := 0
	count := runtime.NewTool("count", "Counts.", nil, func(context.Context, json.RawMessage) (any, error) {
		runs++
		return runs, nil
	})
	count.Idempotent = runtime.IdempotentShared
	risky := tool("risky", "Needs approval.")
	risky.Confirm = true
	limited := withSchema("limited", "Has a limit.", `{"type":"object","properties":{"n":{"type":"integer","default":1}}}`).
		WithPrepare(func(_ context.Context, spec *runtime.Spec) error {
			spec.Param("n").Maximum(3)
			return nil
		})
	all := registryOf(count, risky, limited, tool("echo", "Echoes."), tool("secret", "Secret.").WithPrepare(hide))
	reg := must(toolsearch.Registry(all, nil))

	for _, c := range []struct{ name, args, want string }{
		{"count", `{}`, "1"},
		{"echo", `{"z":12345678901234567890,"a":[1.50,null],"name":"x"}`, `{"z":12345678901234567890,`},
		{"limited", `{}`, `{"n":1}`},
		{"limited", `{"n":"2"}`, `{"n":2}`},
		{"limited", `{"n":4}`, "/n"},
		{"risky", `{}`, "approv"},
		{"limted", `{}`, `did you mean "limited"?`},
		{"secret", `{}`, "unknown tool"},
		{"secrt", `{}`, "unknown tool"},
	} {
		direct, directErr := all.Call(t.Context(), c.name, []byte(c.args))
		routed, routedErr := reg.Call(t.Context(), "call_tool", fmt.Appendf(nil, `{"name":%q,"arguments":%s}`, c.name, c.args))
		want, got := fmt.Sprint(string(direct.JSON), directErr), fmt.Sprint(string(routed.JSON), routedErr)
		if got != want || !strings.Contains(got, c.want) || strings.Contains(got, `mean "secret"`) {
			t.Errorf("%s(%s) gives %s through call_tool, and %s directly; want %s in both", c.name, c.args, got, want, c.want)
		}
	}
	// Arguments may be left out, and some models send an object as a string.
	for _, args := range []string{`{"name":"count"}`, `{"name":"count","arguments":"{}"}`, `{"name":"count","arguments":null}`} {
		if res, err := reg.Call(t.Context(), "call_tool", []byte(args)); err != nil || !res.Cached {
			t.Errorf("%s gives %+v, %v", args, res, err)
		}
	}
}

func TestOwnRanker(t *testing.T) {
	var shown []string
	errDown := errors.New("the embeddings are down")
	ranker := func(_ context.Context, query string, tools []runtime.Definition, _ int) ([]string, error) {
		if query == "fail" {
			return nil, errDown
		}
		shown = namesOf(tools)
		return []string{"secret", "c", "missing", "c", "a", "b"}, nil
	}
	all := registryOf(tool("a", "A."), tool("b", "B."), tool("c", "C."), tool("secret", "Secret.").WithPrepare(hide))
	reg := must(toolsearch.Registry(all, &toolsearch.Options{Ranker: ranker, Results: 2}))
	var answer struct{ Tools []runtime.Definition }
	must(0, json.Unmarshal([]byte(search(t, reg, "anything")), &answer))
	if got := namesOf(answer.Tools); !slices.Equal(got, []string{"c", "a"}) || !slices.Equal(shown, []string{"a", "b", "c"}) {
		t.Errorf("the ranker was shown %q, and the answer has %q", shown, got)
	}
	if _, err := reg.Call(t.Context(), "search_tools", []byte(`{"query":"fail"}`)); !errors.Is(err, errDown) {
		t.Errorf("got %v", err)
	}
}

func TestSearchAndPagingInEitherOrder(t *testing.T) {
	long := runtime.NewTool("dump", "Dumps the log.", nil, func(context.Context, json.RawMessage) (any, error) {
		return strings.Repeat("one more line\n", 10_000), nil
	})
	all := registryOf(long)
	for _, reg := range []*runtime.Registry{
		must(toolsearch.Registry(must(paging.Registry(all, nil)), nil)),
		must(paging.Registry(must(toolsearch.Registry(all, nil)), nil)),
	} {
		listed := slices.Sorted(slices.Values(namesOf(must(reg.Definitions(t.Context())))))
		if !slices.Equal(listed, []string{"call_tool", "read_result", "search_tools"}) {
			t.Errorf("%q are listed", listed)
		}
		if got := search(t, reg, "log"); !strings.Contains(got, `"name":"dump"`) {
			t.Errorf("the search gives %s", got)
		}
		result := must(reg.Call(t.Context(), "call_tool", []byte(`{"name":"dump"}`))).JSON
		if len(result) > 100_000 || !strings.Contains(string(result), "read_result") {
			t.Errorf("the result has %d bytes, and starts %.200s", len(result), result)
		}
	}
}

func TestAnAnswerNamesTheToolsThatItHasNoRoomFor(t *testing.T) {
	long := "Ships a parcel. " + strings.Repeat("It is long. ", 3000)
	all := registryOf(tool("ship", "Ships a parcel."), tool("freight", long))
	reg := must(toolsearch.Registry(all, nil))
	got := search(t, reg, "ship a parcel")
	if len(got) > 500 || !strings.Contains(got, `"name":"ship"`) || !strings.Contains(got, "no room for freight.") {
		t.Errorf("got %.600s", got)
	}
	if got := search(t, reg, "freight"); !strings.Contains(got, long) {
		t.Errorf("a search by name gives %.200s", got)
	}
}

func TestBlankArgumentsAreNone(t *testing.T) {
	echo := runtime.NewTool("echo", "Echoes.", nil, func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
	exact := runtime.NewRegistry(runtime.Exact())
	must(0, exact.Register(echo))
	repairing, exact := must(toolsearch.Registry(registryOf(echo), nil)), must(toolsearch.Registry(exact, nil))
	for rest, repaired := range map[string]bool{`""`: true, `" \n"`: true, `"x"`: false, `"","more":1`: false, `"","arguments":{"a":1}`: false} {
		call := []byte(`{"name":"echo","arguments":` + rest + `}`)
		if res, err := repairing.Call(t.Context(), "call_tool", call); (string(res.JSON) == "{}") != repaired {
			t.Errorf("%s gives %s, %v", call, res.JSON, err)
		}
		if _, routed := repairing.Destination(t.Context(), runtime.Request{Name: "call_tool", Arguments: call}); (routed.Name == "echo") != repaired {
			t.Errorf("the destination of %s is %s", call, routed.Name)
		}
		if _, err := exact.Call(t.Context(), "call_tool", call); err == nil {
			t.Errorf("an exact registry takes %s", call)
		}
	}
}
