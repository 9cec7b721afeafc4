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
			t.Name, size, limit, t.trimmingAdvice(measure, size, limit))
		diags = append(diags, Diagnostic{Pos: t.Pos, Message: message, Warning: !p.Options.Strict})
	}
	return diags
}

// trimmingAdvice names the heaviest fields, and says how to bring a definition of size within limit.
func (t Tool) trimmingAdvice(measure budget.Measure, size, limit int) string {
	arguments, excess := budget.Arguments(t.model, measure), size-limit
	var advice []string
	if heaviest := arguments.Heaviest(3); len(heaviest) > 0 {
		advice = append(advice, "its heaviest fields are "+listWeights(heaviest))
	}
	lines := budget.OnlyLines(t.model, arguments, arguments.Size()-excess)
	guards := arguments.Guards()
	guardsAreTheExcess := lines == nil && guards >= excess
	if guardsAreTheExcess || guards > size/4 {
		advice = append(advice, fmt.Sprintf("the guard against .. takes %d in all, "+
			"and allowDotDot lifts it from a parameter or an expose line whose strings go into no path", guards))
	}
	switch {
	case lines != nil:
		advice = append(advice, t.onlyAdvice(lines))
	case !guardsAreTheExcess:
		advice = append(advice, "shorten its text or split it")
	}
	return strings.Join(advice, "; ")
}

func listWeights(weights []budget.Weight) string {
	var items []string
	for _, w := range weights {
		if w.Guard > w.Size/2 {
			items = append(items, fmt.Sprintf("%s (%d, mostly the guard)", w.Path, w.Size))
		} else {
			items = append(items, fmt.Sprintf("%s (%d)", w.Path, w.Size))
		}
	}
	return strings.Join(items, ", ")
}

// onlyAdvice presents the lines to paste, and says what they leave out.
func (t Tool) onlyAdvice(lines []budget.Line) string {
	advice := "to fit, keep the fields that it needs"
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
	for _, line := range lines {
		if len(line.Dropped) > 0 {
			advice += "; of " + line.Param + ", this leaves out " + listDropped(line.Dropped)
		}
	}
	return advice + ":" + written
}

func listDropped(paths []string) string {
	const most = 12
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
