package program

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpclient"
)

const (
	// startWait is how long serving waits for each outside server. One that is slower joins later.
	startWait = 10 * time.Second
	// exitWait is how long a command has to exit once its input has ended, and again once it is told to.
	exitWait = time.Second
)

// connectOutside mixes in the tools of other servers, until reg is closed. It takes
// them in order, so that of two tools with one name the same one always keeps it.
func connectOutside(ctx context.Context, reg *runtime.Registry, servers []string) error {
	for i, server := range servers {
		// A server is named by its place, since a command or a URL may hold a key.
		place := fmt.Sprintf("-mcp number %d", i+1)
		transport, err := transportTo(server)
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		limited, cancel := context.WithTimeout(ctx, startWait)
		conn, err := mcpclient.Connect(limited, reg, transport, &mcpclient.Options{KeepTrying: true, Logger: reg.Logger().With("mcp", i+1)})
		isSlow := limited.Err() != nil
		cancel()
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		if exit, ok := errors.AsType[*exec.ExitError](conn.Err()); ok && isNotRunnable(exit.ExitCode()) {
			return fmt.Errorf("%s: the shell cannot run its command; a URL starts with http:// or https://", place)
		}
		if isSlow {
			fmt.Fprintf(os.Stderr, "toolgen: %s has not answered yet; its tools will join when it does\n", place)
		}
	}
	return nil
}

// isNotRunnable reports whether a shell's exit code says that it found no such program.
func isNotRunnable(code int) bool { return code == 126 || code == 127 }

func transportTo(server string) (mcp.Transport, error) {
	if !strings.HasPrefix(server, "http://") && !strings.HasPrefix(server, "https://") {
		return shellTransport(server), nil
	}
	address, err := url.Parse(server)
	if err != nil || address.Host == "" {
		return nil, errors.New("its URL cannot be read")
	}
	if strings.HasSuffix(address.Path, "/sse") { // where servers have the transport that came before streamable HTTP
		return &mcp.SSEClientTransport{Endpoint: server}, nil
	}
	return &mcp.StreamableClientTransport{Endpoint: server}, nil
}

// A shellTransport runs a command line for each connection.
type shellTransport string

func (line shellTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	cmd, endAll, err := shellCommand(string(line))
	if err != nil {
		return nil, err
	}
	cmd.Stderr = os.Stderr
	conn, err := (&mcp.CommandTransport{Command: cmd, TerminateDuration: exitWait}).Connect(ctx)
	if err != nil {
		endAll()
		return nil, err
	}
	return &shellConn{conn, sync.OnceFunc(endAll)}, nil
}

type shellConn struct {
	mcp.Connection
	endAll func()
}

func (c *shellConn) Close() error {
	defer c.endAll()
	return c.Connection.Close()
}
