package runtime

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"math"
	"strings"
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
	results *otter.Cache[resultKey, stored]
	scopes  *otter.Cache[scopeKey, uint64]
	flights flights
}

var epochs atomic.Uint64

type resultKey struct {
	tool, scope uint64
	args        string // normalized, or their digest
}

// A scopeKey is a Run, or a value injected within the scope parent.
type scopeKey struct {
	user, run string
	parent    uint64
	value     any
}

type stored struct {
	json []byte
	ttl  time.Duration
}

const (
	entryOverhead = 160 // what the cache itself spends on a result, in bytes
	longestKey    = 256
	// A scope that is dropped only loses its results.
	maxScopes, scopeIdle = 1 << 16, time.Hour
)

func newCache(maxBytes int) *cache {
	return &cache{
		results: otter.Must(&otter.Options[resultKey, stored]{
			MaximumWeight: uint64(maxBytes),
			Weigher: func(k resultKey, v stored) uint32 {
				return uint32(min(uint64(len(k.args)+len(v.json)+entryOverhead), math.MaxUint32))
			},
			ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[resultKey, stored]) time.Duration { return e.Value.ttl }),
		}),
		scopes: otter.Must(&otter.Options[scopeKey, uint64]{
			MaximumSize:      maxScopes,
			ExpiryCalculator: otter.ExpiryAccessing[scopeKey, uint64](scopeIdle),
		}),
	}
}

func (c *cache) epoch(key scopeKey) uint64 {
	epoch, ok := c.scopes.GetIfPresent(key)
	if !ok {
		epoch, _ = c.scopes.SetIfAbsent(key, epochs.Add(1))
	}
	return epoch
}

// callCached answers a call of an idempotent tool. normal is valid only until it returns.
func (e *entry) callCached(ctx context.Context, v *settled, args, normal []byte, run *Run, injected []any) (Result, error) {
	c, store := e.owner.cache(), e.owner.store
	key := resultKey{tool: e.epoch.Load(), args: unsafe.String(unsafe.SliceData(normal), len(normal))}
	if len(normal) > longestKey {
		sum := sha256.Sum256(normal)
		key.args = "#" + string(sum[:])
	}
	if e.Idempotent == IdempotentShared {
		run = nil
	}
	if run != nil {
		// One Run can be given other injected values, such as another tenant.
		key.scope = c.epoch(run.identity())
		for _, value := range injected {
			key.scope = c.epoch(scopeKey{parent: key.scope, value: value})
		}
		if run.ID == "" || injected != nil {
			store = nil // no other process can name this scope
		}
	}
	if hit, ok := c.results.GetIfPresent(key); ok {
		return Result{bytes.Clone(hit.json), true}, nil
	}
	return e.fill(ctx, v, bytes.Clone(args), key, run, store)
}

// fill runs a call that missed, once for all who ask meanwhile.
func (e *entry) fill(ctx context.Context, v *settled, args []byte, key resultKey, run *Run, store Store) (Result, error) {
	c := e.owner.cache()
	key.args = strings.Clone(key.args)
	compute := func(ctx context.Context) ([]byte, error) {
		result, err := e.runInTime(ctx, v, args)
		if err == nil && v.checksResult {
			err = v.checkResult(ctx, result)
		}
		// A function that was told to stop may have returned half an answer.
		return result, cmp.Or(err, ctx.Err())
	}
	return c.flights.do(ctx, key, func(ctx context.Context) (res Result, err error) {
		defer func() {
			if v := recover(); v != nil {
				res, err = Result{}, e.owner.panicked(ctx, e.Name, v)
			}
		}()
		if store != nil {
			// Nothing is kept here, or a Forget in another process would not reach it.
			res.JSON, res.Cached, err = store.Do(ctx, Key{e.Name, e.Instance, e.version(), run.storeName(), digest(key.args)}, e.TTL, compute)
			return res, err
		}
		if hit, ok := c.results.GetIfPresent(key); ok {
			return Result{hit.json, true}, nil // another flight ended since the miss
		}
		if res.JSON, err = compute(ctx); err == nil {
			c.results.Set(key, stored{res.JSON, e.TTL})
		}
		return res, err
	})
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
	defer r.cache().scopes.Invalidate(run.identity())
	if r.store == nil || run.ID == "" {
		return nil
	}
	return r.store.ForgetRun(ctx, run.storeName())
}
