package loader

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/docparse"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/summary"
	"github.com/toolgen/toolgen/internal/schema"
)

// A docComment is a function's comment, parsed.
type docComment struct {
	*docparse.Doc
	group  *ast.CommentGroup
	lines  []string
	starts []token.Pos
}

// document gives a tool, its parameters and its results what its comments say.
// The doc comment's own entries come last, and so prevail.
func (l *loader) document(fn *function) {
	subjects := fn.subjects()
	doc := docComment{group: fn.doc}
	doc.lines, doc.starts = docparse.Lines(fn.doc)
	doc.Doc = docparse.ParseFor(doc.lines, func(name string) bool { return slices.Contains(subjects, name) })

	description := fn.source.withoutBoilerplate(doc.Description)
	if fn.source.foreign {
		description = summary.Method(description)
	}
	fn.Description = cmp.Or(fn.Description, asKnown(description, fn))
	l.documentSignature(fn)
	l.documentSwag(fn, doc)
	l.documentParams(fn, doc, subjects)
	l.documentResults(fn, doc)
	if fn.exposed {
		return
	}
	for _, p := range doc.Problems {
		l.diags.Errorf(l.wordAt(doc, p.Line, ""), "%s", p.Message)
	}
	if fn.Description == "" {
		l.diags.Errorf(fn.Pos, "%s has no description; write a doc comment that tells a model what it does", fn.Func)
	}
}

// wordAt returns where word stands in a line, or else where the line starts.
func (l *loader) wordAt(doc docComment, line int, word string) token.Position {
	pos := l.position(doc.starts[line])
	// A line of a block comment has no exact start.
	isLineComment := slices.ContainsFunc(doc.group.List, func(c *ast.Comment) bool { return c.Slash == doc.starts[line] && c.Text[1] == '/' })
	if found := wordIndex(doc.lines[line], word); found >= 0 && isLineComment {
		pos.Offset, pos.Column = pos.Offset+len("//")+found, pos.Column+len("//")+found
	}
	return pos
}

func (l *loader) documentParams(fn *function, doc docComment, subjects []string) {
	documented := map[*model.Field]bool{}
	for _, entry := range doc.Params {
		pos := l.wordAt(doc, entry.Line, entry.Name)
		switch f := findField(fn.Input.Type.Fields, entry.Name); {
		case fn.Flattened != nil && entry.Name == fn.Flattened.Name && (f == nil || documentsOthers(doc.Doc, f, entry)):
			fn.Input.Doc = entry.Description
		case f != nil && !documented[f]:
			documented[f], f.DocOptional = true, entry.Optional && !fn.exposed
			fn.describeParam(f, entry.Description, entry.Default, pos)
		case fn.exposed:
		case f != nil:
			l.diags.Errorf(pos, "%s is documented twice", f.GoName)
		case !slices.Contains(subjects, entry.Name):
			message := fmt.Sprintf("the comment documents %q, which is no parameter of %s", entry.Name, fn.Func)
			l.diags.Misspelt(pos, message, entry.Name, subjects)
		}
	}
}

// describeParam gives a parameter its description, and the default that is given or that the text states.
func (fn *function) describeParam(f *model.Field, text, given string, pos token.Position) {
	if fn.source.foreign {
		text = summary.Argument(text)
	}
	f.Doc = cmp.Or(text, f.Doc)
	if fn.exposed {
		return
	}
	stated, _ := docparse.StatedDefault(text)
	f.StatedDefault, f.DocPos = cmp.Or(given, stated, f.StatedDefault), pos
}

// documentSignature reads the comments above and beside the parameters.
func (l *loader) documentSignature(fn *function) {
	if fn.syntax == nil {
		return
	}
	for _, param := range l.listComments(fn.syntax.Params) {
		f := findField(fn.Input.Type.Fields, param.name)
		switch {
		case param.doc == nil && param.comment == nil:
		case fn.Flattened != nil && param.name == fn.Flattened.Name:
			fn.Input.Doc = cmp.Or(param.text(), fn.Input.Doc)
		case fn.Flattened == nil && f != nil && f.GoName == param.name:
			fn.describeParam(f, param.text(), "", l.position(param.pos))
			if !fn.exposed {
				l.fieldMarkers(f, param.decl)
			}
		}
	}
}

// swagRules are the keywords that swag's attributes stand for.
var swagRules = []struct{ attribute, keyword string }{
	{"enums", "enum"}, {"minimum", "minimum"}, {"maximum", "maximum"}, {"minlength", "minLength"}, {"maxlength", "maxLength"},
}

// documentSwag reads swag's @Param lines. They describe an HTTP request, so
// one that names no parameter, such as a header, is no mistake.
func (l *loader) documentSwag(fn *function, doc docComment) {
	for _, entry := range doc.SwagParams {
		f := cmp.Or(findField(fn.Input.Type.Fields, entry.Name), findField(fn.Input.Type.Fields, model.SnakeCase(entry.Name)))
		if fn.Flattened != nil && (entry.In == "body" || f == nil && entry.Name == fn.Flattened.Name) {
			fn.Input.Doc = cmp.Or(entry.Description, fn.Input.Doc)
			continue
		}
		if f == nil {
			continue
		}
		pos := l.wordAt(doc, entry.Line, entry.Name)
		value, hasDefault := entry.Attributes["default"]
		if hasDefault && f.Type.Types() == schema.String && !strings.HasPrefix(value, `"`) {
			value = strconv.Quote(value)
		}
		if f.MarkedRequired {
			value = ""
		}
		fn.describeParam(f, entry.Description, value, pos)
		if !fn.exposed {
			f.Optional = f.Optional || entry.Optional
			addSwagRules(f, entry.Attributes, pos)
		}
	}
}

// addSwagRules adds the rules that no directive or tag has given.
func addSwagRules(f *model.Field, attributes map[string]string, pos token.Position) {
	var within []string
	if f.Type.Types() == schema.Array {
		within = []string{"items"}
	}
	for _, rule := range swagRules {
		text, ok := attributes[rule.attribute]
		if !ok || slices.ContainsFunc(f.Keywords, func(k model.Keyword) bool { return k.Name == rule.keyword }) {
			continue
		}
		value := &directive.Value{Raw: text}
		for part := range strings.SplitSeq(text, ",") {
			value.Parts = append(value.Parts, directive.Part{Text: strings.Trim(part, ` "`)})
		}
		f.Keywords = append(slices.Clip(f.Keywords), model.Keyword{Within: within, Name: rule.keyword, Value: value, Pos: pos})
	}
}

func (l *loader) documentResults(fn *function, doc docComment) {
	if fn.Output == nil {
		return
	}
	describe := func(text string) string {
		if fn.source.foreign {
			return summary.Result(text)
		}
		return text
	}
	fn.Output.Doc = describe(doc.Returns)
	if fn.Whole != nil {
		return
	}
	var entries []docparse.Param
	if fn.syntax != nil {
		for _, result := range l.listComments(fn.syntax.Results) {
			entries = append(entries, docparse.Param{Name: result.name, Description: result.text()})
		}
	}
	for _, entry := range append(entries, doc.Results...) {
		if f := findField(fn.Output.Type.Fields, entry.Name); f != nil {
			f.Doc = cmp.Or(describe(entry.Description), f.Doc)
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

// asKnown puts the tool's name in place of a leading Go name of several words.
func asKnown(description string, fn *function) string {
	rest, ok := strings.CutPrefix(description, fn.Func)
	goesOn := strings.IndexFunc(rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }) == 0
	if !ok || goesOn || len(model.Words(fn.Func)) < 2 {
		return description
	}
	return fn.Name + rest
}
