package loader

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/summary"
	"github.com/toolgen/toolgen/internal/schema"
)

// editStructs returns a copy of t in which change has edited a copy of each struct that t
// leads to through pointers, lists, maps and unions. It returns t itself if there is none.
func editStructs(t *model.Type, change func(st *model.Type)) *model.Type {
	var edit func(t *model.Type, depth int) *model.Type
	edit = func(t *model.Type, depth int) *model.Type {
		edited := *t
		edited.Name = ""
		switch {
		case depth == maxNesting: // a list of itself
			return t
		case t.Kind == model.Struct:
			edited.Fields, edited.LeftOut = copyFields(t.Fields), copyFields(t.LeftOut)
			change(&edited)
			return &edited
		case t.Kind == model.Union:
			edited.Variants = slices.Clone(t.Variants)
			for i, v := range t.Variants {
				edited.Variants[i].Type = edit(v.Type, depth+1)
				edited.Trimmed = edited.Variants[i].Type.Trimmed
			}
			// Keywords on a variant's field need the variants in the schema.
			edited.OpenUnion = t.OpenUnion && edited.Trimmed
			return &edited
		case t.As != nil:
			edited.As = edit(t.As, depth+1)
		case t.Elem != nil:
			edited.Elem = edit(t.Elem, depth+1)
		}
		if edited.As == t.As && edited.Elem == t.Elem {
			return t
		}
		return &edited
	}
	return edit(t, 0)
}

func copyFields(fields []*model.Field) []*model.Field {
	out := make([]*model.Field, len(fields))
	for i, f := range fields {
		copied := *f
		out[i] = &copied
	}
	return out
}

// editAt returns a copy of t in which change has edited the fields at a path.
func (l *loader) editAt(t *model.Type, p path, change func(owner *model.Type, f *model.Field)) *model.Type {
	edited := editStructs(t, func(st *model.Type) {
		fields, rest := l.follow(st, p)
		for _, f := range fields {
			if len(rest.steps) > 0 {
				f.Type = l.editAt(f.Type, rest, change)
			} else {
				change(st, f)
			}
		}
	})
	if edited == t {
		l.recordMiss(p, noFieldsMessage(t, p), nil)
	}
	return edited
}

// noFieldsMessage returns the message for a path that goes on into t, which has no fields.
func noFieldsMessage(t *model.Type, p path) string {
	message := fmt.Sprintf("there is no field %q, as the value before it has none", p.steps[0])
	for t.Elem != nil && t.Elem != t && t.Name == "" {
		t = t.Elem
	}
	if t.Kind == model.JSON && t.As == nil {
		message += fmt.Sprintf("; if the JSON methods of %s write its fields, say so with //toolgen:type %[1]s as=%[1]s", t.DisplayName)
	}
	return message
}

// applySettingsAt returns a copy of t in which the directives of a path apply to its field, but for only= and omit=.
func (l *loader) applySettingsAt(t *model.Type, p path, given settings) *model.Type {
	return l.editAt(t, p, func(owner *model.Type, f *model.Field) {
		if len(given.keywords) > 0 {
			f.Label, f.Marked = p.text, p.pos
		}
		oldName := f.Name
		l.applySettings(f, given)
		at := slices.Index(owner.LeftOut, f)
		switch {
		case at < 0: // it is in the JSON
		case f.Hidden && given.has("name"):
			f.Hidden, f.WhyLeftOut, f.Renamed = false, "", true
			owner.Fields = append(owner.Fields, f)
			owner.LeftOut = slices.Delete(owner.LeftOut, at, at+1)
			for _, rival := range owner.LeftOut {
				if rival.Hidden && rival.Name == oldName {
					rival.WhyLeftOut = "" // the author has chosen
				}
			}
		case f.Hidden:
			l.diags.Errorf(p.pos, "%s is hidden by another field of its name; bring it back with name=KEY", goPath(f))
		default:
			l.diags.Errorf(p.pos, "%s is left out, as it %s", f.GoName, f.WhyLeftOut)
		}
		if given.has("name") || given.has("open") {
			l.checkRenamed(owner, f, p.pos)
		}
	})
}

// checkRenamed reports a field that a path has given the name of another, or made the second open map.
func (l *loader) checkRenamed(owner *model.Type, f *model.Field, pos token.Position) {
	at := *f
	at.Pos = pos
	others := slices.DeleteFunc(slices.Clone(owner.Fields), func(other *model.Field) bool { return other == f })
	l.checkFields(append(others, &at))
}

// applyOnlyAndOmit returns a copy of t with the fields that only= lists, less those that omit= lists.
func (l *loader) applyOnlyAndOmit(t *model.Type, given settings) *model.Type {
	if given.only != nil {
		t = l.trim(t, given.only, true)
	}
	if given.omit != nil {
		t = l.trim(t, given.omit, false)
	}
	return t
}

// trim returns a copy of t with just the fields at the paths if keep is set, and otherwise without them.
func (l *loader) trim(t *model.Type, paths []path, keep bool) *model.Type {
	edited := editStructs(t, func(st *model.Type) {
		whole := map[*model.Field]bool{}   // the fields at which a path ends
		inner := map[*model.Field][]path{} // the rest of the paths that go on into a field
		for _, p := range paths {
			fields, rest := l.follow(st, p)
			for _, f := range fields {
				if len(rest.steps) > 0 {
					inner[f] = append(inner[f], rest)
				} else {
					whole[f] = true
				}
			}
		}
		for _, f := range slices.Concat(st.Fields, st.LeftOut) {
			if inner[f] == nil {
				continue
			}
			part := l.trim(f.Type, inner[f], keep) // even for a whole field, to report a wrong path
			if !whole[f] {
				f.Type = part
			}
		}
		isRemoved := func(f *model.Field) bool {
			if keep {
				return !whole[f] && inner[f] == nil
			}
			return whole[f]
		}
		var removed []string
		for _, f := range st.Fields {
			if !isRemoved(f) {
				continue
			}
			removed = append(removed, f.GoName, f.Name)
			if f.Marked.IsValid() {
				l.diags.Warnf(f.Marked, "this line has no effect, as only= or omit= takes %s away", f.GoName)
			}
		}
		if st.Foreign && !st.StatedDoc {
			st.Doc = summary.WithoutFields(st.Doc, removed)
		}
		st.Fields = slices.DeleteFunc(st.Fields, isRemoved)
		st.Trimmed = true
		for _, f := range st.LeftOut {
			partsAreChosen := keep && f.HoldsHTTP && inner[f] != nil && !whole[f]
			if partsAreChosen {
				st.Fields = append(st.Fields, f)
			}
			if partsAreChosen || isRemoved(f) {
				f.WhyLeftOut = "" // no warning, as the author has decided
			}
		}
	})
	if edited != t {
		return edited
	}
	for _, p := range paths {
		// A value that can be anything would go out untrimmed. That is a mistake even if the path fits another exposed method.
		if t.Reaches(func(t *model.Type) bool { return t.Types() == schema.Any }) {
			l.diags.Errorf(p.pos, "%s", noFieldsMessage(t, p))
		} else {
			l.recordMiss(p, noFieldsMessage(t, p), nil)
		}
	}
	return t
}

// pathSettings is what directives say of the field at a path.
type pathSettings struct {
	path
	settings
}

// applyPaths applies the directives that start with a path. root finds the parameter or result in which
// a path starts, and the rest of it. Names are given first, so that only= and omit= can use them.
func (l *loader) applyPaths(all []pathSettings, root func(path) (*model.Field, path)) {
	for _, at := range all {
		if f, rest := root(at.path); f != nil {
			f.Type = l.applySettingsAt(f.Type, rest, at.settings)
		}
	}
	for _, at := range all {
		if f, rest := root(at.path); f != nil && (at.only != nil || at.omit != nil) {
			f.Type = l.editAt(f.Type, rest, func(_ *model.Type, field *model.Field) {
				field.Type = l.applyOnlyAndOmit(field.Type, at.settings)
			})
		}
	}
}
