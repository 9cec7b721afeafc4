package provider

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// Bedrock is Amazon Bedrock's Converse API. Its list is the value of toolConfig.tools.
// Schemas follow Anthropic's rules, the narrowest that its models are known to have.
var Bedrock = add(&Provider{
	name: "bedrock", toolNames: regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`),
	plain: &dialect{keys: claudeKeys}, strict: claudeStrict,
	define: defineBedrock, read: readBedrock, respond: respondBedrock,
	takes: func(f runtime.File) bool { return isImage(f) || bedrockDocuments[f.MediaType] != "" },
})

var bedrockDocuments = map[string]string{
	pdf: "pdf", "text/csv": "csv", "text/html": "html", "text/plain": "txt", "text/markdown": "md",
	"application/msword": "doc", "application/vnd.ms-excel": "xls",
	"application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
	"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet":       "xlsx",
}

func defineBedrock(f function) json.RawMessage {
	type input struct {
		JSON json.RawMessage `json:"json"`
	}
	type spec struct {
		Name        string `json:"name"`
		Description string `json:"description,omitempty"`
		Input       input  `json:"inputSchema"`
		Strict      bool   `json:"strict,omitempty"`
	}
	return encode(map[string]spec{"toolSpec": {f.Name, f.Description, input{f.Parameters}, f.Strict}})
}

func readBedrock(in *rawjson.Reader) (*reply, error) {
	var r *reply
	var stop string
	var endsInCall bool
	in.Object(func(key string) {
		switch key {
		case "output":
			in.Member("message", func() { r, endsInCall = readBedrockMessage(in) })
		case "stopReason":
			stop = in.Text()
		}
	})
	if r == nil {
		r, endsInCall = readBedrockMessage(in.Rewind())
	}
	if endsInCall && claudeStoppedShort(stop) {
		r.cutOff()
	}
	return found(r)
}

func readBedrockMessage(in *rawjson.Reader) (r *reply, endsInCall bool) {
	r = &reply{}
	block := func() {
		endsInCall = false
		in.Object(func(key string) {
			switch key {
			case "text":
				r.text = append(r.text, in.Text()...)
			case "toolUse":
				var call runtime.Request
				if call, endsInCall = readToolUse(in); endsInCall {
					r.calls = append(r.calls, call)
				}
			}
		})
	}
	var role string
	r.keep(in.Object(func(key string) {
		switch key {
		case "role":
			role = in.Text()
		case "content":
			in.Array(block)
		}
	}))
	if role != "assistant" {
		return nil, false
	}
	return r, endsInCall
}

func readToolUse(in *rawjson.Reader) (call runtime.Request, ours bool) {
	var kind string
	text := in.Object(func(key string) {
		switch key {
		case "type":
			kind = in.Text()
		case "toolUseId":
			call.ID = in.Text()
		case "name":
			call.Name = in.Text()
		case "input":
			call.Arguments = bytes.Clone(in.Raw())
		}
	})
	return call, text != nil && kind != "server_tool_use"
}

func respondBedrock(answers []answer) []json.RawMessage {
	out := fill(roomFor(answers...), `{"role":"user","content":[`)
	for _, a := range answers {
		out = fill(comma(out), `{"toolResult":{"toolUseId":?,"content":[{"text":?}`, a.id, a.text())
		for i, f := range a.files {
			if isImage(f) {
				out = fill(out, `,{"image":{"format":?,"source":{"bytes":?}}}`, strings.TrimPrefix(f.MediaType, "image/"), inBase64(f))
				continue
			}
			// A name has few characters to draw on, and may not come twice in a conversation.
			name := fmt.Sprintf("document %08x-%d", crc32.ChecksumIEEE([]byte(a.id)), i+1)
			out = fill(out, `,{"document":{"format":?,"name":?,"source":{"bytes":?}}}`, bedrockDocuments[f.MediaType], name, inBase64(f))
		}
		if out = append(out, ']'); a.err != nil {
			out = fill(out, `,"status":"error"`)
		}
		out = fill(out, "}}")
	}
	return []json.RawMessage{fill(out, "]}")}
}
