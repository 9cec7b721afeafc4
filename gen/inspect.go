package gen

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/derive"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/loader"
)

// Inspect is [Load] for a package that its caller has parsed and type-checked,
// as go vet does: the files may include tests and generated output. It looks at
// that one build of the package, and gives no Files.
func Inspect(fset *token.FileSet, files []*ast.File, checked *types.Package) (*Package, error) {
	t := target{path: checked.Path(), name: checked.Name()}
	files = slices.DeleteFunc(slices.Clone(files), func(file *ast.File) bool {
		return strings.HasSuffix(fset.Position(file.Package).Filename, "_test.go") || hasHeader(file)
	})
	// cgo adds files from elsewhere, which have no name of their own.
	for _, file := range files {
		if name := fset.Position(file.Package).Filename; filepath.Ext(name) == ".go" && !strings.HasPrefix(filepath.Base(name), "_cgo") {
			t.dir = filepath.Dir(name)
		}
	}
	if t.dir == "" {
		return &Package{Name: t.name, Path: t.path}, nil
	}
	r := &reader{listing: &listing{host: builds.Build{OS: build.Default.GOOS, Arch: build.Default.GOARCH}}, fset: token.NewFileSet()}
	u, err := r.survey(t)
	if err != nil {
		return nil, err
	}
	p := u.Package
	if p.Diagnostics = u.diags.Sorted(); u.files == nil {
		return p, nil
	}

	// Checked again without the other files, the package is what the generator sees.
	in := loader.Input{Fset: fset, Files: files, Module: u.module}
	config := types.Config{Importer: importsOf{checked}, IgnoreFuncBodies: true, FakeImportC: true, Error: func(err error) {
		if mistake, ok := errors.AsType[types.Error](err); ok {
			in.Errors = append(in.Errors, mistake)
		}
	}}
	in.Types, _ = config.Check(checked.Path(), fset, files, nil) // its errors are in in.Errors
	sources := &sourceFinder{dir: p.Dir, found: map[string]loader.Location{}}
	in.Locate = sources.locate
	p.build(in)
	if sources.err == nil && sources.partial {
		return reload(p)
	}
	return p, sources.err
}

// reload reads a package from the disk, as the generator does. go vet gives only a part of
// the packages that are imported indirectly, which lacks their constants and implementations.
func reload(p *Package) (*Package, error) {
	pkgs, err := Load(context.Background(), Config{Dir: p.Dir})
	if err != nil {
		return nil, err
	}
	pkgs[0].Files = nil
	return pkgs[0], nil
}

// build runs the generator's steps on one build of the package, for their diagnostics.
func (p *Package) build(in loader.Input) {
	in.Func = p.Options.Func
	m, diags := loader.Load(in)
	diags = append(diags, derive.Schemas(m, p.Options.Strict)...)
	for _, set := range m.Sets {
		for _, t := range set.Tools {
			p.Tools = append(p.Tools, toolOf(t, set.Receiver))
		}
	}
	if len(p.Tools) > 0 && !diags.Failed() {
		codeOf(m, p.Options, &diags)
	}
	p.Diagnostics = append(diags, p.Diagnostics...).Sorted()
}

func hasHeader(file *ast.File) bool {
	return slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return group.Pos() < file.Package && slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return c.Text == emit.Header })
	})
}

type importsOf struct{ pkg *types.Package }

func (i importsOf) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	for _, imported := range i.pkg.Imports() {
		if imported.Path() == path || strings.HasSuffix("/"+imported.Path(), "/vendor/"+path) {
			return imported, nil
		}
	}
	return nil, fmt.Errorf("%s does not import %q", i.pkg.Path(), path)
}

// A sourceFinder asks the go command where a package is. The file names in
// export data do not serve: -trimpath and build caches change them.
type sourceFinder struct {
	dir   string
	found map[string]loader.Location
	// partial is set once a package was asked for of which only a part is known.
	partial bool
	err     error
}

func (s *sourceFinder) locate(pkg *types.Package) loader.Location {
	at, known := s.found[pkg.Path()]
	if known {
		return at
	}
	found, err := packages.Load(&packages.Config{Dir: s.dir, Mode: packages.NeedFiles | packages.NeedModule}, "pattern="+pkg.Path())
	switch {
	case err != nil:
		s.err = errors.Join(s.err, err)
	case len(found) != 1 || found[0].Dir == "":
		s.err = errors.Join(s.err, fmt.Errorf("cannot find the source of %s, whose comments the tools need", pkg.Path()))
	case found[0].Module != nil:
		at = loader.Location{Dir: found[0].Dir, Module: found[0].Module.Path}
		s.partial = s.partial || !pkg.Complete()
	}
	s.found[pkg.Path()] = at
	return at
}
