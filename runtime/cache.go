package runtime

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A cache holds the results of idempotent tools.
//
// Keys name tools and Runs by epochs, numbers that are never used twice. To
// forget is to take a new one: old results can then never be found, those
// still in flight included, and they age out.
type cache struct {
	results *otter.Cache[string, stored] // by packed resultKey
	scopes  *scopes
	flights flights
}

var epochs atomic.Uint64

type resultKey struct {
	tool, scope uint64
	args        string // normalized, or their digest
}

// pack returns k as one string, which takes half as long to hash. args are
// k.args, in a buffer that it may extend and must not outlive.
func (k resultKey) pack(args []byte) string {
	return jsontext.View(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(args, k.tool), k.scope))
}

type stored struct {
	json []byte
	ttl  time.Duration
}

const (
	entryOverhead = 160 // what the cache itself spends on a result, in bytes
	longestKey    = 256
)

func newCache(maxBytes int) *cache {
	return &cache{
		results: otter.Must(&otter.Options[string, stored]{
			MaximumWeight: uint64(maxBytes),
			Clock:         ticklessClock{time.Now()},
			Executor:      atOnce,
			Weigher: func(key string, v stored) uint32 {
				return uint32(min(uint64(len(key)+len(v.json)+entryOverhead), math.MaxUint32))
			},
			ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[string, stored]) time.Duration { return e.Value.ttl }),
		}),
		scopes: newScopes(),
	}
}

// With these two a cache has no goroutines: the calls that use it tidy it, and
// cannot outrun its bound.
type ticklessClock struct{ start time.Time }

func (c ticklessClock) NowNano() int64                    { return int64(time.Since(c.start)) }
func (ticklessClock) Tick(time.Duration) <-chan time.Time { return nil }

func atOnce(upkeep func()) { upkeep() }

// callCached answers a call of an idempotent tool. normal is valid only until it returns.
func (e *entry) callCached(ctx context.Context, v *settled, args, normal []byte, run *Run, injected []any) (Result, error) {
	c := e.owner.cache()
	if len(normal) > longestKey {
		sum := sha256.Sum256(normal)
		normal = append([]byte{'#'}, sum[:]...)
	}
	key := resultKey{tool: e.epoch.Load(), args: jsontext.View(normal)}
	if run != nil {
		// One Run can be given other injected values, such as another tenant.
		key.scope = c.scopes.ofRun(run)
		for _, value := range injected {
			key.scope = c.scopes.epoch(scopeKey{parent: key.scope, value: weakened(value)})
		}
	}
	if hit, ok := c.results.GetIfPresent(key.pack(normal)); ok {
		return Result{JSON: append(make([]byte, 0, len(hit.json)), hit.json...), Cached: true}, nil
	}
	key.args = strings.Clone(key.args)
	m := &miss{entry: e, view: v, args: bytes.Clone(args), key: key}
	if e.owner.store != nil {
		m.storeKey = e.storeKey(key, run, run != nil && (run.ID == "" || injected != nil))
	}
	return m.answer(ctx)
}

// Forget drops the named tool's cached results, for every caller. A call in
// flight does not put its result back. An error other than [ErrUnknownTool] is
// the store's, which may then still hold results.
func (r *Registry) Forget(ctx context.Context, name string) error {
	e := r.find(name)
	if e == nil {
		return unknownTool(name)
	}
	// The new epoch comes last, so that no flight under it can have read the store before.
	defer func() { e.epoch.Store(epochs.Add(1)) }()
	if r.store == nil {
		return nil
	}
	return r.store.ForgetTool(ctx, e.Name, e.Instance)
}

// ForgetRun is [Registry.Forget] for the results of all tools within one Run.
func (r *Registry) ForgetRun(ctx context.Context, run *Run) error {
	if run == nil {
		return nil
	}
	defer r.cache().scopes.forget(run)
	if r.store == nil || run.ID == "" {
		return nil
	}
	return r.store.ForgetRun(ctx, run.storeName())
}
