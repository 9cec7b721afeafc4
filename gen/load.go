package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/loader"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// Config says how packages are loaded.
type Config struct {
	Dir string   // where patterns are resolved; the working directory if ""
	Env []string // of the go command; the process's own if nil
	Options
}

// Load reads the packages that the patterns match, "." by default, in one run
// of the go command. Mistakes in a package are among its diagnostics; the error
// is for patterns that cannot be loaded at all.
func Load(ctx context.Context, cfg Config, patterns ...string) ([]*Package, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	roots, err := load(ctx, cfg, patterns, nil)
	if err != nil {
		return nil, err
	}
	// An overlay turns export data off, so it is only for output that the build tag fails to hide.
	if overlay := maskBrokenOutput(roots, cfg.Options); len(overlay) > 0 {
		if roots, err = load(ctx, cfg, patterns, overlay); err != nil {
			return nil, err
		}
	}
	locate := locator(roots)
	pkgs := make([]*Package, len(roots))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, root := range roots {
		workers.Go(func() (err error) {
			pkgs[i], err = newPackage(root, cfg.Options, locate)
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return pkgs, nil
}

func load(ctx context.Context, cfg Config, patterns []string, overlay map[string][]byte) ([]*packages.Package, error) {
	roots, err := packages.Load(&packages.Config{
		Context: ctx, Dir: cfg.Dir, Env: cfg.Env, Overlay: overlay, ParseFile: parseDeclarations,
		Mode:       packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedTypes | packages.NeedSyntax | packages.NeedModule,
		BuildFlags: []string{"-tags=" + strings.Trim(cfg.Tags+","+emit.Tag, ",")},
	}, patterns...)
	if err == nil && len(roots) == 0 {
		err = fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	slices.SortFunc(roots, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	return roots, err
}

// parseDeclarations parses a file less its function bodies, which then cost no
// checking and can refer to what is not generated yet.
func parseDeclarations(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
	if file != nil {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				fn.Body.List = nil
			}
		}
	}
	return file, err
}

// maskBrokenOutput returns an overlay for each generated file that was loaded
// after all: one that is empty, or has merge markers above its build tag.
func maskBrokenOutput(roots []*packages.Package, given Options) map[string][]byte {
	overlay := map[string][]byte{}
	for _, root := range roots {
		if len(root.Errors) == 0 {
			continue
		}
		output := given.or(declaredOptions(root.Fset, root.Syntax, new(model.Diagnostics))).or(defaults).Output
		for _, path := range root.GoFiles {
			if data, err := os.ReadFile(path); err == nil && isOurs(data, filepath.Base(path) == output) {
				overlay[path] = []byte("//go:build ignore\n\npackage ignore\n")
			}
		}
	}
	return overlay
}

// locator finds the source files of the roots' dependencies.
func locator(roots []*packages.Package) func(*types.Package, string) string {
	dirs := map[string]string{}
	for p := range packages.Postorder(roots) {
		if p.Module != nil {
			dirs[p.PkgPath] = p.Dir
		}
	}
	return func(pkg *types.Package, file string) string {
		if dirs[pkg.Path()] == "" || filepath.Ext(file) != ".go" {
			return ""
		}
		return filepath.Join(dirs[pkg.Path()], filepath.Base(file))
	}
}

func newPackage(root *packages.Package, given Options, locate func(*types.Package, string) string) (*Package, error) {
	if root.Dir == "" || len(root.GoFiles)+len(root.IgnoredFiles) == 0 && len(root.Errors) > 0 {
		var errs []error
		for _, e := range root.Errors {
			errs = append(errs, errors.New(e.Msg))
		}
		return nil, cmp.Or(errors.Join(errs...), fmt.Errorf("cannot load %s", root.ID))
	}
	p := &Package{Name: root.Name, Path: root.PkgPath, Dir: root.Dir}
	var diags model.Diagnostics
	p.Options = given.or(declaredOptions(root.Fset, root.Syntax, &diags)).or(defaults)
	// A file that does not parse may hold tools, so nothing is generated without it.
	for _, e := range root.Errors {
		if e.Kind == packages.ParseError {
			diags.Errorf(parsePosition(e.Pos), "%s", e.Msg)
		}
	}
	if p.Diagnostics = diags; !diags.Failed() && len(root.Syntax) > 0 {
		p.build(loader.Input{Fset: root.Fset, Files: root.Syntax, Types: root.Types, Errors: root.TypeErrors, Locate: locate})
	}
	return p, nil
}

var lineAndColumn = regexp.MustCompile(`^(.*?):(\d+)(?::(\d+))?$`)

func parsePosition(text string) token.Position {
	m := lineAndColumn.FindStringSubmatch(text)
	if m == nil {
		return token.Position{Filename: text}
	}
	line, _ := strconv.Atoi(m[2])
	column, _ := strconv.Atoi(m[3])
	return token.Position{Filename: m[1], Line: line, Column: column}
}

// declaredElsewhere adds to names what the package's other files declare: its
// tests, and those for other systems. The generated file must not clash with any.
func declaredElsewhere(dir string, in loader.Input, names map[string]bool) {
	loaded := map[string]bool{}
	for _, file := range in.Files {
		loaded[filepath.Base(in.Fset.Position(file.Package).Filename)] = true
	}
	for path, data := range goFiles(dir, func(name string) bool { return !loaded[name] }) {
		if isOurs(data, false) {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), path, data, 0)
		if file.Name.Name == in.Types.Name() && file.Scope != nil { //nolint:staticcheck // syntax is all that these files have
			for name := range file.Scope.Objects { //nolint:staticcheck // as above
				names[name] = true
			}
		}
	}
}
