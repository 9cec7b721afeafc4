package loader

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	pathpkg "path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/suggest"
)

// fillAs models a type that has the schema of the one which its as= names.
func (l *loader) fillAs(out *model.Type, named *types.Named, dir direction, use token.Pos, given settings, scope *typeScope) {
	pos := given.flags["as"]
	target, err := scope.parse(given.as)
	if err != nil {
		l.diags.Errorf(pos, "as=%s: %v", given.as, err)
		out.Kind = model.Any
		return
	}
	isItself := types.Identical(target, named)
	out.Kind = leafKind(named, dir)
	switch {
	case isMessage(named):
		l.diags.Errorf(pos, "as= cannot be said of %s, which protojson converts; choose its fields with only= or omit=", out.DisplayName)
		out.Kind = model.Any
	case types.IsInterface(named) && dir == inResults && types.IsInterface(target):
		out.Kind = model.Any
	case out.Kind == model.JSON || out.Kind == model.Text:
		out.Origin = model.Declared
		if scope.usedParameter {
			out.Doc = "" // the comment of a wrapper such as Optional[T] says nothing of the value
		}
		if scope.usedParameter || isItself {
			out.Origin = model.ViaEncodingJSON
		}
		l.withEncodingJSON(l.viaEncodingJSON || out.Origin == model.ViaEncodingJSON, func() { l.setAs(out, target, isItself, dir, use) })
		if out.Kind == model.Text && out.As.Types() != model.Leaves[model.Text].Types {
			l.diags.Errorf(pos, "%s has text methods, so it is a string, and %s is none", out.DisplayName, given.as)
		}
	default:
		// A type such as a lenient integer needs no method to be written as one.
		l.fill(out, named, dir, use)
		isAlike := types.Identical(target.Underlying(), named.Underlying()) && leafKind(target, dir) == model.Invalid
		if !isAlike && !types.IsInterface(named) {
			l.diags.Errorf(pos, "%s has no %s method to convert it to %s; give it one, or remove as=",
				out.DisplayName, codecMethod(dir, "JSON"), given.as)
			out.Kind, out.Fields, out.Problem = model.Any, nil, ""
		}
	}
}

// setAs gives out the schema of target, or if that is the type itself, of its fields.
func (l *loader) setAs(out *model.Type, target types.Type, isItself bool, dir direction, use token.Pos) {
	as := &model.Type{Foreign: out.Foreign, DisplayName: out.DisplayName}
	if isItself {
		l.fillByStructure(as, target, dir, use)
	} else {
		as = l.typeOf(target, dir, use)
	}
	for link := as; link != nil; link = link.Deref().As {
		if link.Deref() == out {
			as = &model.Type{Problem: "has an as= that leads back to itself"}
			break
		}
	}
	out.As = as
}

// A typeScope evaluates the text of an as=. It looks up each name itself, since the text may
// name a type parameter of the subject, or a package that no file imports.
type typeScope struct {
	subject *types.Named // the type that has the as=
	file    *ast.File    // where the as= stands
	pkg     *types.Package
	// usedParameter is set once a type parameter has been looked up.
	usedParameter bool
}

// typeNames matches Name and pkg.Name in the text of a type.
var typeNames = regexp.MustCompile(`[\pL\pN_]+(\.[\pL\pN_]+)?`)

// parse has go/types evaluate text, in a package that holds just the names in it.
func (s *typeScope) parse(text string) (types.Type, error) {
	scratch := types.NewPackage("scratch", "scratch")
	for _, name := range typeNames.FindAllString(text, -1) {
		identifier := strings.ReplaceAll(name, ".", "_")
		if !token.IsIdentifier(identifier) {
			continue // map, or the length of an array
		}
		t, err := s.lookup(name)
		if err != nil {
			return nil, err
		}
		scratch.Scope().Insert(types.NewTypeName(token.NoPos, nil, identifier, t))
	}
	result, err := types.Eval(token.NewFileSet(), scratch, token.NoPos, strings.ReplaceAll(text, ".", "_"))
	if wrong, ok := errors.AsType[types.Error](err); ok {
		return nil, errors.New(wrong.Msg)
	}
	if err != nil || !result.IsType() {
		return nil, errors.New("write a type, such as string, []int, time.Time or a type parameter")
	}
	if result.Type == s.subject.Origin() {
		return s.subject, nil
	}
	if named, ok := result.Type.(*types.Named); ok && named.TypeParams().Len() > named.TypeArgs().Len() {
		return nil, fmt.Errorf("%s needs type arguments", named.Obj().Name())
	}
	return result.Type, nil
}

// lookup finds the type that Name or pkg.Name means.
func (s *typeScope) lookup(name string) (types.Type, error) {
	if qualifier, name, ok := strings.Cut(name, "."); ok {
		return s.qualified(qualifier, name)
	}
	for i, parameter := range slices.Collect(s.subject.TypeParams().TypeParams()) {
		if parameter.Obj().Name() == name {
			s.usedParameter = true
			return s.subject.TypeArgs().At(i), nil
		}
	}
	for _, scope := range []*types.Scope{s.pkg.Scope(), types.Universe} {
		if obj, ok := scope.Lookup(name).(*types.TypeName); ok {
			return obj.Type(), nil
		}
	}
	choices := slices.Concat(s.pkg.Scope().Names(), types.Universe.Names())
	return nil, fmt.Errorf("there is no type %s%s", name, suggest.Hint(name, choices))
}

func (s *typeScope) qualified(qualifier, name string) (types.Type, error) {
	imported := importedAs(qualifier, s.file, s.pkg)
	// After the file's own import come the subject's package, and those that other files import.
	for _, pkg := range slices.Concat([]*types.Package{imported, s.subject.Obj().Pkg()}, s.pkg.Imports()) {
		if pkg == nil || pkg != imported && pkg.Name() != qualifier {
			continue
		}
		if obj, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok {
			return obj.Type(), nil
		}
	}
	// Go refuses an import that only a comment uses, so types such as time.Time need none.
	for _, leaf := range model.Leaves {
		for _, known := range leaf.GoTypes {
			if path, ok := strings.CutSuffix(known, "."+name); ok && pathpkg.Base(path) == qualifier {
				obj := types.NewTypeName(token.NoPos, types.NewPackage(path, qualifier), name, nil)
				return types.NewNamed(obj, types.NewStruct(nil, nil), nil), nil
			}
		}
	}
	return nil, fmt.Errorf("there is no type %s.%s in the packages that this file imports", qualifier, name)
}

// importedAs returns the package that has a name in a file of pkg, or nil.
func importedAs(name string, file *ast.File, pkg *types.Package) *types.Package {
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		at := slices.IndexFunc(pkg.Imports(), func(p *types.Package) bool { return p.Path() == path })
		if at < 0 {
			continue
		}
		imported := pkg.Imports()[at]
		if spec.Name != nil && spec.Name.Name == name || (spec.Name == nil || spec.Name.Name == "_") && imported.Name() == name {
			return imported
		}
	}
	return nil
}
