// Package redisstore keeps the results of idempotent tools in Redis, so that the
// replicas of an application share them and run identical calls once.
//
// While Redis is down or slow, tools run uncached.
//
// The store also records the calls that wait for approval, so that any replica can
// answer one and only one runs it. Those need Redis: while it is down, none runs.
package redisstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
)

// A Store is a [runtime.Store] and a [runtime.PendingStore] on Redis.
type Store struct {
	config
	keys keys
	link *link
}

var _ runtime.Store = (*Store)(nil)

// An Option configures a [Store].
type Option func(*config)

type config struct {
	version        string
	timeout, lease time.Duration
	logger         *slog.Logger
}

// WithVersion names the version of the tools' code. Only replicas of one
// version share results. The default is a digest of the running executable.
func WithVersion(version string) Option { return func(c *config) { c.version = version } }

// WithTimeout sets how long to wait for an answer before Redis counts as down.
// The default is 300 ms.
func WithTimeout(d time.Duration) Option { return func(c *config) { c.timeout = d } }

// WithLease sets how long others wait for a replica that died while it ran a
// call. A live one renews its lease, however long it runs. The default is 5 s.
func WithLease(d time.Duration) Option { return func(c *config) { c.lease = d } }

// WithLogger sets where outages are logged. The default is slog.Default.
func WithLogger(l *slog.Logger) Option { return func(c *config) { c.logger = l } }

const shortestLease = 10 * time.Millisecond

// New returns a store for the application called app, which keeps its results
// apart from others' on the same server. Redis need not be up yet.
func New(client redis.UniversalClient, app string, options ...Option) (*Store, error) {
	c := config{timeout: 300 * time.Millisecond, lease: 5 * time.Second}
	for _, option := range options {
		option(&c)
	}
	switch {
	case client == nil:
		return nil, errors.New("redisstore: the client is nil")
	case app == "":
		return nil, errors.New("redisstore: the application needs a name")
	case c.timeout <= 0:
		return nil, fmt.Errorf("redisstore: the timeout must be positive, got %v", c.timeout)
	case c.lease < shortestLease:
		return nil, fmt.Errorf("redisstore: the lease must be at least %v, got %v", shortestLease, c.lease)
	}
	if c.version == "" {
		var err error
		c.version, err = executableDigest()
		if err != nil {
			return nil, fmt.Errorf("redisstore: cannot tell this program's version; name it with WithVersion: %w", err)
		}
	}
	keys := newKeys(app, c.version)
	return &Store{c, keys, newLink(client, c.timeout, cmp.Or(c.logger, slog.Default()), keys.app())}, nil
}

// A replica that waits for another asks often at first, and then less so.
const firstPoll, slowestPoll = 2 * time.Millisecond, 100 * time.Millisecond

// Do implements [runtime.Store].
func (s *Store) Do(
	ctx context.Context, key runtime.Key, ttl time.Duration, run func(context.Context) ([]byte, error),
) (result []byte, cached bool, err error) {
	l := lease{s, s.keys.of(key), rand.Text()}
	for pause := firstPoll; s.link.up(); pause = min(2*pause, slowestPoll) {
		switch reply := l.send(ctx, acquire, s.lease).(type) {
		case []any:
			if result, ok := l.readResult(ctx, reply); ok {
				return result, true, nil
			}
		case int64:
			if reply == acquired {
				result, err = l.hold(ctx, ttl, run)
				return result, false, err
			}
		}
		select {
		case <-ctx.Done():
			return nil, false, ctx.Err()
		case <-time.After(pause):
		}
	}
	result, err = run(ctx)
	return result, false, err
}

// ForgetTool implements [runtime.Store]. It reaches every version of the tool.
// After an error this process reads nothing from Redis until it has delivered
// the request, which it keeps trying to do.
func (s *Store) ForgetTool(ctx context.Context, tool, instance string) error {
	return s.link.drop(ctx, s.keys.tool(tool, instance))
}

// ForgetRun implements [runtime.Store], and fails as [Store.ForgetTool] does.
func (s *Store) ForgetRun(ctx context.Context, run string) error {
	return s.link.drop(ctx, s.keys.run(run))
}

// Close stops the store's background work, and leaves the client open. Later
// calls run uncached. It fails if something is still to be forgotten and Redis
// cannot be told.
func (s *Store) Close() error { return s.link.close() }
