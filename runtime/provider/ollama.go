package provider

import (
	"encoding/json"
	"errors"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
)

// Ollama is Ollama's own /api/chat, with streaming off.
var Ollama = add(&Provider{
	name: "ollama", toolNames: regexp.MustCompile(`^.+$`),
	// The server silently drops every other keyword, and reads an enum's numbers as float64.
	plain: &dialect{keeps: keywords{
		"enum": func(values *jsontree.Value) bool { return !hasLongNumber(values.Append(nil)) },
	}.with("type", "properties", "required", "items", "anyOf")},
	define: defineChat, read: readOllama, respond: respondOllama,
	takes: func(f runtime.File) bool { return isImage(f) && f.MediaType != "image/gif" },
})

func readOllama(data []byte) (*reply, error) {
	var response struct {
		Message json.RawMessage
		Done    *bool
	}
	if err := json.Unmarshal(data, &response); err != nil {
		return nil, err
	}
	if response.Done != nil && !*response.Done {
		return nil, errors.New(`it is one piece of a stream: send "stream": false`)
	}
	if response.Message != nil {
		data = response.Message
	}
	return readChatMessage(data)
}

func respondOllama(answers []answer) (messages []json.RawMessage) {
	for _, a := range answers {
		var images [][]byte
		for _, f := range a.files {
			images = append(images, f.Data)
		}
		messages = append(messages, encode(struct {
			Role    string   `json:"role"`
			Tool    string   `json:"tool_name"`
			ID      string   `json:"tool_call_id,omitempty"`
			Content string   `json:"content"`
			Images  [][]byte `json:"images,omitempty"`
		}{"tool", a.tool, a.id, a.text(), images}))
	}
	return messages
}
