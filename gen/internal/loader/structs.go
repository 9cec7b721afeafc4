package loader

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/engine"
)

func (l *loader) fields(out *model.Type, t types.Type, dir direction) {
	all, rivals := l.candidates(t), map[string][]candidate{}
	if slices.ContainsFunc(all, func(c candidate) bool { return len(c.through) > maxEmbedding }) {
		out.Kind, out.Why = model.Invalid, fmt.Sprintf("has structs embedded more than %d levels deep", maxEmbedding)
		return
	}
	for _, c := range all {
		rivals[c.name] = append(rivals[c.name], c)
	}
	for _, c := range all {
		f := l.field(c, t, dir)
		switch {
		case !c.prevails(rivals[c.name]):
			f.Hidden, f.Absence = true, hiding(c, rivals[c.name])
			out.LeftOut = append(out.LeftOut, f)
		case f.Absence != "":
			out.LeftOut = append(out.LeftOut, f)
		default:
			out.Fields = append(out.Fields, f)
		}
	}
	l.checkFields(out.Fields)
	if dir == outward && isEnvelope(t) {
		unwrapEnvelope(out)
	}
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	out.Opaque = len(all) == 0 && len(fields) > 0 && !slices.ContainsFunc(fields, (*types.Var).Exported)
	if out.Opaque && !out.Foreign {
		out.Why = fmt.Sprintf("has the type %s, which has no exported field for JSON to carry", l.describe(t))
	}
}

// hiding words it, for the first of some rivals, that none of them is in the JSON.
// A field that only gives way to a shallower one is hidden on purpose.
func hiding(c candidate, rivals []candidate) string {
	hasWinner := slices.ContainsFunc(rivals, func(r candidate) bool { return r.prevails(rivals) })
	if hasWinner || !slices.Equal(c.index, rivals[0].index) {
		return ""
	}
	var paths []string
	for _, r := range rivals {
		paths = append(paths, r.goPath())
	}
	return fmt.Sprintf("%s hide each other, so %q is not in the JSON", strings.Join(paths, " and "), c.name)
}

func (l *loader) field(c candidate, owner types.Type, dir direction) *model.Field {
	d := l.declOf(c.v)
	f := &model.Field{Name: c.name, GoName: c.v.Name(), DocPos: l.position(d.pos), Borrowed: !d.editable}
	f.Value = model.Value{Type: l.typeOf(c.v.Type(), dir, c.v.Pos()), Label: c.v.Name(), Pos: f.DocPos}
	f.Optional = isPointer(c.v.Type().Underlying()) || c.untagged || f.Type.ZeroIsNull()
	f.Mark = c.tag.Get(engine.MarkTag)
	for _, option := range c.options {
		switch option {
		case "omitempty":
			f.Optional, f.Written = true, append(f.Written, nonEmpty(c.v.Type())...)
		case "omitzero":
			f.Optional, f.Written = true, append(f.Written, nonZero(c.v.Type())...)
		case "string":
			f.Type = quoted(f.Type)
		}
	}
	f.Written = slices.Compact(f.Written) // omitempty and omitzero often ask the same
	l.reach(f, c, owner)
	l.leaveOutUncarried(f, c, dir)

	before := len(l.diags)
	l.readField(f, c, d, dir)
	yieldToTags(f)
	if f.Borrowed {
		f.Advice = l.demote(before, f.Keywords)
	}
	l.mark(f, l.marks(l.lines("field", d.doc, d.comment), fieldFlags))
	return f
}

// demote is for what was read from source that the user cannot edit, which must not stop the
// build. It marks the keywords as inferred, and takes back the diagnostics from an index on.
func (l *loader) demote(from int, keywords []model.Keyword) (advice []string) {
	for i := range keywords {
		keywords[i].Inferred = true
	}
	for _, d := range l.diags[from:] {
		what, _, _ := strings.Cut(d.Message, "; ") // the rest says how to edit it
		advice = append(advice, what)
	}
	l.diags = l.diags[:from]
	return advice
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
		from = step.Type()
		if step != c.v {
			f.Through = append(f.Through, model.Embedded{Name: step.Name(), Pointer: pointer})
			f.Optional = f.Optional || pointer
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
