package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// problemsIn returns, as problems, up to limit of the failures that the library found.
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
		return []Problem{{path, alternativesMessage(path, e)}}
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
		return []Problem{{path, failureMessage(e.ErrorKind)}}
	}
	return slices.Compact(problems[:min(len(problems), limit)])
}

// alternativesMessage says why no alternative fits, or that too many do.
func alternativesMessage(path string, e *jsonschema.ValidationError) string {
	if k, ok := e.ErrorKind.(*kind.OneOf); ok && len(k.Subschemas) > 1 {
		return FitsSeveral(k.Subschemas[0], k.Subschemas[1])
	}
	var reasons []Problem
	for _, cause := range e.Causes {
		reasons = append(reasons, problemsIn(cause, 1)[0])
	}
	return FitsNone(path, reasons)
}

// failureMessage words a failure that the library found as a Rule would, where the keyword is in the table.
func failureMessage(failure jsonschema.ErrorKind) string {
	if k, ok := failure.(*kind.Type); ok {
		return "must be " + typesIn(jsontree.NewStrings(k.Want...)).String() + ", got " + TypeNamed(k.Got).String()
	}
	// The library has a struct type for each keyword. Those with an operand to compare have these two fields.
	fields := reflect.ValueOf(failure).Elem()
	want, got := fields.FieldByName("Want"), fields.FieldByName("Got")
	keyword := Lookup(strings.Join(failure.KeywordPath(), "/"))
	if keyword == nil || !want.IsValid() || !got.IsValid() {
		return jsontext.Shorten(failure.LocalizedString(message.NewPrinter(language.English)), 300)
	}
	return "must " + keyword.Phrase(treeOf(want.Interface())) + ", got " + Show(treeOf(got.Interface()))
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
