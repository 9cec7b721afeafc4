package mcpserver_test

import (
	"cmp"
	"encoding/json"
	"regexp"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

// shown returns a schema as a tool's input schema and as its output schema.
func shown(t *testing.T, schema string) (input, output *jsontree.Value) {
	t.Helper()
	text, err := mcpserver.Export([]runtime.Definition{{Name: "f", InputSchema: json.RawMessage(schema), OutputSchema: json.RawMessage(schema)}})
	if err != nil {
		t.Fatal(err)
	}
	tool := jsontree.MustParse(string(text)).At("/tools/0")
	return tool.Get("inputSchema"), tool.Get("outputSchema")
}

func TestOutputSchemasAreObjects(t *testing.T) {
	wrapped := func(inner, rest string) string {
		return `{"type":"object","properties":{"result":` + inner + `},"required":["result"],"additionalProperties":false` + rest + `}`
	}
	for schema, want := range map[string]string{
		`{}`:                        wrapped(`{}`, ""),
		`true`:                      wrapped(`{}`, ""),
		`{"type":["array","null"]}`: wrapped(`{"type":["array","null"]}`, ""),
		`{"$ref":"#"}`:              wrapped(`{"$ref":"#/properties/result"}`, ""),
		`{"items":{"$ref":"#/$defs/A"},"$defs":{"A":{"items":{"$ref":"#"}}}}`: wrapped(`{"items":{"$ref":"#/$defs/A"}}`, `,"$defs":{"A":{"items":{"$ref":"#/properties/result"}}}`),
		`{"$id":"urn:a","items":{"$ref":"#"}}`:                                wrapped(`{"items":{"$ref":"#/properties/result"}}`, ""),
		`{"$ref":"#/$defs/A","$defs":{"A":{"type":"object"}}}`:                `{"$ref":"#/$defs/A","$defs":{"A":{"type":"object"}},"type":"object"}`,
		`{"anyOf":[{"type":"object"},{"type":"object"}]}`:                     `{"anyOf":[{"type":"object"},{"type":"object"}],"type":"object"}`,
		`{"type":"object","properties":{"a":true,"b":false}}`:                 `{"type":"object","properties":{"a":{},"b":{"not":{}}}}`,
		`{"$schema":"http://json-schema.org/draft-04/schema#"}`:               ``,
	} {
		_, output := shown(t, schema)
		equal(t, schema, output.String(), want)
	}
}

func TestAnObjectThatMayBeNullRequiresNothing(t *testing.T) {
	const fields = `"properties":{"a":{"type":"object","required":["b"]}}`
	const node = `{"type":["object","null"],"properties":{"next":{"$ref":"#/$defs/Result"}},"required":["next"]}`
	for schema, want := range map[string]string{
		`{"type":["object","null"],` + fields + `,"required":["a"],"minProperties":1}`:  `{"type":"object",` + fields + `}`,
		`{"anyOf":[{"type":"object",` + fields + `,"required":["a"]},{"type":"null"}]}`: `{"type":"object",` + fields + `}`,
		`{"type":["object","null"],"properties":{"next":{"$ref":"#"}},"required":["next"]}`: `{"$defs":{"Result":` + node + `},` +
			`"type":"object","properties":{"next":{"$ref":"#/$defs/Result"}}}`,
	} {
		_, output := shown(t, schema)
		equal(t, schema, output.String(), want)
	}
	union := `{"anyOf":[{"type":"object","properties":{"a":{}}},{"type":"object","properties":{"b":{}}},{"type":"null"}]}`
	equal(t, "a union is wrapped", mcpserver.WrapsResult(json.RawMessage(union)), true)
}

func TestWhatClientsAreShown(t *testing.T) {
	// An empty string stands for the schema as it was declared.
	for _, c := range []struct{ declared, input, output string }{
		{`{"pattern":"^[a-z_-]+\\d{2,}(?:\\.x|y)?$","format":"date-time","minimum":1}`, ``, ``},
		{`{"type":"integer","minimum":0,"maximum":9,"multipleOf":3}`, ``, ``},
		{`{"items":{"type":"string"},"uniqueItems":true}`, ``, ``},
		{`{"oneOf":[{"type":"string"},{"not":{"const":1}}]}`, ``, ``},
		{`{"type":"object","properties":{"data":{"type":"string"},"size":{}},"required":["data"]}`, ``, ``},
		{`{"pattern":"(?i)^ab?\\z"}`, `{"pattern":"^[Aa][Bb]?$"}`, `{"pattern":"^[Aa][Bb]?$"}`},
		{`{"pattern":"^\\S.$"}`, ``, `{"pattern":"^[^\\t\\n\\f\\r ][^\\n]$"}`},
		{
			`{"description":"A name.","pattern":"^\\p{Lu}"}`,
			`{"description":"A name. Must match the pattern ^\\p{Lu} (RE2)."}`,
			`{"description":"A name. Must match the pattern ^\\p{Lu} (RE2)."}`,
		},
		{
			`{"not":{"pattern":"\\pL"}}`,
			`{"description":"Must not match the pattern \\pL (RE2)."}`,
			`{"description":"Must not match the pattern \\pL (RE2)."}`,
		},
		{`{"format":"email"}`, ``, `{"description":"Must be a valid email, such as \"name@example.com\"."}`},
		{`{"oneOf":[{"format":"date"},{"format":"time"}]}`, ``,
			`{"anyOf":[{"format":"date"},{"format":"time"}],"description":"Must fit exactly one of the alternatives."}`},
		{
			`{"properties":{"media_type":{},"data":{}},"required":["media_type","data"]}`, ``,
			`{"properties":{"media_type":{},"data":{}},"required":["media_type"]}`,
		},
	} {
		input, output := shown(t, `{"type":"object","properties":{"a":`+c.declared+`}}`)
		equal(t, c.declared+" in arguments", input.At("/properties/a").String(), cmp.Or(c.input, c.declared))
		equal(t, c.declared+" in a result", output.At("/properties/a").String(), cmp.Or(c.output, c.declared))
	}
}

func TestARewrittenPatternMeansTheSame(t *testing.T) {
	rewritten := 0
	for _, c := range patternCases(1000) {
		_, output := shown(t, `{"type":"object","propertyNames":{"pattern":`+jsonOf(t, c.expr)+`}}`)
		expr := output.At("/propertyNames/pattern")
		if expr == nil || expr.Text == c.expr {
			continue
		}
		rewritten++
		re := regexp.MustCompile(expr.Text)
		for _, text := range c.match {
			equal(t, c.expr+" as "+expr.Text+" on "+text, re.MatchString(text), true)
		}
		for _, text := range c.differ {
			equal(t, c.expr+" as "+expr.Text+" on "+text, re.MatchString(text), false)
		}
	}
	equal(t, "many were rewritten", rewritten > 300, true)
}
