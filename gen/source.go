package gen

import (
	"errors"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A file is a Go file of a directory, whichever builds it is for.
type file struct {
	path string
	data []byte

	// What parse finds.
	syntax     *ast.File
	constraint constraint.Expr
	errors     model.Diagnostics
}

// readFiles returns what it can read, even with an error.
func readFiles(dir string) (files []*file, failed error) {
	entries, failed := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) != ".go" || isHidden(entry.Name()) {
			continue
		}
		// Another run may have just removed it.
		if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
			continue
		}
		if data, err := os.ReadFile(path); err == nil {
			files = append(files, &file{path: path, data: data})
		} else if !errors.Is(err, fs.ErrNotExist) {
			failed = errors.Join(failed, err)
		}
	}
	return files, failed
}

func (f *file) name() string { return filepath.Base(f.path) }
func (f *file) isTest() bool { return strings.HasSuffix(f.path, "_test.go") }

// parsed returns a copy of f with its syntax, as far as mode asks for it.
func (f *file) parsed(fset *token.FileSet, mode parser.Mode) *file {
	out := &file{path: f.path, data: f.data}
	syntax, err := parseDeclarations(fset, f.path, f.data, mode)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			out.errors.Errorf(e.Pos, "%s", e.Msg)
		}
	}
	header := syntax
	if !syntax.Package.IsValid() { // the parser gave up, and kept no comments
		header, _ = parser.ParseFile(token.NewFileSet(), "", append(leadingComments(f.data), "\npackage p"...), parser.ParseComments)
	}
	if out.constraint, err = builds.Of(f.name(), header); err != nil {
		out.errors.Errorf(token.Position{Filename: f.path, Line: 1, Column: 1}, "cannot read the //go:build line: %v", err)
	}
	out.syntax = syntax
	return out
}

func leadingComments(data []byte) (comments []byte) {
	for line := range strings.Lines(string(data)) {
		if text := strings.TrimSpace(line); text != "" && !strings.HasPrefix(text, "//") {
			break
		}
		comments = append(comments, line...)
	}
	return comments
}

// parseDeclarations parses a file less its function bodies, which then cost no
// checking and can refer to what is not generated yet.
func parseDeclarations(fset *token.FileSet, name string, src []byte, mode parser.Mode) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, src, mode|parser.ParseComments|parser.SkipObjectResolution)
	if file != nil {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				fn.Body.List = nil
			}
		}
	}
	return file, err
}

// directives yields the comments that are directives, or were meant to be, as they should start.
func (f *file) directives() iter.Seq2[*ast.Comment, string] {
	return func(yield func(*ast.Comment, string) bool) {
		for _, group := range f.syntax.Comments {
			for _, c := range group.List {
				text, ok := c.Text, strings.HasPrefix(c.Text, directive.Prefix)
				if !ok {
					_, text, ok = directive.NearMiss(c.Text)
				}
				if ok && !yield(c, text) {
					return
				}
			}
		}
	}
}

func (f *file) isAnnotated() bool {
	for range f.directives() {
		return true
	}
	return false
}

// isBuilt reports whether any build has the file, apart from toolgen's own view of the package.
func (f *file) isBuilt() bool {
	return !slices.Contains(builds.Tags(f.constraint), emit.Tag) && builds.Possible(f.constraint)
}

// declarations yields each name that the file declares at package level, and its declaration.
func (f *file) declarations() iter.Seq2[*ast.Ident, ast.Node] {
	return func(yield func(*ast.Ident, ast.Node) bool) {
		for _, decl := range f.syntax.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Recv == nil && !yield(decl.Name, decl) {
					return
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					var names []*ast.Ident
					switch spec := spec.(type) {
					case *ast.TypeSpec:
						names = []*ast.Ident{spec.Name}
					case *ast.ValueSpec:
						names = spec.Names
					}
					for _, name := range names {
						if !yield(name, spec) {
							return
						}
					}
				}
			}
		}
	}
}

func (f *file) imports() (paths []string) {
	for _, spec := range f.syntax.Imports {
		paths = append(paths, strings.Trim(spec.Path.Value, "\"`"))
	}
	return paths
}
