package gen

import (
	"bytes"
	"cmp"
	"errors"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A unit is a package while it is being generated.
type unit struct {
	*Package
	module string // the path of its module
	// chosen has the tags that flags set, and host is what go build builds with them.
	chosen []string
	host   builds.Build
	// files are those of every build, less tests and our own. There are none if
	// the package has no directives, or does not parse.
	files []*file
	// declared has where each package-level name of any build or test is declared.
	declared map[string]token.Pos
	diags    model.Diagnostics
}

// survey learns what it can of a package without its imports.
func (r *reader) survey(t target) (*unit, error) {
	u := &unit{Package: &Package{Name: t.name, Path: t.path, Dir: t.dir}, host: r.host}
	_, u.module = moduleOf(t.dir)
	files, err := readFiles(t.dir)
	if len(files) == 0 && t.problem != "" {
		return nil, errors.New(t.problem)
	} else if err != nil {
		u.diags.Errorf(token.Position{}, "%v", err)
	}
	u.Options = r.Options.or(r.declaredOptions(u.Package, files, &u.diags)).or(defaults)
	u.chosen = slices.Concat(r.chosen, splitTags(u.Options.Tags))
	u.host.Tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.host.Tags, u.chosen))))

	var sources, tests []*file
	for _, f := range files {
		if isOurs(f.data, u.Options.names(f.name())) {
			continue
		}
		switch f = f.parsed(r.fset, 0); {
		case f.isTest():
			tests = append(tests, f)
			refuseTools(r.fset, f, u.diags.Errorf, "a test file cannot hold tools; move this one to a file whose name does not end in _test.go")
		case f.isBuilt() || f.constraint != nil && u.host.Meets(f.constraint):
			sources = append(sources, f)
			if !f.isBuilt() {
				refuseTools(r.fset, f, u.diags.Errorf, "a tool's file cannot depend on the build tag "+emit.Tag+", which hides generated files")
			}
			// A file that does not parse may hold tools, so nothing is generated or removed without it.
			if u.host.Meets(f.constraint) || f.isAnnotated() || bytes.Contains(f.data, []byte(directive.Prefix)) {
				u.diags = append(u.diags, f.errors...)
			}
		case slices.Contains(builds.Tags(f.constraint), "ignore"):
			refuseTools(r.fset, f, u.diags.Warnf, "this tool is left out, as its file has the build tag ignore")
		default:
			refuseTools(r.fset, f, u.diags.Errorf, "no build that toolgen can load meets this file's constraint, "+f.constraint.String())
		}
	}
	if u.Name == "" && sources != nil {
		u.Name = sources[0].syntax.Name.Name
	}
	first := slices.IndexFunc(sources, (*file).isAnnotated)
	if first < 0 || u.diags.Failed() {
		return u, nil
	}
	u.Name, u.declared = sources[first].syntax.Name.Name, map[string]token.Pos{}
	for _, f := range slices.Concat(sources, tests) {
		if f.syntax.Name.Name != u.Name {
			if !f.isTest() {
				refuseTools(r.fset, f, u.diags.Errorf, "this file is of package "+f.syntax.Name.Name+", and "+sources[first].name()+" of package "+u.Name)
			}
			continue
		}
		if !f.isTest() {
			u.files = append(u.files, f)
		}
		if f.isBuilt() {
			for name := range f.declarations() {
				u.declared[name.Name] = cmp.Or(u.declared[name.Name], name.Pos())
			}
		}
	}
	return u, nil
}

// refuseTools reports each tool in a file that is not generated from.
func refuseTools(fset *token.FileSet, f *file, report func(token.Position, string, ...any), why string) {
	for c, text := range f.directives() {
		if strings.HasPrefix(text, directive.Prefix+"tool") || strings.HasPrefix(text, directive.Prefix+"expose") {
			report(fset.Position(c.Pos()), "%s", why)
		}
	}
}

func (u *unit) filesIn(b builds.Build) []*file {
	return slices.DeleteFunc(slices.Clone(u.files), func(f *file) bool { return !b.Meets(f.constraint) })
}

func importPaths(files []*file) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.imports()...)
	}
	return paths
}
