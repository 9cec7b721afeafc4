package toolsearch

import (
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
)

// searchAnswer is the result of search_tools.
type searchAnswer struct {
	Tools []foundTool `json:"tools"`
	Hint  string      `json:"hint,omitempty"`
}

// A foundTool has what a model needs to make a call, and no more.
type foundTool struct {
	Name        string            `json:"name"`
	Description string            `json:"description,omitempty"`
	InputSchema json.RawMessage   `json:"inputSchema"`
	Examples    []json.RawMessage `json:"examples,omitempty"`
}

// answerTokens bounds an answer, though the best tool is always given.
const answerTokens = 8000

func answer(found []runtime.Definition) (searchAnswer, error) {
	a := searchAnswer{Tools: []foundTool{}}
	if len(found) == 0 {
		a.Hint = "No tool matches. Try other or more general words."
	}
	var tooLarge []string
	spent := 0
	for i, def := range found {
		input, err := jsontree.Parse(string(def.InputSchema))
		if err != nil {
			return a, err
		}
		schema.Walk(input, func(_ string, node *jsontree.Value) { dropNoise(node) })
		tool := foundTool{def.Name, def.Description, input.Append(nil), def.Examples}
		size := tokens.Definition(tool.Name, tool.Description, tool.InputSchema, tool.Examples...)
		if i > 0 && spent+size > answerTokens {
			tooLarge = append(tooLarge, def.Name)
			continue
		}
		spent += size
		a.Tools = append(a.Tools, tool)
	}
	if tooLarge != nil {
		a.Hint = "There was no room for " + strings.Join(tooLarge, ", ") + ". Search for one by its name to get it."
	}
	return a, nil
}

// dropNoise removes from one schema the keywords that tell a model nothing.
func dropNoise(node *jsontree.Value) {
	node.Delete("$schema")
	node.Delete("$comment")
	for _, property := range node.Get("properties").Entries() {
		// Some generators give each property its own name as a title.
		title := property.Value.Get("title")
		if title != nil && strings.EqualFold(strings.ReplaceAll(title.Str(), " ", "_"), property.Key) {
			property.Value.Delete("title")
		}
	}
}
