package runtime

import (
	"strings"

	"github.com/maypok86/otter/v2"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// An editCache keeps the tool that a hook's edits lead to, since hooks mostly repeat themselves.
type editCache struct {
	*otter.Cache[editKey, *editOutcome]
	// extraBytes is capacity beyond baseEditCacheBytes, with which every registered
	// tool can keep a copy of about its own size for each of its hooks.
	extraBytes int
}

type editKey struct {
	from  *editedTool
	edits string // an editList
}

type editOutcome struct {
	key   editKey
	tool  *editedTool
	err   error
	bytes int // all that it keeps alive
}

const baseEditCacheBytes = 64 << 20

func newEditCache() *editCache {
	return &editCache{Cache: otter.Must(&otter.Options[editKey, *editOutcome]{
		MaximumWeight: baseEditCacheBytes,
		Executor:      runInline,
		// Even a tool above the bound is kept, or every call would compile it again.
		Weigher:    func(_ editKey, o *editOutcome) uint32 { return uint32(min(o.bytes, baseEditCacheBytes*3/4)) },
		OnDeletion: func(e otter.DeletionEvent[editKey, *editOutcome]) { e.Key.from.latestEdit.CompareAndSwap(e.Value, nil) },
	})}
}

// applyCached is [editedTool.apply] through the cache.
func (t *editedTool) applyCached(edits editList) (*editedTool, error) {
	key := editKey{t, jsontext.View(edits)}
	// Most hooks make the same edits every time. Without this shortcut, the
	// small hooked call of examples/bench takes a tenth more instructions.
	if latest := t.latestEdit.Load(); latest != nil && latest.key.edits == key.edits {
		return latest.tool, latest.err
	}
	cache := t.entry.registry.editCache()
	if known, ok := cache.GetIfPresent(key); ok {
		return known.tool, known.err
	}
	key.edits = strings.Clone(key.edits)
	tool, err := t.apply(edits)
	bytes := editOverhead + len(edits) + tool.bytes()
	if t != t.entry.withDynamicFields.Load() {
		bytes += t.bytes() // an earlier hook's outcome, which the key keeps alive even if it leaves the cache
	}
	outcome := &editOutcome{key, tool, err, bytes}
	t.latestEdit.Store(outcome) // first, so that it is cleared even if Set evicts it at once
	cache.Set(key, outcome)
	return tool, err
}

// resizeEditCache adds capacity for tools that were registered, or with a sign
// of -1 takes it back. The registry's lock is held.
func (s *registryState) resizeEditCache(entries []*toolEntry, sign int) {
	bytes := 0
	for _, e := range entries {
		text := len(e.declared.inputText) + len(e.declared.outputText)
		copies := max(2*len(e.hooks)-1, 0) // each hook's outcome but the last is counted again with the next
		bytes += copies * (editOverhead + bytesPerTextByte*text)
	}
	if bytes > 0 {
		cache := s.editCache()
		cache.extraBytes += sign * bytes
		cache.SetMaximum(uint64(baseEditCacheBytes + cache.extraBytes))
	}
}

// dropEdits drops what the cache has of tools that were removed or given other
// fields. It would keep the tools' state, or their earlier schemas, alive.
func (s *registryState) dropEdits(entries []*toolEntry) {
	hooked := map[*toolEntry]bool{}
	for _, e := range entries {
		if len(e.hooks) > 0 {
			hooked[e] = true
		}
	}
	if len(hooked) == 0 {
		return
	}
	for key := range s.editCache().Keys() {
		if hooked[key.from.entry] {
			s.editCache().Invalidate(key)
		}
	}
}
