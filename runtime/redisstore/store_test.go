//go:build unix

package redisstore_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/redisstore"
)

func pair(t *testing.T, change func(*runtime.Tool), options ...redisstore.Option) (a, b *replica) {
	addr, app := anyServer(t), rand.Text()
	options = append(options, patient)
	return newReplica(t, addr, app, change, options...), newReplica(t, addr, app, change, options...)
}

func perRun(tool *runtime.Tool) { tool.Idempotent = runtime.Idempotent }

// gated makes r's first call wait for release, and then return "old". Later ones return "new".
func gated(r *replica) (started, release chan struct{}) {
	started, release = make(chan struct{}), make(chan struct{})
	r.fn = func(context.Context, json.RawMessage) (any, error) {
		if r.runs.Load() > 1 {
			return "new", nil
		}
		close(started)
		<-release
		return "old", nil
	}
	return started, release
}

func TestKeysTellApart(t *testing.T) {
	addr, app, ctx := anyServer(t), rand.Text(), t.Context()
	newReplica(t, addr, app, nil, patient).want(ctx, "1", false)
	newReplica(t, addr, app, nil, patient).want(ctx, "1", true)
	for name, other := range map[string]*replica{
		"app":         newReplica(t, addr, app+":x", nil, patient),
		"version":     newReplica(t, addr, app, nil, patient, redisstore.WithVersion("v2")),
		"instance":    newReplica(t, addr, app, func(t *runtime.Tool) { t.Instance = "other" }, patient),
		"description": newReplica(t, addr, app, func(t *runtime.Tool) { t.Description = "Reads more." }, patient),
		"schema":      newReplica(t, addr, app, func(t *runtime.Tool) { t.InputSchema = nil }, patient),
	} {
		if other.read(ctx).Cached {
			t.Errorf("a result was shared with another %s", name)
		}
	}
}

func TestRunsAreKeptApartAndForgotten(t *testing.T) {
	a, b := pair(t, perRun)
	ann, bob := &runtime.Run{ID: "r", User: "ann"}, &runtime.Run{ID: "r", User: "bob"}
	asAnn, asBob := runtime.WithRun(t.Context(), ann), runtime.WithRun(t.Context(), bob)
	a.want(asAnn, "1", false)
	a.want(asBob, "2", false)
	b.want(asBob, "2", true)
	must(t, b.ForgetRun(t.Context(), ann))
	a.want(asAnn, "3", false)
	a.want(asBob, "2", true)
}

func TestForgetReachesARunWithNoID(t *testing.T) {
	a, b := pair(t, perRun)
	run := &runtime.Run{User: "ann"}
	ctx := runtime.WithRun(t.Context(), run)
	a.want(ctx, "1", false)
	a.want(ctx, "1", true)
	a.want(runtime.WithRun(ctx, &runtime.Run{User: "ann"}), "2", false)
	must(t, b.Forget(ctx, "read"))
	a.want(ctx, "3", false)
	must(t, a.ForgetRun(ctx, run))
	a.want(ctx, "4", false)
}

func TestErrorsAreNotStored(t *testing.T) {
	a, b := pair(t, nil, redisstore.WithLease(time.Hour))
	down := errors.New("down")
	a.fn = func(context.Context, json.RawMessage) (any, error) { return nil, down }
	if _, err := a.Call(t.Context(), "read", nil); !errors.Is(err, down) {
		t.Fatal(err)
	}
	b.want(t.Context(), "1", false)
}

func TestEverythingExpires(t *testing.T) {
	addr, app := anyServer(t), rand.Text()
	r := newReplica(t, addr, app, func(t *runtime.Tool) { t.TTL = 20 * time.Millisecond }, patient, redisstore.WithLease(100*time.Millisecond))
	r.want(t.Context(), "1", false)
	client := connect(t, addr)
	eventually(t, "no key is left", func() bool { return len(client.Keys(t.Context(), "*"+app+"*").Val()) == 0 })
	r.want(t.Context(), "2", false)
}

func TestRedisHoldsNoUserOrArgument(t *testing.T) {
	addr, app := anyServer(t), rand.Text()
	ctx := runtime.WithRun(t.Context(), &runtime.Run{ID: "private-run", User: "private-user"})
	_, err := newReplica(t, addr, app, perRun, patient).Call(ctx, "read", []byte(`{"q":"private-text"}`))
	must(t, err)
	if keys := connect(t, addr).Keys(ctx, "*"+app+"*").Val(); len(keys) == 0 || strings.Contains(strings.Join(keys, " "), "private") {
		t.Error("keys:", keys)
	}
}

func TestALiveHolderKeepsItsLease(t *testing.T) {
	const lease = time.Second
	a, b := pair(t, nil, redisstore.WithLease(lease))
	started, release := gated(a)
	var calls sync.WaitGroup
	calls.Go(func() { a.want(t.Context(), `"old"`, false) })
	<-started
	calls.Go(func() { b.want(t.Context(), `"old"`, true) })

	impatient, cancel := context.WithTimeout(t.Context(), 2*lease)
	defer cancel()
	if _, err := b.Call(impatient, "read", nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Error("a waiting caller got", err)
	}
	close(release)
	calls.Wait()
}

func TestACallInFlightDoesNotPutBack(t *testing.T) {
	for _, evict := range []string{"nothing", "*:tool:*", "*:app", "*:result:*", "*"} {
		t.Run("evicting "+evict, func(t *testing.T) {
			addr, app, ctx := anyServer(t), rand.Text(), t.Context()
			a, b := newReplica(t, addr, app, nil, patient), newReplica(t, addr, app, nil, patient)
			started, release := gated(a)
			var calls sync.WaitGroup
			calls.Go(func() { a.want(ctx, `"old"`, false) })
			<-started
			must(t, b.Forget(ctx, "read"))
			client := connect(t, addr)
			for _, key := range client.Keys(ctx, "*"+app+evict).Val() {
				must(t, client.Del(ctx, key).Err())
			}
			// This one begins after the Forget, and finds the old flight under way.
			calls.Go(func() { a.want(ctx, `"new"`, false) })
			time.Sleep(20 * time.Millisecond)
			close(release)
			calls.Wait()
			b.want(ctx, `"new"`, true)
		})
	}
}

func TestNewRefuses(t *testing.T) {
	client := redis.NewClient(&redis.Options{Addr: anyServer(t)})
	defer client.Close()
	for want, option := range map[string]redisstore.Option{"timeout": redisstore.WithTimeout(0), "lease": redisstore.WithLease(time.Nanosecond)} {
		if _, err := redisstore.New(client, "app", option); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
	if _, err := redisstore.New(client, ""); err == nil {
		t.Error("took an empty name")
	}
	if _, err := redisstore.New(nil, "app"); err == nil {
		t.Error("took no client")
	}
}

// A sizeHook notes the largest argument or reply that a client carries.
type sizeHook struct{ largest atomic.Int64 }

func (*sizeHook) DialHook(next redis.DialHook) redis.DialHook { return next }
func (*sizeHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (h *sizeHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		h.largest.Store(max(h.largest.Load(), int64(len(cmd.String()))))
		return err
	}
}

func TestALargeResultTravelsInParts(t *testing.T) {
	client, sizes := connect(t, anyServer(t)), &sizeHook{}
	client.AddHook(sizes)
	store, err := redisstore.New(client, rand.Text(), patient)
	must(t, err)
	defer store.Close()
	var large []byte
	for i := 0; len(large) < 3<<20; i++ {
		large = strconv.AppendInt(large, int64(i), 10)
	}
	for _, wantCached := range []bool{false, true} {
		got, cached, err := store.Do(t.Context(), runtime.Key{}, time.Minute, func(context.Context) ([]byte, error) { return large, nil })
		if err != nil || cached != wantCached || !bytes.Equal(got, large) {
			t.Errorf("got %d bytes, cached: %v, %v", len(got), cached, err)
		}
	}
	if largest := sizes.largest.Load(); largest > 1<<19 {
		t.Error("one command carried", largest, "bytes")
	}
}

func TestAResultThatRedisHasNoRoomForIsNoOutage(t *testing.T) {
	addr := ownServer(t).addr
	must(t, connect(t, addr).ConfigSet(t.Context(), "maxmemory", "6mb").Err())
	r := newReplica(t, addr, "app", nil, patient)
	r.want(t.Context(), "1", false)
	r.fn = func(context.Context, json.RawMessage) (any, error) { return strings.Repeat("x", 10<<20), nil }
	res, err := r.Call(t.Context(), "read", []byte(`{"large":true}`))
	if err != nil || len(res.JSON) < 10<<20 {
		t.Fatal(len(res.JSON), err)
	}
	r.want(t.Context(), "1", true)
}
