// Package derive makes a tool's JSON Schemas from its model, and checks the
// keywords, defaults and schema files against the types.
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
			pkg.Relocate(diags, t.Pos)
			all = append(all, diags...)
		}
	}
	return all
}

func schemaOf(diags *model.Diagnostics, v *model.Value, file *model.SchemaFile, input bool) *jsontree.Value {
	if file != nil {
		return explicit(diags, v, file, input)
	}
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
	root := b.value(v, placing{inline: true, nullable: !input})
	if len(b.defs.Members) > 0 {
		root.Set("$defs", b.defs)
	}
	rules := schema.NewCompiler(root)
	for _, check := range b.checks {
		check(rules)
	}
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		slices.SortStableFunc(node.Members, func(a, b jsontree.Member) int { return rank[a.Key] - rank[b.Key] })
	})
	return root, b.faults
}

// rank puts the type first, then the keywords, then what is nested.
var rank = func() map[string]int {
	order := slices.Concat([]string{"$ref", "type"}, schema.Names())
	ranks := map[string]int{}
	for i, key := range order {
		ranks[key] = i - len(order)
	}
	return ranks
}()

// A builder makes one schema.
type builder struct {
	faults []fault
	input  bool
	// byMethod is set within a result that a MarshalJSON method writes. There a nil
	// slice or map is null, as encoding/json has it.
	byMethod bool
	defined  map[*model.Type]bool
	defs     *jsontree.Value
	names    map[definition]string
	// checks wait until every reference has its target.
	checks []func(*schema.Compiler)
}

func (b *builder) errorf(pos token.Position, label, format string, args ...any) {
	b.blame(model.Keyword{Pos: pos}, label, fmt.Sprintf(format, args...))
}

// blame records what is wrong with a keyword, or if it has no name, with all that was said at its position.
func (b *builder) blame(k model.Keyword, label, message string) {
	b.faults = append(b.faults, fault{pos: k.Pos, keyword: k.Name, message: label + ": " + message})
}
