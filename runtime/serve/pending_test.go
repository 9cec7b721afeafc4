package serve_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/serve"
)

func TestTheLocationOfAWaitingCallIsServed(t *testing.T) {
	later := func(context.Context, runtime.Approval) (bool, error) { return false, runtime.ErrPending }
	reg := runtime.NewRegistry(runtime.WithApprover(later))
	tool := runtime.NewTool("pay", "Pays.", nil, func(context.Context, json.RawMessage) (any, error) { return "paid", nil })
	tool.Confirm = true
	if err := reg.Register(tool); err != nil {
		t.Fatal(err)
	}
	handler := serve.Handler(reg, &serve.Options{Key: "k", Run: &runtime.Run{ID: "run", User: "ann"}})
	send := func(method, path string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), method, "http://localhost"+path, nil))
		return w
	}

	location := send(http.MethodPost, "/tools/pay").Header().Get("Location")
	if w := send(http.MethodGet, strings.TrimPrefix(location, "..")); w.Code != http.StatusAccepted {
		t.Errorf("GET %s: got %d %s, want 202", location, w.Code, w.Body)
	}
}
