package provider

import (
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/internal/resultjson"
	"github.com/toolgen/toolgen/runtime"
)

// A toolResult is the outcome of one call, ready to be sent.
type toolResult struct {
	call  *runtime.Request
	err   error
	json  json.RawMessage // the result without the content of files
	files []runtime.File
	notes []string // what follows the result in its text, such as why a file is left out
}

// Results returns the messages that tell the model the outcome of each call, and none for
// no calls. A long text is cut; see [MaxResultTokens]. It panics unless there is one outcome for each call.
func (p *Provider) Results(calls []runtime.Request, outcomes []runtime.Outcome, opts ...Option) []json.RawMessage {
	if len(calls) != len(outcomes) {
		panic("provider: Results needs one outcome for each call")
	}
	if len(calls) == 0 {
		return nil
	}
	maxTokens := p.options(opts).maxResultTokens
	results := make([]toolResult, len(calls))
	budget := fileBudget{rules: p.files}
	for i := range results {
		res := &results[i]
		res.call, res.err = &calls[i], outcomes[i].Err
		if res.err == nil {
			res.json, res.files, res.notes = budget.split(outcomes[i].Result)
			res.notes = append(notesBeside(outcomes[i].Result), res.notes...)
		}
		if res.err == nil && len(res.json) == 0 {
			res.json = []byte("null")
		}
		if maxTokens > 0 && !outcomes[i].Fitted {
			res.cut(maxTokens)
			res.cutTextFiles(maxTokens)
		}
	}
	return p.respond(results)
}

// notesBeside returns the text and the links that stand beside MCP's structured content.
func notesBeside(result runtime.Result) (notes []string) {
	text, links := resultjson.Beside(result)
	if text != "" {
		notes = append(notes, text)
	}
	for _, link := range links {
		fields, _ := json.Marshal(link) // strings and integers always marshal
		notes = append(notes, "Link: "+string(fields))
	}
	return notes
}

// text returns the result for a provider that takes text. A failure says so itself,
// since not every service has a flag for it.
func (res *toolResult) text() string {
	switch {
	case res.err != nil:
		return "Error: " + res.err.Error()
	case res.notes != nil:
		return res.body() + "\n" + strings.Join(res.notes, "\n")
	}
	return res.body()
}

// body returns a string's content, and the JSON of any other result.
func (res *toolResult) body() string {
	text, _ := rawjson.Unquote(res.json)
	if isBlank(text) { // a blank string keeps its quotes, since services refuse blank text
		return jsontext.View(res.json)
	}
	return text
}

// appendCallMember copies a member of the call, as the model wrote it, to out. It does nothing if the call has none.
func (res *toolResult) appendCallMember(out []byte, key string) []byte {
	value := member(res.call.Wire, key)
	if value == nil {
		return out
	}
	return append(fill(out, ",?:", key), value...)
}

// member returns the text of the value at path, or nil if it is absent or null.
func member(object []byte, path ...string) []byte {
	value, _ := rawjson.At(object, path...)
	return value
}

// typeOf returns the "type" of a call or a tool in its wire form, or "".
func typeOf(object []byte) string { return textOf(member(object, "type")) }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
