package provider

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	tools "github.com/toolgen/toolgen/runtime"
)

func liveBytes() int {
	conversions().CleanUp()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// Short enum values make a tree that is many times the size of its text.
func TestConversionsStayWithinTheirLimit(t *testing.T) {
	input := []byte(`{"properties":{"a":{"enum":[0` + strings.Repeat(",1", 899) + `]}}}`)
	defs := make([]tools.Definition, 900)
	for i := range defs {
		defs[i] = tools.Definition{Name: fmt.Sprint("t", i), InputSchema: input}
	}
	conversions().InvalidateAll()
	defer conversions().InvalidateAll()
	before := liveBytes()
	if _, err := OpenAI.Export(defs); err != nil {
		t.Fatal(err)
	}
	if kept := liveBytes() - before; kept > cacheBytes || kept < cacheBytes/2 {
		t.Errorf("%d MiB are kept under a limit of %d", kept>>20, cacheBytes>>20)
	}
}
