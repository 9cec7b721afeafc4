package runtime

import (
	"strings"

	"github.com/maypok86/otter/v2"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A viewCache keeps the view that a list of edits leads to, since hooks mostly repeat themselves.
type viewCache struct {
	*otter.Cache[derivation, *derived]
	// allowance is room beyond sharedViewBytes, with which every registered tool
	// can keep a view of about its own size for each of its hooks.
	allowance int
}

type (
	derivation struct {
		from  *view
		edits string
	}
	derived struct {
		derivation
		view *view
		err  error
		size int // of all that it keeps alive, in bytes
	}
)

const sharedViewBytes = 64 << 20

func newViewCache() *viewCache {
	return &viewCache{Cache: otter.Must(&otter.Options[derivation, *derived]{
		MaximumWeight: sharedViewBytes,
		Executor:      atOnce,
		// Even a view above the bound is kept, or every call would compile it again.
		Weigher:    func(_ derivation, d *derived) uint32 { return uint32(min(d.size, sharedViewBytes*3/4)) },
		OnDeletion: func(e otter.DeletionEvent[derivation, *derived]) { e.Key.from.usual.CompareAndSwap(e.Value, nil) },
	})}
}

func (s *shared) derive(from *view, edits []byte) (*view, error) {
	key := derivation{from, jsontext.View(edits)}
	d := from.usual.Load()
	if d != nil && d.edits == key.edits {
		return d.view, d.err
	}
	d, ok := s.views().GetIfPresent(key)
	if !ok {
		d = newDerived(from, strings.Clone(key.edits))
		from.usual.Store(d) // first, so that it is cleared even if Set drops it at once
		s.views().Set(d.derivation, d)
	}
	return d.view, d.err
}

func newDerived(from *view, edits string) *derived {
	d := &derived{derivation: derivation{from, edits}}
	d.view, d.err = from.edited(edits)
	d.size = viewOverhead + len(edits) + d.view.size()
	if from != from.entry.start.Load() {
		d.size += from.size() // an earlier hook's view, which may have left the cache
	}
	return d
}

// allowViews makes room for the views of tools that were added, or with a sign
// of -1 takes it back. The registry's lock is held.
func (s *shared) allowViews(entries []*entry, sign int) {
	size := 0
	for _, e := range entries {
		text := len(e.base.inputText) + len(e.base.outputText)
		size += max(2*len(e.hooks)-1, 0) * (viewOverhead + bytesPerTextByte*text)
	}
	if size > 0 {
		views := s.views()
		views.allowance += sign * size
		views.SetMaximum(uint64(sharedViewBytes + views.allowance))
	}
}

// dropViews lets go of the views of tools that were removed or given other
// fields. They would keep the tools' state, or their earlier schemas, alive.
func (s *shared) dropViews(entries []*entry) {
	hooked := map[*entry]bool{}
	for _, e := range entries {
		if len(e.hooks) > 0 {
			hooked[e] = true
		}
	}
	if len(hooked) == 0 {
		return
	}
	for key := range s.views().Keys() {
		if hooked[key.from.entry] {
			s.views().Invalidate(key)
		}
	}
}
