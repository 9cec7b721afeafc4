package provider

import (
	"bytes"
	"encoding/json"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// Gemini is the generateContent API, of Google AI and of Vertex AI. Its messages are contents.
var Gemini = add(&Provider{
	name: "gemini", toolNames: regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$`), maxTools: 512,
	plain: dialect(translate.Target{
		Keeps: translate.Keywords{
			"enum": translate.Each(func(v *jsontree.Value) bool { return v.Str() != "" }), // only strings, and no empty one
		}.With("type", "properties", "required", "additionalProperties", "items", "prefixItems", "anyOf", "$ref", "title",
			"format", "minimum", "maximum", "minItems", "maxItems"),
		SingleTypes: true, LoneRefs: true, Recursion: translate.OptionalRecursion,
	}),
	define: defineGemini, read: readGemini, stream: geminiStream, respond: respondGemini,
	group: "functionDeclarations", roundsNumbers: true,
	files: &fileRules{
		images:     kindRules{mediaTypes: stillImages, bytes: 7_000_000, count: 3000},
		documents:  kindRules{mediaTypes: []string{pdf, plainText}, count: 3000},
		totalBytes: 12 << 20,
	},
})

func defineGemini(f function) *jsontree.Value {
	return f.addTo(jsontree.NewObject(), "parametersJsonSchema")
}

var geminiStops = stopReasons{
	"STOP": Answered, "MAX_TOKENS": CutOff, "CONTINUATION": CutOff,
	"MALFORMED_FUNCTION_CALL": Malformed, "MALFORMED_RESPONSE": Malformed, "UNEXPECTED_TOOL_CALL": Malformed,
	"SAFETY": Refused, "RECITATION": Refused, "LANGUAGE": Refused, "BLOCKLIST": Refused, "PROHIBITED_CONTENT": Refused,
	"SPII": Refused, "IMAGE_SAFETY": Refused, "IMAGE_PROHIBITED_CONTENT": Refused, "IMAGE_RECITATION": Refused,
	"ESCALATION": Refused, "PUP_LIMITED_DISABLED": Refused, "MODEL_ARMOR": Refused,
}

// geminiCall has no path to the name, which the result must repeat, or to the arguments, which may be absent.
var geminiCall = &callPaths{
	id: []string{"functionCall", "id"}, optionalID: true,
	partial: [][]string{{"functionCall", "willContinue"}, {"functionCall", "partialArgs"}},
}

func readGemini(in *rawjson.Reader) (*reply, error) {
	var found bool
	r := newReply("parts")
	candidate := func(key string) {
		switch key {
		case "content":
			found = r.readMessage(in, "model", readGeminiPart)
		case "finishReason":
			r.readStop(in, geminiStops)
		case "finishMessage":
			r.detail = in.Text()
		}
	}
	in.Object(func(key string) {
		switch key {
		case "candidates":
			r.isBody = true
			in.First(func() { in.Object(candidate) })
		case "promptFeedback":
			in.Member("blockReason", func() {
				if reason := in.Text(); reason != "" && reason != "BLOCKED_REASON_UNSPECIFIED" {
					r.setStop(Refused, reason)
				}
			})
		}
	})
	if !r.isBody {
		found = r.readMessage(in.Rewind(), "model", readGeminiPart)
	}
	return r.orError(found)
}

func readGeminiPart(in *rawjson.Reader, r *reply) {
	var text string
	var thought, isCall, hasOtherKeys bool
	var c call
	part := in.Object(func(key string) {
		switch key {
		case "text":
			text = in.SharedText()
		case "thought":
			thought = in.Bool()
		case "functionCall":
			isCall = in.Peek() == '{'
			c = readGeminiCall(in, r)
		default:
			hasOtherKeys = true
		}
	})
	if isCall {
		r.keepCall(part, c)
		return
	}
	if text == "" && !hasOtherKeys { // an empty part is refused, but one with a signature must go back
		r.drop()
		return
	}
	r.keep(part)
	if !thought {
		r.text = append(r.text, text...)
	}
}

func readGeminiCall(in *rawjson.Reader, r *reply) call {
	c := call{paths: geminiCall}
	in.Object(func(key string) {
		switch key {
		case "id":
			c.ID = in.Text()
		case "name":
			c.Name = in.Text()
		case "args":
			c.Arguments = bytes.Clone(in.Raw())
		case "willContinue":
			if in.Bool() {
				r.setStop(CutOff, "willContinue")
			}
		case "partialArgs":
			in.First(func() { r.setStop(CutOff, "partialArgs") })
		}
	})
	if c.Arguments == nil { // the service and its SDK leave empty arguments out
		c.Arguments = []byte("{}")
	}
	return c
}

func respondGemini(results []toolResult) []json.RawMessage {
	out := fill(bufferFor(results...), `{"role":"user","parts":[`)
	for _, res := range results {
		out = fill(comma(out), `{"functionResponse":{`)
		if res.call.ID != "" {
			out = fill(out, `"id":?,`, res.call.ID)
		}
		out = fill(out, `"name":?,"response":`, res.call.Name)
		switch {
		case res.err != nil:
			out = fill(out, `{"error":?}`, res.err.Error())
		// The service reads numbers as float64, and takes a $ref for the name of a part.
		// Middleware may have put anything in the result's place.
		case res.notes != nil, hasLongNumber(res.json), bytes.Contains(res.json, []byte(`"$ref"`)), !rawjson.Valid(res.json):
			out = fill(out, `{"output":?}`, res.text())
		default:
			out = append(append(fill(out, `{"output":`), res.json...), '}')
		}
		if res.files != nil {
			out = fill(out, `,"parts":[`)
			for _, f := range res.files {
				out = fill(comma(out), `{"inlineData":{"mimeType":?,"data":?}}`, f.MediaType, inBase64(f))
			}
			out = append(out, ']')
		}
		out = fill(out, "}}")
	}
	return []json.RawMessage{fill(out, "]}")}
}
