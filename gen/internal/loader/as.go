package loader

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	pathpkg "path"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/suggest"
)

// fillAs models a type that has the schema of the one which its as= names.
func (l *loader) fillAs(out *model.Type, named *types.Named, dir direction, use token.Pos, m typeMarks) {
	pos := m.flags["as"]
	scope := &typeScope{loader: l, subject: named, file: m.file, pkg: m.pkg}
	target, err := scope.parse(m.as)
	if err != nil {
		l.diags.Errorf(pos, "as=%s: %v", m.as, err)
		out.Kind = model.Any
		return
	}
	isItself := types.Identical(target, named)
	out.Kind = ownKind(named, dir)
	switch {
	case isMessage(named):
		l.diags.Errorf(pos, "as= cannot be said of %s, which protojson converts; choose its fields with only= or omit=", out.Written)
		out.Kind = model.Any
	case types.IsInterface(named) && dir == outward && types.IsInterface(target):
		out.Kind = model.Any
	case out.Kind == model.JSON || out.Kind == model.Text:
		out.Origin = model.Declared
		if scope.usedParameter {
			out.Doc = ""
		}
		if scope.usedParameter || isItself {
			out.Origin = model.HandedOver
			l.modelling(true, func() { l.convert(out, target, isItself, dir, use) })
		} else {
			l.convert(out, target, isItself, dir, use)
		}
		if out.Kind == model.Text && out.As.Types() != model.Leaves[model.Text].Types {
			l.diags.Errorf(pos, "%s has text methods, so it is a string, and %s is none", out.Written, m.as)
		}
	default:
		// A type such as a lenient integer needs no method to be written as one.
		l.fill(out, named, dir, use)
		isAlike := types.Identical(target.Underlying(), named.Underlying()) && ownKind(target, dir) == model.Invalid
		if !isAlike && !types.IsInterface(named) {
			l.diags.Errorf(pos, "%s has no %s method to convert it to %s; give it one, or remove as=", out.Written, codecMethod(dir, "JSON"), m.as)
			out.Kind, out.Fields, out.Why = model.Any, nil, ""
		}
	}
}

// convert gives out the schema of target, or if that is the type itself, of its fields.
func (l *loader) convert(out *model.Type, target types.Type, isItself bool, dir direction, use token.Pos) {
	as := &model.Type{Foreign: out.Foreign, Written: out.Written}
	if isItself {
		l.fillByStructure(as, target, dir, use)
	} else {
		as = l.typeOf(target, dir, use)
	}
	for link := as; link != nil; link = link.Deref().As {
		if link.Deref() == out {
			as = &model.Type{Why: "has an as= that leads back to itself"}
			break
		}
	}
	out.As = as
}

// A typeScope finds the type that the text of an as= means. Export data has no
// scopes of files, so the type checker cannot be asked.
type typeScope struct {
	*loader
	subject       *types.Named
	file          *ast.File
	pkg           *types.Package
	usedParameter bool
}

var errNoType = errors.New("write a type, such as string, []int, time.Time or a type parameter")

func (s *typeScope) parse(text string) (types.Type, error) {
	expr, err := parser.ParseExpr(text)
	if err != nil {
		return nil, errNoType
	}
	t, err := s.resolve(expr)
	if err == nil && t == s.subject.Origin() {
		return s.subject, nil
	}
	if named, ok := t.(*types.Named); ok && named.TypeParams().Len() > named.TypeArgs().Len() {
		return nil, fmt.Errorf("%s needs type arguments", named.Obj().Name())
	}
	return t, err
}

func (s *typeScope) resolve(expr ast.Expr) (types.Type, error) {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return s.identifier(expr.Name)
	case *ast.SelectorExpr:
		return s.qualified(types.ExprString(expr.X), expr.Sel.Name)
	case *ast.StarExpr:
		elem, err := s.resolve(expr.X)
		return types.NewPointer(elem), err
	case *ast.ArrayType:
		elem, err := s.resolve(expr.Elt)
		if expr.Len == nil {
			return types.NewSlice(elem), err
		}
		length, notNumber := strconv.ParseInt(types.ExprString(expr.Len), 0, 64)
		if notNumber != nil {
			return nil, errors.New("write an array's length as a number")
		}
		return types.NewArray(elem, length), err
	case *ast.MapType:
		key, keyErr := s.resolve(expr.Key)
		value, valueErr := s.resolve(expr.Value)
		return types.NewMap(key, value), cmp.Or(keyErr, valueErr)
	case *ast.IndexExpr:
		return s.instance(expr.X, expr.Index)
	case *ast.IndexListExpr:
		return s.instance(expr.X, expr.Indices...)
	}
	return nil, errNoType
}

func (s *typeScope) instance(generic ast.Expr, arguments ...ast.Expr) (types.Type, error) {
	resolved := make([]types.Type, 1+len(arguments))
	for i, expr := range slices.Concat([]ast.Expr{generic}, arguments) {
		t, err := s.resolve(expr)
		if err != nil {
			return nil, err
		}
		resolved[i] = t
	}
	if named, ok := resolved[0].(*types.Named); !ok || named.TypeParams().Len() != len(arguments) {
		return nil, fmt.Errorf("%s does not take %d type arguments", types.ExprString(generic), len(arguments))
	}
	return types.Instantiate(nil, resolved[0], resolved[1:], true)
}

func (s *typeScope) identifier(name string) (types.Type, error) {
	choices := slices.Concat(s.pkg.Scope().Names(), types.Universe.Names())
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
	return nil, fmt.Errorf("there is no type %s%s", name, suggest.Hint(name, choices))
}

func (s *typeScope) qualified(qualifier, name string) (types.Type, error) {
	packages := append([]*types.Package{importedAs(qualifier, s.file, s.pkg)}, s.below(qualifier)...)
	for _, pkg := range packages {
		if pkg == nil {
			continue
		}
		if obj, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok {
			return obj.Type(), nil
		}
	}
	// An import that only a comment uses does not compile, so these need none.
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

// below returns the packages of a name among the subject's own, and those that other files import.
func (s *typeScope) below(name string) []*types.Package {
	own := s.subject.Obj().Pkg()
	all := slices.Concat([]*types.Package{own}, s.pkg.Imports())
	return slices.DeleteFunc(all, func(pkg *types.Package) bool { return pkg.Name() != name })
}

// importedAs returns the package that has a name in a file of pkg, or nil.
func importedAs(name string, file *ast.File, pkg *types.Package) *types.Package {
	if file == nil {
		return nil
	}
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
