package provider_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime/provider"
)

// decoded reads JSON with the standard library, which shares no code with the readers under test.
func decoded(text []byte) (v any, err error) {
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	err = decoder.Decode(&v)
	return v, err
}

// at follows keys, and gives nil where one is missing.
func at(v any, keys ...string) any {
	for _, key := range keys {
		object, _ := v.(map[string]any)
		v = object[key]
	}
	return v
}

func items(v any) []any {
	list, _ := v.([]any)
	return list
}

// A sentCall is a call as the history has it. arguments is nil for one that takes no JSON.
type sentCall struct {
	id        string
	arguments any
}

// callsIn returns the calls in one of the model's messages.
func callsIn(p *provider.Provider, message any) (calls []sentCall) {
	add := func(id, arguments any) {
		text, _ := id.(string)
		calls = append(calls, sentCall{text, arguments})
	}
	if p == provider.OpenAIResponses && at(message, "type") == "function_call" {
		add(at(message, "call_id"), at(message, "arguments"))
	}
	for _, item := range items(at(message, "tool_calls")) {
		if p == provider.OpenAI || p == provider.Ollama {
			add(at(item, "id"), nil)
			if at(item, "type") == "function" {
				calls[len(calls)-1].arguments = at(item, "function", "arguments")
			}
		}
	}
	for _, item := range items(at(message, "content")) {
		if p == provider.Anthropic && at(item, "type") == "tool_use" {
			add(at(item, "id"), at(item, "input"))
		}
		if p == provider.Bedrock && at(item, "toolUse") != nil && at(item, "toolUse", "type") != "server_tool_use" {
			add(at(item, "toolUse", "toolUseId"), at(item, "toolUse", "input"))
		}
	}
	for _, item := range items(at(message, "parts")) {
		if p == provider.Gemini && at(item, "functionCall") != nil {
			add(at(item, "functionCall", "id"), nil)
		}
	}
	return calls
}

// checkHistory checks that a turn's messages are JSON, and that each call in them has
// an ID of its own, an object for arguments, and a result.
func checkHistory(t *testing.T, p *provider.Provider, turn provider.Turn) {
	t.Helper()
	needsID := p != provider.Gemini && p != provider.Ollama
	waiting := map[string]bool{}
	for _, call := range turn.Calls {
		if waiting[call.ID] || call.ID == "" && needsID {
			t.Fatalf("%s: the ID %q is empty or repeated in %s", p.Name(), call.ID, turn.Messages)
		}
		waiting[call.ID] = call.ID != ""
	}
	var sent []sentCall
	for _, text := range turn.Messages {
		message, err := decoded(text)
		if err != nil || !json.Valid(text) {
			t.Fatalf("%s: %v in %s", p.Name(), err, text)
		}
		sent = append(sent, callsIn(p, message)...)
	}
	if p == provider.OpenAIResponses { // which also has native calls, and calls that came with their output
		sent = slices.DeleteFunc(sent, func(c sentCall) bool { return c.id != "" && !waiting[c.id] })
	} else if len(sent) != len(turn.Calls) {
		t.Fatalf("%s: %d calls, and %d in the history %s", p.Name(), len(turn.Calls), len(sent), turn.Messages)
	}
	for _, call := range sent {
		if (call.id != "" || needsID) && !waiting[call.id] {
			t.Fatalf("%s: %q has no result of its own in %s", p.Name(), call.id, turn.Messages)
		}
		delete(waiting, call.id)
		if text, quoted := call.arguments.(string); quoted {
			call.arguments, _ = decoded([]byte(text))
			if !json.Valid([]byte(text)) {
				t.Fatalf("%s: the arguments are not JSON in %s", p.Name(), turn.Messages)
			}
		}
		if _, isObject := call.arguments.(map[string]any); !isObject && call.arguments != nil {
			t.Fatalf("%s: the arguments are no object in %s", p.Name(), turn.Messages)
		}
	}
}

func TestRepeatedAndEmptyIDsAreReplaced(t *testing.T) {
	for _, p := range provider.All() {
		for _, id := range []string{"same", ""} {
			reg, runs := counting(t)
			body := string(response(p, call{"f", `{"n":12345678901234567891}`}, call{"f", "{}"}, call{"f", "{}"}))
			body = strings.NewReplacer("c0", id, "c1", id).Replace(body)
			turn, err := p.Turn(t.Context(), reg, []byte(body))
			check(t, err)
			checkHistory(t, p, turn)
			history := fmt.Sprintf("%s", turn.Messages)
			if runs.Load() != 3 || turn.Calls[2].ID != "c2" || !strings.Contains(history, "12345678901234567891") {
				t.Errorf("%s: %d runs, %s", p.Name(), runs.Load(), history)
			}
			for _, c := range turn.Calls {
				if c.ID != "" && strings.Count(history, `"`+c.ID+`"`) != 2 {
					t.Errorf("%s: %s is not in one call and one result: %s", p.Name(), c.ID, history)
				}
			}
		}
	}
}

func TestWhatAServiceRefusesDoesNotGoBack(t *testing.T) {
	for _, c := range []struct {
		p              *provider.Provider
		response, want string // want is the first message
	}{
		{
			provider.OpenAI, `{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"functions.f","arguments":"{\"a\":"}}]}`,
			`{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"functions_f","arguments":"{}"}}]}`,
		},
		{provider.OpenAI, `{"role":"assistant","tool_calls":[],"content":"Hi."}`, `{"role":"assistant","content":"Hi."}`},
		{provider.OpenAI, `{"role":"assistant","content":null}`, ``},
		{provider.OpenAI, `{"role":"assistant","x":1,"x":2,"tool_calls":[],"content":"Hi."}`, `{"role":"assistant","x":1,"x":2,"content":"Hi."}`},
		{
			provider.OpenAIResponses, `[{"type":"function_call","call_id":"c","name":"f","arguments":""}]`,
			`{"type":"function_call","call_id":"c","name":"f","arguments":"{}"}`,
		},
		{provider.OpenAIResponses, `[{"type":"reasoning","id":"r"}]`, ``},
		{
			provider.Anthropic, `{"role":"assistant","content":[{"type":"text","text":" "},{"type":"tool_use","id":"c","name":"f"}]}`,
			`{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"f","input":{}}]}`,
		},
		{
			provider.Bedrock, `{"role":"assistant","content":[{"text":""},{"toolUse":{"toolUseId":"c","name":"","input":"{"}}]}`,
			`{"role":"assistant","content":[{"toolUse":{"toolUseId":"c","name":"unnamed","input":{}}}]}`,
		},
		{provider.Bedrock, `{"role":"assistant","content":[]}`, ``},
		{
			provider.Gemini, `{"role":"model","parts":[{"text":""},{},{"text":"","thoughtSignature":"c2ln"}]}`,
			`{"role":"model","parts":[{"text":"","thoughtSignature":"c2ln"}]}`,
		},
		{
			provider.Gemini, `{"role":"model","parts":[{"thoughtSignature":"c2ln","functionCall":{"name":"f","willContinue":true}}]}`,
			`{"role":"model","parts":[{"thoughtSignature":"c2ln","functionCall":{"name":"f"}}]}`,
		},
	} {
		reg, _ := counting(t)
		turn, err := c.p.Turn(t.Context(), reg, []byte(c.response))
		check(t, err)
		if got := string(append(turn.Messages, nil)[0]); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.p.Name(), got, c.want)
		}
	}
}

// The message is what json.Marshal makes of openai-go's accumulator, after a stream whose one call had index 1 and no type.
func TestAnSDKsZeroValuesAreLeftOut(t *testing.T) {
	const (
		blanks = `"refusal":"","audio":{"id":"","data":"","expires_at":0,"transcript":""},"function_call":{"arguments":"","name":""}`
		custom = `"type":"","custom":{"input":"","name":""}`
	)
	for calls, want := range map[string]string{
		`null`: `{"role":"assistant","content":"Hi."}`,
		`[{"id":"","function":{"arguments":"","name":""},` + custom + `},{"id":"c","function":{"arguments":"{}","name":"f"},` + custom + `}]`: `{"role":"assistant","content":"Hi.",` +
			`"tool_calls":[{"id":"c","function":{"arguments":"{}","name":"f"},"type":"function"}]}`,
	} {
		reg, runs := counting(t)
		message := `{"role":"assistant","content":"Hi.",` + blanks + `,"tool_calls":` + calls + `}`
		turn, err := provider.OpenAI.Turn(t.Context(), reg, []byte(message))
		check(t, err)
		if string(turn.Messages[0]) != want || turn.Done != (calls == "null") || int(runs.Load()) != len(turn.Calls) {
			t.Errorf("got %s after %d runs", turn.Messages, runs.Load())
		}
	}
}
