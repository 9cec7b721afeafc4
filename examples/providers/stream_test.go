package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/ollama/ollama/api"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/examples/providers/internal/fake"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

var streamedCalls = []fake.Call{
	{Tool: "get_order", Arguments: `{"id":9007199254740993}`},
	{Tool: "ping", Arguments: `{}`},
	{Tool: "count_labels", Arguments: `{"labels":{"a\"\n":"é😀"}}`},
}

// A callLog has the calls that reached a registry.
type callLog struct {
	mu    sync.Mutex
	calls []string
}

// take returns the calls since the last take, sorted.
func (l *callLog) take() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	calls := l.calls
	l.calls = nil
	slices.Sort(calls)
	return calls
}

func loggingRegistry(t *testing.T) (*runtime.Registry, *callLog) {
	t.Helper()
	calls := new(callLog)
	reg, err := newRegistry(runtime.WithMiddleware(func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			calls.mu.Lock()
			calls.calls = append(calls.calls, req.ID+" "+req.Name+" "+string(req.Arguments))
			calls.mu.Unlock()
			return next(ctx, req)
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	pong := func(context.Context, json.RawMessage) (any, error) { return "pong", nil }
	if err := reg.Register(runtime.NewTool("ping", "Takes nothing.", []byte(`{"type":"object","properties":{}}`), pong)); err != nil {
		t.Fatal(err)
	}
	return reg, calls
}

// withoutNulls deletes null members, which the services read as absent ones.
func withoutNulls(v any) any {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			withoutNulls(item)
		}
	case map[string]any:
		maps.DeleteFunc(v, func(_ string, member any) bool { return withoutNulls(member) == nil })
	}
	return v
}

func TestAStreamedTurnIsTheUnstreamedOne(t *testing.T) {
	for _, p := range provider.All() {
		modes := map[string][]provider.Option{"default": nil}
		if p == provider.Anthropic || p == provider.OpenAIResponses {
			modes["deferred"] = []provider.Option{provider.Deferred()}
		}
		for mode, options := range modes {
			t.Run(p.Name()+"/"+mode, func(t *testing.T) {
				reg, calls := loggingRegistry(t)
				server := fake.Start(p.Name(), streamedCalls...)
				defer server.Close()
				ask := func(live io.Writer) ([]string, any) {
					answer, err := askFake(t.Context(), agent{reg: reg, model: "test-model", options: options, live: live}, p.Name(), server)
					if err != nil || answer != fake.Answer {
						t.Fatalf("got %q, %v", answer, err)
					}
					return calls.take(), withoutNulls(server.History())
				}
				wantCalls, wantHistory := ask(nil)
				if len(wantCalls) < 2 || server.Events() != nil {
					t.Fatalf("with no streaming, the calls are %q and there are %d events", wantCalls, len(server.Events()))
				}
				var live strings.Builder
				gotCalls, gotHistory := ask(&live)
				if !slices.Equal(gotCalls, wantCalls) {
					t.Errorf("the calls are\n%q, want\n%q", gotCalls, wantCalls)
				}
				if !reflect.DeepEqual(gotHistory, wantHistory) {
					t.Errorf("the history is\n%v, want\n%v", gotHistory, wantHistory)
				}
				if live.String() != fake.Preamble+fake.Answer || server.Events() == nil {
					t.Errorf("%d events showed %q", len(server.Events()), live.String())
				}
			})
		}
	}
}

func TestACutOffStreamedAnswerIsAnError(t *testing.T) {
	reg, _ := loggingRegistry(t)
	for _, p := range provider.All() {
		server := fake.StartOutOfTokens(p.Name())
		answer, err := askFake(t.Context(), agent{reg: reg, model: "test-model", live: io.Discard}, p.Name(), server)
		if stopped, ok := errors.AsType[*provider.StopError](err); !ok || stopped.Stop != provider.CutOff || answer != "" {
			t.Errorf("%s: got %q, %v", p.Name(), answer, err)
		}
		server.Close()
	}
}

// A carelessReader streams one response, looks at no error, and returns whatever it has.
type carelessReader struct {
	name     string
	provider *provider.Provider
	// lastEvent is in the event with which the service ends the turn. Only counts of tokens and end marks follow it.
	lastEvent string
	read      func(context.Context, clients) []byte
}

var (
	quiet            = agent{model: "test-model", live: io.Discard}
	anthropicRequest = anthropic.MessageNewParams{Model: "test-model", MaxTokens: 100}
)

func accumulateAnthropic(ctx context.Context, c clients) (message anthropic.Message) {
	for events := c.anthropic.Messages.NewStreaming(ctx, anthropicRequest); events.Next(); {
		_ = message.Accumulate(events.Current())
	}
	return message
}

var carelessReaders = []carelessReader{
	{"accumulator", provider.OpenAI, `"finish_reason":"tool_calls"`, func(ctx context.Context, c clients) []byte {
		var accumulator openai.ChatCompletionAccumulator
		for chunks := c.openai.Chat.Completions.NewStreaming(ctx, openai.ChatCompletionNewParams{}); chunks.Next(); {
			accumulator.AddChunk(chunks.Current())
		}
		body, _ := json.Marshal(accumulator.ChatCompletion)
		return body
	}},
	{"stream", provider.OpenAI, `"finish_reason":"tool_calls"`, func(ctx context.Context, c clients) []byte {
		stream := provider.OpenAI.NewStream()
		for chunks := c.openai.Chat.Completions.NewStreaming(ctx, openai.ChatCompletionNewParams{}); chunks.Next(); {
			_, _ = stream.Add([]byte(chunks.Current().RawJSON()))
		}
		return stream.Response()
	}},
	{"stream", provider.OpenAIResponses, "response.completed", func(ctx context.Context, c clients) []byte {
		body, _ := quiet.streamResponses(ctx, c.openai, responses.ResponseNewParams{})
		return body
	}},
	{"accumulator", provider.Anthropic, "message_stop", func(ctx context.Context, c clients) []byte {
		return []byte(accumulateAnthropic(ctx, c).RawJSON())
	}},
	{"stream", provider.Anthropic, "message_stop", func(ctx context.Context, c clients) []byte {
		stream := provider.Anthropic.NewStream()
		for events := c.anthropic.Messages.NewStreaming(ctx, anthropicRequest); events.Next(); {
			_, _ = stream.Add([]byte(events.Current().RawJSON()))
		}
		return stream.Response()
	}},
	{"stream", provider.Gemini, "finishReason", func(ctx context.Context, c clients) []byte {
		stream := provider.Gemini.NewStream()
		//nolint:errcheck // the test is of a program that ignores it
		for chunk := range c.gemini.Models.GenerateContentStream(ctx, "test-model", genai.Text(question), nil) {
			_, _ = stream.AddValue(chunk)
		}
		return stream.Response()
	}},
	{"stream", provider.Bedrock, "stopReason", func(ctx context.Context, c clients) []byte {
		const tools = `{"tools":[{"toolSpec":{"name":"ping","inputSchema":{"json":{"type":"object","properties":{}}}}}]}`
		body, _ := quiet.streamBedrock(ctx, c.bedrock, map[string]any{"toolConfig": json.RawMessage(tools)})
		return body
	}},
	{"stream", provider.Ollama, `"done":true`, func(ctx context.Context, c clients) []byte {
		body, _ := quiet.sendOllama(ctx, c.ollama, &api.ChatRequest{Stream: new(true)})
		return body
	}},
}

// breakPoints returns offsets at the start of each event and inside it, up to and with the one that has the mark.
func breakPoints(t *testing.T, events [][]byte, mark string) (offsets []int) {
	t.Helper()
	start := 0
	for _, event := range events {
		lastByte := len(bytes.TrimRight(event, "\r\n")) - 1
		offsets = append(offsets, start, start+3, start+len(event)/2, start+lastByte)
		if bytes.Contains(event, []byte(mark)) {
			return offsets
		}
		start += len(event)
	}
	t.Fatalf("no event has %s", mark)
	return nil
}

func TestAStreamThatBreaksOffRunsNoCall(t *testing.T) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard) // Gemini's SDK logs each reset
	for _, reader := range carelessReaders {
		p := reader.provider
		t.Run(p.Name()+"/"+reader.name, func(t *testing.T) {
			reg, calls := loggingRegistry(t)
			server := fake.Start(p.Name(), streamedCalls...)
			defer server.Close()
			c, err := connect(t.Context(), server)
			if err != nil {
				t.Fatal(err)
			}
			defer c.http.CloseIdleConnections()

			turn, err := p.Turn(t.Context(), reg, reader.read(t.Context(), c))
			if err != nil || len(calls.take()) < 2 || turn.Text != fake.Preamble {
				t.Fatalf("the whole stream gave %+v, %v", turn, err)
			}
			for _, offset := range breakPoints(t, server.Events(), reader.lastEvent) {
				for _, reset := range []bool{false, true} {
					server.BreakOff(offset, reset)
					turn, err := p.Turn(t.Context(), reg, reader.read(t.Context(), c))
					if ran := calls.take(); err == nil || turn.Done || ran != nil {
						t.Fatalf("cut at %d, reset %v: ran %q, and gave %+v, %v", offset, reset, ran, turn, err)
					}
				}
			}
		})
	}
}

func TestEachLoopReportsAStreamThatBreaksOff(t *testing.T) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	for _, reader := range carelessReaders {
		if reader.name == "accumulator" {
			continue // its provider is in the list twice
		}
		t.Run(reader.provider.Name(), func(t *testing.T) {
			reg, calls := loggingRegistry(t)
			server := fake.Start(reader.provider.Name(), streamedCalls[1])
			defer server.Close()
			ask := func() (string, error) {
				return askFake(t.Context(), agent{reg: reg, model: "test-model", live: io.Discard}, reader.provider.Name(), server)
			}
			server.BreakOff(0, false)
			_, _ = ask() // so that Events has the first response
			offsets := breakPoints(t, server.Events(), reader.lastEvent)
			for _, offset := range offsets[len(offsets)-8:] { // the call's arguments are complete by then
				for _, reset := range []bool{false, true} {
					server.BreakOff(offset, reset)
					answer, err := ask()
					if ran := calls.take(); err == nil || errors.Is(err, errNoAnswer) || ran != nil {
						t.Fatalf("cut at %d, reset %v: ran %q, and gave %q, %v", offset, reset, ran, answer, err)
					}
				}
			}
		})
	}
}

func TestAnthropicArgumentsThatAreNotJSONDoNotRun(t *testing.T) {
	const events = `event: message_start
data: {"type":"message_start","message":{"id":"m","role":"assistant","content":[],"stop_reason":null}}

event: content_block_start
data: {"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"c","name":"ping","input":{}}}

event: content_block_delta
data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"host\": \"a"}}

event: content_block_stop
data: {"type":"content_block_stop","index":0}

event: message_delta
data: {"type":"message_delta","delta":{"stop_reason":"tool_use"}}

event: message_stop
data: {"type":"message_stop"}

`
	answer := func(*http.Request, anthropicoption.MiddlewareNext) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(events))}, nil
	}
	server := fake.Start("anthropic")
	defer server.Close()
	c, err := connect(t.Context(), server)
	if err != nil {
		t.Fatal(err)
	}
	body, err := quiet.streamAnthropic(t.Context(), c.anthropic, anthropicRequest, anthropicoption.WithMiddleware(answer))
	if err != nil {
		t.Fatal(err)
	}
	reg, _ := loggingRegistry(t)
	turn, err := provider.Anthropic.Turn(t.Context(), reg, body)
	if err != nil || len(turn.Outcomes) != 1 || turn.Outcomes[0].Err == nil {
		t.Errorf("%s gave %+v, %v", body, turn, err)
	}
}
