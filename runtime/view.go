package runtime

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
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
	examples                      []json.RawMessage

	input, output      *schema.Rule
	decoding, encoding *schema.Rule // what the binding itself follows
	// fullInput is what the repaired arguments must then fit as they stand, where one reading is not enough.
	fullInput     []*schema.Rule
	alsoOutput    []*schema.Rule // what a result must fit besides output
	partialOutput bool
	defaults      string // a digest of the nested defaults, or "" if they are the author's
	hasDefaults   bool
	checksResult  bool // the encoder alone cannot vouch for a result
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
		if input, output = input.Clone(), output.Clone(); !prune(input, !e.binding.OwnInput) {
			return
		}
		s.dynamicInputs, s.dynamicOutputs = dynamicKeys(input), dynamicKeys(output)
		s.inputText, s.outputText = shown(input), shown(output)
	}
	in, out := schema.NewCompiler(input), schema.NewCompiler(output)
	s.input, s.output = in.Rule(input), out.Rule(output)
	s.hasDefaults = in.HasDefaults
	if in.Partial {
		s.fullInput = []*schema.Rule{s.input}
	}
	s.partialOutput = out.Partial
	if v != e.base {
		s.keepAuthorsSchemas(e.base.settle())
		s.examples = s.acceptedExamples()
		base, _ := e.base.trees()
		if defaults := nestedDefaults(input); !e.binding.OwnInput && defaults != nestedDefaults(base) {
			s.defaults = digest(defaults)
		}
	}
	s.decoding, s.encoding = s.input, s.output
	if e.binding.OwnInput {
		s.decoding = schema.Anything
	}
	opaque := e.binding.OpaqueOutput || out.Partial || out.Branching
	if s.checksResult = output != nil && (opaque || s.outputText != e.base.outputText); s.checksResult {
		s.encoding = schema.Anything
	}
	v.settled = s
}

// keepAuthorsSchemas keeps the schemas of base in force beside the ones shown,
// since under "oneOf" to narrow one branch can widen the whole.
func (v *settled) keepAuthorsSchemas(base *settled) {
	if v.inputText != base.inputText {
		v.fullInput = append(v.fullInput, base.fullInput...)
	}
	if v.outputText != base.outputText && base.partialOutput {
		v.alsoOutput = []*schema.Rule{base.output}
	}
}

// nestedDefaults lists the defaults below the parameters. Generated code fills in
// those of a struct that is left out, so the normalized arguments do not show them.
func nestedDefaults(input *jsontree.Value) string {
	var list strings.Builder
	schema.Walk(input, func(path string, node *jsontree.Value) {
		if value := node.Get("default"); value != nil && strings.Count(path, "/") > 2 {
			list.WriteString(path + "=" + value.String() + "\n")
		}
	})
	return list.String()
}

// normalize validates args and returns them repaired, with their defaults. The
// result is valid until the session's next use.
func (v *settled) normalize(ctx context.Context, s *engine.Session, args []byte) (normal []byte, problems []Problem) {
	if v.fullInput != nil {
		// The schema speaks of what was sent, so the second reading sees no defaults.
		options := v.entry.normalizing
		options.Defaults = false
		if normal, problems = s.Normalize(ctx, args, v.input, &options); problems == nil {
			problems = checkAll(ctx, normal, v.fullInput, &engine.Options{MaxDepth: options.MaxDepth, MaxProblems: options.MaxProblems})
		}
		if problems != nil || !v.hasDefaults {
			return normal, problems
		}
	}
	return s.Normalize(ctx, args, v.input, &v.entry.normalizing)
}

// normalizingFor returns how a tool's arguments are normalized: nothing that its function can see is lost.
func normalizingFor(b *engine.Binding, byHand bool, o engine.Options) engine.Options {
	o.KeepDigits, o.FoldKeys = b.KeepsDigits, byHand
	if byHand || b.KeepsRootOrder {
		o.KeyOrder = engine.AsSent
	} else if b.KeepsOrder {
		o.KeyOrder = engine.SortedAtRoot
	}
	return o
}

func (v *settled) checkResult(ctx context.Context, result []byte) error {
	problems := engine.CheckContext(ctx, jsontext.View(result), v.output, engine.ResultOptions)
	if problems == nil {
		problems = checkAll(ctx, result, v.alsoOutput, engine.ResultOptions)
	}
	if problems == nil {
		return nil
	}
	if interrupted(ctx, problems) {
		return ctx.Err()
	}
	return v.entry.invalidResult(ctx, problems)
}

func checkAll(ctx context.Context, data []byte, rules []*schema.Rule, o *engine.Options) []Problem {
	for _, r := range rules {
		if problems := engine.CheckContext(ctx, jsontext.View(data), r, o); problems != nil {
			return problems
		}
	}
	return nil
}

// interrupted reports whether a reading was given up because ctx has ended.
func interrupted(ctx context.Context, problems []Problem) bool {
	return ctx.Err() != nil && problems[len(problems)-1].Message == ctx.Err().Error()
}
