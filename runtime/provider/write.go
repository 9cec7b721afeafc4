package provider

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// encode marshals a definition, whose raw parts are known to be JSON.
func encode(v any) json.RawMessage {
	var out bytes.Buffer
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	if err := e.Encode(v); err != nil {
		panic(err)
	}
	return bytes.Clone(out.Bytes()[:out.Len()-1]) // without the spare room of the buffer
}

// fill appends template, with one of texts as a JSON string in place of each ?.
func fill(out []byte, template string, texts ...string) []byte {
	for _, text := range texts {
		before, after, _ := strings.Cut(template, "?")
		out, template = jsontext.AppendString(append(out, before...), text), after
	}
	return append(out, template...)
}

// comma readies an open array for its next item.
func comma(out []byte) []byte {
	if out[len(out)-1] == '[' {
		return out
	}
	return append(out, ',')
}

// roomFor returns a buffer that a message with the answers is likely to fit.
func roomFor(answers ...answer) []byte {
	const envelope = 160
	size := 0
	for _, a := range answers {
		size += envelope + len(a.json)*5/4
	}
	return make([]byte, 0, size)
}
