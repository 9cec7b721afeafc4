package derive

import (
	"slices"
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

// checkDescribed reports the arguments that have no description and whose
// declarations the user can edit. With strict, it looks at nested fields too.
func checkDescribed(diags *model.Diagnostics, t *model.Tool, strict bool) {
	report := diags.Warnf
	if strict {
		report = diags.Errorf
	}
	properties := t.InputSchema.Get("properties")
	arguments := t.Input.Type.AllFields()
	isParameter := t.Flattened == nil
	isUnusable := func(f *model.Field) bool { return f.Type.Deref().Kind == model.Invalid }
	if isParameter && slices.ContainsFunc(arguments, isUnusable) {
		return // once that parameter is mended, the arguments may be others: a struct that is left alone gives its fields
	}
	for _, f := range arguments {
		node := properties.Get(f.Name)
		if node == nil || f.Name == "" || f.Type.Kind == model.Invalid || f.Borrowed || isParameter && t.Borrowed {
			continue
		}
		if node.Get("description") == nil {
			report(f.Pos, "the parameter %s of %s has no description", f.Name, t.Func)
		}
	}
	if !strict || t.InputFile != nil {
		return
	}
	for _, argument := range arguments {
		argument.Type.Reaches(func(inner *model.Type) bool {
			for _, f := range inner.AllFields() {
				if !f.Borrowed && description(&f.Value) == "" && !f.Keywords.HasOwn("description") {
					report(f.Pos, "the field %s has no description; write a comment above it", f.GoName)
				}
			}
			return false
		})
	}
}
