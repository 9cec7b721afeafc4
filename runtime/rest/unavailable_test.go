package rest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
	"github.com/toolgen/toolgen/runtime/rest"
)

func TestAnOutageIsNotTheToolsOwnFailure(t *testing.T) {
	reg := runtime.NewRegistry()
	err := reg.Register(runtime.NewTool("far", "Is on a server that is down.", nil, func(context.Context, json.RawMessage) (any, error) {
		return nil, fmt.Errorf("calling: %w", web.ErrUnavailable)
	}))
	if err != nil {
		t.Fatal(err)
	}
	w := httptest.NewRecorder()
	rest.Handler(reg, nil).ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/tools/far", nil))
	if w.Code != http.StatusServiceUnavailable || !strings.Contains(w.Body.String(), `"code":"unavailable"`) {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}
