package loader

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

// A line is a directive and where it stands.
type line struct {
	directive.Directive
	start token.Position
}

func (ln line) at(offset int) token.Position {
	pos := ln.start
	pos.Offset, pos.Column = pos.Offset+offset, pos.Column+offset
	return pos
}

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
		case i > 0 && assigns && (schema.Lookup(key) != nil || slices.Contains(toolOptions, key)):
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
		if strings.HasPrefix(c.Text, directive.Prefix) && l.line(c).Verb == verb {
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

const (
	onFunction = "a function"
	onField    = "a struct field"
	onType     = "a type"
)

var belongs = map[string]string{
	"tool": onFunction, "param": onFunction, "result": onFunction, "field": onField, "enum": onType, "union": onType, "type": onType,
}

// checkPlacement reports each comment of a file that is nearly a directive, or
// is one where it has no effect.
func (l *loader) checkPlacement(file *ast.File) {
	var suspects []*ast.Comment
	for _, c := range comments(file.Comments...) {
		if strings.HasPrefix(c.Text, directive.Prefix) {
			suspects = append(suspects, c)
		} else if wrong, right, ok := directive.NearMiss(c.Text); ok {
			d := model.Diagnostic{Pos: l.position(c.Pos()), Message: fmt.Sprintf("%q is not a directive; write %s", wrong, right)}
			if !strings.HasPrefix(wrong, "/*") {
				d.Fix = &model.Fix{Old: wrong, New: right}
			}
			l.diags = append(l.diags, d)
		}
	}
	if suspects == nil {
		return
	}
	on := placesIn(file)
	for _, c := range suspects {
		switch ln := l.line(c); {
		case belongs[ln.Verb] == "":
			l.diags.Misspelt(ln.at(len(directive.Prefix)), "unknown directive "+strings.TrimSpace(c.Text[:len(directive.Prefix)+len(ln.Verb)]), ln.Verb, directive.Verbs)
		case on[c] != belongs[ln.Verb]:
			l.diags.Errorf(ln.start, "%s%s is attached to %s; put it directly above %s, with no blank line between",
				directive.Prefix, ln.Verb, cmp.Or(on[c], "nothing"), belongs[ln.Verb])
		case ln.Verb == "field":
			l.marks([]line{ln}, fieldFlags) // a type that only other packages use is checked this far
		case ln.Verb == "type":
			l.marks([]line{ln}, nil)
		}
	}
}

// placesIn says what each comment documents.
func placesIn(file *ast.File) map[*ast.Comment]string {
	on := map[*ast.Comment]string{}
	attach := func(place string, groups ...*ast.CommentGroup) {
		for _, c := range comments(groups...) {
			on[c] = place
		}
	}
	eachDecl(file, func(node ast.Node, _ *ast.Ident, d decl) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			if node.Assign.IsValid() {
				attach("an alias, which is no type of its own", d.doc, d.comment)
			} else {
				attach(onType, d.doc, d.comment)
			}
		case *ast.Field:
			attach(onField, d.doc, d.comment)
		default:
			attach("a variable or a constant", d.doc, d.comment)
		}
	})
	for _, top := range file.Decls {
		if fn, ok := top.(*ast.FuncDecl); ok {
			attach(onFunction, fn.Doc)
		}
	}
	return on
}

var (
	fieldFlags = []string{"name", "optional", "required", "open"}
	paramFlags = []string{"name", "optional", "required", "open", "inject", "nested"}
)

// marks is what directives say of one value.
type marks struct {
	keywords []model.Keyword
	flags    map[string]token.Position
	name     string
}

func (m marks) has(flag string) bool {
	_, ok := m.flags[flag]
	return ok
}

// marks reads the words of lines: schema keywords, and those of ours in flags.
func (l *loader) marks(lines []line, flags []string) marks {
	m, seen := marks{flags: map[string]token.Position{}}, map[string]bool{}
	for _, ln := range lines {
		for i, w := range ln.Words {
			pos := ln.at(w.Offset)
			within, name := splitKey(w.Key)
			switch {
			case w.Key == "":
				l.diags.Errorf(pos, "%s has no keyword before it", w.Value.Raw)
			case seen[w.Key]:
				l.diags.Errorf(pos, "%s is given twice", w.Key)
			case w.Key == "name" && slices.Contains(flags, "name"):
				m.name, m.flags["name"] = l.text(w, pos), pos
			case slices.Contains(flags, w.Key):
				if l.flag(w, pos) {
					m.flags[w.Key] = pos
				}
			case schema.Lookup(name) != nil || name == "type":
				m.keywords = append(m.keywords, model.Keyword{Within: within, Name: name, Value: w.Value, Pos: pos})
			case slices.Contains(paramFlags, w.Key):
				l.diags.Errorf(pos, "%s cannot be used in %s%s", w.Key, directive.Prefix, ln.Verb)
			default:
				choices, message := slices.Concat(schema.Names(), flags, []string{"type"}), fmt.Sprintf("unknown keyword %q", w.Key)
				if name == "min" || name == "max" {
					message += fmt.Sprintf("; write %simum, %[1]sLength or %[1]sItems", name)
				} else if _, near := suggest.Nearest(name, choices); !near && w.Value == nil && i > 0 && ln.Words[i-1].Value != nil {
					message += "; a value with spaces goes in quotes"
				}
				l.diags.Misspelt(ln.at(w.Offset+len(w.Key)-len(name)), message, name, choices)
			}
			seen[w.Key] = true
		}
	}
	if m.has("optional") && m.has("required") {
		l.diags.Errorf(m.flags["required"], "optional and required are both given")
	}
	return m
}

// splitKey splits items.items.minimum into its steps and its keyword.
func splitKey(key string) (within []string, name string) {
	for {
		step, rest, ok := strings.Cut(key, ".")
		if !ok || step != "items" && step != "values" {
			return within, key
		}
		within, key = append(within, step), rest
	}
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
