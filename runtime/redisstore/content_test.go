//go:build unix

package redisstore_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/pendingtest"
)

func TestReplicasShareFilesLinksAndBlocks(t *testing.T) {
	for name, value := range pendingtest.RichResults() {
		t.Run(name, func(t *testing.T) {
			a, b := pair(t, nil)
			a.fn = func(context.Context, json.RawMessage) (any, error) { return value, nil }
			a.read(t.Context())
			want, err := runtime.NewResult(value)
			must(t, err)
			got := b.read(t.Context())
			if pendingtest.Content(got) != pendingtest.Content(want) || len(got.Links()) != 1 || !got.Cached {
				t.Errorf("got %s, cached %v; want %s", pendingtest.Content(got), got.Cached, pendingtest.Content(want))
			}
		})
	}
}
