package analyzer

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/gen/internal/source"
)

// load runs the generator on a pass's package, and writes nothing. The pass's own
// types do not serve: they include tests and stale output, and lack the constants
// of packages that are imported indirectly.
func load(pass *analysis.Pass) (*gen.Package, error) {
	var dir string
	hasDirective := false // or a misspelt one
	for _, file := range pass.Files {
		hasDirective = hasDirective || (&source.File{Syntax: file}).HasDirective()
		name := pass.Fset.Position(file.Package).Filename
		// cgo adds files that lie in the build cache.
		isCgo := filepath.Ext(name) != ".go" || strings.HasPrefix(filepath.Base(name), "_cgo")
		if !isCgo && !strings.HasSuffix(name, "_test.go") {
			dir = filepath.Dir(name)
		}
	}
	// Most packages have nothing to do with toolgen, and cost no run of the go command.
	files, _ := source.ReadDir(dir) // gen.Load reports a file that cannot be read
	if dir == "" || !hasDirective && !slices.ContainsFunc(files, (*source.File).MentionsToolgen) {
		return &gen.Package{}, nil
	}
	pkgs, err := gen.Load(context.Background(), gen.Config{Dir: dir})
	if err != nil {
		return nil, err
	}
	return pkgs[0], nil
}
