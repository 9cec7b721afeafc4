package playground_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/playground"
)

type event struct {
	Question struct{ ID, Tool, Arguments string }
	Outcome  struct {
		Result string
		Error  struct{ Code string }
	}
}

func post(t *testing.T, server *httptest.Server, action string, b body) *http.Response {
	t.Helper()
	if action == "call" {
		b = withTicket(server.Config.Handler, b)
	}
	text, _ := json.Marshal(b)
	resp, err := server.Client().Post(server.URL+"/"+key+"/api/"+action, "application/json", bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { resp.Body.Close() })
	return resp
}

func next(t *testing.T, events *json.Decoder) (e event) {
	t.Helper()
	if err := events.Decode(&e); err != nil {
		t.Fatal(err)
	}
	return e
}

func confirmed(tool runtime.Tool) runtime.Tool {
	tool.Confirm = true
	return tool
}

func TestEachCallNeedsItsOwnApproval(t *testing.T) {
	reg := runtime.NewRegistry(runtime.WithApprover(playground.ApproverOr(func(context.Context, runtime.Approval) (bool, error) { return true, nil })))
	outer := runtime.NewTool("outer", "Calls inner.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) {
		res, err := reg.Call(ctx, "inner", []byte(`{"n":"5"}`))
		return json.RawMessage(res.JSON), err
	})
	if err := reg.Register(confirmed(outer), confirmed(echo("inner", `{"type":"object","properties":{"n":{"type":"integer"}}}`))); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(playground.Handler(reg, keyed))
	t.Cleanup(server.Close)
	answer := func(id string, approved bool) int {
		return post(t, server, "answer", body{"question": id, "approved": approved}).StatusCode
	}
	for approved, want := range map[bool]string{true: `{"n":5}`, false: ""} {
		events := json.NewDecoder(post(t, server, "call", body{"tool": "outer"}).Body)
		first := next(t, events).Question
		if guess, once, twice := answer("guess", true), answer(first.ID, true), answer(first.ID, true); guess != 404 || once != 200 || twice != 404 {
			t.Errorf("a guess got %d, the answer %d, its repeat %d", guess, once, twice)
		}
		second := next(t, events).Question
		if second.Tool != "inner" || second.Arguments != `{"n":5}` {
			t.Fatalf("asked %+v", second)
		}
		answer(second.ID, approved)
		if got := next(t, events).Outcome; got.Result != want {
			t.Errorf("approved %t gave %+v", approved, got)
		}
	}
	if _, err := reg.Call(t.Context(), "inner", nil); err != nil {
		t.Errorf("the other approver was not asked: %v", err)
	}
}

func TestLeavingThePageDenies(t *testing.T) {
	ended := make(chan error, 1)
	var reg *runtime.Registry
	reg = newRegistry(t, confirmed(echo("inner", `{"type":"object"}`)), runtime.NewTool("outer", "Calls inner.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) {
		_, err := reg.Call(context.WithoutCancel(ctx), "inner", nil)
		ended <- err
		return nil, err
	}))
	server := httptest.NewServer(playground.Handler(reg, keyed))
	t.Cleanup(server.Close)
	resp := post(t, server, "call", body{"tool": "outer"})
	next(t, json.NewDecoder(resp.Body))
	resp.Body.Close()
	if err := <-ended; !errors.Is(err, runtime.ErrDenied) {
		t.Errorf("got %v", err)
	}
}

func TestAQuestionHasNoCredential(t *testing.T) {
	const credential = "90817263544536"
	for _, arguments := range []string{`{"key":"` + credential + `"}`, `{"key":` + credential + `}`} {
		reg := newRegistry(t, confirmed(echo("inner", `{"type":"object","properties":{"key":{}}}`)))
		outer := runtime.NewTool("outer", "Calls inner as another Run.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) {
			return reg.Call(runtime.WithRun(ctx, &runtime.Run{User: "robot"}), "inner", []byte(arguments))
		})
		if err := reg.Register(outer); err != nil {
			t.Fatal(err)
		}
		run := &runtime.Run{Credentials: runtime.Credentials{"key": credential}}
		server := httptest.NewServer(playground.Handler(reg, &playground.Options{Key: key, Run: run}))
		t.Cleanup(server.Close)

		shown := next(t, json.NewDecoder(post(t, server, "call", body{"tool": "outer"}).Body)).Question.Arguments
		if strings.Contains(shown, credential) || !json.Valid([]byte(shown)) {
			t.Errorf("the page is shown %s", shown)
		}
	}
}
