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

// report passes one of the generator's diagnostics to the driver, with its fix if it has one.
func report(pass *analysis.Pass, p *gen.Package, d gen.Diagnostic) {
	out := analysis.Diagnostic{Pos: tokenPos(pass, d.Pos), Category: "error", Message: d.Message}
	if !out.Pos.IsValid() {
		// Drivers drop or misplace what is not in the package's Go files.
		out.Pos = fallbackPos(pass, p, d.Pos.Filename)
		rel, err := filepath.Rel(p.Dir, d.Pos.Filename)
		if err == nil && filepath.IsLocal(rel) {
			d.Pos.Filename = rel
		}
		out.Message = fmt.Sprintf("%s: %s", d.Pos, d.Message)
	} else if d.Fix != nil && hasTextAt(pass, out.Pos, d.Fix.Old) {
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

// tokenPos converts a position, or returns NoPos if it is in none of the package's
// Go files. It goes by the offset, since //line comments can change the name and the line.
func tokenPos(pass *analysis.Pass, at token.Position) token.Pos {
	for _, syntax := range pass.Files {
		file := pass.Fset.File(syntax.FileStart)
		pos := file.Pos(at.Offset)
		candidate := file.Position(pos)
		if candidate.Filename == at.Filename && candidate.Line == at.Line {
			return pos
		}
	}
	return token.NoPos
}

// fallbackPos returns where to report a mistake in a file outside the package: at
// the directive that names the file, or else at the first tool.
func fallbackPos(pass *analysis.Pass, p *gen.Package, filename string) token.Pos {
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
		pos := tokenPos(pass, t.Pos)
		if pos.IsValid() {
			return pos
		}
	}
	return pass.Files[0].Package
}

// hasTextAt reports whether the source has text at pos. It may not if the value was written with quotes or escapes.
func hasTextAt(pass *analysis.Pass, pos token.Pos, text string) bool {
	file := pass.Fset.File(pos)
	source, err := pass.ReadFile(file.Name())
	return err == nil && bytes.HasPrefix(source[min(file.Offset(pos), len(source)):], []byte(text))
}
