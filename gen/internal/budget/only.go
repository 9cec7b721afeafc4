package budget

import (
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
	// Replaces is set if the parameter is already trimmed. The line works in
	// place of that only= or omit=, since several of them add up.
	Replaces bool
}

func (l Line) String() string {
	return "//toolgen:param " + l.Param + " only=" + strings.Join(l.Paths, ",")
}

// OnlyLines returns the lines that bring a tool's input schema within limit,
// or none if no only= can. They keep each required field, and then the smallest others.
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
		paths, size := p.choose(param, least+spare)
		spare -= size - least
		lines = append(lines, Line{param.source.GoName, paths, param.isTrimmed()})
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

// choose returns the paths within f to keep, and the size that f then has.
// limit is at least f's least size, and less than its whole size.
func (p *planner) choose(f *Field, limit int) (paths []string, size int) {
	n := p.need(f)
	size = n.least
	for _, field := range f.fields {
		if field.source == nil {
			continue
		}
		least, counted := p.need(field).least, 0
		mustStay := slices.Contains(n.kept, field)
		if mustStay {
			counted = least
		}
		available := limit - size + counted

		var inner []string
		var taken int
		switch {
		case field.size <= available:
			inner, taken = field.remainingPaths(), field.size
		case mustStay:
			inner, taken = p.choose(field, available)
		case least <= available && slices.ContainsFunc(field.fields, func(f *Field) bool { return f.required }):
			// Its required fields show what it is for, and the author can add to them.
			inner, taken = p.choose(field, least)
		default:
			continue
		}
		size += taken - counted
		paths = append(paths, field.pathsTo(inner)...)
	}
	slices.Sort(paths)
	return paths, size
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
