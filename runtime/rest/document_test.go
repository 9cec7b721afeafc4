package rest_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/rest"
)

func document(t *testing.T, write func([]runtime.Definition, rest.Info) ([]byte, error), info rest.Info, defs ...runtime.Definition) *jsontree.Value {
	t.Helper()
	data, err := write(defs, info)
	if err != nil {
		t.Fatal(err)
	}
	return jsontree.MustParse(string(data))
}

func translated(t *testing.T, schema string) *jsontree.Value {
	t.Helper()
	return document(t, rest.OpenAPI, rest.Info{}, runtime.Definition{Name: "f", OutputSchema: json.RawMessage(schema)}).At("/components/schemas/f_output")
}

func expect(t *testing.T, got *jsontree.Value, want string) {
	t.Helper()
	if !got.Equal(jsontree.MustParse(want)) {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestSchemaDialect(t *testing.T) {
	letters := `["` + strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", ""), `","`) + `"]`
	for _, c := range []struct{ name, in, want string }{
		{"any", `{}`, `{"nullable":true}`},
		{"null", `{"type":"null"}`, `{"enum":[null],"nullable":true}`},
		{"nullable", `{"type":["null","string"]}`, `{"type":"string","nullable":true}`},
		{"several types", `{"type":["string","array"]}`, `{"anyOf":[{"type":"string"},{"type":"array","items":{"nullable":true}}]}`},
		{"nullable enum", `{"anyOf":[{"type":"string","enum":["a"]},{"type":"null"}]}`, `{"type":"string","enum":["a",null],"nullable":true}`},
		{"const", `{"type":"string","const":"a","examples":["a"]}`, `{"type":"string","enum":["a"],"example":"a"}`},
		{"exclusive", `{"type":"number","exclusiveMinimum":0,"minimum":0,"exclusiveMaximum":9,"maximum":5}`,
			`{"type":"number","format":"double","minimum":0,"exclusiveMinimum":true,"maximum":5}`},
		{"64 bits", `{"type":"integer","minimum":0,"maximum":18446744073709551615}`, `{"type":"integer","format":"uint64","minimum":0,"maximum":18446744073709551615}`},
		{"plain uint64", `{"type":"integer","minimum":0}`, `{"type":"integer","format":"uint64","minimum":0}`},
		{"int64", `{"type":"integer","minimum":1}`, `{"type":"integer","format":"int64","minimum":1}`},
		{"integer or string", `{"type":["integer","string"],"minimum":0,"pattern":"^[0-9]+$"}`,
			`{"anyOf":[{"type":"string","pattern":"^[0-9]+$"},{"type":"integer","format":"uint64","minimum":0}]}`},
		{"open enum", `{"type":"string","examples":["a","b"]}`, `{"type":"string","example":"a","description":"Examples: [\"a\",\"b\"]."}`},
		{"open enum of keys", `{"type":"object","propertyNames":{"examples":["a"]}}`, `{"type":"object","description":"Example keys: [\"a\"]."}`},
		{"not null", `{"not":{"const":null}}`, `{}`},
		{"not a pattern", `{"type":"string","not":{"type":"string","pattern":"^a"}}`,
			`{"type":"string","not":{"type":"string","pattern":"^a"},"description":"Must not match the pattern ^a (RE2)."}`},
		{"exclusive keys", `{"type":"object","allOf":[{"not":{"required":["a","b"]}}]}`, `{"type":"object","description":"Set at most one of \"a\", \"b\"."}`},
		{"bytes", `{"type":"string","contentEncoding":"base64"}`, `{"type":"string","format":"byte"}`},
		{"RE2", `{"type":"string","description":"A code.","pattern":"(?m)^x"}`, `{"type":"string","description":"A code.\n\nMust match the pattern (?m)^x (RE2)."}`},
		{"RE2 that others can spell", `{"type":"string","pattern":"(?i)^x"}`, `{"type":"string","pattern":"^[Xx]"}`},
		{"two patterns", `{"type":"string","pattern":"a","allOf":[{"pattern":"b"}]}`, `{"type":"string","pattern":"a","allOf":[{"pattern":"b"}]}`},
		{"keys", `{"type":"object","required":[],"propertyNames":{"not":{"enum":["x"]},"allOf":[{"maxLength":3}]}}`,
			`{"type":"object","description":"Each key must not be \"x\". Each key must have at most 3 characters."}`},
		{"a long list of keys", `{"type":"object","propertyNames":{"enum":` + letters + `}}`,
			`{"type":"object","description":` + strconv.Quote("Each key must be one of "+letters+".") + `}`},
		{"boolean schemas", `{"type":"object","properties":{"a":true,"b":false}}`, `{"type":"object","properties":{"a":{"nullable":true},"b":{"not":{"nullable":true}}}}`},
		{"tuple", `{"type":"array","prefixItems":[{"type":"string"}],"items":false}`,
			`{"type":"array","items":{"nullable":true},"description":"Must also fit the JSON Schema {\"prefixItems\":[{\"type\":\"string\"}],\"items\":false}."}`},
		{"loosened not", `{"type":"object","not":{"propertyNames":{"maxLength":1}}}`,
			`{"type":"object","description":"Must not fit the schema {\"propertyNames\":{\"maxLength\":1}}."}`},
		{"recursion", `{"$ref":"#/$defs/Node","description":"A list.","$defs":{"Node":{"type":"object","properties":{"next":{"anyOf":[{"$ref":"#/$defs/Node"},{"type":"null"}]}}}}}`,
			`{"type":"object","description":"A list.","properties":{"next":{"type":"object","nullable":true,"description":"Recursive: has the same shape as the enclosing Node."}}}`},
		{"ring", `{"$ref":"#/$defs/a","$defs":{"a":{"$ref":"#/$defs/b"},"b":{"$ref":"#/$defs/a"}}}`, `{"nullable":true}`},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, translated(t, c.in), c.want) })
	}
}

func TestSharedTypesDoNotExplode(t *testing.T) {
	defs := `"t60":{"type":"string"}`
	for i := range 60 {
		defs += fmt.Sprintf(`,"t%d":{"type":"object","properties":{"a":{"$ref":"#/$defs/t%d"},"b":{"$ref":"#/$defs/t%[2]d"}}}`, i, i+1)
	}
	got := translated(t, `{"$ref":"#/$defs/t0","$defs":{`+defs+`}}`)
	if text := got.String(); len(text) > 1<<20 || strings.Contains(text, "$ref") || got.At(strings.Repeat("/properties/b", 8)) == nil {
		t.Errorf("got %d bytes: %.200s", len(text), text)
	}
}

func TestOperationIDsSurviveRenaming(t *testing.T) {
	want := [][2]string{{"a-b", "a_b_3"}, {"a_b", "a_b"}, {"a__b", "a_b_4"}, {"a_b_2", "a_b_2"}, {"c-", "c_2"}, {"c_", "c_"}}
	var defs []runtime.Definition
	for _, pair := range want {
		defs = append(defs, runtime.Definition{Name: pair[0]})
	}
	paths := document(t, rest.OpenAPI, rest.Info{}, defs...).Get("paths")
	for _, pair := range want {
		if got := paths.Get("/tools/" + pair[0]).At("/post/operationId").Str(); got != pair[1] {
			t.Errorf("%s has the id %q, want %q", pair[0], got, pair[1])
		}
	}
}

func TestWatsonx(t *testing.T) {
	got := document(t, rest.Watsonx, rest.Info{ServerURL: "https://example.com/api/", Bearer: true},
		runtime.Definition{
			Name: "send-form", Title: "Send", Description: "Sends.",
			InputSchema:   json.RawMessage(`{"type":"object","properties":{"a":{"type":"string"},"b":{"type":"boolean"}}}`),
			OutputSchema:  json.RawMessage(`{"type":["object","null"],"properties":{"c":{"type":"string"}}}`),
			DynamicInputs: []string{"b"}, DynamicOutputs: []string{"c"},
		},
		runtime.Definition{Name: "look", ReadOnly: true})
	expect(t, got.At("/0"), `{"name":"send_form","display_name":"Send","description":"Sends.","permission":"read_write",
		"input_schema":{"type":"object","required":["__requestBody__"],"x-ibm-dynamic-schema":true,"properties":{"__requestBody__":
			{"type":"object","in":"body","x-ibm-dynamic-schema":true,"properties":{"a":{"type":"string"},"b":{"type":"boolean","x-ibm-dynamic-field":true}}}}},
		"output_schema":{"type":"object","nullable":true,"x-ibm-dynamic-schema":true,"properties":{"c":{"type":"string","x-ibm-dynamic-field":true}}},
		"binding":{"openapi":{"http_method":"POST","http_path":"/tools/send-form","servers":["https://example.com/api"],"security":[{"type":"http","scheme":"bearer"}]}}}`)
	if plain := got.At("/1"); plain.Get("permission").Str() != "read_only" || strings.Contains(plain.String(), "x-ibm-dynamic") {
		t.Errorf("got %s", plain)
	}
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct {
		server string
		defs   []runtime.Definition
		want   string
	}{
		{"example.com", nil, "server URL"},
		{"https://example.com/{version}", nil, "no variable"},
		{"https://user:hunter2@example.com", nil, "password"},
		{"", []runtime.Definition{{Name: "a"}, {Name: "a"}}, `"a" is repeated`},
		{"", []runtime.Definition{{Name: "a/{b}"}}, "does not match"},
		{"", []runtime.Definition{{Name: "a", InputSchema: json.RawMessage("{")}}, "a: input schema: 1:2"},
	} {
		for _, write := range []func([]runtime.Definition, rest.Info) ([]byte, error){rest.OpenAPI, rest.Watsonx} {
			if _, err := write(c.defs, rest.Info{ServerURL: c.server}); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
		}
	}
}

func TestTagsAndExamples(t *testing.T) {
	def := runtime.Definition{
		Name: "find", Description: "Finds.", Tags: []string{"books", "read"},
		Examples: []json.RawMessage{[]byte(`{"q": "go"}`), []byte(`{}`)},
	}
	post := document(t, rest.OpenAPI, rest.Info{}, def).Get("paths").Get("/tools/find").Get("post")
	expect(t, post.Get("tags"), `["books","read"]`)
	expect(t, post.Get("description"), `"Finds."`)
	expect(t, post.At("/requestBody/content/application~1json/examples"), `{"example1":{"value":{"q":"go"}},"example2":{"value":{}}}`)
	expect(t, document(t, rest.Watsonx, rest.Info{}, def).At("/0/description"), `"Finds.\n\nExample arguments:\n{\"q\":\"go\"}\n{}"`)

	def.Examples[1] = []byte("{")
	if _, err := rest.OpenAPI([]runtime.Definition{def}, rest.Info{}); err == nil || !strings.HasPrefix(err.Error(), "find: example 2: ") {
		t.Errorf("got %v", err)
	}
}
