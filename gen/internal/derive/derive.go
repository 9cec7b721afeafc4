// Package derive makes each tool's JSON Schemas from the model that package loader built.
//
// [Schemas] starts at a tool's Input or Output. A parameter is a field of Input's struct, and becomes a property so:
//
//  1. object.go: objectSchema lists the struct's fields, and says which are required.
//  2. types.go: valueSchema makes the schema of one field from its type, and sets its description.
//     A type that defs.go has chosen becomes a reference into $defs.
//  3. keywords.go: applyKeywords reads each keyword's operand, and narrows the schema by it. What a keyword
//     means is in the table of package schema. ranges.go adds the limits of Go's number types.
//  4. defaults.go: applyDocDefault turns a comment's "Defaults to X." into a default.
//
// Bounds that nothing can meet and values that do not fit are found last, once each reference has its
// target. Such a fault stops the build, unless inferred.go can drop the keyword that causes it.
//
// With inputSchema= or outputSchema= nothing is derived: schemafile.go checks the author's file against
// the types, and closing.go closes its objects. Either way, checks.go then checks examples and descriptions.
package derive

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// Schemas sets each tool's InputSchema and OutputSchema. With strict, a
// parameter or a field with no description is a mistake.
func Schemas(pkg *model.Package, strict bool) model.Diagnostics {
	var all model.Diagnostics
	for _, set := range pkg.Sets {
		for _, t := range set.Tools {
			var diags model.Diagnostics
			t.InputSchema = schemaOf(&diags, t.Input, t.InputFile, true)
			if t.Output != nil && !t.NoOutputSchema {
				t.OutputSchema = schemaOf(&diags, t.Output, t.OutputFile, false)
			}
			if !diags.Failed() {
				checkExamples(&diags, t)
			}
			checkDescribed(&diags, t, strict)
			pkg.MoveToEditable(diags, t.Pos)
			all = append(all, diags...)
		}
	}
	return all
}

func schemaOf(diags *model.Diagnostics, v *model.Value, file *model.SchemaFile, input bool) *jsontree.Value {
	if file != nil {
		return schemaFromFile(diags, v, file, input)
	}
	// Each round that drops an inferred keyword builds the schema again without it.
	for {
		root, faults := build(v, input)
		if !dropInferred(diags, v, faults) {
			for _, f := range faults {
				diags.Errorf(f.pos, "%s", f.message)
			}
			return root
		}
	}
}

func build(v *model.Value, input bool) (*jsontree.Value, []fault) {
	b := &builder{input: input, defined: definitions(v.Type), defs: jsontree.NewObject(), names: map[definition]string{}}
	root := b.valueSchema(v, usage{inline: true, nullable: !input})
	if len(b.defs.Members) > 0 {
		root.Set("$defs", b.defs)
	}
	rules := schema.NewCompiler(root)
	for _, check := range b.checks {
		check(rules)
	}
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		slices.SortStableFunc(node.Members, func(a, b jsontree.Member) int { return rank(a.Key) - rank(b.Key) })
	})
	return root, b.faults
}

// keyOrder is the order of a schema's first keys. The others, such as "properties", follow as they were set.
var keyOrder = slices.Concat([]string{"$ref", "type"}, schema.Names())

func rank(key string) int {
	if at := slices.Index(keyOrder, key); at >= 0 {
		return at
	}
	return len(keyOrder)
}

// A builder makes one schema.
type builder struct {
	faults []fault
	input  bool // the schema is of arguments, not of a result
	// byMethod is set within a result that a MarshalJSON method writes. There a nil
	// slice or map is null, as encoding/json has it.
	byMethod bool
	defined  map[*model.Type]bool // the types that go in $defs
	defs     *jsontree.Value
	names    map[definition]string // the key of each entry of defs
	// checks wait until every reference has its target.
	checks []func(*schema.Compiler)
}

func (b *builder) errorf(pos token.Position, label, format string, args ...any) {
	b.blame(model.Keyword{Pos: pos}, label, fmt.Sprintf(format, args...))
}

// blame records a fault of k. A k with no name stands for all the keywords at its position.
func (b *builder) blame(k model.Keyword, label, message string) {
	b.faults = append(b.faults, fault{pos: k.Pos, keyword: k.Name, message: label + ": " + message})
}
