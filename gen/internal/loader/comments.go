package loader

import (
	"go/ast"
	"strings"

	"github.com/toolgen/toolgen/docparse"
)

// text returns a declaration's comments as a description.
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
	return strings.Join(parts, " ")
}
