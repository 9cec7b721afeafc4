// Package derive makes a tool's JSON Schemas from its model, and checks the
// keywords, defaults and schema files against the types.
package derive

import (
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// Schemas sets each tool's InputSchema and OutputSchema. With strict, a
// parameter with no description is a mistake, not a warning.
func Schemas(pkg *model.Package, strict bool) model.Diagnostics {
	var diags model.Diagnostics
	for _, set := range pkg.Sets {
		for _, t := range set.Tools {
			t.InputSchema = schemaOf(&diags, t.Input, t.InputFile, true)
			if t.Output != nil {
				t.OutputSchema = schemaOf(&diags, t.Output, t.OutputFile, false)
			}
			checkDescribed(&diags, t, strict)
		}
	}
	return diags
}

func schemaOf(diags *model.Diagnostics, v *model.Value, file *model.SchemaFile, input bool) *jsontree.Value {
	if file != nil {
		return explicit(diags, v, file, input)
	}
	b := &builder{diags: diags, input: input, defined: definitions(v.Type), defs: jsontree.NewObject(), names: map[definition]string{}}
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
	return root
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

func checkDescribed(diags *model.Diagnostics, t *model.Tool, strict bool) {
	report := diags.Warnf
	if strict {
		report = diags.Errorf
	}
	properties := t.InputSchema.Get("properties")
	for _, f := range t.Input.Type.Fields {
		if node := properties.Get(f.Name); node != nil && f.Name != "" && node.Get("description") == nil && f.Type.Kind != model.Invalid {
			report(f.Pos, "the parameter %s of %s has no description", f.Name, t.Func)
		}
	}
}

// A builder makes one schema.
type builder struct {
	diags   *model.Diagnostics
	input   bool
	defined map[*model.Type]bool
	defs    *jsontree.Value
	names   map[definition]string
	// checks wait until every reference has its target.
	checks []func(*schema.Compiler)
}

func (b *builder) errorf(pos token.Position, label, format string, args ...any) {
	b.diags.Errorf(pos, "%s: "+format, append([]any{label}, args...)...)
}
