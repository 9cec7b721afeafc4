package paging_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
)

func TestShortResultIsUntouched(t *testing.T) {
	inner := registryOf([]runtime.Tool{constant("rows", rowsSchema, rows(300))})
	got := must(must(paging.Registry(inner, nil)).Call(t.Context(), "rows", nil))
	if want := must(inner.Call(t.Context(), "rows", nil)); !bytes.Equal(got.JSON, want.JSON) || !got.Fitted {
		t.Errorf("got %s, fitted: %t", got.JSON, got.Fitted)
	}
}

func TestListKeepsWholeLeadingItems(t *testing.T) {
	all := rows(5000)
	sent := must(paged(0, constant("rows", rowsSchema, all)).Call(t.Context(), "rows", nil)).JSON
	if size := tokens.Estimate(sent); size > 8000 || size < 6500 {
		t.Errorf("%d tokens are sent, of a budget of 8000", size)
	}
	value, n := splitNote(sent)
	if len(n.Omitted) != 1 || n.Partial != nil {
		t.Fatalf("the note is %+v", n)
	}
	kept := n.Omitted[0].Start
	if want := (omission{Start: kept, End: 5000, Unit: "items"}); n.Omitted[0] != want {
		t.Errorf("got %+v, want %+v", n.Omitted[0], want)
	}
	if !bytes.Equal(value, must(json.Marshal(all[:kept]))) {
		t.Errorf("the first %d rows are not %s", kept, value)
	}
}

func TestObjectKeepsSmallFieldsWhole(t *testing.T) {
	type report struct {
		Log     string `json:"log"`
		Rows    []row  `json:"rows"`
		Summary string `json:"summary"`
		Cursor  string `json:"cursor"`
	}
	whole := report{strings.Repeat("a line\n", 5000), rows(2000), strings.Repeat("all is well ", 80), "next-42"}
	sent := must(paged(2000, constant("report", "", whole)).Call(t.Context(), "report", nil)).JSON
	var got report
	must(0, json.Unmarshal(sent, &got))
	if got.Summary != whole.Summary || got.Cursor != whole.Cursor || len(got.Log) < 500 || len(got.Rows) < 10 {
		t.Errorf("got %s", sent)
	}
	_, n := splitNote(sent)
	want := fmt.Sprint([]omission{
		{Pointer: "/log", Start: len(got.Log), End: len(whole.Log), Unit: "characters"},
		{Pointer: "/rows", Start: len(got.Rows), End: 2000, Unit: "items"},
	})
	if fmt.Sprint(n.Omitted) != want {
		t.Errorf("got %v, want %s", n.Omitted, want)
	}
}

func TestShownSchemas(t *testing.T) {
	const hasNote = `{"type":"object","required":["_shortened"]}`
	for _, c := range []struct{ own, shown string }{
		{own: ""},
		{own: `{}`},
		{own: `{"type":"string","description":"The text."}`},
		{own: `{"type":["boolean","null"]}`},
		{own: `{"type":"string","enum":["a","b"]}`},
		{own: `{"type":"array"}`},
		{own: `{"type":"object","properties":{"a":{"type":"string"}}}`},
		{`{"type":"array","items":{"type":"integer"}}`, `{"type":"array","items":{"anyOf":[{"type":"integer"},` + hasNote + `]}}`},
		{`{"type":"array","minItems":2}`, `{"type":"array","anyOf":[{"minItems":2},{"contains":` + hasNote + `}]}`},
		{
			`{"type":"object","properties":{"a":{"format":"uri"}},"required":["a"],"additionalProperties":false}`,
			`{"type":"object","properties":{"a":{"format":"uri"},"_shortened":{"type":"object"}},"additionalProperties":false,` +
				`"anyOf":[{"required":["a"]},{"required":["_shortened"]}]}`,
		},
		{`{"type":"string","pattern":"^a+$"}`, `{"anyOf":[{"type":"string","pattern":"^a+$"},` + hasNote + `]}`},
		{
			`{"type":"array","items":{"$ref":"#/$defs/a"},"$defs":{"a":{"$ref":"#"}}}`,
			`{"anyOf":[{"type":"array","items":{"$ref":"#/$defs/a"}},` + hasNote + `],"$defs":{"a":{"$ref":"#/anyOf/0"}}}`,
		},
	} {
		if c.shown == "" {
			c.shown = c.own
		}
		reg := paged(0, constant("tool", c.own, nil))
		declared, _ := reg.Declared("tool")
		for _, def := range []runtime.Definition{declared, must(reg.Definitions(t.Context()))[0]} {
			if string(def.OutputSchema) != c.shown {
				t.Errorf("%s is shown as\n%s, want\n%s", c.own, def.OutputSchema, c.shown)
			}
		}
	}
}

func TestAwkwardResults(t *testing.T) {
	long := `"` + strings.Repeat("some text ", 500) + `"`
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#"`
	for name, c := range map[string]struct{ schema, value string }{
		"long number":  {`{"type":"integer"}`, strings.Repeat("1234567", 500)},
		"long keys":    {`{"type":"object"}`, `{` + long + `:` + long + `,"a":1,"x` + long[1:] + `:{` + long + `:[]}}`},
		"deep":         {"", strings.Repeat(`{"a long name":[`, 200) + long + strings.Repeat("]}", 200)},
		"note's key":   {`{"properties":{"_shortened":{"type":"string"}}}`, `{"_shortened":` + long + `}`},
		"many numbers": {`{"type":"array","items":{"type":"integer"},"minItems":2000}`, "[" + strings.Repeat("1,", 2000) + "2]"},
		"full list":    {`{"type":"array","maxItems":1}`, "[" + long + "]"},
		"old draft": {
			`{` + draft7 + `,"type":"array","items":[{"$ref":"#/definitions/a"}],"definitions":{"a":{"minLength":5000}}}`,
			"[" + long + "]",
		},
		"identifiers": {
			`{"$id":"https://example.com/a","type":"object","properties":{"a":{"$ref":"https://example.com/a#/properties/b"},` +
				`"b":{"minLength":5000}},"required":["a"]}`,
			`{"a":` + long + `}`,
		},
		"inner identifier": {
			`{"allOf":[{"$id":"https://example.com/a","properties":{"a":{"$ref":"#/properties/b"},"b":{"minLength":5000}}}]}`,
			`{"a":` + long + `}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			reg := paged(300, constant("tool", c.schema, json.RawMessage(c.value)))
			sent, rebuilt := readAll(t, reg, "tool", 300)
			if string(rebuilt) != c.value {
				t.Errorf("reading gives %s", rebuilt)
			}
			if c.schema == "" {
				return
			}
			validate := validator(must(reg.Definition(t.Context(), "tool")).OutputSchema)
			if err := errors.Join(validate(sent), validate(rebuilt)); err != nil {
				t.Errorf("%v\n%s", err, sent)
			}
		})
	}
}

// A result may nest 1,000 levels deep, and so may what is sent of it.
func TestDeepestResult(t *testing.T) {
	whole := `{"deep":` + strings.Repeat("[", 999) + strings.Repeat("]", 999) + `,"text":"` + strings.Repeat("ab ", 20_000) + `!"}`
	reg := paged(0, constant("tool", `{"type":"object","properties":{"text":{"pattern":"!$"}}}`, json.RawMessage(whole)))
	sent, rebuilt := readAll(t, reg, "tool", 8000)
	if err := validator(must(reg.Definition(t.Context(), "tool")).OutputSchema)(sent); err != nil || string(rebuilt) != whole {
		t.Errorf("the result is not rebuilt, or what is sent does not fit: %v", err)
	}
	must(readResult(t.Context(), reg, handleOf(t.Context(), reg, "tool"), ""))
}

func replying(text []byte) runtime.Option {
	return runtime.WithMiddleware(func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			if req.Name == paging.ReadTool {
				return next(ctx, req)
			}
			return runtime.Result{JSON: text}, nil
		}
	})
}

func TestResultFromMiddleware(t *testing.T) {
	indented := string(must(json.MarshalIndent(map[string]any{"rows": rows(2000)}, " ", " ")))
	reg := must(paging.Registry(runtime.NewRegistry(replying([]byte(" "+indented+"\n"))), nil))
	got := must(readResult(t.Context(), reg, handleOf(t.Context(), reg, "any"), `"pointer":"/rows/1999/id"`))
	if string(got.JSON) != `{"value":1999}` {
		t.Errorf("got %s", got.JSON)
	}

	reg = must(paging.Registry(runtime.NewRegistry(replying([]byte(indented[1:]))), nil))
	if _, err := reg.Call(t.Context(), "any", nil); !errors.Is(err, runtime.ErrInvalidResult) {
		t.Errorf("text that is not JSON gives %v", err)
	}
}

func TestFilesAreNotCut(t *testing.T) {
	type picture struct {
		Caption string       `json:"caption"`
		File    runtime.File `json:"file"`
	}
	var album []picture
	for i := range 40 {
		data := bytes.Repeat([]byte{byte(i)}, 10_000)
		album = append(album, picture{strings.Repeat("a view ", 30), runtime.File{Name: fmt.Sprint(i), MediaType: "image/png", Data: data}})
	}
	inner := registryOf([]runtime.Tool{constant("one", "", album[0]), constant("all", "", album)}, runtime.WithStore(newStore()))
	reg, replica := must(paging.Registry(inner, &paging.Options{Budget: 500})), must(paging.Registry(inner, &paging.Options{Budget: 500}))

	// check returns how many files res has, which must be those from the first on.
	check := func(res runtime.Result, first int) int {
		rest, files := res.SplitFiles(func(runtime.File) bool { return true })
		if len(files) == 0 || tokens.Estimate(rest) > 500 {
			t.Fatalf("there are %d files, beside %s", len(files), rest)
		}
		for i, file := range files {
			if want := album[first+i].File; file.Name != want.Name || !bytes.Equal(file.Data, want.Data) {
				t.Errorf("file %d differs", first+i)
			}
		}
		return len(files)
	}
	one := must(reg.Call(t.Context(), "one", nil))
	check(one, 0)
	if bytes.Contains(one.JSON, []byte("_shortened")) {
		t.Error("a file's data was counted")
	}
	all := must(reg.Call(t.Context(), "all", nil))
	_, n := splitNote(all.JSON)
	for seen := check(all, 0); seen < len(album); {
		seen += check(must(readResult(t.Context(), replica, n.Handle, fmt.Sprint(`"start":`, seen))), seen)
	}
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]paging.Options{"budget": {Budget: 299}, "TTL": {TTL: -1}, "MaxBytes": {MaxBytes: -1}} {
		if _, err := paging.Registry(runtime.NewRegistry(), &o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", o, err)
		}
	}
	if _, err := paging.Registry(paged(0), nil); err == nil || !strings.Contains(err.Error(), paging.ReadTool) {
		t.Errorf("a second %s gives %v", paging.ReadTool, err)
	}
}
