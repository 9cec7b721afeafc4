package fake

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
)

var anthropic = service{
	path: "/v1/messages", credential: "Authorization",
	stream: anthropicStreaming, history: "messages",
	tools: anthropicTools, results: anthropicResults,
	search: func(response object, found []string) {
		var references []object
		for _, name := range found {
			references = append(references, object{"type": "tool_reference", "tool_name": name})
		}
		result := object{"type": "tool_search_tool_search_result", "tool_references": references}
		response["content"] = slices.Insert(response["content"].([]object), 1,
			object{"type": "server_tool_use", "id": "srvtoolu_1", "name": "tool_search_tool_bm25", "input": object{"query": "orders"}},
			object{"type": "tool_search_tool_result", "tool_use_id": "srvtoolu_1", "content": result})
	},
	calls: func(ids []string, calls []Call) object {
		content := []object{{"type": "thinking", "thinking": thought, "signature": signature}, {"type": "text", "text": Preamble}}
		for i, call := range calls {
			content = append(content, object{"type": "tool_use", "id": ids[i], "name": call.Tool, "input": json.RawMessage(call.Arguments)})
		}
		return object{"id": "msg_1", "type": "message", "role": "assistant", "stop_reason": "tool_use", "content": content}
	},
	finished: "end_turn", outOfTokens: "max_tokens",
	answer: object{"id": "msg_2", "type": "message", "role": "assistant", "stop_reason": "end_turn",
		"content": []object{{"type": "text", "text": Answer}}},
}

func anthropicTools(request object) (tools []Tool) {
	var hasSearch, hasExamples bool
	for _, entry := range objects(request["tools"]) {
		if entry["type"] == "tool_search_tool_bm25_20251119" {
			require(only(entry, "type name cache_control")["name"] == "tool_search_tool_bm25", "the search tool has a fixed name")
			hasSearch = true
		}
		if entry["type"] == nil {
			only(entry, "name description input_schema strict cache_control defer_loading input_examples")
			tools = append(tools, Tool{
				Name: matching(entry["name"], `^[a-zA-Z0-9_-]{1,128}$`), Description: as[string](entry["description"]),
				Schema: as[object](entry["input_schema"]), Examples: as[[]any](entry["input_examples"]),
				Strict: as[bool](entry["strict"]), Deferred: as[bool](entry["defer_loading"]),
			})
			hasExamples = hasExamples || entry["input_examples"] != nil
		}
		if entry["cache_control"] != nil {
			require(entry["defer_loading"] != true, "a tool cannot have both defer_loading and cache_control")
			markCached(tools, entry["cache_control"], "ephemeral")
		}
	}
	require(hasSearch || !slices.ContainsFunc(tools, isDeferred), "deferred tools need a search tool")
	require(!hasSearch || !hasExamples, "the search tool is not compatible with input_examples")
	return claudeTools(tools)
}

func anthropicResults(request object) []Result {
	loaded := map[any]bool{}
	for _, tool := range objects(request["tools"]) {
		loaded[tool["name"]] = tool["defer_loading"] != true
	}
	var searchID any
	isCall := func(block object) bool {
		switch block["type"] {
		case "thinking":
			require(block["thinking"] == thought && block["signature"] == signature, "a thinking block cannot be modified")
		case "server_tool_use":
			searchID = block["id"]
		case "tool_search_tool_result":
			require(block["tool_use_id"] == searchID, "a search result must follow its server_tool_use")
			for _, reference := range objects(as[object](block["content"])["tool_references"]) {
				loaded[reference["tool_name"]] = true
			}
		case "tool_use":
			require(loaded[block["name"]], "no search has loaded %v", block["name"])
			return true
		}
		return false
	}
	return paired(request, isCall, anthropicResult)
}

func anthropicResult(block object) Result {
	require(block["type"] == "tool_result", "tool_result blocks must come first")
	only(block, "type tool_use_id content is_error")
	r := Result{id: as[string](block["tool_use_id"]), IsError: as[bool](block["is_error"])}
	for _, part := range objects(block["content"]) {
		switch matching(part["type"], `^(text|image|document)$`) {
		case "text":
			r.Text += matching(only(part, "type text")["text"], `\S`)
		case "image":
			source := only(only(part, "type source")["source"], "type media_type data")
			matching(fmt.Sprint(source["type"], " ", source["media_type"], " ", source["data"]),
				`^base64 image/(png|jpeg|gif|webp) `+base64Text)
			r.Images++
		}
	}
	return r
}

var bedrock = service{
	path: "/converse", credential: "Authorization",
	stream: bedrockStreaming, history: "messages",
	tools: func(request object) (tools []Tool) {
		for _, entry := range objects(as[object](request["toolConfig"])["tools"]) {
			if entry["cachePoint"] != nil {
				markCached(tools, only(entry, "cachePoint")["cachePoint"], "default")
				continue
			}
			spec := only(only(entry, "toolSpec")["toolSpec"], "name description inputSchema strict")
			require(spec["description"] != "", "a description cannot be empty")
			tools = append(tools, Tool{
				Name: matching(spec["name"], `^[a-zA-Z0-9_-]{1,64}$`), Description: as[string](spec["description"]),
				Schema: as[object](only(spec["inputSchema"], "json")["json"]), Strict: as[bool](spec["strict"]),
			})
		}
		require(tools != nil, "toolConfig needs a tool")
		return claudeTools(tools)
	},
	results: func(request object) []Result {
		return paired(request, func(block object) bool { return block["toolUse"] != nil }, bedrockResult)
	},
	calls: func(ids []string, calls []Call) object {
		reasoning := object{"reasoningText": object{"text": thought, "signature": signature}}
		content := []object{{"reasoningContent": reasoning}, {"text": Preamble}}
		for i, call := range calls {
			content = append(content, object{"toolUse": object{"toolUseId": ids[i], "name": call.Tool,
				"input": json.RawMessage(call.Arguments)}})
		}
		return object{"stopReason": "tool_use", "output": object{"message": object{"role": "assistant", "content": content}}}
	},
	finished: "end_turn", outOfTokens: "max_tokens",
	answer: object{"stopReason": "end_turn", "output": object{"message": object{"role": "assistant",
		"content": []object{{"text": Answer}}}}},
}

func bedrockResult(block object) Result {
	result := only(only(block, "toolResult")["toolResult"], "toolUseId content") // only some models take a status
	r := Result{id: as[string](result["toolUseId"])}
	for _, part := range objects(result["content"]) {
		require(len(only(part, "text json image document video")) == 1, "a block has one member")
		as[object](part["json"])
		if part["text"] != nil {
			r.Text += matching(part["text"], `\S`)
		}
		if image := only(part["image"], "format source"); image != nil {
			matching(image["format"], `^(png|jpeg|gif|webp)$`)
			matching(as[object](image["source"])["bytes"], `^`+base64Text)
			r.Images++
		}
	}
	return r
}

// paired checks that a message with calls is followed at once by a user message that starts with their results.
func paired(request object, isCall func(block object) bool, read func(block object) Result) (results []Result) {
	waiting := 0
	for i, m := range objects(request["messages"]) {
		require(only(m, "role content")["role"] == []string{"user", "assistant"}[i%2], "roles must alternate")
		blocks := objects(m["content"])
		require(len(blocks) >= waiting, "a call has no result in the next message")
		for _, block := range blocks[:waiting] {
			results = append(results, read(block))
		}
		waiting = 0
		for _, block := range blocks {
			if isCall(block) {
				waiting++
			}
		}
	}
	require(waiting == 0, "a call has no result in the next message")
	return results
}

var (
	claudeKey           = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
	claudeRefusesInText = regexp.MustCompile(`\(\?<?[=!]|\\[1-9bB]|\d{3,}\}`)
)

func claudeTools(tools []Tool) []Tool {
	var strict, optional, unions int
	for _, tool := range tools {
		noRootCombinators(tool.Schema)
		eachSchema(tool.Schema, 1, func(node object, _ int) {
			for key := range as[object](node["properties"]) {
				require(claudeKey.MatchString(key), "property keys should match %s", claudeKey)
			}
			if !tool.Strict {
				return
			}
			claudeStrict(tool.Schema, node)
			optional += len(as[object](node["properties"])) - len(as[[]any](node["required"]))
			if _, isList := node["type"].([]any); isList || node["anyOf"] != nil {
				unions++
			}
		})
		if tool.Strict {
			require(!hasCycle(tool.Schema, tool.Schema, false), "recursive schemas are not supported")
			strict++
		}
	}
	require(strict <= 20 && optional <= 24 && unions <= 16,
		"too complex: %d strict tools, %d optional parameters, %d unions", strict, optional, unions)
	return distinct(tools)
}

func claudeStrict(root, node object) {
	only(node, `type title description default properties required additionalProperties items anyOf enum const $ref $defs
		pattern format minItems`)
	constrained(root, node, "|uri")
	require(node["anyOf"] == nil || node["type"] == nil && node["properties"] == nil, "anyOf cannot stand beside type or properties")
	if node["enum"] != nil {
		as[string](node["type"])
	}
	matching(string(as[json.Number](node["minItems"])), `^[01]?$`)
	require(!claudeRefusesInText.MatchString(as[string](node["pattern"])), "the pattern is not supported")
	for _, value := range append([]any{node["const"]}, as[[]any](node["enum"])...) {
		matching(string(encode(value)), `^[^{[]`)
	}
}
