package derive

import (
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// checkExamples reports each value of a tool's examples that the tool would refuse.
// A model copies an example, so it must fit the schema with no repair.
func checkExamples(diags *model.Diagnostics, t *model.Tool) {
	if len(t.Examples) == 0 {
		return
	}
	rule := schema.Compile(t.InputSchema)
	options := &engine.Options{MaxDepth: 128, MaxProblems: 20, Defaults: true}
	for _, example := range t.Examples {
		problems := engine.Check(example.Arguments.String(), rule, options)
		for _, problem := range problems {
			pos := model.Advance(example.Pos, offsetOf(example.Arguments, problem.Path))
			diags.Errorf(pos, "%s would refuse this example: %s", t.Name, engine.Describe([]engine.Problem{problem}, ""))
		}
		if why := outOfRange(example.Arguments, t.Input.Type); why != "" && problems == nil {
			diags.Errorf(example.Pos, "%s would refuse this example: %s", t.Name, why)
		}
	}
}

// offsetOf returns where the value at a JSON pointer stands in root. For a value that
// is missing, it is where the object that lacks it stands.
func offsetOf(root *jsontree.Value, pointer string) int {
	for root.At(pointer) == nil {
		pointer = pointer[:max(strings.LastIndex(pointer, "/"), 0)]
	}
	return root.At(pointer).Offset
}
