package loader

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/docparse"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// document gives a tool, its parameters and its results what the doc comment says.
func (l *loader) document(fn *function) {
	lines, starts := docparse.Lines(fn.doc)
	subjects := fn.subjects()
	doc := docparse.ParseFor(lines, func(name string) bool { return slices.Contains(subjects, name) })
	// at returns where word stands in a line, or else where the line starts.
	at := func(line int, word string) token.Position {
		pos := l.position(starts[line])
		// A line of a block comment has no exact start.
		isLineComment := slices.ContainsFunc(fn.doc.List, func(c *ast.Comment) bool { return c.Slash == starts[line] && c.Text[1] == '/' })
		if found := wordIndex(lines[line], word); found >= 0 && isLineComment {
			pos.Offset, pos.Column = pos.Offset+len("//")+found, pos.Column+len("//")+found
		}
		return pos
	}
	if fn.exposed {
		l.documentExposed(fn, doc)
		return
	}
	for _, p := range doc.Problems {
		l.diags.Errorf(at(p.Line, ""), "%s", p.Message)
	}
	if fn.Description = cmp.Or(fn.Description, asKnown(doc.Description, fn)); fn.Description == "" {
		l.diags.Errorf(fn.Pos, "%s has no description; write a doc comment that tells a model what it does", fn.Func)
	}

	documented := map[*model.Field]bool{}
	for _, entry := range doc.Params {
		pos := at(entry.Line, entry.Name)
		switch f := findField(fn.Input.Type.Fields, entry.Name); {
		case fn.Flattened != nil && entry.Name == fn.Flattened.Name && (f == nil || documentsOthers(doc, f, entry)):
			fn.Input.Doc = entry.Description
		case f != nil && documented[f]:
			l.diags.Errorf(pos, "%s is documented twice", f.GoName)
		case f != nil:
			documented[f], f.DocOptional, f.DocPos = true, entry.Optional, pos
			describe(f, entry.Description)
		case !slices.Contains(subjects, entry.Name):
			l.diags.Misspelt(pos, fmt.Sprintf("the comment documents %q, which is no parameter of %s", entry.Name, fn.Func), entry.Name, subjects)
		}
	}
	documentResults(fn, doc)
}

// documentExposed takes only descriptions from a comment that was not written for toolgen.
func (l *loader) documentExposed(fn *function, doc *docparse.Doc) {
	fn.Description = cmp.Or(fn.Description, asKnown(doc.Description, fn))
	for _, entry := range doc.Params {
		if f := findField(fn.Input.Type.Fields, entry.Name); f != nil {
			f.Doc = cmp.Or(entry.Description, f.Doc)
		}
	}
	documentResults(fn, doc)
}

func documentResults(fn *function, doc *docparse.Doc) {
	if fn.Output != nil {
		fn.Output.Doc = doc.Returns
	}
	if len(fn.Results) > 1 {
		for _, entry := range doc.Results {
			if f := findField(fn.Output.Type.Fields, entry.Name); f != nil {
				f.Doc = entry.Description
			}
		}
	}
}

// wordIndex returns where word stands in text, other than as a part of a longer one, or -1.
func wordIndex(text, word string) int {
	offset := 0
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if offset += strings.Index(text[offset:], field); field == word {
			return offset
		}
		offset += len(field)
	}
	return -1
}

// documentsOthers reports whether f has an entry besides this one, which then
// means the struct that shares f's name.
func documentsOthers(doc *docparse.Doc, f *model.Field, entry docparse.Param) bool {
	return slices.ContainsFunc(doc.Params, func(p docparse.Param) bool { return p.Name != entry.Name && (p.Name == f.GoName || p.Name == f.Name) })
}

// findField finds a field by its Go name, or else by its wire name.
func findField(fields []*model.Field, name string) *model.Field {
	for _, matches := range []func(*model.Field) bool{
		func(f *model.Field) bool { return f.GoName == name },
		func(f *model.Field) bool { return f.Name == name },
	} {
		if i := slices.IndexFunc(fields, matches); i >= 0 {
			return fields[i]
		}
	}
	return nil
}

// describe gives a field its description, if there is one, and the default that it states.
func describe(f *model.Field, text string) {
	if text != "" {
		f.Doc = text
		if literal, ok := docparse.StatedDefault(text); ok {
			f.StatedDefault = literal
		}
	}
}

// asKnown puts the tool's name in place of a leading Go name of several words.
func asKnown(description string, fn *function) string {
	rest, ok := strings.CutPrefix(description, fn.Func)
	goesOn := strings.IndexFunc(rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }) == 0
	if !ok || goesOn || len(model.Words(fn.Func)) < 2 {
		return description
	}
	return fn.Name + rest
}
