package docparse

import (
	"go/ast"
	"go/build/constraint"
	"go/token"
	"slices"
	"strings"
)

// Lines gives the lines of a comment group in the form that [Parse] takes, and
// a position in each. Directives and build constraints are left out, and so is
// the " * " gutter of a block comment. g may be nil.
func Lines(g *ast.CommentGroup) (lines []string, positions []token.Pos) {
	if g == nil {
		return nil, nil
	}
	for _, c := range g.List {
		if text, ok := strings.CutPrefix(c.Text, "//"); ok {
			if !isDirective(c) {
				lines = append(lines, text)
				positions = append(positions, c.Slash)
			}
			continue
		}
		lines = append(lines, blockLines(c.Text)...)
		positions = append(positions, blockPositions(c)...)
	}
	return lines, positions
}

func isDirective(c *ast.Comment) bool {
	// Text is the only way to go/ast's whole rule: it leaves directives out.
	alone := ast.CommentGroup{List: []*ast.Comment{c}}
	return alone.Text() == "" && strings.TrimSpace(c.Text) != "//" || constraint.IsPlusBuild(c.Text)
}

func blockLines(text string) []string {
	lines := strings.Split(strings.TrimPrefix(text, "/*"), "\n")
	gutter := len(lines) > 1 && !slices.ContainsFunc(lines[1:], func(s string) bool {
		return !strings.HasPrefix(strings.TrimLeft(s, " \t"), "*")
	})
	lines[len(lines)-1] = strings.TrimSuffix(lines[len(lines)-1], "*/")
	for i, s := range lines {
		if gutter {
			lines[i] = strings.TrimPrefix(strings.TrimLeft(s, " \t"), "*")
			if i == 0 {
				lines[i] = " " + strings.TrimSpace(lines[i])
			}
		} else if s != "" {
			// Stands for the space after "//", which is not indentation.
			lines[i] = " " + s
		}
	}
	return lines
}

// blockPositions gives the end of each line after the first. In a CRLF file the
// scanner has dropped the carriage returns from the text without a trace, which
// would move the start of a line into the line above.
func blockPositions(c *ast.Comment) []token.Pos {
	var positions []token.Pos
	end := c.Slash
	for s := range strings.Lines(c.Text) {
		end += token.Pos(len(s))
		positions = append(positions, end-1)
	}
	positions[0] = c.Slash
	return positions
}
