//go:build unix

package redisstore_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/pendingtest"
	"github.com/toolgen/toolgen/runtime/redisstore"
)

// pendingStores returns a store on each client. They are of different versions, as during a deployment.
func pendingStores(t *testing.T, app string, clients ...*redis.Client) (stores []runtime.PendingStore) {
	for _, client := range clients {
		store, err := redisstore.New(client, app, patient, redisstore.WithVersion(rand.Text()))
		must(t, err)
		t.Cleanup(func() { _ = store.Close() })
		stores = append(stores, store)
	}
	return stores
}

func twoReplicas(t *testing.T, addr string) *pendingtest.Service {
	return pendingtest.NewService(t, runtime.Limits{}, pendingStores(t, "shop", connect(t, addr), connect(t, addr))...)
}

func TestPendingStore(t *testing.T) {
	addr := anyServer(t)
	pendingtest.Run(t, func(t *testing.T) []runtime.PendingStore {
		return pendingStores(t, rand.Text(), connect(t, addr), connect(t, addr))
	})
}

// repeating sends each script twice and returns the second reply, as a client does whose first reply was lost.
type repeating struct{}

func (repeating) DialHook(next redis.DialHook) redis.DialHook { return next }

func (repeating) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (repeating) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if strings.HasPrefix(cmd.Name(), "eval") {
			_ = next(ctx, cmd)
		}
		return next(ctx, cmd)
	}
}

func TestPendingStoreWithRepeatedCommands(t *testing.T) {
	addr := anyServer(t)
	pendingtest.Run(t, func(t *testing.T) []runtime.PendingStore {
		first, second := connect(t, addr), connect(t, addr)
		first.AddHook(repeating{})
		second.AddHook(repeating{})
		return pendingStores(t, rand.Text(), first, second)
	})
}

func TestWithStoreRecordsPendingCalls(t *testing.T) {
	addr, app := anyServer(t), rand.Text()
	var replicas []*runtime.Registry
	for _, store := range pendingStores(t, app, connect(t, addr), connect(t, addr)) {
		reg := runtime.NewRegistry(runtime.WithStore(store.(runtime.Store)), runtime.WithApprover(pendingtest.Later))
		tool := runtime.NewTool("pay", "Pays.", nil, func(context.Context, json.RawMessage) (any, error) { return 1, nil })
		tool.Confirm = true
		must(t, reg.Register(tool))
		replicas = append(replicas, reg)
	}
	_, err := replicas[0].Call(t.Context(), "pay", nil)
	_, err = replicas[1].Approve(t.Context(), pendingtest.Stored(t, err))
	must(t, err)
}

func TestLostKeysNeverRepeatACall(t *testing.T) {
	server := ownServer(t)
	s, admin, ctx := twoReplicas(t, server.addr), connect(t, server.addr), pendingtest.As(t, "u1")
	for _, lost := range []string{"*", "*records", "*by-time", "*by-run"} {
		ran, waiting := s.Pay(ctx, `{"ran":"`+lost+`"}`), s.Pay(ctx, `{}`)
		s.Approves(ctx, ran)
		must(t, admin.Del(ctx, admin.Keys(ctx, lost).Val()...).Err())
		s.Refuses(ctx, ran, runtime.ErrUnknownPending, 1)
		s.Refuses(ctx, waiting, runtime.ErrUnknownPending, 0)
	}
}

func TestOlderSnapshotNeverRepeatsACall(t *testing.T) {
	server := ownServer(t)
	s, admin, ctx := twoReplicas(t, server.addr), connect(t, server.addr), pendingtest.As(t, "u1")
	p, waiting := s.Pay(ctx, `{"n":1}`), s.Pay(ctx, `{"n":2}`)
	must(t, admin.Save(ctx).Err())
	s.Approves(ctx, p)

	server.kill()
	s.Refuses(ctx, waiting, runtime.ErrPendingStore, 0)
	_, err := s.Replicas[0].Call(ctx, "pay", nil)
	pendingtest.Want(t, err, runtime.ErrPendingStore)

	server.start()
	if keys := connect(t, server.addr).DBSize(ctx).Val(); keys != 3 {
		t.Fatalf("the snapshot brought %d keys back", keys)
	}
	for _, reg := range s.Replicas {
		eventually(t, "the client dials again", func() bool { return reg.ForgetRun(ctx, &runtime.Run{}) == nil })
	}
	s.Refuses(ctx, p, runtime.ErrUnknownPending, 1)
	s.Approves(ctx, s.Pay(ctx, `{"n":3}`))
}

func TestFailoverNeverRepeatsACall(t *testing.T) {
	first, second := ownServer(t), ownServer(t)
	ctx := pendingtest.As(t, "u1")
	follow := func(replica, master *server) {
		host, port, _ := net.SplitHostPort(master.addr)
		must(t, connect(t, master.addr).ConfigSet(ctx, "repl-diskless-sync-delay", "0").Err())
		client := connect(t, replica.addr)
		must(t, client.Do(ctx, "REPLICAOF", host, port).Err())
		eventually(t, "the replica has caught up", func() bool {
			return strings.Contains(client.Info(ctx, "replication").Val(), "master_link_status:up")
		})
	}
	promote := func(replica *server) {
		client := connect(t, replica.addr)
		eventually(t, "the replica has the record", func() bool { return client.DBSize(ctx).Val() == 3 })
		must(t, client.Do(ctx, "REPLICAOF", "NO", "ONE").Err())
	}
	follow(second, first)
	s := twoReplicas(t, first.addr)
	p := s.Pay(ctx, `{}`)
	promote(second) // so it misses the answer
	s.Approves(ctx, p)

	// Back on the first server, which has not restarted, the record waits again.
	follow(first, second)
	promote(first)
	s.Refuses(ctx, p, runtime.ErrUnknownPending, 1)
	twoReplicas(t, second.addr).Refuses(ctx, p, runtime.ErrUnknownPending, 0)
}

func TestOldRecordsAreDropped(t *testing.T) {
	store := pendingStores(t, rand.Text(), connect(t, anyServer(t)))[0]
	for _, id := range []string{"1", "2"} { // the limit has space for one
		change := runtime.PendingChange{Key: runtime.PendingKey{Run: "a", ID: id}, New: []byte("x"), Until: time.Unix(1, 0), Limit: 1000}
		_, err := store.SwapPending(t.Context(), change)
		must(t, err)
	}
}
