package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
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

func readAnthropic(in *rawjson.Reader) (*reply, error) {
	var role, stop, last string
	var content []byte
	r, blocks := &reply{}, 0
	block := func() {
		var text string
		var call runtime.Request
		last = ""
		in.Object(func(key string) {
			switch key {
			case "type":
				last = in.Text()
			case "text":
				text = in.Text()
			case "id":
				call.ID = in.Text()
			case "name":
				call.Name = in.Text()
			case "input":
				call.Arguments = bytes.Clone(in.Raw())
			}
		})
		switch blocks++; last {
		case "text":
			r.text = append(r.text, text...)
		case "tool_use":
			r.calls = append(r.calls, call)
		}
	}
	in.Object(func(key string) {
		switch key {
		case "role":
			role = in.Text()
		case "stop_reason":
			stop = in.Text()
		case "content":
			content = in.Array(block)
		}
	})
	if role != "assistant" || content == nil {
		return nil, errNoMessage
	}
	if blocks > 0 { // an empty message is refused when it comes back
		r.keep([]byte(`{"role":"assistant","content":`), content, []byte("}"))
	}
	if r.paused = stop == "pause_turn"; last == "tool_use" && claudeStoppedShort(stop) {
		r.cutOff()
	}
	return r, nil
}

func claudeStoppedShort(reason string) bool {
	return reason == "max_tokens" || reason == "model_context_window_exceeded" || reason == "refusal"
}

func respondAnthropic(answers []answer) []json.RawMessage {
	out := fill(roomFor(answers...), `{"role":"user","content":[`)
	for _, a := range answers {
		out = fill(comma(out), `{"type":"tool_result","tool_use_id":?,"content":[{"type":"text","text":?}`, a.id, a.text())
		for _, f := range a.files {
			kind, encoding, data := "document", "text", string(f.Data)
			if isImage(f) {
				kind = "image"
			}
			if !isText(f) {
				encoding, data = "base64", inBase64(f)
			}
			out = fill(out, `,{"type":?,"source":{"type":?,"media_type":?,"data":?}}`, kind, encoding, f.MediaType, data)
		}
		if out = append(out, ']'); a.err != nil {
			out = fill(out, `,"is_error":true`)
		}
		out = append(out, '}')
	}
	return []json.RawMessage{fill(out, "]}")}
}
