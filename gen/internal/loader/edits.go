package loader

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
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
			edited.Fields, edited.LeftOut = copies(t.Fields), copies(t.LeftOut)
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

func copies(fields []*model.Field) []*model.Field {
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
		fields, rest := lookup(st, p.steps)
		if len(fields) == 0 {
			l.missIn(st, p)
		}
		for _, f := range fields {
			if len(rest) > 0 {
				f.Type = l.editAt(f.Type, path{p.text, p.pos, rest}, change)
			} else {
				l.lookups.found[p.pos] = true
				change(st, f)
			}
		}
	})
	if edited == t {
		l.miss(p, noFields(t, p), nil)
	}
	return edited
}

func noFields(t *model.Type, p path) string {
	message := fmt.Sprintf("there is no field %q, as the value before it has none", p.steps[0])
	for t.Elem != nil && t.Elem != t && t.Name == "" {
		t = t.Elem
	}
	if t.Kind == model.JSON && t.As == nil {
		message += fmt.Sprintf("; if the JSON methods of %s write its fields, say so with //toolgen:type %[1]s as=%[1]s", t.Written)
	}
	return message
}

// markAt returns a copy of t in which the directives of a path apply to its field, but for only= and omit=.
func (l *loader) markAt(t *model.Type, p path, m marks) *model.Type {
	return l.editAt(t, p, func(owner *model.Type, f *model.Field) {
		if len(m.keywords) > 0 {
			f.Label, f.Marked = p.text, p.pos
		}
		l.mark(f, m)
		switch at := slices.Index(owner.LeftOut, f); {
		case at < 0:
		case f.Hidden && m.has("name"):
			f.Hidden, f.Absence, f.Renamed = false, "", true
			owner.Fields, owner.LeftOut = append(owner.Fields, f), slices.Delete(owner.LeftOut, at, at+1)
			for _, rival := range owner.LeftOut {
				if rival.Hidden && rival.GoName == f.GoName {
					rival.Absence = "" // the author has chosen
				}
			}
		case f.Hidden:
			l.diags.Errorf(p.pos, "%s is hidden by another field of its name; bring it back with name=KEY", goPath(f))
		default:
			l.diags.Errorf(p.pos, "%s is left out, as it %s", f.GoName, f.Absence)
		}
		if m.has("name") || m.has("open") {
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

// trimmed returns a copy of t with the fields that only= lists, less those that omit= lists.
func (l *loader) trimmed(t *model.Type, m marks) *model.Type {
	if m.only != nil {
		t = l.trim(t, m.only, true)
	}
	if m.omit != nil {
		t = l.trim(t, m.omit, false)
	}
	return t
}

// trim keeps, or takes away, just the fields at the paths.
func (l *loader) trim(t *model.Type, paths []path, keep bool) *model.Type {
	edited := editStructs(t, func(st *model.Type) {
		whole, inner := map[*model.Field]bool{}, map[*model.Field][]path{}
		for _, p := range paths {
			fields, rest := lookup(st, p.steps)
			if len(fields) == 0 {
				l.missIn(st, p)
			}
			for _, f := range fields {
				if len(rest) > 0 {
					inner[f] = append(inner[f], path{p.text, p.pos, rest})
				} else {
					whole[f], l.lookups.found[p.pos] = true, true
				}
			}
		}
		for _, f := range slices.Concat(st.Fields, st.LeftOut) {
			if inner[f] == nil {
				continue
			}
			if part := l.trim(f.Type, inner[f], keep); !whole[f] {
				f.Type = part
			}
		}
		goes := func(f *model.Field) bool {
			if keep {
				return !whole[f] && inner[f] == nil
			}
			return whole[f]
		}
		for _, f := range st.Fields {
			if goes(f) && f.Marked.IsValid() {
				l.diags.Warnf(f.Marked, "this line has no effect, as only= or omit= takes %s away", f.GoName)
			}
		}
		st.Fields, st.Trimmed = slices.DeleteFunc(st.Fields, goes), true
		for _, f := range st.LeftOut {
			if keep && f.HoldsHTTP && inner[f] != nil && !whole[f] {
				st.Fields = append(st.Fields, f) // the author has chosen what to send of it
			} else if !goes(f) {
				continue
			}
			f.Absence = ""
		}
	})
	if edited != t {
		return edited
	}
	for _, p := range paths {
		// Such a value would go out whole, so no other method can make up for it.
		if t.Reaches(func(t *model.Type) bool { return t.Types() == schema.Any }) {
			l.diags.Errorf(p.pos, "%s", noFields(t, p))
		} else {
			l.miss(p, noFields(t, p), nil)
		}
	}
	return t
}

// pathMarks is what directives say of the field at a path.
type pathMarks struct {
	path
	marks
}

// applyPaths edits the parameters or results that root says each path starts in. Names
// are given before anything is trimmed, so that only= and omit= can use them.
func (l *loader) applyPaths(all []pathMarks, root func(path) (*model.Field, path)) {
	for _, at := range all {
		if f, rest := root(at.path); f != nil {
			f.Type = l.markAt(f.Type, rest, at.marks)
		}
	}
	for _, at := range all {
		if f, rest := root(at.path); f != nil && (at.only != nil || at.omit != nil) {
			f.Type = l.editAt(f.Type, rest, func(_ *model.Type, field *model.Field) { field.Type = l.trimmed(field.Type, at.marks) })
		}
	}
}
