package paging

import (
	"context"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/mcpcontent"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
)

// fileTokens is more than it takes to name a file beside the text.
const fileTokens = 32

// shortenBlocks holds a result of MCP's blocks to the budget. Its text and its structured content are each
// held to it, since a model is given one or the other. Images and other blocks stay as they are.
func (p *pager) shortenBlocks(ctx context.Context, name string, res runtime.Result, blocks runtime.Blocks) (runtime.Result, error) {
	content, err := mcpcontent.Parse(jsontext.View(blocks))
	if err != nil {
		return runtime.Result{}, err
	}
	text, others, spent := p.splitBlocks(content)
	textFits := tokens.Fits(jsontext.Quote(text), p.budget-spent)
	structureFits := content.Structured == nil || tokens.Fits(res.JSON, p.budget)
	if textFits && structureFits {
		return p.shorten(ctx, name, res) // it is left as it is, unless it has very many files
	}

	accepts := p.checker(ctx, name)
	repeatsStructure := !structureFits && isJSONOf(text, content.Structured)
	if !structureFits {
		doc := newDocument(string(res.JSON), nil)
		short := shorten(doc, p.keep(ctx, name, res, doc), p.budget, accepts)
		content.Structured, err = jsontree.Parse(jsontext.View(short.json))
		if err != nil {
			return runtime.Result{}, err
		}
	}
	switch {
	case repeatsStructure:
		content.Content = append([]*jsontree.Value{mcpcontent.NewText(content.Structured.String())}, others...)
	case !textFits:
		doc := newDocument(jsontext.Quote(text), nil)
		short := shortenText(doc, p.keep(ctx, name, res, doc), p.budget-spent)
		content.Content = append([]*jsontree.Value{mcpcontent.NewText(short)}, others...)
	}
	shortened, err := res.WithBlocks(content.Append(nil))
	if err != nil {
		return runtime.Result{}, err
	}
	if !accepts(shortened.JSON) {
		return p.shorten(ctx, name, res) // the schema is about the text, and the cut has broken one of its rules
	}
	return p.shorten(ctx, name, shortened)
}

// splitBlocks returns the text of content, its other blocks, and the tokens that those take,
// up to half the budget. Links are counted as lines of the text if they would take more.
func (p *pager) splitBlocks(content *mcpcontent.Result) (text string, others []*jsontree.Value, spent int) {
	var files []*jsontree.Value
	var links []string
	for _, block := range content.Content {
		switch {
		case mcpcontent.TextOf(block) != nil:
			continue
		case mcpcontent.TypeOf(block) == mcpcontent.Link:
			links = append(links, block.String())
		default:
			files = append(files, block)
		}
		others = append(others, block)
	}
	spent = min(fileTokens*len(files), p.budget/4)
	lines := strings.Join(links, "\n")
	if tokens.Fits(lines, p.budget/4) {
		return content.Text(), others, spent + tokens.Estimate(lines)
	}
	return content.Text() + "\n" + lines, files, spent
}

// isJSONOf reports whether text is the JSON of value, as MCP advises for structured content.
func isJSONOf(text string, value *jsontree.Value) bool {
	parsed, err := jsontree.Parse(text)
	return err == nil && parsed.Equal(value)
}
