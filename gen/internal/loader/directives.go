package loader

import (
	"go/ast"
	"go/token"
	"iter"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/schema"
)

// A line is a directive and where it stands.
type line struct {
	directive.Directive
	start token.Position
}

// at returns the position of an offset in the line.
func (ln line) at(offset int) token.Position { return model.Advance(ln.start, offset) }

// parseLine parses a comment that starts with the prefix. It reports its mistakes only the first time.
func (l *loader) parseLine(c *ast.Comment) line {
	if ln, ok := l.parsed[c]; ok {
		return ln
	}
	parsed, err := directive.Parse(c.Text)
	ln := line{parsed, l.position(c.Pos())}
	if err != nil {
		l.diags.Errorf(ln.at(err.Offset), "%s", err.Message)
	}
	for _, w := range ln.Words {
		if w.Value != nil {
			l.checkSeparators(ln, w)
		}
	}
	l.parsed[c] = ln
	return ln
}

// checkSeparators reports a value that is written as in a struct tag, and would be read as one string.
func (l *loader) checkSeparators(ln line, w directive.Word) {
	for i, part := range w.Value.Parts {
		key, _, assigns := strings.Cut(part.Text, "=")
		_, key = splitKey(key)
		pos := ln.at(w.Value.Offset)
		switch {
		case part.Quoted:
		case i > 0 && assigns && (schema.Lookup(key) != nil || slices.Contains(toolOptions, key) || slices.Contains(paramFlags, key)):
			l.diags.Errorf(pos, "put a space before %s=, not a comma; or quote the value of %s if it is all one", key, w.Key)
			return
		case strings.HasSuffix(w.Key, "enum") && len(w.Value.Parts) == 1 && strings.Contains(part.Text, "|"):
			l.diags.Errorf(pos, "write the values as %s; or quote %s if it is one value",
				strings.ReplaceAll(part.Text, "|", ","), part.Text)
		}
	}
}

// allDirectives returns the directives among some comments.
func (l *loader) allDirectives(groups ...*ast.CommentGroup) (found []line) {
	for _, c := range comments(groups...) {
		if strings.HasPrefix(c.Text, directive.Prefix) {
			found = append(found, l.parseLine(c))
		}
	}
	return found
}

// directives returns a declaration's directives with a verb. One that names its type is not about the declaration.
func (l *loader) directives(verb string, d decl) []line {
	return slices.DeleteFunc(withVerb(l.allDirectives(d.doc, d.comment), verb), l.namesItsType)
}

// withVerb returns the lines that have one of the verbs.
func withVerb(lines []line, verbs ...string) []line {
	return slices.DeleteFunc(slices.Clone(lines), func(ln line) bool { return !slices.Contains(verbs, ln.Verb) })
}

func comments(groups ...*ast.CommentGroup) (all []*ast.Comment) {
	for _, g := range groups {
		if g != nil {
			all = append(all, g.List...)
		}
	}
	return all
}

func isFlag(w directive.Word) bool {
	return w.Value == nil || w.Value.Raw == "true" || w.Value.Raw == "false"
}

// flagValue reads a word that is on or off.
func (l *loader) flagValue(w directive.Word, pos token.Position) bool {
	if !isFlag(w) {
		l.diags.Errorf(pos, "%s takes no value, got %s", w.Key, w.Value.Raw)
	}
	return w.Value == nil || w.Value.Raw != "false"
}

// textValue reads a word that needs a value.
func (l *loader) textValue(w directive.Word, pos token.Position) string {
	if w.Value == nil || w.Value.Text() == "" {
		l.diags.Errorf(pos, "%s needs a value, as in %[1]s=VALUE", w.Key)
		return ""
	}
	return w.Value.Text()
}

// listValue reads a word whose value is a list of names, such as example. It leaves out the entries that are empty.
func (l *loader) listValue(ln line, w directive.Word, example string) []directive.Part {
	if l.textValue(w, ln.at(w.Offset)) == "" {
		return nil
	}
	pos := ln.at(w.Value.Offset)
	if strings.IndexAny(w.Value.Raw, "[{") == 0 {
		l.diags.Errorf(pos, "write %s=%s with no spaces or brackets", w.Key, example)
		return nil
	}
	parts := slices.DeleteFunc(slices.Clone(w.Value.Parts), func(part directive.Part) bool { return strings.TrimSpace(part.Text) == "" })
	if len(parts) < len(w.Value.Parts) {
		l.diags.Errorf(pos, "%s has an empty entry; write %[1]s=%s, with one comma and no space between entries", w.Key, example)
	}
	return parts
}

// lineGroups groups directives by the name that they start with.
type lineGroups struct {
	lines map[string][]line
	names []string                  // in the order of the source
	first map[string]token.Position // where each is first named
}

// groupBySubject groups lines by their first word, which known resolves to one name
// for each subject. A line with no subject goes under "".
func groupBySubject(lines []line, known func(word string) (subject string, ok bool)) lineGroups {
	s := lineGroups{lines: map[string][]line{}, first: map[string]token.Position{}}
	for _, ln := range lines {
		subject, pos := "", ln.start
		if len(ln.Words) > 0 && ln.Words[0].Value == nil {
			if name, ok := known(ln.Words[0].Key); ok {
				subject, pos = name, ln.at(ln.Words[0].Offset)
				ln.Words = ln.Words[1:]
			}
		}
		if s.lines[subject] == nil {
			s.names = append(s.names, subject)
			s.first[subject] = pos
		}
		s.lines[subject] = append(s.lines[subject], ln)
	}
	return s
}

// take returns the lines about a subject, which then count as used.
func (s lineGroups) take(name string) []line {
	defer delete(s.lines, name)
	return s.lines[name]
}

// rest yields the subjects that have not been taken, each as a path, with their lines.
func (s lineGroups) rest() iter.Seq2[path, []line] {
	return func(yield func(path, []line) bool) {
		for _, name := range s.names {
			if s.lines[name] != nil && !yield(newPath(name, s.first[name]), s.lines[name]) {
				return
			}
		}
	}
}
