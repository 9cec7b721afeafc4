package rest_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/pendingtest"
	"github.com/toolgen/toolgen/runtime/rest"
)

func TestPendingCall(t *testing.T) {
	var waiting runtime.Pending
	keep := func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			res, err := next(ctx, req)
			waiting, _ = runtime.PendingOf(err)
			return res, err
		}
	}
	reg := runtime.NewRegistry(runtime.WithApprover(pendingtest.Later), runtime.WithMiddleware(keep))
	pay := runtime.NewTool("pay", "Pays.", nil, func(context.Context, json.RawMessage) (any, error) { return "paid", nil })
	pay.Confirm = true
	pendingtest.Want(t, reg.Register(pay), nil)
	h := http.StripPrefix("/api", rest.Handler(reg, &rest.Options{Authenticate: func(r *http.Request) (*runtime.Run, error) {
		return &runtime.Run{User: r.Header.Get("User"), ID: "r1"}, nil
	}}))
	want := func(method, path, user string, status int, part string) http.Header {
		t.Helper()
		w := send(h, method, path, "{}", "User", user)
		if w.Code != status || !strings.Contains(w.Body.String(), part) || strings.Contains(w.Body.String(), "nonce") {
			t.Fatalf("%s %s: got %d %s, want %d with %q", method, path, w.Code, w.Body, status, part)
		}
		return w.Header()
	}
	call := func() (path string) {
		location := want("POST", "/api/tools/pay", "u1", 202, `"code":"pending"`).Get("Location")
		if location != "../pending/"+waiting.ID {
			t.Fatalf("the location is %q", location)
		}
		return "/api/pending/" + waiting.ID
	}
	ctx := pendingtest.As(t, "u1")

	path := call()
	want("GET", path, "u1", 202, waiting.ID)
	want("POST", path, "u1", 405, "method_not_allowed") // the client cannot answer
	_, err := reg.Approve(ctx, waiting)
	pendingtest.Want(t, err, nil)
	want("GET", path, "u1", 200, `"paid"`)
	want("GET", path, "u2", 404, "unknown_pending")
	want("GET", "/api/pending/", "u1", 404, "unknown_pending")

	path = call()
	_, err = reg.Deny(ctx, waiting, "over budget")
	pendingtest.Want(t, err, nil)
	want("GET", path, "u1", 403, "over budget")
}

func TestDocumentOfPendingCalls(t *testing.T) {
	defs := []runtime.Definition{{Name: "get_pending_outcome"}, {Name: "pay", Confirm: true}}
	document := func(defs []runtime.Definition) *jsontree.Value {
		text, err := rest.OpenAPI(defs, rest.Info{})
		pendingtest.Want(t, err, nil)
		return jsontree.MustParse(string(text))
	}
	if plain := document(defs[:1]).String(); strings.Contains(plain, "202") || strings.Contains(plain, "/pending/") {
		t.Errorf("with no confirm tool, the document is %s", plain)
	}
	paths := document(defs).Get("paths")
	responses := paths.At("/~1tools~1pay/post/responses")
	// watsonx takes the first 2xx for the result.
	if responses.Get("202") == nil || responses.Members[0].Key != "200" {
		t.Errorf("the responses are %s", responses)
	}
	if id := paths.At("/~1pending~1{id}/get/operationId").Str(); id != "get_pending_outcome_2" {
		t.Errorf("the operationId is %q", id)
	}
}
