package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/toolgen/toolgen/runtime"
)

func TestRegisterAddsAllOrNone(t *testing.T) {
	r := newRig(t).with(echo("first", `{}`))
	negative := echo("t", `{}`)
	negative.Timeout = -1
	for want, tool := range map[string]runtime.Tool{
		"already registered":      echo("first", `{}`),
		"named second":            echo("second", `{}`),
		"name must match":         echo("a b", `{}`),
		"no description":          echo("t", `{}`).WithDescription(""),
		"needs either a Func":     {Name: "t", Description: "Does."},
		"a hook is nil":           echo("t", `{}`).WithPrepare(nil),
		"cannot be negative":      negative,
		"input schema":            echo("t", `{`),
		`"type": "object"`:        echo("t", `{"type":"string"}`),
		"not a valid JSON Schema": echo("t", `{"properties":{"a":{"minimum":"1"}}}`),
		"the default at":          echo("t", `{"properties":{"a":{"type":"integer","default":"x"}}}`),
		"not JSON":                runtime.NewNativeTool("openai", "t", []byte(`{`)),
	} {
		says(t, r.Register(echo("second", `{}`), tool), want)
		r.lists("first")
	}
	says(t, r.Remove("first", "other"), "other")
	r.lists("first")
}

func TestARefIsNeverFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") }))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "schema.json")
	must(t, os.WriteFile(path, []byte(`{}`), 0o600))
	for _, target := range []string{server.URL, "file://" + filepath.ToSlash(path)} {
		for _, keyword := range []string{"$ref", "$schema"} {
			says(t, newRig(t).Register(echo("t", fmt.Sprintf(`{%q:%q}`, keyword, target))), "never fetched")
		}
	}
}

func TestHandBuiltSchemasUseTheWholeStandard(t *testing.T) {
	r := newRig(t).with(echo("t", `{"type":"object","properties":{
		"card":{"type":"integer"},"cvc":{"type":"string"},"tries":{"type":"integer","default":3},
		"pair":{"type":"array","prefixItems":[{"type":"string"},{"type":"integer"}],"items":false},
		"name":{"type":"string","not":{"const":"root"}}},
		"patternProperties":{"^x-":{"type":"string"}},"additionalProperties":false,"dependentRequired":{"card":["cvc"]}}`))
	r.gives("t", `{"x-a":"b","cvc":"1","card":"4"}`, `{"x-a":"b","cvc":"1","card":4,"tries":3}`)
	for args, path := range map[string]string{
		`{"card":4}`: "/cvc", `{"pair":["a","b"]}`: "/pair/1", `{"name":"root"}`: "/name", `{"x-a":1}`: "/x-a", `{"y":1}`: "/y",
		`{"card":1,"card":2,"cvc":""}`: "/card",
	} {
		_ = r.refuses("t", args, path)
	}
}

func TestListingsAreStableAndTheCallersOwn(t *testing.T) {
	schema := []byte(`{"properties":{"z":{},"a":{}}}`)
	tool := echo("add", "")
	tool.InputSchema = schema
	r := newRig(t).with(echo("zip", orderSchema).WithOverride(edit(func(s *runtime.Spec) { s.Param("count").Maximum(4) })), tool, echo("mid", ""))
	clear(schema)
	var first string
	for range 50 {
		defs, err := r.Definitions(t.Context())
		must(t, err)
		text, err := json.Marshal(defs)
		must(t, err)
		if first == "" {
			first = string(text)
		}
		if string(text) != first {
			t.Fatalf("%s\n%s", first, text)
		}
		for _, def := range defs {
			clear(def.InputSchema)
		}
	}
	r.lists("zip", "add", "mid")
}

func TestRenaming(t *testing.T) {
	tool := echo("get_time", `{}`).WithDescription("get_time tells the time.")
	r := newRig(t).with(tool).with(runtime.Prefixed("eu_", tool)...)
	r.shows("get_time", "/description", `"get_time tells the time."`)
	r.shows("eu_get_time", "/description", `"eu_get_time tells the time."`)
	r.gives("eu_get_time", "", `{}`)
}

func TestNativeToolsOnlyRideAlong(t *testing.T) {
	search := runtime.NewNativeTool("openai", "search", []byte(`{"type":"web_search"}`))
	r := newRig(t).with(search, search.WithName("hidden").WithPrepare(func(context.Context, *runtime.Spec) error { return runtime.ErrHidden }))
	r.lists()
	r.hides("search")
	if got := fmt.Sprintf("%s %s", r.NativeTools(t.Context(), "openai"), r.NativeTools(t.Context(), "gemini")); got != `[{"type":"web_search"}] []` {
		t.Error(got)
	}
}

func TestSubsets(t *testing.T) {
	r := newRig(t).with(counting("a", runtime.IdempotentShared), echo("b", ""))
	sub := r
	sub.Registry = r.Subset("a", "c")
	sub.lists("a")
	sub.hides("b")
	r.gives("a", `{}`, "1")
	sub.gives("a", `{}`, "1")
	r.with(echo("c", ""))
	sub.lists("a", "c")
	if names := sub.Subset("b", "c").Names(); !slices.Equal(names, []string{"c"}) {
		t.Error("a subset of a subset has", names)
	}
	for _, err := range []error{sub.Register(echo("d", "")), sub.Remove("a"), sub.Close(), sub.SetFields(r.Fields())} {
		says(t, err, "a subset cannot be changed")
	}
}

func TestOnChange(t *testing.T) {
	r := newRig(t)
	var seen []string
	stop := r.OnChange(func() { seen = append(seen, strings.Join(r.Names(), "+")) })
	r.with(echo("a", ""), echo("b", ""))
	says(t, r.Register(echo("a", "")), "already")
	must(t, r.Remove("a"))
	must(t, r.SetFields(r.Fields()))
	r.Changed()
	stop()
	must(t, r.Close())
	if !slices.Equal(seen, []string{"a+b", "b", "b", "b"}) {
		t.Error(seen)
	}
}

func TestInitializeAndClose(t *testing.T) {
	var events []string
	down := errors.New("down")
	tool := func(name string, err error) runtime.Tool {
		tool := echo(name, "")
		tool.Initialize = func(context.Context) error { events = append(events, "+"+name); return err }
		tool.Close = func() error { events = append(events, "-"+name); return down }
		return tool
	}
	r := newRig(t)
	says(t, r.Register(tool("a", nil), tool("b", down), tool("c", nil)), "initializing b: down")
	r.lists()
	if err := r.with(tool("d", nil), tool("e", nil)).Close(); !errors.Is(err, down) {
		t.Error(err)
	}
	must(t, r.Close())
	if got := strings.Join(events, " "); got != "+a +b -a +d +e -e -d" {
		t.Error(got)
	}
}

func TestCloseWaitsForTheLastCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		tool := doing("t", func(context.Context) (any, error) { time.Sleep(time.Minute); return 1, nil })
		var closedAfter time.Duration
		tool.Timeout, tool.Close = time.Second, func() error { closedAfter = time.Since(start); return nil }
		r := newRig(t).with(tool)
		var calls sync.WaitGroup
		background(&calls, func() { _ = r.fails("t", `{}`, runtime.FailedTimeout) })
		must(t, r.Close())
		if closedAfter != time.Minute {
			t.Error("closed after", closedAfter)
		}
		calls.Wait()
	})
}

func TestARemovedToolIsLetGo(t *testing.T) {
	state := new([1024]byte)
	alive := weak.Make(state)
	tool := doing("t", func(context.Context) (any, error) { return state[0], nil }).WithOverride(edit(func(s *runtime.Spec) { s.AddParam("a", `{}`) }))
	tool.Idempotent = runtime.IdempotentShared
	r := newRig(t).with(tool)
	r.gives("t", `{}`, "0")
	must(t, r.Remove("t"))
	if !collected(alive) {
		t.Error("the registry still holds the tool's state")
	}
	r.lists()
}

func collected[T any](p weak.Pointer[T]) bool {
	for range 100 {
		if goruntime.GC(); p.Value() == nil {
			return true
		}
	}
	return false
}

func TestLinksNothingHeavy(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	must(t, err)
	packages := strings.Fields(string(out))
	if !slices.Contains(packages, "context") {
		t.Fatalf("go list said %s", out)
	}
	for _, path := range packages {
		for _, heavy := range []string{"net/http", "x/tools", "jennifer", "modelcontextprotocol", "redis", "opentelemetry", "openai", "anthropic", "genai", "aws"} {
			if strings.Contains(path, heavy) {
				t.Error("runtime links", path)
			}
		}
	}
}
