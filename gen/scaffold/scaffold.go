// Package scaffold writes the first file of a package that is new to toolgen, for toolgen init.
package scaffold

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
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/gen/internal/source"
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

// File returns a new file for the package in dir, with what the package lacks of
// a go:generate line and a first tool. It is nil if the package has both.
// Neither the file's name nor what it declares or generates is taken.
func File(dir string) (*gen.File, error) {
	files, err := source.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	hostPackage, _ := build.ImportDir(dir, 0) // it fails for a directory that is empty so far
	name := hostPackage.Name
	hasTool := false
	declared, takenFiles := map[string]bool{}, map[string]bool{}
	entries, _ := os.ReadDir(dir) // source.ReadDir has read it
	for _, entry := range entries {
		takenFiles[entry.Name()] = true
	}
	for _, f := range files {
		if strings.HasSuffix(f.Name(), "_gen.go") && (f.IsGenerated() || f.IsEmpty()) {
			delete(takenFiles, f.Name()) // toolgen may replace it
		}
		f.Parse(token.NewFileSet(), 0)
		if f.IsGenerated() || !takenFiles[f.Name()] || !f.InSomeBuild() {
			continue
		}
		if len(f.Errors) > 0 {
			return nil, errors.New(f.Errors[0].String())
		}
		name = cmp.Or(name, strings.TrimSuffix(f.Syntax.Name.Name, "_test"))
		hasTool = hasTool || slices.ContainsFunc(f.Directives(), source.Directive.MakesTools)
		for _, d := range f.Declarations() {
			declared[d.Name.Name] = true
		}
	}
	hasGenerateLine := len(source.GenerateLines(files, os.Environ())) > 0
	if hasGenerateLine && hasTool {
		return nil, nil
	}

	text := "package " + cmp.Or(name, packageName(dir)) + "\n"
	if !hasGenerateLine {
		text += "\n//go:generate go tool toolgen"
		if declared["Tools"] {
			text += " -func " + unused("Tools", "", declared)
		}
		if takenFiles["tools_gen.go"] {
			text += " -output " + unused("tools", "_gen.go", takenFiles)
		}
		text += "\n"
	}
	if !hasTool {
		text += fmt.Sprintf(firstTool, unused("Greet", "", declared))
	}
	return &gen.File{Path: filepath.Join(dir, unused("tools", ".go", takenFiles)), Content: []byte(text)}, nil
}

// unused returns the first of stem+suffix, stem+"2"+suffix and so on that is not taken.
func unused(stem, suffix string, taken map[string]bool) string {
	name := stem + suffix
	for n := 2; taken[name]; n++ {
		name = fmt.Sprint(stem, n, suffix)
	}
	return name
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
