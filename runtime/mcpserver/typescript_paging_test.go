package mcpserver_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
	"github.com/toolgen/toolgen/runtime/paging"
)

// longResultTools returns a tool for each way in which paging widens a schema and shortens a result.
func longResultTools() []runtime.Tool {
	const row = `{"type":"object","properties":{"id":{"type":"integer"},"at":{"type":"string","format":"date-time"}},` +
		`"required":["id","at"],"additionalProperties":false}`
	const report = `"properties":{"rows":{"type":"array","items":` + row + `},"text":{"type":"string"}},` +
		`"required":["rows","text"],"additionalProperties":false}`
	rows := slices.Repeat([]any{map[string]any{"id": 1, "at": "2024-05-06T07:08:09Z"}}, 200)
	text := strings.Repeat("some text ", 1000)
	both := map[string]any{"rows": rows, "text": text}
	file := runtime.File{Name: "a.png", MediaType: "image/png", Data: make([]byte, 20_000)}
	return []runtime.Tool{
		constant("list", `{"type":"array","items":`+row+`,"minItems":200}`, rows),
		constant("list_by_reference", `{"type":["array","null"],"items":{"$ref":"#/$defs/row"},"$defs":{"row":`+row+`}}`, rows),
		constant("list_of_patterns", `{"type":"array","items":{"type":"string","pattern":"text $","minLength":9000}}`, []string{text}),
		constant("struct", `{"type":"object",`+report, both),
		constant("pointer", `{"type":["object","null"],`+report, both),
		constant("pointer_to_itself", `{"type":["object","null"],"properties":{"text":{"type":"string"},"next":{"$ref":"#"}},"required":["text"]}`,
			map[string]any{"text": text, "next": nil}),
		constant("map", `{"type":"object","additionalProperties":{"type":"string","minLength":9000}}`, map[string]string{"a": text}),
		constant("long_key", `{"type":"object","additionalProperties":{"type":"integer"},"minProperties":1}`, map[string]int{text: 1}),
		constant("union", `{"oneOf":[`+row+`,{"type":"object",`+report+`]}`, both),
		constant("tree", `{"type":"array","items":{"$ref":"#"}}`, slices.Repeat([][][]any{{{}, {}}}, 2000)),
		constant("text", `{"type":"string"}`, text),
		constant("uri", `{"type":"string","format":"uri"}`, "https://example.com/"+strings.Repeat("%41b", 3000)),
		constant("number", `{"type":"number"}`, json.Number("0."+strings.Repeat("123", 1300))),
		constant("untyped", "", rows),
		constant("file", `{"type":"object","required":["file","text"]}`, map[string]any{"file": file, "text": text}),
	}
}

func TestTypeScriptClientTakesShortenedResults(t *testing.T) {
	const dir = "testdata/tsclient"
	if _, err := os.Stat(dir + "/node_modules"); err != nil && os.Getenv("TOOLGEN_TEST_TYPESCRIPT") == "" {
		t.Skip("the TypeScript client is not installed: run `npm ci` in runtime/mcpserver/" + dir)
	}
	all := runtime.NewRegistry()
	if err := all.Register(longResultTools()...); err != nil {
		t.Fatal(err)
	}
	reg, err := paging.Registry(all, &paging.Options{Budget: 500})
	if err != nil {
		t.Fatal(err)
	}
	url := listen(t, mcpserver.Handler(reg, nil))
	for _, version := range []string{oldVersion, newVersion} {
		node := exec.CommandContext(t.Context(), "node", dir+"/paging.mjs", url, version)
		node.Stdin = strings.NewReader(strings.Join(all.Names(), " "))
		if out, err := node.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", version, err, out)
		}
	}
}
