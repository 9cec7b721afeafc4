package loader

import (
	"go/ast"
	"go/token"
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

// line parses a comment that starts with the prefix.
func (l *loader) line(c *ast.Comment) line {
	ln, ok := l.parsed[c]
	if !ok {
		var err *directive.Error
		ln.start = l.position(c.Pos())
		if ln.Directive, err = directive.Parse(c.Text); err != nil {
			l.diags.Errorf(ln.at(err.Offset), "%s", err.Message)
		}
		for _, w := range ln.Words {
			if w.Value != nil {
				l.checkSeparators(ln, w)
			}
		}
		l.parsed[c] = ln
	}
	return ln
}

// checkSeparators reports a value that is written as in a struct tag, and would be read as one string.
func (l *loader) checkSeparators(ln line, w directive.Word) {
	for i, part := range w.Value.Parts {
		key, _, assigns := strings.Cut(part.Text, "=")
		_, key = splitKey(key)
		switch pos := ln.at(w.Value.Offset); {
		case part.Quoted:
		case i > 0 && assigns && (schema.Lookup(key) != nil || slices.Contains(toolOptions, key) || slices.Contains(paramFlags, key)):
			l.diags.Errorf(pos, "put a space before %s=, not a comma; or quote the value of %s if it is all one", key, w.Key)
			return
		case strings.HasSuffix(w.Key, "enum") && len(w.Value.Parts) == 1 && strings.Contains(part.Text, "|"):
			l.diags.Errorf(pos, "write the values as %s; or quote %s if it is one value", strings.ReplaceAll(part.Text, "|", ","), part.Text)
		}
	}
}

// lines returns the directives with the given verb.
func (l *loader) lines(verb string, groups ...*ast.CommentGroup) (found []line) {
	for _, c := range comments(groups...) {
		if strings.HasPrefix(c.Text, directive.Prefix) && l.line(c).Verb == verb && !l.namesItsType(l.line(c)) {
			found = append(found, l.line(c))
		}
	}
	return found
}

func comments(groups ...*ast.CommentGroup) (all []*ast.Comment) {
	for _, g := range groups {
		if g != nil {
			all = append(all, g.List...)
		}
	}
	return all
}

// flag reads a word that is on or off.
func (l *loader) flag(w directive.Word, pos token.Position) bool {
	if w.Value != nil && w.Value.Raw != "true" && w.Value.Raw != "false" {
		l.diags.Errorf(pos, "%s takes no value, got %s", w.Key, w.Value.Raw)
	}
	return w.Value == nil || w.Value.Raw != "false"
}

// text reads a word that needs a value.
func (l *loader) text(w directive.Word, pos token.Position) string {
	if w.Value == nil || w.Value.Text() == "" {
		l.diags.Errorf(pos, "%s needs a value, as in %[1]s=VALUE", w.Key)
		return ""
	}
	return w.Value.Text()
}
