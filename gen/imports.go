package gen

import (
	"context"
	"errors"
	"go/ast"
	"go/build"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/loader"
	"github.com/toolgen/toolgen/gen/internal/source"
)

// An importSet has the packages that some files import, and all below them, by path.
type importSet map[string]*packages.Package

// loadImports loads packages for a build. Unless withDeps is set, a package that
// is only imported indirectly has just the types that the others mention.
func (g *generator) loadImports(ctx context.Context, b builds.Build, paths []string, withDeps bool) (importSet, error) {
	paths = filter(paths, isLoadable)
	if len(paths) == 0 {
		return nil, nil
	}
	tags := filter(b.Tags, func(tag string) bool { return tag != "cgo" && !slices.Contains(g.host.build.Tags, tag) })
	runner := g.runner
	if !slices.ContainsFunc(paths, isOutsideGOROOT) {
		// The go command spends a fifth of its time collecting garbage, unless that waits for a limit.
		// The compiler inherits the limit, so it is not for packages that may be huge.
		runner = runner.With("GOGC=off", "GOMEMLIMIT=400MiB")
	}
	config := &packages.Config{
		Context: ctx, Dir: runner.Dir, Env: runner.Env, Fset: g.fset,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedTypes | packages.NeedModule,
		// toolgen's own tag hides generated files, which may be stale.
		BuildFlags: []string{"-tags=" + strings.Join(append(tags, emit.Tag), ",")},
		ParseFile: func(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
			return source.ParseDeclarations(fset, name, src, 0)
		},
	}
	if b.OS != g.host.build.OS || b.Arch != g.host.build.Arch || b.Has("cgo") != g.host.build.Has("cgo") {
		// Another platform's packages are read from source, which is much quicker than compiling them.
		config.Mode |= packages.NeedDeps
		cgo := "CGO_ENABLED=0"
		if b.Has("cgo") {
			cgo = "CGO_ENABLED=1"
		}
		config.Env = runner.With("GOOS="+b.OS, "GOARCH="+b.Arch, cgo).Env
	} else if withDeps {
		// With NeedDeps alone, go/packages would read source and not export data.
		config.Mode |= packages.NeedDeps | packages.NeedExportFile
	}
	roots, err := packages.Load(config, paths...)
	// An overlay turns export data off, so it is only for output that the build tag fails to hide.
	config.Overlay = maskBrokenOutput(roots)
	if len(config.Overlay) > 0 {
		roots, err = packages.Load(config, paths...)
	}
	set := importSet{}
	for p := range packages.Postorder(roots) {
		set[p.PkgPath] = p
	}
	return set, err
}

// isLoadable keeps the go command from taking an import path for a pattern.
func isLoadable(path string) bool {
	return module.CheckImportPath(path) == nil && !strings.Contains(path, "...") &&
		!slices.Contains([]string{"C", "unsafe", "all", "std", "cmd", "tool", "work", "main"}, path)
}

func isOutsideGOROOT(path string) bool {
	_, err := os.Stat(filepath.Join(build.Default.GOROOT, "src", path))
	return err != nil
}

// maskBrokenOutput returns an overlay for each generated file that was loaded
// despite the tag: one that is empty, or has merge markers above its build line.
func maskBrokenOutput(roots []*packages.Package) map[string][]byte {
	overlay := map[string][]byte{}
	for p := range packages.Postorder(roots) {
		if len(p.Errors) == 0 {
			continue
		}
		for _, path := range p.GoFiles {
			data, err := os.ReadFile(path)
			f := source.File{Data: data}
			if err == nil && (f.IsGenerated() || f.IsEmpty()) {
				overlay[path] = []byte("//go:build ignore\n\npackage ignore\n")
			}
		}
	}
	return overlay
}

// Import implements [types.Importer].
func (s importSet) Import(path string) (*types.Package, error) {
	p := s[path]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case path == "C":
		return nil, errors.New("a tool cannot use C's types; convert them to Go's")
	case p == nil:
		return nil, errors.New("not an import path")
	case len(p.Errors) > 0 && (len(p.GoFiles) == 0 || !p.Types.Complete()):
		return nil, errors.New(p.Errors[0].Msg)
	}
	return p.Types, nil
}

// dir returns a package's directory, or "" for the standard library.
func (s importSet) dir(path string) string {
	firstElement, _, _ := strings.Cut(path, "/")
	if p := s[path]; p != nil && (p.Module != nil || strings.Contains(firstElement, ".")) {
		return p.Dir
	}
	return ""
}

// locate implements loader.Input.Locate.
func (s importSet) locate(pkg *types.Package) loader.Location {
	at := loader.Location{Dir: s.dir(pkg.Path())}
	if at.Dir != "" && s[pkg.Path()].Module != nil {
		at.Module = s[pkg.Path()].Module.Path
	}
	return at
}
