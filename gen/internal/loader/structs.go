package loader

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A candidate is a field that may be a property, unless another hides it.
type candidate struct {
	v       *types.Var
	tag     reflect.StructTag
	name    string
	tagged  bool
	options []string
	through []*types.Var
}

// candidates lists the fields of st and of the structs embedded in it, in the
// order in which encoding/json writes them.
func (l *loader) candidates(st *types.Struct, through []*types.Var, within []types.Type) (found []candidate) {
	for i := range st.NumFields() {
		c := candidate{v: st.Field(i), tag: reflect.StructTag(st.Tag(i)), through: through}
		c.options = strings.Split(c.tag.Get("json"), ",")
		if c.name, c.options = c.options[0], c.options[1:]; !validKey(c.name) {
			c.name = ""
		}
		l.checkTag(c)
		inner := c.v.Type()
		if p, ok := types.Unalias(inner).(*types.Pointer); ok {
			inner = p.Elem()
		}
		embedded, isStruct := inner.Underlying().(*types.Struct)
		isStruct = isStruct && c.v.Embedded()
		switch skipped := c.tag.Get("json") == "-" || c.tag.Get("jsonschema") == "-"; {
		case skipped && c.v.Exported() && l.isOpen(c.v):
			c.name = c.v.Name() // the tag keeps it from encoding/json, which has no open maps
			found = append(found, c)
		case skipped || !c.v.Exported() && !isStruct:
			l.noDirective(c.v, "is not in the JSON")
		case isStruct && c.name == "":
			l.noDirective(c.v, "is embedded, so its own fields are the properties")
			if named, ok := types.Unalias(inner).(*types.Named); ok {
				l.uses(named.Obj())
			}
			if !slices.ContainsFunc(within, func(t types.Type) bool { return types.Identical(t, inner) }) {
				found = append(found, l.candidates(embedded, append(slices.Clip(through), c.v), append(slices.Clip(within), inner))...)
			}
		default:
			c.name, c.tagged = cmp.Or(c.name, c.v.Name()), c.name != ""
			found = append(found, c)
		}
	}
	return found
}

func (l *loader) isOpen(v *types.Var) bool {
	d := l.declOf(v)
	return l.marks(l.lines("field", d.doc, d.comment), fieldFlags).has("open")
}

func (l *loader) noDirective(v *types.Var, why string) {
	d := l.declOf(v)
	for _, ln := range l.lines("field", d.doc, d.comment) {
		l.diags.Errorf(ln.start, "//toolgen:field has no effect, since %s %s", v.Name(), why)
	}
}

// validKey reports whether encoding/json takes a tag's name.
func validKey(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// prevails reports whether c is the one among rivals, all of its name, that
// encoding/json uses: the shallowest, or of those the only tagged one.
func (c candidate) prevails(rivals []candidate) bool {
	return !slices.ContainsFunc(rivals, func(r candidate) bool {
		if r.v == c.v && slices.Equal(r.through, c.through) {
			return false
		}
		if len(r.through) != len(c.through) {
			return len(r.through) < len(c.through)
		}
		// Two of the struct's own fields with one tag are a slip, which checkFields reports.
		return !c.tagged || r.tagged && len(c.through) > 0
	})
}

func (l *loader) fields(out *model.Type, t types.Type, dir direction) {
	st := t.Underlying().(*types.Struct)
	all, rivals := l.candidates(st, nil, []types.Type{t}), map[string][]candidate{}
	for _, c := range all {
		rivals[c.name] = append(rivals[c.name], c)
	}
	for _, c := range all {
		if c.prevails(rivals[c.name]) {
			out.Fields = append(out.Fields, l.field(c, t, dir))
		}
	}
	l.checkFields(out.Fields)
	if len(all) == 0 && st.NumFields() > 0 && !slices.ContainsFunc(slices.Collect(st.Fields()), (*types.Var).Exported) {
		out.Why = fmt.Sprintf("has the type %s, which has no exported field for JSON to carry", l.describe(t))
	}
}

func (l *loader) field(c candidate, owner types.Type, dir direction) *model.Field {
	d := l.declOf(c.v)
	f := &model.Field{Name: c.name, GoName: c.v.Name(), DocPos: l.position(d.pos)}
	f.Value = model.Value{Type: l.typeOf(c.v.Type(), dir, c.v.Pos()), Label: c.v.Name(), Pos: f.DocPos}
	f.Optional = isPointer(c.v.Type().Underlying())
	for _, option := range c.options {
		switch option {
		case "omitempty":
			f.Optional, f.Written = true, append(f.Written, nonEmpty(c.v.Type())...)
		case "omitzero":
			f.Optional = true
			if dir == outward {
				f.Written = append(f.Written, l.nonZero(c.v.Type())...)
			}
		case "string":
			f.Type = quoted(f.Type)
		}
	}
	// omitempty and omitzero often ask the same.
	f.Written = slices.CompactFunc(f.Written, func(a, b []model.Test) bool { return reflect.DeepEqual(a, b) })
	l.reach(f, c, owner)
	l.readField(f, c, d, dir)
	l.mark(f, l.marks(l.lines("field", d.doc, d.comment), fieldFlags))
	return f
}

// reach works out how generated code gets to a promoted field. An embedded
// struct that it cannot name is left to Go's own promotion.
func (l *loader) reach(f *model.Field, c candidate, from types.Type) {
	for _, step := range append(slices.Clip(c.through), c.v) {
		pointer := isPointer(step.Type()) && step != c.v
		if !l.canSee(step) && !pointer && step != c.v {
			continue
		}
		if obj, _, _ := types.LookupFieldOrMethod(from, true, l.Types, step.Name()); obj == nil || obj.Pos() != step.Pos() {
			f.Type = &model.Type{Why: fmt.Sprintf("lies behind the field %s of another package, which generated code cannot reach", step.Name())}
			return
		}
		if from = step.Type(); step != c.v {
			f.Through, f.Optional = append(f.Through, model.Embedded{Name: step.Name(), Pointer: pointer}), f.Optional || pointer
		}
	}
}

// quoted applies the ",string" option, which encoding/json ignores for other kinds.
func quoted(t *model.Type) *model.Type {
	if t.Kind == model.Pointer && t.Name == "" && t.Elem.Kind != model.Pointer {
		return &model.Type{Kind: model.Pointer, Elem: quoted(t.Elem)}
	}
	if slices.Contains([]model.Kind{model.String, model.Bool, model.Int, model.Float, model.Number}, t.Kind) {
		return &model.Type{Kind: model.Quoted, Elem: t, Doc: t.Doc}
	}
	return t
}

// setTest returns the test that tells a value of a type from its zero value
// without looking inside, if there is one.
func setTest(t types.Type) (model.TestKind, bool) {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case u.Info()&types.IsBoolean != 0:
			return model.IsTrue, true
		case u.Info()&types.IsString != 0:
			return model.NotEmptyString, true
		case u.Info()&types.IsNumeric != 0:
			return model.NotZeroNumber, true
		}
	case *types.Struct, *types.Array:
		return model.NotZeroValue, false
	}
	return model.NotNil, true
}

// nonEmpty returns what omitempty asks of a value.
func nonEmpty(t types.Type) [][]model.Test {
	switch u := t.Underlying().(type) {
	case *types.Slice, *types.Map:
		return [][]model.Test{{{Kind: model.HasLength}}}
	case *types.Array:
		if u.Len() == 0 {
			return [][]model.Test{nil}
		}
	}
	if kind, ok := setTest(t); ok {
		return [][]model.Test{{{Kind: kind}}}
	}
	return nil
}

// nonZero returns what omitzero asks of a value.
func (l *loader) nonZero(t types.Type) [][]model.Test {
	byMethod := []model.Test{{Kind: model.NotZeroByMethod}}
	switch {
	case (isPointer(t) || types.IsInterface(t)) && hasMethod(t, "IsZero", predicate):
		return [][]model.Test{{{Kind: model.NotNil}}, byMethod}
	case hasMethod(types.NewPointer(t), "IsZero", predicate):
		return [][]model.Test{byMethod}
	}
	return [][]model.Test{l.partTests(t, nil)}
}

// partTests returns tests of which one holds unless the part at path is zero.
func (l *loader) partTests(t types.Type, path []string) (tests []model.Test) {
	if kind, ok := setTest(t); ok || types.Comparable(t) {
		return []model.Test{{Kind: kind, Path: path}}
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		for i := range u.Len() {
			tests = append(tests, l.partTests(u.Elem(), append(slices.Clip(path), fmt.Sprintf("[%d]", i)))...)
		}
	case *types.Struct:
		for part := range u.Fields() {
			if part.Name() == "_" {
				continue
			}
			if !l.canSee(part) {
				return []model.Test{{Kind: model.NotZeroMemory, Path: path}}
			}
			tests = append(tests, l.partTests(part.Type(), append(slices.Clip(path), "."+part.Name()))...)
		}
	}
	return tests
}
