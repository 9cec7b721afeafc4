package runtime

import (
	"bytes"
	"context"
	"sync"
	"time"
)

// A PendingStore records pending calls and their answers. It must be safe for concurrent use.
//
// That a call runs at most once rests on one rule: a record never goes back to what it held before.
// A store that may have lost a write, as after it was restored from a snapshot, must drop its
// records. To lose a record is safe, since the call is then refused, but a store should never evict one.
type PendingStore interface {
	// LoadPending returns the record at key, or nil if there is none. The result is not changed by either side.
	LoadPending(ctx context.Context, key PendingKey) ([]byte, error)
	// SwapPending makes the change in one atomic step, and reports whether the record held change.Old.
	// A store that retries also reports true where it holds change.New: no two writers have the same.
	SwapPending(ctx context.Context, change PendingChange) (swapped bool, err error)
	// ForgetPending drops the records of all keys with this Run.
	ForgetPending(ctx context.Context, run string) error
}

// A PendingKey names a record. Both fields are digests, in hexadecimal.
type PendingKey struct {
	Run string // of the user and the Run's ID
	ID  string // [Pending.ID]
}

// A PendingChange replaces a record, or adds one.
type PendingChange struct {
	Key PendingKey
	// Old is nil where the record must not exist yet. Both are UTF-8 text, to be kept byte for byte.
	Old, New []byte
	// Until is when the record is dropped. It is the same in every change of a record.
	Until time.Time
	// Limit is the most bytes that all records may then take, with what the store spends on each.
	// Past it, nothing changes and the error is [ErrPendingFull].
	Limit int
}

const (
	// memoryRecordOverhead is what a memoryPendingStore spends on a record besides its data, if it is its Run's only one.
	memoryRecordOverhead = 800
	memorySweepInterval  = time.Minute
)

// A memoryPendingStore is the default. Its records end with the process.
type memoryPendingStore struct {
	mu    sync.Mutex
	runs  map[string]map[string]memoryRecord // by PendingKey.Run, and then by ID
	bytes int
	swept time.Time
}

type memoryRecord struct {
	data  []byte
	until time.Time
}

func (r memoryRecord) size() int {
	if r.data == nil {
		return 0
	}
	return memoryRecordOverhead + len(r.data)
}

func (m *memoryPendingStore) LoadPending(_ context.Context, key PendingKey) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sweep()
	return m.runs[key.Run][key.ID].data, nil
}

func (m *memoryPendingStore) SwapPending(_ context.Context, change PendingChange) (swapped bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sweep()
	key := change.Key
	old, next := m.runs[key.Run][key.ID], memoryRecord{change.New, change.Until}
	if !bytes.Equal(old.data, change.Old) {
		return false, nil
	}
	total := m.bytes - old.size() + next.size()
	if total > change.Limit {
		return false, ErrPendingFull
	}
	if m.runs == nil {
		m.runs = map[string]map[string]memoryRecord{}
	}
	if m.runs[key.Run] == nil {
		m.runs[key.Run] = map[string]memoryRecord{}
	}
	m.runs[key.Run][key.ID] = next
	m.bytes = total
	return true, nil
}

func (m *memoryPendingStore) ForgetPending(_ context.Context, run string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, record := range m.runs[run] {
		m.bytes -= record.size()
	}
	delete(m.runs, run)
	return nil
}

// sweep drops the records that are past their time, unless that was done just now. The lock is held.
func (m *memoryPendingStore) sweep() {
	now := time.Now()
	if now.Sub(m.swept) < memorySweepInterval {
		return
	}
	m.swept = now
	for run, records := range m.runs {
		for id, record := range records {
			if now.After(record.until) {
				m.bytes -= record.size()
				delete(records, id)
			}
		}
		if len(records) == 0 {
			delete(m.runs, run)
		}
	}
}
