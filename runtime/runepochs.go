package runtime

import (
	"encoding/binary"
	"sync"
	"sync/atomic"
	"unsafe"
)

// maxRunNames is how many bytes of user and ID a cache key holds. It has a digest of longer ones.
const maxRunNames = 160

// appendRunName appends what tells run from every other Run, without keeping it or its credentials alive.
func appendRunName(text []byte, run *Run) []byte {
	user, id := run.User, run.ID
	if len(user)+len(id) > maxRunNames {
		text = append(text, '#')
		user, id = run.Digest(), ""
	}
	var pointer uint64
	if run.ID == "" {
		pointer, _ = pointerID((*byte)(unsafe.Pointer(run))) // a Run is always in memory that Go manages
	}
	text = append(text, user...)
	text = append(text, id...)
	text = append(text, byte(len(user)), byte(len(id)))
	return binary.LittleEndian.AppendUint64(text, pointer)
}

// runEpochs gives each Run its epoch. All Runs share one, but for those that have
// been forgotten. When those take too much memory, all Runs are forgotten at once.
type runEpochs struct {
	current atomic.Pointer[runEpochTable]

	mu              sync.Mutex // held to forget
	bytes, maxBytes int
}

type runEpochTable struct {
	common    uint64
	forgotten sync.Map // of epochs, by what appendRunName gives
}

// runOverhead is what the table itself spends on a Run, in bytes.
const runOverhead = 160

func newRunEpochs(maxBytes int) *runEpochs {
	r := &runEpochs{maxBytes: maxBytes}
	r.forgetAll()
	return r
}

func (r *runEpochs) epoch(runName string) uint64 {
	table := r.current.Load()
	if epoch, ok := table.forgotten.Load(runName); ok {
		return epoch.(uint64)
	}
	return table.common
}

func (r *runEpochs) forget(run *Run) {
	name := string(appendRunName(nil, run))
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, again := r.current.Load().forgotten.Swap(name, epochs.Add(1)); !again {
		r.bytes += len(name) + runOverhead
	}
	if r.bytes > r.maxBytes {
		r.forgetAll()
	}
}

func (r *runEpochs) forgetAll() {
	r.current.Store(&runEpochTable{common: epochs.Add(1)})
	r.bytes = 0
}
