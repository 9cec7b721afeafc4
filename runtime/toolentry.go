package runtime

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/schema"
)

// A toolEntry is a registered tool.
type toolEntry struct {
	Tool
	registry *registryState
	layer    *layer    // nil, unless the tool is a layer's own
	order    uint64    // of registration
	lifetime *lifetime // nil, unless the tool has a Close

	hooks        []Hook // in the order in which they run: override hooks, and then prepare hooks
	firstPrepare int

	binding          *engine.Binding // Tool.Generated, or one that calls Tool.Func
	normalizeOptions engine.Options

	// hasChecks is set if the tool has a check or a confirm function of either kind.
	hasChecks bool
	// alwaysConfirms is Confirm as it was given. The entry's own Confirm is set if any call may need approval.
	alwaysConfirms bool

	declared listing // the tool as it was registered
	// hasGeneratedSchemas is set if its schemas are the very ones that the generator wrote.
	hasGeneratedSchemas bool
	unedited            *editedTool
	// withDynamicFields is unedited plus the properties that [Registry.SetFields] added, or
	// unedited itself if there are none. Hooks start from it.
	withDynamicFields atomic.Pointer[editedTool]

	epoch   atomic.Uint64 // of its cached results
	version func() string // for Key.Version
}

const defaultTTL = 5 * time.Minute

const noArguments = `{"type":"object","properties":{},"additionalProperties":false}`

// newEntry checks t, and adds the given hooks after its own.
func (s *registryState) newEntry(t Tool, overrides, prepares []Hook) (*toolEntry, error) {
	e := &toolEntry{Tool: t, registry: s, binding: t.Generated}
	e.TTL = cmp.Or(t.TTL, defaultTTL)
	e.hooks = slices.Concat(t.Overrides, overrides, t.Prepares, prepares)
	e.firstPrepare = len(t.Overrides) + len(overrides)
	if t.Close != nil {
		e.lifetime = &lifetime{closed: make(chan struct{})}
	}
	if t.Generated == nil {
		e.binding = bindFunc(t.Func)
	}
	e.normalizeOptions = e.newNormalizeOptions()
	hasConfirmFunc := t.ConfirmIf != nil || e.binding.Function.HasConfirm()
	e.hasChecks = hasConfirmFunc || t.Check != nil || e.binding.Function.HasCheck()
	e.alwaysConfirms, e.Confirm = t.Confirm, t.Confirm || hasConfirmFunc

	// The caller may change t's slices afterwards, so each is copied.
	e.Tags, e.Examples = slices.Clone(t.Tags), cloneExamples(t.Examples)
	e.Hints, e.Icons, e.Meta = t.Hints.clone(), cloneIcons(t.Icons), bytes.Clone(t.Meta)
	if t.Native != nil {
		e.Native = &Native{t.Native.Provider, bytes.Clone(t.Native.Definition)}
	}
	e.declared = listing{
		entry: e, description: t.Description, examples: e.Examples,
		inputText: cmp.Or(string(t.InputSchema), noArguments), outputText: string(t.OutputSchema),
	}
	e.InputSchema, e.OutputSchema = nil, nil

	e.unedited = &editedTool{entry: e, description: t.Description}
	e.withDynamicFields.Store(e.unedited)
	e.epoch.Store(epochs.Add(1))
	e.version = sync.OnceValue(func() string {
		return digest(storeFormat, e.Description, e.declared.inputText, e.declared.outputText)
	})
	if err := e.validate(); err != nil {
		return nil, fmt.Errorf("tool %q: %w", t.Name, err)
	}
	return e, nil
}

func (c *config) decodeOptions() engine.Options {
	return engine.Options{MaxDepth: c.limits.Depth, MaxProblems: c.limits.Problems, Repair: !c.exact, Defaults: true}
}

// newNormalizeOptions returns options with which normalizing loses nothing that the function can see.
func (e *toolEntry) newNormalizeOptions() engine.Options {
	handBuilt := e.Generated == nil
	options := e.registry.decodeOptions()
	options.KeepDigits = e.binding.KeepsDigits
	options.FoldKeys, options.ForCacheKey = handBuilt, !handBuilt
	switch {
	case handBuilt || e.binding.KeepsRootOrder:
		options.KeyOrder = engine.AsSent
	case e.binding.KeepsOrder:
		options.KeyOrder = engine.SortedAtRoot
	}
	return options
}

func (e *toolEntry) validate() error {
	mayHoldState := e.Generated == nil || e.Generated.Method
	switch {
	case !schema.ValidToolName(e.Name):
		return errors.New("the name must match " + schema.ToolNamePattern)
	case e.Native != nil && !json.Valid(e.Native.Definition):
		return errors.New("the native definition is not JSON")
	case e.Native != nil:
		return nil
	case e.Description == "":
		return errors.New("it has no description")
	case (e.Func == nil) == (e.Generated == nil):
		return errors.New("it needs either a Func or generated code")
	case e.TTL < 0 || e.Timeout < 0:
		return errors.New("TTL and Timeout cannot be negative")
	case len(e.Meta) > 0 && !isJSONObject(e.Meta):
		return errors.New("its Meta is not a JSON object")
	case slices.ContainsFunc(e.hooks, func(h Hook) bool { return h == nil }):
		return errors.New("a hook is nil")
	case e.registry.store != nil && e.Idempotent != NotIdempotent && mayHoldState && e.Instance == "":
		return errors.New("it may hold state, so a store cannot tell it from another of its name: register it through runtime.Instance")
	}
	if err := e.validateSchemas(); err != nil {
		return err
	}
	return e.validateExamples()
}

func isJSONObject(text []byte) bool {
	return json.Valid(text) && bytes.TrimSpace(text)[0] == '{'
}

// validateSchemas checks a hand-built tool's schemas, and compacts them. The generator has done so for others.
func (e *toolEntry) validateSchemas() error {
	d := &e.declared
	if e.Generated != nil {
		e.hasGeneratedSchemas = e.Generated.SchemaSum == schema.Checksum(d.inputText, d.outputText)
		if e.hasGeneratedSchemas {
			return nil
		}
		if !json.Valid([]byte(d.inputText)) || d.outputText != "" && !json.Valid([]byte(d.outputText)) {
			return errors.New("a schema is not JSON")
		}
		return nil
	}
	input, err := engine.ParseSchema(d.inputText)
	if err == nil {
		err = schema.MakeRoot(input)
	}
	if err != nil {
		return fmt.Errorf("input schema: %w", err)
	}
	d.inputText = input.String()
	if d.outputText == "" {
		return nil
	}
	output, err := engine.ParseSchema(d.outputText)
	if err != nil {
		return fmt.Errorf("output schema: %w", err)
	}
	d.outputText = output.String()
	return nil
}

// bindFunc returns the binding of a hand-built tool, whose one parameter is its arguments as JSON.
func bindFunc(fn Func) *engine.Binding {
	run := func(ctx context.Context, args json.RawMessage, e *engine.Encoder) error {
		result, err := fn(ctx, args)
		if err == nil {
			writeResult(e, result)
		}
		return err
	}
	return &engine.Binding{
		Function:     engine.Bind(engine.Rest, run),
		TakesContext: true, KeepsDigits: true, AuthoredInputSchema: true, OpaqueOutput: true,
	}
}
