// Package paging keeps long results out of a model's context.
//
// [Registry] wraps a registry. A result above the budget is shortened, says what
// it lacks, and still fits the output schema that is shown. The model reads the
// rest with the tool read_result.
package paging

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
)

// ReadTool is the name of the tool that reads what a shortened result lacks.
const ReadTool = "read_result"

// Options configure [Registry]. A field that is zero keeps its default.
type Options struct {
	// Budget is the most tokens, by estimate, that a result may take. The default is 8,000, and the least is 300.
	Budget int
	// TTL is how long the whole of a shortened result can be read. The default is an hour.
	TTL time.Duration
	// MaxBytes bounds the memory of all the results that are kept, and so of each. The default is 256 MiB.
	MaxBytes int
}

const (
	defaultBudget   = 8000
	defaultTTL      = time.Hour
	defaultMaxBytes = 256 << 20
	// minBudget leaves room for a note and a little of the result.
	minBudget = 300
	// widenedBytes bounds the cache of widened schemas.
	widenedBytes = 32 << 20
)

// Registry returns a registry with the tools of reg, whose results it holds to a
// budget, and with [ReadTool]. It follows changes to reg. options may be nil.
func Registry(reg *runtime.Registry, options *Options) (*runtime.Registry, error) {
	o := *cmp.Or(options, &Options{})
	switch {
	case reg == nil:
		return nil, errors.New("paging: the registry is nil")
	case o.Budget != 0 && o.Budget < minBudget:
		return nil, fmt.Errorf("paging: the budget must be at least %d tokens, got %d", minBudget, o.Budget)
	case o.TTL < 0:
		return nil, fmt.Errorf("paging: the TTL cannot be negative, got %v", o.TTL)
	case o.MaxBytes < 0:
		return nil, fmt.Errorf("paging: MaxBytes cannot be negative, got %d", o.MaxBytes)
	}
	p := &pager{
		inner:   reg,
		budget:  cmp.Or(o.Budget, defaultBudget),
		storage: storage{newMemory(cmp.Or(o.MaxBytes, defaultMaxBytes), cmp.Or(o.TTL, defaultTTL)), reg.Store()},
		widened: otter.Must(&otter.Options[string, []byte]{
			MaximumWeight: widenedBytes,
			Weigher:       func(own string, shown []byte) uint32 { return uint32(len(own) + len(shown)) },
			Executor:      func(upkeep func()) { upkeep() },
		}),
	}
	reader := runtime.NewTool(ReadTool, readDescription, json.RawMessage(readSchema), p.read)
	reader.ReadOnly = true
	// What it reads was redacted before it was kept, unless its own tool reveals credentials.
	reader.RevealsCredentials = true

	paged, err := reg.Wrap(runtime.Layer{
		Tools:      []runtime.Tool{reader},
		Define:     func(def *runtime.Definition) { def.OutputSchema = p.shownSchema(def.OutputSchema) },
		Middleware: p.limitResults,
		ForgetRun:  p.storage.forgetRun,
	})
	if err != nil {
		return nil, fmt.Errorf("paging: %w", err)
	}
	return paged, nil
}

type pager struct {
	inner   *runtime.Registry
	budget  int
	storage storage
	widened *otter.Cache[string, []byte] // by the tool's own output schema
}

// shownSchema returns a tool's output schema as this registry shows it.
func (p *pager) shownSchema(own []byte) []byte {
	if len(own) == 0 {
		return own
	}
	shown, ok := p.widened.GetIfPresent(jsontext.View(own))
	if !ok {
		shown = widen(own, p.budget)
		p.widened.Set(string(own), shown)
	}
	return bytes.Clone(shown)
}

func (p *pager) limitResults(next runtime.Handler) runtime.Handler {
	return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
		res, err := next(ctx, req)
		if err != nil {
			return res, p.shortenError(ctx, err)
		}
		res.Fitted = true
		// No estimate is above the length in bytes, so most results need no estimate.
		blocks := res.Blocks()
		switch {
		case req.Name == ReadTool || max(len(res.JSON), len(blocks)) <= p.budget:
			return res, nil
		case blocks != nil:
			return p.shortenBlocks(ctx, req.Name, res, blocks)
		}
		return p.shorten(ctx, req.Name, res)
	}
}

// shorten keeps the result of the tool called name and returns its start, if it is above the budget without its binary files.
func (p *pager) shorten(ctx context.Context, name string, res runtime.Result) (runtime.Result, error) {
	if tokens.Fits(res.JSON, p.budget) {
		return res, nil
	}
	readable := withTextInline(res)
	files := readable.FileOffsets()
	hasFiles := len(res.FileOffsets()) > 0 // without any, it has just been measured
	if hasFiles && fits(readable.JSON, files, p.budget) {
		return res, nil
	}
	if !isValid(jsontext.View(readable.JSON)) {
		return runtime.Result{}, fmt.Errorf("%w: it is not JSON, or is nested too deeply", runtime.ErrInvalidResult)
	}
	doc := newDocument(string(readable.JSON), files)
	m := shorten(doc, p.keep(ctx, name, res, doc), p.budget, p.checker(ctx, name))
	return res.WithJSON(m.json, m.files), nil
}

// keep stores doc, which is res or a part of it, and returns its handle.
func (p *pager) keep(ctx context.Context, name string, res runtime.Result, doc *document) string {
	source, revealsCredentials := res.Source()
	if source == "" && p.inner.Has(name) {
		source = name // middleware answered for the tool
	}
	return p.storage.keep(ctx, cmp.Or(source, ReadTool), doc, revealsCredentials)
}

// checker returns a function that reports whether JSON fits the output schema that this caller is shown.
func (p *pager) checker(ctx context.Context, name string) func([]byte) bool {
	def, err := p.inner.Definition(ctx, name)
	if err != nil {
		def, _ = p.inner.Declared(name) // the tool was hidden while it ran
	}
	rule := schema.Anything
	if root, err := jsontree.Parse(string(p.shownSchema(def.OutputSchema))); err == nil {
		rule = schema.Compile(root)
	}
	return func(text []byte) bool { return engine.Check(jsontext.View(text), rule, engine.ResultOptions) == nil }
}

// errNoResult is the same for every cause, so that it tells nothing of another caller's results.
var errNoResult = errors.New("no result has this handle: it has expired, or was not copied exactly. " +
	"If the tool that gave the result is safe to repeat, call it again for a new handle")

// read is the function of [ReadTool].
func (p *pager) read(ctx context.Context, arguments json.RawMessage) (any, error) {
	var args readArguments
	if err := json.Unmarshal(arguments, &args); err != nil {
		return nil, err
	}
	kept := p.storage.find(ctx, args.Handle)
	if kept == nil || !isVisible(ctx, kept.tool) {
		return nil, cmp.Or(ctx.Err(), errNoResult)
	}
	m, err := read(kept.doc, args, p.budget)
	if err != nil {
		return nil, err
	}
	return runtime.Result{}.WithJSON(m.json, m.files), nil
}

// isVisible reports whether the caller may still see a tool. One that a layer
// such as toolsearch does not list is found in the registry under it.
func isVisible(ctx context.Context, tool string) bool {
	for reg := runtime.RegistryFrom(ctx); reg != nil; reg = reg.Unwrap() {
		if reg.Has(tool) {
			_, err := reg.Definition(ctx, tool)
			return err == nil
		}
	}
	return false
}
