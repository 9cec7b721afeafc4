package main

import (
	"errors"
	"testing"

	"github.com/toolgen/toolgen/examples/existing/internal/demotest"
	"github.com/toolgen/toolgen/examples/existing/sqlc/db"
	"github.com/toolgen/toolgen/runtime"
)

func newRegistry(t *testing.T) *runtime.Registry {
	t.Helper()
	database, err := openDatabase(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = database.Close() })
	reg := runtime.NewRegistry()
	if err := reg.Register(Board{Queries: db.New(database)}.Tools()...); err != nil {
		t.Fatal(err)
	}
	return reg
}

func TestCalls(t *testing.T) {
	bare := `{"id":1,"title":"Sweep","assignee":null,"hours":null,"due":null}`
	full := `{"id":2,"title":"Paint","assignee":"ada","hours":3,"due":"2030-05-06T09:00:00+02:00"}`
	demotest.Answers(t, newRegistry(t), []demotest.Step{
		{Tool: "list_tasks", Args: `{}`, Want: `[]`},
		{Tool: "create_task", Args: `{"title":"Sweep","hours":null}`, Want: bare},
		{Tool: "create_task", Args: `{"title":"Paint","assignee":"ada","hours":3,"due":"2030-05-06T09:00:00+02:00"}`, Want: full},
		{Tool: "assign_task", Args: `{"id":1,"assignee":""}`, Want: `{"id":1,"title":"Sweep","assignee":"","hours":null,"due":null}`},
		{Tool: "assign_task", Args: `{"id":1,"assignee":null}`, Want: bare},
		{Tool: "list_tasks", Args: `{}`, Want: "[" + bare + "," + full + "]"},
		{Tool: "list_tasks", Args: `{"limit":1}`, Want: "[" + bare + "]"},
		{Tool: "get_task", Args: `{"id":9}`, Want: "sql: no rows in result set"},
	})
}

func TestRefusals(t *testing.T) {
	demotest.Refuses(t, newRegistry(t), []demotest.Refusal{
		{Tool: "create_task", Args: `{"title":null}`, Path: "/title"},
		{Tool: "create_task", Args: `{"title":"Sweep","hours":0}`, Path: "/hours"},
		{Tool: "create_task", Args: `{"title":"Sweep","due":"soon"}`, Path: "/due"},
		{Tool: "assign_task", Args: `{"id":1}`, Path: "/assignee"},
		{Tool: "list_tasks", Args: `{"limit":-1}`, Path: "/limit"},
	})
}

func TestDeleteNeedsApproval(t *testing.T) {
	reg := newRegistry(t)
	task := `{"id":1,"title":"Sweep","assignee":null,"hours":null,"due":null}`
	demotest.Answers(t, reg, []demotest.Step{{Tool: "create_task", Args: `{"title":"Sweep"}`, Want: task}})
	_, err := reg.Call(t.Context(), "delete_task", []byte(`{"id":1}`))
	if !errors.Is(err, runtime.ErrDenied) {
		t.Errorf("got %v, want ErrDenied", err)
	}
	demotest.Answers(t, reg, []demotest.Step{{Tool: "get_task", Args: `{"id":1}`, Want: task}})
}

func TestRun(t *testing.T) {
	if err := run(t.Context()); err != nil {
		t.Fatal(err)
	}
}
