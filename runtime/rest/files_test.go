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
	open := runtime.NewTool("open", "Draws.", nil, func(context.Context, json.RawMessage) (any, error) {
		return runtime.Blocks(`{"content":[{"type":"image","mimeType":"image/png","data":"cG5n"}],"structuredContent":{"n":1}}`), nil
	})
	fixed := open.WithName("fixed")
	fixed.OutputSchema = json.RawMessage(`{"type":"object","properties":{"n":{}},"additionalProperties":false}`)
	reg := runtime.NewRegistry()
	if err := reg.Register(open, fixed); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"open":  `{"n":1,"_files":[{"name":"image-1","media_type":"image/png","data":"cG5n"}]}`,
		"fixed": `{"n":1}`,
	} {
		w := httptest.NewRecorder()
		rest.Handler(reg, nil).ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/tools/"+name, nil))
		if got := strings.TrimSpace(w.Body.String()); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
