package schema

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

var parse = jsontree.MustParse

// The codec skips a rule's checks for a number inside its ranges.
func TestRangesHoldOnlyWhatPasses(t *testing.T) {
	bounds := strings.Fields("0 0.5 -0.5 1 -1 0.1 9007199254740993 9223372036854775806 9223372036854775807 -9223372036854775807 -9223372036854775808 1e19 -1e19 1e400 -1e400")
	for _, keyword := range []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"} {
		for _, bound := range bounds {
			r := Compile(parse(fmt.Sprintf(`{%q:%s}`, keyword, bound)))
			for _, n := range []int64{r.Ints.Min, r.Ints.Max, math.MinInt64, math.MaxInt64, 0} {
				if r.Ints.Has(n) && !r.Admits(jsontree.NewNumber(strconv.FormatInt(n, 10))) {
					t.Errorf("%s=%s lets %d through", keyword, bound, n)
				}
			}
			for _, literal := range append([]string{"0.09999999999999999999", "0.10000000000000000001"}, bounds...) {
				if f, _ := strconv.ParseFloat(literal, 64); r.Floats.Has(f) && r.CheckNumber(jsontext.ParseDecimal(literal), literal) != "" {
					t.Errorf("%s=%s lets %s through", keyword, bound, literal)
				}
			}
		}
	}
}

func TestConflict(t *testing.T) {
	for text, want := range map[string]bool{
		`{"type":"number","minimum":1,"maximum":1}`:                                        false,
		`{"type":"number","minimum":1,"exclusiveMaximum":1}`:                               true,
		`{"type":"integer","minimum":-0.9,"maximum":-0.1}`:                                 true,
		`{"type":"integer","multipleOf":1.5,"minimum":1,"maximum":2}`:                      true,
		`{"type":"integer","multipleOf":1.5,"minimum":1,"maximum":3}`:                      false,
		`{"type":["integer","string"],"minimum":2,"maximum":1}`:                            false,
		`{"type":"string","enum":["a"],"minLength":2}`:                                     true,
		`{"type":"array","uniqueItems":true,"minItems":3,"items":{"enum":[1,2]}}`:          true,
		`{"type":"object","required":["a","b"],"allOf":[{"not":{"required":["a","b"]}}]}`:  true,
		`{"type":"object","required":["a"],"allOf":[{"not":{"required":["a","b"]}}]}`:      false,
		`{"anyOf":[{"type":"integer","minimum":5},{"const":9}],"maximum":1}`:               true,
		`{"type":"object","required":["a","b"],"maxProperties":1}`:                         true,
		`{"type":"object","properties":{},"additionalProperties":false,"minProperties":1}`: true,
	} {
		if why := Compile(parse(text)).Conflict(); (why != "") != want {
			t.Errorf("%s: got %q", text, why)
		}
	}
}

func TestMergeNeverWidens(t *testing.T) {
	for _, c := range [][3]string{
		{`{"minimum":2,"maximum":5}`, `{"minimum":1,"maximum":4}`, `{"minimum":2,"maximum":4}`},
		{`{"enum":[1,2,3]}`, `{"enum":[4,2.0]}`, `{"enum":[2.0]}`},
		{`{"multipleOf":2}`, `{"multipleOf":6}`, `{"multipleOf":6}`},
		{`{"multipleOf":2}`, `{"multipleOf":3}`, `{"multipleOf":2,"allOf":[{"multipleOf":3}]}`},
		{`{"uniqueItems":true,"title":"a"}`, `{"uniqueItems":false,"title":"b"}`, `{"uniqueItems":true,"title":"b"}`},
		{`{"type":"number"}`, `{"type":["integer","string"]}`, `{"type":"integer"}`},
		{`{"additionalProperties":{"maximum":1}}`, `{"properties":{"a":{"maximum":9}}}`, `{"additionalProperties":{"maximum":1},"properties":{"a":{"maximum":1}}}`},
		{`{"type":"string"}`, `{"minimum":1}`, "minimum applies to a number, and this is a string"},
		{`{"additionalProperties":false}`, `{"properties":{"a":{}}}`, `"a" cannot be added, since there is no open map to take it`},
		{`{}`, `{"maximun":1}`, `the keyword "maximun" cannot be used here; did you mean "maximum"?`},
	} {
		node := parse(c[0])
		err := Merge(node, node, parse(c[1]))
		if err == nil && node.String() != c[2] || err != nil && err.Error() != c[2] {
			t.Errorf("%s with %s: got %s, %v; want %s", c[0], c[1], node, err, c[2])
		}
	}
}

func TestPartialIsSetWhereOneReadingIsNotEnough(t *testing.T) {
	for text, want := range map[string]bool{
		`{"items":{"$ref":"#","minItems":1},"allOf":[{"required":["a"]}]}`:                false,
		`{"anyOf":[{"type":"string"},{"type":"null"}]}`:                                   false,
		`{"oneOf":[{"type":"object","required":["k"],"properties":{"k":{"const":"a"}}}]}`: false,
		`{"anyOf":[{"type":"integer"},{"type":"number"}]}`:                                false,
		`{"oneOf":[{"type":"string"},{"type":"number"}]}`:                                 false,
		`{"oneOf":[{"const":"a"},{"const":"b"}]}`:                                         false,
		`{"format":"uri-template"}`:                                                       false,
		`{"oneOf":[{"type":"integer"},{"type":"number"}]}`:                                true,
		`{"properties":{"a":{"dependentRequired":{"a":["b"]}}}}`:                          true,
		`{"not":{"type":"string"}}`:                                                       true,
	} {
		root := parse(text)
		c := NewCompiler(root)
		if c.Rule(root); c.Partial != want {
			t.Errorf("%s: Partial is not %t", text, want)
		}
	}
}

func TestLibraryWordsProblemsAsRulesDo(t *testing.T) {
	for _, c := range [][3]string{
		{`{"type":["string","null"]}`, `1`, "must be a string or null, got a number"},
		{`{"enum":["a",1.5]}`, `"b"`, `must be one of "a", 1.5, got "b"`},
		{`{"const":[1]}`, `[2]`, `must be [1], got [2]`},
		{`{"minimum":9007199254740993}`, `9007199254740992`, "must be at least 9007199254740993, got 9007199254740992"},
		{`{"maximum":1000}`, `1000.25`, "must be at most 1000, got 1000.25"},
		{`{"exclusiveMinimum":0}`, `0`, "must be greater than 0, got 0"},
		{`{"exclusiveMaximum":0}`, `0`, "must be less than 0, got 0"},
		{`{"multipleOf":0.1}`, `0.25`, "must be a multiple of 0.1, got 0.25"},
		{`{"minLength":2}`, `"é"`, "must have at least 2 characters, got 1"},
		{`{"maxLength":0}`, `"é"`, "must have at most 0 characters, got 1"},
		{`{"pattern":"^a"}`, `"b"`, `must match the pattern ^a, got "b"`},
		{`{"format":"date"}`, `"b"`, `must be a valid date, such as "2025-01-31", got "b"`},
		{`{"minItems":1}`, `[]`, "must have at least 1 item, got 0"},
		{`{"maxItems":1}`, `[1,2]`, "must have at most 1 item, got 2"},
		{`{"minProperties":1}`, `{}`, "must have at least 1 key, got 0"},
		{`{"maxProperties":0}`, `{"a":1}`, "must have at most 0 keys, got 1"},
	} {
		got, err := (&External{text: c[0]}).Check(t.Context(), c[1], 5)
		if err != nil {
			t.Fatal(err)
		}
		if len(got) != 1 || got[0].Message != c[2] {
			t.Errorf("%s against %s: got %v, want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestImplies(t *testing.T) {
	for c, want := range map[[3]string]bool{
		{"maximum", "4", "5"}: true, {"maximum", "5", "4"}: false, {"enum", "[1]", "[2,1]"}: true, {"enum", "[1,3]", "[1]"}: false,
		{"multipleOf", "1", "0.5"}: true, {"pattern", `"a"`, `"b"`}: false, {"uniqueItems", "false", "false"}: true, {"title", `"a"`, `"b"`}: true,
	} {
		if Lookup(c[0]).Implies(parse(c[1]), parse(c[2])) != want {
			t.Errorf("%v: Implies is not %t", c, want)
		}
	}
}
