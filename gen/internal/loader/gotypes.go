package loader

import (
	"cmp"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/gen/internal/model"
)

var (
	errorType = types.Universe.Lookup("error").Type()
	bytesType = types.NewSlice(types.Typ[types.Byte])

	marshalSignature   = signature("func() ([]byte, error)")
	unmarshalSignature = signature("func([]byte) error")
	isZeroSignature    = signature("func() bool")
	closeSignature     = signature("func() error")
	errorSignature     = signature("func() string")
)

// signature returns the type that text spells, which may use only predeclared names.
func signature(text string) types.Type {
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, text)
	if err != nil {
		panic(err)
	}
	return result.Type
}

func hasMethod(t types.Type, name string, sig types.Type) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
	method, ok := obj.(*types.Func)
	return ok && types.Identical(method.Signature(), sig)
}

// hasCodec reports whether a variable of type t has the method for the form,
// "JSON" or "Text", in one direction.
func hasCodec(t types.Type, dir direction, form string) bool {
	if dir == inArguments {
		return hasMethod(types.NewPointer(t), codecMethod(dir, form), unmarshalSignature)
	}
	return hasMethod(types.NewPointer(t), codecMethod(dir, form), marshalSignature)
}

func codecMethod(dir direction, form string) string {
	if dir == inArguments {
		return "Unmarshal" + form
	}
	return "Marshal" + form
}

// qualifiedName returns path.Name for a named type, and "" for any other.
func qualifiedName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

func isContext(t types.Type) bool { return qualifiedName(t) == "context.Context" }

// isPointerTo reports whether t points at the type path.Name.
func isPointerTo(t types.Type, name string) bool {
	return isPointer(t) && qualifiedName(pointee(t)) == name
}

// isFailure reports whether a last result of type t says that the function failed.
func isFailure(t types.Type) bool {
	// Not types.Implements, by which a type that does not compile implements everything.
	return (isPointer(t) || types.IsInterface(t)) && hasMethod(t, "Error", errorSignature)
}

// typeString returns t as the package's own source would name it.
func (l *loader) typeString(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == l.Types {
			return ""
		}
		return p.Name()
	})
}

// displayName returns the name by which a //toolgen:type line means a type.
func (l *loader) displayName(obj *types.TypeName) string {
	if obj.Pkg() == nil || obj.Pkg() == l.Types {
		return obj.Name()
	}
	return obj.Pkg().Name() + "." + obj.Name()
}

// pointee returns what t points at, or t if it is no pointer.
func pointee(t types.Type) types.Type {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// A container is a pointer, a list, a map or a channel.
type container interface{ Elem() types.Type }

// innermost returns the type at the end of t's pointers, lists and maps.
func innermost(t types.Type) types.Type { return behind[container](t) }

// behind follows t to its element for as long as it is a C.
func behind[C container](t types.Type) types.Type {
	// A named type can be its own element.
	for range maxNesting {
		outer, ok := t.Underlying().(C)
		if !ok {
			break
		}
		t = outer.Elem()
	}
	return t
}

// methodPath returns the embedded fields that *t has a method through, and whether it has it at all.
func methodPath(t types.Type, name string) (embedded []int, ok bool) {
	if !types.IsInterface(t) && !isPointer(t) {
		t = types.NewPointer(t)
	}
	obj, index, _ := types.LookupFieldOrMethod(t, false, nil, name)
	if _, isMethod := obj.(*types.Func); !isMethod {
		return nil, false
	}
	return index[:len(index)-1], true
}

func hasMethodNamed(t types.Type, name string) bool {
	_, ok := methodPath(t, name)
	return ok
}

var qualifiers = regexp.MustCompile(`[\pL\pN_]+\.`)

// identifier returns a named type's name with its type arguments, as in PagePoint.
func identifier(t *types.Named) string {
	text := qualifiers.ReplaceAllString(types.TypeString(t, func(*types.Package) string { return "p" }), "")
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		name.WriteString(model.Capitalized(word))
	}
	return cmp.Or(name.String(), "Type")
}

// markedName matches the name of another package's type as spell has it printed: NUL path NUL package NUL . name.
var markedName = regexp.MustCompile(`\x00([^\x00]*)\x00([^\x00]*)\x00\.([\pL\pN_]+)`)

// spell returns t as the generated file can write it, or nil if it cannot.
func (l *loader) spell(t types.Type) (spelling model.Spelling) {
	if !l.canName(t) {
		return nil
	}
	text := types.TypeString(t, func(p *types.Package) string {
		if p == l.Types {
			return ""
		}
		return "\x00" + p.Path() + "\x00" + p.Name() + "\x00"
	})
	for _, match := range markedName.FindAllStringSubmatch(text, -1) {
		before, after, _ := strings.Cut(text, match[0])
		spelling = append(spelling, model.Piece{Text: before}, model.Piece{Path: match[1], PackageName: match[2], Text: match[3]})
		text = after
	}
	return append(spelling, model.Piece{Text: text})
}

// spellObject returns the name of a package's variable.
func (l *loader) spellObject(obj types.Object) model.Spelling {
	if obj.Pkg() == l.Types {
		return model.Spelling{{Text: obj.Name()}}
	}
	return model.Spelling{{Text: obj.Name(), Path: obj.Pkg().Path(), PackageName: obj.Pkg().Name()}}
}

// canName reports whether the generated file can write t. It records the use of each name in it.
func (l *loader) canName(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		for arg := range t.TypeArgs().Types() {
			if !l.canName(arg) {
				return false
			}
		}
		l.recordUse(t.Obj())
		return l.canSee(t.Obj()) && l.canImport(t.Obj().Pkg())
	case *types.Map:
		return l.canName(t.Key()) && l.canName(t.Elem())
	case container:
		return l.canName(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			if !l.canSee(f) || !l.canName(f.Type()) {
				return false
			}
		}
	}
	return true
}

func (l *loader) canSee(obj types.Object) bool {
	return obj.Exported() || obj.Pkg() == nil || obj.Pkg() == l.Types
}

// canImport applies Go's rule for internal packages.
func (l *loader) canImport(p *types.Package) bool {
	if p == nil || p == l.Types {
		return true
	}
	path := "/" + p.Path() + "/"
	at := strings.LastIndex(path, "/internal/")
	importer := "/" + strings.TrimSuffix(l.Types.Path(), "_test") + "/"
	return at < 0 || at > 0 && strings.HasPrefix(importer, path[:at+1])
}

func isPointer(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Pointer)
	return ok
}

// directMember returns the field or method of t that has a name and is not promoted, or nil.
func directMember(t types.Type, from *types.Package, name string) types.Object {
	obj, index, _ := types.LookupFieldOrMethod(t, true, from, name)
	if len(index) != 1 {
		return nil
	}
	return obj
}
