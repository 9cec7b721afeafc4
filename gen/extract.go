package gen

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/derive"
	"github.com/toolgen/toolgen/gen/internal/hookcheck"
	"github.com/toolgen/toolgen/gen/internal/loader"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/source"
)

// buildTools are a package's tools as one class of builds has them.
type buildTools struct {
	class   *builds.Class
	files   []*source.File
	imports importSet

	model *model.Package
	diags model.Diagnostics
	// missing has what the source names and this build lacks. It is empty if the tools have no mistake.
	missing []model.Use
	// redeclares is set if two of the files declare one name.
	redeclares bool
}

// extractFromBuild returns the package's tools in a build. A load of imports is costly,
// so another build uses the host's, unless the tools' types can differ between them.
func (g *generator) extractFromBuild(ctx context.Context, p *packageState, b builds.Build, importsDiffer bool) (*buildTools, error) {
	files := p.filesIn(b)
	paths, hostPaths := source.Imports(files), g.hostImports[p.host.String()]
	isHost := b.String() == p.host.String()
	needsMore := slices.ContainsFunc(paths, func(path string) bool { return isLoadable(path) && !slices.Contains(hostPaths, path) })
	if isHost || !importsDiffer && !needsMore {
		c, err := g.extractFromFiles(ctx, p, files, p.host, hostPaths)
		if err != nil || isHost || !c.diags.Failed() {
			return c, err
		}
	}
	return g.extractFromFiles(ctx, p, files, b, paths)
}

// extractFromFiles goes from syntax to schemas: it loads the imports at paths for build b,
// type-checks the files, loads the model of their tools, derives the tools' schemas, and checks their hooks.
func (g *generator) extractFromFiles(
	ctx context.Context, p *packageState, files []*source.File, b builds.Build, paths []string,
) (*buildTools, error) {
	var c *buildTools
	// Reading every dependency takes longer, so it is first tried without where that is likely to do.
	for _, withDeps := range []bool{g.likelyNeedsDeps, true} {
		imports, err := g.importSets.get(fmt.Sprint(b, paths, withDeps), func() (importSet, error) {
			return g.loadImports(ctx, b, paths, withDeps)
		})
		if err != nil {
			return nil, err
		}
		checked := p.typeCheck(files, imports)
		c = &buildTools{files: files, imports: imports}
		c.model, c.diags = loader.Load(checked)
		c.classifyErrors(checked)
		if withDeps || !c.usesPartialPackage() {
			break
		}
	}
	c.reportSyntaxErrorsOfImports()
	c.diags = append(c.diags, derive.Schemas(c.model, p.Options.Strict)...)
	c.diags = append(c.diags, hookcheck.Check(c.model, p.fset, files, c.imports)...)
	if !c.diags.Failed() {
		c.missing = nil
	}
	return c, nil
}

// typeCheck returns the package's own declarations with their types, and any type errors.
//
// go/packages loads only the imports. Given the package itself, it would compile
// it on every run, need a C compiler for cgo, and take a load for each build.
func (p *packageState) typeCheck(files []*source.File, imports importSet) loader.Input {
	pkg := types.NewPackage(p.Path, p.Name)
	in := loader.Input{Fset: p.fset, Types: pkg, Module: p.module, Locate: imports.locate, Func: p.Options.Func}
	for _, f := range files {
		in.Files = append(in.Files, f.Syntax)
	}
	config := &types.Config{Importer: imports, IgnoreFuncBodies: true, Sizes: types.SizesFor("gc", "amd64")}
	config.Error = func(err error) {
		in.Errors = append(in.Errors, err.(types.Error)) //nolint:errorlint // the checker passes nothing else
	}
	_ = types.NewChecker(config, p.fset, pkg, nil).Files(in.Files) // the error is among in.Errors
	return in
}

// usesPartialPackage reports whether a tool has a type from a package that was loaded only
// as far as other packages mention it. Such a package lacks an enum's constants and a union's variants.
func (c *buildTools) usesPartialPackage() bool {
	for use := range c.model.Uses {
		p := c.imports[use.Path]
		if p == nil || use.Path == c.model.Path || p.Types.Complete() {
			continue
		}
		// A struct of the standard library, such as time.Time, needs nothing more of its package.
		obj := p.Types.Scope().Lookup(use.Name)
		if obj == nil || c.imports.dir(use.Path) != "" {
			return true
		}
		if _, isStruct := obj.Type().Underlying().(*types.Struct); !isStruct {
			return true
		}
	}
	return false
}

var (
	undefined  = regexp.MustCompile(`^undefined: (?:(\S+)\.)?(\S+)`)
	unimported = regexp.MustCompile(`^could not import (\S+)`)
	redeclared = regexp.MustCompile(`redeclared in this block$|^method \S+ already declared`)
)

// classifyErrors notes the type errors that can mean that the package is not meant for this build.
func (c *buildTools) classifyErrors(in loader.Input) {
	for _, err := range in.Errors {
		if match := unimported.FindStringSubmatch(err.Msg); match != nil {
			c.missing = append(c.missing, model.Use{Path: match[1], Name: source.AllNames})
		}
		if match := undefined.FindStringSubmatch(err.Msg); match != nil {
			c.missing = append(c.missing, model.Use{Path: pathOfQualifier(in, err.Pos, match[1]), Name: match[2]})
		}
		c.redeclares = c.redeclares || redeclared.MatchString(err.Msg)
	}
}

// pathOfQualifier returns the path of the package that the file at pos imports by that name, or else the package's own.
func pathOfQualifier(in loader.Input, pos token.Pos, name string) string {
	i := slices.IndexFunc(in.Files, func(f *ast.File) bool { return f.FileStart <= pos && pos <= f.FileEnd })
	if i >= 0 {
		fileScope := in.Types.Scope().Child(i)
		if imported, ok := fileScope.Lookup(name).(*types.PkgName); ok {
			return imported.Imported().Path()
		}
	}
	return in.Types.Path()
}

var lineAndColumn = regexp.MustCompile(`^(.*?):(\d+)(?::(\d+))?$`)

// reportSyntaxErrorsOfImports reports those of the packages that the tools use, since they can hide fields and constants.
func (c *buildTools) reportSyntaxErrorsOfImports() {
	reported := map[string]bool{c.model.Path: true}
	for use := range c.model.Uses {
		if reported[use.Path] || c.imports[use.Path] == nil {
			continue
		}
		reported[use.Path] = true
		for _, e := range c.imports[use.Path].Errors {
			match := lineAndColumn.FindStringSubmatch(e.Pos)
			if match != nil && e.Kind == packages.ParseError {
				line, _ := strconv.Atoi(match[2])
				column, _ := strconv.Atoi(match[3])
				c.diags.Errorf(token.Position{Filename: match[1], Line: line, Column: column}, "%s", e.Msg)
			}
		}
	}
}
