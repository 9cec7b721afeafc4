package loader

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// Input is a package, as go/packages or go/analysis gives it.
type Input struct {
	Fset  *token.FileSet
	Files []*ast.File
	Types *types.Package
	// Errors are the type checker's. They matter only where they spoil a tool's types.
	Errors []types.Error
	// Module is the path of the package's module.
	Module string
	// Locate finds an imported package.
	Locate func(pkg *types.Package) Location
	// Func is the name of the function and the methods to be generated.
	Func string
}

// A loader holds the state of one call of Load.
type loader struct {
	Input
	pkg   *model.Package
	diags model.Diagnostics

	sources map[string]*source // by package path and file name
	parsed  map[*ast.Comment]line
	indexes map[*types.Package]*packageIndex
	foreign map[*types.Package]bool

	// named has the model of each named type, for each direction.
	named map[cacheKey]*typeutil.Map
	// viaEncodingJSON is set while modelling a value that a type's own method hands to encoding/json.
	viaEncodingJSON bool
	depth           int // of the calls of typeOf
	// constantsOf has the types that may have constants, by model.Type.ID.
	constantsOf map[string]*types.Named
	// overrules has the //toolgen:type lines that name their type.
	overrules []*overrule

	// supported has the types in which checkSupported found nothing wrong.
	supported map[*model.Type]bool
	// warnedIn has the types that warnOfGaps has been through, and warnedOf the subjects of its warnings.
	warnedIn map[*model.Type]bool
	warnedOf map[string]bool
	pathLog  pathLog
}

// Load returns the package's tools and all that is wrong with them. The model
// is complete enough to derive schemas from even when there are mistakes.
func Load(in Input) (*model.Package, model.Diagnostics) {
	l := &loader{
		Input:       in,
		sources:     map[string]*source{},
		parsed:      map[*ast.Comment]line{},
		indexes:     map[*types.Package]*packageIndex{},
		foreign:     map[*types.Package]bool{},
		constantsOf: map[string]*types.Named{},
		named:       map[cacheKey]*typeutil.Map{},
		supported:   map[*model.Type]bool{},
		warnedIn:    map[*model.Type]bool{},
		warnedOf:    map[string]bool{},
		pathLog:     pathLog{found: map[token.Position]bool{}},
	}
	l.pkg = &model.Package{
		Name: in.Types.Name(), Path: in.Types.Path(),
		Declared: map[string]bool{}, Uses: map[model.Use]bool{}, ReadOnly: map[string]bool{},
	}
	for _, name := range in.Types.Scope().Names() {
		l.pkg.Declared[name] = true
	}
	files := slices.SortedFunc(slices.Values(in.Files), func(a, b *ast.File) int {
		return strings.Compare(filepath.Base(l.position(a.Package).Filename), filepath.Base(l.position(b.Package).Filename))
	})
	for _, file := range files {
		l.sources[sourceKey(in.Types, l.position(file.Package).Filename)] = &source{file: file, editable: !ast.IsGenerated(file)}
		l.findOverrules(file)
	}
	for _, file := range files {
		l.checkPlacement(file)
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				l.loadFunction(file, decl)
			case *ast.GenDecl:
				l.exposeFields(decl)
			}
		}
	}
	l.checkOverrules()
	l.checkNames()
	return l.pkg, l.diags
}

func (l *loader) position(pos token.Pos) token.Position { return l.Fset.Position(pos) }

// recordUse records that the generated code depends on obj, so that it gets the build constraints of obj's file.
func (l *loader) recordUse(obj types.Object) {
	if obj.Pkg() != nil {
		l.pkg.Uses[model.Use{Path: obj.Pkg().Path(), Name: obj.Name()}] = true
	}
}

// addToSet puts a tool in its receiver's set.
func (l *loader) addToSet(t *model.Tool, recv *model.Receiver) {
	at := slices.IndexFunc(l.pkg.Sets, func(s *model.Set) bool {
		return s.Receiver == recv || s.Receiver != nil && recv != nil && s.Receiver.Type == recv.Type
	})
	if at < 0 {
		at = len(l.pkg.Sets)
		if recv == nil {
			at = 0 // the functions come first
		}
		l.pkg.Sets = slices.Insert(l.pkg.Sets, at, &model.Set{Receiver: recv})
	}
	set := l.pkg.Sets[at]
	set.Tools = append(set.Tools, t)
	if recv != nil && recv.Pointer {
		set.Receiver.Pointer = true
	}
}

// checkNames finds tools of one set that share a name, and what already has the
// name of the function to be generated.
func (l *loader) checkNames() {
	for _, set := range l.pkg.Sets {
		first := map[string]*model.Tool{}
		for _, t := range set.Tools {
			if other := first[t.Name]; other != nil {
				l.diags.Errorf(t.Pos, "%s has the tool name %q, which %s already has; give one another with %s",
					t.Selector(), t.Name, other.Selector(), renameOptions(t))
			} else {
				first[t.Name] = t
			}
		}
		taken := l.Types.Scope().Lookup(l.Func)
		if set.Receiver != nil {
			taken = directMember(l.Types.Scope().Lookup(set.Receiver.Type).Type(), l.Types, l.Func)
		}
		if taken != nil {
			l.diags.Errorf(l.position(taken.Pos()), "%s is also the name of what toolgen generates; "+
				"rename it, or choose another name with -func", l.Func)
		}
	}
}

// renameOptions returns the options by which a tool can get another name.
func renameOptions(t *model.Tool) string {
	if t.Field == "" {
		return "name="
	}
	return "prefix=" + model.SnakeCase(t.Field) + "_ or name=, or under * leave it out with except="
}
