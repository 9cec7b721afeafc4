package toolsearch

import (
	"context"
	"encoding/json"
	"fmt"
	goruntime "runtime"
	"testing"
	"weak"

	"github.com/toolgen/toolgen/runtime"
)

func indexIn(reg *runtime.Registry) *index {
	x, _ := indexOf(reg)
	return x
}

func TestAnOvergrownIndexIsReplaced(t *testing.T) {
	reg := runtime.NewRegistry()
	x := indexIn(reg)
	version := func(i int) {
		x.documentsOf([]runtime.Definition{{Name: "tool", Description: fmt.Sprint("text ", i), InputSchema: []byte(`{}`)}})
	}
	version(1)
	version(1)
	if x.surplus != 0 || indexIn(reg) != x {
		t.Fatalf("one version of a tool gives a surplus of %d, or another index", x.surplus)
	}
	x.surplus = maxSurplus
	version(2)
	if indexIn(reg) == x {
		t.Error("the index was kept past its bound")
	}
}

func TestAnIndexEndsWithItsRegistry(t *testing.T) {
	x := weak.Make(indexIn(runtime.NewRegistry()))
	// Cleanups run in the background, so this waits for as long as the test may take.
	for x.Value() != nil {
		goruntime.GC()
	}
}

func TestAChangeIndexesOnlyWhatIsNew(t *testing.T) {
	reg := runtime.NewRegistry()
	register := func(name string, tags ...string) {
		tool := runtime.NewTool(name, "Does it.", nil, func(context.Context, json.RawMessage) (any, error) { return 0, nil })
		tool.Tags = tags
		if err := reg.Register(tool); err != nil {
			t.Fatal(err)
		}
	}
	remove := func(name string) {
		if err := reg.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
	register("a", "billing")
	register("b")
	first := indexIn(reg)
	register("c")
	if indexIn(reg) != first || first.count != 3 {
		t.Fatalf("a third tool gives another index, or %d documents", first.count)
	}

	remove("a")
	register("a", "travel")
	for query, want := range map[string]int{"billing": 0, "travel": 1} {
		if found, err := Find(t.Context(), reg, query, 5); err != nil || len(found) != want {
			t.Errorf("after a tool was replaced, %q finds %d tools, with error %v", query, len(found), err)
		}
	}

	remove("b")
	remove("c")
	if indexIn(reg) == first {
		t.Error("an index of mostly removed tools was kept")
	}
}
