package provider

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
)

// Bedrock is Amazon Bedrock's Converse API. Its list is the value of toolConfig.tools.
// Schemas follow Anthropic's rules, the narrowest that its models are known to have.
var Bedrock = add(&Provider{
	name: "bedrock", toolNames: regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`),
	plain: claudePlain, strict: claudeStrict,
	define: defineBedrock, read: readBedrock, stream: bedrockStream, respond: respondBedrock, markCache: markBedrockCache,
	files: &fileRules{
		images:     kindRules{mediaTypes: allImages, bytes: 3_750_000, count: 20},
		documents:  kindRules{mediaTypes: slices.Collect(maps.Keys(bedrockDocuments)), bytes: 4_500_000, count: 5},
		totalBytes: 12 << 20, maxSide: 8000,
	},
})

var bedrockDocuments = map[string]string{
	pdf: "pdf", "text/csv": "csv", "text/html": "html", plainText: "txt", "text/markdown": "md",
	"application/msword": "doc", "application/vnd.ms-excel": "xls", word: "docx", excel: "xlsx",
}

func defineBedrock(f function) *jsontree.Value {
	f.schema = jsontree.NewObject().Set("json", f.schema)
	return jsontree.NewObject().Set("toolSpec", f.addTo(jsontree.NewObject(), "inputSchema"))
}

func markBedrockCache(tools []json.RawMessage, ttl string) []json.RawMessage {
	return append(tools, slices.Concat([]byte(`{"cachePoint":`), cacheMark("default", ttl), []byte("}")))
}

var bedrockStops = stopReasons{
	"end_turn": Answered, "stop_sequence": Answered, "tool_use": Called,
	"max_tokens": CutOff, "model_context_window_exceeded": CutOff,
	"malformed_model_output": Malformed, "malformed_tool_use": Malformed,
	"guardrail_intervened": Refused, "content_filtered": Refused,
}

var bedrockCall = &callPaths{
	id: []string{"toolUse", "toolUseId"}, name: []string{"toolUse", "name"}, arguments: []string{"toolUse", "input"},
}

func readBedrock(in *rawjson.Reader) (*reply, error) {
	var hasOutput, found bool
	r := newReply("content")
	in.Object(func(key string) {
		switch key {
		case "output":
			hasOutput, r.isBody = true, true
			in.Member("message", func() { found = r.readMessage(in, "assistant", readBedrockBlock) })
		case "stopReason":
			r.readStop(in, bedrockStops)
		}
	})
	if !hasOutput {
		found = r.readMessage(in.Rewind(), "assistant", readBedrockBlock)
	}
	return r.orError(found)
}

func readBedrockBlock(in *rawjson.Reader, r *reply) {
	var text string
	var isText, isCall bool
	var c call
	block := in.Object(func(key string) {
		switch key {
		case "text":
			isText = in.Peek() == '"'
			text = in.SharedText()
		case "citationsContent":
			in.Member("content", func() {
				in.Array(func() { r.text = append(r.text, readContentPart(in, r)...) })
			})
		case "toolUse":
			c, isCall = readToolUse(in)
		}
	})
	switch {
	case isCall:
		r.keepCall(block, c)
	case isText:
		r.keepText(block, text)
	default:
		r.keep(block)
	}
}

// readToolUse reports false for a call that the service has made itself.
func readToolUse(in *rawjson.Reader) (c call, needsResult bool) {
	var kind string
	c.paths = bedrockCall
	text := in.Object(func(key string) {
		switch key {
		case "type":
			kind = in.SharedText()
		case "toolUseId":
			c.ID = in.Text()
		case "name":
			c.Name = in.Text()
		case "input":
			c.Arguments = bytes.Clone(in.Raw())
		}
	})
	c.native = kind != "" && kind != "tool_use"
	return c, text != nil && kind != "server_tool_use"
}

// respondBedrock sends no status, which only some models take. The text of a failure says that it is one.
func respondBedrock(results []toolResult) []json.RawMessage {
	out := fill(bufferFor(results...), `{"role":"user","content":[`)
	for _, res := range results {
		out = fill(comma(out), `{"toolResult":{"toolUseId":?,"content":[{"text":?}`, res.call.ID, res.text())
		for i, f := range res.files {
			if isImage(f) {
				out = fill(out, `,{"image":{"format":?,"source":{"bytes":?}}}`, strings.TrimPrefix(f.MediaType, "image/"), inBase64(f))
				continue
			}
			// A document's name allows few characters, and must be unique in the conversation.
			name := fmt.Sprintf("document %08x-%d", crc32.ChecksumIEEE([]byte(res.call.ID)), i+1)
			out = fill(out, `,{"document":{"format":?,"name":?,"source":{"bytes":?}}}`, bedrockDocuments[f.MediaType], name, inBase64(f))
		}
		out = fill(out, "]}}")
	}
	return []json.RawMessage{fill(out, "]}")}
}
