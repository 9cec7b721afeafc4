package runtime_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func TestGroup(t *testing.T) {
	var closed []string
	tool := func(name, answer string) runtime.Tool {
		made := runtime.NewTool(name, "Answers.", nil, func(context.Context, json.RawMessage) (any, error) { return answer, nil })
		made.Close = func() error {
			closed = append(closed, answer)
			return nil
		}
		return made
	}
	reg := runtime.NewRegistry()
	wantAnswers := func(want ...string) {
		t.Helper()
		var got []string
		for _, name := range reg.Names() {
			res, err := reg.Call(t.Context(), name, nil)
			must(t, err)
			got = append(got, string(res.JSON[1:len(res.JSON)-1]))
		}
		if !slices.Equal(got, want) {
			t.Errorf("the tools answer %q, want %q", got, want)
		}
	}
	must(t, reg.Register(tool("own", "own")))
	group, err := reg.NewGroup(func() error {
		closed = append(closed, "group")
		return nil
	})
	must(t, err)
	changes := 0
	defer reg.OnChange(func() { changes++ })()

	refused := group.Update(t.Context(), []runtime.Tool{tool("a", "a1"), tool("own", "thief"), tool("not valid", ""), tool("b", "b1")}, nil)
	if len(refused) != 2 || refused["own"] == nil || refused["not valid"] == nil {
		t.Errorf("refused %v", refused)
	}
	group.Update(t.Context(), []runtime.Tool{tool("c", "c1"), tool("a", "a2")}, []string{"b", "own"})
	group.Update(t.Context(), nil, []string{"own"})
	wantAnswers("own", "a2", "c1")
	if changes != 2 {
		t.Errorf("%d changes were announced, want 2", changes)
	}

	must(t, reg.Close())
	must(t, group.Close())
	if refused := group.Update(t.Context(), []runtime.Tool{tool("late", "late")}, nil); refused["late"] == nil {
		t.Error("a tool joined a closed group")
	}
	wantAnswers()
	if want := []string{"thief", "a1", "b1", "c1", "a2", "own", "group", "late"}; !slices.Equal(closed, want) {
		t.Errorf("closed %q, want %q", closed, want)
	}
	if _, err := reg.Subset("own").NewGroup(nil); err == nil {
		t.Error("a subset made a group")
	}
}
