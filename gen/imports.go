package gen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/loader"
)

// An importSet has the types of some packages, and of all below them, in one build.
type importSet struct {
	fset *token.FileSet
	all  map[string]*packages.Package
	// lock is held for reading while the types are in use, as complete adds to them.
	lock sync.RWMutex
}

// loadImports loads packages for a build. The host's export data is likely to be
// cached; for any other platform, reading source is much quicker than compiling.
func (cfg Config) loadImports(ctx context.Context, fset *token.FileSet, b, host builds.Build, paths []string) (*importSet, error) {
	s := &importSet{fset: fset, all: map[string]*packages.Package{}}
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isLoadable(path) })
	if len(paths) == 0 {
		return s, nil
	}
	tags := slices.DeleteFunc(slices.Clone(b.Tags), func(tag string) bool { return tag == "cgo" || slices.Contains(host.Tags, tag) })
	config := &packages.Config{
		Context: ctx, Dir: cfg.Dir, Env: cfg.environ(), Fset: fset,
		Mode:       packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedTypes | packages.NeedModule,
		BuildFlags: []string{"-tags=" + strings.Join(append(tags, emit.Tag), ",")},
		ParseFile: func(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
			return parseDeclarations(fset, name, src, 0)
		},
	}
	if b.OS == host.OS && b.Arch == host.Arch && b.Has("cgo") == host.Has("cgo") {
		if all := cfg.compiled(ctx, config.BuildFlags, paths); all != nil {
			if s.all = all; s.complete(paths) == nil {
				return s, nil
			}
			clear(s.all) // go/packages tells which package it is
		}
		config.Mode |= packages.NeedExportFile
	} else {
		config.Mode |= packages.NeedDeps
		config.Env = append(config.Env, "GOOS="+b.OS, "GOARCH="+b.Arch, "CGO_ENABLED="+map[bool]string{false: "0", true: "1"}[b.Has("cgo")])
	}
	roots, err := packages.Load(config, paths...)
	// An overlay turns export data off, so it is only for output that the build tag fails to hide.
	if config.Overlay = maskBrokenOutput(roots); len(config.Overlay) > 0 {
		roots, err = packages.Load(config, paths...)
	}
	for p := range packages.Postorder(roots) {
		s.all[p.PkgPath] = p
	}
	return s, err
}

// compiled returns the packages and all below them, with no types read yet, or nil
// if any does not compile. It runs the go command once, where go/packages takes three runs.
func (cfg Config) compiled(ctx context.Context, flags, paths []string) map[string]*packages.Package {
	list := []string{"list", "-deps", "-export", "-buildvcs=false", "-pgo=off", "-json=ImportPath,Name,Dir,Export,Module"}
	out, err := cfg.goCommand(ctx, slices.Concat(list, flags, []string{"--"}, paths)...)
	if err != nil {
		return nil
	}
	all := map[string]*packages.Package{}
	for listed := json.NewDecoder(strings.NewReader(out)); listed.More(); {
		var p struct {
			ImportPath, Name, Dir, Export string
			Module                        *packages.Module
		}
		if listed.Decode(&p) != nil {
			return nil
		}
		if p.ImportPath != "unsafe" {
			all[p.ImportPath] = &packages.Package{PkgPath: p.ImportPath, Dir: p.Dir, ExportFile: p.Export, Module: p.Module, Types: types.NewPackage(p.ImportPath, p.Name)}
		}
	}
	return all
}

// isLoadable keeps the go command from taking an import path for a pattern.
func isLoadable(path string) bool {
	return module.CheckImportPath(path) == nil && !strings.Contains(path, "...") &&
		!slices.Contains([]string{"C", "unsafe", "all", "std", "cmd", "tool", "work", "main"}, path)
}

// maskBrokenOutput returns an overlay for each generated file that was loaded
// after all: one that is empty, or has merge markers above its build tag.
func maskBrokenOutput(roots []*packages.Package) map[string][]byte {
	overlay := map[string][]byte{}
	for p := range packages.Postorder(roots) {
		if len(p.Errors) == 0 {
			continue
		}
		for _, path := range p.GoFiles {
			if data, err := os.ReadFile(path); err == nil && isOurs(data, true) {
				overlay[path] = []byte("//go:build ignore\n\npackage ignore\n")
			}
		}
	}
	return overlay
}

func (s *importSet) has(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool { return isLoadable(path) && s.all[path] == nil })
}

// Import implements [types.Importer].
func (s *importSet) Import(path string) (*types.Package, error) {
	switch p := s.all[path]; {
	case path == "unsafe":
		return types.Unsafe, nil
	case path == "C":
		return nil, errors.New("a tool cannot use C's types; convert them to Go's")
	case p == nil:
		return nil, errors.New("not an import path")
	case len(p.Errors) > 0 && (len(p.GoFiles) == 0 || !p.Types.Complete()):
		return nil, errors.New(p.Errors[0].Msg)
	default:
		return p.Types, nil
	}
}

// isPartial reports whether a package has only what other packages' export data
// mentions, which leaves out an enum's constants and a union's variants.
func (s *importSet) isPartial(path string) bool {
	p := s.all[path]
	return p != nil && p.ExportFile != "" && len(p.Errors) == 0 && !p.Types.Complete()
}

// complete reads the export data of partial packages.
func (s *importSet) complete(paths []string) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	view := map[string]*types.Package{}
	for path, p := range s.all {
		view[path] = p.Types
	}
	for _, path := range paths {
		if s.isPartial(path) {
			if err := s.readExportData(s.all[path], view); err != nil {
				return fmt.Errorf("cannot read the types of %s: %w", path, err)
			}
		}
	}
	return nil
}

func (s *importSet) readExportData(p *packages.Package, view map[string]*types.Package) error {
	f, err := os.Open(p.ExportFile)
	if err != nil {
		return err
	}
	defer f.Close()
	r, err := gcexportdata.NewReader(f) //nolint:staticcheck // Go 1.26 and 1.27 write archives, and go/packages reads them so too
	if err == nil {
		_, err = gcexportdata.Read(r, s.fset, view, p.PkgPath)
	}
	return err
}

// dir returns a package's directory, or "" for the standard library.
func (s *importSet) dir(path string) string {
	if p := s.all[path]; p != nil && (p.Module != nil || strings.Contains(strings.Split(path, "/")[0], ".")) {
		return p.Dir
	}
	return ""
}

// locate implements loader.Input.Locate.
func (s *importSet) locate(pkg *types.Package) loader.Location {
	at := loader.Location{Dir: s.dir(pkg.Path())}
	if p := s.all[pkg.Path()]; at.Dir != "" && p.Module != nil {
		at.Module = p.Module.Path
	}
	return at
}

// rebuildHint is set if the go command is of a later release than this program can read.
func rebuildHint(host builds.Build, builtWith string) string {
	for _, tag := range slices.Backward(host.Tags) {
		if version.IsValid(builtWith) && version.Compare(tag, version.Lang(builtWith)) > 0 {
			return fmt.Sprintf("this toolgen was built with %s, and the go command is %s; if the source is right, run it as go tool toolgen, which builds it anew", builtWith, tag)
		}
	}
	return ""
}
