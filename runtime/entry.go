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
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// An entry is a registered tool.
type entry struct {
	Tool
	owner       *shared
	layer       *layer // nil, unless the tool is a layer's own
	place       uint64
	binding     *engine.Binding
	normalizing engine.Options
	hooks       []boundHook
	base        *view
	listed      *settled             // base, as far as a listing needs it
	start       atomic.Pointer[view] // base with the operator's fields: where hooks start
	epoch       atomic.Uint64        // of its cached results
	life        *lifetime            // nil unless it has a Close
	// direct is set where a call needs nothing but its hooks and its binding.
	direct bool

	version func() string
}

const defaultTTL = 5 * time.Minute

const noArguments = `{"type":"object","properties":{},"additionalProperties":false}`

// newEntry checks t, and adds the given hooks after its own.
func (s *shared) newEntry(t Tool, overrides, prepares []Hook) (*entry, error) {
	e := &entry{Tool: t, owner: s, binding: t.Generated}
	e.TTL = cmp.Or(t.TTL, defaultTTL)
	e.hooks = slices.Concat(bind(t.Overrides, false), bind(overrides, false), bind(t.Prepares, true), bind(prepares, true))
	e.epoch.Store(epochs.Add(1))
	if t.Close != nil {
		e.life = &lifetime{closed: make(chan struct{})}
	}
	if t.Native != nil {
		e.Native = &Native{t.Native.Provider, bytes.Clone(t.Native.Definition)}
	}
	if t.Generated == nil {
		e.binding = handBuilt(t.Func)
	}
	e.normalizing = normalizingFor(e.binding, t.Generated == nil, s.reading)
	e.direct = !e.binding.OwnInput && len(e.binding.Injected) == 0 && !t.Confirm && t.Idempotent == NotIdempotent && t.Timeout == 0 && e.life == nil
	e.base = &view{entry: e, description: t.Description, inputText: cmp.Or(string(t.InputSchema), noArguments), outputText: string(t.OutputSchema)}
	e.InputSchema, e.OutputSchema = nil, nil // the caller may change them
	e.Tags, e.Examples = slices.Clone(t.Tags), cloneExamples(t.Examples)
	if err := e.validate(); err != nil {
		return nil, fmt.Errorf("tool %q: %w", t.Name, err)
	}
	e.listed = &settled{entry: e, description: t.Description, inputText: e.base.inputText, outputText: e.base.outputText, examples: e.Examples}
	e.version = sync.OnceValue(func() string { return digest(storeFormat, e.Description, e.base.inputText, e.base.outputText) })
	return e, nil
}

func (e *entry) validate() error {
	switch stateful := e.Generated == nil || e.Generated.Method; {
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
	case e.Generated != nil && (!json.Valid([]byte(e.base.inputText)) || e.base.outputText != "" && !json.Valid([]byte(e.base.outputText))):
		return errors.New("a schema is not JSON")
	case e.TTL < 0 || e.Timeout < 0:
		return errors.New("TTL and Timeout cannot be negative")
	case slices.ContainsFunc(e.hooks, func(h boundHook) bool { return h.run == nil }):
		return errors.New("a hook is nil")
	case e.owner.store != nil && e.Idempotent != NotIdempotent && stateful && e.Instance == "":
		return errors.New("it may hold state, so a store cannot tell it from another of its name: register it through runtime.Instance")
	}
	if e.Generated == nil {
		if err := e.validateSchemas(); err != nil {
			return err
		}
	}
	return e.validateExamples()
}

// validateSchemas checks a hand-built tool's schemas, as the generator does for others.
func (e *entry) validateSchemas() error {
	input, err := engine.ParseSchema(e.base.inputText)
	if err == nil {
		err = schema.MakeRoot(input)
	}
	if err != nil {
		return fmt.Errorf("input schema: %w", err)
	}
	e.base.inputText = input.String()
	if e.base.outputText != "" {
		var output *jsontree.Value
		if output, err = engine.ParseSchema(e.base.outputText); err != nil {
			return fmt.Errorf("output schema: %w", err)
		}
		e.base.outputText = output.String()
	}
	return nil
}

// handBuilt puts fn on the path of generated functions.
func handBuilt(fn Func) *engine.Binding {
	return &engine.Binding{
		TakesContext: true, KeepsDigits: true, OwnInput: true, OpaqueOutput: true,
		Call: func(ctx context.Context, d *engine.Decoder, e *engine.Encoder) error {
			args := d.Rest()
			if !d.Done() {
				return nil
			}
			result, err := fn(ctx, args)
			if err != nil {
				return err
			}
			if ready, ok := result.(Result); ok {
				ready.writeTo(e)
			} else {
				engine.WriteAny(e, result)
			}
			return nil
		},
	}
}
