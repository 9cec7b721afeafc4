package gen

import (
	"context"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/version"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/source"
)

// generate extracts the tools of a package that has been read, and renders its files unless it has a mistake.
func (g *generator) generate(ctx context.Context, p *packageState) error {
	if p.files != nil && !p.diags.Failed() {
		if err := g.extractFromEveryBuild(ctx, p); err != nil {
			return err
		}
		p.dropUnbuildable()
		p.collectDiagnostics()
		p.listTools()
		p.checkTestNames()
		if !p.diags.Failed() {
			p.render()
		}
	}
	if p.diags.Failed() {
		g.warnOfNewerGo(p)
	}
	p.Diagnostics = p.diags.Sorted()
	return nil
}

// extractFromEveryBuild sets p.perBuild to the tools, with their schemas, of each class
// of builds. A package without build constraints has one class, and takes one pass.
//
// What the tools use may be declared in further constrained files, which divides
// the classes again, so it repeats until it finds no new constraint.
func (g *generator) extractFromEveryBuild(ctx context.Context, p *packageState) error {
	used := usedNames{byPackage: map[string]map[string]bool{}, dirs: map[string]string{}}
	files := filter(p.files, (*source.File).InSomeBuild)
	anyFile := constraintOfAny(files)
	previous, previousSyscall := -1, false
	for {
		imported, err := g.importedConstraints(used)
		if err != nil {
			return err
		}
		constraints := slices.Concat(imported, source.ConstraintsOn(files, used.byPackage[p.Path]))
		for _, f := range files {
			if f.Constraint != nil && f.HasDirective() {
				constraints = append(constraints, f.Constraint)
			}
		}
		if anyFile != nil {
			constraints = append(constraints, anyFile)
		}
		usesSyscall := used.byPackage["syscall"] != nil
		if len(constraints) == previous && usesSyscall == previousSyscall {
			return nil
		}
		previous, previousSyscall = len(constraints), usesSyscall

		p.perBuild, p.emptyClasses = nil, nil
		p.partition, err = builds.Split(constraints)
		if err != nil {
			p.diags.Errorf(p.fset.Position(p.files[0].Syntax.Package), "%v", err)
			return nil
		}
		preferred := p.host
		if usesSyscall {
			// Package syscall differs on each platform, and the output must be the same from any host.
			preferred.OS, preferred.Arch = "linux", "amd64"
		}
		for _, class := range p.partition.Classes {
			b := p.partition.Nearest(class, preferred)
			if !b.Meets(anyFile) {
				p.emptyClasses = append(p.emptyClasses, class)
				continue
			}
			c, err := g.extractFromBuild(ctx, p, b, len(imported) > 0 || usesSyscall)
			if err != nil {
				return err
			}
			c.class = class
			p.perBuild = append(p.perBuild, c)
			used.add(c)
		}
	}
}

// constraintOfAny returns the constraint that a build meets if it has any of the files, or nil if every build does.
func constraintOfAny(files []*source.File) constraint.Expr {
	var either constraint.Expr
	seen := map[string]bool{}
	for _, f := range files {
		if f.Constraint == nil {
			return nil
		}
		if !seen[f.Constraint.String()] {
			seen[f.Constraint.String()] = true
			either = builds.Either(either, f.Constraint)
		}
	}
	return either
}

// usedNames are the declarations that a package's tools depend on, in any build.
type usedNames struct {
	byPackage map[string]map[string]bool
	dirs      map[string]string // of the imported packages, less the standard library
}

func (u usedNames) add(c *buildTools) {
	for _, use := range slices.AppendSeq(slices.Clone(c.missing), maps.Keys(c.model.Uses)) {
		if u.byPackage[use.Path] == nil {
			u.byPackage[use.Path] = map[string]bool{}
		}
		u.byPackage[use.Path][use.Name] = true
		if dir := c.imports.dir(use.Path); dir != "" && use.Path != c.model.Path {
			u.dirs[use.Path] = dir
		}
	}
}

// importedConstraints returns those of other packages' files that can change what the used names mean.
func (g *generator) importedConstraints(used usedNames) ([]constraint.Expr, error) {
	var constraints []constraint.Expr
	for path, dir := range used.dirs {
		files, err := g.importedFiles.get(dir, func() ([]*source.File, error) { return parseIfConstrained(dir) })
		if err != nil {
			return nil, err
		}
		constraints = append(constraints, source.ConstraintsOn(files, used.byPackage[path])...)
	}
	return constraints, nil
}

// parseIfConstrained returns the files of an imported package, if any of them has a build constraint.
func parseIfConstrained(dir string) ([]*source.File, error) {
	files, err := source.ReadDir(dir)
	files = filter(files, func(f *source.File) bool { return !f.IsTest() && !f.IsGenerated() && !f.IsEmpty() })
	fset := token.NewFileSet()
	for _, f := range files {
		f.Parse(fset, parser.ImportsOnly)
	}
	if !source.AnyConstrained(files) {
		return nil, err
	}
	for _, f := range files {
		f.Parse(fset, 0)
	}
	return filter(files, (*source.File).InSomeBuild), err
}

// dropUnbuildable forgets the builds in which the package does not compile, because
// a declaration that other builds have is missing or is there twice. It keeps one
// if no other has one of its annotated files, so that the file's mistakes are reported.
func (p *packageState) dropUnbuildable() {
	inSomeBuild := map[model.Use]bool{}
	for _, c := range p.perBuild {
		for use := range c.model.Uses {
			inSomeBuild[use] = true
			inSomeBuild[model.Use{Path: use.Path, Name: source.AllNames}] = true
		}
	}
	compiles := func(c *buildTools) bool {
		return !c.redeclares && !slices.ContainsFunc(c.missing, func(use model.Use) bool { return inSomeBuild[use] })
	}
	covered := map[*source.File]bool{}
	for _, c := range filter(p.perBuild, compiles) {
		for _, f := range c.files {
			covered[f] = true
		}
	}
	p.perBuild = filter(p.perBuild, func(c *buildTools) bool {
		return compiles(c) || slices.ContainsFunc(c.files, func(f *source.File) bool { return !covered[f] && f.HasDirective() })
	})
}

// collectDiagnostics gathers those of every build. If only some builds of a file have a mistake, it says which.
func (p *packageState) collectDiagnostics() {
	classesWith := map[string][]*builds.Class{}
	for _, c := range p.perBuild {
		for _, d := range c.diags {
			classesWith[d.String()] = append(classesWith[d.String()], c.class)
		}
	}
	for _, c := range p.perBuild {
		for _, d := range c.diags {
			with := classesWith[d.String()]
			var without []*builds.Class
			for _, other := range p.perBuild {
				hasFile := slices.ContainsFunc(other.files, func(f *source.File) bool { return f.Path == d.Pos.Filename })
				if hasFile && !slices.Contains(with, other.class) {
					without = append(without, other.class)
				}
			}
			if without != nil {
				d.Message += " (in builds with " + p.partition.Constraint(with, without).String() + ")"
			}
			p.diags = append(p.diags, d)
		}
	}
}

// listTools gathers the tools of every platform under the package's tags. Of those
// with one name, it takes the commonest platform's.
func (p *packageState) listTools() {
	type key struct{ receiver, name string }
	index := map[key]int{}
	receiverOrder := map[string]int{"": 0}
	for _, c := range p.perBuild {
		if !p.partition.Allows(c.class, p.tags) {
			continue
		}
		for _, set := range c.model.Sets {
			for _, t := range set.Tools {
				tool := toolOf(t, set.Receiver)
				k := key{tool.Receiver, tool.Name}
				if _, listed := index[k]; !listed {
					index[k] = len(p.Tools)
					tool.Excluded = true
					p.Tools = append(p.Tools, tool)
				}
				if p.partition.Holds(c.class, p.host) {
					p.Tools[index[k]].Excluded = false
				}
				if _, seen := receiverOrder[tool.Receiver]; !seen {
					receiverOrder[tool.Receiver] = len(receiverOrder)
				}
			}
		}
	}
	slices.SortStableFunc(p.Tools, func(a, b Tool) int { return receiverOrder[a.Receiver] - receiverOrder[b.Receiver] })
}

// checkTestNames reports a test file that takes the name of the generated function.
func (p *packageState) checkTestNames() {
	pos := p.fset.Position(p.declared[p.Options.Func])
	hasFunctions := slices.ContainsFunc(p.Tools, func(t Tool) bool { return t.Receiver == "" })
	if hasFunctions && strings.HasSuffix(pos.Filename, "_test.go") {
		p.diags.Errorf(pos, "%s is also the name of what toolgen generates; rename it, or choose another name with -func", p.Options.Func)
	}
}

// warnOfNewerGo adds a warning if the go command is of a later release than this program can read.
func (g *generator) warnOfNewerGo(p *packageState) {
	builtWith := runtime.Version()
	for _, release := range slices.Backward(g.host.build.Tags) {
		if version.IsValid(builtWith) && version.Compare(release, version.Lang(builtWith)) > 0 {
			p.diags.Warnf(token.Position{}, "this toolgen was built with %s, and the go command is %s; "+
				"if the source is right, run it as go tool toolgen, which builds it anew", builtWith, release)
			return
		}
	}
}
