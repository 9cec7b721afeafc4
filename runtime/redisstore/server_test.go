//go:build unix

package redisstore_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/redisstore"
)

// A server is a redis-server of the test's own, on loopback.
type server struct {
	t         *testing.T
	addr, dir string
	process   *exec.Cmd
}

func ownServer(t *testing.T) *server {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		t.Skip("redis-server is not on PATH")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s := &server{t: t, addr: free.Addr().String(), dir: t.TempDir()}
	must(t, free.Close())
	t.Cleanup(s.kill)
	s.start()
	return s
}

func (s *server) start() {
	host, port, _ := net.SplitHostPort(s.addr)
	s.process = exec.Command("redis-server", "--bind", host, "--port", port, "--save", "", "--dir", s.dir)
	must(s.t, s.process.Start())
	eventually(s.t, "redis-server listens", func() bool {
		conn, err := net.Dial("tcp", s.addr)
		return err == nil && conn.Close() == nil
	})
	client := connect(s.t, s.addr)
	eventually(s.t, "redis-server answers", func() bool { return client.Ping(context.Background()).Err() == nil })
}

func (s *server) kill() {
	if s.process.Process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
	}
}

// anyServer returns the address of a server for tests that do it no harm.
func anyServer(t *testing.T) string {
	if addr := os.Getenv("TOOLGEN_TEST_REDIS"); addr != "" {
		return addr
	}
	return ownServer(t).addr
}

func connect(t *testing.T, addr string) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: addr})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// A replica is a registry with one tool, read, whose result is the number of
// times that it has run in this replica, unless fn is set.
type replica struct {
	*runtime.Registry
	t     *testing.T
	store *redisstore.Store
	runs  atomic.Int64
	fn    runtime.Func
}

// patient keeps a busy machine from passing for an outage.
var patient = redisstore.WithTimeout(20 * time.Second)

func newReplica(t *testing.T, addr, app string, change func(*runtime.Tool), options ...redisstore.Option) *replica {
	t.Helper()
	store, err := redisstore.New(connect(t, addr), app, append(options, redisstore.WithLogger(slog.New(slog.DiscardHandler)))...)
	must(t, err)
	t.Cleanup(func() { _ = store.Close() })
	r := &replica{Registry: runtime.NewRegistry(runtime.WithStore(store)), t: t, store: store}
	tool := runtime.NewTool("read", "Reads.", json.RawMessage(`{"type":"object"}`), func(ctx context.Context, args json.RawMessage) (any, error) {
		n := r.runs.Add(1)
		if r.fn != nil {
			return r.fn(ctx, args)
		}
		return n, nil
	})
	tool.Idempotent, tool.Instance = runtime.IdempotentShared, "main"
	if change != nil {
		change(&tool)
	}
	must(t, r.Register(tool))
	return r
}

func (r *replica) read(ctx context.Context) runtime.Result {
	r.t.Helper()
	res, err := r.Call(ctx, "read", nil)
	if err != nil {
		r.t.Error(err)
	}
	return res
}

func (r *replica) want(ctx context.Context, result string, cached bool) {
	r.t.Helper()
	if res := r.read(ctx); string(res.JSON) != result || res.Cached != cached {
		r.t.Errorf("got %s, cached %v; want %s, cached %v", res.JSON, res.Cached, result, cached)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}
