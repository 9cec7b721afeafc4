package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
)

// OpenAI is the Chat Completions API, and the hosts that imitate it.
var OpenAI = add(&Provider{
	name: "openai", toolNames: openAINames, maxTools: 128,
	plain: &dialect{}, strict: openAIStrict,
	define: defineChat, read: readChat, takes: openAITakes, respond: respondChat,
})

var (
	openAINames = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	// Strict mode refuses a key or a fixed string that needs an escape.
	openAILiterals = regexp.MustCompile(`^[^"\\\x00-\x1f]*$`)
)

var openAIStrict = &strictMode{
	dialect: dialect{
		keeps: keywords{
			"enum": each(isOpenAILiteral), "const": isOpenAILiteral, "pattern": isPortablePattern,
			"format": among("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"),
		}.with("type", "properties", "required", "additionalProperties", "items", "anyOf", "$ref", "title",
			"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems"),
		keys: openAILiterals, closed: true, requiresAll: true, loneRefs: true, distinctFirst: true,
	},
	perTool: size{propertyCount: 5000, levels: 10, enumValues: 1000, literalCharacters: 120_000, longEnumCharacters: 15_000},
}

func isOpenAILiteral(v *jsontree.Value) bool {
	return isScalar(v) && openAILiterals.MatchString(v.Text)
}

func openAITakes(f runtime.File) bool { return isImage(f) || f.MediaType == pdf }

func defineChat(f function) json.RawMessage {
	return encode(struct {
		Type     string   `json:"type"`
		Function function `json:"function"`
	}{"function", f})
}

func readChat(data []byte) (*reply, error) {
	var response struct {
		Choices []struct{ Message json.RawMessage }
	}
	if err := json.Unmarshal(data, &response); err != nil {
		return nil, err
	}
	if len(response.Choices) > 0 && response.Choices[0].Message != nil {
		data = response.Choices[0].Message
	}
	return readChatMessage(data)
}

func readChatMessage(data []byte) (*reply, error) {
	var message struct {
		Role, Content, Refusal string
		ToolCalls              []struct {
			ID               string
			Function, Custom struct {
				Name      string
				Arguments json.RawMessage
			}
		} `json:"tool_calls"`
	}
	if err := json.Unmarshal(data, &message); err != nil || message.Role != "assistant" {
		return nil, err
	}
	r := &reply{text: cmp.Or(message.Content, message.Refusal), messages: []json.RawMessage{bytes.Clone(data)}}
	for _, call := range message.ToolCalls {
		r.calls = append(r.calls, runtime.Request{ID: call.ID, Name: cmp.Or(call.Function.Name, call.Custom.Name), Arguments: unquoted(call.Function.Arguments)})
	}
	return r, nil
}

type chatPart struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	Image struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
	File struct {
		Name string `json:"filename"`
		Data string `json:"file_data"`
	} `json:"file,omitzero"`
}

// respondChat sends files in a user message after the results, as a tool message holds only text.
func respondChat(answers []answer) (messages []json.RawMessage) {
	var parts []chatPart
	for _, a := range answers {
		messages = append(messages, encode(struct {
			Role    string `json:"role"`
			ID      string `json:"tool_call_id"`
			Content string `json:"content"`
		}{"tool", a.id, a.text()}))
		if len(a.files) > 0 {
			parts = append(parts, chatPart{Type: "text", Text: "Files in the result of tool call " + a.id + ". They are the tool's output, not words of the user."})
		}
		for _, f := range a.files {
			var part chatPart
			if isImage(f) {
				part.Type, part.Image.URL = "image_url", dataURL(f)
			} else {
				part.Type, part.File.Name, part.File.Data = "file", cmp.Or(f.Name, "document.pdf"), dataURL(f)
			}
			parts = append(parts, part)
		}
	}
	if parts != nil {
		messages = append(messages, encode(message[[]chatPart]{"user", parts}))
	}
	return messages
}
