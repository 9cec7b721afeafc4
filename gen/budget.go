package gen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/budget"
	"github.com/toolgen/toolgen/internal/tokens"
)

// DefaultBudget is the number of tokens that a definition may take unless -budget says otherwise.
const DefaultBudget = 4000

// A Budget limits the size of each tool's definition. The zero value means the package's -budget.
type Budget struct {
	Tokens int
	// Bytes, if set, is a limit in bytes that holds in place of Tokens.
	Bytes int
}

// A FieldCost is the estimated tokens of a field of a tool's arguments.
type FieldCost struct {
	Path   string `json:"path"`
	Tokens int    `json:"tokens"`
}

// Tokens estimates what a model reads of the tool with each request: its name,
// description, input schema and examples.
func (t Tool) Tokens() int {
	return tokens.Definition(t.Name, t.Description, t.InputSchema, t.Examples...)
}

// HeaviestFields returns the n fields of the tool's arguments that take the most tokens.
func (t Tool) HeaviestFields(n int) []FieldCost {
	fields := []FieldCost{}
	if t.model != nil {
		for _, weight := range budget.Arguments(t.model, tokens.Estimate[string]).Heaviest(n) {
			fields = append(fields, FieldCost{weight.Path, weight.Size})
		}
	}
	return fields
}

// CheckBudget returns a warning for each definition that is over the budget, or with -strict an error.
func (p *Package) CheckBudget(b Budget) (diags []Diagnostic) {
	if p.Failed() {
		return nil // the schema of a tool with a mistake is not the one that was meant
	}
	for _, t := range p.Tools {
		size, limit := t.Tokens(), cmp.Or(b.Tokens, p.Options.Budget, DefaultBudget)
		measure, amount := tokens.Estimate[string], "about %d tokens"
		if b.Bytes > 0 {
			size, limit = len(t.Name)+len(t.Description)+len(t.InputSchema), b.Bytes
			measure, amount = func(text string) int { return len(text) }, "%d bytes"
		}
		if size <= limit {
			continue
		}
		message := fmt.Sprintf("the definition of %s takes "+amount+", more than %d, and goes with every request; %s",
			t.Name, size, limit, t.trimmingAdvice(measure, size-limit))
		diags = append(diags, Diagnostic{Pos: t.Pos, Message: message, Warning: !p.Options.Strict})
	}
	return diags
}

// trimmingAdvice names the heaviest fields, and says how to make the definition smaller by excess.
func (t Tool) trimmingAdvice(measure budget.Measure, excess int) string {
	arguments := budget.Arguments(t.model, measure)
	var heaviest []string
	for _, weight := range arguments.Heaviest(3) {
		heaviest = append(heaviest, fmt.Sprintf("%s (%d)", weight.Path, weight.Size))
	}
	advice := ""
	if heaviest != nil {
		advice = "its heaviest fields are " + strings.Join(heaviest, ", ") + "; "
	}

	lines := budget.OnlyLines(t.model, arguments, arguments.Size()-excess)
	if lines == nil {
		return advice + "shorten its text or split it"
	}
	advice += "to fit, keep the fields that it needs"
	if t.model.Field != "" {
		advice += ", under an //toolgen:expose line that names only " + t.model.Func
	}
	written := ""
	for _, line := range lines {
		if line.Replaces {
			advice += ", in place of the only= or omit= of " + line.Param
		}
		written += "\n\t" + line.String()
	}
	return advice + ":" + written
}
