package runtime

import (
	"hash/maphash"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
)

// A scopeKey is a Run, or a value injected within the scope parent.
type scopeKey struct {
	user, run string
	parent    uint64
	value     any
}

// scopes gives each scope its epoch. One that is dropped only loses its results.
type scopes struct {
	all *otter.Cache[scopeKey, uint64]

	// recent spares most hits in a Run a second cache lookup.
	recent  [1024]atomic.Pointer[recentRun]
	seed    maphash.Seed
	forgets atomic.Uint64
}

type recentRun struct {
	scopeKey
	epoch   uint64
	forgets uint64 // it holds until any Run is forgotten
}

const maxScopes, scopeIdle = 1 << 16, time.Hour

func newScopes() *scopes {
	return &scopes{seed: maphash.MakeSeed(), all: otter.Must(&otter.Options[scopeKey, uint64]{
		MaximumSize:      maxScopes,
		Clock:            ticklessClock{time.Now()},
		Executor:         atOnce,
		ExpiryCalculator: otter.ExpiryAccessing[scopeKey, uint64](scopeIdle),
	})}
}

func (s *scopes) epoch(key scopeKey) uint64 {
	epoch, ok := s.all.GetIfPresent(key)
	if !ok {
		epoch, _ = s.all.SetIfAbsent(key, epochs.Add(1))
	}
	return epoch
}

func (s *scopes) ofRun(run *Run) uint64 {
	key, forgets := run.identity(), s.forgets.Load()
	slot := &s.recent[(maphash.String(s.seed, run.User)*31+maphash.String(s.seed, run.ID))%uint64(len(s.recent))]
	r := slot.Load()
	if r == nil || r.forgets != forgets || r.scopeKey != key {
		r = &recentRun{key, s.epoch(key), forgets}
		slot.Store(r)
	}
	return r.epoch
}

func (s *scopes) forget(run *Run) {
	s.all.Invalidate(run.identity())
	s.forgets.Add(1)
}
