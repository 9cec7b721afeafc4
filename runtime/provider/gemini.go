package provider

import (
	"bytes"
	"encoding/json"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// Gemini is the generateContent API, of Google AI and of Vertex AI. Its messages are contents.
var Gemini = add(&Provider{
	name: "gemini", toolNames: regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$`), maxTools: 512,
	plain: &dialect{
		keeps: keywords{
			"enum": each(func(v *jsontree.Value) bool { return v.Is(jsontree.String) }),
		}.with("type", "properties", "required", "additionalProperties", "items", "prefixItems", "anyOf", "$ref", "title",
			"format", "minimum", "maximum", "minItems", "maxItems"),
		singleTypes: true, loneRefs: true, recursion: optionalRecursion,
	},
	define: defineGemini, read: readGemini, respond: respondGemini,
	group: "functionDeclarations",
	takes: func(f runtime.File) bool {
		return isImage(f) && f.MediaType != "image/gif" || f.MediaType == pdf || isText(f)
	},
})

func defineGemini(f function) json.RawMessage {
	return encode(struct {
		Name        string          `json:"name"`
		Description string          `json:"description,omitempty"`
		Parameters  json.RawMessage `json:"parametersJsonSchema"`
	}{f.Name, f.Description, f.Parameters})
}

func readGemini(in *rawjson.Reader) (*reply, error) {
	var r *reply
	in.Member("candidates", func() {
		in.First(func() { in.Member("content", func() { r = readGeminiContent(in) }) })
	})
	if r == nil {
		r = readGeminiContent(in.Rewind())
	}
	return found(r)
}

func readGeminiContent(in *rawjson.Reader) *reply {
	var role string
	r, parts := &reply{}, 0
	content := in.Object(func(key string) {
		switch key {
		case "role":
			role = in.Text()
		case "parts":
			in.Array(func() { parts++; readGeminiPart(in, r) })
		}
	})
	if role != "model" {
		return nil
	}
	if parts > 0 {
		r.keep(content)
	}
	return r
}

func readGeminiPart(in *rawjson.Reader, r *reply) {
	var text string
	var thought, isCall bool
	var call runtime.Request
	in.Object(func(key string) {
		switch key {
		case "text":
			text = in.Text()
		case "thought":
			thought = in.Bool()
		case "functionCall":
			isCall = in.Peek() == '{'
			in.Object(func(key string) {
				switch key {
				case "id":
					call.ID = in.Text()
				case "name":
					call.Name = in.Text()
				case "args":
					call.Arguments = bytes.Clone(in.Raw())
				}
			})
		}
	})
	if isCall {
		r.calls = append(r.calls, call)
	} else if !thought {
		r.text = append(r.text, text...)
	}
}

func respondGemini(answers []answer) []json.RawMessage {
	out := fill(roomFor(answers...), `{"role":"user","parts":[`)
	for _, a := range answers {
		if out = fill(comma(out), `{"functionResponse":{`); a.id != "" {
			out = fill(out, `"id":?,`, a.id)
		}
		switch out = fill(out, `"name":?,"response":`, a.tool); {
		case a.err != nil:
			out = fill(out, `{"error":?}`, a.err.Error())
		// The service reads numbers as float64, and takes a $ref for the name of a part.
		// Middleware may have put anything in the result's place.
		case hasLongNumber(a.json), bytes.Contains(a.json, []byte(`"$ref"`)), !rawjson.Valid(a.json):
			out = fill(out, `{"output":?}`, a.text())
		default:
			out = append(append(fill(out, `{"output":`), a.json...), '}')
		}
		if a.files != nil {
			out = fill(out, `,"parts":[`)
			for _, f := range a.files {
				out = fill(comma(out), `{"inlineData":{"mimeType":?,"data":?}}`, f.MediaType, inBase64(f))
			}
			out = append(out, ']')
		}
		out = fill(out, "}}")
	}
	return []json.RawMessage{fill(out, "]}")}
}
