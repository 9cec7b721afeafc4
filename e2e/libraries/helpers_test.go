package libraries

import (
	"bytes"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/runtime"
)

var (
	seed   = flag.Uint64("seed", 1, "of the random values")
	rounds = flag.Int("rounds", 300, "how many random values each test tries")
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomText(r *rand.Rand) string {
	return pick(r, "", "a", "null", "12", `"\`, "<é>\n", "世界 🌍")
}

// A tool is called with no repairs, and its schemas are checked by a library that is not ours.
type tool struct {
	name          string
	registry      *runtime.Registry
	input, output *jsonschema.Schema
}

func newRegistry(t testing.TB, tools []runtime.Tool, options ...runtime.Option) *runtime.Registry {
	t.Helper()
	registry := runtime.NewRegistry(options...)
	if err := registry.Register(tools...); err != nil {
		t.Fatal(err)
	}
	return registry
}

func newTool(t *testing.T, name string) tool {
	t.Helper()
	registry := newRegistry(t, Tools(), runtime.Exact())
	def := must(registry.Definition(t.Context(), name))
	return tool{name, registry, compile(def.InputSchema), compile(def.OutputSchema)}
}

func compile(schema []byte) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("schema.json", decode(schema)); err != nil {
		panic(err)
	}
	return compiler.MustCompile("schema.json")
}

func decode(data []byte) any { return must(jsonschema.UnmarshalJSON(bytes.NewReader(data))) }

// call returns the result of a call that must succeed, and fit both schemas.
func (tl tool) call(t *testing.T, args []byte) []byte {
	t.Helper()
	res, err := tl.registry.Call(t.Context(), tl.name, args)
	if err != nil {
		t.Fatalf("%s %s: %v", tl.name, args, err)
	}
	if err := errors.Join(tl.input.Validate(decode(args)), tl.output.Validate(decode(res.JSON))); err != nil {
		t.Fatalf("%s %s gave %s: %v", tl.name, args, res.JSON, err)
	}
	return res.JSON
}

// refuses checks that a call has just one problem, and that the input schema rules it out too.
func (tl tool) refuses(t *testing.T, args, path string) {
	t.Helper()
	_, err := tl.registry.Call(t.Context(), tl.name, []byte(args))
	bad, ok := errors.AsType[*runtime.ArgumentError](err)
	if !ok || !slices.EqualFunc(bad.Problems, []string{path}, func(p runtime.Problem, want string) bool { return p.Path == want }) {
		t.Errorf("%s %s: got %v, want a problem at %q", tl.name, args, err, path)
	}
	if tl.input.Validate(decode([]byte(args))) == nil {
		t.Errorf("%s %s fits the schema that is shown", tl.name, args)
	}
}

func (tl tool) gives(t *testing.T, args, want string) {
	t.Helper()
	if got := tl.call(t, []byte(args)); string(got) != want {
		t.Errorf("%s %s gave %s, want %s", tl.name, args, got, want)
	}
}
