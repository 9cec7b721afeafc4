package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// foreignCalls are for the application. Each has the result that it gives, and a part of the message that carries it.
var foreignCalls = []struct {
	p                         *provider.Provider
	response, name, arguments string
	result                    any
	want                      string
}{
	{
		provider.OpenAIResponses, `[{"type":"function_call","call_id":"c","namespace":"crm","name":"f","arguments":"{}"}]`, "crm.f", "{}",
		"ok", `{"type":"function_call_output","call_id":"c","name":"f","namespace":"crm","output":"ok"}`,
	},
	{
		provider.OpenAIResponses, `[{"type":"custom_tool_call","call_id":"c","name":"f","input":"{}","caller":{"type":"direct"}}]`,
		"native.f", `"{}"`,
		"ok", `{"type":"custom_tool_call_output","call_id":"c","output":"ok","caller":{"type":"direct"}}`,
	},
	{
		provider.OpenAIResponses,
		`[{"type":"shell_call","call_id":"c","status":"in_progress","action":{"commands":["ls"],"max_output_length":9}}]`,
		"shell_call", `["ls"]`,
		"a.txt", `{"type":"shell_call_output","call_id":"c","max_output_length":9,"output":[{"stdout":"a.txt","stderr":""`,
	},
	{
		provider.OpenAIResponses, `[{"type":"shell_call","call_id":"c"}]`, "shell_call", "",
		[]map[string]string{{"stderr": "no"}}, `"output":[{"stderr":"no"}]}`,
	},
	{
		provider.OpenAIResponses, `[{"type":"local_shell_call","call_id":"c"}]`, "local_shell_call", "",
		"ok", `{"type":"local_shell_call_output","id":"c","output":"ok"}`,
	},
	{
		provider.OpenAIResponses, `[{"type":"apply_patch_call","call_id":"c","operation":{"path":"a.go"}}]`, "apply_patch_call", "a.go",
		"ok", `{"type":"apply_patch_call_output","call_id":"c","status":"completed","output":"ok"}`,
	},
	{
		provider.OpenAIResponses, `[{"type":"computer_call","call_id":"c","action":{"type":"screenshot"}}]`, "computer_call", "screenshot",
		runtime.File{MediaType: "image/gif", Data: []byte("GIF89a\x01\x00\x01\x00\x00\x00\x00")},
		`{"type":"computer_call_output","call_id":"c","output":{"type":"computer_screenshot","image_url":"data:image/gif;`,
	},
	{
		provider.OpenAIResponses, `[{"type":"mcp_approval_request","id":"c","name":"f","arguments":"{}","server_label":"crm"}]`,
		"mcp_approval_request", "crm",
		true, `{"type":"mcp_approval_response","approval_request_id":"c","approve":true}`,
	},
	{
		provider.OpenAIResponses, `[{"type":"tool_search_call","call_id":"c","execution":"client","arguments":{"q":"x"}}]`, "tool_search_call", `"q"`,
		[]int{}, `{"type":"tool_search_output","call_id":"c","execution":"client","tools":[]}`,
	},
	{provider.OpenAIResponses, `[{"type":"later_call","call_id":"c"}]`, "later_call", "", "ok", `{"type":"later_call_output","call_id":"c"`},
	{
		provider.OpenAI, `{"role":"assistant","tool_calls":[{"id":"c","type":"custom","custom":{"name":"python","input":"print(1)"}}]}`,
		"python", `"print(1)"`,
		"1", `{"role":"tool","tool_call_id":"c","content":"1"}`,
	},
	{
		provider.Anthropic, `{"role":"assistant","content":[{"type":"tool_use","id":"c","toolset_name":"browser","name":"f","input":{}}]}`,
		"browser.f", "{}",
		"ok", `{"type":"tool_result","tool_use_id":"c","toolset_name":"browser","content":`,
	},
}

func TestForeignCallsAreLeftToTheApplication(t *testing.T) {
	for _, c := range foreignCalls {
		reg, runs := counting(t)
		turn, err := c.p.Turn(t.Context(), reg, []byte(c.response))
		check(t, err)
		checkHistory(t, c.p, turn)
		if history := fmt.Sprintf("%s", turn.Messages); turn.Done || strings.Contains(history, `"approve":true`) {
			t.Errorf("done %v with the history %s", turn.Done, history)
		}

		calls, err := c.p.Calls(t.Context(), reg, []byte(c.response))
		check(t, err)
		if len(calls) != 1 || calls[0].ID != "c" || calls[0].Name != c.name || !strings.Contains(string(calls[0].Arguments), c.arguments) {
			t.Fatalf("%s gives %+v", c.response, calls)
		}
		if reg.CallAll(t.Context(), calls)[0].Err == nil || runs.Load() != 0 {
			t.Errorf("the registry ran %s", c.response)
		}
		result, err := runtime.NewResult(c.result)
		check(t, err)
		if got := c.p.Results(calls, []runtime.Outcome{{Result: result}}); len(got) != 1 || !strings.Contains(string(got[0]), c.want) {
			t.Errorf("\n got %s\nwant %s", got, c.want)
		}
	}
}

func TestCallsThatTheServiceMadeDoNotWait(t *testing.T) {
	turn, err := provider.OpenAIResponses.Turn(t.Context(), exact(t), []byte(`[
		{"type":"web_search_call","id":"w"}, {"type":"mcp_call","id":"m","name":"f","arguments":"{}"},
		{"type":"tool_search_call","call_id":"t","execution":"server"},
		{"type":"shell_call","call_id":"s"}, {"type":"shell_call_output","call_id":"s","output":[]},
		{"type":"message","content":[{"type":"output_text","text":"Hi."}]}]`))
	if err != nil || !turn.Done || len(turn.Messages) != 6 {
		t.Errorf("%+v, %v", turn, err)
	}
}
