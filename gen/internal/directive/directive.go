// Package directive reads the syntax of //toolgen: lines. What the words mean
// is for the loader to say.
package directive

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Prefix starts every directive.
const Prefix = "//toolgen:"

// Verbs are the directives that there are.
var Verbs = []string{"tool", "param", "field", "result", "enum", "union", "type", "expose", "example"}

// A Directive is one line, such as //toolgen:param n minimum=1.
type Directive struct {
	Verb  string
	Words []Word
	// Arguments is the JSON object of a //toolgen:example line, which has no words.
	Arguments *Value
}

// A Word is key, key=value, or a string literal alone, whose Key is "".
type Word struct {
	Key    string
	Value  *Value
	Offset int // in the line
}

// A Value is what follows an equals sign.
type Value struct {
	Raw    string
	Offset int
	// JSON is set if Raw is a JSON array or object, and otherwise Parts has what
	// lies between its commas.
	JSON  *jsontree.Value
	Parts []Part
}

// A Part is a bare word, or the content of a string literal.
type Part struct {
	Text   string
	Quoted bool
}

// Bare returns the value of a bare word, which may hold any character.
func Bare(text string) *Value { return &Value{Raw: text, Parts: []Part{{Text: text}}} }

// List returns the value of the bare words between the separators in text, each less the characters in trim.
func List(text, separator, trim string) *Value {
	v := &Value{Raw: text}
	for part := range strings.SplitSeq(text, separator) {
		v.Parts = append(v.Parts, Part{Text: strings.Trim(part, trim)})
	}
	return v
}

// JSON returns the value that is tree.
func JSON(tree *jsontree.Value) *Value { return &Value{Raw: tree.String(), JSON: tree} }

// Text returns v as one string: a literal's content, or anything else as written.
func (v *Value) Text() string {
	if len(v.Parts) == 1 {
		return v.Parts[0].Text
	}
	return v.Raw
}

// An Error is a mistake at an offset in the line.
type Error struct {
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Parse reads a line that starts with Prefix. With an error, it still returns
// the words before the mistake.
func Parse(line string) (Directive, *Error) {
	s := scanner{line: line, pos: min(len(Prefix), len(line))}
	d := Directive{Verb: s.until("")}
	if !utf8.ValidString(line) {
		return d, &Error{0, "the directive is not valid UTF-8"}
	}
	if d.Verb == "example" {
		arguments, err := s.arguments()
		d.Arguments = arguments
		return d, err
	}
	for s.skipSpace(); !s.atEndOfLine(); s.skipSpace() {
		word, err := s.word()
		if err != nil {
			return d, err
		}
		d.Words = append(d.Words, word)
	}
	return d, nil
}

type scanner struct {
	line string
	pos  int
}

func (s *scanner) rest() string { return s.line[s.pos:] }

func (s *scanner) skipSpace() {
	s.pos = len(s.line) - len(strings.TrimLeftFunc(s.rest(), unicode.IsSpace))
}

// until reads up to white space or one of stops.
func (s *scanner) until(stops string) string {
	text := s.rest()
	if end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(stops, r) }); end >= 0 {
		text = text[:end]
	}
	s.pos += len(text)
	return text
}

func (s *scanner) atEndOfWord() bool {
	r, size := utf8.DecodeRuneInString(s.rest())
	return size == 0 || unicode.IsSpace(r)
}

// atEndOfLine reports whether nothing is left, or only a comment.
func (s *scanner) atEndOfLine() bool { return s.rest() == "" || strings.HasPrefix(s.rest(), "//") }

// arguments reads the one JSON object that an example consists of.
func (s *scanner) arguments() (*Value, *Error) {
	s.skipSpace()
	start := s.pos
	if !strings.HasPrefix(s.rest(), "{") {
		return nil, &Error{start, `an example is a call's arguments as one JSON object, such as {"city":"Oslo"}`}
	}
	tree, length, err := jsontree.ParsePrefix(s.rest())
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		return nil, &Error{start + syntax.Offset, "an example must be JSON on one line: " + syntax.Reason}
	}
	s.pos += length
	s.skipSpace()
	if !s.atEndOfLine() {
		return nil, &Error{s.pos, "text follows the example; give each example a line of its own"}
	}
	return &Value{Raw: s.line[start : start+length], Offset: start, JSON: tree}, nil
}

func (s *scanner) atQuote() bool { return strings.IndexAny(s.rest(), "\"`") == 0 }

func (s *scanner) word() (w Word, err *Error) {
	w.Offset = s.pos
	if !s.atQuote() {
		w.Key = s.until("=")
		if w.Key == "" {
			return w, &Error{s.pos, "write key=value with no space around the equals sign"}
		}
		if s.atEndOfWord() {
			return w, nil
		}
		s.pos += len("=")
		if s.atEndOfWord() {
			return w, &Error{w.Offset, w.Key + `= has no value; write it with no space after the equals sign, or "" for an empty string`}
		}
	}
	w.Value, err = s.value()
	return w, err
}

func (s *scanner) value() (*Value, *Error) {
	v := &Value{Offset: s.pos}
	if strings.IndexAny(s.rest(), "[{") == 0 {
		tree, end, err := jsontree.ParsePrefix(s.rest())
		s.pos += end
		if err == nil && s.atEndOfWord() {
			v.Raw, v.JSON = s.line[v.Offset:s.pos], tree
			return v, nil
		}
		s.pos = v.Offset // a bare word such as [a-z]+
	}
	if r, _ := utf8.DecodeRuneInString(s.rest()); strings.ContainsRune("'“”‘’", r) {
		return nil, &Error{s.pos, "put a string in straight double quotes or backquotes"}
	}
	for {
		part, err := s.part()
		if err != nil {
			return nil, err
		}
		v.Parts = append(v.Parts, part)
		if s.atEndOfWord() {
			v.Raw = s.line[v.Offset:s.pos]
			return v, nil
		}
		if s.rest()[0] != ',' {
			return nil, &Error{s.pos, "expected a space or a comma after the closing quote"}
		}
		s.pos++
	}
}

func (s *scanner) part() (Part, *Error) {
	if !s.atQuote() {
		return Part{Text: s.until(",")}, nil
	}
	if literal, err := strconv.QuotedPrefix(s.rest()); err == nil {
		if text, _ := strconv.Unquote(literal); utf8.ValidString(text) {
			s.pos += len(literal)
			return Part{text, true}, nil
		}
	}
	// JSON has escapes that Go lacks.
	if tree, end, err := jsontree.ParsePrefix(s.rest()); err == nil {
		s.pos += end
		return Part{tree.Text, true}, nil
	}
	return Part{}, &Error{s.pos, "the string is not closed, or has a bad escape; backslashes need none inside `backquotes`"}
}
