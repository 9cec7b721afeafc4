package gen

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"go/token"
	"io/fs"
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
	s, err := inventoryOf(dir)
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

// An inventory is what a directory's Go files hold, whatever their build constraints.
type inventory struct {
	dir, name          string
	declared           map[string]bool
	generates, hasTool bool
}

func inventoryOf(dir string) (*inventory, error) {
	files, err := readFiles(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	built, _ := build.ImportDir(dir, 0) // it fails for a directory that is empty so far
	s := &inventory{dir: dir, name: built.Name, declared: map[string]bool{}, generates: Config{}.generateLines(files) != nil}
	for _, f := range files {
		if isOurs(f.data, defaults.names(f.name())) {
			continue
		}
		if f = f.parsed(token.NewFileSet(), 0); !f.isBuilt() {
			continue
		}
		if len(f.errors) > 0 {
			return nil, errors.New(f.errors[0].String())
		}
		s.name = cmp.Or(s.name, strings.TrimSuffix(f.syntax.Name.Name, "_test"))
		for _, text := range f.directives() {
			s.hasTool = s.hasTool || strings.HasPrefix(text, directive.Prefix+"tool")
		}
		for name := range f.declarations() {
			s.declared[name.Name] = true
		}
	}
	s.name = cmp.Or(s.name, packageName(dir))
	return s, nil
}

// isForeign reports whether the directory has something of that name which toolgen did not generate.
func (s *inventory) isForeign(name string) bool {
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
