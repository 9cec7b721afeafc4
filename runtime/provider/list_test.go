package provider_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		check(t, os.WriteFile(name, []byte(got), 0o644))
	}
	want, err := os.ReadFile(name)
	check(t, err)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// echo returns a tool whose result is its arguments.
func echo(name, input string) runtime.Tool {
	return runtime.NewTool(name, "Does it.", json.RawMessage(input), func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
}

func exact(t testing.TB, tools ...runtime.Tool) *runtime.Registry {
	t.Helper()
	reg := runtime.NewRegistry(runtime.Exact(), runtime.WithLogger(slog.New(slog.DiscardHandler)))
	check(t, reg.Register(tools...))
	return reg
}

func list(t testing.TB, p *provider.Provider, reg *runtime.Registry, opts ...provider.Option) provider.List {
	t.Helper()
	l, err := p.Tools(t.Context(), reg, opts...)
	check(t, err)
	return l
}

// object returns a closed object schema with n properties of one schema.
func object(n int, property string, required bool) string {
	properties, keys := jsontree.NewObject(), jsontree.NewArray()
	for i := range n {
		properties.Set(fmt.Sprint("p", i), jsontree.MustParse(property))
		if required {
			keys.Items = append(keys.Items, jsontree.NewString(fmt.Sprint("p", i)))
		}
	}
	return fmt.Sprintf(`{"type":"object","properties":%s,"required":%s,"additionalProperties":false}`, properties, keys)
}

func many(n int, input string) (tools []runtime.Tool) {
	for i := range n {
		tools = append(tools, echo(fmt.Sprint("t", i), input))
	}
	return tools
}

func TestSchemas(t *testing.T) {
	archive, err := txtar.ParseFile("../../testdata/providers/schemas.txtar")
	check(t, err)
	var got strings.Builder
	for _, file := range archive.Files {
		reg := exact(t, echo(file.Name, string(file.Data)))
		fmt.Fprintf(&got, "== %s\n", file.Name)
		for _, p := range provider.All() {
			l := list(t, p, reg)
			if file.Name != "no_parameters" && (p == provider.Bedrock || p == provider.OpenAIResponses) {
				continue // their schemas are Anthropic's and OpenAI's
			}
			fmt.Fprintf(&got, "%s: %s\n", p.Name(), l.JSON)
			for _, note := range l.Notes {
				fmt.Fprintf(&got, "\t%s\n", note.Reason)
			}
		}
	}
	golden(t, "../../testdata/providers/schemas.golden", got.String())
}

func TestNamed(t *testing.T) {
	for _, name := range []string{"openai", "openai-responses", "anthropic", "gemini", "bedrock", "ollama"} {
		if p, ok := provider.Named(name); !ok || p.Name() != name {
			t.Errorf("Named(%q) finds nothing", name)
		}
	}
	if _, ok := provider.Named("mcp"); ok {
		t.Error("mcp is no provider")
	}
}

func TestStrictCaps(t *testing.T) {
	const text = `{"type":"string"}`
	nested := func(levels int) string {
		s := text
		for range levels {
			s = object(1, s, true)
		}
		return s
	}
	enum := func(n, width int) string {
		values := jsontree.NewArray()
		for i := range n {
			values.Items = append(values.Items, jsontree.NewString(fmt.Sprintf("%0*d", width, i)))
		}
		return object(1, `{"type":"string","enum":`+values.String()+`}`, true)
	}
	native := runtime.NewNativeTool("anthropic", "own", []byte(`{"name":"own","strict":true,"input_schema":`+object(20, text, false)+`}`))
	for name, c := range map[string]struct {
		p      *provider.Provider
		tools  []runtime.Tool
		strict int
		reason string
	}{
		"tools":            {provider.Anthropic, many(21, object(1, text, true)), 20, "more strict tools"},
		"optionals":        {provider.Bedrock, many(3, object(12, text, false)), 2, "more optional parameters"},
		"a later one fits": {provider.Anthropic, append(many(2, object(13, text, false)), echo("small", object(11, text, false))), 2, "more optional"},
		"unions":           {provider.Anthropic, many(3, object(8, `{"type":["string","null"]}`, true)), 2, "more parameters of a union type"},
		"native":           {provider.Anthropic, append(many(2, object(4, text, false)), native), 2, "more optional"},
		"depth":            {provider.OpenAI, []runtime.Tool{echo("a", nested(10)), echo("b", nested(11))}, 1, "11 levels"},
		"enum values":      {provider.OpenAI, []runtime.Tool{echo("a", enum(1000, 4)), echo("b", enum(1001, 4))}, 1, "1001 enum values"},
		"long enum":        {provider.OpenAI, []runtime.Tool{echo("a", enum(250, 61)), echo("b", enum(251, 61))}, 1, "takes 15000"},
		"characters":       {provider.OpenAI, []runtime.Tool{echo("a", enum(200, 601))}, 0, "takes 120000"},
		"properties":       {provider.OpenAIResponses, []runtime.Tool{echo("a", object(71, object(70, text, true), true))}, 0, "5041 properties"},
	} {
		t.Run(name, func(t *testing.T) {
			l := list(t, c.p, exact(t, c.tools...))
			if n := bytes.Count(l.JSON, []byte(`"strict":true`)); n != c.strict || len(l.Notes) != 1 || !strings.Contains(l.Notes[0].Reason, c.reason) {
				t.Errorf("%d strict tools with notes %v, want %d and %q", n, l.Notes, c.strict, c.reason)
			}
		})
	}
}

func TestNoStrictKeepsTheSchema(t *testing.T) {
	input := object(1, `{"type":"string","minLength":1}`, false)
	reg := exact(t, echo("f", input))
	for _, p := range []*provider.Provider{provider.OpenAI, provider.OpenAIResponses, provider.Anthropic, provider.Bedrock} {
		list(t, p, reg) // which must leave no trace
		l := list(t, p, reg, provider.NoStrict())
		if got := string(l.JSON); !strings.Contains(got, input) || strings.Contains(got, `"strict":true`) || l.Notes != nil ||
			strings.Contains(got, `"strict":false`) != (p == provider.OpenAIResponses) {
			t.Errorf("%s: %s, notes %v", p.Name(), got, l.Notes)
		}
	}
}

func TestTooManyTools(t *testing.T) {
	reg := exact(t, many(129, "")...)
	if _, err := provider.OpenAI.Tools(t.Context(), reg); err == nil || !strings.Contains(err.Error(), "at most 128 tools") {
		t.Errorf("got %v", err)
	}
	defs, err := reg.Definitions(t.Context())
	check(t, err)
	exported, err := provider.OpenAI.Export(defs)
	check(t, err)
	if !bytes.Equal(exported.JSON, list(t, provider.OpenAI, reg, provider.MaxTools(0)).JSON) {
		t.Error("Export and Tools differ")
	}
}

func TestExportRefuses(t *testing.T) {
	for want, defs := range map[string][]runtime.Definition{
		`gemini: tool "1st": the name must match`:       {{Name: "1st"}},
		`gemini: two tools are named "f"`:               {{Name: "f"}, {Name: "f"}},
		`gemini: tool "f": input schema: 1:9: the`:      {{Name: "f", InputSchema: []byte(`{"type":`)}},
		`gemini: tool "f": input schema: the root must`: {{Name: "f", InputSchema: []byte(`{"type":"string"}`)}},
	} {
		if _, err := provider.Gemini.Export(defs); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEachCallerGetsItsOwnList(t *testing.T) {
	limited := echo("run", object(1, `{"type":"integer"}`, true)).WithOverride(func(ctx context.Context, s *runtime.Spec) error {
		if runtime.RunFrom(ctx) != nil {
			s.Param("p0").Maximum(4)
		}
		return nil
	})
	search := runtime.NewNativeTool("gemini", "search", []byte(`{"googleSearch":{}}`)).WithPrepare(func(ctx context.Context, _ *runtime.Spec) error {
		if runtime.RunFrom(ctx) != nil {
			return runtime.ErrHidden
		}
		return nil
	})
	reg := exact(t, search, limited)
	for range 2 {
		free, err := provider.Gemini.Tools(runtime.WithRun(t.Context(), &runtime.Run{User: "free"}), reg)
		check(t, err)
		full := list(t, provider.Gemini, reg)
		if got := string(free.JSON); !strings.Contains(got, `"maximum":4`) || strings.Contains(got, "googleSearch") {
			t.Errorf("with a Run: %s", got)
		}
		if got := string(full.JSON); strings.Contains(got, "maximum") || !strings.HasSuffix(got, `]},{"googleSearch":{}}]`) {
			t.Errorf("with no Run: %s", got)
		}
		clear(free.JSON)
		clear(full.JSON)
	}
	if got := string(list(t, provider.OpenAI, reg.Subset("search")).JSON); got != "[]" {
		t.Errorf("another provider's tool rode along: %s", got)
	}
	if got := string(list(t, provider.Gemini, reg.Subset("search")).JSON); got != `[{"googleSearch":{}}]` {
		t.Errorf("native tools alone: %s", got)
	}
}

// Each keyword of the table, whenever it was added, is kept or put in words.
func TestNoKeywordIsLost(t *testing.T) {
	operands := map[schema.Operand]string{
		schema.TakesNumber: "77", schema.TakesCount: "77", schema.TakesText: `"77"`, schema.TakesFlag: "true",
		schema.TakesInstance: "77", schema.TakesInstances: "[77]",
	}
	for _, k := range schema.Keywords {
		want := "77"
		if k.Takes == schema.TakesFlag {
			want = strings.ToLower(k.Phrase(jsontree.NewBool(true)))
			if want == "" {
				want = k.Name
			}
		}
		operand, ok := operands[k.Takes]
		if !ok {
			operand = `{"const":77}`
		}
		input := object(1, fmt.Sprintf(`{"type":"integer",%q:%s}`, k.Name, operand), true)
		for _, p := range provider.All() {
			l, err := p.Export([]runtime.Definition{{Name: "f", InputSchema: []byte(input)}})
			check(t, err)
			if !strings.Contains(strings.ToLower(string(l.JSON)), want) || l.Notes != nil {
				t.Errorf("%s loses %s: %s, notes %v", p.Name(), k.Name, l.JSON, l.Notes)
			}
		}
	}
}

func TestSharedDefinitionsDoNotExplode(t *testing.T) {
	defs := jsontree.NewObject().Set("d60", jsontree.MustParse(`{"type":"string"}`))
	for i := range 60 {
		defs.Set(fmt.Sprint("d", i), jsontree.MustParse(object(2, fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1), false)))
	}
	input := jsontree.MustParse(object(1, `{"$ref":"#/$defs/d0"}`, true)).Set("$defs", defs)
	for _, p := range provider.All() {
		l, err := p.Export([]runtime.Definition{{Name: "f", InputSchema: input.Append(nil)}})
		check(t, err)
		if len(l.JSON) > 200<<10 || !bytes.Contains(l.JSON, []byte(`"d60":`)) {
			t.Errorf("%s: %d bytes, which must hold the last definition", p.Name(), len(l.JSON))
		}
	}
}
