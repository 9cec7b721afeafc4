package provider

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// An answer is the outcome of one call, ready to be sent.
type answer struct {
	id, tool string
	err      error
	json     json.RawMessage // the result without the content of files
	files    []runtime.File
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
	for i, call := range calls {
		a := &answers[i]
		a.id, a.tool, a.err = call.ID, call.Name, outcomes[i].Err
		if a.err != nil {
			continue
		}
		a.json, a.files = outcomes[i].SplitFiles(func(f runtime.File) bool { return len(f.Data) > 0 && p.takes(bare(f)) })
		for j, f := range a.files {
			a.files[j] = bare(f)
		}
		if len(a.json) == 0 {
			a.json = []byte("null")
		}
	}
	return p.respond(answers)
}

// text is the answer for a provider that takes text. A failure says so itself,
// since not every service has a flag for it.
func (a answer) text() string {
	if a.err != nil {
		return "Error: " + a.err.Error()
	}
	// A blank string keeps its quotes: services refuse blank text.
	if s, _ := rawjson.Unquote(a.json); strings.TrimSpace(s) != "" {
		return s
	}
	return string(a.json)
}

// bare returns f with its media type as services list it: lower case, and without parameters.
func bare(f runtime.File) runtime.File {
	name, _, _ := strings.Cut(f.MediaType, ";")
	f.MediaType = strings.ToLower(strings.TrimSpace(name))
	return f
}

const pdf = "application/pdf"

func isImage(f runtime.File) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, f.MediaType)
}

func inBase64(f runtime.File) string { return base64.StdEncoding.EncodeToString(f.Data) }

func dataURL(f runtime.File) string { return "data:" + f.MediaType + ";base64," + inBase64(f) }

// hasLongNumber reports whether text has more digits in a row than a float64 is sure to keep.
func hasLongNumber(text []byte) bool {
	const exactDigits = 15
	digits := 0
	for _, c := range text {
		if digits++; c < '0' || c > '9' {
			digits = 0
		} else if digits > exactDigits {
			return true
		}
	}
	return false
}
