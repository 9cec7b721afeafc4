package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	_ "github.com/oapi-codegen/runtime" // the generated client imports it

	"github.com/toolgen/toolgen/e2e/internal/shop"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/playground"
	"github.com/toolgen/toolgen/runtime/rest"
)

func newRegistry(t *testing.T, tools ...runtime.Tool) *runtime.Registry {
	t.Helper()
	reg := runtime.NewRegistry(runtime.WithApprover(playground.Approver))
	must(t, reg.Register(tools...))
	return reg
}

func echo(name, description, schema string) runtime.Tool {
	return runtime.NewTool(name, description, json.RawMessage(schema), func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// servedDocument serves the shop under a prefix, and fetches its document.
func servedDocument(t *testing.T) []byte {
	t.Helper()
	server := httptest.NewServer(http.StripPrefix("/api", rest.Handler(newRegistry(t, shop.Tools()...), &rest.Options{
		Info: rest.Info{Bearer: true, APIKeyHeader: "X-Api-Key"},
		Authenticate: func(r *http.Request) (*runtime.Run, error) {
			if r.Header.Get("Authorization") != "Bearer token" {
				return nil, errors.New("wrong token")
			}
			return &runtime.Run{User: "admin"}, nil
		},
	})))
	t.Cleanup(server.Close)
	r, err := http.NewRequest("GET", server.URL+"/api/openapi.json", nil)
	must(t, err)
	r.Header.Set("Authorization", "Bearer token")
	resp, err := server.Client().Do(r)
	must(t, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	must(t, err)
	return data
}

func validDocument(t *testing.T, data []byte) *openapi3.T {
	t.Helper()
	doc, err := openapi3.NewLoader().LoadFromData(data)
	must(t, err)
	must(t, doc.Validate(t.Context()))
	return doc
}

func TestDocumentMeetsWatsonxRules(t *testing.T) {
	doc := validDocument(t, servedDocument(t))
	if !strings.HasPrefix(doc.OpenAPI, "3.0.") || len(doc.Servers) != 1 || doc.Servers[0].Variables != nil || doc.Paths.Len() != len(shop.Tools())+1 {
		t.Errorf("version %s, servers %v, %d paths", doc.OpenAPI, doc.Servers, doc.Paths.Len())
	}
	for path, item := range doc.Paths.Map() {
		op := cmp.Or(item.Post, item.Get) // only /pending/{id} has a GET
		lacksBody := op == item.Post && op.RequestBody.Value.Content.Get("application/json") == nil
		if op.OperationID == "" || op.Description == "" || lacksBody {
			t.Errorf("%s lacks an id, a description or a JSON body", path)
		}
		for status := range op.Responses.Map() {
			if _, err := strconv.Atoi(status); err != nil {
				t.Errorf("%s has the response %q", path, status)
			}
		}
	}
	schemas, err := json.Marshal(doc.Components.Schemas)
	must(t, err)
	if found := regexp.MustCompile(`"\$ref"|"\$defs"|"const"|"type":(\[|"null")`).Find(schemas); found != nil {
		t.Errorf("a schema has %s", found)
	}
}

func TestGeneratedClientCalls(t *testing.T) {
	data, dir := servedDocument(t), t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/client")))
	spec, client := filepath.Join(dir, "openapi.json"), filepath.Join(dir, "client.go")
	must(t, os.WriteFile(spec, data, 0o600))
	goRun := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		var stderr strings.Builder
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, &stderr)
		}
		return string(out)
	}
	goRun("tool", "oapi-codegen", "-package", "main", "-generate", "types,client", "-o", client, spec)
	got := goRun("run", client, filepath.Join(dir, "main.go"), validDocument(t, data).Servers[0].URL)
	const want = "9223372036854775807 Lyon 980 standard\n400 invalid_arguments /to/zip\n"
	if got != want {
		t.Errorf("the client printed\n%swant\n%s", got, want)
	}
}

// kin-openapi and the registry judge the same values. The document may let in
// more only where it says that in words.
func TestDocumentAgreesWithRegistry(t *testing.T) {
	values := strings.Fields(`null true 0 1 5 5.5 -1 "" "a" "ab" "B" "aGk=" [] [1] ["a"] ["a",1] [1,1] [null] {} {"k":"a"} {"k":"b"}
		{"k":"a","n":1} {"k":null} {"long":1} {"next":{}} {"next":null} {"next":{"next":{"k":1}}} {"x1":"a"}`)
	const tagged = `{"type":"object","properties":{"k":{"type":"string","const":"a"}},"required":["k"],"additionalProperties":false},
		{"type":"object","properties":{"k":{"type":"string","const":"b"}},"required":["k"],"additionalProperties":false}`
	for _, schema := range []string{
		`{}`, `true`, `false`, `{"type":"null"}`, `{"const":null}`, `{"const":5}`, `{"enum":["a",1,null]}`, `{"minimum":1}`,
		`{"type":["string","null"],"minLength":2}`, `{"type":["string","null"],"enum":["a"]}`, `{"type":["integer","string","null"],"minimum":1}`,
		`{"type":["array","boolean"],"items":{"type":"integer"}}`, `{"type":"array","uniqueItems":true,"minItems":1.0}`,
		`{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":5}`, `{"type":"number","minimum":1,"exclusiveMinimum":0,"maximum":9,"exclusiveMaximum":5}`,
		`{"type":"number","minimum":1,"allOf":[{"exclusiveMinimum":1}]}`, `{"type":"string","pattern":"a","allOf":[{"pattern":"b"}]}`,
		`{"type":"string","pattern":"(?i)b"}`, `{"type":"string","not":{"enum":["a"]}}`, `{"not":{"type":"string"}}`,
		`{"anyOf":[{"type":"string","enum":["a"]},{"type":"null"}]}`, `{"anyOf":[` + tagged + `]}`, `{"oneOf":[` + tagged + `,{"type":"null"}]}`,
		`{"anyOf":[{"anyOf":[` + tagged + `]},{"type":"null"}]}`, `{"oneOf":[{"type":"integer"},{"type":"number","minimum":1}]}`,
		`{"oneOf":[{"type":"object","propertyNames":{"maxLength":1},"minProperties":1},{"type":"object","required":["long"]}]}`,
		`{"type":"object","additionalProperties":{"type":"integer"},"propertyNames":{"maxLength":1}}`,
		`{"type":"object","patternProperties":{"^x":{"type":"string"}},"additionalProperties":false}`,
		`{"type":"object","additionalProperties":false,"allOf":[{"properties":{"k":{}}}]}`, `{"type":"object","not":{"propertyNames":{"maxLength":1}}}`,
		`{"type":"object","if":{"required":["k"]},"then":{"required":["n"]}}`, `{"type":"array","prefixItems":[{"type":"string"}],"items":{"type":"integer"}}`,
		`{"not":{"const":null}}`, `{"type":["string","null"],"not":{"const":null}}`, `{"type":"string","not":{"pattern":"b"}}`,
		`{"type":["string","null"],"not":{"type":"string","pattern":"b"}}`, `{"type":["integer","string"],"minimum":0,"pattern":"^a"}`,
		`{"type":["array","string","null"],"minItems":2,"maxLength":1}`, `{"type":"object","allOf":[{"not":{"required":["k","n"]}}]}`,
		`{"$ref":"#/$defs/node"}`, `{"$ref":"#/$defs/small","minimum":1}`, `{"$ref":"#/$defs/small","maximum":9}`,
	} {
		reg := runtime.NewRegistry(runtime.Exact())
		must(t, reg.Register(echo("f", "Echoes.", `{"type":"object","properties":{"v":`+schema+`},"required":["v"],"$defs":{"small":{"type":"integer","maximum":1},
			"node":{"type":"object","properties":{"next":{"anyOf":[{"$ref":"#/$defs/node"},{"type":"null"}]}},"additionalProperties":false}}}`)))
		defs, err := reg.Definitions(t.Context())
		must(t, err)
		data, err := rest.OpenAPI(defs, rest.Info{})
		must(t, err)
		input := validDocument(t, data).Components.Schemas["f_input"].Value
		shown, err := json.Marshal(input)
		must(t, err)
		for _, value := range values {
			args := []byte(`{"v":` + value + `}`)
			var decoded any
			must(t, json.Unmarshal(args, &decoded))
			_, refused := reg.Call(t.Context(), "f", args)
			switch misfit := input.VisitJSON(decoded); {
			case refused == nil && misfit != nil:
				t.Errorf("%s takes %s, but %s does not", schema, value, shown)
			case refused != nil && misfit == nil && !strings.Contains(string(shown), "description"):
				t.Errorf("%s refuses %s, but %s takes it", schema, value, shown)
			}
		}
	}
}
