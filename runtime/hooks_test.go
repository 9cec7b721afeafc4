package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

// orderSchema has each shape that the generator writes.
const orderSchema = `{"type":"object","properties":{
	"count":{"type":"integer","default":8,"minimum":1,"maximum":16},
	"size":{"type":"string","enum":["s","m","l"]},
	"note":{"type":"string","pattern":"^[a-z]*$"},
	"tags":{"type":"array","items":{"type":"string"}},
	"scores":{"type":"object","additionalProperties":{"type":"number"}},
	"to":{"type":"object","properties":{"zip":{"type":"string"},"floor":{"type":"integer","default":3}},"required":["zip"],"additionalProperties":false},
	"shape":{"anyOf":[
		{"type":"object","properties":{"kind":{"type":"string","const":"circle"},"width":{"type":"integer"}},"required":["kind"],"additionalProperties":false},
		{"type":"object","properties":{"kind":{"type":"string","const":"box"},"width":{"type":"integer"},"height":{"type":"integer"}},"required":["kind"],"additionalProperties":false}]},
	"tree":{"$ref":"#/$defs/node"}},
	"additionalProperties":false,
	"$defs":{"node":{"type":"object","properties":{"value":{"type":"integer"},"kids":{"type":"array","items":{"$ref":"#/$defs/node"}}},"additionalProperties":false}}}`

func hooked(t *testing.T, schema string, fn func(*runtime.Spec)) rig {
	return newRig(t).with(echo("t", schema).WithPrepare(edit(fn)))
}

func TestEditsAreEnforced(t *testing.T) {
	for name, c := range map[string]struct {
		edit            func(*runtime.Spec)
		good, bad, path string
	}{
		"bound":          {func(s *runtime.Spec) { s.Param("count").Minimum(5) }, `{"count":5}`, `{"count":4}`, "/count"},
		"no wider bound": {func(s *runtime.Spec) { s.Param("count").Maximum(99) }, `{"count":16}`, `{"count":17}`, "/count"},
		"no wider enum":  {func(s *runtime.Spec) { s.Param("size").Enum("m", "xl") }, `{"size":"M"}`, `{"size":"xl"}`, "/size"},
		"integer enum":   {func(s *runtime.Spec) { s.Param("count").EnumInts(8, 99) }, `{"count":8}`, `{"count":99}`, "/count"},
		"both patterns":  {func(s *runtime.Spec) { s.Param("note").Pattern("^a") }, `{"note":"ab"}`, `{"note":"aB"}`, "/note"},
		"require":        {func(s *runtime.Spec) { s.Param("count").Require() }, `{"count":1}`, `{}`, "/count"},
		"remove":         {func(s *runtime.Spec) { s.Param("note").Remove() }, `{}`, `{"note":"a"}`, "/note"},
		"empty enum":     {func(s *runtime.Spec) { s.Param("size").Enum() }, `{}`, `{"size":"m"}`, "/size"},
		"items":          {func(s *runtime.Spec) { s.Param("tags").Items().Format("email") }, `{"tags":["a@example.com"]}`, `{"tags":["a"]}`, "/tags/0"},
		"no item left":   {func(s *runtime.Spec) { s.Param("tags").Items().Enum() }, `{"tags":[]}`, `{"tags":["a"]}`, "/tags"},
		"unique":         {func(s *runtime.Spec) { s.Param("tags").UniqueItems() }, `{"tags":["a","b"]}`, `{"tags":["a","a"]}`, "/tags"},
		"map values":     {func(s *runtime.Spec) { s.Param("scores").Values().ExclusiveMaximum(1) }, `{"scores":{"a":0.5}}`, `{"scores":{"a":1}}`, "/scores/a"},
		"map key":        {func(s *runtime.Spec) { s.Param("scores").AddField("a", `{"type":"integer"}`) }, `{"scores":{"b":0.5}}`, `{"scores":{"a":0.5}}`, "/scores/a"},
		"field":          {func(s *runtime.Spec) { s.Param("to").Field("zip").MaxLength(2) }, `{"to":{"zip":"12"}}`, `{"to":"{\"zip\":\"123\"}"}`, "/to/zip"},
		"nested default": {func(s *runtime.Spec) { s.Param("to").Field("floor").Maximum(2) }, `{"to":{"zip":"1","floor":2}}`, `{"to":{"zip":"1"}}`, "/to/floor"},
		"each variant":   {func(s *runtime.Spec) { s.Param("shape").Field("width").Maximum(2) }, `{"shape":{"kind":"circle","width":2}}`, `{"shape":{"kind":"box","width":3}}`, "/shape/width"},
		"fewer variants": {func(s *runtime.Spec) { s.Param("shape").Field("kind").Enum("box") }, `{"shape":{"kind":"box"}}`, `{"shape":{"kind":"circle"}}`, "/shape/kind"},
		"whole union":    {func(s *runtime.Spec) { s.Param("shape").Narrow(`{"minProperties":2}`) }, `{"shape":{"kind":"box","width":"1"}}`, `{"shape":{"kind":"box"}}`, "/shape"},
		"one level": {
			func(s *runtime.Spec) { s.Param("tree").Field("kids").Items().Field("value").Maximum(1) },
			`{"tree":{"value":5,"kids":[{"value":1,"kids":[{"value":5}]}]}}`, `{"tree":{"kids":[{"value":2}]}}`, "/tree/kids/0/value",
		},
		"all 64 bits": {func(s *runtime.Spec) { s.Param("tree").Field("value").Narrow(`{"maximum":9007199254740993}`) }, `{"tree":{"value":9007199254740993}}`, `{"tree":{"value":9007199254740994}}`, "/tree/value"},
	} {
		t.Run(name, func(t *testing.T) {
			r := hooked(t, orderSchema, c.edit)
			_ = r.fails("t", c.good, "")
			_ = r.refuses("t", c.bad, c.path)
		})
	}
}

func TestEditsBeyondTheRulesAreEnforced(t *testing.T) {
	const untagged = `{"properties":{"by":{"oneOf":[
		{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]},
		{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}]}}}`
	r := hooked(t, untagged, func(s *runtime.Spec) { s.Param("by").Field("id").Maximum(4) })
	r.gives("t", `{"by":{"id":4}}`, `{"by":{"id":4}}`)
	_ = r.refuses("t", `{"by":{"id":5}}`, "/by/id")
	// This fitted both branches, which the author ruled out, and now fits one.
	_ = r.refuses("t", `{"by":{"id":5,"name":"a"}}`, "/by")
}

func TestHookedAndStaticRulesSayTheSame(t *testing.T) {
	static := newRig(t).with(echo("t", `{"properties":{"n":{"type":"integer","maximum":4}}}`)).refuses("t", `{"n":5}`, "/n")
	live := hooked(t, `{"properties":{"n":{"type":"integer"}}}`, func(s *runtime.Spec) { s.Param("n").Maximum(4) }).refuses("t", `{"n":5}`, "/n")
	if static.Error() != live.Error() {
		t.Errorf("%v\n%v", static, live)
	}
}

func TestDefaultsUnderEdits(t *testing.T) {
	r := hooked(t, orderSchema, func(s *runtime.Spec) { s.Param("count").Maximum(4) })
	r.shows("t", "/inputSchema/required", `["count"]`)
	r.shows("t", "/inputSchema/properties/count/default", "")
	_ = r.refuses("t", `{"count":null}`, "/count")

	hooked(t, orderSchema, func(s *runtime.Spec) { s.Param("count").Maximum(4).Default(2) }).gives("t", `{}`, `{"count":2}`)
	hooked(t, orderSchema, func(s *runtime.Spec) { s.Param("count").Remove() }).gives("t", `{}`, `{"count":8}`)
	hooked(t, orderSchema, func(s *runtime.Spec) { s.Param("count").Maximum(4).Remove() }).hides("t")
	hooked(t, orderSchema, func(s *runtime.Spec) { s.Param("count").Maximum(4).Default(3).Remove() }).gives("t", `{}`, `{"count":3}`)
	hooked(t, `{"properties":{"a":{"type":["string","null"],"default":null}}}`, func(s *runtime.Spec) { s.Param("a").Enum("x") }).gives("t", `{}`, `{}`)
}

func TestNoPossibleValue(t *testing.T) {
	hooked(t, orderSchema, func(s *runtime.Spec) { s.Param("count").Minimum(17).Require() }).hides("t")
	hooked(t, orderSchema, func(s *runtime.Spec) { s.Param("to").Field("zip").Enum() }).shows("t", "/inputSchema/properties/to", "")
}

func TestARemovedKeyIsNoExtraKey(t *testing.T) {
	r := hooked(t, `{"properties":{"admin":{"type":"boolean"}}}`, func(s *runtime.Spec) { s.Param("admin").Remove() })
	r.gives("t", `{"other":1}`, `{"other":1}`)
	_ = r.refuses("t", `{"admin":true}`, "/admin")
	_ = r.refuses("t", `{"Admin":true}`, "/Admin")
}

func TestFailingHooks(t *testing.T) {
	for logged, fail := range map[string]runtime.Hook{
		"down":                   func(context.Context, *runtime.Spec) error { return errors.New("down") },
		"panic: broken":          func(context.Context, *runtime.Spec) error { panic("broken") },
		"did you mean":           edit(func(s *runtime.Spec) { s.Param("cuont").Describe("x") }),
		"applies to":             edit(func(s *runtime.Spec) { s.Param("size").Maximum(1) }),
		"not an array":           edit(func(s *runtime.Spec) { s.Param("size").Items() }),
		"not RE2":                edit(func(s *runtime.Spec) { s.Param("note").Pattern("(") }),
		"cannot be NaN":          edit(func(s *runtime.Spec) { s.Param("count").Maximum(math.NaN()) }),
		"cannot be removed":      edit(func(s *runtime.Spec) { s.Param("to").Field("zip").Remove() }),
		"no open map":            edit(func(s *runtime.Spec) { s.AddParam("extra", `{}`) }),
		"cannot be retyped":      edit(func(s *runtime.Spec) { s.AddParam("size", `{"type":"integer"}`) }),
		"the type cannot be":     edit(func(s *runtime.Spec) { s.Param("scores").AddField("a", `{"type":"string"}`) }),
		"has no output schema":   edit(func(s *runtime.Spec) { s.AddResultField("a", `{}`) }),
		"unsupported type: chan": edit(func(s *runtime.Spec) { s.Param("count").Default(make(chan int)) }),
	} {
		t.Run(logged, func(t *testing.T) {
			hook := func(ctx context.Context, s *runtime.Spec) error {
				s.Describe("Edited.")
				s.Param("count").Maximum(1)
				return fail(ctx, s)
			}
			r := newRig(t).with(echo("loose", orderSchema).WithOverride(hook), echo("guarded", orderSchema).WithPrepare(hook))
			r.shows("loose", "/description", `"Echoes."`)
			r.gives("loose", `{}`, `{"count":8}`)
			says(t, r.log, "level=WARN", logged)
			r.hides("guarded")
		})
	}
}

func TestHooksRunInOrderEveryTime(t *testing.T) {
	var ran []string
	note := func(name string) runtime.Hook {
		return edit(func(s *runtime.Spec) {
			ran = append(ran, name)
			s.Describe(s.Description() + " " + name)
		})
	}
	r := newRig(t, runtime.WithPrepare(note("4")), runtime.WithOverride(note("2"))).
		with(counting("t", runtime.IdempotentShared).WithPrepare(note("3")).WithOverride(note("1")))
	for range 2 {
		r.shows("t", "/description", `"Does. 1 2 3 4"`)
		r.gives("t", `{}`, "1")
	}
	if want := slices.Repeat([]string{"1", "2", "3", "4"}, 4); !slices.Equal(ran, want) {
		t.Error(ran)
	}
}

func TestEachCallerHasItsOwnSchema(t *testing.T) {
	r := newRig(t).with(echo("t", orderSchema).WithOverride(func(ctx context.Context, s *runtime.Spec) error {
		if limit, ok := runtime.RunFrom(ctx).Var("limit").(int); ok {
			s.Param("count").Maximum(float64(limit))
		}
		return nil
	}))
	for _, limit := range []int{2, 9, 2, 5, 9} {
		caller := r.as(&runtime.Run{Vars: map[string]any{"limit": limit}})
		caller.shows("t", "/inputSchema/properties/count/maximum", fmt.Sprint(limit))
		_ = caller.fails("t", fmt.Sprintf(`{"count":%d}`, limit), "")
		_ = caller.refuses("t", fmt.Sprintf(`{"count":%d}`, limit+1), "/count")
		r.shows("t", "/inputSchema/properties/count/maximum", "16")
	}
}

func TestHiddenIsLikeUnknown(t *testing.T) {
	hide := func(context.Context, *runtime.Spec) error { return fmt.Errorf("guests: %w", runtime.ErrHidden) }
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	limits := runtime.WithLimits(runtime.Limits{ArgumentBytes: 5})
	for _, ctx := range []context.Context{t.Context(), ended} {
		for _, args := range []string{`{}`, `{`, `{"too":"long"}`} {
			_, unknown := newRig(t, limits).in(ctx).call("wipe", args)
			_, hidden := newRig(t, limits).with(echo("wipe", `{}`).WithOverride(hide)).in(ctx).call("wipe", args)
			if hidden == nil || hidden.Error() != unknown.Error() {
				t.Errorf("%s: hidden gives %v, unknown %v", args, hidden, unknown)
			}
		}
	}
}

func TestParamsLeavesOutTheRemoved(t *testing.T) {
	var params []string
	newRig(t).with(echo("t", `{"properties":{"a":{},"b":{}}}`).
		WithOverride(edit(func(s *runtime.Spec) { s.Param("a").Remove() })).
		WithPrepare(edit(func(s *runtime.Spec) { params = s.Params() }))).lists("t")
	if !slices.Equal(params, []string{"b"}) {
		t.Error(params)
	}
}

func TestLeavingDuringAHookLiftsNoLimit(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	r := newRig(t).with(generated(t, "plain").WithOverride(func(ctx context.Context, _ *runtime.Spec) error {
		leave()
		return ctx.Err()
	}))
	_ = r.in(ctx).fails("plain", `{}`, runtime.FailedCanceled)
	r.gives("plain", `{}`, "1")
}
