package engine

import (
	"slices"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

func TestAtMostOne(t *testing.T) {
	object := jsontree.MustParse(`{"type":"object","properties":{
		"a":{"type":"integer","default":7},"b":{"type":"integer"},"c":{"type":"integer"},"x":{"type":"integer"}}}`)
	groups := [][]string{{"a", "b", "c"}, {"x", "y"}}
	for _, keys := range groups {
		schema.AtMostOne(object, keys)
	}
	if got := schema.ExclusiveKeys(object); !slices.EqualFunc(got, groups, slices.Equal) {
		t.Errorf("the groups read back as %v", got)
	}
	for args, want := range map[string]string{
		`{}`:                  `{"a":7}`,
		`{"a":null}`:          `{"a":7}`,
		`{"a":null,"b":1}`:    `{"b":1}`,
		`{"c":1,"x":2}`:       `{"c":1,"x":2}`,
		`{"c":1,"a":2}`:       `/a: cannot be sent with "c"; send at most one of "a", "b", "c"`,
		`{"x":1,"y":2}`:       `/y: cannot be sent with "x"; send at most one of "x", "y"`,
		`{"b":null,"b":null}`: `/b: the key is repeated; send it once`,
	} {
		if got := normal(object.String(), args); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestNot(t *testing.T) {
	dotDot := `{"not":{"type":"string","pattern":` + jsontree.NewString(schema.DotDotPattern).String() + `}}`
	for _, c := range [][3]string{
		{dotDot, `"a..b/%20"`, `"a..b/%20"`},
		{dotDot, `1`, `1`},
		{dotDot, `"a/%2e./b"`, `must have no .. path segment, got "a/%2e./b"`},
		{`{"not":{"pattern":"^a"}}`, `"ab"`, `must not match the pattern ^a, got "ab"`},
		{`{"not":{"pattern":"^a"}}`, `1`, `must be a string, got 1`},
		{`{"items":{"not":{"const":null}}}`, `[1.50,null]`, `/1: must not be null`},
		{`{"items":{"not":{"const":null}}}`, `[1.50]`, `[1.50]`},
	} {
		if got := normal(c[0], c[1]); got != c[2] {
			t.Errorf("%s against %s: got %s, want %s", c[1], c[0], got, c[2])
		}
	}
}
