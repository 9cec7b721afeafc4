package provider

import (
	"encoding/json"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// Ollama is Ollama's own /api/chat.
var Ollama = add(&Provider{
	name: "ollama", toolNames: regexp.MustCompile(`^.+$`),
	// The server silently drops every other keyword, and reads an enum's numbers as float64.
	plain: dialect(translate.Target{Keeps: translate.Keywords{
		"enum": func(values *jsontree.Value) bool { return !hasLongNumber(values.Append(nil)) },
	}.With("type", "properties", "required", "items", "anyOf")}),
	define: defineChat, read: readOllama, stream: ollamaStream, respond: respondOllama,
	roundsNumbers: true,
	files:         &fileRules{images: kindRules{mediaTypes: stillImages}},
})

var ollamaStops = stopReasons{"stop": Answered, "length": CutOff}

var ollamaCall = &callPaths{id: []string{"id"}, arguments: []string{"function", "arguments"}, optionalID: true}

func readOllama(in *rawjson.Reader) (*reply, error) {
	var hasMessage, hasReason, found, done, hasDone bool
	r := newReply("tool_calls")
	in.Object(func(key string) {
		switch key {
		case "message":
			hasMessage, r.isBody = true, true
			found = readChatMessage(in, r, ollamaCall)
		case "done":
			hasDone = in.Peek() != 'n'
			done = in.Bool()
		case "done_reason":
			hasReason = true
			r.readStop(in, ollamaStops)
		}
	})
	if hasDone {
		r.isBody = true
		r.ended = done && (r.ended || !hasReason) // an older server has no key for the reason
	}
	if !hasMessage {
		found = readChatMessage(in.Rewind(), r, ollamaCall)
	}
	return r.orError(found)
}

func respondOllama(results []toolResult) (messages []json.RawMessage) {
	for _, res := range results {
		out := fill(bufferFor(res), `{"role":"tool","tool_name":?`, res.call.Name)
		if res.call.ID != "" {
			out = fill(out, `,"tool_call_id":?`, res.call.ID)
		}
		out = fill(out, `,"content":?`, res.text())
		if res.files != nil {
			out = fill(out, `,"images":[`)
			for _, f := range res.files {
				out = fill(comma(out), "?", inBase64(f))
			}
			out = append(out, ']')
		}
		messages = append(messages, append(out, '}'))
	}
	return messages
}
