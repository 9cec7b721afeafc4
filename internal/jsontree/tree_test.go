package jsontree

import (
	"errors"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontext"
)

func TestParseKeepsOrderDigitsAndPlaces(t *testing.T) {
	const text = "{ \"b\": [1.50, -0, 1E400],\n  \"a/~\": {\"\": \"\\u00e9\"}, \"c\": [true, null] }"
	v := MustParse(text)
	if got, want := v.String(), `{"b":[1.50,-0,1E400],"a/~":{"":"é"},"c":[true,null]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if line, column := LineColumn(text, v.At(Step("a/~")+"/").Offset); line != 2 || column != 15 {
		t.Errorf("the string is at %d:%d", line, column)
	}
	for pointer, want := range map[string]string{"/b/0": "1.50", "/b/3": "", "/b/-1": "", "/x/y": "", "b": "", "/c/1": "null"} {
		if got := v.At(pointer).String(); got != want {
			t.Errorf("At(%q) = %q, want %q", pointer, got, want)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "1:1: the JSON is cut off: expected a JSON value",
		"[1,\n 2":                 "2:3: the JSON is cut off: expected a comma or ]",
		"[1,]":                    `1:4: expected a JSON value, got "]"`,
		`{"a" 1}`:                 `1:6: expected a colon, got "1}"`,
		`{"a":1,"\u0061":2}`:      `1:8: the key "a" is repeated`,
		`["\ud800"]`:              "1:10: " + jsontext.ErrUnicode.Error(),
		`["\x"]`:                  "1:3: " + jsontext.ErrEscape.Error(),
		"1 2":                     "1:3: text follows the JSON value",
		"01":                      `1:1: expected a JSON value, got "01"`,
		"1e5000":                  "1:1: the number has more than 4096 digits",
		strings.Repeat("[", 9999): "1:2002: nested deeper than 2000 levels",
	} {
		v, err := Parse(text)
		if _, ok := errors.AsType[*SyntaxError](err); !ok || v != nil || err.Error() != want {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func TestEqual(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{`{"a":1,"b":[2.0]}`, `{"b":[0.2e1],"a":1}`}: true,
		{`0`, `-0.0`}:                            true,
		{`9007199254740993`, `9007199254740992`}: false,
		{`[1,2]`, `[2,1]`}:                       false,
		{`1`, `"1"`}:                             false,
		{`false`, `0`}:                           false,
	} {
		if MustParse(pair[0]).Equal(MustParse(pair[1])) != want {
			t.Errorf("%s and %s: Equal is not %t", pair[0], pair[1], want)
		}
	}
}

func TestEditsLeaveACloneAlone(t *testing.T) {
	const text = `{"a":1,"b":{"c":[{}]},"d":2}`
	v := MustParse(text)
	clone := v.Clone()
	v.Set("a", NewStrings("x")).Set("e", v.Delete("d")).At("/b/c/0").Set("f", NewNull())
	if want := `{"a":["x"],"b":{"c":[{"f":null}]},"e":2}`; v.String() != want || clone.String() != text {
		t.Errorf("got %s and the clone %s", v, clone)
	}
}

func TestFileText(t *testing.T) {
	for _, saved := range []string{"é", "\xef\xbb\xbfé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if text, err := FileText([]byte(saved)); text != "é" || err != nil {
			t.Errorf("%q: got %q, %v", saved, text, err)
		}
	}
}
