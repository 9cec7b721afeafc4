//go:build unix

package redisstore_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/redisstore"
)

// versioned makes r's tool return the counter's value.
func versioned(r *replica, version *atomic.Int64) *replica {
	r.fn = func(context.Context, json.RawMessage) (any, error) { return version.Load(), nil }
	return r
}

func TestKilledAndRestartedUnderLoad(t *testing.T) {
	s := ownServer(t)
	var calls, hits atomic.Int64
	var load sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer load.Wait()
	defer stop()
	for range 2 {
		r := newReplica(t, s.addr, "app", nil)
		r.fn = func(_ context.Context, args json.RawMessage) (any, error) { return args, nil }
		for range 8 {
			load.Go(func() {
				for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
					args := fmt.Sprintf(`{"n":%d}`, calls.Add(1)%97)
					res, err := r.Call(context.Background(), "read", []byte(args))
					if err != nil || string(res.JSON) != args {
						t.Errorf("%s gave %s, %v", args, res.JSON, err)
						return
					}
					if res.Cached {
						hits.Add(1)
					}
				}
			})
		}
	}
	more := func(what string, n *atomic.Int64) {
		goal := n.Load() + 500
		eventually(t, what, func() bool { return n.Load() > goal })
	}
	for range 2 {
		more("results are shared", &hits)
		s.kill()
		more("calls go on", &calls)
		s.start()
		client := connect(t, s.addr)
		eventually(t, "results are stored again", func() bool { return client.DBSize(ctx).Val() > 90 })
	}
	t.Logf("%d calls, %d cached", calls.Load(), hits.Load())
}

// commandCounter counts the scripts that a client is asked to run.
type commandCounter struct{ scripts atomic.Int64 }

func (*commandCounter) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*commandCounter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (c *commandCounter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if cmd.Name() == "evalsha" {
			c.scripts.Add(1)
		}
		return next(ctx, cmd)
	}
}

func TestOnlyTheFirstCallWaitsForAHungServer(t *testing.T) {
	s, counter := ownServer(t), &commandCounter{}
	client := redis.NewClient(&redis.Options{Addr: s.addr, ReadTimeout: time.Hour})
	defer client.Close()
	client.AddHook(counter)
	store, err := redisstore.New(client, "app")
	must(t, err)
	must(t, s.process.Process.Signal(syscall.SIGSTOP))
	for range 100 {
		result, _, err := store.Do(t.Context(), runtime.Key{Tool: "read"}, time.Minute, func(context.Context) ([]byte, error) { return []byte("1"), nil })
		if string(result) != "1" || err != nil {
			t.Fatal(result, err)
		}
	}
	if n := counter.scripts.Load(); n > 1 {
		t.Errorf("%d calls went to Redis", n)
	}
	if store.ForgetTool(t.Context(), "read", "") == nil || store.Close() == nil {
		t.Error("a Forget that did not arrive was not reported")
	}
}

func TestAFailedForgetIsDeliveredLater(t *testing.T) {
	// With many, the store gives up on listing them.
	for _, others := range []int{0, 1100} {
		t.Run(strconv.Itoa(others), func(t *testing.T) {
			s, ctx := ownServer(t), t.Context()
			var version atomic.Int64
			a, b := versioned(newReplica(t, s.addr, "app", nil), &version), versioned(newReplica(t, s.addr, "app", nil, patient), &version)
			b.want(ctx, "0", false)

			// Unlike a hung server, this one will not carry out the command later.
			admin := connect(t, s.addr)
			must(t, admin.Do(ctx, "ACL", "SETUSER", "default", "-del").Err())
			version.Store(1)
			if a.Forget(ctx, "read") == nil {
				t.Fatal("Forget reported no error")
			}
			for i := range others {
				_ = a.store.ForgetRun(ctx, strconv.Itoa(i))
			}
			a.want(ctx, "1", false)
			b.want(ctx, "0", true)

			must(t, admin.Do(ctx, "ACL", "SETUSER", "default", "+del").Err())
			eventually(t, "results are shared again", func() bool {
				res := a.read(ctx)
				if string(res.JSON) != "1" {
					t.Fatalf("served %s", res.JSON)
				}
				return res.Cached
			})
			b.want(ctx, "1", true)
		})
	}
}

func TestASnapshotRevivesNothing(t *testing.T) {
	s, ctx := ownServer(t), t.Context()
	var version atomic.Int64
	a := versioned(newReplica(t, s.addr, "app", nil, patient), &version)
	a.want(ctx, "0", false)
	must(t, connect(t, s.addr).Save(ctx).Err())
	version.Store(1)
	must(t, a.Forget(ctx, "read"))
	s.kill()
	s.start()
	if connect(t, s.addr).DBSize(ctx).Val() == 0 {
		t.Fatal("the snapshot was not loaded")
	}
	versioned(newReplica(t, s.addr, "app", nil, patient), &version).want(ctx, "1", false)
}
