package gen

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
)

const firstTool = `
// %s returns a greeting for a person.
//
// Args:
//
//	name: Who to greet.
//
//toolgen:tool readOnly
//toolgen:param name minLength=1
func %[1]s(name string) string {
	return "Hello, " + name + "!"
}
`

// Scaffold returns a new file for the package in dir, with what the package
// lacks of a go:generate line and a first tool. It is nil if it has both.
// Neither the file's name nor what it declares or generates is taken.
func Scaffold(dir string) (*File, error) {
	s, err := surveyOf(dir)
	if err != nil || s.generates && s.hasTool {
		return nil, err
	}
	text := "package " + s.name + "\n"
	if !s.generates {
		text += "\n//go:generate go tool toolgen"
		if name := unused("Tools", "", func(name string) bool { return s.declared[name] }); name != defaults.Func {
			text += " -func " + name
		}
		if name := unused("tools", "_gen.go", s.isForeign); name != defaults.Output {
			text += " -output " + name
		}
		text += "\n"
	}
	if !s.hasTool {
		text += fmt.Sprintf(firstTool, unused("Greet", "", func(name string) bool { return s.declared[name] }))
	}
	return &File{filepath.Join(dir, unused("tools", ".go", s.isForeign)), []byte(text)}, nil
}

// unused returns the first of stem+suffix, stem+"2"+suffix and so on that is not taken.
func unused(stem, suffix string, taken func(string) bool) string {
	name := stem + suffix
	for n := 2; taken(name); n++ {
		name = fmt.Sprint(stem, n, suffix)
	}
	return name
}

// A survey is what a directory's Go files hold, whatever their build constraints.
type survey struct {
	dir, name          string
	declared           map[string]bool
	generates, hasTool bool
}

func surveyOf(dir string) (*survey, error) {
	s := &survey{dir: dir, declared: map[string]bool{}}
	built, _ := build.ImportDir(dir, 0) // it fails for a directory that is empty so far
	s.name = built.Name
	files, _ := readFiles(dir) // as above
	s.generates = Config{}.generateLines(files) != nil
	for _, f := range files {
		path, data := f.path, f.data
		if isOurs(data, filepath.Base(path) == defaults.Output) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, data, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		// A main package that is not built is a script that go run runs.
		if file.Name.Name != "main" {
			s.name = cmp.Or(s.name, strings.TrimSuffix(file.Name.Name, "_test"))
		}
		s.read(file)
	}
	s.name = cmp.Or(s.name, packageName(dir))
	return s, nil
}

func (s *survey) read(file *ast.File) {
	for _, group := range file.Comments {
		for _, c := range group.List {
			s.hasTool = s.hasTool || strings.HasPrefix(c.Text, directive.Prefix+"tool")
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl: // a method's name too, since a receiver gets a method like the function
			s.declared[node.Name.Name] = true
		case *ast.TypeSpec:
			s.declared[node.Name.Name] = true
		case *ast.ValueSpec:
			for _, name := range node.Names {
				s.declared[name.Name] = true
			}
		case *ast.File, *ast.GenDecl:
			return true
		}
		return false
	})
}

// isForeign reports whether the directory has something of that name which toolgen did not generate.
func (s *survey) isForeign(name string) bool {
	path := filepath.Join(s.dir, name)
	if _, err := os.Lstat(path); err != nil {
		return false
	}
	data, err := os.ReadFile(path)
	return err != nil || !isOurs(data, false) || !strings.HasSuffix(name, "_gen.go")
}

var notInName = regexp.MustCompile(`[^a-z0-9]`)

// packageName makes a name for a new package, never main, which would not build without a main function.
func packageName(dir string) string {
	name := notInName.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "")
	if !token.IsIdentifier(name) || name == "main" || name == "init" || name == "documentation" {
		return "tools"
	}
	return name
}
