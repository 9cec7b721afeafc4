package schema

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// numericPatterns are the patterns of strings that are only another way to send a number.
var numericPatterns = []string{IntegerPattern, UnsignedPattern, DecimalPattern, QuantityPattern}

// KeepOneSpelling narrows the schema of a number that may also be sent as a string to the form
// that k checks. A caller could otherwise get round k by sending the other form.
func KeepOneSpelling(node *jsontree.Value, k *Keyword) {
	types := TypesOf(node)
	if types&String == 0 || types&Number == 0 || !slices.Contains(numericPatterns, node.Get("pattern").Str()) {
		return
	}
	switch {
	case k.On == Number || k.Name == "not":
		node.Set("type", (types &^ String).Value())
		for _, key := range []string{"pattern", "maxLength", "examples"} {
			node.Delete(key)
		}
	case k.On == String:
		node.Set("type", (types &^ Number).Value())
	}
}
