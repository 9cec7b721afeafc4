package gen

import (
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/toolgen/toolgen/gen/internal/builds"
)

// Config says how packages are loaded.
type Config struct {
	Dir string   // where patterns are resolved; the working directory if ""
	Env []string // of the go command; the process's own if nil
	Options
}

// Load reads the packages that the patterns match, "." by default, with one
// load of all that they import. Mistakes in a package are among its
// diagnostics; the error is for patterns that cannot be loaded at all.
func Load(ctx context.Context, cfg Config, patterns ...string) ([]*Package, error) {
	dir, err := filepath.Abs(cfg.Dir)
	if err := errors.Join(err, cfg.Validate()); err != nil {
		return nil, err
	}
	if cfg.Dir = dir; len(patterns) == 0 {
		patterns = []string{"."}
	}
	listed, err := cfg.list(ctx, patterns)
	if err != nil {
		return nil, err
	}
	r := &reader{Config: cfg, listing: listed, fset: token.NewFileSet()}
	pkgs, units := make([]*Package, len(r.targets)), make([]*unit, len(r.targets))
	if err := inParallel(len(units), func(i int) (err error) {
		units[i], err = r.survey(r.targets[i])
		return err
	}); err != nil {
		return nil, err
	}
	r.hostImports = map[string][]string{}
	for _, u := range units {
		key := fmt.Sprint(u.host)
		r.hostImports[key] = append(r.hostImports[key], importPaths(u.filesIn(u.host))...)
	}
	for key, paths := range r.hostImports {
		r.hostImports[key] = slices.Compact(slices.Sorted(slices.Values(paths)))
	}
	if err := inParallel(len(units), func(i int) error {
		pkgs[i] = units[i].Package
		return r.generate(ctx, units[i])
	}); err != nil {
		return nil, err
	}
	return pkgs, nil
}

func inParallel(n int, job func(i int) error) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		workers.Go(func() error { return job(i) })
	}
	return workers.Wait()
}

// A reader has what the packages of one [Load] share.
type reader struct {
	Config
	*listing
	fset *token.FileSet

	// hostImports has all that the packages import, by the host's build under their tags.
	hostImports map[string][]string

	importSets   memo[*importSet]
	dependencies memo[[]*file]
	lines        memo[[]generateLine]
}

// A memo makes each value once.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, build func() (T, error)) (T, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(build))
	return once.(func() (T, error))()
}

func (r *reader) imports(ctx context.Context, b builds.Build, paths []string) (*importSet, error) {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	return r.importSets.get(fmt.Sprint(b, paths), func() (*importSet, error) { return r.loadImports(ctx, r.fset, b, r.host, paths) })
}

// dependency returns the files of an imported package, if any is constrained.
func (r *reader) dependency(dir string) ([]*file, error) {
	return r.dependencies.get(dir, func() ([]*file, error) {
		files, err := readFiles(dir)
		files = slices.DeleteFunc(files, func(f *file) bool { return f.isTest() || isOurs(f.data, true) })
		fset := token.NewFileSet()
		if !slices.ContainsFunc(files, func(f *file) bool { return f.parsed(fset, parser.ImportsOnly).constraint != nil }) {
			return nil, err
		}
		for i, f := range files {
			files[i] = f.parsed(fset, 0)
		}
		return slices.DeleteFunc(files, func(f *file) bool { return !f.isBuilt() }), err
	})
}

func splitTags(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}
