package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime/provider"
)

// A workload is a turn with some calls of one tool.
type workload struct {
	name, tool string
	calls      int
	// arguments leave out the optionals, and strictArguments, if set, have a null for each, as OpenAI's strict mode requires.
	arguments, strictArguments string
}

func workloads() []workload {
	const line = "\tif err := run(\"step\", 42); err != nil {\n\t\treturn fmt.Errorf(\"running the step: %w\", err)\n\t}\n"
	source := strings.Repeat(line, 64<<10/len(line))
	return []workload{
		{name: "small", tool: "search", calls: 1, arguments: `{"query":"go tools","limit":5,"exact":false}`},
		order("medium", 1, 3),
		order("large", 1, 500),
		{name: "text", tool: "write_file", calls: 1, arguments: `{"path":"main.go","content":` + quote(source) + `}`},
		order("8 medium calls", 8, 3),
	}
}

func order(name string, calls, items int) workload {
	lines := make([]string, items)
	for i := range lines {
		gift := "null"
		if i%4 == 0 {
			gift = "true"
		}
		lines[i] = fmt.Sprintf(`{"sku":"SKU-%05d","quantity":%d,"unit_price":%d.25,"gift":%s}`, i*37, 1+i%9, 3+i%50, gift)
	}
	rest := `"ship_to":{"street":"12 Harbour Road","city":"Brest","country":"FR"},"items":[` + strings.Join(lines, ",") + `]}`
	return workload{
		name: name, tool: "place_order", calls: calls,
		arguments:       `{"customer":"Café du Port",` + strings.ReplaceAll(rest, `,"gift":null`, ""),
		strictArguments: `{"customer":"Café du Port","note":null,"limit":null,` + rest,
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always marshals
	return string(quoted)
}

// A wire is a service's response with the fields that it usually has. CALLS stands for
// the calls. In a call, ID and NAME are its own, and its arguments are an OBJECT or a STRING.
type wire struct{ response, call string }

var wires = map[*provider.Provider]wire{
	provider.OpenAI: {
		response: `{"id":"chatcmpl-B9MBs8CjcvOU2jLn4n570S5qMJKcT","object":"chat.completion","created":1741569952,"model":"test-model",` +
			`"choices":[{"index":0,"message":{"role":"assistant","content":null,"tool_calls":[CALLS],"refusal":null,"annotations":[]},` +
			`"logprobs":null,"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":82,"completion_tokens":17,"total_tokens":99}}`,
		call: `{"id":ID,"type":"function","function":{"name":NAME,"arguments":STRING}}`,
	},
	provider.OpenAIResponses: {
		response: `{"id":"resp_67ca09c5efe0819096d0511c92b8c890","object":"response","created_at":1741294021,"status":"completed",` +
			`"error":null,"incomplete_details":null,"model":"test-model","output":[CALLS],"parallel_tool_calls":true,` +
			`"usage":{"input_tokens":82,"output_tokens":17,"total_tokens":99}}`,
		call: `{"type":"function_call","id":"fc_67ca09c6bedc8190","call_id":ID,"name":NAME,"arguments":STRING,"status":"completed"}`,
	},
	provider.Anthropic: {
		response: `{"id":"msg_01Aq9w938a90dw8q","type":"message","role":"assistant","model":"test-model","content":[CALLS],` +
			`"stop_reason":"tool_use","stop_sequence":null,"usage":{"input_tokens":82,"output_tokens":17}}`,
		call: `{"type":"tool_use","id":ID,"name":NAME,"input":OBJECT}`,
	},
	provider.Gemini: {
		response: `{"candidates":[{"content":{"parts":[CALLS],"role":"model"},"finishReason":"STOP","index":0}],` +
			`"usageMetadata":{"promptTokenCount":82,"candidatesTokenCount":17,"totalTokenCount":99},` +
			`"modelVersion":"test-model","responseId":"mAitaLmkHPPlz7IPvtfUqQ4"}`,
		call: `{"functionCall":{"id":ID,"name":NAME,"args":OBJECT}}`,
	},
	provider.Bedrock: {
		response: `{"metrics":{"latencyMs":1275},"output":{"message":{"content":[CALLS],"role":"assistant"}},"stopReason":"tool_use",` +
			`"usage":{"inputTokens":82,"outputTokens":17,"totalTokens":99}}`,
		call: `{"toolUse":{"input":OBJECT,"name":NAME,"toolUseId":ID}}`,
	},
	provider.Ollama: {
		response: `{"model":"test-model","created_at":"2025-07-07T20:22:19.184789Z",` +
			`"message":{"role":"assistant","content":"","tool_calls":[CALLS]},"done":true,"done_reason":"stop",` +
			`"total_duration":885095291,"prompt_eval_count":82,"eval_count":17}`,
		call: `{"id":ID,"function":{"index":0,"name":NAME,"arguments":OBJECT}}`,
	},
}

// response returns the body in which p's service makes the workload's calls.
func (w workload) response(p *provider.Provider) []byte {
	text := w.arguments
	if w.strictArguments != "" {
		text = w.strictArguments
	}
	calls := make([]string, w.calls)
	for i := range calls {
		id := quote(fmt.Sprint("call_Ab3dEf6hIj9lMn2pQr5tUv8", i))
		calls[i] = strings.NewReplacer("ID", id, "NAME", quote(w.tool), "OBJECT", w.arguments, "STRING", quote(text)).Replace(wires[p].call)
	}
	return []byte(strings.Replace(wires[p].response, "CALLS", strings.Join(calls, ","), 1))
}
