package provider_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/translate"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/provider"
)

// sent calls a tool in a turn, and returns the longest string in the message with its result.
func sent(t *testing.T, p *provider.Provider, reg *runtime.Registry, tool string, opts ...provider.Option) (text string, turn provider.Turn) {
	t.Helper()
	turn, err := p.Turn(runtime.WithRun(t.Context(), &runtime.Run{User: "u", ID: "r"}), reg, response(p, call{tool, "{}"}), opts...)
	check(t, err)
	translate.Contains(jsontree.MustParse(string(turn.Messages[len(turn.Messages)-1])), func(v *jsontree.Value) bool {
		if len(v.Str()) > len(text) {
			text = v.Str()
		}
		return false
	})
	return text, turn
}

func TestLongTextIsCut(t *testing.T) {
	long := strings.Repeat("數據😀 row, ", 12_000)
	reg := exact(t, returning("text", long, nil), returning("list", strings.Fields(long), nil), returning("fail", nil, errors.New(long)))
	for _, p := range provider.All() {
		for _, tool := range []string{"text", "list", "fail"} {
			for budget, opts := range map[int][]provider.Option{25_000: nil, 500: {provider.MaxResultTokens(500)}} {
				text, turn := sent(t, p, reg, tool, opts...)
				n := tokens.Estimate(text)
				if n > budget || n < budget-100 || !strings.Contains(text, "\n[Cut off: only the first ") || !strings.Contains(text, "數據😀") {
					t.Errorf("%s, %s: %d tokens under a limit of %d, ending %q", p.Name(), tool, n, budget, text[max(len(text)-150, 0):])
				}
				if strings.ContainsRune(text, utf8.RuneError) || strings.Contains(text, "succeeded") == (tool == "fail") {
					t.Errorf("%s, %s: ends %q", p.Name(), tool, text[max(len(text)-200, 0):])
				}
				if outcome := turn.Outcomes[0]; len(fmt.Sprint(outcome.Err))+len(outcome.JSON) < len(long) {
					t.Errorf("%s, %s: the program's own outcome is cut too", p.Name(), tool)
				}
			}
		}
		if text, _ := sent(t, p, reg, "text", provider.MaxResultTokens(0)); text != long {
			t.Errorf("%s: %d of %d bytes are sent with no limit", p.Name(), len(text), len(long))
		}
	}
}

func TestTextAtTheLimitIsWhole(t *testing.T) {
	text := strings.Repeat("a few words ", 300)
	reg, limit := exact(t, returning("f", text, nil)), tokens.Estimate(text)
	if got, _ := sent(t, provider.Anthropic, reg, "f", provider.MaxResultTokens(limit)); got != text {
		t.Errorf("at the limit: %q", got)
	}
	got, _ := sent(t, provider.Anthropic, reg, "f", provider.MaxResultTokens(limit-1))
	kept, notice, _ := strings.Cut(got, "\n")
	if !strings.HasPrefix(text, kept) || !strings.Contains(notice, fmt.Sprintf("first %d of %d bytes", len(kept), len(text))) {
		t.Errorf("over the limit: %q", got)
	}
}

func TestFilesOutliveTheCut(t *testing.T) {
	files := slices.Repeat([]runtime.File{{Name: "a.png", MediaType: "image/png", Data: picture(t, 1)}}, 2000)
	text, turn := sent(t, provider.Anthropic, exact(t, returning("f", files, nil)), "f", provider.MaxResultTokens(2000))
	images := strings.Count(string(turn.Messages[1]), `"type":"image"`)
	if images != 100 || tokens.Estimate(text) > 2000 || !strings.Contains(text, "File 101 ") || !strings.HasSuffix(text, "left out.]") {
		t.Errorf("%d images, and %d tokens ending %q", images, tokens.Estimate(text), text[max(len(text)-200, 0):])
	}
}

func TestAPagedResultIsNotCut(t *testing.T) {
	reg, err := paging.Registry(exact(t, returning("f", strings.Repeat("a few words ", 20_000), nil)), nil)
	check(t, err)
	text, turn := sent(t, provider.Anthropic, reg, "f", provider.MaxResultTokens(100))
	whole, _ := sent(t, provider.Anthropic, reg, "f", provider.MaxResultTokens(0))
	if strings.Contains(text, "[Cut off") || tokens.Estimate(text) < 1000 || tokens.Estimate(whole) > 8000 || !turn.Outcomes[0].Fitted {
		t.Errorf("%d tokens, ending %q", tokens.Estimate(text), text[max(len(text)-200, 0):])
	}
}

func TestAListOfToolsIsNotCut(t *testing.T) {
	p, tools := provider.OpenAIResponses, slices.Repeat([]map[string]string{{"name": "f"}}, 100)
	calls, err := p.Calls(t.Context(), exact(t), []byte(`[{"type":"tool_search_call","call_id":"c","execution":"client"}]`))
	check(t, err)
	result, err := runtime.NewResult(tools)
	check(t, err)
	messages := p.Results(calls, []runtime.Outcome{{Result: result}}, provider.MaxResultTokens(100))
	if got := jsontree.MustParse(string(messages[0])).Get("tools").Elements(); len(got) != len(tools) {
		t.Errorf("got %s", messages[0])
	}
}
