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

// readComments gives a tool, its parameters and its results what its comments say.
// The doc comment's own entries come last, and so prevail.
func (l *loader) readComments(fn *function) {
	subjects := fn.parameterNames()
	doc := docComment{group: fn.doc}
	doc.lines, doc.starts = docparse.Lines(fn.doc)
	doc.Doc = docparse.ParseFor(doc.lines, func(name string) bool { return slices.Contains(subjects, name) })

	description := fn.source.withoutBoilerplate(doc.Description)
	if fn.source.foreign {
		description = summary.Method(description)
	}
	fn.Description = cmp.Or(fn.Description, withToolName(description, fn))
	l.readSignatureComments(fn)
	l.readSwagParams(fn, doc)
	l.readParamEntries(fn, doc, subjects)
	l.readResultEntries(fn, doc)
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
	startsLine := func(c *ast.Comment) bool { return c.Slash == doc.starts[line] && strings.HasPrefix(c.Text, "//") }
	if found := wordIndex(doc.lines[line], word); found >= 0 && slices.ContainsFunc(doc.group.List, startsLine) {
		return model.Advance(pos, len("//")+found)
	}
	return pos
}

// readParamEntries reads the entries of the doc comment's parameter section.
func (l *loader) readParamEntries(fn *function, doc docComment, subjects []string) {
	documented := map[*model.Field]bool{}
	for _, entry := range doc.Params {
		pos := l.wordAt(doc, entry.Line, entry.Name)
		f := findField(fn.Input.Type.Fields, entry.Name)
		switch {
		case fn.Flattened != nil && entry.Name == fn.Flattened.Name && (f == nil || hasOtherEntry(doc.Doc, f, entry)):
			fn.Input.Doc = entry.Description
		case f != nil && !documented[f]:
			documented[f] = true
			f.DocOptional = entry.Optional && !fn.exposed
			fn.describeParam(f, entry.Description, entry.Default, pos)
		case fn.exposed: // its comment was not written for toolgen, so it has no mistakes
		case f != nil:
			l.diags.Errorf(pos, "%s is documented twice", f.GoName)
		case !slices.Contains(subjects, entry.Name):
			message := fmt.Sprintf("the comment documents %q, which is no parameter of %s", entry.Name, fn.Func)
			l.diags.Misspelt(pos, message, entry.Name, subjects)
		}
	}
}

// describeParam gives a parameter its description, and the default that its entry's label or its text states.
func (fn *function) describeParam(f *model.Field, text, labelDefault string, pos token.Position) {
	f.Doc = cmp.Or(fn.source.shorten(text, inArguments), f.Doc)
	if fn.exposed {
		return
	}
	textDefault, _ := docparse.StatedDefault(text)
	f.DocDefault, f.DocPos = cmp.Or(labelDefault, textDefault, f.DocDefault), pos
}

// readSignatureComments reads the comments above and beside the parameters.
func (l *loader) readSignatureComments(fn *function) {
	if fn.syntax == nil {
		return
	}
	for _, param := range l.signatureNames(fn.file, fn.syntax.Params) {
		f := findField(fn.Input.Type.Fields, param.name)
		switch {
		case param.doc == nil && param.comment == nil:
		case fn.Flattened != nil && param.name == fn.Flattened.Name:
			fn.Input.Doc = cmp.Or(param.text(), fn.Input.Doc)
		case fn.Flattened == nil && f != nil && f.GoName == param.name:
			fn.describeParam(f, param.text(), "", l.position(param.pos))
			if !fn.exposed {
				l.applyMarkers(f, param.decl)
			}
		}
	}
}

// swagRules are the keywords that swag's attributes stand for.
var swagRules = []struct{ attribute, keyword string }{
	{"enums", "enum"}, {"minimum", "minimum"}, {"maximum", "maximum"}, {"minlength", "minLength"}, {"maxlength", "maxLength"},
}

// readSwagParams reads swag's @Param lines. They describe an HTTP request, so
// one that names no parameter, such as a header, is no mistake.
func (l *loader) readSwagParams(fn *function, doc docComment) {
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
		if ok && !f.Keywords.Has(rule.keyword) {
			k := model.Keyword{Within: within, Name: rule.keyword, Value: directive.List(text, ",", ` "`), Pos: pos}
			f.Keywords = append(slices.Clip(f.Keywords), k)
		}
	}
}

// readResultEntries reads the "Returns:" section, and the comments beside named results.
func (l *loader) readResultEntries(fn *function, doc docComment) {
	if fn.Output == nil {
		return
	}
	fn.Output.Doc = fn.source.shorten(doc.Returns, inResults)
	if fn.Whole != nil {
		return
	}
	var entries []docparse.Param
	if fn.syntax != nil {
		for _, result := range l.signatureNames(fn.file, fn.syntax.Results) {
			entries = append(entries, docparse.Param{Name: result.name, Description: result.text()})
		}
	}
	for _, entry := range append(entries, doc.Results...) {
		if f := findField(fn.Output.Type.Fields, entry.Name); f != nil {
			f.Doc = cmp.Or(fn.source.shorten(entry.Description, inResults), f.Doc)
		}
	}
}

// wordIndex returns where word stands in text, other than as a part of a longer one, or -1.
func wordIndex(text, word string) int {
	offset := 0
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isNamePart(r) }) {
		offset += strings.Index(text[offset:], field)
		if field == word {
			return offset
		}
		offset += len(field)
	}
	return -1
}

// hasOtherEntry reports whether f has an entry under its other name. Then this
// entry means the struct parameter that shares f's name.
func hasOtherEntry(doc *docparse.Doc, f *model.Field, entry docparse.Param) bool {
	return slices.ContainsFunc(doc.Params, func(p docparse.Param) bool {
		return p.Name != entry.Name && (p.Name == f.GoName || p.Name == f.Name)
	})
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// withToolName turns "GetWeather reports…" into "get_weather reports…", as a model knows the tool. A name of one word stays.
func withToolName(description string, fn *function) string {
	rest, ok := strings.CutPrefix(description, fn.Func)
	goesOn := strings.IndexFunc(rest, isNamePart) == 0
	if !ok || goesOn || len(model.Words(fn.Func)) < 2 {
		return description
	}
	return fn.Name + rest
}
