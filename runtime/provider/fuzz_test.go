package provider_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime/provider"
)

// statedReason finds a response's stop reason with the standard library.
func statedReason(p *provider.Provider, body any) (reason any, stated bool) {
	first := func(key string) any { return append(items(at(body, key)), nil)[0] }
	holder, key := body, ""
	switch p {
	case provider.OpenAI:
		holder, key = first("choices"), "finish_reason"
	case provider.Gemini:
		holder, key = first("candidates"), "finishReason"
	case provider.OpenAIResponses:
		key = "status"
	case provider.Anthropic:
		key = "stop_reason"
	case provider.Bedrock:
		key = "stopReason"
	case provider.Ollama:
		key = "done_reason"
	}
	object, _ := holder.(map[string]any)
	reason, stated = object[key]
	return reason, stated
}

// FuzzTurn gives each input to every provider's reader.
func FuzzTurn(f *testing.F) {
	eachReason(func(p *provider.Provider, reason string, _ provider.Stop) { f.Add(twoCalls(p, reason)) })
	for p, wire := range wires {
		f.Add([]byte(wire.text))
		f.Add(bytes.ReplaceAll(response(p, call{"f", `{"a":[1e18,null]}`}, call{"g.h", `"{"`}), []byte("c1"), []byte("c0")))
	}
	for _, c := range foreignCalls {
		f.Add([]byte(c.response))
	}
	reg, runs := counting(f)
	f.Fuzz(func(t *testing.T, response []byte) {
		body, _ := decoded(response)
		for _, p := range provider.All() {
			runs.Store(0)
			turn, err := p.Turn(t.Context(), reg, response)
			acted := runs.Load() > 0 || turn.Done
			if acted && (err != nil || body == nil) || runs.Load() > 0 && turn.Stop != provider.Called || turn.Done && len(turn.Calls) > 0 {
				t.Fatalf("%s: %d runs from %+v, %v", p.Name(), runs.Load(), turn, err)
			}
			good := strings.Fields(reasons[p][provider.Answered] + " " + reasons[p][provider.Called])
			if p == provider.OpenAI {
				good = append(good, "eos", "eos_token", "stop_sequence")
			}
			if reason, stated := statedReason(p, body); acted && stated && !slices.Contains(good, fmt.Sprint(reason)) {
				t.Fatalf("%s went on after the reason %v", p.Name(), reason)
			}
			checkHistory(t, p, turn)
		}
	})
}
