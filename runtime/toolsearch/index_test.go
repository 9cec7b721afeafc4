package toolsearch

import (
	"fmt"
	goruntime "runtime"
	"testing"
	"weak"

	"github.com/toolgen/toolgen/runtime"
)

func TestAnOvergrownIndexIsReplaced(t *testing.T) {
	catalog := runtime.NewRegistry().Catalog()
	x := indexOf(catalog)
	version := func(i int) {
		x.documentsOf([]runtime.Definition{{Name: "tool", Description: fmt.Sprint("text ", i), InputSchema: []byte(`{}`)}})
	}
	version(1)
	version(1)
	if x.surplus != 0 || indexOf(catalog) != x {
		t.Fatalf("one version of a tool gives a surplus of %d, or another index", x.surplus)
	}
	x.surplus = maxSurplus
	version(2)
	if indexOf(catalog) == x {
		t.Error("the index was kept past its bound")
	}
}

func TestAnIndexEndsWithItsCatalog(t *testing.T) {
	x := weak.Make(indexOf(runtime.NewRegistry().Catalog()))
	// Cleanups run in the background, so this waits for as long as the test may take.
	for x.Value() != nil {
		goruntime.GC()
	}
}
