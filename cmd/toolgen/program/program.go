// Package program is the main function of what `toolgen serve` and
// `toolgen call` build. It is public only because that code lies in the user's
// module; a program of your own wants package serve.
package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/job"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/reload"
	"github.com/toolgen/toolgen/internal/resultjson"
	"github.com/toolgen/toolgen/internal/runvars"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/serve"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

// A Source gives the tools of a package's functions, or of one receiver.
type Source func(context.Context) ([]runtime.Tool, error)

var sources []Source

// Add is called by each package as it is initialized, since the main package
// may not be allowed to import it by name.
func Add(source Source) { sources = append(sources, source) }

// ConstructorError says which function failed to make a receiver.
func ConstructorError(name string, err error) error { return fmt.Errorf("%s: %w", name, err) }

// Main does the job that the command gave it, and exits.
func Main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "toolgen:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	var j job.Job
	decoder := json.NewDecoder(strings.NewReader(os.Getenv(job.Variable)))
	decoder.UseNumber()
	if err := decoder.Decode(&j); err != nil {
		return fmt.Errorf("this program is for the toolgen command to start: %w", err)
	}
	_ = os.Unsetenv(job.Variable) // it is not for a tool's own children
	// The command gets a terminal's signals too, and says when to stop.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	if j.User != "" || len(j.Vars) > 0 {
		text, _ := json.Marshal(j.Vars) // it cannot fail on what has just been decoded
		vars, err := jsontree.Parse(string(text))
		if err != nil {
			return fmt.Errorf("reading the variables: %w", err)
		}
		ctx = runtime.WithRun(ctx, &runtime.Run{User: j.User, Vars: runvars.From(vars)})
	}
	var listener net.Listener
	if j.HTTP != nil {
		listener, err = listen(ctx, &j)
		if err != nil {
			return err
		}
	}
	reg, err := newRegistry(ctx, &j)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reg.Close()) }()
	served, err := wrap(reg, j.Settings)
	if err != nil {
		return err
	}
	// Outside tools come after the layers, whose names they must not take, and before the fields, which may speak of them.
	if err := connectOutside(ctx, served, j.Outside); err != nil {
		return err
	}
	if err := watchFields(ctx, reg, &j); err != nil {
		return err
	}

	conn, err := new(net.Dialer).DialContext(ctx, "tcp", j.Address)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(conn, j.Secret); err != nil {
		return err
	}
	switch {
	case j.HTTP != nil:
		j.HTTP.Name, j.HTTP.Run = j.Name, runtime.RunFrom(ctx)
		return serve.Serve(untilEOF(reload.WithSession(ctx, j.Reload), conn), listener, served, j.HTTP)
	case j.Call != nil:
		return call(ctx, served, j.Call.Tool, conn)
	}
	return mcpserver.ServeStream(ctx, served, conn, conn, &mcpserver.Options{Name: j.Name})
}

func listen(ctx context.Context, j *job.Job) (net.Listener, error) {
	if !j.Inherits {
		return serve.Listen(ctx, j.HTTP)
	}
	file := os.NewFile(job.InheritedListener, "listener")
	defer file.Close()
	return net.FileListener(file)
}

func newRegistry(ctx context.Context, j *job.Job) (*runtime.Registry, error) {
	options := []runtime.Option{runtime.WithApprover(approver(j))}
	if j.Exact {
		options = append(options, runtime.Exact())
	}
	reg := runtime.NewRegistry(options...)
	for _, source := range sources {
		tools, err := source(ctx)
		if err != nil {
			return nil, err
		}
		if err := reg.RegisterContext(ctx, tools...); err != nil {
			return nil, err
		}
	}
	return reg, nil
}

// wrap returns reg behind tool search and paging, as far as the settings ask for them.
func wrap(reg *runtime.Registry, s job.Settings) (_ *runtime.Registry, err error) {
	if s.Page {
		reg, err = paging.Registry(reg, nil)
	}
	if s.Search && err == nil {
		reg, err = toolsearch.Registry(reg, nil)
	}
	return reg, err
}

func approver(j *job.Job) runtime.Approver {
	if j.Call == nil {
		return serve.Approver
	}
	return func(_ context.Context, a runtime.Approval) (bool, error) {
		if !j.Call.Approved {
			return false, fmt.Errorf("%s is a confirm tool: pass -yes to run it", a.Tool)
		}
		return true, nil
	}
}

// untilEOF returns a context that ends when r does.
func untilEOF(ctx context.Context, r io.Reader) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, r) // an error is an end too
	}()
	return ctx
}

func call(ctx context.Context, reg *runtime.Registry, tool string, conn io.ReadWriter) error {
	var arguments []byte
	if err := json.NewDecoder(conn).Decode(&arguments); err != nil {
		return err
	}
	res, err := reg.Call(untilEOF(ctx, conn), tool, arguments)
	outcome := job.Outcome{Result: resultjson.Whole(res)}
	if err != nil {
		outcome.Failed, outcome.Error = true, err.Error()
	}
	return json.NewEncoder(conn).Encode(&outcome)
}
