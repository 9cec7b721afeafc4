package engine

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// Package gen/internal/conformance compares verdicts with the schema library's. These are the repairs and the words.

func TestAlternatives(t *testing.T) {
	const (
		idOrName = `{"anyOf":[{"type":"integer"},{"type":"string"}]}`
		flag     = `{"anyOf":[{"type":"integer","minimum":1},{"type":"boolean"},{"type":"array","items":{"type":"integer"}}]}`
		titled   = `{"oneOf":[{"const":"red","title":"Red"},{"const":"green","title":"Green"}]}`
		byKey    = `{"type":"object","properties":{"n":{"type":"integer"}},"oneOf":[
			{"required":["id"],"properties":{"id":{"type":"integer"},"deep":{"default":true}}},{"required":["name"]}]}`
		byTag = `{"anyOf":[{"type":"number"},
			{"type":"object","properties":{"op":{"const":1},"a":{"type":"string"}}},
			{"type":"object","properties":{"op":{"const":2},"a":{"type":"boolean"}}}]}`
		either = `{"anyOf":[{"properties":{"a":{"type":"integer"}}},{"properties":{"a":{"type":"string"}}}]}`
	)
	for _, c := range [][3]string{
		{idOrName, `"5"`, `"5"`},
		{idOrName, `true`, `must be a string or an integer, got true`},
		{flag, `"5"`, `5`},
		{flag, `"[\"5\"]"`, `[5]`},
		{flag, `0`, `must be at least 1, got 0`},
		{titled, `"RED"`, `"red"`},
		{titled, `"gren"`, `must be one of "red", "green", got "gren"; did you mean "green"?`},
		{byKey, `{"id":"1","n":"2"}`, `{"n":2,"id":1,"deep":true}`},
		{byKey, `{"name":"a"}`, `{"name":"a"}`},
		{byKey, `{"id":"x"}`, `/id: must be an integer, got the string "x"`},
		{byKey, `{"id":1,"name":"a"}`, `must fit exactly one of the schema's alternatives, but fits several, such as numbers 1 and 2 in its oneOf`},
		{`{"oneOf":[{"const":1},{"const":2},{"minimum":2}]}`, `2`, schema.FitsSeveral(1, 2)},
		{byKey, `{"n":"x"}`, `/n: must be an integer, got the string "x"`},
		{byKey, `{}`, `must fit one of the schema's alternatives: (1) /id is required but missing; send an integer; (2) /name is required but missing`},
		{byKey, `{"n":`, `/n: the JSON is cut off here, before its end; send the whole call again, shorter if it was too long`},
		{byTag, `{"a":5,"op":2}`, `/a: must be a boolean (true or false), got 5`},
		{either, `{"a":"5"}`, `{"a":"5"}`},
		{`{"allOf":[{"$ref":"#/$defs/a"}],"$defs":{"a":{"properties":{"n":{"type":"integer","default":1},"m":{"type":"integer"}}}}}`, `{"m":"2"}`, `{"n":1,"m":2}`},
		{`{"properties":{"n":{"default":1}},"anyOf":[{"properties":{"n":{"minimum":2}}}]}`, `{}`, `{}`},
		{`{"properties":{"n":{"default":1}},"anyOf":[{"properties":{"n":{"oneOf":[{"minimum":0},{"maximum":2}]}}}]}`, `{}`, `{}`},
		{`{"properties":{"n":{"default":null,"anyOf":[{"type":"integer"},{"type":"array"},{"type":"null"}]}}}`, `{}`, `{"n":null}`},
	} {
		if got := normal(c[0], c[1]); got != c[2] {
			t.Errorf("%s against %s:\n got %s\nwant %s", c[1], c[0], got, c[2])
		}
	}
}

func checked(ctx context.Context, schemaText, value string) string {
	return Describe(CheckContext(ctx, value, schema.Compile(jsontree.MustParse(schemaText)), ResultOptions), "; ")
}

func TestConditionsAndReferences(t *testing.T) {
	const (
		draft4  = `"$schema":"http://json-schema.org/draft-04/schema#",`
		draft7  = `"$schema":"http://json-schema.org/draft-07/schema#",`
		dynamic = `{"$dynamicAnchor":"n","type":"array","items":{"$dynamicRef":"#n"}}`
		extends = `{"$id":"https://example.com/a","$dynamicAnchor":"n","$ref":"b","maxItems":1,
			"$defs":{"b":{"$id":"b","$dynamicAnchor":"n","items":{"$dynamicRef":"#n"}}}}`
	)
	for _, c := range [][3]string{
		{`{"not":{"type":"integer"}}`, `1`, `must not fit the schema {"type":"integer"}, got 1`},
		{`{"contains":{"const":1}}`, `[2]`, `at least 1 of its items must fit the schema {"const":1}, got 0`},
		{`{"prefixItems":[true],"items":false}`, `[1,2]`, `/1: is one item too many`},
		{`{"propertyNames":{"anyOf":[{"const":"a"},{"const":"b"}]}}`, `{"c":1}`, `/c: the key must be one of "a", "b", got "c"`},
		{`{"allOf":[{"properties":{"a":true}}],"unevaluatedProperties":false}`, `{"a":1,"b":2}`, `/b: unknown key`},
		{`{"format":"json-pointer"}`, `"a"`, `must be a valid json-pointer, got "a"`},
		{`{"format":"unheard-of"}`, `"a"`, ``},
		{`{"contentMediaType":"application/json","contentSchema":{"type":"array"}}`, `"[]"`, ``},
		{`{"contentMediaType":"application/json"}`, `"["`, `value is not of mediatype`},
		{`{"items":{"$ref":"#n"},"$defs":{"a":{"$anchor":"n","minimum":1}}}`, `[0]`, `/0: must be at least 1, got 0`},
		{`{"$ref":"x","$defs":{"a":{"$id":"x","$ref":"#/$defs/b","$defs":{"b":{"minimum":1}}},"b":true}}`, `0`, `must be at least 1, got 0`},
		{`{"anyOf":[{"$ref":"#"},{"type":"string"}]}`, `1`, `must be a string, got 1`},
		{`{"$ref":"https://json-schema.org/draft/2020-12/schema"}`, `{"minItems":-1}`, `/minItems: must be at least 0, got -1`},
		{dynamic, `[[[1]]]`, `/0/0/0: must be an array, got 1`},
		{extends, `[[1,2]]`, `/0: must have at most 1 item, got 2`},
		{`{` + draft4 + `"minimum":1,"exclusiveMinimum":true}`, `1`, `must be greater than 1, got 1`},
		{`{` + draft7 + `"items":[{"const":1}],"additionalItems":{"const":2}}`, `[1,1]`, `/1: must be 2, got 1`},
		{`{` + draft7 + `"items":{"$ref":"#/definitions/a","minimum":1},"definitions":{"a":true}}`, `[0]`, ``},
		{`{` + draft7 + `"dependencies":{"a":["b"]}}`, `{"a":1}`, `/b: is required when "a" is given`},
	} {
		if got := checked(t.Context(), c[0], c[1]); !strings.HasPrefix(got, c[2]) || c[2] == "" && got != "" {
			t.Errorf("%s against %s:\n got %s\nwant %s", c[1], c[0], got, c[2])
		}
	}
}

// Each of these would take two to the power of its depth if a verdict were found more than once.
func TestRecursionIsBounded(t *testing.T) {
	const down = `{"properties":{"in":{"$ref":"#"}},"required":[%q]}`
	a, b := fmt.Sprintf(down, "a"), fmt.Sprintf(down, "b")
	for _, text := range []string{
		`{"anyOf":[` + a + `,` + b + `]}`,
		`{"oneOf":[` + a + `,` + b + `]}`,
		`{"oneOf":[` + a + `,` + b + `],"unevaluatedProperties":{"type":"integer"}}`,
		`{"if":` + b + `,"then":` + b + `,"else":false}`,
		`{"not":` + a + `,"patternProperties":{"^i":{"$ref":"#"},"n$":{"$ref":"#"}},"required":["b"]}`,
	} {
		for innermost, valid := range map[string]bool{`{"b":1}`: true, `{}`: false} {
			value := strings.Repeat(`{"in":`, 100) + innermost + strings.Repeat(`,"b":1}`, 100)
			rule, s := schema.Compile(jsontree.MustParse(text)), Open()
			s.d.start(t.Context(), value, rule, ResultOptions)
			s.d.ctx, s.d.steps = t.Context(), 0
			if s.d.skip(); (s.d.problems == nil) != valid || s.d.steps > 20_000 {
				t.Errorf("%s around %s: %d steps, %v", text, innermost, s.d.steps, s.d.problems)
			}
			s.Close()
		}
	}
}

// rival is a second anchor, with which only the library can tell where a dynamic reference leads.
const rival = `{"$defs":{"x":{"$id":"x","$dynamicAnchor":"n"}},`

func TestTheLibraryIsBounded(t *testing.T) {
	const twice = `{"$dynamicAnchor":"n","items":{"allOf":[{"$dynamicRef":"#n"},{"$dynamicRef":"#n"}]}}`
	deep := strings.Repeat("[", 60) + strings.Repeat("]", 60)
	for _, text := range []string{twice, `{"$dynamicAnchor":"n","items":{"allOf":[{"$dynamicRef":"#n"},{"not":{"not":{"$dynamicRef":"#n"}}}]}}`} {
		if got := checked(t.Context(), rival+text[1:], deep); !strings.Contains(got, schema.ErrTooCostly.Error()) {
			t.Errorf("%s: got %q", text, got)
		}
		if got := checked(t.Context(), text, deep); got != "" {
			t.Errorf("%s, with one anchor: got %q", text, got)
		}
	}
}

func TestAnEndedContextStopsTheCheck(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, text := range []string{`{"items":{"not":{"type":"string"}}}`, rival + `"$dynamicAnchor":"n","items":{"$dynamicRef":"#n"}}`} {
		if got := checked(ctx, text, "["+strings.Repeat("1,", 5000)+"1]"); !strings.HasSuffix(got, context.Canceled.Error()) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

// Many branches are found by the spelling of a value, so every spelling must lead to the same one.
func TestManyBranches(t *testing.T) {
	spellings := [][2]string{
		{`0`, `-0`}, {`100`, `1e2`}, {`1.5`, `15e-1`}, {`1e-7`, `0.0000001`}, {`true`, `true`}, {`null`, `null`},
		{`"\u2028<\u007f"`, "\"\u2028<\x7f\""}, {`"é"`, `"\u00e9"`},
	}
	branches := []string{`{"required":["other"],"maxProperties":1}`, `{"maxProperties":0}`}
	values := []string{`{"other":1}`, `{}`}
	for _, s := range spellings {
		branches = append(branches, `{"required":["all","t"],"properties":{"t":{"const":`+s[0]+`}}}`)
		values = append(values, `{"all":1,"t":`+s[0]+`}`, `{"all":1,"t":`+s[1]+`}`)
	}
	text := `{"oneOf":[` + strings.Join(branches, ",") + `]}`
	for _, value := range values {
		if got := checked(t.Context(), text, value); got != "" {
			t.Errorf("%s: %s", value, got)
		}
	}
	if got := normal(text, `{"t":100}`); got != "/all: is required but missing" {
		t.Errorf("got %s", got)
	}
}
