package budget

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A Line is a //toolgen:param line with an only=.
type Line struct {
	Param string
	Paths []string
	// Dropped has the paths that it leaves out, from the least nested.
	Dropped []string
	// Replaces is set if the parameter is already trimmed. The line works in
	// place of that only= or omit=, since several of them add up.
	Replaces bool
}

func (l Line) String() string {
	return "//toolgen:param " + l.Param + " only=" + strings.Join(l.Paths, ",")
}

// OnlyLines returns the lines that bring a tool's input schema within limit,
// or none if no only= can. They keep each required field, and then the others by preference.
func OnlyLines(t *model.Tool, arguments *Field, limit int) []Line {
	if t.InputFile != nil {
		return nil
	}
	p := &planner{needs: map[*Field]need{}}
	var params []*Field
	if t.Flattened != nil {
		param := *arguments
		param.source = &model.Field{Value: *t.Input, GoName: t.Flattened.Name}
		params = append(params, &param)
	} else {
		params, limit = arguments.fields, limit-arguments.frame
	}

	// A parameter can be trimmed, but not left out.
	spare := limit
	for _, param := range params {
		spare -= p.need(param).least
	}
	if spare < 0 {
		return nil
	}
	var lines []Line
	for _, param := range params {
		least := p.need(param).least
		if param.size <= least+spare {
			spare -= param.size - least
			continue
		}
		if name := param.source.GoName; name == "_" || !token.IsIdentifier(name) {
			return nil
		}
		c := p.choose(param, least+spare)
		spare -= c.size - least
		slices.SortStableFunc(c.dropped, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
		lines = append(lines, Line{Param: param.source.GoName, Paths: c.kept, Dropped: c.dropped, Replaces: param.isTrimmed()})
	}
	return lines
}

// A planner chooses the fields to keep.
type planner struct{ needs map[*Field]need }

// A need says how far a field can be trimmed.
type need struct {
	// least is the smallest size that only= can give it.
	least int
	// kept are those of its fields that must then stay. There are none if it cannot be trimmed.
	kept []*Field
	// anyOne is set if none has to stay, and kept is only the smallest.
	anyOne bool
	// marked is set if a //toolgen:param line is about it or a field within it.
	marked bool
}

func (p *planner) need(f *Field) need {
	if n, known := p.needs[f]; known {
		return n
	}
	n := need{least: f.frame, marked: f.source != nil && f.source.Marked.IsValid()}
	var nameable []*Field
	for _, field := range f.fields {
		inner := p.need(field)
		n.marked = n.marked || inner.marked
		if field.source == nil {
			n.least += field.size // such as a union's discriminator, which only= leaves alone
			continue
		}
		nameable = append(nameable, field)
		if field.required || inner.marked {
			n.kept = append(n.kept, field)
		}
	}
	if n.kept == nil && nameable != nil {
		// A path must end somewhere.
		n.anyOne = true
		n.kept = []*Field{slices.MinFunc(nameable, func(a, b *Field) int { return p.need(a).least - p.need(b).least })}
	}
	for _, field := range n.kept {
		n.least += p.need(field).least
	}
	if n.kept == nil || n.least >= f.size {
		n.least, n.kept = f.size, nil
	}
	p.needs[f] = n
	return n
}

// A choice is the paths within a field to keep and to leave out, and the size that the field then has.
type choice struct {
	kept, dropped []string
	size          int
}

// choose trims f to limit, which is at least f's least size, and less than its whole size.
func (p *planner) choose(f *Field, limit int) choice {
	n := p.need(f)
	c, staying := choice{size: n.least}, n.kept
	fields := f.byPreference()
	if n.anyOne {
		frame := n.least - p.need(n.kept[0]).least
		first := fields[slices.IndexFunc(fields, func(field *Field) bool { return frame+p.need(field).least <= limit })]
		c.size, staying = frame+p.need(first).least, []*Field{first}
	}
	for _, field := range fields {
		least, counted := p.need(field).least, 0
		mustStay := slices.Contains(staying, field)
		if mustStay {
			counted = least
		}
		available := limit - c.size + counted

		var inner choice
		switch {
		case field.size <= available:
			inner = choice{kept: field.remainingPaths(), size: field.size}
		case mustStay:
			inner = p.choose(field, available)
		case least <= available && slices.ContainsFunc(field.fields, func(f *Field) bool { return f.required }):
			// Its required fields show what it is for, and the author can add to them.
			inner = p.choose(field, least)
		default:
			c.dropped = append(c.dropped, field.pathsTo(nil)...)
			continue
		}
		c.size += inner.size - counted
		c.kept = append(c.kept, field.pathsTo(inner.kept)...)
		if inner.dropped != nil {
			c.dropped = append(c.dropped, field.pathsTo(inner.dropped)...)
		}
	}
	slices.Sort(c.kept)
	return c
}

// byPreference returns the fields of f that a path can name, from the one that a tool is likeliest to need.
// Identifiers come first, and then other plain values, each as they were declared, since authors start with
// what matters. Objects come last and from the smallest, or one of them would take all the room.
func (f *Field) byPreference() []*Field {
	const identifier, plain, object = 0, 1, 2
	rank := func(field *Field) (class, order int) {
		switch {
		case len(field.fields) > 0:
			return object, field.size
		case isIdentifier(field.source.GoName):
			return identifier, field.place
		}
		return plain, field.place
	}
	fields := slices.DeleteFunc(slices.Clone(f.fields), func(field *Field) bool { return field.source == nil })
	slices.SortStableFunc(fields, func(a, b *Field) int {
		classA, orderA := rank(a)
		classB, orderB := rank(b)
		return cmp.Or(classA-classB, orderA-orderB)
	})
	return fields
}

// isIdentifier reports whether a field's name says that it picks what a call is about, as ChannelID does.
func isIdentifier(goName string) bool {
	words := strings.Split(model.SnakeCase(goName), "_")
	last := words[len(words)-1]
	// ClassName and SortKey are settings, so these two count only alone.
	isAlone := len(words) == 1 && (last == "name" || last == "key")
	return isAlone || slices.Contains([]string{"id", "ids", "uuid", "arn", "slug"}, last)
}

func (f *Field) isTrimmed() bool { return element(f.source.Type).Trimmed }

// remainingPaths returns the paths within f that an earlier only= or omit= left, or none if it left f whole.
func (f *Field) remainingPaths() (paths []string) {
	if !f.isTrimmed() {
		return nil
	}
	for _, field := range f.fields {
		if field.source != nil {
			paths = append(paths, field.pathsTo(field.remainingPaths())...)
		}
	}
	return paths
}

var plainName = regexp.MustCompile(`^[\pL_][\pL\pN_-]*$`)

// pathsTo puts f's name before each path within it. With none it returns the path of f itself.
func (f *Field) pathsTo(inner []string) []string {
	name := f.name
	if !plainName.MatchString(name) {
		name = f.source.GoName
	}
	if len(inner) == 0 {
		return []string{name}
	}
	paths := make([]string, len(inner))
	for i, path := range inner {
		paths[i] = name + "." + path
	}
	return paths
}
