package paging

import (
	"container/list"
	"sync"
	"time"
)

// A keptResult is the whole of a result that was shortened.
type keptResult struct {
	handle string
	owner  string // the digest of the caller's Run
	tool   string
	doc    *document
	shared bool // it is in the Store too, which then says whether it may still be read
}

// keptOverhead is what memory spends on a result beside its document, in bytes.
const keptOverhead = 600

func (r *keptResult) size() int { return r.doc.size + keptOverhead }

// memory holds results until they expire, and drops the least recently read when
// it is full. The cache library that the runtime uses would not do: it may refuse
// a new entry in favor of older ones, and the newest result is the one about to be read.
type memory struct {
	maxBytes int
	ttl      time.Duration

	mu       sync.Mutex
	bytes    int
	byHandle map[string]*memoryEntry
	byOwner  map[string]map[*memoryEntry]bool
	byUse    list.List // of *memoryEntry, the most recent first
}

type memoryEntry struct {
	*keptResult
	place  *list.Element
	expiry *time.Timer
}

func newMemory(maxBytes int, ttl time.Duration) *memory {
	return &memory{
		maxBytes: maxBytes,
		ttl:      ttl,
		byHandle: map[string]*memoryEntry{},
		byOwner:  map[string]map[*memoryEntry]bool{},
	}
}

func (m *memory) canHold(r *keptResult) bool { return r.size() <= m.maxBytes }

func (m *memory) add(r *keptResult) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byHandle[r.handle] != nil || !m.canHold(r) {
		return
	}
	for m.bytes+r.size() > m.maxBytes {
		m.remove(m.byUse.Back().Value.(*memoryEntry))
	}
	e := &memoryEntry{keptResult: r}
	e.place = m.byUse.PushFront(e)
	handle := r.handle // a stopped timer may linger, and must not keep the result alive
	e.expiry = time.AfterFunc(m.ttl, func() { m.drop(handle) })
	m.bytes += r.size()
	m.byHandle[r.handle] = e
	if m.byOwner[r.owner] == nil {
		m.byOwner[r.owner] = map[*memoryEntry]bool{}
	}
	m.byOwner[r.owner][e] = true
}

// get returns the owner's result, or nil.
func (m *memory) get(owner, handle string) *keptResult {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.byHandle[handle]
	if e == nil || e.owner != owner {
		return nil
	}
	m.byUse.MoveToFront(e.place)
	return e.keptResult
}

func (m *memory) drop(handle string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e := m.byHandle[handle]; e != nil {
		m.remove(e)
	}
}

func (m *memory) dropOwner(owner string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for e := range m.byOwner[owner] {
		m.remove(e)
	}
}

// remove needs the lock.
func (m *memory) remove(e *memoryEntry) {
	e.expiry.Stop()
	m.bytes -= e.size()
	m.byUse.Remove(e.place)
	delete(m.byHandle, e.handle)
	delete(m.byOwner[e.owner], e)
	if len(m.byOwner[e.owner]) == 0 {
		delete(m.byOwner, e.owner)
	}
}
