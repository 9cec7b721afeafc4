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
	m := fit(doc, doc.selectAll("", doc.root), p.budget, note{handle}.afterExcerpt)
	short := &shortenedError{whole: err}
	_ = json.Unmarshal(m.json, &short.text) // it is a JSON string
	return short
}
