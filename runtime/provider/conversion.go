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
	return n + n/8 // the allocator rounds each size up
}

func (c *conversion) isOf(p *Provider, def *runtime.Definition) bool {
	s := &c.source
	return s.provider == p && s.name == def.Name && s.description == def.Description && s.input == string(def.InputSchema)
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
	s := source{provider: p, name: def.Name, description: def.Description}
	key := maphash.Comparable(seed, s) ^ maphash.Bytes(seed, def.InputSchema)
	if c, ok := conversions().GetIfPresent(key); ok && c.isOf(p, def) {
		return c, nil
	}
	s.name = strings.Clone(s.name) // either may be a small part of a long string, which the cache would keep alive
	s.description = strings.Clone(s.description)
	s.input = string(def.InputSchema)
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
	definition := s.provider.define(function{
		name:        s.name,
		description: wording.Extend(s.description, translated.RootNotes...),
		schema:      translated.Schema,
		strict:      target.Closed,
	})
	return form{entry: bytes.Clone(definition.Append(nil)), restorer: newRestorer(translated)}
}
