package analyzer

import (
	"bytes"
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolgen/toolgen/gen"
)

func report(pass *analysis.Pass, p *gen.Package, d gen.Diagnostic) {
	out := analysis.Diagnostic{Pos: find(pass, d.Pos), Category: "error", Message: d.Message}
	if !out.Pos.IsValid() {
		// Drivers drop or misplace what is not in the package's Go files.
		out.Pos = standIn(pass, p, d.Pos.Filename)
		if rel, err := filepath.Rel(p.Dir, d.Pos.Filename); err == nil && filepath.IsLocal(rel) {
			d.Pos.Filename = rel
		}
		out.Message = fmt.Sprintf("%s: %s", d.Pos, d.Message)
	} else if d.Fix != nil && holds(pass, out.Pos, d.Fix.Old) {
		out.End = out.Pos + token.Pos(len(d.Fix.Old))
		out.SuggestedFixes = []analysis.SuggestedFix{{
			Message:   fmt.Sprintf("Replace %q with %q", d.Fix.Old, d.Fix.New),
			TextEdits: []analysis.TextEdit{{Pos: out.Pos, End: out.End, NewText: []byte(d.Fix.New)}},
		}}
	}
	if d.Warning {
		out.Category, out.Message = "advice", "warning: "+out.Message
	}
	pass.Report(out)
}

// find returns a position's place in the package's files, or none. Its offset
// holds whatever //line comments make of its name and line.
func find(pass *analysis.Pass, at token.Position) token.Pos {
	for _, syntax := range pass.Files {
		file := pass.Fset.File(syntax.FileStart)
		if pos := file.Pos(at.Offset); file.Position(pos).Filename == at.Filename && file.Position(pos).Line == at.Line {
			return pos
		}
	}
	return token.NoPos
}

// standIn returns where the package comes nearest to another file: the
// directive that names it, or else the first tool.
func standIn(pass *analysis.Pass, p *gen.Package, filename string) token.Pos {
	for _, file := range pass.Files {
		for _, group := range file.Comments {
			for _, c := range group.List {
				if strings.HasPrefix(c.Text, "//toolgen:") && strings.Contains(c.Text, filepath.Base(filename)) {
					return c.Pos()
				}
			}
		}
	}
	for _, t := range p.Tools {
		if pos := find(pass, t.Pos); pos.IsValid() {
			return pos
		}
	}
	return pass.Files[0].Package
}

// holds reports whether the file has text at pos, which it may not where a value is quoted.
func holds(pass *analysis.Pass, pos token.Pos, text string) bool {
	file := pass.Fset.File(pos)
	source, err := pass.ReadFile(file.Name())
	return err == nil && bytes.HasPrefix(source[min(file.Offset(pos), len(source)):], []byte(text))
}
