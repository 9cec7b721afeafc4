package paging

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
)

// A shortenedError stands for an error whose text was above the budget.
type shortenedError struct {
	text  string
	whole error
}

func (e *shortenedError) Error() string { return e.text }
func (e *shortenedError) Unwrap() error { return e.whole }

// shortenError treats the long text of a tool's error as a result that is a string.
// The registry's own errors are short.
func (p *pager) shortenError(ctx context.Context, err error) error {
	failure, ok := errors.AsType[*runtime.ToolError](err)
	if !ok || tokens.Fits(err.Error(), p.budget) {
		return err
	}
	doc := newDocument(jsontext.Quote(runtime.Redact(ctx, err.Error())), nil)
	handle := p.storage.keep(ctx, failure.Tool, doc, false)
	return &shortenedError{text: shortenText(doc, handle, p.budget), whole: err}
}

// shortenText returns the start of a document that is a string, with the note as its last line.
func shortenText(doc *document, handle string, budget int) (text string) {
	m := fit(doc, doc.selectAll("", doc.root), budget, note{handle}.afterExcerpt)
	_ = json.Unmarshal(m.json, &text) // it is a JSON string
	return text
}
