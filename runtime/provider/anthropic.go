package provider

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
)

// Anthropic is the Messages API.
var Anthropic = add(&Provider{
	name: "anthropic", toolNames: regexp.MustCompile(`^[a-zA-Z0-9_-]{1,128}$`),
	plain: &dialect{keys: claudeKeys}, strict: claudeStrict,
	define: defineAnthropic, read: readAnthropic, respond: respondAnthropic,
	takes: func(f runtime.File) bool { return isImage(f) || f.MediaType == pdf || isText(f) },
})

var claudeKeys = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)

var claudeStrict = &strictMode{
	dialect: dialect{
		keeps: keywords{
			"enum": each(isScalar), "const": isScalar, "pattern": isPortablePattern, "minItems": among("0", "1"),
			"format": among("date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"),
		}.with("type", "properties", "required", "additionalProperties", "items", "anyOf", "$ref", "title", "default"),
		keys: claudeKeys, closed: true, recursion: noRecursion,
		singleTypes: true, // an enum beside a list of types is refused
	},
	perRequest: size{strictTools: 20, optionalParameters: 24, unionParameters: 16},
	nativeSchema: func(definition *jsontree.Value) *jsontree.Value {
		if !definition.Get("strict").IsTrue() && !definition.At("/toolSpec/strict").IsTrue() {
			return nil
		}
		return cmp.Or(definition.Get("input_schema"), definition.At("/toolSpec/inputSchema/json"), jsontree.NewObject())
	},
}

func isText(f runtime.File) bool { return f.MediaType == "text/plain" && utf8.Valid(f.Data) }

func defineAnthropic(f function) json.RawMessage {
	return encode(struct {
		Name        string          `json:"name"`
		Description string          `json:"description,omitempty"`
		Parameters  json.RawMessage `json:"input_schema"`
		Strict      bool            `json:"strict,omitempty"`
	}(f))
}

func readAnthropic(data []byte) (*reply, error) {
	var response struct {
		Role       string
		Content    json.RawMessage
		StopReason string `json:"stop_reason"`
	}
	if err := json.Unmarshal(data, &response); err != nil || response.Role != "assistant" || response.Content == nil {
		return nil, err
	}
	var blocks []struct {
		Type, Text, ID, Name string
		Input                json.RawMessage
	}
	if err := json.Unmarshal(response.Content, &blocks); err != nil {
		return nil, err
	}
	r := &reply{paused: response.StopReason == "pause_turn"}
	if len(blocks) > 0 { // an empty message is refused when it comes back
		r.messages = append(r.messages, encode(message[json.RawMessage]{"assistant", response.Content}))
	}
	for i, block := range blocks {
		switch block.Type {
		case "text":
			r.text += block.Text
		case "tool_use":
			r.calls = append(r.calls, runtime.Request{ID: block.ID, Name: block.Name, Arguments: block.Input})
			if i == len(blocks)-1 && claudeStoppedShort(response.StopReason) {
				r.cutOff()
			}
		}
	}
	return r, nil
}

func claudeStoppedShort(reason string) bool {
	return reason == "max_tokens" || reason == "model_context_window_exceeded" || reason == "refusal"
}

type anthropicBlock struct {
	Type   string `json:"type"`
	Text   string `json:"text,omitempty"`
	Source struct {
		Type      string `json:"type"`
		MediaType string `json:"media_type"`
		Data      string `json:"data"`
	} `json:"source,omitzero"`
}

func respondAnthropic(answers []answer) []json.RawMessage {
	type result struct {
		Type    string           `json:"type"`
		ID      string           `json:"tool_use_id"`
		Content []anthropicBlock `json:"content"`
		IsError bool             `json:"is_error,omitempty"`
	}
	results := make([]result, len(answers))
	for i, a := range answers {
		blocks := []anthropicBlock{{Type: "text", Text: a.text()}}
		for _, f := range a.files {
			block := anthropicBlock{Type: "document"}
			if isImage(f) {
				block.Type = "image"
			}
			if block.Source.MediaType = f.MediaType; isText(f) {
				block.Source.Type, block.Source.Data = "text", string(f.Data)
			} else {
				block.Source.Type, block.Source.Data = "base64", base64.StdEncoding.EncodeToString(f.Data)
			}
			blocks = append(blocks, block)
		}
		results[i] = result{"tool_result", a.id, blocks, a.err != nil}
	}
	return []json.RawMessage{encode(message[[]result]{"user", results})}
}
