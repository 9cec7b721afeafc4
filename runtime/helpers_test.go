package runtime_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a registry with its log, and the checks that tests make of it.
type rig struct {
	*runtime.Registry
	t   testing.TB
	ctx context.Context
	log *logBuffer
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func newRig(t testing.TB, options ...runtime.Option) rig {
	log := &logBuffer{}
	return rig{runtime.NewRegistry(append(options, runtime.WithLogger(slog.New(slog.NewTextHandler(log, nil))))...), t, t.Context(), log}
}

func (r rig) with(tools ...runtime.Tool) rig {
	r.t.Helper()
	must(r.t, r.Register(tools...))
	return r
}

func (r rig) in(ctx context.Context) rig {
	r.ctx = ctx
	return r
}

func (r rig) as(run *runtime.Run) rig { return r.in(runtime.WithRun(r.ctx, run)) }

func (r rig) call(name, args string) (runtime.Result, error) {
	return r.Call(r.ctx, name, []byte(args))
}

func (r rig) gives(name, args, want string) runtime.Result {
	r.t.Helper()
	res, err := r.call(name, args)
	if err != nil || string(res.JSON) != want {
		r.t.Errorf("%s %s gave %s, %v; want %s", name, args, res.JSON, err, want)
	}
	return res
}

func (r rig) fails(name, args string, want runtime.Failure) error {
	r.t.Helper()
	res, err := r.call(name, args)
	if got := runtime.FailureOf(err); got != want {
		r.t.Errorf("%s %s gave %s, %q (%v); want %q", name, args, res.JSON, got, err, want)
	}
	return err
}

func (r rig) refuses(name, args string, paths ...string) error {
	r.t.Helper()
	err := r.fails(name, args, runtime.FailedArguments)
	if bad, ok := errors.AsType[*runtime.ArgumentError](err); ok {
		var got []string
		for _, p := range bad.Problems {
			got = append(got, p.Path)
		}
		if !slices.Equal(got, paths) {
			r.t.Errorf("%s %s: problems at %q, want %q\n%v", name, args, got, paths, err)
		}
	}
	return err
}

// shows checks the part of a listed definition at a JSON pointer; "" stands for an absent one.
func (r rig) shows(name, pointer, want string) {
	r.t.Helper()
	def, err := r.Definition(r.ctx, name)
	must(r.t, err)
	text, err := json.Marshal(def)
	must(r.t, err)
	tree, err := jsontree.Parse(string(text))
	must(r.t, err)
	if got := tree.At(pointer).String(); got != want {
		r.t.Errorf("%s %s is %s, want %s\n%s", name, pointer, got, want, r.log)
	}
}

func (r rig) lists(want ...string) {
	r.t.Helper()
	defs, err := r.Definitions(r.ctx)
	must(r.t, err)
	var got []string
	for _, def := range defs {
		got = append(got, def.Name)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("listed %q, want %q", got, want)
	}
}

func (r rig) hides(name string) {
	r.t.Helper()
	if _, err := r.Definition(r.ctx, name); !errors.Is(err, runtime.ErrUnknownTool) {
		r.t.Errorf("%s is listed (%v)", name, err)
	}
	_ = r.fails(name, `{}`, runtime.FailedUnknownTool)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// says checks that an error or a log holds each part.
func says(t testing.TB, got any, parts ...string) {
	t.Helper()
	var text string
	switch got := got.(type) {
	case error:
		text = got.Error()
	case *logBuffer:
		text = got.String()
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %q", part, text)
		}
	}
}

// echo returns a tool whose result is the arguments that reached it.
func echo(name, schema string) runtime.Tool {
	return runtime.NewTool(name, "Echoes.", json.RawMessage(schema), func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
}

// doing returns a tool that takes any arguments.
func doing(name string, fn func(context.Context) (any, error)) runtime.Tool {
	return runtime.NewTool(name, "Does.", json.RawMessage(`{}`), func(ctx context.Context, _ json.RawMessage) (any, error) { return fn(ctx) })
}

// counting returns a tool whose result is the number of times that it has run.
func counting(name string, mode runtime.Idempotence) runtime.Tool {
	var runs atomic.Int64
	tool := doing(name, func(context.Context) (any, error) { return runs.Add(1), nil })
	tool.Idempotent = mode
	return tool
}

func edit(fn func(*runtime.Spec)) runtime.Hook {
	return func(_ context.Context, s *runtime.Spec) error {
		fn(s)
		return nil
	}
}

// generated returns a tool of a new fixture.App.
func generated(t testing.TB, name string) runtime.Tool {
	tools := new(fixture.App).Tools()
	i := slices.IndexFunc(tools, func(tool runtime.Tool) bool { return tool.Name == name })
	if i < 0 {
		t.Fatal("the fixture has no tool", name)
	}
	return tools[i]
}
