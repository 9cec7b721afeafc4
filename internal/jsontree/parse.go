package jsontree

import (
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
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
	in := rawjson.NewReader(jsontext.ReadOnly(text))
	in.Strict = true
	v = readValue(in, 0)
	if offset, err := in.Fault(); err != nil {
		return nil, offset, syntaxError(text, offset, err.Error())
	}
	return v, in.Offset(), nil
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

// readValue reads a value that lies inside depth arrays and objects.
func readValue(in *rawjson.Reader, depth int) *Value {
	first := in.Peek()
	v := &Value{Offset: in.Offset()}
	switch {
	case depth > maxDepth:
		in.Fail(v.Offset, fmt.Errorf("nested deeper than %d levels", maxDepth))
	case first == '{':
		v.Kind, v.Members = Object, readMembers(in, depth+1)
	case first == '[':
		v.Kind = Array
		in.Array(func() { v.Items = append(v.Items, readValue(in, depth+1)) })
	case first == '"':
		v.Kind, v.Text = String, in.SharedText()
	case first == 't', first == 'f':
		v.Kind, v.Text = Bool, jsontext.View(in.Raw())
	case first == 'n':
		v.Kind, v.Text = Null, jsontext.View(in.Raw())
	default:
		v.Kind, v.Text = Number, jsontext.View(in.Raw())
		if v.Text != "" && !v.Decimal().InLimits() {
			in.Fail(v.Offset, fmt.Errorf("the number has more than %d digits", jsontext.MaxDigits))
		}
	}
	return v
}

func readMembers(in *rawjson.Reader, depth int) (members []Member) {
	seen := map[string]bool{}
	in.AllMembers(func(key string, offset int) {
		if seen[key] {
			in.Fail(offset, fmt.Errorf("the key %q is repeated", key))
		}
		seen[key] = true
		members = append(members, Member{Key: key, Value: readValue(in, depth), Offset: offset})
	})
	return members
}
