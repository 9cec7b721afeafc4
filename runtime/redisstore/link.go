package redisstore

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	probeInterval = 500 * time.Millisecond
	warnInterval  = time.Minute
	// Past this many undelivered deletions, the whole application is forgotten instead.
	maxOwed = 1024
)

// A link is the way to Redis. After a failure it is down, so that calls do not
// wait for Redis, until a probe has delivered every deletion that is owed.
type link struct {
	client     redis.UniversalClient
	timeout    time.Duration
	logger     *slog.Logger
	everything string // the key whose deletion stands for all others

	down    atomic.Bool
	closed  chan struct{}
	probing sync.WaitGroup

	mu       sync.Mutex
	owed     map[string]struct{}
	failures int
	warned   time.Time
}

func newLink(client redis.UniversalClient, timeout time.Duration, logger *slog.Logger, everything string) *link {
	return &link{
		client: client, timeout: timeout, logger: logger, everything: everything,
		closed: make(chan struct{}), owed: map[string]struct{}{},
	}
}

func (l *link) up() bool { return !l.down.Load() }

// ask gives a command the link's timeout and no other, so that an error is
// Redis's and not the caller's. go-redis heeds a deadline only if told to, hence
// the goroutine.
func (l *link) ask(ctx context.Context, command func(context.Context) (any, error)) (any, error) {
	return askWithin(ctx, l.timeout, command)
}

func askWithin(ctx context.Context, timeout time.Duration, command func(context.Context) (any, error)) (any, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	var reply any
	done := make(chan error, 1)
	go func() {
		var err error
		reply, err = command(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		return reply, err
	case <-ctx.Done():
		return nil, fmt.Errorf("no answer within %v", timeout)
	}
}

func (l *link) delete(ctx context.Context, keys ...string) error {
	_, err := l.ask(ctx, func(ctx context.Context) (any, error) {
		if len(keys) == 0 {
			return l.client.Ping(ctx).Result()
		}
		return l.client.Del(ctx, keys...).Result()
	})
	return err
}

// drop deletes key now, or else as soon as Redis is back.
func (l *link) drop(ctx context.Context, key string) error {
	if err := l.delete(ctx, key); err != nil {
		l.fail(err, key)
		return fmt.Errorf("redisstore: other replicas may serve old results until Redis can be told: %w", err)
	}
	return nil
}

// fail takes the link down, and notes keys to delete before it is up again.
func (l *link) fail(err error, owed ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, key := range owed {
		l.owed[key] = struct{}{}
		l.failures++
	}
	if len(l.owed) > maxOwed {
		l.owed = map[string]struct{}{l.everything: {}}
	}
	if l.down.Swap(true) {
		return
	}
	if time.Since(l.warned) > warnInterval {
		l.warned = time.Now()
		l.logger.Warn("Redis failed; tools run uncached until it is back", "error", err)
	}
	l.probing.Go(func() {
		for tick := time.Tick(probeInterval); ; {
			select {
			case <-l.closed:
				return
			case <-tick:
				if l.probe() {
					return
				}
			}
		}
	})
}

// probe delivers what is owed, and reports whether the link is up again.
func (l *link) probe() bool {
	keys, failures := l.debts()
	if l.delete(context.Background(), keys...) != nil {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.failures != failures || l.isClosed() {
		return false // more may be owed than was delivered
	}
	clear(l.owed)
	l.down.Store(false)
	return true
}

func (l *link) debts() (keys []string, failures int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.owed)), l.failures
}

func (l *link) isClosed() bool {
	select {
	case <-l.closed:
		return true
	default:
		return false
	}
}

func (l *link) close() error {
	l.mu.Lock()
	l.down.Store(true)
	if !l.isClosed() {
		close(l.closed)
	}
	l.mu.Unlock()
	l.probing.Wait()
	if keys, _ := l.debts(); len(keys) > 0 {
		if err := l.delete(context.Background(), keys...); err != nil {
			return fmt.Errorf("redisstore: Redis may still hold results that were to be forgotten: %w", err)
		}
	}
	return nil
}
