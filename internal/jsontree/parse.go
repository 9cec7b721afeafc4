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
	if end = jsontext.SkipSpace(text, end); err == nil && end < len(text) {
		return nil, (&parser{text: text, pos: end}).fail("text follows the JSON value")
	}
	return v, err
}

// ParsePrefix reads the JSON value that text starts with, and says where it ends.
func ParsePrefix(text string) (v *Value, end int, err error) {
	p := parser{text: text}
	v, err = p.value(0)
	return v, p.pos, err
}

// MustParse is Parse for text that the program itself wrote.
func MustParse(text string) *Value {
	v, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return v
}

type parser struct {
	text    string
	pos     int
	scratch []byte
}

func (p *parser) fail(reason string) error {
	line, column := LineColumn(p.text, p.pos)
	return &SyntaxError{p.pos, line, column, reason}
}

func (p *parser) want(what string) error {
	if p.pos >= len(p.text) {
		return p.fail("the JSON is cut off: expected " + what)
	}
	return p.fail(fmt.Sprintf("expected %s, got %q", what, jsontext.Shorten(p.text[p.pos:], 12)))
}

// take skips white space, and then c if it is next.
func (p *parser) take(c byte) bool {
	p.pos = jsontext.SkipSpace(p.text, p.pos)
	if p.pos < len(p.text) && p.text[p.pos] == c {
		p.pos++
		return true
	}
	return false
}

func (p *parser) value(depth int) (v *Value, err error) {
	p.pos = jsontext.SkipSpace(p.text, p.pos)
	v = &Value{Offset: p.pos}
	switch {
	case depth > maxDepth:
		err = p.fail(fmt.Sprintf("nested deeper than %d levels", maxDepth))
	case p.take('"'):
		v.Kind = String
		v.Text, err = p.string()
	case p.take('['):
		v.Kind = Array
		err = p.list(']', func() error {
			item, err := p.value(depth + 1)
			v.Items = append(v.Items, item)
			return err
		})
	case p.take('{'):
		v.Kind = Object
		err = p.members(v, depth)
	default:
		err = p.literal(v)
	}
	if err != nil {
		return nil, err
	}
	return v, nil
}

func (p *parser) list(closer byte, entry func() error) error {
	if p.take(closer) {
		return nil
	}
	for {
		if err := entry(); err != nil {
			return err
		}
		if p.take(closer) {
			return nil
		}
		if !p.take(',') {
			return p.want(fmt.Sprintf("a comma or %c", closer))
		}
	}
}

func (p *parser) members(v *Value, depth int) error {
	seen := map[string]bool{}
	return p.list('}', func() (err error) {
		if !p.take('"') {
			return p.want("a key in double quotes")
		}
		m := Member{Offset: p.pos - 1}
		if m.Key, err = p.string(); err != nil {
			return err
		}
		if seen[m.Key] {
			p.pos = m.Offset
			return p.fail(fmt.Sprintf("the key %q is repeated", m.Key))
		}
		seen[m.Key] = true
		if !p.take(':') {
			return p.want("a colon")
		}
		m.Value, err = p.value(depth + 1)
		v.Members = append(v.Members, m)
		return err
	})
}

func (p *parser) string() (s string, err error) {
	if end := jsontext.PlainEnd(p.text, p.pos); end < len(p.text) && p.text[end] == '"' {
		s, p.pos = p.text[p.pos:end], end+1
		return s, nil
	}
	if p.scratch, p.pos, err = jsontext.Unquote(p.scratch, p.text, p.pos); err != nil {
		return "", p.fail(err.Error())
	}
	return string(p.scratch), nil
}

func (p *parser) literal(v *Value) error {
	rest := p.text[p.pos:]
	switch end, isNumber := jsontext.NumberEnd(rest, 0); {
	case isNumber:
		if v.Kind, v.Text = Number, rest[:end]; !v.Decimal().InLimits() {
			return p.fail(fmt.Sprintf("the number has more than %d digits", jsontext.MaxDigits))
		}
	case strings.HasPrefix(rest, "true"):
		v.Kind, v.Text = Bool, "true"
	case strings.HasPrefix(rest, "false"):
		v.Kind, v.Text = Bool, "false"
	case strings.HasPrefix(rest, "null"):
		v.Kind, v.Text = Null, "null"
	default:
		return p.want("a JSON value")
	}
	p.pos += len(v.Text)
	return nil
}
