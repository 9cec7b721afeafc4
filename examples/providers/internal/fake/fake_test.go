package fake

import (
	"fmt"
	"strings"
	"testing"
)

// The fakes show nothing unless they refuse.
func TestSchemasThatAreRefused(t *testing.T) {
	requests := map[string]string{
		"openai":    `{"tools":[{"type":"function","function":{"name":"f","strict":true,"parameters":%s}}]}`,
		"anthropic": `{"tools":[{"name":"f","strict":true,"input_schema":%s}]}`,
		"bedrock":   `{"toolConfig":{"tools":[{"toolSpec":{"name":"f","strict":true,"inputSchema":{"json":%s}}}]}}`,
		"gemini":    `{"tools":[{"functionDeclarations":[{"name":"f","parametersJsonSchema":%s}]}]}`,
		"ollama":    `{"tools":[{"function":{"name":"f","parameters":%s}}]}`,
	}
	const loop = `,"$defs":{"n":{"type":"object","properties":{"n":{"$ref":"#/$defs/n"}},"required":["n"],"additionalProperties":false}}`
	for _, c := range []struct{ property, defs, refusedBy string }{
		{`{"type":"string"}`, "", ""},
		{`{"type":"string","minLength":1}`, "", "openai anthropic bedrock gemini ollama"},
		{`{"type":"integer","minimum":1}`, "", "anthropic bedrock ollama"},
		{`{"type":"integer","enum":[1]}`, "", "gemini"},
		{`{"type":["string","null"]}`, "", "gemini"},
		{`{"type":["string","null"],"enum":["a",null]}`, "", "anthropic bedrock gemini"},
		{`{"type":"string","format":"uri"}`, "", "openai ollama"},
		{`{"type":"object","additionalProperties":{"type":"string"}}`, "", "openai anthropic bedrock ollama"},
		{`{"type":"object","properties":{"b":{"type":"string"}},"additionalProperties":false}`, "", "openai ollama"},
		{`{"type":"object","properties":{"ñ":{"type":"string"}},"required":["ñ"],"additionalProperties":false}`, "", "anthropic bedrock ollama"},
		{`{}`, "", "openai anthropic bedrock"},
		{`{"$ref":"#/$defs/n"}`, loop, "anthropic bedrock gemini ollama"},
	} {
		for name, request := range requests {
			rest := c.defs
			if name != "ollama" {
				rest += `,"additionalProperties":false`
			}
			body := fmt.Appendf(nil, request, `{"type":"object","properties":{"a":`+c.property+`},"required":["a"]`+rest+`}`)
			err := refusals(func() { services[name].tools(as[object](decode(body))) })
			if want := strings.Contains(c.refusedBy, name); (err != nil) != want {
				t.Errorf("%s with %s: got %v, want refused: %v", name, c.property, err, want)
			}
		}
	}
}

func TestConversationsThatAreRefused(t *testing.T) {
	for name, body := range map[string]string{
		"openai":           `{"messages":[{"role":"assistant","tool_calls":[{"id":"a"}]},{"role":"user","content":"x"},{"role":"tool","tool_call_id":"a"}]}`,
		"openai-responses": `{"input":[{"type":"reasoning","encrypted_content":"c2lnbmVk"},{"type":"function_call","id":"a","call_id":"b"},{"type":"function_call_output","call_id":"a"}]}`,
		"anthropic":        `{"messages":[{"role":"user"},{"role":"assistant","content":[{"type":"tool_use"}]},{"role":"user","content":[{"type":"text"},{"type":"tool_result"}]}]}`,
		"bedrock":          `{"messages":[{"role":"user"},{"role":"assistant","content":[{"toolUse":{}}]},{"role":"user","content":[{"toolResult":{"content":[{"json":1}]}}]}]}`,
		"gemini":           `{"contents":[{"parts":[{"functionCall":{"name":"f"}}]},{"parts":[{"functionResponse":{"name":"f","response":{}}}]}]}`,
	} {
		if refusals(func() { services[name].results(as[object](decode([]byte(body)))) }) == nil {
			t.Errorf("%s took %s", name, body)
		}
	}
}

func TestDeferredToolsThatAreRefused(t *testing.T) {
	const (
		schema   = `{"type":"object","properties":{}}`
		claude   = `{"name":"f","input_schema":` + schema + `,"defer_loading":true`
		search   = `{"type":"tool_search_tool_bm25_20251119","name":"tool_search_tool_bm25"}`
		function = `{"type":"function","name":"f","parameters":` + schema + `,"strict":false,"defer_loading":true}`
		input    = `{"tools":[` + function + `,{"type":"tool_search"}],"input":[{"type":"reasoning","encrypted_content":"c2lnbmVk"},`
	)
	for _, c := range []struct{ name, body, want string }{
		{"anthropic", `{"tools":[` + claude + `}]}`, "need a search tool"},
		{"anthropic", `{"tools":[` + claude + `,"cache_control":{"type":"ephemeral"}},` + search + `]}`, "cannot have both"},
		{"anthropic", `{"tools":[` + claude + `,"input_examples":[{}]},` + search + `]}`, "not compatible"},
		{"anthropic", `{"tools":[` + claude + `},` + search + `],"messages":[{"role":"user","content":[{"type":"tool_use","name":"f"}]}]}`, "no search has loaded"},
		{"bedrock", `{"toolConfig":{"tools":[{"cachePoint":{"type":"default","ttl":"2m"}}]}}`, "2m"},
		{"openai-responses", `{"tools":[{"type":"tool_search"}]}`, "need one another"},
		{"openai-responses", input + `{"type":"tool_search_call","created_by":"model"}]}`, "created_by"},
		{"openai-responses", input + `{"type":"tool_search_output","tools":[{"name":"f"}]},{"type":"function_call","name":"f"}]}`, "missing namespace"},
	} {
		err := refusals(func() {
			request := as[object](decode([]byte(c.body)))
			services[c.name].tools(request)
			services[c.name].results(request)
		})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got %v, want %q", c.name, c.body, err, c.want)
		}
	}
}
