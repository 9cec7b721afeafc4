package compat

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

const wrapperPointer = "#/properties/result"

// alignResults makes two output schemas comparable, since an MCP server's list has them as its clients
// see them. It may change both. It also returns a message if those clients' results gain or lose a wrapper.
func alignResults(before, after Tool, oldSchema, newSchema *jsontree.Value) (alignedOld *jsontree.Value, message string) {
	wasWrapped, isWrapped := mcpserver.WrapsResult(before.OutputSchema), mcpserver.WrapsResult(after.OutputSchema)
	if before.listedByServer && isWrapper(oldSchema) && !isWrapper(newSchema) {
		wasWrapped, oldSchema = true, unwrap(oldSchema)
	}
	// Over MCP, a pointer to a struct is an object that requires nothing.
	if before.listedByServer && !wasWrapped && !isWrapped && schema.TypesOf(newSchema) == schema.Object|schema.Null {
		if len(schema.RootReferences(newSchema)) == 0 {
			newSchema.Set("type", schema.Object.Value()).Delete("required")
		}
	}
	switch {
	case isWrapped && !wasWrapped:
		message = `over MCP the result is now wrapped in {"result":…}`
	case wasWrapped && !isWrapped:
		message = `over MCP the result is no longer wrapped in {"result":…}`
	}
	return oldSchema, message
}

// isWrapper reports whether root describes an object whose one property is "result".
func isWrapper(root *jsontree.Value) bool {
	return len(root.Get("properties").Entries()) == 1 && root.At("/properties/result") != nil && schema.IsRequired(root, "result")
}

// unwrap returns the schema of a wrapper's one property, as a whole schema.
func unwrap(root *jsontree.Value) *jsontree.Value {
	for _, ref := range schema.RootReferences(root) {
		if rest, ok := strings.CutPrefix(ref.Text, wrapperPointer); ok {
			ref.Text = "#" + rest
		}
	}
	inner := root.At("/properties/result")
	for _, key := range []string{"$schema", "$defs"} {
		if value := root.Get(key); value != nil && inner.Is(jsontree.Object) {
			inner.Set(key, value)
		}
	}
	return inner
}

// newResultMessage describes a result that had no schema before.
func newResultMessage(before, after Tool) string {
	root, _ := jsontree.Parse(string(after.OutputSchema)) // one that is not JSON is not wrapped
	if before.listedByServer && mcpserver.WrapsResult(after.OutputSchema) && schema.TypesOf(root) != schema.String {
		return `the result is new, and over MCP its text is wrapped in {"result":…}`
	}
	if before.HasResult() {
		return "the result now has a schema"
	}
	return "the result is new"
}

// lostResultMessage describes a result that has no schema any more.
func lostResultMessage(after Tool) string {
	if after.HasResult() {
		return "the result no longer has a schema, so callers cannot rely on its shape"
	}
	return "the result was removed"
}
