package schema

import (
	"errors"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// ToolNamePattern is what a tool's name must match.
const ToolNamePattern = `^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`

var toolName = regexp.MustCompile(ToolNamePattern)

// ValidToolName reports whether name matches ToolNamePattern.
func ValidToolName(name string) bool { return toolName.MatchString(name) }

// MakeRoot gives an author's input schema what providers need of a root: the
// type "object", and properties. The error is a *PlacedError.
func MakeRoot(root *jsontree.Value) error {
	Unroll(root, root)
	if !root.Is(jsontree.Object) || TypesOf(root)&Object == 0 {
		return &PlacedError{root.Offset, errors.New(`the root must have "type": "object"`)}
	}
	Child(root.Set("type", Object.Value()), "properties")
	return nil
}
