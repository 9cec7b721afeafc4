package fake

import "encoding/json"

// The real server drops a keyword that it does not know. This one refuses it, so that the loss shows.
var ollama = service{
	path: "/api/chat", stream: ollamaStreaming, history: "messages",
	tools: func(request object) (tools []Tool) {
		for _, entry := range objects(request["tools"]) {
			f := only(entry["function"], "name description parameters")
			root := only(f["parameters"], "type properties required items $defs")
			for _, property := range as[object](root["properties"]) {
				eachSchema(as[object](property), 1, func(node object, _ int) {
					only(node, "type description enum anyOf items properties required")
				})
			}
			tools = append(tools, Tool{Name: as[string](f["name"]), Description: as[string](f["description"]), Schema: root})
		}
		return distinct(tools)
	},
	results: func(request object) (results []Result) {
		for _, m := range objects(request["messages"]) {
			if m["role"] == "tool" {
				only(m, "role content images tool_name tool_call_id")
				results = append(results, Result{id: as[string](m["tool_call_id"]), Text: as[string](m["content"]),
					Images: len(as[[]any](m["images"]))})
			}
		}
		return results
	},
	calls: func(ids []string, calls []Call) object {
		var list []object
		for i, call := range calls {
			list = append(list, object{"id": ids[i], "function": object{"index": i, "name": call.Tool,
				"arguments": json.RawMessage(call.Arguments)}})
		}
		message := object{"role": "assistant", "thinking": thought, "content": Preamble, "tool_calls": list}
		return object{"done": true, "done_reason": "stop", "message": message}
	},
	finished: "stop", outOfTokens: "length",
	answer: object{"done": true, "done_reason": "stop", "message": object{"role": "assistant", "content": Answer}},
}
