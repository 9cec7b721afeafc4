package launch

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/cmd/toolgen/program"
	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/runtime"
)

// Importing what the program imports also gets it into the go.sum and the vendor
// directory of a module that has toolgen as a tool.
var (
	programPath = reflect.TypeFor[program.Source]().PkgPath()
	runtimePath = reflect.TypeFor[runtime.Tool]().PkgPath()
)

const (
	// virtual starts the name of each file and directory that only the overlay has.
	virtual = "toolgen_launch"
	// formerMain is what a package main is called, so that it can be imported and its main does not run.
	formerMain = "toolgen_main"
)

// An assembly is a program being laid over the user's tree.
type assembly struct {
	*builder
	files   overlay
	imports []string
	debug   map[string]string // the //go:debug lines of main packages, by setting
	unused  map[string]bool   // of Config.Constructors
	skipped []error
}

// assemble returns an overlay with a main package, and that package's import path.
func (b *builder) assemble(ctx context.Context, packages []*gen.Package, tags string) (files overlay, main string, err error) {
	a := &assembly{builder: b, files: overlay{}, debug: map[string]string{}, unused: map[string]bool{}}
	for _, name := range b.Constructors {
		a.unused[name] = true
	}
	listed, err := goList(ctx, tags, append([]string{"--"}, b.Patterns...)...)
	if err != nil {
		return nil, "", err
	}
	var home *listedModule
	for _, p := range packages {
		changes, err := p.Changes()
		if err != nil {
			return nil, "", err
		}
		for _, change := range changes {
			a.files[change.Path] = change.New
		}
		if len(p.Tools) == 0 {
			continue
		}
		i := slices.IndexFunc(listed, func(l listedPackage) bool { return l.ImportPath == p.Path })
		if i < 0 || !listed[i].Module.editable() {
			return nil, "", fmt.Errorf("the tools in %s cannot be run: name the directory of a package in your own module", p.Dir)
		}
		if err := a.add(p, &listed[i]); err != nil {
			return nil, "", err
		}
		if home == nil || !home.Main {
			home = listed[i].Module
		}
	}
	for name := range a.unused {
		return nil, "", fmt.Errorf("-new %s: no such function returns a type that has tools; it must be %s", name, constructorForm(name, "T"))
	}
	if len(a.imports) == 0 {
		return nil, "", errors.Join(a.skipped...)
	}
	for _, err := range a.skipped {
		b.logf("leaving tools out: %v", err)
	}
	a.files[filepath.Join(home.Dir, virtual, "main.go")] = a.mainFile()
	return a.files, path.Join(home.Path, virtual), nil
}

// add has p give its tools to the program when it is initialized.
func (a *assembly) add(p *gen.Package, listed *listedPackage) error {
	name := p.Name
	if name == "main" {
		name = formerMain
		// The go command reads their package clauses too, and those still say main.
		for _, test := range listed.paths(listed.TestGoFiles, listed.XTestGoFiles) {
			a.files[test] = nil
		}
	}
	paths := listed.paths(listed.GoFiles, listed.CgoFiles)
	for _, file := range p.Files {
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	syntax, err := a.parse(slices.Compact(paths))
	if err != nil {
		return err
	}
	var sources strings.Builder
	for _, receiver := range a.receivers(p) {
		body, err := a.source(p, receiver, syntax)
		if err != nil {
			a.skipped = append(a.skipped, err)
			continue
		}
		fmt.Fprintf(&sources, "toolgen_program.Add(func(toolgen_ctx toolgen_context.Context) ([]toolgen_runtime.Tool, error) {\n%s\n})\n", body)
	}
	if sources.Len() > 0 {
		a.files[filepath.Join(p.Dir, virtual+".go")] = fmt.Appendf(nil,
			"package %s\nimport (\ntoolgen_context \"context\"\ntoolgen_runtime %q\ntoolgen_program %q\n)\nfunc init() {\n%s}\n",
			name, runtimePath, programPath, &sources)
		a.imports = append(a.imports, a.reach(listed))
	}
	return nil
}

// receivers returns the types whose tools are wanted, with "" for functions.
func (a *assembly) receivers(p *gen.Package) []string {
	var names []string
	for _, tool := range p.Tools {
		// A fields file may speak of any tool.
		if a.tool == "" || tool.Name == a.tool || a.FieldsFile != "" {
			names = append(names, tool.Receiver)
		}
	}
	return slices.Compact(names)
}

// parse reads files as the overlay has them, and renames a package main.
func (a *assembly) parse(paths []string) (syntax []*ast.File, err error) {
	for _, path := range paths {
		source, overlaid := a.files[path]
		if !overlaid {
			if source, err = os.ReadFile(path); err != nil {
				return nil, err
			}
		} else if source == nil {
			continue
		}
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if syntax = append(syntax, file); file.Name.Name == "main" {
			a.files[path] = a.unmain(fset.File(file.Package), file, source)
		}
	}
	return syntax, nil
}

// unmain returns source as part of a package that can be imported, on the same lines.
func (a *assembly) unmain(places *token.File, file *ast.File, source []byte) []byte {
	source = slices.Concat(source[:places.Offset(file.Name.Pos())], []byte(formerMain), source[places.Offset(file.Name.End()):])
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() < file.Package && strings.HasPrefix(comment.Text, "//go:debug") {
				setting, _, _ := strings.Cut(comment.Text, "=")
				a.debug[setting] = comment.Text
				copy(source[places.Offset(comment.Pos()):], "// go")
			}
		}
	}
	return source
}

// reach returns a package that anyone may import and that imports p: beside each
// internal directory on the way to p, it adds one that imports what is within.
func (a *assembly) reach(p *listedPackage) (importPath string) {
	steps := strings.Split(strings.TrimPrefix(p.ImportPath, p.Module.Path), "/")
	importPath = p.ImportPath
	for i, step := range slices.Backward(steps) {
		if step == "internal" {
			link := path.Join(path.Join(steps[:i]...), fmt.Sprintf("%s_%d_%d", virtual, len(a.imports), i))
			a.files[filepath.Join(p.Module.Dir, link, "link.go")] = fmt.Appendf(nil, "package link\nimport _ %q\n", importPath)
			importPath = path.Join(p.Module.Path, link)
		}
	}
	return importPath
}

func (a *assembly) mainFile() []byte {
	source := fmt.Appendf(nil, "%s\npackage main\nimport %q\n", strings.Join(slices.Sorted(maps.Values(a.debug)), "\n"), programPath)
	for _, importPath := range a.imports {
		source = fmt.Appendf(source, "import _ %q\n", importPath)
	}
	return append(source, "func main() { program.Main() }\n"...)
}
