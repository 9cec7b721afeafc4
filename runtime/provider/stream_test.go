package provider_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// A streamCase has a stream's events, one to a line, and the body that they make.
type streamCase struct {
	name         string
	p            *provider.Provider
	events, body string
	text         string
}

func chatDeltas(reason string, deltas ...string) string {
	var events string
	for _, delta := range deltas {
		events += `{"choices":[{"index":0,"delta":` + delta + `,"finish_reason":null}]}` + "\n"
	}
	return events + `{"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}]}`
}

func chatBody(reason, members string) string {
	return `{"object":"chat.completion","choices":[{"index":0,"finish_reason":"` + reason + `","message":{"role":"assistant",` + members + `}}]}`
}

func geminiChunks(parts ...string) string {
	var events string
	for _, part := range parts {
		events += `{"candidates":[{"content":{"role":"model","parts":[` + part + `]}}]}` + "\n"
	}
	return events + `{"candidates":[{"finishReason":"STOP"}]}`
}

func geminiBody(parts string) string {
	return `{"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":[` + parts + `]}}]}`
}

const twoChatCalls = `"tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{\"n\":1}"}},
	{"id":"b","type":"function","function":{"name":"f","arguments":"{}"}}]`

var streamCases = []streamCase{
	{
		name: "interleaved calls, from index 1", p: provider.OpenAI,
		events: chatDeltas("tool_calls",
			`{"tool_calls":[{"index":1,"id":"a","type":"function","function":{"name":"f","arguments":"{\"n\""}}]}`,
			`{"tool_calls":[{"index":2,"id":"b","type":"function","function":{"name":"f","arguments":"{"}}]}`,
			`{"tool_calls":[{"index":1,"id":"","function":{"name":"f","arguments":":1}"}},{"index":2,"type":null,"function":{"arguments":"}"}}]}`),
		body: chatBody("tool_calls", twoChatCalls),
	},
	{
		name: "calls with one index and no type", p: provider.OpenAI,
		events: chatDeltas("stop",
			`{"tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{\"n\":1}"}}]}`,
			`{"tool_calls":[{"index":0,"id":"b","function":{"name":"f","arguments":"{}"}}]}`),
		body: chatBody("stop", twoChatCalls),
	},
	{
		name: "a host's own fields", p: provider.OpenAI,
		events: chatDeltas("tool_calls",
			`{"role":"assistant","reasoning_content":"H","reasoning_details":[{"type":"reasoning.text","index":0,"text":"H"}]}`,
			`{"role":"assistant","reasoning_content":"m.","reasoning_details":[{"type":"reasoning.text","index":0,"text":"m."}]}`,
			`{"reasoning_content":null,"reasoning_details":[{"type":"reasoning.encrypted","index":0,"data":"x"}]}`,
			`{"tool_calls":[{"id":"a","function":{"name":"f","arguments":"{}"},"extra_content":{"google":{"thought_signature":"s"}}}]}`),
		body: chatBody("tool_calls", `"reasoning_content":"Hm.",
			"reasoning_details":[{"type":"reasoning.text","index":0,"text":"Hm."},{"type":"reasoning.encrypted","index":0,"data":"x"}],
			"tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{}"},"extra_content":{"google":{"thought_signature":"s"}}}]`),
	},
	{
		name: "parts, and then text", p: provider.OpenAI, text: "Oh. Hi.",
		events: chatDeltas("stop", `{"content":"Oh. "}`, `{"content":[{"type":"thinking","thinking":[]}]}`, `{"content":"H"}`, `{"content":"i."}`),
		body:   chatBody("stop", `"content":[{"type":"text","text":"Oh. "},{"type":"thinking","thinking":[]},{"type":"text","text":"Hi."}]`),
	},
	{
		name: "a character in two pieces", p: provider.OpenAI, text: "\ufffd\ufffd",
		events: chatDeltas("stop", `{"content":"\ud83d"}`, `{"content":"\ude00"}`),
		body:   chatBody("stop", `"content":"😀"`),
	},
	{
		name: "a second choice", p: provider.OpenAI, text: "Hi.",
		events: `{"choices":[{"index":1,"delta":{"content":"No."},"finish_reason":"length"}]}` + "\n" + chatDeltas("stop", `{"content":"Hi."}`),
		body:   chatBody("stop", `"content":"Hi."`),
	},
	{
		name: "a last event with no output", p: provider.OpenAIResponses, text: "Hi.",
		events: `{"type":"response.created","response":{"status":"in_progress","output":[]}}
			{"type":"response.output_text.delta","delta":"Hi."}
			{"type":"response.output_item.done","output_index":1,"item":{"type":"function_call","call_id":"c","name":"f","arguments":"{}"}}
			{"type":"response.output_item.done","output_index":0,"item":{"type":"reasoning","encrypted_content":"x"}}
			{"type":"response.completed","response":{"status":"completed","output":[]}}`,
		body: `{"status":"completed","output":[{"type":"reasoning","encrypted_content":"x"},
			{"type":"function_call","call_id":"c","name":"f","arguments":"{}"}]}`,
	},
	{
		name: "citations, compaction and usage", p: provider.Anthropic, text: "Hi.",
		events: `{"type":"message_start","message":{"type":"message","role":"assistant","content":[],"usage":{"input_tokens":5,"output_tokens":1}}}
			{"type":"content_block_start","index":0,"content_block":{"type":"compaction","content":null}}
			{"type":"content_block_delta","index":0,"delta":{"type":"compaction_delta","content":"So far."}}
			{"type":"content_block_start","index":1,"content_block":{"type":"text","text":"H","citations":[]}}
			{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"c","name":"f","input":{}}}
			{"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"{\"n\":90071992"}}
			{"type":"content_block_delta","index":1,"delta":{"type":"citations_delta","citation":{"cited_text":"x"}}}
			{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"i."}}
			{"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"54740993}"}}
			{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":null,"output_tokens":9}}
			{"type":"message_stop"}`,
		body: `{"type":"message","role":"assistant","stop_reason":"tool_use","usage":{"input_tokens":5,"output_tokens":9},"content":[
			{"type":"compaction","content":"So far."},{"type":"text","text":"Hi.","citations":[{"cited_text":"x"}]},
			{"type":"tool_use","id":"c","name":"f","input":{"n":9007199254740993}}]}`,
	},
	{
		name: "signatures stay on their parts", p: provider.Gemini, text: "Hi. Bye.",
		events: geminiChunks(`{"text":"H","thought":true}`, `{"text":"m.","thought":true},{"text":"H"}`, `{"text":"i."}`,
			`{"text":"","thoughtSignature":"s"}`, `{"text":" Bye."}`, `{"functionCall":{"name":"f"},"thoughtSignature":"t"}`, `{"text":""}`),
		body: geminiBody(`{"text":"Hm.","thought":true},{"text":"Hi."},{"text":"","thoughtSignature":"s"},{"text":" Bye."},
			{"functionCall":{"name":"f"},"thoughtSignature":"t"}`),
	},
	{
		name: "streamed arguments", p: provider.Gemini,
		events: geminiChunks(`{"functionCall":{"name":"f","willContinue":true},"thoughtSignature":"s"}`,
			`{"functionCall":{"partialArgs":[{"jsonPath":"$.stops[0].city","stringValue":"Br","willContinue":true}],"willContinue":true}}`,
			`{"functionCall":{"partialArgs":[{"jsonPath":"$.stops[0].city","stringValue":"est"},{"jsonPath":"$.stops[1]","nullValue":null}],"willContinue":true}}`,
			`{"functionCall":{"partialArgs":[{"jsonPath":"$['a.b']","numberValue":1.5},{"jsonPath":"$.c","boolValue":false}],"willContinue":true}}`,
			`{"functionCall":{}}`, `{"functionCall":{"name":"f","args":{}}}`),
		body: geminiBody(`{"functionCall":{"name":"f","args":{"stops":[{"city":"Brest"},null],"a.b":1.5,"c":false}},"thoughtSignature":"s"},
			{"functionCall":{"name":"f","args":{}}}`),
	},
	{
		name: "a call that never ends", p: provider.Gemini,
		events: geminiChunks(`{"functionCall":{"name":"f","willContinue":true}}`),
		body:   geminiBody(`{"functionCall":{"name":"f","willContinue":true}}`),
	},
	{
		name: "a blocked prompt", p: provider.Gemini,
		events: `{"promptFeedback":{"blockReason":"SAFETY"}}`, body: `{"promptFeedback":{"blockReason":"SAFETY"}}`,
	},
	{
		name: "every kind of block", p: provider.Bedrock, text: "Hi.",
		events: `{"role":"assistant","p":"ab"}
			{"contentBlockIndex":0,"delta":{"reasoningContent":{"redactedContent":"YQ=="}}}
			{"contentBlockIndex":0,"delta":{"reasoningContent":{"redactedContent":"Yg=="}}}
			{"contentBlockIndex":1,"delta":{"text":"H"}}
			{"contentBlockIndex":1,"delta":{"citation":{"title":"x"}}}
			{"contentBlockIndex":1,"delta":{"text":"i."}}
			{"contentBlockIndex":1,"p":"abc"}
			{"contentBlockIndex":2,"start":{"toolResult":{"toolUseId":"s"}}}
			{"contentBlockIndex":2,"delta":{"toolResult":[{"text":"x"}]}}
			{"contentBlockIndex":3,"start":{"image":{"format":"png"}}}
			{"contentBlockIndex":3,"delta":{"image":{"source":{"bytes":"YQ=="}}}}
			{"contentBlockIndex":4,"start":{"toolUse":{"toolUseId":"c","name":"f"}}}
			{"stopReason":"tool_use"}`,
		body: `{"stopReason":"tool_use","output":{"message":{"role":"assistant","content":[{"reasoningContent":{"redactedContent":"YWI="}},
			{"citationsContent":{"content":[{"text":"Hi."}],"citations":[{"title":"x"}]}},{"toolResult":{"toolUseId":"s","content":[{"text":"x"}]}},
			{"image":{"format":"png","source":{"bytes":"YQ=="}}},{"toolUse":{"toolUseId":"c","name":"f","input":{}}}]}}}`,
	},
	{
		name: "thinking and calls", p: provider.Ollama, text: "Hi.",
		events: `{"done":false,"message":{"role":"assistant","content":"H","thinking":"Hm."}}
			{"done":false,"message":{"role":"assistant","content":"i.","tool_calls":[{"function":{"name":"f","arguments":{"id":"x"}}}]}}
			{"done":true,"done_reason":"stop","eval_count":9,"message":{"role":"assistant","content":""}}`,
		body: `{"done":true,"done_reason":"stop","eval_count":9,
			"message":{"role":"assistant","content":"Hi.","thinking":"Hm.","tool_calls":[{"function":{"name":"f","arguments":{"id":"x"}}}]}}`,
	},
}

// join adds events through one buffer, as a scanner would, and returns the stream, its text and its last error.
func join(p *provider.Provider, events ...string) (stream *provider.Stream, text string, err error) {
	stream = p.NewStream()
	buffer := make([]byte, 0, 1024)
	for _, event := range events {
		var piece string
		buffer = append(buffer[:0], event...)
		piece, err = stream.Add(buffer)
		text += piece
		clear(buffer)
	}
	return stream, text, err
}

func (c streamCase) lines() []string { return strings.Split(c.events, "\n") }

func TestAStreamMakesTheWholeBody(t *testing.T) {
	for _, c := range streamCases {
		t.Run(c.p.Name()+"/"+c.name, func(t *testing.T) {
			stream, text, err := join(c.p, c.lines()...)
			check(t, err)
			for range 2 {
				got, err := jsontree.Parse(string(stream.Response()))
				if err != nil || !got.Equal(jsontree.MustParse(c.body)) || text != c.text {
					t.Errorf("got %q and %s, %v", text, stream.Response(), err)
				}
			}
		})
	}
}

func checkBrokenOff(t *testing.T, p *provider.Provider, stream *provider.Stream, text string) {
	t.Helper()
	reg, runs := counting(t)
	turn, err := p.Turn(t.Context(), reg, stream.Response())
	stopped, ok := errors.AsType[*provider.StopError](err)
	if !ok || stopped.Stop != provider.Failed || runs.Load() != 0 || len(turn.Calls) != 0 || turn.Text != text {
		t.Errorf("%s gave %+v, %v", stream.Response(), turn, err)
	}
}

func TestAStreamWithoutItsEndFails(t *testing.T) {
	for _, c := range streamCases {
		for n := range c.lines() {
			stream, text, _ := join(c.p, c.lines()[:n]...)
			checkBrokenOff(t, c.p, stream, text)
		}
	}
}

func TestABadEventBreaksTheStreamOff(t *testing.T) {
	for _, c := range streamCases {
		lines := c.lines()
		last := len(lines) - 1
		for bad, want := range map[string]string{
			`{"error":{"message":"Overloaded."}}`: "Overloaded.", `{"type":"error","code":"busy"}`: "busy",
			`{"text":"a`: "cut off", `null`: "not an object", ``: "cut off",
		} {
			stream, text, err := join(c.p, append(lines[:last:last], bad, lines[last])...)
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s, %s: got %v", c.p.Name(), bad, err)
			}
			checkBrokenOff(t, c.p, stream, text)
		}
	}
}

func TestEventsThatCannotBeJoined(t *testing.T) {
	partial := func(path string) string {
		return geminiChunks(`{"functionCall":{"name":"f","partialArgs":[{"jsonPath":"` + path + `","numberValue":1}]}}`)
	}
	for _, c := range []struct {
		p           *provider.Provider
		events, err string
	}{
		{provider.Anthropic, `{"type":"content_block_delta","index":3,"delta":{}}`, "block 3 has not started"},
		{provider.Anthropic, `{"type":"message_start"}` + "\n" + `{"type":"message_start"}`, "second response"},
		{provider.OpenAIResponses, `{"type":"response.created"}` + "\n" + `{"type":"response.created"}`, "second response"},
		{provider.Bedrock, `{"role":"assistant"}` + "\n" + `{"role":"assistant"}`, "second response"},
		{provider.Gemini, `{"responseId":"a"}` + "\n" + `{"responseId":"b"}`, "second response"},
		{provider.Ollama, `{"done":true}` + "\n" + `{"done":false}`, "second response"},
		{provider.Bedrock, `{"message":"Too many requests."}`, "Too many requests."},
		{provider.Bedrock, `{"contentBlockIndex":0,"delta":{"song":{}}}`, `unknown kind "song"`},
		{provider.Gemini, partial("$.a[999999999]"), "cannot place"},
		{provider.Gemini, partial("a"), "cannot place"},
		{provider.Gemini, geminiChunks(`{"functionCall":{"name":"f","willContinue":true}}`, `{"functionCall":{"name":"g"}}`), "before the last"},
	} {
		stream, _, err := join(c.p, strings.Split(c.events, "\n")...)
		if !strings.Contains(fmt.Sprint(err), c.err) {
			t.Errorf("%s: got %v", c.events, err)
		}
		checkBrokenOff(t, c.p, stream, "")
	}
}

func TestChunksAfterTheFinishReason(t *testing.T) {
	const call = `{"tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{}"}}]}`
	for _, c := range []struct {
		reason, after string
		want          provider.Stop
	}{
		{"tool_calls", `[DONE]`, provider.Called},
		{"tool_calls", `{"choices":[{"index":0,"delta":{"content":""},"finish_reason":null}],"usage":{}}`, provider.Called},
		{"tool_calls", `{"choices":[{"index":0,"finish_reason":"content_filter"}]}`, provider.Refused},
		{"length", `{"choices":[{"index":0,"finish_reason":"stop"}]}`, provider.CutOff},
		{"tool_calls", `{"choices":[{"delta":{"tool_calls":[{"index":1,"id":"b","function":{"name":"f"}}]}}]}`, provider.Failed},
		{"tool_calls", `{"error":"Overloaded."}`, provider.Failed},
	} {
		stream, _, _ := join(provider.OpenAI, append(strings.Split(chatDeltas(c.reason, call), "\n"), c.after)...)
		reg, runs := counting(t)
		turn, _ := provider.OpenAI.Turn(t.Context(), reg, stream.Response())
		if turn.Stop != c.want || (runs.Load() == 1) != (c.want == provider.Called) {
			t.Errorf("%s, then %s: %d runs, %+v", c.reason, c.after, runs.Load(), turn)
		}
	}
}

func TestStreamedArgumentsThatAreNotJSONDoNotRun(t *testing.T) {
	for p, events := range map[*provider.Provider]string{
		provider.OpenAI: chatDeltas("tool_calls", `{"tool_calls":[{"index":0,"id":"c","function":{"name":"f","arguments":"{\"a\":"}}]}`),
		provider.Anthropic: `{"type":"message_start","message":{"role":"assistant"}}
			{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"c","name":"f","input":{}}}
			{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"a\":"}}
			{"type":"message_delta","delta":{"stop_reason":"tool_use"}}
			{"type":"message_stop"}`,
		provider.Bedrock: `{"contentBlockIndex":0,"start":{"toolUse":{"toolUseId":"c","name":"f"}}}
			{"contentBlockIndex":0,"delta":{"toolUse":{"input":"{\"a\":"}}}
			{"stopReason":"tool_use"}`,
	} {
		stream, _, err := join(p, strings.Split(events, "\n")...)
		check(t, err)
		reg, runs := counting(t)
		turn, err := p.Turn(t.Context(), reg, stream.Response())
		if err != nil || runs.Load() != 0 || len(turn.Outcomes) != 1 || turn.Outcomes[0].Err == nil {
			t.Errorf("%s: %d runs, %+v, %v", p.Name(), runs.Load(), turn, err)
		}
		checkHistory(t, p, turn)
	}
}

func FuzzStream(f *testing.F) {
	for _, c := range streamCases {
		f.Add(c.events)
	}
	f.Fuzz(func(t *testing.T, events string) {
		for _, p := range provider.All() {
			stream, _, _ := join(p, strings.Split(events, "\n")...)
			if body := stream.Response(); !json.Valid(body) {
				t.Errorf("%s: %s is not JSON", p.Name(), body)
			}
		}
	})
}

func TestBedrockMayStartACitedBlock(t *testing.T) {
	stream := provider.Bedrock.NewStream()
	for _, event := range []string{
		`{"contentBlockIndex":0,"start":{"citationsContent":{}}}`,
		`{"contentBlockIndex":0,"delta":{"text":"Cited."}}`,
		`{"stopReason":"end_turn"}`,
	} {
		_, err := stream.Add([]byte(event))
		check(t, err)
	}
	turn, err := provider.Bedrock.Turn(t.Context(), runtime.NewRegistry(), stream.Response())
	if err != nil || turn.Text != "Cited." {
		t.Errorf("got %q, %v", turn.Text, err)
	}
}
