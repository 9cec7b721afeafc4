package runtime

import (
	"bytes"
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/maypok86/otter/v2"
)

// A cache holds the results of idempotent tools.
//
// Keys name tools and Runs by epochs, numbers that are never used twice. To
// forget is to take a new one: old results can then never be found, those
// still in flight included, and they age out.
type cache struct {
	results *otter.Cache[string, *stored] // by packed resultKey
	scopes  *scopes
	flights flights
}

var epochs atomic.Uint64

type stored struct {
	json  []byte
	marks []mark
	ttl   time.Duration
}

// newStored copies res, whose JSON may be part of a larger buffer.
func newStored(res Result, ttl time.Duration) *stored {
	return &stored{bytes.Clone(res.JSON), res.marks, ttl}
}

// result returns a caller's own copy.
func (s *stored) result() Result {
	return Result{JSON: append(make([]byte, 0, len(s.json)), s.json...), Cached: true, marks: s.marks}
}

// entryOverhead is what the cache itself spends on a result, in bytes.
const entryOverhead = 220

func weigh(key string, s *stored) uint32 {
	size := entryOverhead + len(key) + cap(s.json) + cap(s.marks)*int(unsafe.Sizeof(mark{}))
	return uint32(min(uint64(size), math.MaxUint32))
}

func newCache(maxBytes int) *cache {
	forScopes := maxBytes / 8
	return &cache{
		results: otter.Must(&otter.Options[string, *stored]{
			MaximumWeight:    uint64(maxBytes - forScopes),
			Weigher:          weigh,
			Clock:            ticklessClock{time.Now()},
			Executor:         atOnce,
			ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[string, *stored]) time.Duration { return e.Value.ttl }),
		}),
		scopes: newScopes(max(forScopes, fewestScopeBytes)),
	}
}

// With these two a cache has no goroutines: the calls that use it tidy it, and
// cannot outrun its bound.
type ticklessClock struct{ start time.Time }

func (c ticklessClock) NowNano() int64                    { return int64(time.Since(c.start)) }
func (ticklessClock) Tick(time.Duration) <-chan time.Time { return nil }

func atOnce(upkeep func()) { upkeep() }

// callCached answers a call of an idempotent tool with a result of run, or of any
// caller if that is nil. normal is valid only until it returns.
func (e *entry) callCached(ctx context.Context, v *settled, args, normal []byte, caller *Caller, run *Run, injected []any) (Result, error) {
	keyArgs, local := normal, run != nil && run.ID == ""
	var seen sight
	seen.take(e, caller, run, injected)
	seen.defaults = v.defaults
	if !seen.isEmpty() || len(normal) > longestKeyArguments {
		f := newFingerprint()
		defer f.release()
		keyArgs = f.digest(normal, &seen)
		if f.incomparable {
			return e.runInTime(ctx, v, args)
		}
		local = local || f.local
	}
	key := e.key(run, keyArgs)
	if hit, ok := e.owner.cache().results.GetIfPresent(key.pack(keyArgs)); ok {
		return hit.result(), nil
	}
	m := &miss{entry: e, view: v, args: bytes.Clone(args), key: key.clone()}
	m.own = m.key
	if run != caller.run && e.seesRun() {
		m.own = e.ownKey(normal, caller, injected)
	}
	if e.owner.store != nil {
		m.storeKey = e.storeKey(m.key, run, local)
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
	err := r.forgetRunInLayers(ctx, run)
	if r.store == nil || run.ID == "" {
		return err
	}
	return errors.Join(err, r.store.ForgetRun(ctx, run.Digest()))
}
