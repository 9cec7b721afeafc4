package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

var english = message.NewPrinter(language.English)

// problemsIn words up to limit of the failures that the library found.
func problemsIn(e *jsonschema.ValidationError, limit int) (problems []Problem) {
	var path string
	for _, key := range e.InstanceLocation {
		path += jsontree.Step(key)
	}
	each := func(keys []string, message string) {
		for _, key := range slices.Sorted(slices.Values(keys)) {
			problems = append(problems, Problem{path + jsontree.Step(jsontext.Shorten(key, 256)), message})
		}
	}
	switch k := e.ErrorKind.(type) {
	case *kind.Required:
		each(k.Missing, "is required but missing")
	case *kind.DependentRequired:
		each(k.Missing, fmt.Sprintf("is required when %q is given", k.Prop))
	case *kind.Dependency:
		each(k.Missing, fmt.Sprintf("is required when %q is given", k.Prop))
	case *kind.AdditionalProperties:
		each(k.Properties, "unknown key")
	case *kind.FalseSchema:
		return []Problem{{path, "is not allowed here"}}
	case *kind.Not:
		return []Problem{{path, `must not fit the schema under "not"`}}
	case *kind.AnyOf, *kind.OneOf:
		return []Problem{{path, alternatives(path, e)}}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		// The library walks Go maps, so its order varies.
		slices.SortStableFunc(e.Causes, func(a, b *jsonschema.ValidationError) int {
			return cmp.Or(slices.Compare(a.InstanceLocation, b.InstanceLocation), strings.Compare(a.SchemaURL, b.SchemaURL))
		})
		for i := 0; i < len(e.Causes) && len(problems) < limit; i++ {
			problems = append(problems, problemsIn(e.Causes[i], limit-len(problems))...)
		}
	}
	if problems == nil {
		return []Problem{{path, reworded(e.ErrorKind)}}
	}
	return slices.Compact(problems[:min(len(problems), limit)])
}

// alternatives words why no alternative fits, or that too many do.
func alternatives(path string, e *jsonschema.ValidationError) string {
	if len(e.Causes) == 0 {
		return FitsSeveral
	}
	var reasons []Problem
	for _, cause := range e.Causes {
		reasons = append(reasons, problemsIn(cause, 1)[0])
	}
	return FitsNone(path, reasons)
}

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
