package paging

import (
	"context"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/mcpcontent"
	"github.com/toolgen/toolgen/internal/resultjson"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
)

// fileTokens is more than it takes to name a file beside the text.
const fileTokens = 32

// shortenBlocks holds a result of MCP's blocks to the budget. Images and other blocks stay as they are.
func (p *pager) shortenBlocks(ctx context.Context, name string, res runtime.Result, blocks runtime.Blocks) (runtime.Result, error) {
	content, err := mcpcontent.Parse(jsontext.View(blocks))
	if err != nil {
		return runtime.Result{}, err
	}
	text, others, spent := p.splitBlocks(content)
	quoted := jsontext.Quote(text)
	forText, forStructure := p.budget-spent, p.budget
	textFits := tokens.Fits(quoted, forText)
	structureFits := content.Structured == nil || tokens.Fits(res.JSON, forStructure)
	if content.Structured != nil && sendsBoth(res, text, content.Structured, textFits && structureFits) {
		forText, forStructure = divide(p.budget-spent, quoted, res.JSON)
		textFits, structureFits = tokens.Fits(quoted, forText), tokens.Fits(res.JSON, forStructure)
	}
	if textFits && structureFits {
		return p.shorten(ctx, name, res) // it is left as it is, unless it has very many files
	}

	accepts := p.checker(ctx, name)
	repeatsStructure := !structureFits && isJSONOf(text, content.Structured)
	if !structureFits {
		doc := newDocument(string(res.JSON), nil)
		short := shorten(doc, p.keep(ctx, name, res, doc), forStructure, accepts)
		content.Structured, err = jsontree.Parse(jsontext.View(short.json))
		if err != nil {
			return runtime.Result{}, err
		}
	}
	switch {
	case repeatsStructure:
		content.Content = append([]*jsontree.Value{mcpcontent.NewText(content.Structured.String())}, others...)
	case !textFits:
		doc := newDocument(quoted, nil)
		short := shortenText(doc, p.keep(ctx, name, res, doc), forText)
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

// sendsBoth reports whether a model will get the text beside the structured content. It does not get text that
// repeats the structure. Once either is cut, only the structure's own JSON still does, since that is cut with it.
func sendsBoth(res runtime.Result, text string, structured *jsontree.Value, staysWhole bool) bool {
	if staysWhole {
		beside, _ := resultjson.Beside(res)
		return beside != ""
	}
	return text != "" && !isJSONOf(text, structured)
}

// divide gives a text and a structure half the budget each, and to each what the other does not need.
func divide(budget int, text string, structure []byte) (forText, forStructure int) {
	half := budget / 2
	if needed, ok := tokens.Within(text, half); ok {
		return needed, budget - needed
	}
	if needed, ok := tokens.Within(structure, half); ok {
		return budget - needed, needed
	}
	return half, half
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
