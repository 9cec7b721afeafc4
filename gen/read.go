package gen

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"go/token"
	"io"
	"path/filepath"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/source"
)

// A packageState is a package while it is being generated.
type packageState struct {
	*Package
	fset   *token.FileSet
	module string       // the path of its module
	tags   []string     // from flags, go:generate lines and GOFLAGS
	host   builds.Build // what go build builds with those tags
	diags  model.Diagnostics

	// files are those of every build, less tests and generated files. There are
	// none if the package has no directives, or does not parse.
	files []*source.File
	// declared has where each package-level name of any build or test is declared.
	declared map[string]token.Pos

	// partition divides all builds into the classes whose tools can differ.
	partition *builds.Partition
	// perBuild has the tools of each class in which the package has files, and emptyClasses has the other classes.
	perBuild     []*buildTools
	emptyClasses []*builds.Class
}

// read parses a package's files and finds its options. It does not look at imports.
func (g *generator) read(ctx context.Context, t target) (*packageState, error) {
	files, err := source.ReadDir(t.dir)
	if len(files) == 0 && t.problem != "" {
		return nil, errors.New(t.problem)
	}
	p := &packageState{Package: &Package{Path: t.path, Dir: t.dir}, fset: g.fset, host: g.host.build}
	if err != nil {
		p.diags.Errorf(token.Position{}, "%v", err)
	}
	_, p.module = moduleOf(t.dir)
	lineOptions, err := g.readGenerateLines(ctx, p, files)
	if err != nil {
		return nil, err
	}
	lineOptions.Strict = lineOptions.Strict && !g.ignoreStrict
	p.Options = g.options.or(lineOptions).or(defaults)
	p.tags = slices.Concat(g.host.goflagsTags, splitTags(p.Options.Tags))
	p.host.Tags = sortedSet(g.host.build.Tags, p.tags)

	sources, tests := p.parse(files)
	if len(sources) > 0 {
		p.Name = sources[0].Syntax.Name.Name
	}
	first := slices.IndexFunc(sources, (*source.File).HasDirective)
	if first >= 0 && !p.diags.Failed() {
		p.keepPackageOf(sources[first], slices.Concat(sources, tests))
	}
	return p, nil
}

// parse returns the files that can hold tools, and the test files. It reports the tools in any file that cannot.
func (p *packageState) parse(files []*source.File) (sources, tests []*source.File) {
	for _, f := range files {
		if p.Options.isOutput(f) {
			continue
		}
		f.Parse(p.fset, 0)
		onHost := p.host.Meets(f.Constraint)
		switch {
		case f.IsTest():
			tests = append(tests, f)
			p.reportTools(f, p.diags.Errorf, "a test file cannot hold tools; move this one to a file whose name does not end in _test.go")
		case onHost || f.InSomeBuild():
			sources = append(sources, f)
			if !f.InSomeBuild() {
				p.reportTools(f, p.diags.Errorf, "a tool's file cannot depend on the build tag "+emit.Tag+", which hides generated files")
			}
			// A file that does not parse may hold tools, so nothing is generated or removed without it.
			if onHost || f.HasDirective() || bytes.Contains(f.Data, []byte(directive.Prefix)) {
				p.diags = append(p.diags, f.Errors...)
			}
		case slices.Contains(builds.Tags(f.Constraint), "ignore"):
			p.reportTools(f, p.diags.Warnf, "this tool is left out, as its file has the build tag ignore")
		default:
			p.reportTools(f, p.diags.Errorf, "no build that toolgen can load meets this file's constraint, "+f.Constraint.String())
		}
	}
	return sources, tests
}

// keepPackageOf keeps those of the files that have the same package clause as first.
func (p *packageState) keepPackageOf(first *source.File, files []*source.File) {
	p.Name = first.Syntax.Name.Name
	p.declared = map[string]token.Pos{}
	for _, f := range files {
		name := f.Syntax.Name.Name
		switch {
		case f.IsTest():
		case name == p.Name:
			p.files = append(p.files, f)
		default:
			p.reportTools(f, p.diags.Errorf, "this file is of package "+name+", and "+first.Name()+" of package "+p.Name)
		}
		if name == p.Name && f.InSomeBuild() {
			for _, d := range f.Declarations() {
				p.declared[d.Name.Name] = cmp.Or(p.declared[d.Name.Name], d.Name.Pos())
			}
		}
	}
}

// reportTools reports each tool in a file that is not generated from.
func (p *packageState) reportTools(f *source.File, report func(token.Position, string, ...any), why string) {
	for _, d := range f.Directives() {
		if d.MakesTools() {
			report(p.fset.Position(d.Pos), "%s", why)
		}
	}
}

func (p *packageState) filesIn(b builds.Build) []*source.File {
	return filter(p.files, func(f *source.File) bool { return b.Meets(f.Constraint) })
}

// readGenerateLines returns the options that go generate would run toolgen with on a
// package: those of its own lines, and of the lines in directories above that name it.
func (g *generator) readGenerateLines(ctx context.Context, p *packageState, files []*source.File) (Options, error) {
	lines := source.GenerateLines(files, g.runner.Environ())
	for dir := p.Dir; !isModuleRoot(dir) && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		above, _ := g.linesAbove.get(dir, func() ([]source.GenerateLine, error) {
			files, _ := source.ReadDir(dir) // what cannot be read is another package's mistake
			return source.GenerateLines(files, g.runner.Environ()), nil
		})
		lines = append(lines, above...)
	}
	var merged Options
	for _, line := range lines {
		runner := g.runner
		runner.Dir = filepath.Dir(line.Pos.Filename)
		isOwn := runner.Dir == p.Dir
		options, patterns, err := parseArgs(line.Args)
		if err != nil && isOwn {
			p.diags.Errorf(line.Pos, "go:generate: %v", err)
		}
		if err != nil || !isOwn && options == (Options{}) {
			continue
		}
		targets, err := g.lineTargets.get(line.Pos.String(), func() ([]target, error) { return resolve(ctx, runner, patterns) })
		if err != nil {
			return merged, err
		}
		if !slices.ContainsFunc(targets, func(t target) bool { return t.path == p.Path }) {
			continue
		}
		if conflict(merged.Func, options.Func) || conflict(merged.Output, options.Output) {
			p.diags.Errorf(line.Pos, "go:generate: another line gives %s another -func or -output, and each run would undo the other",
				p.Path)
		}
		merged = merged.or(options)
		p.GoGenerate = p.GoGenerate || isOwn && g.host.build.Meets(line.Constraint)
	}
	return merged, nil
}

func conflict(a, b string) bool { return a != "" && b != "" && a != b }

// parseArgs reads the arguments of a go:generate line.
func parseArgs(args []string) (options Options, patterns []string, err error) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	options.Register(flags)
	if err := flags.Parse(args); err != nil {
		return options, nil, err
	}
	patterns = flags.Args()
	// A bare word is most often another command, as in toolgen check ./..., and then matches no package.
	if len(patterns) > 0 && token.IsIdentifier(patterns[0]) {
		patterns = patterns[:1]
	}
	return options, patterns, options.Validate()
}

// filter returns the items to keep, and leaves the slice as it is.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func sortedSet(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}
