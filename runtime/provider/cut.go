package provider

import (
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/tokens"
)

// What the model is told after the number of bytes that it is shown.
const (
	adviceOnResult = " The call itself succeeded. If you need the rest and the tool only reads, call it for less."
	adviceOnNotes  = " More text or files are left out."
)

// cut shortens the text that the model gets to about budget tokens. It leaves attached files as they are.
func (res *toolResult) cut(budget int) {
	if res.err != nil {
		text, wasCut := cutText(res.err.Error(), budget, "")
		if wasCut {
			res.err = errors.New(text)
		}
		return
	}
	if res.notes != nil {
		share := max(budget/4, budget-len(res.json)) // a token has at least one byte
		notes, _ := cutText(strings.Join(res.notes, "\n"), share, adviceOnNotes)
		res.notes = []string{notes}
		budget -= tokens.Estimate(notes)
	}
	if len(res.json) <= budget {
		return // a token has at least one byte
	}
	if typeOf(res.call.Wire) == "tool_search_call" {
		return // the service reads this result as a list of tools
	}
	text, wasCut := cutText(res.body(), budget, adviceOnResult)
	if wasCut {
		res.json = jsontext.AppendString(nil, text)
	}
}

// cutText returns text, or if that is over the budget, its start and a line that says so.
func cutText(text string, budget int, advice string) (result string, wasCut bool) {
	if tokens.Fits(text, budget) {
		return text, false
	}
	const noticeTokens = 64 // more than the longest notice takes
	kept := tokens.Prefix(text, budget-noticeTokens)
	return fmt.Sprintf("%s\n[Cut off: only the first %d of %d bytes are shown.%s]", kept, len(kept), len(text), advice), true
}
