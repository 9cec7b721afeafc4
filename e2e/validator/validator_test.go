package validator

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	playground "github.com/go-playground/validator/v10"
	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/runtime"
)

var (
	update = flag.Bool("update", false, "rewrite the list of what only toolgen refuses")
	rounds = flag.Int("rounds", 500, "how many random values each case gets")
)

// A tagCase is one tag on one type.
type tagCase struct {
	group, name string
	field       reflect.StructField
}

func (c tagCase) String() string {
	quoted := ""
	if c.inString() {
		quoted = ",string"
	}
	return fmt.Sprintf("%s%s %q", strings.ReplaceAll(c.field.Type.String(), "validator.", ""), quoted, c.field.Tag.Get("validate"))
}

func (c tagCase) inString() bool { return strings.HasSuffix(c.field.Tag.Get("json"), ",string") }

func (c tagCase) values() []string { return append(awkward(c.field.Type, c.inString()), absent) }

// cases returns the JSON of a Cases in which only c is set.
func (c tagCase) cases(value string) string {
	object := `{"v":` + value + `}`
	if value == absent {
		object = `{}`
	}
	return fmt.Sprintf(`{%q:{%q:%s}}`, c.group, c.name, object)
}

func allCases() (all []tagCase) {
	for group := range reflect.TypeFor[Cases]().Fields() {
		for c := range group.Type.Elem().Fields() {
			all = append(all, tagCase{group.Tag.Get("json"), c.Name, c.Type.Elem().Field(0)})
		}
	}
	return all
}

// A pair is toolgen and the validator.
type pair struct {
	registry  *runtime.Registry
	validator *playground.Validate
}

func newPair(t *testing.T) pair {
	t.Helper()
	p := pair{runtime.NewRegistry(), playground.New()}
	if err := p.registry.Register(Tools()...); err != nil {
		t.Fatal(err)
	}
	return p
}

// weAccept calls the tool, and fails if the validator refuses what the function was given.
func (p pair) weAccept(t *testing.T, c tagCase, value string) bool {
	t.Helper()
	called := false
	ctx := runtime.Provide(t.Context(), Receiver(func(got Cases) {
		called = true
		if p.validator.Struct(got) != nil {
			t.Errorf("%v lets %s through, which the validator refuses", c, value)
		}
	}))
	_, err := p.registry.Call(ctx, "take", []byte(`{"cases":`+c.cases(value)+`}`))
	if _, refused := errors.AsType[*runtime.ArgumentError](err); called == refused {
		t.Fatalf("%v with %s: called is %t, and the error is %v", c, value, called, err)
	}
	return called
}

// itAccepts decodes and validates as a web framework would.
func (p pair) itAccepts(c tagCase, value string) bool {
	var got Cases
	return json.Unmarshal([]byte(c.cases(value)), &got) == nil && p.validator.Struct(got) == nil
}

func TestAwkwardValues(t *testing.T) {
	p := newPair(t)
	var stricter strings.Builder
	for _, c := range allCases() {
		var onlyWeRefuse []string
		accepted := 0
		for _, value := range c.values() {
			if p.weAccept(t, c, value) {
				accepted++
			} else if p.itAccepts(c, value) {
				onlyWeRefuse = append(onlyWeRefuse, fmt.Sprintf("%.48s", value))
			}
		}
		if accepted == 0 {
			t.Errorf("%v accepts none of its values", c)
		}
		if onlyWeRefuse != nil {
			fmt.Fprintf(&stricter, "%v\n\t%s\n", c, strings.Join(onlyWeRefuse, " "))
		}
	}

	const golden = "testdata/stricter.txt"
	if *update {
		if err := os.WriteFile(golden, []byte(stricter.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(readFile(t, golden), stricter.String()); diff != "" {
		t.Errorf("what only toolgen refuses has changed; see to docs/tags.md too (-want +got):\n%s", diff)
	}
}

// TestRandomValues changes values that we accept, since the edge of a rule lies near them.
func TestRandomValues(t *testing.T) {
	p := newPair(t)
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range allCases() {
		seeds := slices.DeleteFunc(c.values(), func(value string) bool { return value == absent || !p.weAccept(t, c, value) })
		for range *rounds {
			value := seeds[r.IntN(len(seeds))]
			var text string
			if json.Unmarshal([]byte(value), &text) == nil {
				value = quote(mutate(r, text))
			} else {
				value = mutate(r, value)
			}
			if json.Valid([]byte(value)) && p.weAccept(t, c, value) {
				seeds = append(seeds, value)
			}
		}
	}
}

func TestEachDocumentedRuleHasACase(t *testing.T) {
	tried := map[string]bool{}
	for _, c := range allCases() {
		for _, rule := range strings.FieldsFunc(c.field.Tag.Get("validate"), func(r rune) bool { return r == ',' || r == '|' }) {
			name, _, _ := strings.Cut(rule, "=")
			tried[name] = true
		}
	}
	_, table, _ := strings.Cut(readFile(t, "../../docs/tags.md"), "| Rule | Becomes |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	var documented []string
	for row := range strings.Lines(table) {
		for _, m := range regexp.MustCompile("`([\\w-]+)`").FindAllStringSubmatch(strings.Split(row, " | ")[0], -1) {
			documented = append(documented, m[1])
		}
	}
	slices.Sort(documented)
	if diff := cmp.Diff(slices.Compact(documented), slices.Sorted(maps.Keys(tried))); diff != "" {
		t.Errorf("(-documented +tried):\n%s", diff)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
