package runtime

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/schema"
)

// validateExamples checks a hand-built tool's examples against its schema. The
// generator has done so for a generated tool, whose schema is not parsed for this.
func (e *toolEntry) validateExamples() error {
	for i, example := range e.Examples {
		if !json.Valid(example) {
			return fmt.Errorf("example %d is not JSON", i+1)
		}
		if e.Generated != nil {
			continue
		}
		if problems := e.unedited.compile().checkExample(example); problems != nil {
			return fmt.Errorf("example %d does not fit the input schema: %s", i+1, engine.Describe(problems, "; "))
		}
	}
	return nil
}

// acceptedExamples returns the tool's examples that still fit after the edits.
func (t *compiledTool) acceptedExamples() []json.RawMessage {
	var accepted []json.RawMessage
	for _, example := range t.entry.Examples {
		if t.checkExample(example) == nil {
			accepted = append(accepted, example)
		}
	}
	return accepted
}

// checkExample makes no repairs, since a model copies an example as it stands.
func (t *compiledTool) checkExample(example json.RawMessage) []Problem {
	options := t.entry.normalizeOptions
	options.Repair, options.Defaults = false, false
	rules := slices.Concat([]*schema.Rule{t.input}, t.inputRechecks)
	return checkAll(context.Background(), example, &options, rules...)
}

func cloneExamples(examples []json.RawMessage) []json.RawMessage {
	clones := slices.Clone(examples)
	for i, example := range clones {
		clones[i] = bytes.Clone(example)
	}
	return clones
}
