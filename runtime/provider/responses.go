package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// OpenAIResponses is the Responses API. Its messages are input items, and the
// model's message alone is the array of output items.
var OpenAIResponses = add(&Provider{
	name: "openai-responses", toolNames: openAINames,
	plain: &dialect{}, strict: openAIStrict,
	define: defineResponses, read: readResponses, takes: openAITakes, respond: respondResponses,
})

func defineResponses(f function) json.RawMessage {
	return encode(struct {
		Type string `json:"type"`
		function
		Strict bool `json:"strict"` // left out, the service would make the schema strict by itself
	}{"function", f, f.Strict})
}

func readResponses(data []byte) (*reply, error) {
	var response struct {
		Output []json.RawMessage
		Status string
	}
	var err error
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		err = json.Unmarshal(data, &response.Output)
	} else {
		err = json.Unmarshal(data, &response)
	}
	if err != nil || response.Output == nil || !slices.Contains([]string{"", "completed", "incomplete"}, response.Status) {
		return nil, err
	}
	r := &reply{messages: response.Output}
	for _, raw := range response.Output {
		var item struct {
			Type, Name, Status string
			CallID             string `json:"call_id"`
			Arguments          json.RawMessage
			Content            []struct{ Text, Refusal string }
		}
		if err := json.Unmarshal(raw, &item); err != nil {
			return nil, err
		}
		switch item.Type {
		case "function_call":
			r.calls = append(r.calls, runtime.Request{ID: item.CallID, Name: item.Name, Arguments: unquoted(item.Arguments)})
			if item.Status == "incomplete" && len(unquoted(item.Arguments)) == 0 {
				r.cutOff()
			}
		case "message":
			for _, part := range item.Content {
				r.text += part.Text + part.Refusal
			}
		}
	}
	return r, nil
}

type responsesPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
	Filename string `json:"filename,omitempty"`
	FileData string `json:"file_data,omitempty"`
}

type responsesOutput[Output string | []responsesPart] struct {
	Type   string `json:"type"`
	CallID string `json:"call_id"`
	Output Output `json:"output"`
}

func respondResponses(answers []answer) (items []json.RawMessage) {
	const kind = "function_call_output"
	for _, a := range answers {
		if a.files == nil {
			items = append(items, encode(responsesOutput[string]{kind, a.id, a.text()}))
			continue
		}
		parts := []responsesPart{{Type: "input_text", Text: a.text()}}
		for _, f := range a.files {
			if isImage(f) {
				parts = append(parts, responsesPart{Type: "input_image", ImageURL: dataURL(f)})
			} else {
				parts = append(parts, responsesPart{Type: "input_file", Filename: cmp.Or(f.Name, "document.pdf"), FileData: dataURL(f)})
			}
		}
		items = append(items, encode(responsesOutput[[]responsesPart]{kind, a.id, parts}))
	}
	return items
}
