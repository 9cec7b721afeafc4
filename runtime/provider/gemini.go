package provider

import (
	"bytes"
	"encoding/json"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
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

func readGemini(data []byte) (*reply, error) {
	var response struct {
		Candidates []struct{ Content json.RawMessage }
	}
	if err := json.Unmarshal(data, &response); err != nil {
		return nil, err
	}
	if len(response.Candidates) > 0 && response.Candidates[0].Content != nil {
		data = response.Candidates[0].Content
	}
	var content struct {
		Role  string
		Parts []struct {
			Text         string
			Thought      bool
			FunctionCall *struct {
				ID, Name string
				Args     json.RawMessage
			}
		}
	}
	if err := json.Unmarshal(data, &content); err != nil || content.Role != "model" {
		return nil, err
	}
	r := &reply{}
	if len(content.Parts) > 0 {
		r.messages = append(r.messages, bytes.Clone(data))
	}
	for _, part := range content.Parts {
		if call := part.FunctionCall; call != nil {
			r.calls = append(r.calls, runtime.Request{ID: call.ID, Name: call.Name, Arguments: call.Args})
		} else if !part.Thought {
			r.text += part.Text
		}
	}
	return r, nil
}

func respondGemini(answers []answer) []json.RawMessage {
	type blob struct {
		MediaType string `json:"mimeType"`
		Data      []byte `json:"data"`
	}
	type response struct {
		ID       string                     `json:"id,omitempty"`
		Name     string                     `json:"name"`
		Response map[string]json.RawMessage `json:"response"`
		Parts    []map[string]blob          `json:"parts,omitempty"`
	}
	parts := make([]map[string]response, len(answers))
	for i, a := range answers {
		key, value := "output", a.json
		if a.err != nil {
			key, value = "error", encode(a.err.Error())
		} else if hasLongNumber(value) || bytes.Contains(value, []byte(`"$ref"`)) {
			// The service reads numbers as float64, and takes a $ref for the name of a part.
			value = encode(a.text())
		}
		r := response{ID: a.id, Name: a.tool, Response: map[string]json.RawMessage{key: value}}
		for _, f := range a.files {
			r.Parts = append(r.Parts, map[string]blob{"inlineData": {f.MediaType, f.Data}})
		}
		parts[i] = map[string]response{"functionResponse": r}
	}
	return []json.RawMessage{encode(struct {
		Role  string                `json:"role"`
		Parts []map[string]response `json:"parts"`
	}{"user", parts})}
}
