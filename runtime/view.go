package runtime

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/codec"
)

// A view is a tool after some edits, or none. It never changes, and is shared by
// all requests whose hooks make the same edits.
type view struct {
	entry       *entry
	description string
	// A tool's base view has the texts, and parses them when they are first needed.
	inputText, outputText string
	input, output         *jsontree.Value
	parse                 sync.Once

	usual    atomic.Pointer[derived] // the latest view built from this one
	settling sync.Once
	settled  *settled
}

// A settled view is the outcome of the edits: what is shown, and the rules
// compiled from just that.
type settled struct {
	entry                         *entry
	description                   string
	inputText, outputText         string
	dynamicInputs, dynamicOutputs []string

	input, output      *schema.Rule
	decoding, encoding *schema.Rule // what the binding itself follows
	// Where rules say less than a schema does, the library checks it as well.
	fullInput, fullOutput []lazyValidator
	hasDefaults           bool
	checksResult          bool // the encoder alone cannot vouch for a result
}

func (v *view) trees() (input, output *jsontree.Value) {
	v.parse.Do(func() {
		if v.input == nil {
			v.input, _ = jsontree.Parse(v.inputText) // both were checked when the tool was registered
			v.output, _ = jsontree.Parse(v.outputText)
		}
	})
	return v.input, v.output
}

// settle returns the outcome of v's edits, or nil if they leave no possible call.
func (v *view) settle() *settled {
	v.settling.Do(v.settleOnce)
	return v.settled
}

func (v *view) settleOnce() {
	e := v.entry
	input, output := v.trees()
	s := &settled{entry: e, description: v.description, inputText: v.inputText, outputText: v.outputText}
	if v != e.base {
		if input, output = input.Clone(), output.Clone(); !prune(input) {
			return
		}
		s.dynamicInputs, s.dynamicOutputs = dynamicKeys(input), dynamicKeys(output)
		s.inputText, s.outputText = shown(input), shown(output)
	}
	in, out := schema.NewCompiler(input), schema.NewCompiler(output)
	s.input, s.output = in.Rule(input), out.Rule(output)
	s.hasDefaults = in.HasDefaults
	if in.Partial && (e.binding.OwnInput || v != e.base) {
		s.fullInput = validators(e.fullInput, e.base.inputText, s.inputText)
	}
	if out.Partial {
		s.fullOutput = validators(e.fullOutput, e.base.outputText, s.outputText)
	}
	s.decoding, s.encoding = s.input, s.output
	if e.binding.OwnInput {
		s.decoding = schema.Anything
	}
	if s.checksResult = output != nil && (e.binding.OpaqueOutput || s.outputText != e.base.outputText); s.checksResult {
		s.encoding = schema.Anything
	}
	v.settled = s
}

// normalize validates args and returns them repaired, with their defaults. The
// result is valid until the session's next use.
func (v *settled) normalize(s *codec.Session, args []byte) (normal []byte, problems []Problem) {
	if v.fullInput != nil {
		// The schema speaks of what was sent, so the library sees no defaults.
		options := v.entry.normalizing
		options.Defaults = false
		if normal, problems = s.Normalize(args, v.input, &options); problems == nil {
			problems = validate(v.fullInput, normal, options.MaxProblems)
		}
		if problems != nil || !v.hasDefaults {
			return normal, problems
		}
	}
	return s.Normalize(args, v.input, &v.entry.normalizing)
}

func (v *settled) checkResult(ctx context.Context, result []byte) error {
	problems := codec.Check(string(result), v.output, codec.ResultOptions)
	if problems == nil {
		problems = validate(v.fullOutput, result, codec.ResultOptions.MaxProblems)
	}
	if problems != nil {
		return v.entry.invalidResult(ctx, problems)
	}
	return nil
}

type lazyValidator func() (*schema.Validator, error)

func validatorOf(text string) lazyValidator {
	return sync.OnceValues(func() (*schema.Validator, error) { return schema.NewValidator(text) })
}

// validators keeps the author's schema in force beside the one shown, since
// under "oneOf" to narrow one branch can widen the whole.
func validators(base lazyValidator, baseText, shownText string) []lazyValidator {
	if shownText == baseText {
		return []lazyValidator{base}
	}
	return []lazyValidator{validatorOf(shownText), base}
}

func validate(validators []lazyValidator, data []byte, limit int) []Problem {
	for _, validator := range validators {
		v, err := validator()
		if err != nil {
			return []Problem{{Message: "the tool's schema cannot be used: " + err.Error()}}
		}
		if problems := v.Validate(data, limit); problems != nil {
			return problems
		}
	}
	return nil
}
