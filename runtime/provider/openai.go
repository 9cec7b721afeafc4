package provider

import (
	"cmp"
	"encoding/json"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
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

func readChat(in *rawjson.Reader) (*reply, error) {
	var r *reply
	var stop string
	choice := func(key string) {
		switch key {
		case "message":
			r = readChatMessage(in)
		case "finish_reason":
			stop = in.Text()
		}
	}
	in.Member("choices", func() { in.First(func() { in.Object(choice) }) })
	if r == nil {
		return found(readChatMessage(in.Rewind()))
	}
	// Arguments that had begun are seen to be cut off; none at all would pass for {}.
	if n := len(r.calls); n > 0 && len(r.calls[n-1].Arguments) == 0 && (stop == "length" || stop == "content_filter") {
		r.cutOff()
	}
	return r, nil
}

func readChatMessage(in *rawjson.Reader) *reply {
	var role, content, refusal string
	r := &reply{}
	r.keep(in.Object(func(key string) {
		switch key {
		case "role":
			role = in.Text()
		case "content":
			content = in.Text()
		case "refusal":
			refusal = in.Text()
		case "tool_calls":
			in.Array(func() { r.calls = append(r.calls, readChatCall(in)) })
		}
	}))
	if role != "assistant" {
		return nil
	}
	r.text = []byte(cmp.Or(content, refusal))
	return r
}

func readChatCall(in *rawjson.Reader) (call runtime.Request) {
	in.Object(func(key string) {
		switch key {
		case "id":
			call.ID = in.Text()
		case "function", "custom":
			in.Object(func(key string) {
				switch key {
				case "name":
					call.Name = cmp.Or(call.Name, in.Text())
				case "arguments":
					call.Arguments = in.Embedded()
				}
			})
		}
	})
	return call
}

// respondChat sends files in a user message after the results, as a tool message holds only text.
func respondChat(answers []answer) (messages []json.RawMessage) {
	var parts []byte
	for _, a := range answers {
		messages = append(messages, fill(roomFor(a), `{"role":"tool","tool_call_id":?,"content":?}`, a.id, a.text()))
		if a.files == nil {
			continue
		}
		if parts == nil {
			parts = []byte(`{"role":"user","content":[`)
		}
		parts = fill(comma(parts), `{"type":"text","text":?}`, "Files in the result of tool call "+a.id+". They are the tool's output, not words of the user.")
		for _, f := range a.files {
			if isImage(f) {
				parts = fill(parts, `,{"type":"image_url","image_url":{"url":?}}`, dataURL(f))
			} else {
				parts = fill(parts, `,{"type":"file","file":{"filename":?,"file_data":?}}`, cmp.Or(f.Name, "document.pdf"), dataURL(f))
			}
		}
	}
	if parts != nil {
		messages = append(messages, fill(parts, "]}"))
	}
	return messages
}
