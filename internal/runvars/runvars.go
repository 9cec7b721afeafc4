// Package runvars gives a Run the variables that someone typed as JSON.
package runvars

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// From returns an object's members as Go values.
func From(object *jsontree.Value) map[string]any {
	values := make(map[string]any, len(object.Entries()))
	for _, m := range object.Entries() {
		values[m.Key] = goValue(m.Value)
	}
	return values
}

// goValue returns v as a Go literal of the same spelling would have it: 4 is an
// int and 4.0 a float64. A number that fits neither keeps its digits.
func goValue(v *jsontree.Value) any {
	switch v.Kind {
	case jsontree.Bool:
		return v.IsTrue()
	case jsontree.String:
		return v.Text
	case jsontree.Number:
		if n, err := strconv.Atoi(v.Text); err == nil {
			return n
		}
		if f, err := strconv.ParseFloat(v.Text, 64); err == nil && strings.ContainsAny(v.Text, ".eE") {
			return f
		}
		return json.Number(v.Text)
	case jsontree.Array:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = goValue(item)
		}
		return items
	case jsontree.Object:
		return From(v)
	}
	return nil
}
