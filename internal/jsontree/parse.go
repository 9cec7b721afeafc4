package jsontree

import (
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

const maxDepth = 2000

// A SyntaxError says where and why a text is not JSON.
type SyntaxError struct {
	Offset, Line, Column int
	Reason               string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Reason) }

// LineColumn returns the place of offset in text, counting from 1.
func LineColumn(text string, offset int) (line, column int) {
	before := text[:min(offset, len(text))]
	return strings.Count(before, "\n") + 1, len(before) - strings.LastIndexByte(before, '\n')
}

// Parse reads one JSON value. It refuses repeated keys and invalid Unicode.
// Its error is a *SyntaxError.
func Parse(text string) (*Value, error) {
	v, end, err := ParsePrefix(text)
	if err != nil {
		return nil, err
	}
	end = jsontext.SkipSpace(text, end)
	if end < len(text) {
		return nil, syntaxError(text, end, "text follows the JSON value")
	}
	return v, nil
}

// ParsePrefix reads the JSON value that text starts with, and says where it ends.
func ParsePrefix(text string) (v *Value, end int, err error) {
	end, _, expected := jsontext.ValueEnd(text, 0)
	b := builder{text: text}
	for b.pos < end && err == nil {
		err = b.token()
	}
	switch {
	case err != nil:
		return nil, b.pos, syntaxError(text, b.pos, err.Error())
	case expected == "":
		return b.root, end, nil
	case end == len(text):
		return nil, end, syntaxError(text, end, "the JSON is cut off: expected "+expected)
	}
	return nil, end, syntaxError(text, end, fmt.Sprintf("expected %s, got %q", expected, jsontext.Shorten(text[end:], 12)))
}

// MustParse is Parse for text that the program itself wrote.
func MustParse(text string) *Value {
	v, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return v
}

func syntaxError(text string, offset int, reason string) error {
	line, column := LineColumn(text, offset)
	return &SyntaxError{offset, line, column, reason}
}

// A builder makes a tree of tokens whose grammar jsontext has checked. After an error, pos is at its cause.
type builder struct {
	text    string
	pos     int
	root    *Value
	open    []*Value // the arrays and objects around pos
	scratch []byte
}

// token adds the token at the position to the tree, and moves past it.
func (b *builder) token() (err error) {
	v := Value{Offset: b.pos}
	switch b.text[b.pos] {
	case ' ', '\t', '\n', '\r', ',', ':':
		b.pos++
		return nil
	case ']', '}':
		return b.close()
	case '[':
		v.Kind = Array
	case '{':
		v.Kind = Object
	case '"':
		v.Kind = String
	case 't':
		v.Kind, v.Text = Bool, "true"
	case 'f':
		v.Kind, v.Text = Bool, "false"
	case 'n':
		v.Kind, v.Text = Null, "null"
	default:
		end, _ := jsontext.NumberEnd(b.text, b.pos)
		v.Kind, v.Text = Number, b.text[b.pos:end]
	}
	switch {
	case len(b.open) > maxDepth:
		return fmt.Errorf("nested deeper than %d levels", maxDepth)
	case v.Kind == Number && !v.Decimal().InLimits():
		return fmt.Errorf("the number has more than %d digits", jsontext.MaxDigits)
	case v.Kind == String:
		v.Text, err = b.string()
	default:
		b.pos += max(len(v.Text), 1) // a bracket has no Text
	}
	b.add(v)
	return err
}

func (b *builder) string() (s string, err error) {
	start := b.pos + 1
	end := jsontext.PlainEnd(b.text, start)
	if jsontext.ByteAt(b.text, end) == '"' {
		b.pos = end + 1
		return b.text[start:end], nil
	}
	b.scratch, b.pos, err = jsontext.Unquote(b.scratch, b.text, start)
	return string(b.scratch), err
}

// add puts a token in the innermost open array or object, as a key if one is due.
func (b *builder) add(token Value) {
	var parent *Value
	if len(b.open) > 0 {
		parent = b.open[len(b.open)-1]
	}
	last := len(parent.Entries()) - 1
	if parent.Is(Object) && (last < 0 || parent.Members[last].Value != nil) {
		parent.Members = append(parent.Members, Member{Key: token.Text, Offset: token.Offset})
		return
	}
	v := new(token)
	switch {
	case parent == nil:
		b.root = v
	case parent.Kind == Array:
		parent.Items = append(parent.Items, v)
	default:
		parent.Members[last].Value = v
	}
	if v.Kind == Array || v.Kind == Object {
		b.open = append(b.open, v)
	}
}

// close ends the innermost array or object.
func (b *builder) close() error {
	seen := map[string]bool{}
	for _, m := range b.open[len(b.open)-1].Members {
		if seen[m.Key] {
			b.pos = m.Offset
			return fmt.Errorf("the key %q is repeated", m.Key)
		}
		seen[m.Key] = true
	}
	b.open = b.open[:len(b.open)-1]
	b.pos++
	return nil
}
