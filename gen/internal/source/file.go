// Package source reads the Go files of a directory, whichever builds they are
// for. It answers the questions that need syntax alone.
package source

import (
	"bytes"
	"errors"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A File is a Go file.
type File struct {
	Path string
	Data []byte

	// Parse sets the fields below.
	Syntax     *ast.File
	Constraint constraint.Expr // nil if every build has the file
	Errors     model.Diagnostics
}

// ReadDir reads the Go files in dir. With an error, it still returns those that it could read.
func ReadDir(dir string) ([]*File, error) {
	var files []*File
	entries, failure := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) != ".go" || IsHidden(entry.Name()) {
			continue
		}
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			continue
		}
		data, err := os.ReadFile(path)
		if err == nil {
			files = append(files, &File{Path: path, Data: data})
		} else if !errors.Is(err, fs.ErrNotExist) { // another run of toolgen may have just removed it
			failure = errors.Join(failure, err)
		}
	}
	return files, failure
}

// IsHidden reports whether the go command ignores a file or directory with this name.
func IsHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// Name returns the file's name without its directory.
func (f *File) Name() string { return filepath.Base(f.Path) }

// IsTest reports whether it is a test file.
func (f *File) IsTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

// IsEmpty reports whether the file holds only white space.
func (f *File) IsEmpty() bool { return len(bytes.TrimSpace(f.Data)) == 0 }

// Only merge markers, comments such as a licence, and blank lines can come before the header.
var header = regexp.MustCompile(`\A\x{FEFF}?(?:(?:[<=>|]{7}.*|//.*|/\*(?:[^*]|\*+[^*/])*\*+/\s*|[ \t\r]*)\n)*` +
	regexp.QuoteMeta(emit.Header) + `[ \t\r]*(?:\n|\z)`)

// IsGenerated reports whether the file starts with toolgen's header.
func (f *File) IsGenerated() bool {
	return bytes.Contains(f.Data, []byte(emit.Header)) && header.Match(f.Data)
}

// MentionsToolgen reports, without parsing, whether the file may have a directive or be generated.
func (f *File) MentionsToolgen() bool { return bytes.Contains(f.Data, []byte("toolgen")) }

// Parse parses as much of the file as mode asks for, and reads its build constraint.
func (f *File) Parse(fset *token.FileSet, mode parser.Mode) {
	syntax, err := ParseDeclarations(fset, f.Path, f.Data, mode)
	f.Syntax, f.Errors = syntax, nil
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			f.Errors.Errorf(e.Pos, "%s", e.Msg)
		}
	}
	if !syntax.Package.IsValid() {
		// With no package clause the parser keeps no comments, so the build line is parsed by itself.
		syntax, _ = parser.ParseFile(token.NewFileSet(), "", leadingComments(f.Data)+"\npackage p", parser.ParseComments)
	}
	f.Constraint, err = builds.Of(f.Name(), syntax)
	if err != nil {
		f.Errors.Errorf(token.Position{Filename: f.Path, Line: 1, Column: 1}, "cannot read the //go:build line: %v", err)
	}
}

func leadingComments(data []byte) string {
	var comments strings.Builder
	for line := range strings.Lines(string(data)) {
		text := strings.TrimSpace(line)
		if text != "" && !strings.HasPrefix(text, "//") {
			break
		}
		comments.WriteString(line)
	}
	return comments.String()
}

// ParseDeclarations parses a file and empties its function bodies, which then
// cost no type checking and can refer to what is not generated yet.
func ParseDeclarations(fset *token.FileSet, name string, src []byte, mode parser.Mode) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, src, mode|parser.ParseComments|parser.SkipObjectResolution)
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			fn.Body.List = nil
		}
	}
	return file, err
}

// A Directive is a //toolgen: comment, or a comment that was meant to be one.
type Directive struct {
	Pos  token.Pos
	Text string // with its prefix spelled right
}

// MakesTools reports whether it is a tool or an expose directive.
func (d Directive) MakesTools() bool {
	return strings.HasPrefix(d.Text, directive.Prefix+"tool") || strings.HasPrefix(d.Text, directive.Prefix+"expose")
}

// Directives returns those of the file.
func (f *File) Directives() []Directive {
	var found []Directive
	for _, group := range f.Syntax.Comments {
		for _, c := range group.List {
			if strings.HasPrefix(c.Text, directive.Prefix) {
				found = append(found, Directive{c.Pos(), c.Text})
			} else if _, meant, ok := directive.NearMiss(c.Text); ok {
				found = append(found, Directive{c.Pos(), meant})
			}
		}
	}
	return found
}

// HasDirective reports whether the file has any.
func (f *File) HasDirective() bool { return len(f.Directives()) > 0 }

// InSomeBuild reports whether any build has the file, and its constraint does not name toolgen's own tag.
func (f *File) InSomeBuild() bool {
	return !slices.Contains(builds.Tags(f.Constraint), emit.Tag) && builds.Possible(f.Constraint)
}

// A Declaration is a package-level name, and the syntax that declares it.
type Declaration struct {
	Name *ast.Ident
	Node ast.Node
}

// Declarations returns those of the file. Methods are not among them.
func (f *File) Declarations() []Declaration {
	var found []Declaration
	for _, decl := range f.Syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				found = append(found, Declaration{decl.Name, decl})
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					found = append(found, Declaration{spec.Name, spec})
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						found = append(found, Declaration{name, spec})
					}
				}
			}
		}
	}
	return found
}

// HasMethod reports whether the file declares the method on that receiver type.
func (f *File) HasMethod(receiver, name string) bool {
	return slices.ContainsFunc(f.Syntax.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Recv != nil && fn.Name.Name == name && mentions(fn.Recv, map[string]bool{receiver: true})
	})
}

// Imports returns the paths that the files import, sorted and each once.
func Imports(files []*File) []string {
	var paths []string
	for _, f := range files {
		for _, spec := range f.Syntax.Imports {
			paths = append(paths, strings.Trim(spec.Path.Value, "\"`"))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
