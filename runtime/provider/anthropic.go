package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// Anthropic is the Messages API.
var Anthropic = add(&Provider{
	name: "anthropic", toolNames: regexp.MustCompile(`^[a-zA-Z0-9_-]{1,128}$`),
	plain: claudePlain, strict: claudeStrict,
	define: defineAnthropic, read: readAnthropic, stream: anthropicStream, respond: respondAnthropic,
	takesExamples: true, markCache: markAnthropicCache,
	searchTool: `{"type":"tool_search_tool_bm25_20251119","name":"tool_search_tool_bm25"}`,
	files: &fileRules{
		images:     kindRules{mediaTypes: allImages, bytes: 5 << 20 / 4 * 3, count: 100}, // 5 MiB as base64
		documents:  kindRules{mediaTypes: []string{pdf, plainText}},
		totalBytes: 16 << 20, maxSide: 8000, manyImages: 20, maxSideOfMany: 2000,
	},
})

var claudeKeys = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)

var claudePlain = dialect(translate.Target{PropertyNames: claudeKeys, RequiresItems: true})

var claudeStrict = &strictMode{
	dialect: dialect(translate.Target{
		Keeps: translate.Keywords{
			"enum": translate.Each(isScalar), "const": isScalar, "pattern": isStrictPattern, "minItems": translate.Among("0", "1"),
			"format": translate.Among("date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"),
		}.With("type", "properties", "required", "additionalProperties", "items", "anyOf", "$ref", "title", "default"),
		PropertyNames: claudeKeys, Closed: true, Recursion: translate.NoRecursion,
		SingleTypes: true, // an enum beside a list of types is refused
	}),
	perRequest: counts{strictTools: 20, optionalParameters: 24, unionParameters: 16},
	nativeSchema: func(definition *jsontree.Value) *jsontree.Value {
		if !definition.Get("strict").IsTrue() && !definition.At("/toolSpec/strict").IsTrue() {
			return nil
		}
		return cmp.Or(definition.Get("input_schema"), definition.At("/toolSpec/inputSchema/json"), jsontree.NewObject())
	},
}

func defineAnthropic(f function) *jsontree.Value {
	definition := f.addTo(jsontree.NewObject(), "input_schema")
	if len(f.examples) > 0 {
		definition.Set("input_examples", jsontree.NewArray(f.examples...))
	}
	return definition
}

// markAnthropicCache marks the last tool that is not deferred. The service refuses the mark on a deferred one.
func markAnthropicCache(tools []json.RawMessage, ttl string) []json.RawMessage {
	for i, tool := range slices.Backward(tools) {
		if string(member(tool, "defer_loading")) == "true" {
			continue
		}
		if member(tool, "cache_control") == nil { // a native tool may have its own
			tools[i] = withMember(tool, []string{"cache_control"}, cacheMark("ephemeral", ttl))
		}
		break
	}
	return tools
}

var anthropicStops = stopReasons{
	"end_turn": Answered, "stop_sequence": Answered, "tool_use": Called, "pause_turn": Paused, "compaction": Paused,
	"max_tokens": CutOff, "model_context_window_exceeded": CutOff, "refusal": Refused,
}

var anthropicCall = &callPaths{id: []string{"id"}, name: []string{"name"}, arguments: []string{"input"}}

func readAnthropic(in *rawjson.Reader) (*reply, error) {
	var role string
	var content []byte
	r := newReply("content")
	in.Object(func(key string) {
		switch key {
		case "role":
			role = in.SharedText()
		case "id", "model", "usage":
			r.isBody = true
		case "stop_reason":
			r.readStop(in, anthropicStops)
		case "stop_details":
			in.Member("explanation", func() { r.detail = in.Text() })
		case "content":
			content = in.Array(func() { readAnthropicBlock(in, r) })
		}
	})
	if role != "assistant" || content == nil {
		return nil, errNoMessage
	}
	r.keepUnlessEmpty(slices.Concat([]byte(`{"role":"assistant","content":`), content, []byte("}")))
	return r, nil
}

func readAnthropicBlock(in *rawjson.Reader, r *reply) {
	var kind, text, toolset string
	c := call{paths: anthropicCall}
	block := in.Object(func(key string) {
		switch key {
		case "type":
			kind = in.SharedText()
		case "text":
			text = in.SharedText()
		case "id":
			c.ID = in.Text()
		case "name":
			c.Name = in.Text()
		case "toolset_name":
			toolset = in.Text()
		case "input":
			c.Arguments = bytes.Clone(in.Raw())
		}
	})
	switch kind {
	case "tool_use":
		c.setNamespace(toolset)
		if c.native {
			c.Wire = bytes.Clone(block)
		}
		r.keepCall(block, c)
	case "text":
		r.keepText(block, text)
	default:
		r.keep(block)
	}
}

func respondAnthropic(results []toolResult) []json.RawMessage {
	const source = `,{"type":?,"source":{"type":?,"media_type":?,"data":?}}`
	out := fill(bufferFor(results...), `{"role":"user","content":[`)
	for _, res := range results {
		out = fill(comma(out), `{"type":"tool_result","tool_use_id":?`, res.call.ID)
		out = res.appendCallMember(out, "toolset_name")
		out = fill(out, `,"content":[{"type":"text","text":?}`, res.text())
		for _, f := range res.files {
			switch {
			case isImage(f):
				out = fill(out, source, "image", "base64", f.MediaType, inBase64(f))
			case f.MediaType == plainText:
				out = fill(out, source, "document", "text", f.MediaType, string(f.Data))
			default:
				out = fill(out, source, "document", "base64", f.MediaType, inBase64(f))
			}
		}
		out = append(out, ']')
		if res.err != nil {
			out = fill(out, `,"is_error":true`)
		}
		out = append(out, '}')
	}
	return []json.RawMessage{fill(out, "]}")}
}
