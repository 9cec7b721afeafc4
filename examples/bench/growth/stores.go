package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/redisstore"
)

// Results and hooked schemas each have 64 MiB by default, and may be off by as much again.
const storeBound = 2 * 64 << 20

var storeInputs = []input{
	{name: "two hooks and a 2,000-value enum, by users", size: 1000, prepare: hookedUsers, maxLive: storeBound},
	{name: "short cached results, by calls", size: 300_000, prepare: shortResults, maxLive: storeBound},
	{name: "Run IDs of 1 MiB, by calls", size: 500, prepare: largeRunIDs, maxLive: storeBound},
	{name: "injected values of 1 MiB, by calls", size: 500, prepare: largeInjections, maxLive: storeBound},
	{name: "an injected reflect.Type, by calls", size: 100_000, prepare: injectedTypes, maxLive: storeBound},
	{name: "one result through Redis, by bytes", size: 60 << 20, limit: 255 << 20, prepare: largeResult, needsRedis: true},
}

// repeating returns the job of many calls on one registry.
func repeating(calls int, tools []runtime.Tool, call func(reg *runtime.Registry, i int) error) (*job, error) {
	reg := runtime.NewRegistry()
	run := func() error {
		for i := range calls {
			if err := call(reg, i); err != nil {
				return err
			}
		}
		return nil
	}
	return &job{run: run, once: true}, reg.Register(tools...)
}

func as(run *runtime.Run) context.Context { return runtime.WithRun(context.Background(), run) }

func hookedUsers(users int) (*job, error) {
	catalog, tools := products(), Tools()
	for i, tool := range tools {
		if tool.Name != "order" {
			continue
		}
		tools[i] = tool.WithOverride(func(_ context.Context, s *runtime.Spec) error {
			s.Param("product").Enum(catalog...)
			return nil
		}).WithPrepare(func(ctx context.Context, s *runtime.Spec) error {
			balance, _ := runtime.RunFrom(ctx).Var("balance").(float64)
			s.Param("amount").Maximum(balance)
			return nil
		})
	}
	return repeating(users, tools, func(reg *runtime.Registry, user int) error {
		ctx := as(&runtime.Run{User: strconv.Itoa(user), Vars: map[string]any{"balance": float64(user)}})
		_, err := reg.Call(ctx, "order", fmt.Appendf(nil, `{"product":"product-0001","amount":%d}`, user))
		return err
	})
}

func shortResults(calls int) (*job, error) {
	text := strings.Repeat("word ", 840)
	var args []byte
	return repeating(calls, Tools(), func(reg *runtime.Registry, i int) error {
		args = fmt.Appendf(args[:0], `{"language":"en","text":"%d %s"}`, i, text)
		_, err := reg.Call(context.Background(), "classify", args)
		return err
	})
}

func largeRunIDs(calls int) (*job, error) {
	large := strings.Repeat("x", 1<<20)
	return repeating(calls, Tools(), func(reg *runtime.Registry, i int) error {
		_, err := reg.Call(as(&runtime.Run{User: "ann", ID: strconv.Itoa(i) + large}), "classify", []byte(`{"language":"en","text":"a"}`))
		return err
	})
}

func largeInjections(calls int) (*job, error) {
	large := strings.Repeat("x", 1<<20)
	return repeating(calls, Tools(), func(reg *runtime.Registry, i int) error {
		ctx := runtime.Provide(as(&runtime.Run{User: "ann", ID: "chat"}), Upload{"notes.txt", strconv.Itoa(i) + large})
		_, err := reg.Call(ctx, "length", []byte(`{}`))
		return err
	})
}

func injectedTypes(calls int) (*job, error) {
	kinds := []reflect.Type{reflect.TypeFor[int](), reflect.TypeFor[Upload](), reflect.TypeFor[[]string]()}
	return repeating(calls, Tools(), func(reg *runtime.Registry, i int) error {
		kind := kinds[i%len(kinds)]
		res, err := reg.Call(runtime.Provide(as(&runtime.Run{User: "ann", ID: "chat"}), kind), "kind", []byte(`{}`))
		if err == nil && string(res.JSON) != strconv.Quote(kind.String()) {
			return fmt.Errorf("the answer for %v is %s", kind, res.JSON)
		}
		return err
	})
}

// largeResult returns one large result, after which Redis must still serve another registry.
func largeResult(size int) (*job, error) {
	var warnings strings.Builder
	logger := slog.New(slog.NewTextHandler(&warnings, &slog.HandlerOptions{Level: slog.LevelError}))
	var registries []*runtime.Registry
	for range 2 {
		client := redis.NewClient(&redis.Options{Addr: *redisAddress})
		store, err := redisstore.New(client, "growth-"+strconv.Itoa(size), redisstore.WithVersion("1"), redisstore.WithLogger(logger))
		if err != nil {
			return nil, err
		}
		reg := runtime.NewRegistry(runtime.WithStore(store))
		if err := reg.Register(Tools()...); err != nil {
			return nil, err
		}
		registries = append(registries, reg)
	}
	dump := func(reg *runtime.Registry, size int) (runtime.Result, error) {
		return reg.Call(context.Background(), "dump", fmt.Appendf(nil, `{"size":%d}`, size))
	}
	return &job{once: true, run: func() error {
		for _, size := range []int{size, 1} {
			if _, err := dump(registries[0], size); err != nil {
				return err
			}
		}
		res, err := dump(registries[1], 1)
		if err == nil && !res.Cached {
			return errors.New("the store no longer shares results: " + warnings.String())
		}
		return err
	}}, nil
}

// startRedis starts a server on loopback and sets redisAddress, if there is a redis-server to start.
func startRedis() (stop func(), err error) {
	if _, err := exec.LookPath("redis-server"); errors.Is(err, exec.ErrNotFound) {
		return func() {}, nil
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := free.Addr().String()
	host, port, _ := net.SplitHostPort(address)
	server := exec.Command("redis-server", "--bind", host, "--port", port, "--save", "")
	if err := errors.Join(free.Close(), server.Start()); err != nil {
		return nil, err
	}
	stop = func() {
		_ = server.Process.Kill() // it may have ended by itself
		_ = server.Wait()
	}
	listens := eventually(func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	if !listens {
		stop()
		return nil, errors.New("redis-server does not listen")
	}
	*redisAddress = address
	return stop, nil
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}
