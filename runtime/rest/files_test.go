package rest_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/rest"
)

func TestFilesBesideStructuredContent(t *testing.T) {
	const files = `"_files":[{"name":"image-1","media_type":"image/png","data":"cG5n"}]`
	for _, c := range []struct{ schema, structured, want string }{
		{"", `{"n":1}`, `{"n":1,` + files + `}`},
		{`{"type":"object","properties":{"n":{}},"additionalProperties":false}`, `{"n":1}`, `{"n":1,` + files + `}`},
		{"", `[1]`, `{"result":[1],` + files + `}`},
		{`{"type":"integer"}`, `1`, `{"result":1,` + files + `}`},
		{"", `{"_files":2}`, `{"result":{"_files":2},` + files + `}`},
	} {
		draw := runtime.NewTool("draw", "Draws.", nil, func(context.Context, json.RawMessage) (any, error) {
			const image = `{"type":"image","mimeType":"image/png","data":"cG5n"}`
			return runtime.Blocks(`{"content":[` + image + `],"structuredContent":` + c.structured + `}`), nil
		})
		if c.schema != "" {
			draw.OutputSchema = json.RawMessage(c.schema)
		}
		reg := runtime.NewRegistry()
		if err := reg.Register(draw); err != nil {
			t.Fatal(err)
		}
		w := httptest.NewRecorder()
		rest.Handler(reg, nil).ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/tools/draw", nil))
		if got := strings.TrimSpace(w.Body.String()); got != c.want {
			t.Errorf("%s under the schema %q: got %s, want %s", c.structured, c.schema, got, c.want)
		}
	}
}
