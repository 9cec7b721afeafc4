package runtime

import (
	"cmp"
	"context"
	"log/slog"
	"time"
)

// An Option configures a [Registry].
type Option func(*config)

type config struct {
	exact               bool
	limits              Limits
	store               Store
	pending             PendingStore
	approver            Approver
	logger              *slog.Logger
	middleware          []Middleware
	overrides, prepares []Hook
}

// Limits bound what a registry takes on. A field that is not positive keeps its default.
type Limits struct {
	ArgumentBytes int // of one call; 32 MiB
	Depth         int // of nested arrays and objects in arguments; 128
	Problems      int // in one ArgumentError; 20
	CacheBytes    int // of cached results, their keys and the names of forgotten Runs; 64 MiB
	Parallel      int // calls that one CallAll runs at once; 8

	PendingBytes int           // of the records of pending calls and their outcomes; 256 MiB
	PendingTime  time.Duration // for which a pending call can be answered; 24 hours
}

func (l Limits) orDefaults() Limits {
	or := func(n, otherwise int) int { return cmp.Or(max(n, 0), otherwise) }
	return Limits{
		ArgumentBytes: or(l.ArgumentBytes, 32<<20),
		Depth:         or(l.Depth, 128),
		Problems:      or(l.Problems, 20),
		CacheBytes:    or(l.CacheBytes, 64<<20),
		Parallel:      or(l.Parallel, 8),
		PendingBytes:  or(l.PendingBytes, 256<<20),
		PendingTime:   cmp.Or(max(l.PendingTime, 0), 24*time.Hour),
	}
}

// Exact makes arguments fit the schema as they are sent. By default, slips that
// lose nothing are repaired, such as a number in quotes or null for an optional key.
func Exact() Option { return func(c *config) { c.exact = true } }

// WithLimits sets the limits.
func WithLimits(l Limits) Option { return func(c *config) { c.limits = l } }

// WithStore keeps the results of idempotent tools in s, to share them between processes.
// If s is a [PendingStore] too, it also records pending calls.
func WithStore(s Store) Option { return func(c *config) { c.store = s } }

// WithPendingStore records pending calls in s. With neither this nor a [WithStore] that can
// record them, they are kept in memory, and those of an earlier process are refused.
func WithPendingStore(s PendingStore) Option { return func(c *config) { c.pending = s } }

// defaultPendingStore returns the store of results if it can record pending calls, and otherwise one in memory.
func (c *config) defaultPendingStore() PendingStore {
	if shared, ok := c.store.(PendingStore); ok {
		return shared
	}
	return &memoryPendingStore{}
}

// WithLogger sets where panics and failed hooks are logged. The default is slog.Default.
func WithLogger(l *slog.Logger) Option { return func(c *config) { c.logger = l } }

// WithApprover sets who decides on calls of confirm tools. Without one they are refused.
func WithApprover(a Approver) Option { return func(c *config) { c.approver = a } }

// WithMiddleware wraps every call, refused ones too. The first is the outermost.
func WithMiddleware(m ...Middleware) Option {
	return func(c *config) { c.middleware = append(c.middleware, m...) }
}

// WithOverride adds an override hook for every tool, after the tool's own.
func WithOverride(h Hook) Option { return func(c *config) { c.overrides = append(c.overrides, h) } }

// WithPrepare adds a prepare hook for every tool, after the tool's own.
func WithPrepare(h Hook) Option { return func(c *config) { c.prepares = append(c.prepares, h) } }

// A Handler makes a call.
type Handler func(ctx context.Context, req Request) (Result, error)

// Middleware wraps a Handler. It sees arguments as they were sent, unchecked.
type Middleware func(next Handler) Handler

type registryKey struct{}

// RegistryFrom gives middleware and a [Layer] the registry or subset that was called, so that
// it can tell a tool's name from one that a model made up. Elsewhere it may be nil.
func RegistryFrom(ctx context.Context) *Registry {
	r, _ := ctx.Value(registryKey{}).(*Registry)
	return r
}
