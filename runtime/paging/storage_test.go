package paging_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
)

// A store is a runtime.Store in memory.
type store struct {
	mu      sync.Mutex
	entries map[runtime.Key]storeEntry
	served  int // bytes
	down    bool
}

type storeEntry struct {
	data    []byte
	expires time.Time
}

func newStore() *store { return &store{entries: map[runtime.Key]storeEntry{}} }

func (s *store) Do(
	ctx context.Context, key runtime.Key, ttl time.Duration, run func(context.Context) ([]byte, error),
) ([]byte, bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.entries[key]; !s.down && time.Now().Before(e.expires) {
		s.served += len(e.data)
		return slices.Clone(e.data), true, nil
	}
	data, err := run(ctx)
	if err == nil && !s.down {
		s.entries[key] = storeEntry{slices.Clone(data), time.Now().Add(ttl)}
	}
	return data, false, err
}

func (s *store) ForgetTool(context.Context, string, string) error { return nil }

func (s *store) ForgetRun(_ context.Context, run string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.entries, func(key runtime.Key, _ storeEntry) bool { return key.Run == run })
	return nil
}

// replica returns a paging registry with the tool rows. s may be nil.
func replica(s *store, o *paging.Options, tools ...runtime.Tool) *runtime.Registry {
	var options []runtime.Option
	if s != nil {
		options = append(options, runtime.WithStore(s))
	}
	return must(paging.Registry(registryOf(append(tools, constant("rows", rowsSchema, rows(2000))), options...), o))
}

// withAndWithoutStore gives test two replicas that share a Store, and then one registry twice.
func withAndWithoutStore(t *testing.T, o *paging.Options, test func(t *testing.T, first, second *runtime.Registry)) {
	t.Run("store", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := newStore()
			test(t, replica(s, o), replica(s, o))
		})
	})
	t.Run("memory", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			reg := replica(nil, o)
			test(t, reg, reg)
		})
	})
}

func canRead(ctx context.Context, t *testing.T, reg *runtime.Registry, handle string) bool {
	t.Helper()
	res, err := readResult(ctx, reg, handle, `"pointer":"/1999/id"`)
	if err != nil && !strings.HasPrefix(err.Error(), "no result has this handle") || err == nil && string(res.JSON) != `{"value":1999}` {
		t.Fatalf("got %s, %v", res.JSON, err)
	}
	return err == nil
}

var runs = []*runtime.Run{nil, {}, {User: "ann"}, {User: "ann", ID: "1"}, {User: "ann", ID: "2"}, {User: "bob", ID: "1"}, {ID: "ann1"}}

// as returns a context with a copy of run, as each request to a server has.
func as(ctx context.Context, run *runtime.Run) context.Context {
	if run == nil {
		return ctx
	}
	return runtime.WithRun(ctx, &runtime.Run{User: run.User, ID: run.ID})
}

func TestOnlyItsCallerReadsAResult(t *testing.T) {
	withAndWithoutStore(t, nil, func(t *testing.T, first, second *runtime.Registry) {
		for _, owner := range runs {
			handle := handleOf(as(t.Context(), owner), first, "rows")
			for _, caller := range runs {
				for _, reg := range []*runtime.Registry{first, second} {
					if got := canRead(as(t.Context(), caller), t, reg, handle); got != (caller == owner) {
						t.Errorf("%+v can read the result of %+v: %t", caller, owner, got)
					}
				}
			}
			if canRead(as(t.Context(), owner), t, first, handle[1:]) {
				t.Error("a wrong handle was accepted")
			}
		}
	})
}

func TestForgetRun(t *testing.T) {
	withAndWithoutStore(t, nil, func(t *testing.T, first, second *runtime.Registry) {
		var handles []string
		for _, run := range runs {
			handles = append(handles, handleOf(as(t.Context(), run), first, "rows"))
		}
		for forgotten := 1; forgotten < len(runs); forgotten++ {
			must(0, second.Unwrap().ForgetRun(t.Context(), runs[forgotten]))
			for i, run := range runs {
				for _, reg := range []*runtime.Registry{first, second} {
					if got := canRead(as(t.Context(), run), t, reg, handles[i]); got != (i == 0 || i > forgotten) {
						t.Errorf("after forgetting %+v, %+v can read: %t", runs[forgotten], run, got)
					}
				}
			}
		}
	})
}

func TestResultsExpire(t *testing.T) {
	withAndWithoutStore(t, &paging.Options{TTL: time.Minute}, func(t *testing.T, first, second *runtime.Registry) {
		handle := handleOf(t.Context(), first, "rows")
		time.Sleep(59 * time.Second)
		if !canRead(t.Context(), t, second, handle) {
			t.Error("the result expired early")
		}
		time.Sleep(2 * time.Second)
		if canRead(t.Context(), t, first, handle) || canRead(t.Context(), t, second, handle) {
			t.Error("the result did not expire")
		}
	})
}

func TestMemoryIsBounded(t *testing.T) {
	ctx := t.Context()
	reg := replica(nil, &paging.Options{MaxBytes: 200_000}, constant("huge", rowsSchema, rows(6000))) // two results of rows fit
	a, b := handleOf(ctx, reg, "rows"), handleOf(ctx, reg, "rows")
	canRead(ctx, t, reg, a)
	c := handleOf(ctx, reg, "rows")

	value, n := splitNote(must(reg.Call(ctx, "huge", nil)).JSON)
	if n.Handle != "" || !strings.Contains(n.Note, "too large to be kept") || len(value) < 1000 {
		t.Errorf("a result above MaxBytes has the note %+v", n)
	}
	if !canRead(ctx, t, reg, a) || canRead(ctx, t, reg, b) || !canRead(ctx, t, reg, c) {
		t.Error("the least recently read result is not the one that was dropped")
	}
}

func TestReplicaFetchesAResultOnce(t *testing.T) {
	s := newStore()
	first, second := replica(s, nil), replica(s, nil)
	handle := handleOf(t.Context(), first, "rows")
	canRead(t.Context(), t, second, handle)
	s.served = 0
	var readers sync.WaitGroup
	for range 10 {
		readers.Go(func() { must(readResult(t.Context(), second, handle, `"start":500`)) })
	}
	readers.Wait()
	if s.served > 100 {
		t.Errorf("ten more pages took %d bytes from the store", s.served)
	}
}

func TestStoreIsDown(t *testing.T) {
	s := newStore()
	s.down = true
	reg := replica(s, nil)
	if !canRead(t.Context(), t, reg, handleOf(t.Context(), reg, "rows")) {
		t.Error("the replica that made a result cannot read it")
	}
}

func TestCredentialsAreNotStored(t *testing.T) {
	const secret = "sk-0123456789"
	result := append(rows(2000), row{Text: secret})
	revealing := constant("reveal", "", result)
	revealing.RevealsCredentials = true
	s := newStore()
	reg := replica(s, nil, constant("echo", "", result), revealing)
	ctx := runtime.WithRun(t.Context(), &runtime.Run{User: "ann", ID: "1", Credentials: runtime.Credentials{"key": secret}})
	for tool, want := range map[string]bool{"echo": false, "reveal": true} {
		page := must(readResult(ctx, reg, handleOf(ctx, reg, tool), `"start":2000`)).JSON
		if strings.Contains(string(page), secret) != want {
			t.Errorf("%s: got %s", tool, page)
		}
	}
	if len(s.entries) == 0 {
		t.Error("the redacted result was not stored")
	}
	for key, e := range s.entries {
		if strings.Contains(string(e.data), secret) {
			t.Errorf("the store has the credential under %+v", key)
		}
	}
}

func TestResultGoesWithItsTool(t *testing.T) {
	ctx, hidden := t.Context(), false
	inner := runtime.NewRegistry(runtime.WithPrepare(func(context.Context, *runtime.Spec) error {
		if hidden {
			return runtime.ErrHidden
		}
		return nil
	}))
	reg := must(paging.Registry(inner, nil))
	must(0, inner.Register(constant("rows", rowsSchema, rows(2000))))
	handle := handleOf(ctx, reg, "rows")
	if !canRead(ctx, t, reg, handle) || !canRead(ctx, t, reg.Subset("rows"), handle) || canRead(ctx, t, reg.Subset(), handle) {
		t.Error("a result must be readable just where its tool is")
	}
	hidden = true
	if canRead(ctx, t, reg, handle) {
		t.Error("the result of a hidden tool can be read")
	}
	hidden = false
	must(0, inner.Remove("rows"))
	if canRead(ctx, t, reg, handle) || !slices.Equal(reg.Names(), []string{paging.ReadTool}) {
		t.Error("a removed tool is listed, or its result can be read")
	}
}
