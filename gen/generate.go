package gen

import (
	"context"
	"go/build/constraint"
	"go/token"
	"runtime"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A study is a package's views, one for each class of builds that can differ in its tools.
type study struct {
	*unit
	partition *builds.Partition
	views     []*view
	// absent has the classes in which the package has no files.
	absent []*builds.Class

	uses map[string]map[string]bool // names, by package
	dirs map[string]string          // of the imported packages among those
}

// generate gives a surveyed package its tools, files and diagnostics.
func (r *reader) generate(ctx context.Context, u *unit) error {
	if u.files != nil && !u.diags.Failed() {
		s := &study{unit: u, uses: map[string]map[string]bool{}, dirs: map[string]string{}}
		if err := r.explore(ctx, s); err != nil {
			return err
		}
		if !u.diags.Failed() {
			s.conclude(r.fset)
		}
	}
	if hint := rebuildHint(r.host, runtime.Version()); hint != "" && u.diags.Failed() {
		u.diags.Warnf(token.Position{}, "%s", hint)
	}
	u.Diagnostics = u.diags.Sorted()
	return nil
}

// explore looks at the package in each class of builds. What the tools use there
// may be declared in further constrained files, which divides the classes again.
func (r *reader) explore(ctx context.Context, s *study) error {
	for known := -1; ; {
		own, exists := s.ownConditions()
		imported, err := r.importedConditions(s)
		if err != nil {
			return err
		}
		// Package syscall differs on each platform, so it is read as one host would have it.
		systemTypes := s.uses["syscall"] != nil
		found := len(own) + len(imported)
		if systemTypes {
			found++
		}
		if found == known {
			return nil
		}
		known, s.views, s.absent = found, nil, nil
		if s.partition, err = builds.Split(slices.Concat(own, imported)); err != nil {
			s.diags.Errorf(r.fset.Position(s.files[0].syntax.Package), "%v", err)
			return nil
		}
		near := s.host
		if systemTypes {
			near.OS, near.Arch = "linux", "amd64"
		}
		for _, class := range s.partition.Classes {
			b := s.partition.Nearest(class, near)
			if !b.Meets(exists) {
				s.absent = append(s.absent, class)
				continue
			}
			v, err := r.look(ctx, s.unit, b, imported != nil || systemTypes)
			if err != nil {
				return err
			}
			v.class = class
			s.add(v)
		}
	}
}

// ownConditions returns those of the package's own files. If every file has a
// constraint, exists is among them, and says where the package has any.
func (s *study) ownConditions() (conditions []constraint.Expr, exists constraint.Expr) {
	files := slices.DeleteFunc(slices.Clone(s.files), func(f *file) bool { return !f.isBuilt() })
	everywhere := slices.ContainsFunc(files, func(f *file) bool { return f.constraint == nil })
	seen := map[string]bool{}
	for _, f := range files {
		if f.constraint != nil && f.isAnnotated() {
			conditions = append(conditions, f.constraint)
		}
		if !everywhere && !seen[f.constraint.String()] {
			exists, seen[f.constraint.String()] = builds.Either(exists, f.constraint), true
		}
	}
	if exists != nil {
		conditions = append(conditions, exists)
	}
	return append(conditions, conditionsOn(files, s.uses[s.Path])...), exists
}

func (r *reader) importedConditions(s *study) (conditions []constraint.Expr, err error) {
	for path, dir := range s.dirs {
		files, err := r.dependency(dir)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, conditionsOn(files, s.uses[path])...)
	}
	return conditions, nil
}

func (s *study) add(v *view) {
	s.views = append(s.views, v)
	note := func(use model.Use) {
		if s.uses[use.Path] == nil {
			s.uses[use.Path] = map[string]bool{}
		}
		s.uses[use.Path][use.Name] = true
		if dir := v.imports.dir(use.Path); dir != "" && use.Path != s.Path {
			s.dirs[use.Path] = dir
		}
	}
	for use := range v.model.Uses {
		note(use)
	}
	for _, use := range v.missing {
		note(use)
	}
}

// dropUnbuildable forgets the views in which the package does not compile, because
// a declaration that others have is missing or is there twice. It keeps one that
// has a file's only chance to be generated from, so that its mistakes are told.
func (s *study) dropUnbuildable() {
	provided, covered := map[model.Use]bool{}, map[*file]bool{}
	for _, v := range s.views {
		for use := range v.model.Uses {
			provided[use], provided[model.Use{Path: use.Path, Name: wholePackage}] = true, true
		}
	}
	unbuildable := func(v *view) bool {
		return v.redeclare || slices.ContainsFunc(v.missing, func(use model.Use) bool { return provided[use] })
	}
	for _, v := range s.views {
		for _, f := range v.files {
			covered[f] = covered[f] || !unbuildable(v)
		}
	}
	s.views = slices.DeleteFunc(s.views, func(v *view) bool {
		return unbuildable(v) && !slices.ContainsFunc(v.files, func(f *file) bool { return !covered[f] && f.isAnnotated() })
	})
}

func (s *study) conclude(fset *token.FileSet) {
	s.dropUnbuildable()
	s.gatherDiagnostics()
	s.listTools()
	if s.checkTests(fset); !s.diags.Failed() {
		s.render()
	}
}

// gatherDiagnostics says, of a mistake that only some builds of its file have, which they are.
func (s *study) gatherDiagnostics() {
	found := map[string][]*builds.Class{}
	for _, v := range s.views {
		for _, d := range v.diags {
			found[d.String()] = append(found[d.String()], v.class)
		}
	}
	for _, v := range s.views {
		for _, d := range v.diags {
			holdsIt := func(f *file) bool { return f.path == d.Pos.Filename }
			var spared []*builds.Class
			for _, other := range s.views {
				if !slices.Contains(found[d.String()], other.class) && slices.ContainsFunc(other.files, holdsIt) {
					spared = append(spared, other.class)
				}
			}
			if spared != nil {
				d.Message += " (in builds with " + s.partition.Constraint(found[d.String()], spared).String() + ")"
			}
			s.diags = append(s.diags, d)
		}
	}
}

// checkTests reports a test file that takes the name of the generated function.
func (s *study) checkTests(fset *token.FileSet) {
	pos, taken := s.declared[s.Options.Func]
	if at := fset.Position(pos); taken && (&file{path: at.Filename}).isTest() && slices.ContainsFunc(s.Tools, func(t Tool) bool { return t.Receiver == "" }) {
		s.diags.Errorf(at, "%s is also the name of what toolgen generates; rename it, or choose another name with -func", s.Options.Func)
	}
}

// listTools gathers the tools of every platform under the chosen tags. Of those
// with one name, it takes the commonest platform's.
func (s *study) listTools() {
	type key struct{ receiver, name string }
	index, order := map[key]int{}, map[string]int{"": 0}
	for _, v := range s.views {
		if !s.partition.Allows(v.class, s.chosen) {
			continue
		}
		onHost := s.partition.Holds(v.class, s.host)
		for _, set := range v.model.Sets {
			for _, t := range set.Tools {
				tool := toolOf(t, set.Receiver)
				at, listed := index[key{tool.Receiver, tool.Name}]
				if !listed {
					tool.Excluded, at = true, len(s.Tools)
					index[key{tool.Receiver, tool.Name}], s.Tools = at, append(s.Tools, tool)
				}
				if _, ok := order[tool.Receiver]; !ok {
					order[tool.Receiver] = len(order)
				}
				s.Tools[at].Excluded = s.Tools[at].Excluded && !onHost
			}
		}
	}
	slices.SortStableFunc(s.Tools, func(a, b Tool) int { return order[a.Receiver] - order[b.Receiver] })
}
