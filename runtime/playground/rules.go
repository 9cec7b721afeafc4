package playground

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A rule is one use of a keyword in a schema, with the words that the form shows beside a field.
// The page has no list of keywords: it looks each one up among its tool's rules.
type rule struct {
	Keyword string `json:"keyword"`
	Operand string `json:"operand"` // JSON
	Words   string `json:"words"`
}

// shownByControl has the keywords that a field's control or type name already shows.
var shownByControl = map[string]bool{"enum": true, "const": true, "format": true, "contentEncoding": true}

// withoutVerb drops the verb of a phrase such as "be at most 4" or "have at least 1 item".
func withoutVerb(phrase string) string {
	if rest, ok := strings.CutPrefix(phrase, "not be "); ok {
		return "not " + rest
	}
	if verb, rest, _ := strings.Cut(phrase, " "); verb == "be" || verb == "have" {
		return rest
	}
	return "must " + phrase
}

// rulesOf returns the distinct rules of an input schema, at any depth.
func rulesOf(inputSchema []byte) []rule {
	root, _ := jsontree.Parse(string(inputSchema)) // the registry has checked it
	rules := []rule{}
	seen := map[rule]bool{}
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		for _, member := range node.Members {
			keyword := schema.Lookup(member.Key)
			if keyword == nil || shownByControl[member.Key] {
				continue
			}
			phrase := keyword.Phrase(member.Value)
			if phrase == "" {
				continue
			}
			r := rule{Keyword: member.Key, Operand: member.Value.String(), Words: withoutVerb(phrase)}
			if !seen[r] {
				seen[r] = true
				rules = append(rules, r)
			}
		}
	})
	return rules
}
