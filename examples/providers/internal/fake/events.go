package fake

import (
	"fmt"
	"maps"
)

// with returns a copy of o that has the changes.
func with(o, changes object) object {
	changed := maps.Clone(o)
	maps.Copy(changed, changes)
	return changed
}

var chatStreaming = streaming{contentType: serverSentEvents, events: func(response object) (events [][]byte) {
	chunk := object{"id": "chatcmpl-1", "object": "chat.completion.chunk", "model": "test-model", "usage": nil}
	send := func(delta object, reason any) {
		events = append(events, dataEvent(with(chunk, object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}}})))
	}
	choice := objects(response["choices"])[0]
	message := as[object](choice["message"])
	send(object{"role": "assistant", "content": "", "refusal": nil}, nil)
	for _, piece := range pieces(message["content"]) {
		send(object{"content": piece}, nil)
	}
	for i, call := range objects(message["tool_calls"]) {
		function := as[object](call["function"])
		send(object{"tool_calls": []object{with(call, object{"index": i, "function": with(function, object{"arguments": ""})})}}, nil)
		for _, piece := range pieces(function["arguments"]) {
			send(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	send(object{}, choice["finish_reason"])
	usage := dataEvent(with(chunk, object{"choices": []object{}, "usage": object{"total_tokens": 9}}))
	return append(events, usage, []byte("data: [DONE]\n\n"))
}}

var responsesStreaming = streaming{contentType: serverSentEvents, events: func(response object) (events [][]byte) {
	send := func(kind string, data object) {
		events = append(events, namedEvent("response."+kind, with(data, object{"sequence_number": len(events)})))
	}
	begun := object{"response": object{"id": "resp_1", "status": "in_progress", "output": []object{}}}
	send("created", begun)
	send("in_progress", begun)
	for i, item := range objects(response["output"]) {
		place := object{"output_index": i, "item_id": item["id"]}
		switch item["type"] {
		case "function_call":
			send("output_item.added", object{"output_index": i, "item": with(item, object{"arguments": "", "status": "in_progress"})})
			for _, piece := range pieces(item["arguments"]) {
				send("function_call_arguments.delta", with(place, object{"delta": piece}))
			}
			send("function_call_arguments.done", with(place, object{"arguments": item["arguments"]}))
		case "message":
			send("output_item.added", object{"output_index": i, "item": with(item, object{"content": []object{}, "status": "in_progress"})})
			text := objects(item["content"])[0]["text"]
			for _, piece := range pieces(text) {
				send("output_text.delta", with(place, object{"content_index": 0, "delta": piece}))
			}
			send("output_text.done", with(place, object{"content_index": 0, "text": text}))
		default:
			send("output_item.added", object{"output_index": i, "item": object{"type": item["type"], "id": item["id"]}})
		}
		send("output_item.done", object{"output_index": i, "item": item})
	}
	send(as[string](response["status"]), object{"response": response})
	return events
}}

var anthropicStreaming = streaming{contentType: serverSentEvents, events: func(response object) (events [][]byte) {
	send := func(kind string, data object) { events = append(events, namedEvent(kind, data)) }
	begun := with(response, object{"content": []object{}, "stop_reason": nil, "usage": object{"input_tokens": 5, "output_tokens": 1}})
	send("message_start", object{"message": begun})
	send("ping", object{})
	for i, block := range objects(response["content"]) {
		start := func(empty object) {
			send("content_block_start", object{"index": i, "content_block": with(block, empty)})
		}
		deltas := func(kind, key string, list []string) {
			for _, piece := range list {
				send("content_block_delta", object{"index": i, "delta": object{"type": kind, key: piece}})
			}
		}
		switch block["type"] {
		case "text":
			start(object{"text": ""})
			deltas("text_delta", "text", pieces(block["text"]))
		case "thinking":
			start(object{"thinking": "", "signature": ""})
			deltas("thinking_delta", "thinking", pieces(block["thinking"]))
			deltas("signature_delta", "signature", []string{signature})
		case "tool_use", "server_tool_use":
			start(object{"input": object{}})
			deltas("input_json_delta", "partial_json", argumentPieces(block["input"]))
		default:
			start(nil)
		}
		send("content_block_stop", object{"index": i})
	}
	send("message_delta", object{"delta": object{"stop_reason": response["stop_reason"]}, "usage": object{"output_tokens": 9}})
	send("message_stop", object{})
	return events
}}

var bedrockStreaming = streaming{path: "/converse-stream", contentType: "application/vnd.amazon.eventstream", events: bedrockEvents}

func bedrockEvents(response object) (events [][]byte) {
	send := func(kind string, payload object) { events = append(events, binaryEvent(kind, payload)) }
	send("messageStart", object{"role": "assistant"})
	message := as[object](as[object](response["output"])["message"])
	for i, block := range objects(message["content"]) {
		delta := func(delta object) { send("contentBlockDelta", object{"contentBlockIndex": i, "delta": delta}) }
		for _, piece := range pieces(block["text"]) {
			delta(object{"text": piece})
		}
		if block["reasoningContent"] != nil {
			for _, piece := range pieces(thought) {
				delta(object{"reasoningContent": object{"text": piece}})
			}
			delta(object{"reasoningContent": object{"signature": signature}})
		}
		if call := as[object](block["toolUse"]); call != nil {
			start := object{"toolUse": object{"toolUseId": call["toolUseId"], "name": call["name"]}}
			send("contentBlockStart", object{"contentBlockIndex": i, "start": start})
			for _, piece := range argumentPieces(call["input"]) {
				delta(object{"toolUse": object{"input": piece}})
			}
		}
		send("contentBlockStop", object{"contentBlockIndex": i})
	}
	send("messageStop", object{"stopReason": response["stopReason"]})
	send("metadata", object{"usage": object{"inputTokens": 5, "outputTokens": 9, "totalTokens": 14}, "metrics": object{"latencyMs": 1}})
	return events
}

var geminiStreaming = streaming{path: ":streamGenerateContent", contentType: serverSentEvents, events: geminiEvents}

func geminiEvents(response object) (events [][]byte) {
	send := func(part, more object) {
		first := with(object{"index": 0, "content": object{"role": "model", "parts": []object{part}}}, more)
		chunk := object{"candidates": []object{first}, "responseId": "r1", "usageMetadata": object{"promptTokenCount": 5}}
		events = append(events, fmt.Appendf(nil, "data: %s\r\n\r\n", encode(chunk)))
	}
	first := objects(response["candidates"])[0]
	for _, part := range objects(as[object](first["content"])["parts"]) {
		for _, piece := range pieces(part["text"]) {
			send(with(part, object{"text": piece}), nil)
		}
		if part["text"] == nil {
			send(part, nil)
		}
	}
	send(object{"text": ""}, object{"finishReason": first["finishReason"]})
	return events
}

var ollamaStreaming = streaming{contentType: "application/x-ndjson", events: func(response object) (events [][]byte) {
	empty := object{"role": "assistant", "content": ""}
	send := func(line object) { events = append(events, append(encode(line), '\n')) }
	message := as[object](response["message"])
	for _, key := range []string{"thinking", "content"} {
		for _, piece := range pieces(message[key]) {
			send(object{"done": false, "message": with(empty, object{key: piece})})
		}
	}
	for _, call := range objects(message["tool_calls"]) {
		send(object{"done": false, "message": with(empty, object{"tool_calls": []object{call}})})
	}
	send(with(response, object{"message": empty}))
	return events
}}
