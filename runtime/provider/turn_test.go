package provider_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// wires has each provider's response, and a call in it, as templates.
var wires = map[*provider.Provider]struct{ response, call, text string }{
	provider.OpenAI: {
		`{"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","content":null,"tool_calls":[%s]}}]}`,
		`{"id":"c%d","type":"function","function":{"name":%q,"arguments":%s}}`,
		`{"role":"assistant","content":"Hi."}`,
	},
	provider.OpenAIResponses: {
		`{"status":"completed","output":[{"type":"reasoning","id":"r1","summary":[]},%s]}`,
		`{"type":"function_call","id":"item","call_id":"c%d","name":%q,"arguments":%s}`,
		`[{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Hi."}]}]`,
	},
	provider.Anthropic: {
		`{"role":"assistant","stop_reason":"tool_use","content":[{"type":"server_tool_use","id":"s1","name":"web_search","input":{}},%s]}`,
		`{"type":"tool_use","id":"c%d","name":%q,"input":%s}`,
		`{"role":"assistant","content":[{"type":"thinking","thinking":"Hm."},{"type":"text","text":"Hi."}]}`,
	},
	provider.Gemini: {
		`{"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":[%s]}}]}`,
		`{"functionCall":{"id":"c%d","name":%q,"args":%s},"thoughtSignature":"c2ln"}`,
		`{"role":"model","parts":[{"text":"Hm.","thought":true},{"text":"Hi."}]}`,
	},
	provider.Bedrock: {
		`{"stopReason":"tool_use","output":{"message":{"role":"assistant","content":[%s]}}}`,
		`{"toolUse":{"toolUseId":"c%d","name":%q,"input":%s}}`,
		`{"role":"assistant","content":[{"text":"Hi."}]}`,
	},
	provider.Ollama: {
		`{"done":true,"message":{"role":"assistant","content":"","tool_calls":[%s]}}`,
		`{"id":"c%d","function":{"name":%q,"arguments":%s}}`,
		`{"role":"assistant","content":"Hi."}`,
	},
}

type call struct{ name, args string }

func response(p *provider.Provider, calls ...call) []byte {
	return fmt.Appendf(nil, wires[p].response, callItems(p, calls...))
}

func callItems(p *provider.Provider, calls ...call) string {
	var texts []string
	for i, c := range calls {
		if p == provider.OpenAI || p == provider.OpenAIResponses {
			c.args = jsontext.Quote(c.args)
		}
		texts = append(texts, fmt.Sprintf(wires[p].call, i, c.name, c.args))
	}
	return strings.Join(texts, ",")
}

// outcome returns the result of a response's only call, or its error's text.
func outcome(t *testing.T, p *provider.Provider, reg *runtime.Registry, response []byte, opts ...provider.Option) string {
	t.Helper()
	turn, err := p.Turn(t.Context(), reg, response, opts...)
	check(t, err)
	if err := turn.Outcomes[0].Err; err != nil {
		return err.Error()
	}
	return string(turn.Outcomes[0].JSON)
}

func returning(name string, result any, err error) runtime.Tool {
	return runtime.NewTool(name, "Does it.", nil, func(context.Context, json.RawMessage) (any, error) { return result, err })
}

func TestTurn(t *testing.T) {
	reg := exact(t, echo("echo", object(1, `{"type":"integer","minimum":1}`, true)),
		returning("text", "a \"line\" <b>", nil), returning("blank", "", nil), returning("fail", nil, errors.New("no disk")),
		returning("schema", map[string]string{"$ref": "#"}, nil),
		returning("files", []runtime.File{
			{Name: "a.png", MediaType: "Image/PNG", Data: picture(t, 1)},
			{Name: "b.pdf", MediaType: "application/pdf", Data: []byte("%PDF-")},
			{Name: "c.txt", MediaType: "text/plain; charset=utf-8", Data: []byte("txt")},
			{Name: "d.zip", MediaType: "application/zip", Data: []byte("zip")},
		}, nil))
	var got strings.Builder
	for _, p := range provider.All() {
		turn, err := p.Turn(t.Context(), reg, response(p, call{"echo", `{"p0":1}`}, call{"echo", `{"p0":9007199254740993}`}, call{"echo", `{"p0":0}`},
			call{"files", "{}"}, call{"text", "{}"}, call{"blank", "{}"}, call{"schema", "{}"}, call{"fail", "{}"}, call{"absent", "{}"}))
		check(t, err)
		fmt.Fprintf(&got, "== %s: done %v\n", p.Name(), turn.Done)
		for _, m := range turn.Messages {
			fmt.Fprintf(&got, "%s\n", m)
		}
	}
	golden(t, "../../testdata/providers/turn.golden", got.String())
}

func TestTurnWithoutCalls(t *testing.T) {
	for p, wire := range wires {
		turn, err := p.Turn(t.Context(), exact(t), []byte(wire.text))
		if err != nil || !turn.Done || turn.Text != "Hi." || len(turn.Messages) != 1 {
			t.Errorf("%s: %+v, %v", p.Name(), turn, err)
		}
	}
	turn, err := provider.Anthropic.Turn(t.Context(), exact(t), []byte(`{"role":"assistant","stop_reason":"pause_turn","content":[{"type":"server_tool_use"}]}`))
	if err != nil || turn.Done {
		t.Errorf("a paused turn: %+v, %v", turn, err)
	}
}

func TestWhatIsNoResponseIsAnError(t *testing.T) {
	for _, p := range provider.All() {
		for _, body := range []string{``, `null`, `{}`, `{"error":{"message":"overloaded"}}`, `{"choices":[{"delta":{}}]}`, `{"role":"assi`,
			`{"done":false,"message":{"role":"assistant","content":"H"}}`, `{"status":"failed","output":[]}`} {
			if _, err := p.Turn(t.Context(), exact(t), []byte(body)); err == nil || !strings.HasPrefix(err.Error(), p.Name()+": ") {
				t.Errorf("%s with %s: got %v", p.Name(), body, err)
			}
		}
	}
}

func TestStrictFormIsAccepted(t *testing.T) {
	const point = `{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer","default":7}},"additionalProperties":false}`
	const union = `{"anyOf":[
		{"type":"object","properties":{"kind":{"const":"a"},"v":{"type":"string"}},"required":["kind"],"additionalProperties":false},
		{"type":"object","properties":{"kind":{"const":"b"},"v":{"type":["string","null"]}},"required":["kind","v"],"additionalProperties":false}]}`
	for name, c := range map[string]struct{ input, args, want string }{
		"top level":         {point, `{"x":null,"y":null}`, `{"y":7}`},
		"exact digits":      {point, `{"x":18446744073709551615,"y":null}`, `{"x":18446744073709551615,"y":7}`},
		"in a list":         {object(2, `{"type":"array","items":`+point+`}`, false), `{"p0":[{"x":1,"y":null},{"x":null,"y":2}],"p1":null}`, `{"p0":[{"x":1,"y":7},{"y":2}]}`},
		"in a union":        {object(2, union, true), `{"p0":{"kind":"a","v":null},"p1":{"kind":"b","v":null}}`, `{"p0":{"kind":"a"},"p1":{"kind":"b","v":null}}`},
		"untagged union":    {object(1, `{"anyOf":[`+object(1, `{"type":"string"}`, true)+`,`+point+`]}`, false), `{"p0":{"x":null,"y":1}}`, `{"p0":{"y":1}}`},
		"recursion":         {object(1, `{"$ref":"#"}`, false), `{"p0":{"p0":{"p0":null}}}`, `{"p0":{"p0":{}}}`},
		"null as value":     {object(1, `{"type":["integer","null"],"default":3}`, false), `{"p0":null}`, `{"p0":null}`},
		"null or absent":    {object(2, `{"type":["integer","null"]}`, false), `{"p0":null}`, `{"p0":null}`},
		"null of a patch":   {object(2, `{"anyOf":[`+point+`,{"type":"null"}]}`, true), `{"p0":null,"p1":{"x":null,"y":1}}`, `{"p0":null,"p1":{"y":1}}`},
		"never null":        {object(1, `{"type":["integer","null"],"not":{"const":null}}`, false), `{"p0":null}`, `{}`},
		"exclusive keys":    {`{"properties":{"a":{"type":"integer"},"b":{"type":"integer"}},"allOf":[{"not":{"required":["a","b"]}}]}`, `{"a":null,"b":1}`, `{"b":1}`},
		"integer or string": {object(2, `{"type":["integer","string"],"pattern":"^[0-9]+$"}`, false), `{"p0":"1","p1":null}`, `{"p0":"1"}`},
		"required":          {object(1, `{"type":"integer"}`, true), `{"p0":null}`, "/p0"},
		"not strict":        {`{"properties":{"x":{"type":"integer"},"v":{}}}`, `{"x":null}`, "/x"},
		"repeated key":      {point, `{"x":null,"x":1,"y":1}`, "invalid arguments"},
		"cut off":           {point, `{"x":1,"y":null`, "cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			reg := exact(t, echo("f", c.input))
			for _, p := range []*provider.Provider{provider.OpenAI, provider.OpenAIResponses} {
				if got := outcome(t, p, reg, response(p, call{"f", c.args})); !strings.Contains(got, c.want) {
					t.Errorf("%s: got %s, want %s", p.Name(), got, c.want)
				}
			}
		})
	}
	got := outcome(t, provider.OpenAI, exact(t, echo("f", point)), response(provider.OpenAI, call{"f", `{"x":null}`}), provider.NoStrict())
	if !strings.Contains(got, "invalid arguments") {
		t.Errorf("a null that the model was not told of: %s", got)
	}
}

func TestArgumentsArriveAsSent(t *testing.T) {
	reg := exact(t, echo("f", object(2, `{"type":"string"}`, false)))
	for _, p := range provider.All() {
		for _, args := range []string{`{"p0":"a", "p0":null}`, `{"p0":"\ud800"}`, `{"p0":1.10e400}`} {
			calls, err := p.Calls(t.Context(), reg, response(p, call{"f", args}))
			if err != nil || string(calls[0].Arguments) != args {
				t.Errorf("%s: got %s, %v, want %s", p.Name(), calls, err, args)
			}
		}
	}
	broken := fmt.Sprintf(wires[provider.OpenAI].response, `{"function":{"name":"f","arguments":"{\"p0\":\"\ud800\"}"}}`)
	if got := outcome(t, provider.OpenAI, reg, []byte(broken)); !strings.Contains(got, "invalid arguments") {
		t.Errorf("broken Unicode was mended: %s", got)
	}
}

func TestAMalformedResponseRunsNothing(t *testing.T) {
	reg := exact(t, runtime.NewTool("f", "Must not run.", nil, func(context.Context, json.RawMessage) (any, error) {
		t.Error("the tool ran")
		return "ran", nil
	}))
	for _, p := range provider.All() {
		whole := string(response(p, call{"f", "{}"}))
		bodies := []string{whole + "x", whole + whole, `{"usage":[1,],` + whole[1:], `{"id":"\x",` + whole[1:],
			strings.Replace(whole, `"name":"f"`, `"name":5`, 1), strings.Replace(whole, `"name":"f"`, `"name":"g","name":"f"`, 1)}
		for end := range len(whole) {
			bodies = append(bodies, whole[:end])
		}
		for _, body := range bodies {
			if _, err := p.Turn(t.Context(), reg, []byte(body)); err == nil {
				t.Errorf("%s took %s", p.Name(), body)
			}
		}
	}
}

func TestATurnKeepsNothingOfTheResponsesBuffer(t *testing.T) {
	reg := exact(t, echo("f", object(1, `{"type":"string"}`, true)))
	for p, wire := range wires {
		for _, body := range [][]byte{response(p, call{"f", `{"p0":"a"}`}), []byte(wire.text)} {
			turn, err := p.Turn(t.Context(), reg, body)
			check(t, err)
			show := func() string { return fmt.Sprintf("%s %v %s", turn.Text, turn.Calls, turn.Messages) }
			before := show()
			if clear(body); show() != before {
				t.Errorf("%s: %q became %q", p.Name(), before, show())
			}
		}
	}
}

func TestTheModelLearnsThatAFunctionRan(t *testing.T) {
	tool := returning("f", "text", nil)
	tool.OutputSchema = []byte(`{"type":"integer"}`)
	for _, p := range provider.All() {
		turn, err := p.Turn(t.Context(), exact(t, tool), response(p, call{"f", "{}"}))
		check(t, err)
		failure := turn.Outcomes[0].Err
		if !errors.Is(failure, runtime.ErrInvalidResult) || !strings.Contains(fmt.Sprintf("%s", turn.Messages), jsontext.Quote(failure.Error())[1:]) {
			t.Errorf("%s: %v is not in %s", p.Name(), failure, turn.Messages)
		}
	}
}

func TestAResultThatIsNotJSONGoesAsText(t *testing.T) {
	for _, p := range provider.All() {
		messages := p.Results([]runtime.Request{{ID: "c", Name: "f"}}, []runtime.Outcome{{Result: runtime.Result{JSON: []byte(`said "no"`)}}})
		if !json.Valid(messages[0]) || !strings.Contains(string(messages[0]), `"said \"no\""`) {
			t.Errorf("%s: %s", p.Name(), messages)
		}
	}
}

func TestRenamedKeysGetTheirNamesBack(t *testing.T) {
	const inner = `{"type":"object","properties":{"año":{"type":"integer"},"a_o":{"type":"integer"}},"additionalProperties":false}`
	reg := exact(t, echo("f", `{"properties":{"my list":{"type":"array","items":`+inner+`}}}`))
	for _, p := range []*provider.Provider{provider.Anthropic, provider.Bedrock} {
		for _, opts := range [][]provider.Option{nil, {provider.NoStrict()}} {
			const want = `{"my list":[{"año":1,"a_o":2}]}`
			if got := outcome(t, p, reg, response(p, call{"f", `{"my_list":[{"a_o_2":1,"a_o":2}]}`}), opts...); got != want {
				t.Errorf("%s: got %s, want %s", p.Name(), got, want)
			}
		}
	}
}

func TestGeminiLeavesEmptyArgumentsOut(t *testing.T) {
	body := []byte(`{"role":"model","parts":[{"functionCall":{"name":"f"}}]}`)
	if got := outcome(t, provider.Gemini, exact(t, echo("f", "")), body); got != "{}" {
		t.Errorf("got %s", got)
	}
}
