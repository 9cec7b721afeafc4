package libraries

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-github/v93/github"
)

func TestExposedSDK(t *testing.T) {
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests = append(requests, r.Method+" "+r.URL.String())
		w.Header().Set("Link", `<https://example.com/issues?page=3>; rel="next"`)
		_, _ = io.WriteString(w, `[{"number":7,"body":"private","user":{"login":"ada","email":"ada@example.com"}}]`)
	}))
	defer server.Close()
	client := must(github.NewClient(github.WithAuthToken("token"), github.WithURLs(new(server.URL+"/"), nil)))
	registry := newRegistry(t, Tracker{Issues: client.Issues}.Tools())

	for _, c := range []struct{ tool, args, request, result string }{
		{
			"list_by_repo", `{"owner":"o","repo":"r","opts":{"state":"open","page":2}}`,
			"GET /repos/o/r/issues?page=2&state=open", `{"items":[{"number":7,"user":{"login":"ada"}}],"next_page":3}`,
		},
		{"delete_label", `{"owner":"o","repo":"r","name":"bug"}`, "DELETE /repos/o/r/labels/bug", `null`},
	} {
		requests = nil
		res, err := registry.Call(t.Context(), c.tool, []byte(c.args))
		if err != nil || string(res.JSON) != c.result || len(requests) != 1 || requests[0] != c.request {
			t.Errorf("%s sent %q and gave %s, %v", c.tool, requests, res.JSON, err)
		}
	}

	requests = nil
	if _, err := registry.Call(t.Context(), "delete_label", []byte(`{"owner":"o","repo":"r","name":"../../r"}`)); err == nil || requests != nil {
		t.Errorf("a name left its path: %q, %v", requests, err)
	}
}
