package loader

import (
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A Location says where an imported package is. It is zero for the standard
// library, whose comments are not read because they change with the Go release.
type Location struct{ Dir, Module string }

// inOwnModule reports whether pkg is in the module of the package with the tools.
func (l *loader) inOwnModule(pkg *types.Package) bool {
	if pkg == nil || pkg == l.Types {
		return pkg != nil
	}
	at := l.Locate(pkg)
	return at.Dir != "" && at.Module == l.Module
}

// isForeign reports whether pkg was written with no thought of toolgen: another
// module has it, and it has no directive.
func (l *loader) isForeign(pkg *types.Package) bool {
	if pkg == nil || l.inOwnModule(pkg) {
		return false
	}
	foreign, known := l.foreign[pkg]
	if !known {
		at := l.Locate(pkg)
		foreign = at.Dir != "" && at.Module != model.ModulePath && !hasDirective(at.Dir)
		l.foreign[pkg] = foreign
	}
	return foreign
}

// hasDirective reports whether a source file in dir, for any build, has a directive.
func hasDirective(dir string) bool {
	entries, _ := os.ReadDir(dir) // declOf reports a file that cannot be read
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return false
		}
		data, _ := os.ReadFile(filepath.Join(dir, name))
		return directive.AnyIn(data)
	})
}
