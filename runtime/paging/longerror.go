package paging

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/mcpcontent"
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
	if !ok {
		return err
	}
	text := p.textOfError(err)
	if tokens.Fits(text, p.budget) {
		return err
	}
	doc := newDocument(jsontext.Quote(runtime.Redact(ctx, text)), nil)
	handle := p.storage.keep(ctx, failure.Tool, doc, false)
	return &shortenedError{text: shortenText(doc, handle, p.budget), whole: err}
}

// textOfError returns err's text. If its blocks have more for an MCP client to read than the
// budget allows, in links or in structured content, that follows on further lines.
func (p *pager) textOfError(err error) string {
	blocks := runtime.ErrorBlocks(err)
	if len(blocks) <= p.budget {
		return err.Error()
	}
	content, _ := mcpcontent.Parse(jsontext.View(blocks)) // the registry has read them
	text, _, _ := p.splitBlocks(content)
	if structure := content.Structured.String(); !tokens.Fits(structure, p.budget) && !isJSONOf(text, content.Structured) {
		return strings.TrimPrefix(text+"\n"+structure, "\n")
	}
	return text
}

// shortenText returns the start of a document that is a string, with the note as its last line.
func shortenText(doc *document, handle string, budget int) (text string) {
	m := fit(doc, doc.selectAll("", doc.root), budget, note{handle}.afterExcerpt)
	_ = json.Unmarshal(m.json, &text) // it is a JSON string
	return text
}
