package loader

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/toolgen/toolgen/docparse"
	"github.com/toolgen/toolgen/gen/internal/summary"
)

// description returns what a model is told of a value that travels one way: the
// user's own comments whole, and a foreign one cut to what a caller needs.
func (d decl) description(dir direction) string {
	text := d.text()
	if _, isType := d.node.(*ast.TypeSpec); isType {
		text = summary.WithoutRole(text, d.name)
	}
	return d.shorten(text, dir)
}

// shorten cuts text from d's comments to what a caller needs, if d is foreign.
func (d decl) shorten(text string, dir direction) string {
	switch {
	case !d.foreign:
		return text
	case dir == inArguments:
		return summary.Argument(text)
	}
	return summary.Result(text)
}

// constantDescription returns what a model is told of an enum's value.
func (d decl) constantDescription() string {
	text := d.description(inResults)
	if !d.foreign {
		return text
	}
	if strings.HasPrefix(text, "Enum values for ") { // the AWS SDK's comment on the whole block
		return ""
	}
	// The value stands before the text, so "ModeRail is a train" is shown as "rail: a train".
	if rest, ok := strings.CutPrefix(text, d.name+" "); ok {
		return linkingVerb.ReplaceAllString(rest, "")
	}
	return text
}

var linkingVerb = regexp.MustCompile(`^(is|means|indicates|specifies)( that)? `)

// text returns a declaration's comments as prose.
func (d decl) text() string {
	var parts []string
	for _, group := range []*ast.CommentGroup{d.doc, d.comment} {
		lines, _ := docparse.Lines(group)
		if group != nil && strings.HasPrefix(group.List[0].Text, "/*") {
			for i := range lines {
				lines[i] = strings.TrimSpace(lines[i]) // gofmt indents these with the code
			}
		}
		if text := docparse.Prose(lines); text != "" {
			parts = append(parts, text)
		}
	}
	return d.withoutBoilerplate(strings.Join(parts, " "))
}

// hasLine reports whether a declaration's doc has a line that is just text.
func (d decl) hasLine(text string) bool {
	lines, _ := docparse.Lines(d.doc)
	return slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) == text })
}

// A signatureName is the name of a parameter or a result in a signature, with its comments.
type signatureName struct {
	decl
	// end is that of its type, if it is the last name before it.
	end   token.Pos
	field *ast.Field
}

// signatureNames returns the names of a signature's list, each with the comments
// above it and beside it. go/parser attaches none there.
func (l *loader) signatureNames(file *ast.File, list *ast.FieldList) []*signatureName {
	if list == nil || !list.Opening.IsValid() {
		return nil
	}
	var names []*signatureName
	for _, field := range list.List {
		for i, name := range field.Names {
			n := &signatureName{decl: decl{name: name.Name, pos: name.Pos()}, end: name.End(), field: field}
			if i == len(field.Names)-1 {
				n.end = field.End()
			}
			names = append(names, n)
		}
	}
	for _, group := range l.commentsWithin(file, list) {
		l.attachComment(group, names)
	}
	return names
}

// attachComment gives a comment to the name before it on its line, or else to the one that follows it closely.
func (l *loader) attachComment(group *ast.CommentGroup, names []*signatureName) {
	row := func(pos token.Pos) int { return l.Fset.PositionFor(pos, false).Line }
	var before, after *signatureName
	for _, n := range names {
		if n.pos < group.Pos() {
			before = n
		} else if after == nil {
			after = n
		}
	}
	isTrailing := before != nil && row(before.end) == row(group.Pos())
	// In "a int, /* text */ b int" a comma and a space come between.
	if isTrailing && after != nil && row(after.pos) == row(group.End()) {
		isTrailing = group.Pos() <= before.end+1
	}
	if before != nil && row(before.pos) != row(before.end) && group.Pos() < before.end {
		return // it is inside a type of several lines, such as a struct
	}
	for _, n := range names {
		switch {
		case isTrailing && n.isDeclaredWith(before, row) && n.pos <= before.pos && n.comment == nil:
			n.comment = group
		case !isTrailing && after != nil && n.isDeclaredWith(after, row) && n.pos >= after.pos && row(after.pos)-row(group.End()) <= 1:
			n.doc = group
		}
	}
}

// isDeclaredWith reports whether n and other share a type and a line, as in "x, y int".
func (n *signatureName) isDeclaredWith(other *signatureName, row func(token.Pos) int) bool {
	return n.field == other.field && row(n.pos) == row(other.pos)
}

// commentsWithin returns the comments between a list's parentheses, less a // comment right after the opening one.
func (l *loader) commentsWithin(file *ast.File, list *ast.FieldList) (groups []*ast.CommentGroup) {
	opening := l.position(list.Opening)
	first := sort.Search(len(file.Comments), func(i int) bool { return file.Comments[i].Pos() > list.Opening })
	for _, group := range file.Comments[first:] {
		if group.Pos() > list.Closing {
			break
		}
		if l.position(group.Pos()).Line != opening.Line || strings.HasPrefix(group.List[0].Text, "/*") {
			groups = append(groups, group)
		}
	}
	return groups
}
