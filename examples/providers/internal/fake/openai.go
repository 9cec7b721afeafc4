package fake

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

var chat = service{
	path: "/chat/completions", credential: "Authorization", nullsOptionals: true,
	stream: chatStreaming, history: "messages",
	tools: func(request object) (tools []Tool) {
		require(len(objects(request["tools"])) <= 128, "at most 128 tools")
		for _, entry := range objects(request["tools"]) {
			require(only(entry, "type function")["type"] == "function", "unknown type of tool")
			tools = append(tools, openAITool(only(entry["function"], "name description parameters strict")))
		}
		return distinct(tools)
	},
	results: chatResults,
	calls: func(ids []string, calls []Call) object {
		var list []object
		for i, call := range calls {
			list = append(list, object{"id": ids[i], "type": "function",
				"function": object{"name": call.Tool, "arguments": call.Arguments}})
		}
		return completion("tool_calls", object{"role": "assistant", "content": Preamble, "refusal": nil, "tool_calls": list})
	},
	finished: "stop", outOfTokens: "length",
	answer: completion("stop", object{"role": "assistant", "content": Answer}),
}

func completion(reason string, message object) object {
	return object{"object": "chat.completion", "choices": []object{{"finish_reason": reason, "message": message}}}
}

func chatResults(request object) (results []Result) {
	var waiting []any
	for _, m := range objects(request["messages"]) {
		if m["role"] == "tool" {
			require(slices.Contains(waiting, m["tool_call_id"]), "a tool message must answer a preceding tool call")
			waiting = slices.DeleteFunc(waiting, func(id any) bool { return id == m["tool_call_id"] })
			only(m, "role tool_call_id content")
			results = append(results, Result{id: as[string](m["tool_call_id"]), Text: as[string](m["content"])})
			continue
		}
		require(len(waiting) == 0, "tool calls must be followed by their tool messages")
		require(m["audio"] == nil || as[object](m["audio"])["id"] != "", "audio needs an ID")
		require(m["function_call"] == nil || as[object](m["function_call"])["name"] != "", "function_call needs a name")
		for _, call := range objects(m["tool_calls"]) {
			require(only(call, "id type function")["type"] == "function", "unknown type of call")
			waiting = append(waiting, call["id"])
		}
		parts, _ := m["content"].([]any)
		var about string // the text before an image says whose it is
		for _, part := range objects(parts) {
			if only(part, "type text image_url file")["type"] == "text" {
				about = as[string](part["text"])
			} else if part["type"] == "image_url" {
				matching(as[object](part["image_url"])["url"], imageURL)
				for i := range results {
					results[i].Images += strings.Count(about, results[i].id)
				}
			}
		}
	}
	require(len(waiting) == 0, "tool calls must be followed by their tool messages")
	return results
}

const imageURL = `^data:image/(png|jpeg|gif|webp);base64,` + base64Text

var responses = service{
	path: "/responses", credential: "Authorization", nullsOptionals: true,
	stream: responsesStreaming, history: "input",
	tools: func(request object) (tools []Tool) {
		hasSearch := false
		for _, entry := range objects(request["tools"]) {
			hasSearch = hasSearch || entry["type"] == "tool_search"
			if entry["type"] == "function" {
				require(entry["strict"] != nil, "strict is required")
				tools = append(tools, openAITool(only(entry, "type name description parameters strict output_schema defer_loading")))
			}
		}
		require(hasSearch == slices.ContainsFunc(tools, isDeferred), "tool_search and deferred tools need one another")
		return distinct(tools)
	},
	results: responsesResults,
	search: func(response object, found []string) {
		output := response["output"].([]object)
		var tools []object
		for _, item := range output {
			if slices.Contains(found, as[string](item["name"])) {
				item["namespace"] = item["name"]
				tools = append(tools, object{"type": "function", "name": item["name"], "defer_loading": true})
			}
		}
		call := object{"type": "tool_search_call", "id": "tsc_1", "arguments": object{"paths": found}}
		result := object{"type": "tool_search_output", "id": "tso_1", "tools": tools}
		for _, item := range []object{call, result} {
			maps.Copy(item, object{"call_id": nil, "execution": "server", "status": "completed", "created_by": "model"})
		}
		response["output"] = slices.Insert(output, 1, call, result)
	},
	calls: func(ids []string, calls []Call) object {
		output := []object{{"type": "reasoning", "id": "rs_1", "summary": []any{}, "encrypted_content": signature}, outputMessage(Preamble)}
		for i, call := range calls {
			output = append(output, object{"type": "function_call", "id": fmt.Sprint("fc_", i), "call_id": ids[i],
				"name": call.Tool, "arguments": call.Arguments})
		}
		return object{"status": "completed", "output": output}
	},
	finished: "completed", outOfTokens: "incomplete",
	answer: object{"status": "completed", "output": []object{outputMessage(Answer)}},
}

func outputMessage(text string) object {
	return object{"type": "message", "id": "msg_1", "role": "assistant", "content": []object{{"type": "output_text", "text": text}}}
}

func responsesResults(request object) (results []Result) {
	called, reasoned := map[any]bool{}, false
	unloaded, namespaces := map[any]bool{}, map[any]any{}
	for _, tool := range objects(request["tools"]) {
		unloaded[tool["name"]] = tool["defer_loading"] == true
	}
	for _, item := range objects(request["input"]) {
		switch item["type"] {
		case "tool_search_call":
			only(item, "type id call_id execution status arguments")
		case "tool_search_output":
			for _, tool := range objects(only(item, "type id call_id execution status tools")["tools"]) {
				unloaded[tool["name"]] = false
				namespaces[tool["name"]] = tool["name"]
			}
		case "reasoning":
			reasoned = item["encrypted_content"] == signature
		case "function_call":
			require(reasoned, "a function call came without its reasoning item")
			require(!unloaded[item["name"]], "no search has loaded %v", item["name"])
			require(item["namespace"] == namespaces[item["name"]], "missing namespace for the function call %v", item["name"])
			called[item["call_id"]] = true
		case "function_call_output":
			require(called[item["call_id"]], "no function call has the call_id %v", item["call_id"])
			r := Result{id: as[string](only(item, "type call_id output")["call_id"])}
			text, isText := item["output"].(string)
			r.Text = text
			if !isText {
				for _, part := range objects(item["output"]) {
					r.Text += as[string](part["text"])
					if matching(part["type"], `^input_(text|image|file)$`) == "input_image" {
						matching(part["image_url"], imageURL)
						r.Images++
					}
				}
			}
			results = append(results, r)
		}
	}
	require(len(results) == len(called), "a function call has no output")
	return results
}

func openAITool(f object) Tool {
	tool := Tool{
		Name: matching(f["name"], `^[a-zA-Z0-9_-]{1,64}$`), Description: as[string](f["description"]),
		Schema: as[object](f["parameters"]), Strict: as[bool](f["strict"]), Deferred: as[bool](f["defer_loading"]),
	}
	noRootCombinators(tool.Schema)
	var properties, values, characters int
	eachSchema(tool.Schema, 1, func(node object, depth int) {
		require(!hasType(node, "array") || node["items"] != nil, "array schema missing items")
		if !tool.Strict {
			return
		}
		only(node, `type title description properties required additionalProperties items anyOf enum const $ref $defs
			pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems`)
		constrained(tool.Schema, node, "")
		require(node["$ref"] == nil || len(node) == 1, "$ref cannot have other keywords")
		require(depth <= 10 || !hasType(node, "object"), "more than 10 levels")
		keys := as[object](node["properties"])
		require(len(as[[]any](node["required"])) == len(keys), "required must list every property")
		for key := range keys {
			require(slices.Contains(as[[]any](node["required"]), any(key)), "required lacks %s", key)
			properties++
			characters += len([]rune(key))
		}
		enum, length := as[[]any](node["enum"]), 0
		for _, value := range append([]any{node["const"]}, enum...) {
			if text, ok := value.(string); ok {
				length += len([]rune(matching(text, `^[^"\n]*$`)))
			}
		}
		require(len(enum) <= 250 || length <= 15_000, "a long enum has more than 15,000 characters")
		values, characters = values+len(enum), characters+length
	})
	require(properties <= 5000 && values <= 1000 && characters <= 120_000, "the schema is too large")
	return tool
}
