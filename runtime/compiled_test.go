package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// bound returns a tool as generated code makes it, which returns its arguments.
func bound(inputSchema string, b codec.Binding) runtime.Tool {
	decode := func(d *codec.Decoder) (raw json.RawMessage) {
		codec.Raw(d, &raw)
		return raw
	}
	b.Function = codec.Bind(decode, func(_ context.Context, raw json.RawMessage, e *codec.Encoder) error {
		codec.WriteJSON(e, raw)
		return nil
	})
	tool := echo("t", inputSchema)
	tool.Func, tool.Generated, tool.Idempotent = nil, &b, runtime.IdempotentShared
	return tool
}

func TestOrderCountsWhereItCanBeSeen(t *testing.T) {
	const text = `{"type":"object","properties":{"by":{"type":"object"},"n":{"type":"integer"}}}`
	const first, inner, outer = `{"by":{"b":1,"a":2},"n":1}`, `{"by":{"a":2,"b":1},"n":1}`, `{"n":1,"by":{"b":1,"a":2}}`
	byHand := echo("t", text)
	byHand.Idempotent = runtime.IdempotentShared
	for name, c := range map[string]struct {
		tool                 runtime.Tool
		seesInner, seesOuter bool
	}{
		"maps and structs": {bound(text, codec.Binding{}), false, false},
		"a raw parameter":  {bound(text, codec.Binding{KeepsOrder: true}), true, false},
		"raw arguments":    {bound(text, codec.Binding{KeepsOrder: true, KeepsRootOrder: true}), true, true},
		"by hand":          {byHand, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t).with(c.tool)
			r.gives("t", first, first)
			for args, sees := range map[string]bool{inner: c.seesInner, outer: c.seesOuter} {
				want := first
				if sees {
					want = args
				}
				if res := r.gives("t", args, want); res.Cached == sees {
					t.Errorf("%s: cached is %t", args, res.Cached)
				}
			}
		})
	}
}

const paged = `{"type":"object","properties":{"paging":{"type":"object","properties":{"size":{"type":"integer","default":20}}}}}`

func TestADefaultThatIsRuledOutNeverBecomesZero(t *testing.T) {
	hooked(t, `{"properties":{"source":{"enum":["web"],"default":"web"}}}`, func(s *runtime.Spec) { s.Param("source").Enum() }).hides("t")

	size := func(narrow func(runtime.Param)) rig {
		return newRig(t).with(bound(paged, codec.Binding{}).WithPrepare(edit(func(s *runtime.Spec) { narrow(s.Param("paging").Field("size")) })))
	}
	size(func(p runtime.Param) { p.EnumInts() }).hides("t")
	r := size(func(p runtime.Param) { p.Maximum(5) })
	_ = r.refuses("t", `{}`, "/paging")
	_ = r.refuses("t", `{"paging":{}}`, "/paging/size")
}

// Generated code fills in the defaults of a struct that is left out, so equal arguments can mean different calls.
func TestNestedDefaultsAreInTheCacheKey(t *testing.T) {
	size := 5
	r := newRig(t).with(bound(paged, codec.Binding{}).WithOverride(edit(func(s *runtime.Spec) { s.Param("paging").Field("size").Default(size) })))
	for _, c := range []struct {
		size   int
		cached bool
	}{{5, false}, {6, false}, {5, true}} {
		size = c.size
		if res := r.gives("t", `{}`, `{}`); res.Cached != c.cached {
			t.Errorf("with a default of %d, cached is %t", size, res.Cached)
		}
	}
}

func TestHooksAndExclusiveKeys(t *testing.T) {
	object := jsontree.MustParse(`{"type":"object","properties":{"a":{},"b":{},"c":{}},"additionalProperties":false}`)
	schema.AtMostOne(object, []string{"a", "b", "c"})
	r := hooked(t, object.String(), func(s *runtime.Spec) { s.Param("b").Remove() })
	r.shows("t", "/inputSchema/allOf", `[{"not":{"required":["a","c"]}}]`)
	r.gives("t", `{"c":1}`, `{"c":1}`)
	_ = r.refuses("t", `{"a":1,"b":1,"c":1}`, "/b", "/c")
	hooked(t, object.String(), func(s *runtime.Spec) {
		s.Param("a").Require()
		s.Param("c").Require()
	}).hides("t")
}

func TestACallThatEndsWhileItIsCheckedIsNoRefusal(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := hooked(t, `{"properties":{"v":{"items":{"not":{"type":"string"}}}}}`, func(*runtime.Spec) { cancel() })
	if _, err := r.in(ctx).call("t", `{"v":[`+strings.Repeat("1,", 5000)+`1]}`); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
