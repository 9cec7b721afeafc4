package loader

import (
	"go/token"
)

// subjects groups directives by the name that they start with.
type subjects struct {
	lines map[string][]line
	names []string
	first map[string]token.Position
}

// subjectsOf groups lines by their first word, which known resolves to one name
// for each subject. A line with no subject goes under "".
func subjectsOf(lines []line, known func(word string) (subject string, ok bool)) subjects {
	s := subjects{lines: map[string][]line{}, first: map[string]token.Position{}}
	for _, ln := range lines {
		subject, pos := "", ln.start
		if len(ln.Words) > 0 && ln.Words[0].Value == nil {
			if name, ok := known(ln.Words[0].Key); ok {
				subject, pos, ln.Words = name, ln.at(ln.Words[0].Offset), ln.Words[1:]
			}
		}
		if s.lines[subject] == nil {
			s.names, s.first[subject] = append(s.names, subject), pos
		}
		s.lines[subject] = append(s.lines[subject], ln)
	}
	return s
}

// take returns the lines about a subject, which then count as used.
func (s subjects) take(name string) []line {
	defer delete(s.lines, name)
	return s.lines[name]
}
