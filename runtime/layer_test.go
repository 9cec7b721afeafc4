package runtime_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func (r rig) wrapped(l runtime.Layer) rig {
	r.t.Helper()
	var err error
	r.Registry, err = r.Wrap(l)
	must(r.t, err)
	return r
}

// relay keeps only the pinned tools, reaches all through "relay", and names them through "names".
func relay(pinned ...string) runtime.Layer {
	const schema = `{"type":"object","properties":{"name":{"type":"string"},"arguments":{"type":"object","default":{}}},"required":["name"]}`
	route := func(args json.RawMessage) (string, json.RawMessage) {
		var call struct {
			Name      string
			Arguments json.RawMessage
		}
		_ = json.Unmarshal(args, &call)
		return call.Name, call.Arguments
	}
	names := doing("names", func(ctx context.Context) (any, error) { return runtime.RegistryFrom(ctx).Unwrap().Names(), nil })
	return runtime.Layer{
		Tools:  []runtime.Tool{names, runtime.NewTool("relay", "Relays.", json.RawMessage(schema), nil)},
		Routes: map[string]runtime.Route{"relay": route},
		Keep:   func(name string) bool { return slices.Contains(pinned, name) },
	}
}

// fitting marks every inner definition and every result.
func fitting() runtime.Layer {
	return runtime.Layer{
		Tools:  []runtime.Tool{echo("more", `{}`)},
		Define: func(def *runtime.Definition) { def.Title += "fitted" },
		Middleware: func(next runtime.Handler) runtime.Handler {
			return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
				res, err := next(ctx, req)
				res.Fitted = err == nil
				return res, err
			}
		},
	}
}

func hidden(name string) runtime.Tool {
	return echo(name, `{}`).WithPrepare(func(context.Context, *runtime.Spec) error { return runtime.ErrHidden })
}

func TestLayerListsAndFollowsChanges(t *testing.T) {
	inner := newRig(t).with(echo("a", `{}`), echo("b", `{}`))
	r := inner.wrapped(relay("b", "c"))
	changes := 0
	defer r.OnChange(func() { changes++ })()
	r.lists("b", "names", "relay")
	r.hides("a")
	says(t, r.fails("relai", `{}`, runtime.FailedUnknownTool), `did you mean "relay"`)

	inner.with(echo("c", `{}`))
	must(t, inner.Remove("b"))
	r.lists("c", "names", "relay")
	r.gives("names", `{}`, `["a","c"]`)
	if changes != 2 {
		t.Errorf("%d changes were announced, want 2", changes)
	}
	_, err := inner.Wrap(runtime.Layer{Tools: []runtime.Tool{echo("a", `{}`)}})
	says(t, err, "a is already registered")
}

func TestRoutedCallIsLikeADirectOne(t *testing.T) {
	var seen []string
	record := func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			seen = append(seen, req.Name)
			return next(ctx, req)
		}
	}
	risky := echo("risky", `{}`)
	risky.Confirm = true
	inner := newRig(t, runtime.WithMiddleware(record)).
		with(generated(t, "empty"), counting("count", runtime.IdempotentShared), hidden("secret"), risky)
	r := inner.wrapped(relay("count")).wrapped(fitting())

	r.gives("count", `{}`, `1`)
	if res := r.gives("relay", `{"name":"count"}`, `1`); !res.Cached || !res.Fitted {
		t.Errorf("got %+v, want a cached and fitted result", res)
	}
	_ = r.refuses("relay", `{}`, "/name")
	r.gives("more", `{}`, `{}`)
	_ = r.fails("nothing", `{}`, runtime.FailedUnknownTool)
	if want := []string{"count", "count", "relay", "more", "nothing"}; !slices.Equal(seen, want) {
		t.Errorf("middleware saw %q, want %q", seen, want)
	}
	must(t, inner.wrapped(relay()).Forget(r.ctx, "count"))
	r.gives("count", `{}`, `2`)
	for _, name := range []string{"empty", "secret", "risky", "emty"} {
		_, direct := inner.call(name, `{"limit":0}`)
		_, routed := r.call("relay", `{"name":"`+name+`","arguments":{"limit":0}}`)
		if direct == nil || !reflect.DeepEqual(direct, routed) {
			t.Errorf("%s failed with %v directly, and with %v through the layer", name, direct, routed)
		}
	}
	if def, _ := r.Declared("relay"); !def.Confirm {
		t.Error("the routing tool does not say that it may need approval")
	}
}

func TestApprovalNamesTheRoute(t *testing.T) {
	var via []string
	inner := newRig(t, runtime.WithApprover(func(_ context.Context, a runtime.Approval) (bool, error) {
		via = append(via, a.Via)
		return true, nil
	}))
	risky := echo("risky", `{}`)
	risky.Confirm = true
	nesting := doing("nesting", func(ctx context.Context) (any, error) { return inner.Call(ctx, "risky", nil) })
	r := inner.with(risky, nesting).wrapped(relay("risky"))
	r.gives("risky", `{}`, `{}`)
	r.gives("relay", `{"name":"nesting"}`, `{}`)
	if source, _ := r.gives("relay", `{"name":"risky"}`, `{}`).Source(); source != "risky" {
		t.Errorf("the result comes from %q", source)
	}
	if want := []string{"", "", "relay"}; !slices.Equal(via, want) {
		t.Errorf("the approvals came via %q, want %q", via, want)
	}
}

func TestReadyResultKeepsItsFiles(t *testing.T) {
	const text = `[ 1, {"name":"a","media_type":"text/plain","data":"aGk="}]`
	ready := runtime.Result{}.WithJSON([]byte(text), []int{strings.Index(text, `"aGk=`)})
	r := newRig(t).with(doing("ready", func(context.Context) (any, error) { return ready, nil }))
	res := r.gives("ready", `{}`, strings.ReplaceAll(text, " ", ""))
	if got, want := res.FileOffsets(), []int{bytes.Index(res.JSON, []byte(`"aGk=`))}; !slices.Equal(got, want) {
		t.Errorf("the files are at %v, want %v", got, want)
	}
}

func TestLayersComposeAndHaveSubsets(t *testing.T) {
	inner := newRig(t).with(echo("a", `{}`), echo("b", `{}`))
	orders := map[string]rig{
		"relay outside": inner.wrapped(fitting()).wrapped(relay("a")),
		"relay inside":  inner.wrapped(relay("a")).wrapped(fitting()),
	}
	for order, r := range orders {
		r.shows("a", "/title", `"fitted"`)
		r.shows("more", "/title", "")
		if !r.gives("relay", `{"name":"b"}`, `{}`).Fitted {
			t.Error(order, "skips a layer")
		}
		r.Registry = r.Subset("a")
		r.gives("more", `{}`, `{}`)
		r.gives("relay", `{"name":"a"}`, `{}`)
		_ = r.fails("relay", `{"name":"b"}`, runtime.FailedUnknownTool)
		if r.Register(echo("c", `{}`)) == nil {
			t.Error(order, "lets a subset be changed")
		}
	}
}

// hinting adds to each error, as tool search does.
func hinting(l runtime.Layer, hint string) runtime.Layer {
	l.Middleware = func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			res, err := next(ctx, req)
			if err != nil {
				err = fmt.Errorf("%w (%s)", err, hint)
			}
			return res, err
		}
	}
	return l
}

func TestLayersTreatHiddenAndUnknownAlike(t *testing.T) {
	for _, pinned := range [][]string{nil, {"mores"}, {"mores", "morel"}} {
		search, page := hinting(relay(pinned...), "search"), hinting(fitting(), "page")
		for _, layers := range [][]runtime.Layer{{search}, {page}, {search, page}, {page, search}} {
			with, without := newRig(t).with(echo("morel", `{}`), hidden("mores")), newRig(t).with(echo("morel", `{}`))
			for _, l := range layers {
				with, without = with.wrapped(l), without.wrapped(l)
			}
			for name, args := range map[string]string{"mores": `{}`, "relay": `{"name":"mores"}`} {
				got, want := with.fails(name, args, runtime.FailedUnknownTool), without.fails(name, args, runtime.FailedUnknownTool)
				if got.Error() != want.Error() {
					t.Errorf("pinned %q: a hidden tool gives %q, and an unknown one %q", pinned, got, want)
				}
			}
		}
	}
	_, err := newRig(t).Wrap(runtime.Layer{Tools: []runtime.Tool{hidden("own")}})
	says(t, err, "have hooks")
}

func TestLayersWorkInEitherOrder(t *testing.T) {
	inner := newRig(t).with(echo("forecast", `{}`))
	search := hinting(relay("forecasts"), "use relay")
	for _, r := range []rig{inner.wrapped(search).wrapped(fitting()), inner.wrapped(fitting()).wrapped(search)} {
		says(t, r.fails("forecast", `{}`, runtime.FailedUnknownTool), "(use relay)")
		says(t, r.fails("mores", `{}`, runtime.FailedUnknownTool), `did you mean "more"`)
		if err := r.fails("forecasts", `{}`, runtime.FailedUnknownTool); strings.Contains(err.Error(), "did you mean") {
			t.Errorf("a tool that is not kept was suggested: %v", err)
		}
		r.gives("relay", `{"name":"more"}`, `{}`)
		if res, err := r.call("relay", `{"name":"names"}`); err != nil || !bytes.Contains(res.JSON, []byte(`"forecast"`)) {
			t.Errorf("the layer's own tool gave %s, %v", res.JSON, err)
		}
		_ = r.fails("relay", `{"name":"relay"}`, runtime.FailedUnknownTool)
	}
}

func TestForgetRunReachesLayers(t *testing.T) {
	failure := errors.New("cannot forget")
	inner := newRig(t)
	outer := inner.wrapped(runtime.Layer{ForgetRun: func(context.Context, *runtime.Run) error { return failure }})
	for _, r := range []rig{inner, outer} {
		if err := r.ForgetRun(r.ctx, &runtime.Run{ID: "r"}); !errors.Is(err, failure) {
			t.Errorf("got %v, want the layer's error", err)
		}
	}
}

func TestCatalog(t *testing.T) {
	r := newRig(t).with(echo("plain", `{}`), hidden("secret"), echo("hooked", `{}`).WithOverride(edit(func(*runtime.Spec) {})))
	catalog := r.Catalog()
	hooked, err := r.Hooked(r.ctx)
	must(t, err)
	unhooked := catalog.Unhooked()
	if len(hooked) != 1 || hooked[0].Name != "hooked" || len(unhooked) != 1 || unhooked[0].Name != "plain" {
		t.Errorf("hooked: %v; unhooked: %v", hooked, unhooked)
	}
	if r.Subset("plain").Catalog() != catalog {
		t.Error("a subset has a catalog of its own")
	}
	if r.with(echo("new", `{}`)).Catalog() == catalog {
		t.Error("the catalog outlived a change")
	}
}

func TestExamples(t *testing.T) {
	tool := echo("page", `{"type":"object","properties":{"n":{"type":"integer"}}}`)
	tool.Tags = []string{"books"}
	tool.Examples = []json.RawMessage{[]byte(`{"n":1}`), []byte(`{"n":9}`)}
	narrowed := tool.WithName("narrowed").WithOverride(edit(func(s *runtime.Spec) { s.Param("n").Maximum(5) }))
	r := newRig(t).with(tool, narrowed)
	defs, err := r.Definitions(r.ctx)
	must(t, err)
	if !reflect.DeepEqual(defs[0].Examples, tool.Examples) || !reflect.DeepEqual(defs[1].Examples, tool.Examples[:1]) {
		t.Errorf("the examples are %s and %s", defs[0].Examples, defs[1].Examples)
	}
	if !slices.Equal(defs[1].Tags, tool.Tags) {
		t.Errorf("the tags are %q", defs[1].Tags)
	}
	for example, want := range map[string]string{`{"n":"1"}`: "example 1 does not fit the input schema: /n", `{`: "example 1 is not JSON"} {
		tool.Examples = []json.RawMessage{[]byte(example)}
		says(t, newRig(t).Register(tool), want)
	}
}

func TestARouteCannotHaveAGuardThatItWouldSkip(t *testing.T) {
	for _, guard := range []func(*runtime.Tool){
		func(tool *runtime.Tool) { tool.Confirm = true },
		func(tool *runtime.Tool) { tool.ConfirmIf = func(context.Context, json.RawMessage) bool { return true } },
		func(tool *runtime.Tool) { tool.Check = func(context.Context, json.RawMessage) error { return nil } },
	} {
		tool := echo("pass", `{}`)
		guard(&tool)
		route := func(args json.RawMessage) (string, json.RawMessage) { return "t", args }
		_, err := newRig(t).Wrap(runtime.Layer{Tools: []runtime.Tool{tool}, Routes: map[string]runtime.Route{"pass": route}})
		says(t, err, "only passes a call on")
	}
}
