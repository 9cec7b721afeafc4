package schema

import (
	"encoding/json"
	"math/big"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

var english = message.NewPrinter(language.English)

// reworded words a failure that the library found as a Rule would, where the keyword is in the table.
func reworded(failure jsonschema.ErrorKind) string {
	var want, got any
	switch k := failure.(type) {
	case *kind.Type:
		return "must be " + typesIn(jsontree.NewStrings(k.Want...)).String() + ", got " + TypeNamed(k.Got).String()
	case *kind.Enum:
		want, got = k.Want, k.Got
	case *kind.Const:
		want, got = k.Want, k.Got
	case *kind.Minimum:
		want, got = k.Want, k.Got
	case *kind.Maximum:
		want, got = k.Want, k.Got
	case *kind.ExclusiveMinimum:
		want, got = k.Want, k.Got
	case *kind.ExclusiveMaximum:
		want, got = k.Want, k.Got
	case *kind.MultipleOf:
		want, got = k.Want, k.Got
	case *kind.MinLength:
		want, got = k.Want, k.Got
	case *kind.MaxLength:
		want, got = k.Want, k.Got
	case *kind.Pattern:
		want, got = k.Want, k.Got
	case *kind.Format:
		want, got = k.Want, k.Got
	case *kind.MinItems:
		want, got = k.Want, k.Got
	case *kind.MaxItems:
		want, got = k.Want, k.Got
	case *kind.MinProperties:
		want, got = k.Want, k.Got
	case *kind.MaxProperties:
		want, got = k.Want, k.Got
	default:
		return jsontext.Shorten(failure.LocalizedString(english), 300)
	}
	return "must " + Lookup(failure.KeywordPath()[0]).Phrase(treeOf(want)) + ", got " + Show(treeOf(got))
}

// treeOf converts a value that the library read from JSON.
func treeOf(v any) *jsontree.Value {
	if n, ok := v.(*big.Rat); ok {
		digits, _ := n.FloatPrec()
		return jsontree.NewNumber(n.FloatString(digits))
	}
	text, _ := json.Marshal(v)
	if tree, err := jsontree.Parse(string(text)); err == nil {
		return tree
	}
	return jsontree.NewString(string(text)) // it is past the tree's limits
}
