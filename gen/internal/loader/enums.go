package loader

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// fillEnum gives a named type its constants as values, if a directive says so or it is a string.
// hasEnumMarker is set if its comment has +enum.
func (l *loader) fillEnum(out *model.Type, named *types.Named, dir direction, given settings, hasEnumMarker bool) {
	if _, isBasic := named.Underlying().(*types.Basic); isBasic {
		l.constantsOf[out.ID] = named
	}
	d := l.declOf(named.Obj())
	var stated []model.Keyword
	for _, ln := range l.directives("enum", d) {
		if len(ln.Words) > 0 {
			l.diags.Errorf(ln.at(ln.Words[0].Offset), "//toolgen:enum takes nothing: the type's constants are its values")
		}
		stated = append(stated, model.Keyword{Name: "enum", Pos: ln.start})
	}
	stated = append(stated, given.enums...)
	if len(stated) > 0 {
		last := stated[len(stated)-1]
		if why := l.setEnum(out, last); why != "" {
			l.diags.Errorf(last.Pos, "%s", why)
		}
		return
	}
	// A string with a method to read it is most often an enum that checks itself.
	hasMethods := out.Kind == model.JSON || out.Kind == model.Text
	hasReader := dir == inArguments && out.As == nil && hasMethods && named.Underlying() == types.Typ[types.String]
	if out.Kind != model.String && !hasReader {
		return
	}
	constants := l.constants(named)
	// One constant is more likely a default than the only value.
	if len(constants) < 2 && (len(constants) == 0 || !hasEnumMarker && !out.Foreign) {
		return
	}
	out.Enum = constants
	// A marker may list values that have no constant.
	listsOthers := slices.ContainsFunc(out.Keywords, func(k model.Keyword) bool {
		return k.Name == "enum" && !slices.ContainsFunc(given.keywords, func(stated model.Keyword) bool { return stated.Pos == k.Pos })
	})
	out.OpenEnum = dir == inResults || out.Foreign && !hasEnumMarker || listsOthers || hasReader
}

// setEnum makes t's constants its only values, or by openEnum its known ones. It says why it cannot.
func (l *loader) setEnum(t *model.Type, k model.Keyword) (why string) {
	named := l.constantsOf[t.ID]
	name := cmp.Or(t.DisplayName, "its type")
	switch {
	case k.Within != nil:
		return "say " + k.Name + " of the elements' own type"
	case t.Kind == model.NamedEnum:
		return name + " takes the names that protojson does, and no others; list some of them with enum=A,B"
	case named != nil && (t.Kind == model.Text || t.Kind == model.JSON) && !isPlainString(named):
		return name + " is spelled by its own methods, so its constants are not its values; list them with //toolgen:type enum=a,b"
	case named == nil || len(l.constants(named)) == 0:
		return name + " has no constants to be its values; in another package, only exported ones count"
	}
	t.Enum, t.StatedEnum = l.constants(named), true
	t.OpenEnum = k.Name == "openEnum" && k.IsOn()
	return ""
}

// applyEnum applies a bare enum, or openEnum, to one use of a type.
func (l *loader) applyEnum(f *model.Field, k model.Keyword) {
	levels := len(k.Within)
	why := k.Name + " is for a type with constants, and that of " + cmp.Or(f.GoName, "the result") + " has none"
	if elem := f.Type.Shape().Elem; levels == 0 && elem != nil && elem.Shape().Enum != nil {
		why += "; for its elements, write items." + k.Name + " or values." + k.Name
	}
	k.Within = nil
	f.Type = editElement(f.Type, levels, func(t *model.Type) bool {
		if l.constantsOf[t.ID] == nil {
			return false
		}
		why = l.setEnum(t, k)
		return why == ""
	})
	if why != "" {
		l.diags.Errorf(k.Pos, "%s", why)
	}
}

// openEnumUnderTags lets a tag that lists values prevail over an enum that was only inferred.
func openEnumUnderTags(f *model.Field) {
	for _, k := range f.Keywords {
		if k.Name != "enum" {
			continue
		}
		f.Type = editElement(f.Type, len(k.Within), func(t *model.Type) bool {
			if t.Kind != model.String || !t.IsClosedEnum() || t.StatedEnum {
				return false
			}
			t.OpenEnum = true
			return true
		})
	}
}

// isPlainString reports whether t is a string that has at most a method to read it.
func isPlainString(t types.Type) bool {
	return t.Underlying() == types.Typ[types.String] && leafKind(t, inResults) == model.Invalid
}

// constantsOfType returns the constants of just this type, and not of another instance of its generic.
func (l *loader) constantsOfType(named *types.Named) []types.Object {
	all := l.indexOf(named.Obj().Pkg()).constants[named.Obj()]
	if named.TypeArgs().Len() > 0 && named.Obj().Pkg() != l.Types {
		all = slices.Concat(all, l.indexOf(l.Types).constants[named.Obj()])
	}
	return slices.DeleteFunc(slices.Clone(all), func(c types.Object) bool { return !types.Identical(c.Type(), named) })
}

// constants returns the values of an enum, in the order of the source.
func (l *loader) constants(named *types.Named) (constants []model.Constant) {
	typed := l.constantsOfType(named)
	seen := map[string]bool{}
	for _, obj := range l.inSourceOrder(append(typed, l.untypedAmong(typed, named)...)) {
		value := valueOf(obj.(*types.Const), named.Underlying().(*types.Basic))
		if value == nil {
			l.diags.Errorf(l.position(obj.Pos()), "the constant %s has no value that JSON can carry", obj.Name())
			continue
		}
		// A second name for a value, such as Default = Economy, adds nothing.
		if !seen[value.Canonical()] {
			seen[value.Canonical()] = true
			constants = append(constants, model.Constant{Name: obj.Name(), Doc: l.declOf(obj).constantDescription(), Value: value})
		}
	}
	return constants
}

func valueOf(c *types.Const, of *types.Basic) *jsontree.Value {
	v := c.Val()
	switch v.Kind() {
	case constant.String:
		return jsontree.NewString(constant.StringVal(v))
	case constant.Bool:
		return jsontree.NewBool(constant.BoolVal(v))
	case constant.Int:
		return jsontree.NewNumber(v.ExactString())
	case constant.Float:
		f, _ := constant.Float64Val(v)
		return jsontree.NewNumber(strconv.FormatFloat(f, 'g', -1, bitsOf(of)))
	}
	return nil
}

// untypedAmong returns the untyped constants that stand in a block with an enum's, and are named
// as those are. Go takes them as its values, so their author sees no difference.
func (l *loader) untypedAmong(typed []types.Object, named *types.Named) (untyped []types.Object) {
	if len(typed) < 2 {
		return nil
	}
	seen := map[*ast.GenDecl]bool{nil: true}
	for _, c := range typed {
		d := l.declOf(c)
		if seen[d.group] {
			continue
		}
		seen[d.group] = true
		for _, obj := range declaredIn(d.group, c.Pkg()) {
			if !l.canSee(obj) || !sameKind(obj, c) || !namedAlike(obj, typed) {
				continue
			}
			untyped = append(untyped, obj)
			if d.editable {
				const format = "%s has no type, but is taken as a value of %s, in whose block it stands; " +
					"write %[1]s %[2]s = …, or move it out of the block"
				l.diags.Warnf(l.position(l.declOf(obj).pos), format, obj.Name(), named.Obj().Name())
			}
		}
	}
	return untyped
}

func declaredIn(group *ast.GenDecl, pkg *types.Package) (constants []types.Object) {
	for _, spec := range group.Specs {
		for _, name := range spec.(*ast.ValueSpec).Names {
			if c, ok := pkg.Scope().Lookup(name.Name).(*types.Const); ok {
				constants = append(constants, c)
			}
		}
	}
	return constants
}

// sameKind reports whether obj is an untyped constant of the kind that typed has.
func sameKind(obj, typed types.Object) bool {
	basic, ok := obj.Type().(*types.Basic)
	return ok && basic.Info()&types.IsUntyped != 0 && obj.(*types.Const).Val().Kind() == typed.(*types.Const).Val().Kind()
}

// namedAlike reports whether obj is exported as the others are, and has the first or last word that they all share.
func namedAlike(obj types.Object, others []types.Object) bool {
	words := strings.Split(model.SnakeCase(others[0].Name()), "_")
	lacksFirst := func(o types.Object) bool { return !strings.HasPrefix(model.SnakeCase(o.Name())+"_", words[0]+"_") }
	lacksLast := func(o types.Object) bool {
		return !strings.HasSuffix("_"+model.SnakeCase(o.Name()), "_"+words[len(words)-1])
	}
	differsInFirst := lacksFirst(obj) && !slices.ContainsFunc(others, lacksFirst)
	differsInLast := lacksLast(obj) && !slices.ContainsFunc(others, lacksLast)
	return obj.Exported() == others[0].Exported() && !differsInFirst && !differsInLast
}
