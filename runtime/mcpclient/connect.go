package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
)

// Options configure [Connect]. Each may be left out.
type Options struct {
	// Name is what the server is called in errors and logs, and before the name of a tool that
	// the registry already has. The default is what the server calls itself.
	Name string
	// Prefix goes before the name of each tool.
	Prefix string
	// Keep chooses the tools that join, by the names that the server has for them.
	Keep func(name string) bool
	// Edit may change a tool before it joins, as by adding Confirm, a hook or a timeout. name is the server's
	// for it. Edit runs again when the server changes the tool, and never for two tools at once.
	Edit func(name string, tool *runtime.Tool)
	// KeepTrying makes Connect succeed although the server is down, or has not
	// answered when the context ends. Its tools join when it does.
	KeepTrying bool
	// Logger is the registry's unless it is set.
	Logger *slog.Logger
	// Client has further options for the SDK's client, such as a handler for the
	// server's questions. Its handlers for progress and for changes to the tools are not used.
	Client *mcp.ClientOptions
}

// A Connection keeps one server's tools in a registry.
type Connection struct {
	transport mcp.Transport
	options   Options
	logger    *slog.Logger
	mirror    *mirror

	ctx     context.Context // ends when the connection is closed
	running sync.WaitGroup
	state   atomic.Pointer[state]
	// stale asks for the list to be read again, and wanted for a server that is down to be tried now.
	stale, wanted chan struct{}
}

// A state is the outcome of the latest attempt to reach the server.
type state struct {
	link   *link // nil while the server is down
	server string
	err    error
	// replaced is closed when there is a later state.
	replaced chan struct{}
}

// Connect opens a session with a server and registers its tools. It then follows the server's changes to them,
// and opens another session whenever one is lost, until the connection or the registry is closed.
// ctx bounds only the wait for the first session. options may be nil.
//
// For each later session, a [*mcp.CommandTransport] starts its command again, and any other transport connects again.
func Connect(ctx context.Context, reg *runtime.Registry, transport mcp.Transport, options *Options) (*Connection, error) {
	options = cmp.Or(options, &Options{})
	if options.Prefix != "" && (!schema.ValidToolName(options.Prefix) || len(options.Prefix) > maxName/2) {
		return nil, fmt.Errorf("the prefix %q must have at most %d letters, digits, _ and -, and start with a letter or _",
			options.Prefix, maxName/2)
	}
	lifetime, stop := context.WithCancel(context.WithoutCancel(ctx))
	c := &Connection{
		transport: transport, options: *options, logger: cmp.Or(options.Logger, reg.Logger()),
		ctx: lifetime, stale: make(chan struct{}, 1), wanted: make(chan struct{}, 1),
	}
	starting := &state{server: cmp.Or(options.Name, "outside"), replaced: make(chan struct{})}
	c.state.Store(starting)

	c.running.Add(1) // before the registry can close the group
	group, err := reg.NewGroup(func() error {
		stop()
		c.running.Wait()
		return nil
	})
	if err != nil {
		stop()
		return nil, err
	}
	c.mirror = newMirror(group, &c.options, c.call)
	first := make(chan error, 1)
	go func() {
		defer c.running.Done()
		c.supervise(first)
	}()

	select {
	case err = <-first:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil && !options.KeepTrying {
		return nil, errors.Join(fmt.Errorf("connecting to an MCP server: %w", err), c.Close())
	}
	return c, nil
}

// Close removes the server's tools, ends the session, and waits for a command to exit.
func (c *Connection) Close() error { return c.mirror.group.Close() }

// Err returns why the server is down, or nil while there is a session.
func (c *Connection) Err() error {
	s := c.state.Load()
	if s.link != nil {
		return nil
	}
	return errors.Join(ErrUnavailable, s.err)
}

// maxWait is how long a call waits for a server that is down to be tried again.
const maxWait = 2 * time.Second

// call is a [callFunc].
func (c *Connection) call(ctx context.Context, name string, args json.RawMessage) (any, error) {
	var lost *link
	for {
		l, err := c.await(ctx, lost)
		if err != nil {
			return nil, err
		}
		result, err := l.call(ctx, name, args)
		failed, _ := errors.AsType[*callError](err)
		if errors.Is(err, ErrUnavailable) || errors.Is(err, errRejected) {
			c.refreshSoon() // which shows whether the session still works
		}
		if failed != nil && failed.connectionFailed {
			c.awaitLoss(ctx, l)
		}
		if failed == nil || !failed.sessionLost || lost != nil {
			return result, err
		}
		lost = l
	}
}

// await returns a link other than lost. If there is none, it waits a little for one more attempt.
func (c *Connection) await(ctx context.Context, lost *link) (*link, error) {
	s := c.state.Load()
	if s.link != nil && s.link != lost {
		return s.link, nil
	}
	timeout := time.NewTimer(maxWait)
	defer timeout.Stop()
	for canRedial(c.transport) {
		signal(c.wanted)
		select {
		case <-s.replaced:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-c.ctx.Done():
			return nil, unreachable(s.server, mcp.ErrConnectionClosed)
		case <-timeout.C:
			return nil, unreachable(s.server, cmp.Or(s.err, mcp.ErrSessionMissing))
		}
		wasDown := s.link == nil
		s = c.state.Load()
		if s.link != nil {
			return s.link, nil
		}
		if wasDown {
			break
		}
	}
	return nil, unreachable(s.server, cmp.Or(s.err, mcp.ErrSessionMissing))
}

// awaitLoss waits a little for l to be given up. The caller's next call, and
// [Connection.Err], then know that the server is down. If the session still works, l stays.
func (c *Connection) awaitLoss(ctx context.Context, l *link) {
	s := c.state.Load()
	if s.link != l {
		return
	}
	select {
	case <-s.replaced:
	case <-ctx.Done():
	case <-time.After(maxWait):
	}
}

func (c *Connection) refreshSoon() { signal(c.stale) }

// signal fills a channel of one place, unless it is full.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
