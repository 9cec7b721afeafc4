package runtime

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
	"time"
	"weak"

	"github.com/maypok86/otter/v2"
)

// A scopeKey tells a Run from others without keeping it, or its credentials, alive.
type scopeKey struct {
	user, id string
	nameless weak.Pointer[Run] // where it has no ID
	digested bool              // id is a digest of both names, which were long
}

const longestScopeNames = 160

func scopeOf(run *Run) scopeKey {
	switch {
	case run.ID == "":
		return scopeKey{nameless: weak.Make(run), user: shortened(run.User)}
	case len(run.User)+len(run.ID) > longestScopeNames:
		return scopeKey{id: run.Digest(), digested: true}
	}
	return scopeKey{user: run.User, id: run.ID}
}

func shortened(name string) string {
	if len(name) > longestScopeNames {
		return digest(name)
	}
	return name
}

// scopes gives each Run its epoch. One that is dropped only loses its results.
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

const (
	scopeIdle     = time.Hour
	scopeOverhead = 200 // what the cache itself spends on a Run, in bytes
	// However small the cache, a few Runs fit.
	fewestScopeBytes = 4 << 10
)

func newScopes(maxBytes int) *scopes {
	return &scopes{seed: maphash.MakeSeed(), all: otter.Must(&otter.Options[scopeKey, uint64]{
		MaximumWeight:    uint64(maxBytes),
		Weigher:          func(key scopeKey, _ uint64) uint32 { return uint32(len(key.user) + len(key.id) + scopeOverhead) },
		Clock:            ticklessClock{time.Now()},
		Executor:         atOnce,
		ExpiryCalculator: otter.ExpiryAccessing[scopeKey, uint64](scopeIdle),
	})}
}

func (s *scopes) epoch(run *Run) uint64 {
	key, forgets := scopeOf(run), s.forgets.Load()
	hash := maphash.String(s.seed, key.user)*31 + maphash.String(s.seed, key.id)
	slot := &s.recent[hash%uint64(len(s.recent))]
	if r := slot.Load(); r != nil && r.forgets == forgets && r.scopeKey == key {
		return r.epoch
	}
	// A name may be part of a larger string, which it would keep alive.
	key.user, key.id = strings.Clone(key.user), strings.Clone(key.id)
	epoch, ok := s.all.GetIfPresent(key)
	if !ok {
		epoch, _ = s.all.SetIfAbsent(key, epochs.Add(1))
	}
	slot.Store(&recentRun{key, epoch, forgets})
	return epoch
}

func (s *scopes) forget(run *Run) {
	s.all.Invalidate(scopeOf(run))
	s.forgets.Add(1)
}
