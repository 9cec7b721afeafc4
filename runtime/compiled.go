package runtime

import (
	"context"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/schemaedit"
	"github.com/toolgen/toolgen/runtime/codec/rule"
)

// A compiledTool is what a caller is shown of a tool, with the rules that enforce just that.
type compiledTool struct {
	listing
	input, output *schema.Rule
	// plan decodes and encodes by input and output, or by schema.Anything where a separate pass makes the check.
	plan engine.Plan
	// inputRechecks are what the repaired arguments must also fit, where one pass cannot check the whole schema.
	inputRechecks []*schema.Rule
	// outputChecks are output and whatever else a result must fit.
	outputChecks  []*schema.Rule
	partialOutput bool   // one pass cannot check the whole output schema
	checksResult  bool   // a result is checked after it has been encoded
	hasDefaults   bool   // the input schema has some
	defaultsHash  string // a digest of the nested defaults, if edits have changed them

	implied     string // read it through impliedEffect
	impliedOnce sync.Once
}

// compile returns the tool that t's edits lead to, or nil if they leave no possible call or t is nil.
func (t *editedTool) compile() *compiledTool {
	if t == nil {
		return nil
	}
	t.compileOnce.Do(func() {
		if t == t.entry.unedited {
			t.compiled = compileUnedited(t.entry)
		} else {
			t.compiled = compileEdited(t)
		}
	})
	return t.compiled
}

func compileUnedited(e *toolEntry) *compiledTool {
	if e.Remote {
		input, _ := e.unedited.schemas()
		return compileRemote(e.declared, input)
	}
	in := e.declaredRules(e.binding.Input, e.declared.inputText)
	out := e.declaredRules(e.binding.Output, e.declared.outputText)
	return newCompiledTool(e.declared, in, out)
}

// declaredRules returns the rules of one of the tool's own schemas: those in generated code if it has them, or else the text's.
func (e *toolEntry) declaredRules(generated func() rule.Rule, text string) schema.Compiled {
	switch {
	case text == "":
		return schema.Compiled{Rule: schema.Anything}
	case generated != nil && e.hasGeneratedSchemas:
		return schema.Static(generated()).Build()
	}
	root, _ := jsontree.Parse(text) // it was checked when the tool was registered
	return schema.CompileAll(root)
}

func compileEdited(edited *editedTool) *compiledTool {
	e := edited.entry
	input, output := edited.schemas()
	input, output = input.Clone(), output.Clone()
	fillsStructs := !e.binding.AuthoredInputSchema // generated code fills in the defaults of a struct that is left out
	if !schemaedit.Prune(input, fillsStructs) {
		return nil
	}
	shown := listing{
		entry: e, description: edited.description,
		inputText: schemaedit.ShownText(input), outputText: schemaedit.ShownText(output),
		dynamicInputs: schemaedit.DynamicKeys(input), dynamicOutputs: schemaedit.DynamicKeys(output),
	}
	var t *compiledTool
	if e.Remote {
		t = compileRemote(shown, input)
	} else {
		t = newCompiledTool(shown, schema.CompileAll(input), schema.CompileAll(output))
	}

	// The author's schemas stay in force beside the edited ones, since under "oneOf" to narrow one branch can widen the whole.
	original := e.unedited.compile()
	if t.inputText != original.inputText {
		t.inputRechecks = append(t.inputRechecks, original.inputRechecks...)
	}
	if t.outputText != original.outputText && original.partialOutput {
		t.outputChecks = append(t.outputChecks, original.outputChecks...)
	}

	originalInput, _ := e.unedited.schemas()
	if defaults := nestedDefaults(input); fillsStructs && defaults != nestedDefaults(originalInput) {
		t.defaultsHash = digest(defaults)
	}
	t.examples = t.acceptedExamples()
	return t
}

func newCompiledTool(shown listing, in, out schema.Compiled) *compiledTool {
	e := shown.entry
	t := &compiledTool{
		listing: shown, input: in.Rule, output: out.Rule, hasDefaults: in.HasDefaults,
		outputChecks: []*schema.Rule{out.Rule}, partialOutput: out.Partial,
		plan: engine.Plan{Function: e.binding.Function, DecodeRule: in.Rule, EncodeRule: out.Rule, DecodeOptions: e.registry.decodeOptions()},
	}
	if in.Partial {
		t.inputRechecks = []*schema.Rule{t.input}
	}
	if e.binding.AuthoredInputSchema {
		// It decodes the normalized arguments, which are checked and repaired already.
		t.plan.DecodeRule, t.plan.DecodeOptions.Repair = schema.Anything, false
	}
	outputEdited := t.outputText != e.declared.outputText
	encoderCannotCheck := e.binding.OpaqueOutput || out.Partial || out.Branching || outputEdited
	if t.outputText != "" && encoderCannotCheck {
		t.checksResult, t.plan.EncodeRule = true, schema.Anything
	}
	return t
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
func (t *compiledTool) normalize(ctx context.Context, s *engine.Session, args []byte) ([]byte, []Problem) {
	if t.inputRechecks != nil {
		// A schema's conditions are about what was sent, so they are checked before defaults are filled in.
		options := t.entry.normalizeOptions
		options.Defaults = false
		repaired, problems := s.Normalize(ctx, args, t.input, &options)
		if problems == nil {
			exact := engine.Options{MaxDepth: options.MaxDepth, MaxProblems: options.MaxProblems}
			problems = checkAll(ctx, repaired, &exact, t.inputRechecks...)
		}
		if problems != nil || !t.hasDefaults {
			return repaired, problems
		}
	}
	return s.Normalize(ctx, args, t.input, &t.entry.normalizeOptions)
}

// checkResult returns an error unless result fits the output schema.
func (t *compiledTool) checkResult(ctx context.Context, result []byte) error {
	problems := checkAll(ctx, result, engine.ResultOptions, t.outputChecks...)
	if problems == nil {
		return nil
	}
	if interrupted(ctx, problems) {
		return ctx.Err()
	}
	return t.entry.invalidResult(ctx, problems)
}

// checkAll returns the problems that data has by the first of the rules that it does not fit.
func checkAll(ctx context.Context, data []byte, o *engine.Options, rules ...*schema.Rule) []Problem {
	for _, r := range rules {
		if problems := engine.CheckContext(ctx, jsontext.View(data), r, o); problems != nil {
			return problems
		}
	}
	return nil
}
