package paging_test

import (
	"context"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

func TestWithToolSearch(t *testing.T) {
	page := func(reg *runtime.Registry) *runtime.Registry { return must(paging.Registry(reg, nil)) }
	search := func(reg *runtime.Registry) *runtime.Registry { return must(toolsearch.Registry(reg, nil)) }
	for name, wrap := range map[string]func(*runtime.Registry) *runtime.Registry{
		"paging outside": func(reg *runtime.Registry) *runtime.Registry { return page(search(reg)) },
		"search outside": func(reg *runtime.Registry) *runtime.Registry { return search(page(reg)) },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, hidden := t.Context(), false
			inner := runtime.NewRegistry()
			reg := wrap(inner)
			must(0, inner.Register(constant("rows", rowsSchema, rows(2000)).WithPrepare(func(context.Context, *runtime.Spec) error {
				if hidden {
					return runtime.ErrHidden
				}
				return nil
			})))
			want := []string{toolsearch.CallTool, paging.ReadTool, toolsearch.SearchTool}
			if got := slices.Sorted(slices.Values(reg.Names())); !slices.Equal(got, want) {
				t.Errorf("the tools are %q", got)
			}

			res := must(reg.Call(ctx, toolsearch.CallTool, []byte(`{"name":"rows","arguments":{}}`)))
			_, n := splitNote(res.JSON)
			if !tokens.Fits(res.JSON, 8000) || !res.Fitted || !canRead(ctx, t, reg, n.Handle) {
				t.Errorf("%d bytes are sent, with the note %+v", len(res.JSON), n)
			}
			hidden = true
			if canRead(ctx, t, reg, n.Handle) {
				t.Error("the result of a hidden tool can be read")
			}
		})
	}
}
