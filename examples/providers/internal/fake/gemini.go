package fake

import (
	"encoding/json"
	"strings"
)

var gemini = service{
	path: ":generateContent", credential: "X-Goog-Api-Key",
	stream: geminiStreaming, history: "contents",
	tools: func(request object) (tools []Tool) {
		for _, entry := range objects(request["tools"]) {
			for _, f := range objects(entry["functionDeclarations"]) {
				only(f, "name description parametersJsonSchema responseJsonSchema")
				tools = append(tools, Tool{Name: matching(f["name"], `^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$`),
					Description: as[string](f["description"]), Schema: geminiSchema(as[object](f["parametersJsonSchema"]))})
			}
		}
		require(len(tools) <= 512, "at most 512 function declarations")
		return distinct(tools)
	},
	results: geminiResults,
	calls: func(ids []string, calls []Call) object {
		var parts []object
		for i, call := range calls {
			parts = append(parts, object{"functionCall": object{"id": ids[i], "name": call.Tool, "args": json.RawMessage(call.Arguments)}})
		}
		parts[0]["thoughtSignature"] = signature
		return candidate(append([]object{{"text": thought, "thought": true}, {"text": Preamble}}, parts...)...)
	},
	finished: "STOP", outOfTokens: "MAX_TOKENS",
	answer: candidate(object{"text": Answer}),
}

func candidate(parts ...object) object {
	return object{"candidates": []object{{"finishReason": "STOP", "content": object{"role": "model", "parts": parts}}}}
}

func geminiSchema(root object) object {
	eachSchema(root, 1, func(node object, depth int) {
		only(node, `$id $defs $ref $anchor type format title description enum items prefixItems minItems maxItems
			minimum maximum anyOf oneOf properties additionalProperties required propertyOrdering`)
		as[string](node["type"])
		for _, value := range as[[]any](node["enum"]) {
			require(as[string](value) != "", "an enum value cannot be empty")
		}
		if node["$ref"] != nil {
			only(node, "$ref $id $defs $anchor")
			require(!hasCycle(root, node, true), "a cycle of references may pass only through properties that are not required")
		}
		require(depth <= 32, "more than 32 levels")
	})
	return root
}

func geminiResults(request object) (results []Result) {
	var calls []object
	for _, content := range objects(request["contents"]) {
		parts := objects(only(content, "role parts")["parts"])
		require(calls == nil || len(parts) == len(calls), "there must be as many function responses as calls")
		for i, call := range calls {
			f := only(parts[i]["functionResponse"], "id name response parts")
			require(f["name"] == call["name"] && f["response"] != nil, "a function response needs its call's name and a response")
			response := as[object](f["response"])
			r := Result{id: as[string](f["id"]), IsError: response["error"] != nil, Text: as[string](response["error"])}
			if text, isText := response["output"].(string); isText {
				r.Text = text
			} else if !r.IsError {
				r.Text = string(encode(response["output"]))
			}
			for _, part := range objects(f["parts"]) {
				mediaType := matching(as[object](part["inlineData"])["mimeType"], `^(image/(png|jpeg|webp)|application/pdf|text/plain)$`)
				if strings.HasPrefix(mediaType, "image/") {
					r.Images++
				}
			}
			results = append(results, r)
		}
		calls = nil
		for _, part := range parts {
			if part["functionCall"] != nil {
				require(calls != nil || part["thoughtSignature"] == signature, "the function call is missing its thought signature")
				calls = append(calls, as[object](part["functionCall"]))
			}
		}
	}
	require(calls == nil, "a function call has no response")
	return results
}
