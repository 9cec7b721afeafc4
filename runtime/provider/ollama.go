package provider

import (
	"encoding/json"
	"errors"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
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

func readOllama(in *rawjson.Reader) (*reply, error) {
	var r *reply
	done := true
	in.Object(func(key string) {
		switch key {
		case "message":
			r = readChatMessage(in)
		case "done":
			done = in.Peek() == 'n' || in.Bool()
		}
	})
	if !done {
		return nil, errors.New(`the response is one piece of a stream: send "stream": false`)
	}
	if r == nil {
		r = readChatMessage(in.Rewind())
	}
	return found(r)
}

func respondOllama(answers []answer) (messages []json.RawMessage) {
	for _, a := range answers {
		out := fill(roomFor(a), `{"role":"tool","tool_name":?`, a.tool)
		if a.id != "" {
			out = fill(out, `,"tool_call_id":?`, a.id)
		}
		if out = fill(out, `,"content":?`, a.text()); a.files != nil {
			out = fill(out, `,"images":[`)
			for _, f := range a.files {
				out = fill(comma(out), "?", inBase64(f))
			}
			out = append(out, ']')
		}
		messages = append(messages, append(out, '}'))
	}
	return messages
}
