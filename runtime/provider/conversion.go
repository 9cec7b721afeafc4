package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/maypok86/otter/v2"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/wording"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// A conversion is one definition as a provider gets it, with and without strict mode.
type conversion struct {
	source        source
	plain, strict form
	counts        counts // of the strict form
	refusal       string // why there is no strict form
	evicted       atomic.Bool
}

// A form is a definition in one mode. It never changes.
type form struct {
	entry json.RawMessage // in the list of tools
	// restorer is nil if a call in this form already fits the tool's own schema.
	restorer *restorer
}

// A source is all that a conversion depends on. So callers whose hooks agree
// share a conversion, and a tool that has changed never gets a stale one.
type source struct {
	provider                 *Provider
	name, description, input string
	examples                 []json.RawMessage
}

const cacheBytes = 64 << 20

var seed = maphash.MakeSeed()

// conversions are found by a hash of their source, so that a lookup copies no schema.
var conversions = sync.OnceValue(func() *otter.Cache[uint64, *conversion] {
	return otter.Must(&otter.Options[uint64, *conversion]{
		MaximumWeight: cacheBytes,
		Weigher:       func(_ uint64, c *conversion) uint32 { return uint32(min(c.bytes(), math.MaxInt32)) },
		// A provider's last list must not keep alive what the cache no longer counts.
		OnAtomicDeletion: func(e otter.DeletionEvent[uint64, *conversion]) {
			e.Value.evicted.Store(true)
			e.Value.source.provider.lastList.Store(nil)
		},
	})
})

// bytes returns the memory that c keeps alive.
func (c *conversion) bytes() int {
	const fixed = 512 // the struct, and its place in the cache
	n := fixed + len(c.source.name) + len(c.source.description) + len(c.source.input) + len(c.refusal)
	n += cap(c.plain.entry) + c.plain.restorer.bytes() + cap(c.strict.entry) + c.strict.restorer.bytes()
	for _, example := range c.source.examples {
		n += len(example)
	}
	return n + n/8 // the allocator rounds each size up
}

func (c *conversion) isOf(p *Provider, def *runtime.Definition) bool {
	s := &c.source
	return s.provider == p && s.name == def.Name && s.description == def.Description && s.input == string(def.InputSchema) &&
		slices.EqualFunc(s.examples, def.Examples, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) })
}

// convertAll converts a list. The result must not be changed.
//
// Lists mostly repeat, so each definition is first compared with the one in its place in the
// last list. Without that, a list of 1,000 tools takes nearly twice the work, in hashing and look-ups.
func (p *Provider) convertAll(defs []runtime.Definition) ([]*conversion, error) {
	var last []*conversion
	if stored := p.lastList.Load(); stored != nil {
		last = *stored
	}
	all := make([]*conversion, len(defs))
	changed := false
	for i := range defs {
		if i < len(last) && last[i].isOf(p, &defs[i]) {
			all[i] = last[i]
			continue
		}
		c, err := p.convert(&defs[i])
		if err != nil {
			return nil, fmt.Errorf("%s: tool %q: %w", p.name, defs[i].Name, err)
		}
		all[i], changed = c, true
	}
	if changed {
		p.lastList.Store(&all)
		if slices.ContainsFunc(all, func(c *conversion) bool { return c.evicted.Load() }) {
			p.lastList.Store(nil)
		}
	}
	return all, nil
}

// convert returns the conversion of def, from the cache if it is there.
func (p *Provider) convert(def *runtime.Definition) (*conversion, error) {
	key := maphash.Comparable(seed, [...]string{p.name, def.Name, def.Description}) ^ maphash.Bytes(seed, def.InputSchema)
	for _, example := range def.Examples {
		key = key*31 + maphash.Bytes(seed, example)
	}
	if c, ok := conversions().GetIfPresent(key); ok && c.isOf(p, def) {
		return c, nil
	}
	// A string may be a small part of a long one, which the cache would keep alive.
	s := source{provider: p, name: strings.Clone(def.Name), description: strings.Clone(def.Description), input: string(def.InputSchema)}
	for _, example := range def.Examples {
		s.examples = append(s.examples, bytes.Clone(example))
	}
	c, err := s.convert()
	if err == nil {
		conversions().Set(key, c)
	}
	return c, err
}

func (s source) convert() (*conversion, error) {
	p := s.provider
	if !p.toolNames.MatchString(s.name) {
		return nil, fmt.Errorf("the name must match %s", p.toolNames)
	}
	root, err := jsontree.Parse(cmp.Or(s.input, `{"additionalProperties":false}`))
	if err == nil {
		err = schema.MakeRoot(root)
	}
	if err != nil {
		return nil, fmt.Errorf("input schema: %w", err)
	}
	for i, example := range s.examples {
		if !json.Valid(example) {
			return nil, fmt.Errorf("example %d is not JSON", i+1)
		}
	}
	c := &conversion{source: s, plain: s.form(p.plain, p.plain.Translate(root.Clone()))}
	if p.strict == nil {
		return c, nil
	}
	strict := p.strict.dialect.Translate(root)
	c.counts = countSchema(strict.Schema)
	c.refusal = cmp.Or(strict.Refusal, p.strict.toolRefusal(&c.counts))
	if c.refusal == "" {
		c.strict = s.form(p.strict.dialect, strict)
	}
	return c, nil
}

func (s source) form(target *translate.Target, translated *translate.Result) form {
	inField, inDescription := s.splitExamples(translated.Schema)
	definition := s.provider.define(function{
		name:        s.name,
		description: wording.WithExamples(wording.Extend(s.description, translated.RootNotes...), inDescription),
		schema:      translated.Schema,
		strict:      target.Closed,
		examples:    inField,
	})
	return form{entry: bytes.Clone(definition.Append(nil)), restorer: newRestorer(translated)}
}

// splitExamples chooses the examples that can go in the provider's field for them. The service refuses a
// request if one of those does not fit the schema that it is shown, which may have renamed or closed an object.
func (s source) splitExamples(shown *jsontree.Value) (inField []*jsontree.Value, inDescription []json.RawMessage) {
	if !s.provider.takesExamples || len(s.examples) == 0 {
		return nil, s.examples
	}
	rule := schema.Compile(shown)
	for _, example := range s.examples {
		v, err := jsontree.Parse(string(example))
		if err == nil && !translate.Contains(v, translate.IsLarge) && engine.Check(string(example), rule, engine.ResultOptions) == nil {
			inField = append(inField, v)
		} else {
			inDescription = append(inDescription, example)
		}
	}
	return inField, inDescription
}
