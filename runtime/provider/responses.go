package provider

import (
	"cmp"
	"encoding/json"

	"github.com/toolgen/toolgen/internal/rawjson"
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

func readResponses(in *rawjson.Reader) (*reply, error) {
	var status string
	var output []byte
	r := &reply{}
	item := func() { readResponsesItem(in, r) }
	if in.Peek() == '[' {
		output = in.Array(item)
	} else {
		in.Object(func(key string) {
			switch key {
			case "output":
				output = in.Array(item)
			case "status":
				status = in.Text()
			}
		})
	}
	if output == nil || status != "" && status != "completed" && status != "incomplete" {
		return nil, errNoMessage
	}
	return r, nil
}

func readResponsesItem(in *rawjson.Reader, r *reply) {
	var kind, status string
	var text []byte
	var call runtime.Request
	part := func(key string) {
		if key == "text" || key == "refusal" {
			text = append(text, in.Text()...)
		}
	}
	r.keep(in.Object(func(key string) {
		switch key {
		case "type":
			kind = in.Text()
		case "status":
			status = in.Text()
		case "call_id":
			call.ID = in.Text()
		case "name":
			call.Name = in.Text()
		case "arguments":
			call.Arguments = in.Embedded()
		case "content":
			in.Array(func() { in.Object(part) })
		}
	}))
	switch kind {
	case "function_call":
		if r.calls = append(r.calls, call); status == "incomplete" && len(call.Arguments) == 0 {
			r.cutOff()
		}
	case "message":
		r.text = append(r.text, text...)
	}
}

func respondResponses(answers []answer) (items []json.RawMessage) {
	for _, a := range answers {
		out := fill(roomFor(a), `{"type":"function_call_output","call_id":?,"output":`, a.id)
		if a.files == nil {
			items = append(items, fill(out, "?}", a.text()))
			continue
		}
		out = fill(out, `[{"type":"input_text","text":?}`, a.text())
		for _, f := range a.files {
			if isImage(f) {
				out = fill(out, `,{"type":"input_image","image_url":?}`, dataURL(f))
			} else {
				out = fill(out, `,{"type":"input_file","filename":?,"file_data":?}`, cmp.Or(f.Name, "document.pdf"), dataURL(f))
			}
		}
		items = append(items, fill(out, "]}"))
	}
	return items
}
