package provider_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

func picture(t *testing.T, width int) []byte {
	t.Helper()
	var out bytes.Buffer
	check(t, png.Encode(&out, image.NewGray(image.Rect(0, 0, width, 1))))
	return out.Bytes()
}

func TestFilesThatAServiceRefusesBecomeWords(t *testing.T) {
	file := func(mediaType string, data []byte, padding int) []runtime.File {
		return []runtime.File{{Name: "a", MediaType: mediaType, Data: slices.Concat(data, make([]byte, padding))}}
	}
	small, wide := file("image/png", picture(t, 1), 0), file("image/png", picture(t, 2001), 0)
	webp := func(chunk string) []runtime.File {
		return file("image/webp", []byte("RIFF\x00\x00\x00\x00WEBP"+chunk), 0)
	}
	for name, c := range map[string]struct {
		p        *provider.Provider
		files    []runtime.File
		attached int
		note     string
	}{
		"within the limits": {provider.Anthropic, slices.Repeat(small, 100), 100, ""},
		"too many":          {provider.Anthropic, slices.Repeat(small, 101), 100, "at most 100 images"},
		"many and wide":     {provider.Anthropic, slices.Repeat(wide, 21), 20, "at most 20 images if any has over 2000 pixels"},
		"too wide":          {provider.Bedrock, file("image/png", picture(t, 8001), 0), 0, "8001 pixels"},
		"too large":         {provider.Anthropic, file("image/png", picture(t, 1), 4<<20), 0, "too large"},
		"too much in all":   {provider.Gemini, slices.Repeat(file("application/pdf", []byte("%PDF-"), 7<<20), 2), 1, "bytes of files"},
		"documents":         {provider.Bedrock, slices.Repeat(file("text/csv", []byte("a,b,c,d,e"), 0), 6), 5, "at most 5 documents"},
		"another image":     {provider.OpenAI, file("image/jpeg", picture(t, 1), 0), 0, "its content is not image/jpeg"},
		"cut short":         {provider.Ollama, file("image/png", picture(t, 1)[:12], 0), 0, "its content is not image/png"},
		"no PDF":            {provider.OpenAIResponses, file("application/pdf", []byte("<html>"), 0), 0, "its content is not application/pdf"},
		"no text":           {provider.Gemini, file("text/plain", []byte("\xff\xfe\xfd\xfc"), 0), 0, "its content is not text/plain"},
		"long, other type":  {provider.Anthropic, file("application/zip", []byte("PK"), 1<<20), 0, "its type cannot be sent"},
		"lossy WebP":        {provider.Anthropic, webp("VP8 \x00\x00\x00\x00\x00\x00\x00\x9d\x01\x2a\x01\x00\x41\x1f"), 0, "8001 pixels"},
		"lossless WebP":     {provider.Anthropic, webp("VP8L\x00\x00\x00\x00\x2f\x40\x1f\x00\x00"), 0, "8001 pixels"},
		"extended WebP":     {provider.Anthropic, webp("VP8X\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x3f\x1f\x00"), 1, ""},
	} {
		t.Run(name, func(t *testing.T) {
			// Each file comes from a call of its own, since the limits hold for the whole turn.
			var calls []runtime.Request
			var outcomes []runtime.Outcome
			for i, f := range c.files {
				result, err := runtime.NewResult(f)
				check(t, err)
				calls = append(calls, runtime.Request{ID: fmt.Sprint("c", i), Name: "f"})
				outcomes = append(outcomes, runtime.Outcome{Result: result})
			}
			sent := fmt.Sprintf("%s", c.p.Results(calls, outcomes))
			attached := strings.Count(sent, base64.StdEncoding.EncodeToString(c.files[0].Data))
			notes := strings.Count(sent, "is not attached")
			if attached != c.attached || notes != len(c.files)-c.attached || !strings.Contains(sent, c.note) {
				t.Errorf("%d attached and %d notes, in %.400s", attached, notes, sent)
			}
		})
	}
}

func TestASmallFileBesideStructuredContentIsInTheText(t *testing.T) {
	result, err := runtime.NewResult(runtime.Blocks(`{"structuredContent":{"n":1},"content":[
		{"type":"resource","resource":{"uri":"file:///a.md","mimeType":"text/markdown","text":"# Minutes"}},
		{"type":"audio","mimeType":"audio/wav","data":"UklGRg=="}]}`))
	check(t, err)
	sent := fmt.Sprintf("%s", provider.OpenAI.Results([]runtime.Request{{ID: "c", Name: "f"}}, []runtime.Outcome{{Result: result}}))
	if !strings.Contains(sent, "# Minutes") || !strings.Contains(sent, "UklGRg==") || strings.Contains(sent, "not attached") {
		t.Errorf("sent %s", sent)
	}
}

func TestTextAndLinksBesideStructuredContentReachTheModel(t *testing.T) {
	result, err := runtime.NewResult(runtime.Blocks(`{"structuredContent":{"count":1},"content":[
		{"type":"text","text":"{\"count\": 1}"},
		{"type":"text","text":"The data is stale."},
		{"type":"resource_link","uri":"https://example.com/full","name":"full"}]}`))
	check(t, err)
	for _, p := range provider.All() {
		sent := fmt.Sprintf("%s", p.Results([]runtime.Request{{ID: "c", Name: "f"}}, []runtime.Outcome{{Result: result}}))
		if strings.Count(sent, "count") != 1 || !strings.Contains(sent, "is stale.") || !strings.Contains(sent, "example.com/full") {
			t.Errorf("%s sent %s", p.Name(), sent)
		}
	}
}
