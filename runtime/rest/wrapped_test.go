package rest_test

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/rest"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

func TestSearchAndPaging(t *testing.T) {
	report := runtime.NewTool("report", "Writes the yearly report.", nil, func(context.Context, json.RawMessage) (any, error) {
		return map[string]string{"text": strings.Repeat("word ", 2000) + "the end"}, nil
	})
	base := newRegistry(t)
	if err := base.Register(report); err != nil {
		t.Fatal(err)
	}
	reg, err := toolsearch.Registry(base, nil)
	if err == nil {
		reg, err = paging.Registry(reg, &paging.Options{Budget: 300})
	}
	if err != nil {
		t.Fatal(err)
	}
	h := rest.Handler(reg, &rest.Options{Authenticate: func(r *http.Request) (*runtime.Run, error) {
		return &runtime.Run{User: r.Header.Get("User")}, nil
	}})
	shortened := send(h, "POST", "/tools/call_tool", `{"name":"report"}`, "User", "ann").Body.String()
	readEnd := `{` + regexp.MustCompile(`"handle":"\w+"`).FindString(shortened) + `,"pointer":"/text","start":9995}`

	for _, c := range []struct {
		user, method, path, body string
		status                   int
		has                      string
	}{
		{"ann", "GET", "/tools", "", 200, `{"tools":[{"name":"search_tools"`},
		{"ann", "GET", "/tools/report", "", 404, "unknown_tool"},
		{"ann", "GET", "/openapi.json", "", 200, `"/tools/read_result"`},
		{"ann", "POST", "/tools/search_tools", `{"query":"yearly"}`, 200, "Writes the yearly report."},
		{"ann", "POST", "/tools/call_tool", `{"name":"report","arguments":{"x":1}}`, 400, `"path":"/x"`},
		{"ann", "POST", "/tools/call_tool", `{"name":"secret"}`, 404, "unknown_tool"},
		{"ann", "POST", "/tools/call_tool", `{"name":"confirm"}`, 403, "denied"},
		{"ann", "POST", "/tools/call_tool", `{"name":"busy"}`, 429, "tool_error"},
		{"ann", "POST", "/tools/read_result", readEnd, 200, `"word the end"`},
		{"bob", "POST", "/tools/read_result", readEnd, 422, "no result has this handle"},
	} {
		w := send(h, c.method, c.path, c.body, "User", c.user)
		if w.Code != c.status || !strings.Contains(w.Body.String(), c.has) {
			t.Errorf("%s %s: got %d %.300s, want %d with %s", c.path, c.body, w.Code, w.Body, c.status, c.has)
		}
	}
}

func TestDefinitionsHaveTagsAndExamples(t *testing.T) {
	tool := runtime.NewTool("tagged", "Has tags.", json.RawMessage(`{"type":"object"}`), func(context.Context, json.RawMessage) (any, error) {
		return nil, nil
	})
	tool.Tags = []string{"a", "b"}
	tool.Examples = []json.RawMessage{[]byte(`{"id":9007199254740993}`)}
	reg := newRegistry(t)
	if err := reg.Register(tool); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/tools", "/tools/tagged"} {
		body := send(rest.Handler(reg, nil), "GET", path, "").Body.String()
		if !strings.Contains(body, `"tags":["a","b"],"examples":[{"id":9007199254740993}]`) || strings.Count(body, `"tags"`) != 1 {
			t.Errorf("%s: got %s", path, body)
		}
	}
}
