package provider

import (
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// An answer is the outcome of one call, ready to be sent.
type answer struct {
	call  *runtime.Request
	err   error
	json  json.RawMessage // the result without the content of files
	files []runtime.File
	notes []string // on the files that are left out
}

// Results returns the messages that tell the model the outcome of each call, and
// none for no calls. It panics unless there is one outcome for each call.
func (p *Provider) Results(calls []runtime.Request, outcomes []runtime.Outcome) []json.RawMessage {
	if len(calls) != len(outcomes) {
		panic("provider: Results needs one outcome for each call")
	}
	if len(calls) == 0 {
		return nil
	}
	answers := make([]answer, len(calls))
	budget := fileBudget{rules: p.files}
	for i := range answers {
		a := &answers[i]
		a.call, a.err = &calls[i], outcomes[i].Err
		if a.err != nil {
			continue
		}
		a.json, a.files, a.notes = budget.split(outcomes[i].Result)
		if len(a.json) == 0 {
			a.json = []byte("null")
		}
	}
	return p.respond(answers)
}

// text is the answer for a provider that takes text. A failure says so itself,
// since not every service has a flag for it.
func (a *answer) text() string {
	if a.err != nil {
		return "Error: " + a.err.Error()
	}
	text, _ := rawjson.Unquote(a.json)
	if isBlank(text) { // a blank string keeps its quotes, since services refuse blank text
		text = jsontext.View(a.json)
	}
	if a.notes == nil {
		return text
	}
	return text + "\n" + strings.Join(a.notes, "\n")
}

// echo appends the member of the call's wire form that has key, if there is one.
func (a *answer) echo(out []byte, key string) []byte {
	value := member(a.call.Wire, key)
	if value == nil {
		return out
	}
	return append(fill(out, ",?:", key), value...)
}

// member returns the text of an object's member, or nil if it is absent or null.
func member(object []byte, key string) (value []byte) {
	if object == nil {
		return nil
	}
	in := rawjson.NewReader(object)
	in.Member(key, func() {
		if in.Peek() != 'n' {
			value = in.Raw()
		}
	})
	return value
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
