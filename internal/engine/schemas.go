package engine

import (
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// Misfit says why a default or an example does not fit its rule, or is "".
func Misfit(value *jsontree.Value, r *schema.Rule) string {
	return Describe(Check(value.String(), r, &Options{MaxDepth: 128, MaxProblems: 1, Defaults: true}), "; ")
}

// ParseSchema reads a schema that an author wrote, and checks it against the
// standard and its defaults against itself. The error is a
// *jsontree.SyntaxError, a *schema.PlacedError, or has no place.
func ParseSchema(text string) (*jsontree.Value, error) {
	root, err := jsontree.Parse(text)
	if err != nil {
		return nil, err
	}
	if err := schema.Verify(text); err != nil {
		if invalid, ok := errors.AsType[*schema.InvalidError](err); ok && root.At(invalid.Path) != nil {
			err = &schema.PlacedError{Offset: root.At(invalid.Path).Offset, Err: err}
		}
		return nil, err
	}
	rules := schema.NewCompiler(root)
	schema.Walk(root, func(path string, node *jsontree.Value) {
		if value := node.Get("default"); value != nil && value.Kind != jsontree.Null && err == nil {
			if why := Misfit(value, rules.Rule(node)); why != "" {
				err = &schema.PlacedError{Offset: value.Offset, Err: fmt.Errorf("the default at %q %s", path, why)}
			}
		}
	})
	return root, err
}
