package directive

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// show spells what was read, with each bare part in <> and each literal's content quoted.
func show(d Directive) string {
	text := d.Verb
	for _, w := range d.Words {
		if text += " " + w.Key; w.Value == nil {
			continue
		}
		text += "=" + w.Value.JSON.String()
		for _, p := range w.Value.Parts {
			if p.Quoted {
				text += strconv.Quote(p.Text)
			} else {
				text += "<" + p.Text + ">"
			}
		}
	}
	return text
}

var lines = []struct{ line, want string }{
	{`tool`, `tool`},
	{"tool\t\"my_name\"  readOnly\u00a0ttl=5m ", `tool ="my_name" readOnly ttl=<5m>`},
	{`param n enum=a,"b c",,d`, `param n enum=<a>"b c"<><d>`},
	{"field pattern=`\\d \"` title=\"\\t\\\"\"", `field pattern="\\d \"" title="\t\""`},
	{`field default="\/\ud83d\ude00"`, `field default="/😀"`},
	{`field default={"a": [1.50, "b c"]} optional`, `field default={"a":[1.50,"b c"]} optional`},
	{`field pattern=[a-z]+ const=[1]x`, `field pattern=<[a-z]+> const=<[1]x>`},
	{`field default=https://example.com/?a=b // why`, `field default=<https://example.com/?a=b>`},
	{`field minimum =1`, `field minimum; 14: write key=value with no space around the equals sign`},
	{`field minimum= 1`, `field; 6: minimum= has no value; write it with no space after the equals sign, or "" for an empty string`},
	{`field title=“a”`, `field; 12: put a string in straight double quotes or backquotes`},
	{`field title="a"b`, `field; 15: expected a space or a comma after the closing quote`},
	{`field pattern="\d"`, "field; 14: the string is not closed, or has a bad escape; backslashes need none inside `backquotes`"},
	{`field title="\xff"`, "field; 12: the string is not closed, or has a bad escape; backslashes need none inside `backquotes`"},
}

func TestParse(t *testing.T) {
	for _, c := range lines {
		d, err := Parse(Prefix + c.line)
		got := show(d)
		if err != nil {
			got += fmt.Sprintf("; %d: %v", err.Offset-len(Prefix), err)
		}
		if got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.line, got, c.want)
		}
	}
}

func TestNearMiss(t *testing.T) {
	for comment, want := range map[string]string{
		"// toolgen:tool":             "//toolgen:tool",
		"//Toolgen:Param n":           "//toolgen:param",
		"//toolgne:field minimum=1":   "//toolgen:field",
		"// toolgen: tool name=x":     "//toolgen:tool",
		"/* toolgen:enum */":          "//toolgen:enum",
		"// @toolgen tool":            "//toolgen:tool",
		"// toolgen tools are plain.": "",
		"// toolgen: type names vary": "",
		"//go:generate toolgen":       "",
	} {
		if _, right, ok := NearMiss(comment); ok != (want != "") || ok && right != want {
			t.Errorf("%s: got %q, %t; want %q", comment, right, ok, want)
		}
	}
}

// FuzzParse checks that offsets lie where they say, that the words alone read
// the same again, and that any text survives as a literal.
func FuzzParse(f *testing.F) {
	for _, c := range lines {
		f.Add(c.line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		NearMiss("//" + text)
		if utf8.ValidString(text) {
			d, err := Parse(Prefix + "field title=" + strconv.Quote(text))
			if err != nil || len(d.Words) != 1 || d.Words[0].Value.Text() != text {
				t.Fatalf("as a literal: %s, %v", show(d), err)
			}
		}
		line := Prefix + text
		d, err := Parse(line)
		if err != nil {
			if err.Offset < 0 || err.Offset > len(line) || err.Message == "" {
				t.Fatalf("the error %+v is not in the line", *err)
			}
			return
		}
		respelled, end := Prefix+d.Verb, len(Prefix+d.Verb)
		for _, w := range d.Words {
			word := w.Key
			if w.Value != nil {
				word = line[w.Offset:w.Value.Offset] + w.Value.Raw
			}
			if strings.TrimSpace(line[end:w.Offset]) != "" || !strings.HasPrefix(line[w.Offset:], word) || !strings.HasPrefix(word, w.Key) {
				t.Fatalf("%q is not next, at %d", word, w.Offset)
			}
			respelled, end = respelled+"\t "+word, w.Offset+len(word)
		}
		if rest := strings.TrimSpace(line[end:]); rest != "" && !strings.HasPrefix(rest, "//") {
			t.Fatalf("%q was dropped", rest)
		}
		if again, err := Parse(respelled); err != nil || show(again) != show(d) {
			t.Fatalf("%q reads as %s, %v; want %s", respelled, show(again), err, show(d))
		}
	})
}
