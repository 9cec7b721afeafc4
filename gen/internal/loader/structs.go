package loader

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
)

// fillFields gives out the fields of the struct t.
func (l *loader) fillFields(out *model.Type, t types.Type, dir direction) {
	all := l.structFields(t)
	if slices.ContainsFunc(all, func(c structField) bool { return len(c.through) > maxEmbedding }) {
		out.Kind, out.Problem = model.Invalid, fmt.Sprintf("has structs embedded more than %d levels deep", maxEmbedding)
		return
	}
	byName := map[string][]structField{}
	for _, c := range all {
		byName[c.name] = append(byName[c.name], c)
	}
	for _, c := range all {
		f := l.loadField(c, t, dir)
		leaveOutIfHidden(f, c, byName[c.name])
		if f.Hidden || f.WhyLeftOut != "" {
			out.LeftOut = append(out.LeftOut, f)
		} else {
			out.Fields = append(out.Fields, f)
		}
	}
	l.checkFields(out.Fields)
	if dir == inResults && isEnvelope(t) {
		unwrapEnvelope(out)
	}
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	out.Opaque = len(all) == 0 && len(fields) > 0 && !slices.ContainsFunc(fields, (*types.Var).Exported)
	if out.Opaque && !out.Foreign {
		out.Problem = fmt.Sprintf("has the type %s, which has no exported field for JSON to carry", l.typeString(t))
	}
}

// leaveOutIfHidden marks f as hidden unless encoding/json uses it among rivals, the fields of its name.
func leaveOutIfHidden(f *model.Field, c structField, rivals []structField) {
	if isOwnTagged(c) {
		return
	}
	winner := jsontext.Dominant(rivals, func(r structField) (int, bool) { return len(r.through), r.tagged })
	if winner >= 0 && slices.Equal(c.index, rivals[winner].index) {
		return
	}
	f.Hidden, f.WhyLeftOut = true, ""
	// A field that gives way to another is hidden on purpose. Of a tie, the first field carries the warning.
	if winner < 0 && !slices.ContainsFunc(rivals, isOwnTagged) && slices.Equal(c.index, rivals[0].index) {
		f.WhyLeftOut = tieWarning(rivals)
	}
}

// isOwnTagged reports whether c is named by a tag in the user's own struct. Two such fields with
// one name are a slip, so both are kept for checkFields to report.
func isOwnTagged(c structField) bool { return c.tagged && len(c.through) == 0 && !c.foreign }

// tieWarning returns the warning that rivals, the fields of one name, hide each other.
func tieWarning(rivals []structField) string {
	var paths []string
	for _, r := range rivals {
		paths = append(paths, r.goPath())
	}
	return fmt.Sprintf("%s hide each other, so %q is not in the JSON", strings.Join(paths, " and "), rivals[0].name)
}

// waysToBringBack returns the directive for each field of the struct t that is hidden under name.
// Their types may differ, and only the author knows which one is meant.
func waysToBringBack(at valuePath, t *model.Type, name string) string {
	var ways []string
	for _, f := range t.LeftOut {
		if f.Hidden && f.Name == name {
			ways = append(ways, fmt.Sprintf("%s name=%s (%s)", at.into(f).directiveStart(), name, f.Type.Deref().Types()))
		}
	}
	return strings.Join(ways, " or ")
}

// loadField models a field of the struct owner: its type, then its comment and tags, then its directives.
func (l *loader) loadField(c structField, owner types.Type, dir direction) *model.Field {
	d := l.declOf(c.v)
	f := &model.Field{Name: c.name, GoName: c.v.Name(), DocPos: l.position(d.pos), Borrowed: !d.editable}
	f.Value = model.Value{Type: l.typeOf(c.v.Type(), dir, c.v.Pos()), Label: c.v.Name(), Pos: f.DocPos}
	f.Optional = isPointer(c.v.Type().Underlying()) || c.untagged || f.Type.ZeroIsNull()
	f.Mark = c.tag.Get(engine.MarkTag)
	for _, option := range c.options {
		switch option {
		case "omitempty":
			f.Optional, f.Written = true, append(f.Written, omitEmptyTests(c.v.Type())...)
		case "omitzero":
			f.Optional, f.Written = true, append(f.Written, omitZeroTests(c.v.Type())...)
		case "string":
			f.Type = withStringOption(f.Type)
		}
	}
	f.Written = slices.Compact(f.Written) // omitempty and omitzero often ask the same
	l.setAccessPath(f, c, owner)
	l.leaveOutUnsupported(f, c, dir)

	before := len(l.diags)
	l.readCommentAndTags(f, c, d, dir)
	openEnumUnderTags(f)
	if f.Borrowed {
		// Source that the user cannot edit must not stop the build, so its mistakes become advice.
		markInferred(f.Keywords)
		for _, mistake := range l.diags[before:] {
			f.Advice = append(f.Advice, withoutRemedy(mistake.Message))
		}
		l.diags = l.diags[:before]
	}
	l.applySettings(f, l.fieldSettings(d))
	return f
}

func (l *loader) fieldSettings(d decl) settings {
	return l.readSettings(l.directives("field", d), fieldFlags)
}

// markInferred lets package derive drop each of the keywords that does not fit.
func markInferred(keywords []model.Keyword) {
	for i := range keywords {
		keywords[i].Inferred = true
	}
}

// withoutRemedy cuts "REASON; HOW TO MEND IT" to its reason, for source that the user cannot edit.
func withoutRemedy(message string) string {
	reason, _, _ := strings.Cut(message, "; ")
	return reason
}

// setAccessPath sets f.Through, the embedded fields by which generated code gets to a promoted field.
// An embedded struct that it cannot name is left to Go's own promotion.
func (l *loader) setAccessPath(f *model.Field, c structField, from types.Type) {
	for _, step := range append(slices.Clip(c.through), c.v) {
		pointer := isPointer(step.Type()) && step != c.v
		if !l.canSee(step) && !pointer && step != c.v {
			continue
		}
		if obj, _, _ := types.LookupFieldOrMethod(from, true, l.Types, step.Name()); obj == nil || obj.Pos() != step.Pos() {
			f.Type = &model.Type{Problem: "lies behind the field " + step.Name() + " of another package, which generated code cannot reach"}
			return
		}
		from = step.Type()
		if step != c.v {
			f.Through = append(f.Through, model.Embedded{Name: step.Name(), Pointer: pointer})
			f.Optional = f.Optional || pointer
		}
	}
}

// withStringOption applies the ",string" option, which encoding/json ignores for other kinds.
func withStringOption(t *model.Type) *model.Type {
	if t.Kind == model.Pointer && t.Name == "" && t.Elem.Kind != model.Pointer {
		return &model.Type{Kind: model.Pointer, Elem: withStringOption(t.Elem)}
	}
	if slices.Contains([]model.Kind{model.String, model.Bool, model.Int, model.Float, model.Number}, t.Kind) {
		return &model.Type{Kind: model.Quoted, Elem: t, Doc: t.Doc}
	}
	return t
}

// checkFields reports properties that share a name, and a second open map.
func (l *loader) checkFields(fields []*model.Field) {
	first := map[string]*model.Field{}
	for _, f := range fields {
		key, what := f.Name, fmt.Sprintf("named %q", f.Name)
		if f.Open {
			key, what = "\x00", "open" // no property has this name
		}
		if other := first[key]; other != nil && f.Name != "" {
			l.diags.Errorf(f.Pos, "%s and %s are both %s", other.GoName, f.GoName, what)
		}
		first[key] = f
	}
}

// nonZeroTest returns the test that tells a value of a type from its zero value.
func nonZeroTest(t types.Type) model.TestKind {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case u.Info()&types.IsBoolean != 0:
			return model.IsTrue
		case u.Info()&types.IsString != 0:
			return model.NotEmptyString
		case u.Info()&types.IsNumeric != 0:
			return model.NotZeroNumber
		}
	case *types.Struct, *types.Array:
		if types.Comparable(t) {
			return model.NotZeroValue
		}
		return model.NotZeroByReflection
	}
	return model.NotNil
}

// omitEmptyTests returns what omitempty asks of a value.
func omitEmptyTests(t types.Type) []model.Test {
	switch u := t.Underlying().(type) {
	case *types.Slice, *types.Map:
		return []model.Test{{Kind: model.HasLength}}
	case *types.Array:
		if u.Len() == 0 {
			return []model.Test{{Kind: model.Never}}
		}
		return nil
	case *types.Struct:
		return nil
	}
	return []model.Test{{Kind: nonZeroTest(t)}}
}

// omitZeroTests returns what omitzero asks of a value.
func omitZeroTests(t types.Type) []model.Test {
	switch {
	case (isPointer(t) || types.IsInterface(t)) && hasMethod(t, "IsZero", isZeroSignature):
		return []model.Test{{Kind: model.NotNil}, {Kind: model.NotZeroByMethod}}
	case hasMethod(types.NewPointer(t), "IsZero", isZeroSignature):
		return []model.Test{{Kind: model.NotZeroByMethod}}
	}
	return []model.Test{{Kind: nonZeroTest(t)}}
}
