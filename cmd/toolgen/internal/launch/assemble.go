package launch

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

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
	// overlayName starts the name of each file and directory that only the overlay has.
	overlayName = "toolgen_launch"
	// formerMain is what a package main is called, so that it can be imported and its main does not run.
	formerMain = "toolgen_main"
)

// An assembly is the source of a program, while it is being put together as an overlay on the user's tree.
type assembly struct {
	*builder
	files         overlay
	imports       []string          // of the main package
	debugSettings map[string]string // the //go:debug lines of the user's main packages, by setting
	constructed   map[string]bool   // the constructors that the program calls
	skipped       []error           // for each receiver that has no constructor
}

// assemble returns an overlay with a main package, and that package's import path.
func (b *builder) assemble(ctx context.Context, pkgs []*gen.Package, flags []string) (files overlay, main string, err error) {
	a := &assembly{builder: b, files: overlay{}, debugSettings: map[string]string{}, constructed: map[string]bool{}}
	listed, err := listPackages(ctx, 0, flags, b.Patterns)
	if err != nil {
		return nil, "", err
	}
	var mainModule *packages.Module // where the main package goes
	for _, p := range pkgs {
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
		i := slices.IndexFunc(listed, func(l *packages.Package) bool { return l.PkgPath == p.Path })
		if i < 0 || !isEditable(listed[i].Module) {
			return nil, "", fmt.Errorf("the tools in %s cannot be run: name the directory of a package in your own module", p.Dir)
		}
		if err := a.add(p, listed[i]); err != nil {
			return nil, "", err
		}
		if mainModule == nil || !mainModule.Main {
			mainModule = listed[i].Module
		}
	}
	for _, name := range b.Constructors {
		if !a.constructed[name] {
			return nil, "", fmt.Errorf("-new %s: no such function returns a type that has tools; it must be %s",
				name, constructorForm(name, "T"))
		}
	}
	if len(a.imports) == 0 {
		return nil, "", errors.Join(a.skipped...)
	}
	for _, err := range a.skipped {
		logf("leaving tools out: %v", err)
	}
	a.files[filepath.Join(mainModule.Dir, overlayName, "main.go")] = a.mainFile()
	return a.files, path.Join(mainModule.Path, overlayName), nil
}

// The names that these templates declare start with toolgen_, to keep clear of the package's own.
const (
	initFileTemplate = `package %s
import (
	toolgen_context "context"
	toolgen_runtime %q
	toolgen_program %q
)
func init() {
%s}
`
	sourceTemplate = `toolgen_program.Add(func(toolgen_ctx toolgen_context.Context) ([]toolgen_runtime.Tool, error) {
%s
})
`
)

// add gives p an init function that hands its tools to the program.
func (a *assembly) add(p *gen.Package, listed *packages.Package) error {
	name := p.Name
	if name == "main" {
		name = formerMain
		// The go command reads the tests' package clauses too, and those still say main.
		tests, _ := fs.Glob(os.DirFS(p.Dir), "*_test.go") // only a bad pattern fails
		for _, test := range tests {
			a.files[filepath.Join(p.Dir, test)] = nil
		}
	}
	paths := slices.Clone(listed.GoFiles)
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
		fmt.Fprintf(&sources, sourceTemplate, body)
	}
	if sources.Len() > 0 {
		a.files[filepath.Join(p.Dir, overlayName+".go")] = fmt.Appendf(nil, initFileTemplate, name, runtimePath, programPath, &sources)
		a.imports = append(a.imports, a.importable(listed))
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
			source, err = os.ReadFile(path)
		}
		if err != nil {
			return nil, err
		}
		if source == nil {
			continue // the overlay hides it
		}
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		syntax = append(syntax, file)
		if file.Name.Name == "main" {
			a.files[path] = a.renameMain(fset.File(file.Package), file, source)
		}
	}
	return syntax, nil
}

// renameMain returns source as part of a package that can be imported, with every line in its place.
func (a *assembly) renameMain(offsets *token.File, file *ast.File, source []byte) []byte {
	source = slices.Concat(source[:offsets.Offset(file.Name.Pos())], []byte(formerMain), source[offsets.Offset(file.Name.End()):])
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() < file.Package && strings.HasPrefix(comment.Text, "//go:debug") {
				setting, _, _ := strings.Cut(comment.Text, "=")
				a.debugSettings[setting] = comment.Text
				copy(source[offsets.Offset(comment.Pos()):], "// go") // only a main package may have the directive
			}
		}
	}
	return source
}

// importable returns the path of a package that anyone may import and that imports p.
// Beside each internal directory on the way to p, it adds a package that imports what is within.
func (a *assembly) importable(p *packages.Package) (importPath string) {
	elements := strings.Split(strings.TrimPrefix(p.PkgPath, p.Module.Path), "/")
	importPath = p.PkgPath
	for i, element := range slices.Backward(elements) {
		if element == "internal" {
			link := path.Join(path.Join(elements[:i]...), fmt.Sprintf("%s_%d_%d", overlayName, len(a.imports), i))
			a.files[filepath.Join(p.Module.Dir, link, "link.go")] = fmt.Appendf(nil, "package link\nimport _ %q\n", importPath)
			importPath = path.Join(p.Module.Path, link)
		}
	}
	return importPath
}

func (a *assembly) mainFile() []byte {
	debugLines := slices.Sorted(maps.Values(a.debugSettings))
	source := fmt.Appendf(nil, "%s\npackage main\nimport %q\n", strings.Join(debugLines, "\n"), programPath)
	for _, importPath := range a.imports {
		source = fmt.Appendf(source, "import _ %q\n", importPath)
	}
	return append(source, "func main() { program.Main() }\n"...)
}
