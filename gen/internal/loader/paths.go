package loader

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

// A path names a field within a parameter or a result, by Go names or wire names.
type path struct {
	text string
	pos  token.Position
	// steps is what is still to be followed.
	steps []string
}

func newPath(text string, pos token.Position) path { return path{text, pos, strings.Split(text, ".")} }

// pathList reads the list of an only= or an omit=.
func (l *loader) pathList(ln line, w directive.Word) (paths []path) {
	offset := 0
	for _, part := range l.listValue(ln, w, "a,b.c") {
		offset += max(strings.Index(w.Value.Raw[offset:], part.Text), 0)
		paths = append(paths, newPath(part.Text, ln.at(w.Value.Offset+offset)))
		offset = min(offset+len(part.Text), len(w.Value.Raw))
	}
	return paths
}

// pathLog keeps the paths that led nowhere. The lines under one //toolgen:expose are
// about several methods, so a path is a mistake only if it leads nowhere in all of them.
type pathLog struct {
	found  map[token.Position]bool // by the path's position
	missed []pathMiss
}

// A pathMiss is a path whose next step is no field, and the names that it may have meant.
type pathMiss struct {
	path
	message string
	choices []string
}

// markFound records that the name or the path at pos means something, so that its misses in other methods are not reported.
func (l *loader) markFound(pos token.Position) { l.pathLog.found[pos] = true }

func (l *loader) recordMiss(p path, message string, choices []string) {
	l.pathLog.missed = append(l.pathLog.missed, pathMiss{p, message, choices})
}

// follow returns the fields of a struct that p leads to next, and the rest of p. It logs a path that ends there, or that misses.
func (l *loader) follow(st *model.Type, p path) (fields []*model.Field, rest path) {
	fields, steps := matchFields(st, p.steps)
	if len(fields) > 0 {
		if len(steps) == 0 {
			l.markFound(p.pos)
		}
		return fields, path{p.text, p.pos, steps}
	}
	var choices, names []string
	for _, f := range st.Fields {
		names = append(names, f.Name)
	}
	for _, f := range slices.Concat(st.Fields, st.LeftOut) {
		choices = append(choices, f.Name, f.GoName)
	}
	message := fmt.Sprintf("%s has no field %q", cmp.Or(st.DisplayName, "the struct"), p.steps[0])
	if _, isNear := suggest.Nearest(p.steps[0], choices); !isNear && len(names) > 0 {
		message += "; it has " + schema.List(jsontree.NewStrings(names...).Items)
	}
	l.recordMiss(p, message, choices)
	return nil, p
}

// reportMisses reports each path that led nowhere. Of its misses it takes the one with
// the fewest steps left, and among those one that looks like a typo.
func (l *loader) reportMisses() {
	distance := func(m pathMiss) int {
		if _, isNear := suggest.Nearest(m.steps[0], m.choices); isNear {
			return 2*len(m.steps) - 1
		}
		return 2 * len(m.steps)
	}
	slices.SortStableFunc(l.pathLog.missed, func(a, b pathMiss) int { return distance(a) - distance(b) })
	for _, m := range l.pathLog.missed {
		if l.pathLog.found[m.pos] {
			continue
		}
		l.pathLog.found[m.pos] = true
		followed := len(m.text) - len(strings.Join(m.steps, "."))
		l.diags.Misspelt(model.Advance(m.pos, followed), m.message, m.steps[0], m.choices)
	}
	l.pathLog.missed = nil
}

// matchFields returns the fields of a struct that steps start with, and the steps that are left.
// There are several for the name of an embedded struct or of a oneof.
func matchFields(st *model.Type, steps []string) (fields []*model.Field, rest []string) {
	all := slices.Concat(st.Fields, st.LeftOut)
	// The first way of spelling a field that matches wins.
	spellings := []struct {
		among []*model.Field
		spell func(*model.Field) string
	}{
		{st.Fields, func(f *model.Field) string { return f.GoName }},
		{st.Fields, func(f *model.Field) string { return f.Name }},
		{all, goPath},
		{st.LeftOut, func(f *model.Field) string { return f.GoName }},
		{st.LeftOut, func(f *model.Field) string { return f.Name }},
		{all, func(f *model.Field) string { return model.SnakeCase(f.GoName) }},
	}
	for _, s := range spellings {
		for _, f := range s.among {
			own := strings.Split(s.spell(f), ".")
			if len(own) <= len(steps) && slices.Equal(own, steps[:len(own)]) {
				fields, rest = append(fields, f), steps[len(own):]
			}
		}
		if fields != nil {
			return fields, rest
		}
	}
	group := strings.Join(steps, ".")
	return slices.DeleteFunc(all, func(f *model.Field) bool { return f.OneOf != group && !strings.HasPrefix(goPath(f), group+".") }), nil
}

// goPath spells the way to a field through the structs that promote it.
func goPath(f *model.Field) string {
	var text strings.Builder
	for _, step := range f.Through {
		text.WriteString(step.Name)
		text.WriteByte('.')
	}
	return text.String() + f.GoName
}

// findField finds a field by its Go name, or else by its wire name.
func findField(fields []*model.Field, name string) *model.Field {
	at := slices.IndexFunc(fields, func(f *model.Field) bool { return f.GoName == name })
	if at < 0 {
		at = slices.IndexFunc(fields, func(f *model.Field) bool { return f.Name == name })
	}
	if at < 0 {
		return nil
	}
	return fields[at]
}

// hasFieldWithin reports whether the struct at the end of t's pointers, lists and maps has a field of a name.
func hasFieldWithin(t *model.Type, name string) (found bool) {
	editStructs(t, func(st *model.Type) { found = found || hasField(st, []string{name}) })
	return found
}

// hasField reports whether steps start with a field of the struct that t has the shape of.
func hasField(t *model.Type, steps []string) bool {
	fields, _ := matchFields(t.Shape(), steps)
	return len(fields) > 0
}
