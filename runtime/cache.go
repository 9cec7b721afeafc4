package runtime

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/maypok86/otter/v2"
)

// A resultCache holds the results of idempotent tools.
//
// Keys name tools and Runs by epochs, numbers that are never used twice. To
// forget is to take a new one: old results can then never be found, those
// still in flight included, and they age out.
type resultCache struct {
	results *otter.Cache[string, *cacheEntry] // by cacheKey.text
	runs    *runEpochs
	flights flights
}

// epochs is the latest epoch.
var epochs atomic.Uint64

type cacheEntry struct {
	json   []byte
	files  []fileMark
	extras *resultExtras
	ttl    time.Duration
}

// result returns a caller's own copy.
func (e *cacheEntry) result() Result {
	text := make([]byte, len(e.json))
	copy(text, e.json)
	return Result{JSON: text, Cached: true, files: e.files, extras: e.extras}
}

// entryOverhead is what the cache itself spends on a result, in bytes.
const entryOverhead = 220

func weigh(key string, e *cacheEntry) uint32 {
	size := entryOverhead + len(key) + cap(e.json) + cap(e.files)*int(unsafe.Sizeof(fileMark{})) + e.extras.bytes()
	return uint32(min(uint64(size), math.MaxUint32))
}

func newResultCache(maxBytes int) *resultCache {
	forRuns := maxBytes / 8
	return &resultCache{
		results: otter.Must(&otter.Options[string, *cacheEntry]{
			MaximumWeight:    uint64(maxBytes - forRuns),
			Weigher:          weigh,
			Clock:            ticklessClock{time.Now()},
			Executor:         runInline,
			ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[string, *cacheEntry]) time.Duration { return e.Value.ttl }),
		}),
		runs:    newRunEpochs(forRuns),
		flights: flights{active: map[flightKey]*flight{}},
	}
}

// With a ticklessClock and runInline, a cache starts no goroutines. The calls that
// use it do its evictions, and so cannot fill it faster than it is emptied.
type ticklessClock struct{ start time.Time }

func (c ticklessClock) NowNano() int64                    { return int64(time.Since(c.start)) }
func (ticklessClock) Tick(time.Duration) <-chan time.Time { return nil }

func runInline(maintenance func()) { maintenance() }

// runCached answers a call from the cache, or else runs it and keeps the result.
func (c *call) runCached(ctx context.Context, res *Result) error {
	scope := c.cacheScope()
	key, ok := c.cacheKey(scope)
	if !ok {
		return c.runSupervised(ctx, res)
	}
	if hit, ok := c.entry.registry.cache().results.GetIfPresent(key.text); ok {
		*res = hit.result()
		return nil
	}
	outcome := newCacheMiss(c, scope, key).resolve(ctx)
	*res = outcome.Result
	return outcome.Err
}

// Forget drops the named tool's cached results, for every caller. A call in
// flight does not put its result back. An error other than [ErrUnknownTool] is
// the store's, which may then still hold results.
func (r *Registry) Forget(ctx context.Context, name string) error {
	e := r.find(name)
	if e == nil && r.inner != nil {
		return r.inner.Forget(ctx, name) // a layer may reach a tool that it does not list
	}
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

// ForgetRun is [Registry.Forget] for the results of all tools within one Run. It drops the Run's pending calls too.
func (r *Registry) ForgetRun(ctx context.Context, run *Run) error {
	if run == nil {
		return nil
	}
	defer r.cache().runs.forget(run)
	err := errors.Join(r.forgetRunInLayers(ctx, run), r.pending.ForgetPending(ctx, pendingOwner(run)))
	if r.store == nil || run.ID == "" {
		return err
	}
	return errors.Join(err, r.store.ForgetRun(ctx, run.Digest()))
}
