package gen

import (
	"context"
	"fmt"
	"go/token"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/toolgen/toolgen/gen/internal/source"
	"github.com/toolgen/toolgen/internal/subprocess"
)

// Config says how packages are loaded.
type Config struct {
	Dir string   // where patterns are resolved; the working directory if ""
	Env []string // of the go command; the process's own if nil
	Options
	// IgnoreStrict leaves out the -strict of go:generate lines, for a caller that only reads or runs the tools.
	IgnoreStrict bool
}

func (cfg Config) runner() (subprocess.Runner, error) {
	dir, err := filepath.Abs(cfg.Dir)
	return subprocess.Runner{Dir: dir, Env: cfg.Env}, err
}

// A generator holds what the packages of one [Load] share.
type generator struct {
	options      Options
	ignoreStrict bool
	runner       subprocess.Runner
	fset         *token.FileSet

	host host
	// hostImports has all that the packages import, so that it takes one load. Its
	// key is the host's build under a package's tags.
	hostImports map[string][]string
	// likelyNeedsDeps is set if a file with tools imports more than the standard
	// library. Their types then tend to come from indirect imports too.
	likelyNeedsDeps bool

	importSets    memo[importSet]             // by the arguments of loadImports
	importedFiles memo[[]*source.File]        // by directory
	linesAbove    memo[[]source.GenerateLine] // by directory
	lineTargets   memo[[]target]              // by the position of a go:generate line
}

// Load reads the packages that the patterns match, "." by default. Mistakes in a
// package are among its diagnostics; the error is for patterns that cannot be
// loaded at all.
func Load(ctx context.Context, cfg Config, patterns ...string) ([]*Package, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	runner, err := cfg.runner()
	if err != nil {
		return nil, err
	}
	return withHost(ctx, runner, func(ctx context.Context, h host) ([]*Package, error) {
		g := &generator{
			options: cfg.Options, ignoreStrict: cfg.IgnoreStrict,
			runner: runner, fset: token.NewFileSet(), host: h, hostImports: map[string][]string{},
		}
		return g.load(ctx, patterns)
	})
}

func (g *generator) load(ctx context.Context, patterns []string) ([]*Package, error) {
	targets, err := resolve(ctx, g.runner, patterns)
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	states, err := inParallel(targets, func(t target) (*packageState, error) { return g.read(ctx, t) })
	if err != nil {
		return nil, err
	}
	for _, p := range states {
		key := p.host.String()
		g.hostImports[key] = sortedSet(g.hostImports[key], source.Imports(p.filesIn(p.host)))
		toolImports := source.Imports(filter(p.files, (*source.File).HasDirective))
		g.likelyNeedsDeps = g.likelyNeedsDeps || slices.ContainsFunc(toolImports, isOutsideGOROOT)
	}
	return inParallel(states, func(p *packageState) (*Package, error) { return p.Package, g.generate(ctx, p) })
}

// inParallel returns the result of f for each item, in the items' order.
func inParallel[In, Out any](items []In, f func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		workers.Go(func() (err error) {
			results[i], err = f(item)
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return results, nil
}

// A memo computes the value for each key once. It is safe for concurrent use.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (T, error))()
}
