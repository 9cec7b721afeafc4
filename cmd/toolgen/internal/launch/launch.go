// Package launch builds a user's tools into a program and runs it, without
// writing in the user's tree. Its messages, and all that the tools print, go to standard error.
package launch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"sync"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/job"
	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/runtime/serve"
)

// maxLine is longer than any message that a program takes.
const maxLine = 64 << 20

// Config says which tools to run, and how.
type Config struct {
	Patterns []string
	Tags     string
	// Load reads the packages, anew for each build, and reports their mistakes.
	Load func(context.Context, gen.Options, []string) ([]*gen.Package, error)
	// Constructors name functions that make receivers, besides those found by name.
	Constructors []string
	job.Settings
}

func logf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "toolgen: "+format+"\n", args...)
}

// Call runs one tool and returns its result.
func Call(ctx context.Context, c *Config, call job.Call, arguments []byte) ([]byte, error) {
	b, err := newBuilder(c, call.Tool)
	if err != nil {
		return nil, err
	}
	defer b.close()
	built, err := b.build(ctx)
	if err != nil {
		return nil, err
	}
	p, err := start(ctx, built.path, job.Job{Settings: c.Settings, Call: &call}, nil)
	if err != nil {
		return nil, err
	}
	defer p.conn.Close()
	defer context.AfterFunc(ctx, p.stop)()

	var outcome job.Outcome
	err = json.NewEncoder(p.conn).Encode(arguments)
	if err == nil {
		err = json.NewDecoder(p.conn).Decode(&outcome)
	}
	p.stop()
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s ended its program without a result (%v)", call.Tool, p.cmd.ProcessState)
	case outcome.Failed:
		return nil, errors.New(outcome.Error)
	}
	return bytes.TrimSpace(outcome.Result), nil
}

// Serve serves the tools over HTTP until ctx ends, and reloads them when their source changes.
func Serve(ctx context.Context, c *Config, o serve.Options) error {
	listener, err := serve.Listen(ctx, &o)
	if err != nil {
		return err
	}
	o.Addr = listener.Addr().String()
	if o.Token == "" {
		o.Key = cmp.Or(o.Key, rand.Text()) // the same for every build, so that an open page goes on working
	}
	// Each program inherits the socket. On Windows it cannot, and listens by itself.
	var socket *os.File
	if runtime.GOOS != "windows" {
		socket, err = listener.(*net.TCPListener).File()
	}
	defer socket.Close() // harmless if it is nil
	if err := errors.Join(err, listener.Close()); err != nil {
		return err
	}
	announceOnce := sync.OnceFunc(func() { announce(listener.Addr().(*net.TCPAddr), &o) })
	s := supervisor{job: job.Job{Settings: c.Settings, HTTP: &o}, socket: socket, detach: (*process).stop}
	s.attach = func(*process) { announceOnce() }
	return s.run(ctx, keepingMistakes(*c))
}

func announce(addr *net.TCPAddr, o *serve.Options) {
	url, elsewhere := "http://"+addr.String(), ""
	if addr.IP.IsUnspecified() {
		url, elsewhere = fmt.Sprintf("http://localhost:%d", addr.Port), " and on every other address"
	}
	page := url + "/"
	if o.Token == "" {
		page += o.Key + "/"
	}
	logf("serving at %s%s (MCP at /mcp, REST at /tools); the playground is at %s", url, elsewhere, page)
}

// ServeStdio serves the tools to one MCP client until in or ctx ends, and
// reloads them when their source changes.
func ServeStdio(ctx context.Context, c *Config, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := newRelay(out)
	go func() {
		defer cancel()
		eachLine(in, maxLine, r.fromClient)
	}()
	s := supervisor{
		job:    job.Job{Settings: c.Settings},
		attach: func(p *process) { r.attach(p.conn) },
		detach: func(p *process) { r.detach(p.stop) },
	}
	return s.run(ctx, c)
}
