package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"reflect"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// answerTimeout is how long a server may take to start, and to give its list. Its first start may download it.
	answerTimeout = time.Minute
	// discoverTimeout ends the wait for an older server that ignores a request which it does not know.
	discoverTimeout = 10 * time.Second
	// lastHandshakeVersion is the newest version of MCP whose sessions start with "initialize".
	lastHandshakeVersion = "2025-11-25"
)

// A link is a session that a [Connection] has opened.
type link struct {
	session
	// abort closes it without waiting for its calls.
	abort context.CancelFunc
	// ended is closed once the session and any process have ended, and then cause is set.
	ended chan struct{}
	cause error
	// deaf is closed if the server no longer announces its changes on this session.
	deaf chan struct{}
}

// dial opens a session.
func (c *Connection) dial() (*link, error) {
	l, err := c.dialVersion("")
	// Some older servers exit on the first request of the newest protocol.
	hungUp := errors.Is(err, mcp.ErrConnectionClosed) || errors.Is(err, io.EOF)
	if hungUp && c.ctx.Err() == nil && canRedial(c.transport) {
		return c.dialVersion(lastHandshakeVersion)
	}
	return l, err
}

func (c *Connection) dialVersion(version string) (*link, error) {
	// Some transports end the session with this context, so it cannot have a deadline.
	ctx, abort := context.WithCancel(c.ctx)
	timer := time.AfterFunc(answerTimeout, abort)
	l := &link{abort: abort, ended: make(chan struct{}), deaf: make(chan struct{})}
	l.progress = &progressRouter{}
	transport := &linkTransport{
		Transport: c.nextTransport(),
		tap:       &tap{progress: l.progress, subscribed: c.refreshSoon, unsubscribed: sync.OnceFunc(func() { close(l.deaf) })},
	}
	sdk, err := c.newClient(transport).Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if !timer.Stop() {
		err = fmt.Errorf("it did not answer within %v", answerTimeout)
	}
	if err != nil {
		abort()
		return nil, errors.Join(err, transport.close())
	}
	l.sdk, l.server = sdk, cmp.Or(c.options.Name, serverName(sdk))
	l.logger = c.logger.With("server", l.server)
	c.running.Go(func() {
		l.cause = cmp.Or(sdk.Wait(), mcp.ErrConnectionClosed)
		_ = sdk.Close() // it has ended, and this stops its goroutines
		abort()
		close(l.ended)
	})
	return l, nil
}

func (c *Connection) newClient(transport *linkTransport) *mcp.Client {
	options := *cmp.Or(c.options.Client, &mcp.ClientOptions{})
	options.Capabilities = cmp.Or(options.Capabilities, &mcp.ClientCapabilities{}) // or the SDK would offer an empty list of roots
	options.ToolListChangedHandler = func(context.Context, *mcp.ToolListChangedRequest) { c.refreshSoon() }
	options.ProgressNotificationHandler = func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
		if transport.untapped && req.Params != nil {
			transport.tap.progress.deliver(req.Params)
		}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "toolgen", Version: "1"}, &options)
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "server/discover" {
				limited, cancel := context.WithTimeout(ctx, discoverTimeout)
				defer cancel()
				ctx = limited
			}
			result, err := next(ctx, method, req)
			if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
				list.TTLMs = 0 // the list is asked for only when it is in doubt, so the SDK must not keep it
			}
			return result, err
		}
	})
	return client
}

// nextTransport returns the transport for another session. A command runs only once, so later sessions get a copy.
func (c *Connection) nextTransport() mcp.Transport {
	command, ok := c.transport.(*mcp.CommandTransport)
	if !ok || command.Command.Stdout == nil { // the SDK sets that when it starts the command
		return c.transport
	}
	first, next := command.Command, *command
	next.Command = &exec.Cmd{
		Path: first.Path, Args: first.Args, Env: first.Env, Dir: first.Dir, Err: first.Err,
		Stderr: first.Stderr, ExtraFiles: first.ExtraFiles, SysProcAttr: first.SysProcAttr, WaitDelay: first.WaitDelay,
	}
	return &next
}

// canRedial is false for the SDK's transports that are made of streams which are already open.
func canRedial(transport mcp.Transport) bool {
	switch transport.(type) {
	case *mcp.InMemoryTransport, *mcp.IOTransport, *mcp.StdioTransport:
		return false
	}
	return true
}

// A linkTransport taps the connection of another, and closes it when the context ends.
type linkTransport struct {
	mcp.Transport
	tap      *tap
	conn     mcp.Connection
	untapped bool
}

func (t *linkTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	transport := t.Transport
	streamable, isHTTP := transport.(*mcp.StreamableClientTransport)
	if isHTTP {
		transport = tapHTTP(streamable, t.tap)
	}
	conn, err := transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	t.conn = conn
	context.AfterFunc(ctx, func() { _ = conn.Close() }) // the session's Wait gives the error
	if reflect.TypeOf(conn) == streamableConnType() {
		t.untapped = !isHTTP // the application's own transport has made it
		return conn, nil
	}
	return &tappedConn{Connection: conn, tap: t.tap}, nil
}

// close waits for any process, and says how it ended.
func (t *linkTransport) close() error {
	if t.conn == nil {
		return nil
	}
	return t.conn.Close()
}

var streamableConnType = sync.OnceValue(func() reflect.Type {
	conn, _ := new(mcp.StreamableClientTransport).Connect(context.Background()) // it sends nothing, and cannot fail
	return reflect.TypeOf(conn)
})
