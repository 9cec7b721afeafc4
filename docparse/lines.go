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
		texts, at := blockLines(c)
		lines = append(lines, texts...)
		positions = append(positions, at...)
	}
	return lines, positions
}

func isDirective(c *ast.Comment) bool {
	// go/ast does not export its whole test for a directive, but Text leaves directives out.
	alone := ast.CommentGroup{List: []*ast.Comment{c}}
	return alone.Text() == "" && strings.TrimSpace(c.Text) != "//" || constraint.IsPlusBuild(c.Text)
}

func blockLines(c *ast.Comment) ([]string, []token.Pos) {
	positions := blockPositions(c)
	lines := strings.Split(strings.TrimPrefix(c.Text, "/*"), "\n")
	gutter := allStarred(lines[1:])
	lines[len(lines)-1] = strings.TrimSuffix(lines[len(lines)-1], "*/")
	if gutter {
		cutGutter(lines)
		lines[0] = " " + strings.TrimSpace(lines[0])
		return lines, positions
	}
	// gofmt drops outer blank lines, after which every line may start with a star.
	if formatted := reformat(lines); len(lines) > 1 && allStarred(formatted) {
		locate := locator(lines)
		moved := make([]token.Pos, len(formatted))
		for i, s := range formatted {
			moved[i] = positions[locate(s)]
		}
		cutGutter(formatted)
		return formatted, moved
	}
	for i, s := range lines {
		if s != "" {
			lines[i] = " " + s // stands for the space after "//", which is not indentation
		}
	}
	return lines, positions
}

func allStarred(lines []string) bool {
	return len(lines) > 0 && !slices.ContainsFunc(lines, func(s string) bool {
		return !strings.HasPrefix(strings.TrimLeft(s, " \t"), "*")
	})
}

func cutGutter(lines []string) {
	for i, s := range lines {
		lines[i] = strings.TrimPrefix(strings.TrimLeft(s, " \t"), "*")
	}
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
