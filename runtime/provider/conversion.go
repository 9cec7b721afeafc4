package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/maypok86/otter/v2"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/wording"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// A conversion is one definition in each form that a provider may get. Its forms never change.
type conversion struct {
	from          content
	plain, strict form
	size          size   // of the strict form
	refusal       string // why there is no strict form
	evicted       atomic.Bool
}

type form struct {
	entry json.RawMessage
	// restorer is nil where a call in this form already fits the tool's own schema.
	restorer *restorer
}

// content is all that a conversion depends on, so callers whose hooks agree
// share one, and a changed tool never meets a stale one.
type content struct {
	provider                 *Provider
	name, description, input string
}

const cacheBytes = 64 << 20

var seed = maphash.MakeSeed()

// conversions are found by a hash of their content, so that a lookup copies no schema.
var conversions = sync.OnceValue(func() *otter.Cache[uint64, *conversion] {
	return otter.Must(&otter.Options[uint64, *conversion]{
		MaximumWeight: cacheBytes,
		Weigher:       func(_ uint64, c *conversion) uint32 { return uint32(min(c.bytes(), math.MaxInt32)) },
		// A provider's last list must not keep alive what the cache no longer counts.
		OnAtomicDeletion: func(e otter.DeletionEvent[uint64, *conversion]) {
			e.Value.evicted.Store(true)
			e.Value.from.provider.lastList.Store(nil)
		},
	})
})

// bytes is the memory that c keeps alive.
func (c *conversion) bytes() int {
	const fixed = 512 // the struct, and its place in the cache
	n := fixed + len(c.from.name) + len(c.from.description) + len(c.from.input) + len(c.refusal)
	n += cap(c.plain.entry) + c.plain.restorer.bytes() + cap(c.strict.entry) + c.strict.restorer.bytes()
	return n + n/8 // the allocator rounds each size up
}

func (c *conversion) isOf(p *Provider, def *runtime.Definition) bool {
	return c.from.provider == p && c.from.name == def.Name && c.from.description == def.Description && c.from.input == string(def.InputSchema)
}

// convertAll converts a list. Lists mostly repeat, and comparing with the last
// one is quicker than hashing. The result must not be changed.
func (p *Provider) convertAll(defs []runtime.Definition) ([]*conversion, error) {
	var last []*conversion
	if stored := p.lastList.Load(); stored != nil {
		last = *stored
	}
	same := 0
	for same < min(len(last), len(defs)) && last[same].isOf(p, &defs[same]) {
		same++
	}
	if same == len(defs) {
		return last[:same], nil
	}
	all := append(make([]*conversion, 0, len(defs)), last[:same]...)
	for i := same; i < len(defs); i++ {
		if i < len(last) && last[i].isOf(p, &defs[i]) {
			all = append(all, last[i])
			continue
		}
		c, err := p.convert(&defs[i])
		if err != nil {
			return nil, fmt.Errorf("%s: tool %q: %w", p.name, defs[i].Name, err)
		}
		all = append(all, c)
	}
	p.lastList.Store(&all)
	if slices.ContainsFunc(all, func(c *conversion) bool { return c.evicted.Load() }) {
		p.lastList.Store(nil)
	}
	return all, nil
}

func (p *Provider) convert(def *runtime.Definition) (*conversion, error) {
	from := content{p, def.Name, def.Description, ""}
	key := maphash.Comparable(seed, from) ^ maphash.Bytes(seed, def.InputSchema)
	if c, ok := conversions().GetIfPresent(key); ok && c.isOf(p, def) {
		return c, nil
	}
	// A description may be a small part of a long string, so it is copied. One copy of all three is the quickest to compare.
	text := def.Name + def.Description + string(def.InputSchema)
	from.name, text = text[:len(def.Name)], text[len(def.Name):]
	from.description, from.input = text[:len(def.Description)], text[len(def.Description):]
	c, err := from.convert()
	if err == nil {
		conversions().Set(key, c)
	}
	return c, err
}

func (k content) convert() (*conversion, error) {
	p := k.provider
	if !p.toolNames.MatchString(k.name) {
		return nil, fmt.Errorf("the name must match %s", p.toolNames)
	}
	root, err := jsontree.Parse(cmp.Or(k.input, `{"additionalProperties":false}`))
	if err == nil {
		err = schema.MakeRoot(root)
	}
	if err != nil {
		return nil, fmt.Errorf("input schema: %w", err)
	}
	c := &conversion{from: k}
	c.plain = k.form(p.plain.Translate(root.Clone()), false)
	if p.strict == nil {
		return c, nil
	}
	w := p.strict.dialect.Translate(root)
	if c.refusal = w.Refusal; c.refusal == "" {
		c.size = measure(w.Schema)
		if q, over := c.size.exceeds(&p.strict.perTool); over {
			c.refusal = fmt.Sprintf("it has %d %s, and strict mode takes %d", c.size[q], quantityNames[q], p.strict.perTool[q])
		}
	}
	if c.refusal == "" {
		c.strict = k.form(w, true)
	}
	return c, nil
}

func (k content) form(w *translate.Result, strict bool) form {
	f := form{entry: k.provider.define(function{k.name, wording.Extend(k.description, w.RootNotes...), w.Schema.Append(nil), strict})}
	if len(w.NullMeansAbsent)+len(w.RealNames) > 0 {
		f.restorer = &restorer{navigator{w.Schema}, w.NullMeansAbsent, w.RealNames}
	}
	return f
}
