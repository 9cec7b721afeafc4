package engine

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// Package gen/internal/conformance tests the typed half, through generated code.

var lenient = &Options{MaxDepth: 8, MaxProblems: 3, Repair: true, Defaults: true}

func normal(schemaText, args string) string {
	s := Open()
	defer s.Close()
	text, problems := s.Normalize(context.Background(), []byte(args), schema.Compile(jsontree.MustParse(schemaText)), lenient)
	if problems != nil {
		return Describe(problems, "; ")
	}
	return string(text)
}

func TestNormalizeGivesOneSpelling(t *testing.T) {
	const text = `{"type":"object","properties":{"n":{"type":"integer","default":5},"s":{"enum":["é"]},"f":{"type":"number"}},"additionalProperties":{"type":"array"}}`
	const want = `{"n":5,"s":"é","f":1.5,"x":[],"y":[1.0]}`
	for _, args := range []string{
		want,
		`{ "y":[ 1.0 ], "f":15e-1, "x":[], "\u0073":"\u00e9" }`,
		`{"n":null,"s":"É","f":"1.50","y":"[1.0]","x":" [] "}`,
		`{"n":"5.0","x":[],"y":[1.0],"f":1.5,"s":"é"}`,
	} {
		if got := normal(text, args); got != want {
			t.Errorf("%s: got %s", args, got)
		}
	}
}

// Past 64 properties and 16 extra keys, the decoder keeps its books in other ways.
func TestWideObjects(t *testing.T) {
	var properties, members []string
	for i := range 200 {
		if members = append(members, fmt.Sprintf(`"k%d":%[1]d`, i)); i < 130 {
			properties = append(properties, fmt.Sprintf(`"k%d":{"const":%[1]d}`, i))
		}
	}
	text := `{"properties":{` + strings.Join(properties, ",") + `},"required":["k0","k64","k129"]}`
	all := strings.Join(members, ",")
	for args, want := range map[string]string{
		"{" + all + "}":            "{" + all + "}",
		"{" + all + `,"k100":100}`: "/k100: the key is repeated; send it once",
		"{" + all + `,"k190":0}`:   "/k190: the key is repeated; send it once",
		`{"k0":0,"k64":65}`:        "/k64: must be 64, got 65; /k129: is required but missing; send one of 129",
	} {
		if got := normal(text, args); got != want {
			t.Errorf("got %.100s, want %.100s", got, want)
		}
	}
}

func TestStringsInStringsAreBounded(t *testing.T) {
	const text = `{"type":"array","items":{"$ref":"#"}}`
	args := "[]"
	for depth := 1; depth <= maxUnwrapDepth+1; depth++ {
		args = "[" + jsontree.NewString(args).String() + "]"
		if got := normal(text, args); strings.Contains(got, "must be an array") != (depth > maxUnwrapDepth) {
			t.Errorf("at %d levels: %s", depth, got)
		}
	}
}

// A look-ahead notes the tags that it passes, and each level must still get its own.
func TestNestedUnionsWithLateTags(t *testing.T) {
	variant := func(tag, n string) string {
		return `{"type":"object","required":["k"],"properties":{"k":{"const":"` + tag + `"},"in":{"$ref":"#"},"n":{"type":"` + n + `"}}}`
	}
	text := `{"anyOf":[` + variant("a", "integer") + "," + variant("b", "string") + "]}"
	for innermost, want := range map[string]string{
		`"b"`:         `{"k":"a","in":{"k":"b","in":{"k":"b","n":"3"},"n":"2"},"n":1}`,
		`"\u0041"`:    `{"k":"a","in":{"k":"b","in":{"k":"a","n":3},"n":"2"},"n":1}`,
		`"c"`:         `/in/in/k: must be one of "a", "b", got "c"`,
		`"a","k":"b"`: `/in/in/k: the key is repeated; send it once`,
	} {
		args := strings.ReplaceAll(`{"n":"1","in":{"n":"2","in":{"n":"3",_"k":`+innermost+`},_"k":"b"},_"k":"a"}`, "_", strings.Repeat(" ", 100))
		if got := normal(text, args); got != want {
			t.Errorf("%s: got %s, want %s", innermost, got, want)
		}
	}
}

func TestEveryPrefixIsCutOff(t *testing.T) {
	const args = `{"a": [true, false, null, -1.5e+3, "é\u00e9\ud83d\ude00\n"], "b\"": {"c": {}}}`
	for end := 1; end < len(args); end++ {
		if got := normal(`{"required":["z"]}`, args[:end]); !strings.Contains(got, "cut off") || strings.Contains(got, "missing") {
			t.Errorf("%s: %s", args[:end], got)
		}
	}
}
