package provider_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// counting returns a registry with the tool f, and how often that has run.
func counting(t testing.TB) (*runtime.Registry, *atomic.Int32) {
	t.Helper()
	runs := new(atomic.Int32)
	return exact(t, runtime.NewTool("f", "Counts.", []byte(`{"type":"object"}`), func(context.Context, json.RawMessage) (any, error) {
		runs.Add(1)
		return "ran", nil
	})), runs
}

// stopped has each provider's response as a template for a stop reason and the content, and an item of text.
var stopped = map[*provider.Provider]struct{ response, text string }{
	provider.OpenAI:          {`{"choices":[{"finish_reason":%s,"message":{"role":"assistant","content":"Hi.","tool_calls":[%s]}}]}`, ``},
	provider.OpenAIResponses: {`{"status":%s,"output":[%s]}`, `{"type":"message","content":[{"type":"output_text","text":"Hi."}]}`},
	provider.Anthropic:       {`{"role":"assistant","stop_reason":%s,"content":[%s]}`, `{"type":"text","text":"Hi."}`},
	provider.Gemini:          {`{"candidates":[{"finishReason":%s,"content":{"role":"model","parts":[%s]}}]}`, `{"text":"Hi."}`},
	provider.Bedrock:         {`{"stopReason":%s,"output":{"message":{"role":"assistant","content":[%s]}}}`, `{"text":"Hi."}`},
	provider.Ollama:          {`{"done":true,"done_reason":%s,"message":{"role":"assistant","content":"Hi.","tool_calls":[%s]}}`, ``},
}

// reasons has every value of each official SDK's enum, separated by spaces.
var reasons = map[*provider.Provider]map[provider.Stop]string{
	provider.OpenAI: {
		provider.Answered: "stop", provider.Called: "tool_calls function_call", provider.CutOff: "length", provider.Refused: "content_filter",
	},
	provider.OpenAIResponses: {
		provider.Answered: "completed", provider.CutOff: "incomplete", provider.Failed: "failed in_progress cancelled queued",
	},
	provider.Anthropic: {
		provider.Answered: "end_turn stop_sequence", provider.Called: "tool_use", provider.Paused: "pause_turn compaction",
		provider.CutOff: "max_tokens model_context_window_exceeded", provider.Refused: "refusal",
	},
	provider.Gemini: {
		provider.Answered: "STOP", provider.CutOff: "MAX_TOKENS CONTINUATION",
		provider.Malformed: "MALFORMED_FUNCTION_CALL MALFORMED_RESPONSE UNEXPECTED_TOOL_CALL",
		provider.Refused: "SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT " +
			"IMAGE_RECITATION ESCALATION PUP_LIMITED_DISABLED MODEL_ARMOR",
		provider.Failed: "FINISH_REASON_UNSPECIFIED OTHER IMAGE_OTHER NO_IMAGE TOO_MANY_TOOL_CALLS MISSING_THOUGHT_SIGNATURE",
	},
	provider.Bedrock: {
		provider.Answered: "end_turn stop_sequence", provider.Called: "tool_use", provider.CutOff: "max_tokens model_context_window_exceeded",
		provider.Malformed: "malformed_model_output malformed_tool_use", provider.Refused: "guardrail_intervened content_filtered",
	},
	provider.Ollama: {provider.Answered: "stop", provider.CutOff: "length", provider.Failed: "load unload"},
}

// eachReason visits every reason as JSON, with some that no service has.
func eachReason(visit func(p *provider.Provider, reason string, stop provider.Stop)) {
	for _, p := range provider.All() {
		for stop, names := range reasons[p] {
			for name := range strings.FieldsSeq(names) {
				visit(p, `"`+name+`"`, stop)
			}
		}
		for _, unknown := range []string{`"a_later_reason"`, `""`, `null`} {
			visit(p, unknown, provider.Failed)
		}
	}
}

func twoCalls(p *provider.Provider, reason string) []byte {
	return fmt.Appendf(nil, stopped[p].response, reason, callItems(p, call{"f", "{}"}, call{"f", "{}"}))
}

func TestOnlyAGoodStopRunsCalls(t *testing.T) {
	eachReason(func(p *provider.Provider, reason string, stop provider.Stop) {
		reg, runs := counting(t)
		wantRuns := int32(0)
		if stop == provider.Answered || stop == provider.Called {
			stop, wantRuns = provider.Called, 2
		}
		turn, err := p.Turn(t.Context(), reg, twoCalls(p, reason))
		_, isStop := errors.AsType[*provider.StopError](err)
		if runs.Load() != wantRuns || turn.Done || turn.Stop != stop || isStop != (stop == provider.Refused || stop == provider.Failed) {
			t.Errorf("%s, %s: %d runs, %+v, %v", p.Name(), reason, runs.Load(), turn, err)
		}
		if told := strings.Count(fmt.Sprintf("%s", turn.Messages), "did not run"); told != int(2-wantRuns) {
			t.Errorf("%s, %s: the model is told of %d calls that did not run", p.Name(), reason, told)
		}
		checkHistory(t, p, turn)

		calls, err := p.Calls(t.Context(), reg, twoCalls(p, reason))
		if len(calls) != int(wantRuns) || (err == nil) != (wantRuns > 0) {
			t.Errorf("%s, %s: Calls gives %v, %v", p.Name(), reason, calls, err)
		}
	})
}

func TestOnlyAnAnswerIsDone(t *testing.T) {
	eachReason(func(p *provider.Provider, reason string, stop provider.Stop) {
		if stop == provider.Called {
			stop = provider.Malformed // there is no call
		}
		turn, err := p.Turn(t.Context(), exact(t), fmt.Appendf(nil, stopped[p].response, reason, stopped[p].text))
		goesOn := stop == provider.Answered || stop == provider.Paused
		if turn.Stop != stop || turn.Done != (stop == provider.Answered) || turn.Text != "Hi." || (err == nil) != goesOn {
			t.Errorf("%s, %s: %+v, %v", p.Name(), reason, turn, err)
		}
	})
}

func TestStopsOutsideTheReason(t *testing.T) {
	const function = `{"type":"function_call","call_id":"c","name":"f","arguments":"{}"`
	for _, c := range []struct {
		p        *provider.Provider
		response string
		stop     provider.Stop
		err      string
	}{
		{provider.Gemini, `{"promptFeedback":{"blockReason":"JAILBREAK"}}`, provider.Refused, "was refused (JAILBREAK)"},
		{provider.Gemini, `{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL","finishMessage":"f(("}]}`, provider.Malformed, "f(("},
		{provider.Gemini, `{"role":"model","parts":[{"functionCall":{"name":"f"}},{"functionCall":{"name":"f","willContinue":true}}]}`, provider.CutOff, ""},
		{provider.Gemini, `{"role":"model","parts":[{"functionCall":{"name":"f","partialArgs":[{"jsonPath":"$.a"}]}}]}`, provider.CutOff, ""},
		{provider.OpenAI, `{"role":"assistant","refusal":"No.","tool_calls":[{"id":"c","function":{"name":"f"}}]}`, provider.Refused, "refusal"},
		{provider.OpenAI, `{"role":"assistant","content":[{"type":"refusal","refusal":"No."}]}`, provider.Refused, "refusal"},
		{provider.OpenAI, `{"role":"assistant","function_call":{"name":"f"}}`, provider.Malformed, "it has no call"},
		{provider.OpenAIResponses, `[` + function + `},` + function + `,"status":"incomplete"}]`, provider.CutOff, ""},
		{provider.OpenAIResponses, `[` + function + `,"status":"in_progress"}]`, provider.CutOff, ""},
		{provider.OpenAIResponses, `[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]`, provider.Refused, "refusal"},
		{provider.OpenAIResponses, `[{"type":"message","phase":"commentary","content":[{"text":"Looking."}]}]`, provider.Paused, ""},
		{provider.OpenAIResponses, `{"status":"failed","error":{"message":"Overloaded."},"output":[]}`, provider.Failed, "failed (failed): Overloaded."},
		{
			provider.OpenAIResponses, `{"status":"incomplete","incomplete_details":{"reason":"content_filter"},"output":[` + function + `}]}`,
			provider.Refused, "content_filter",
		},
		{
			provider.OpenAIResponses,
			`{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"output":[{"type":"message","status":"incomplete"}]}`,
			provider.CutOff, "was cut off (max_output_tokens)",
		},
	} {
		reg, runs := counting(t)
		turn, err := c.p.Turn(t.Context(), reg, []byte(c.response))
		if runs.Load() != 0 || turn.Done || turn.Stop != c.stop || (err == nil) != (c.err == "") || !strings.Contains(fmt.Sprint(err), c.err) {
			t.Errorf("%s: %d runs, stop %q, %v", c.response, runs.Load(), turn.Stop, err)
		}
	}
}

func TestTextIsTheAnswerAlone(t *testing.T) {
	for response, p := range map[string]*provider.Provider{
		`{"role":"assistant","content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]},{"type":"reasoning","text":"Hm."},` +
			`{"type":"text","text":"H"},"i."]}`: provider.OpenAI,
		`[{"type":"message","phase":"commentary","content":[{"type":"output_text","text":"Looking."}]},` +
			`{"type":"message","phase":"final_answer","content":[{"type":"output_text","text":"Hi."}]}]`: provider.OpenAIResponses,
		`{"role":"assistant","content":[{"text":"H"},{"citationsContent":{"content":[{"text":"i."}],"citations":[]}}]}`: provider.Bedrock,
	} {
		turn, err := p.Turn(t.Context(), exact(t), []byte(response))
		if err != nil || !turn.Done || turn.Text != "Hi." {
			t.Errorf("%s: %+v, %v", p.Name(), turn, err)
		}
	}
}

func TestAGeminiStreamThatBrokeOff(t *testing.T) {
	reg, runs := counting(t)
	for _, part := range []string{`{"text":"I will"}`, `{"functionCall":{"name":"f","args":{}}}`} {
		chunk := `{"candidates":[{"content":{"role":"model","parts":[` + part + `]}}],"modelVersion":"m","responseId":"r"}`
		turn, _ := provider.Gemini.Turn(t.Context(), reg, []byte(chunk))
		if turn.Stop != provider.Failed || turn.Done || runs.Load() != 0 {
			t.Errorf("%s gave %+v and ran %d calls", part, turn, runs.Load())
		}
	}
}

func TestABodyNeedsAStopReasonAndABareMessageDoesNot(t *testing.T) {
	for p, form := range map[*provider.Provider]struct{ body, message string }{
		provider.OpenAI:          {`{"choices":[{"message":%s}]}`, `{"role":"assistant","tool_calls":[%s]}`},
		provider.OpenAIResponses: {`{"output":%s}`, `[%s]`},
		provider.Anthropic:       {`{"id":"m",%s`, `{"role":"assistant","content":[%s]}`},
		provider.Gemini:          {`{"candidates":[{"content":%s}]}`, `{"role":"model","parts":[%s]}`},
		provider.Bedrock:         {`{"output":{"message":%s}}`, `{"role":"assistant","content":[%s]}`},
		provider.Ollama:          {`{"message":%s}`, `{"role":"assistant","tool_calls":[%s]}`},
	} {
		reg, runs := counting(t)
		message := fmt.Sprintf(form.message, callItems(p, call{"f", "{}"}))
		body := fmt.Sprintf(form.body, message)
		if p == provider.Anthropic { // its body is the message with more keys
			body = fmt.Sprintf(form.body, message[1:])
		}
		turn, err := p.Turn(t.Context(), reg, []byte(body))
		if runs.Load() != 0 || turn.Stop != provider.Failed || !strings.Contains(fmt.Sprint(err), "breaks off") {
			t.Errorf("%s: %d runs, %+v, %v", body, runs.Load(), turn, err)
		}
		_, err = p.Turn(t.Context(), reg, []byte(message))
		if runs.Load() != 1 || err != nil {
			t.Errorf("%s: %d runs, %v", message, runs.Load(), err)
		}
	}
}
