package gen

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/derive"
	"github.com/toolgen/toolgen/gen/internal/loader"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A view is a package's tools as one class of builds has them.
type view struct {
	class   *builds.Class
	files   []*file
	imports *importSet

	model *model.Package
	diags model.Diagnostics
	// missing has what the source names and this build lacks, if that may have spoiled the tools.
	missing   []model.Use
	redeclare bool // two of its files declare one name
}

// look returns the package's view in a build. If the build is not the host's, the
// host's imports still serve where none of the tools' types can differ between them.
func (r *reader) look(ctx context.Context, u *unit, b builds.Build, importsDiffer bool) (*view, error) {
	files, isHost := u.filesIn(b), fmt.Sprint(b) == fmt.Sprint(u.host)
	imports, err := r.imports(ctx, u.host, r.hostImports[fmt.Sprint(u.host)])
	if err != nil {
		return nil, err
	}
	if isHost || !importsDiffer && imports.has(importPaths(files)) {
		if v, err := u.view(files, imports); err != nil || isHost || !v.diags.Failed() {
			return v, err
		}
	}
	if imports, err = r.imports(ctx, b, importPaths(files)); err != nil {
		return nil, err
	}
	return u.view(files, imports)
}

func (u *unit) view(files []*file, imports *importSet) (*view, error) {
	for {
		v := &view{files: files, imports: imports}
		partial := v.load(u)
		if partial == nil {
			v.diags = append(v.diags, derive.Schemas(v.model, u.Options.Strict)...)
			if !v.diags.Failed() {
				v.missing = nil
			}
			return v, nil
		}
		if err := imports.complete(partial); err != nil {
			return nil, err
		}
	}
}

// load builds the model. If it returns packages, it needs them whole and must be run again.
func (v *view) load(u *unit) (partial []string) {
	v.imports.lock.RLock()
	defer v.imports.lock.RUnlock()
	in := loader.Input{Fset: v.imports.fset, Types: types.NewPackage(u.Path, u.Name), Module: u.module, Locate: v.imports.locate, Func: u.Options.Func}
	for _, f := range v.files {
		in.Files = append(in.Files, f.syntax)
	}
	config := &types.Config{Importer: v.imports, IgnoreFuncBodies: true, Sizes: types.SizesFor("gc", "amd64"), Error: func(err error) {
		in.Errors = append(in.Errors, err.(types.Error)) //nolint:errorlint // the checker passes nothing else
	}}
	_ = types.NewChecker(config, in.Fset, in.Types, nil).Files(in.Files) // in.Errors has it
	v.model, v.diags = loader.Load(in)
	v.readErrors(in)
	used := map[string]bool{}
	for use := range v.model.Uses {
		used[use.Path] = true
	}
	for _, path := range slices.Sorted(maps.Keys(used)) {
		if v.imports.isPartial(path) {
			partial = append(partial, path)
		} else if p := v.imports.all[path]; p != nil && path != u.Path {
			v.checkParsed(p)
		}
	}
	return partial
}

var (
	undefined  = regexp.MustCompile(`^undefined: (?:(\S+)\.)?(\S+)`)
	unimported = regexp.MustCompile(`^could not import (\S+)`)
	redeclared = regexp.MustCompile(`redeclared in this block$|^method \S+ already declared`)
)

// readErrors finds the type errors that can mean that the package is not for this build.
func (v *view) readErrors(in loader.Input) {
	for _, err := range in.Errors {
		if m := unimported.FindStringSubmatch(err.Msg); m != nil {
			v.missing = append(v.missing, model.Use{Path: m[1], Name: wholePackage})
		} else if m := undefined.FindStringSubmatch(err.Msg); m != nil {
			v.missing = append(v.missing, model.Use{Path: importedAs(in, err.Pos, m[1]), Name: m[2]})
		}
		v.redeclare = v.redeclare || redeclared.MatchString(err.Msg)
	}
}

// importedAs returns the path of the package that has a name at pos, or the package's own.
func importedAs(in loader.Input, pos token.Pos, name string) string {
	if i := slices.IndexFunc(in.Files, func(f *ast.File) bool { return f.FileStart <= pos && pos <= f.FileEnd }); i >= 0 {
		if imported, ok := in.Types.Scope().Child(i).Lookup(name).(*types.PkgName); ok {
			return imported.Imported().Path()
		}
	}
	return in.Types.Path()
}

var lineAndColumn = regexp.MustCompile(`^(.*?):(\d+)(?::(\d+))?$`)

// checkParsed reports the syntax errors of a package that the tools use, as they can hide fields and constants.
func (v *view) checkParsed(p *packages.Package) {
	for _, e := range p.Errors {
		if m := lineAndColumn.FindStringSubmatch(e.Pos); m != nil && e.Kind == packages.ParseError {
			line, _ := strconv.Atoi(m[2])
			column, _ := strconv.Atoi(m[3])
			v.diags.Errorf(token.Position{Filename: m[1], Line: line, Column: column}, "%s", e.Msg)
		}
	}
}
