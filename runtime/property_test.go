package runtime_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
)

// wildSchema has what only an author writes.
const wildSchema = `{"type":"object","properties":{
	"count":{"type":["integer","null"],"default":null},
	"note":{"anyOf":[{"type":"string","maxLength":2},{"type":"null"}],"default":"a"},
	"either":{"anyOf":[{"type":"string"},{"type":"integer"},{"type":"array","items":{"type":"integer"}}]},
	"by":{"anyOf":[
		{"type":"object","properties":{"id":{"type":"integer"},"name":{"type":"string"}},"required":["id"]},
		{"type":"object","properties":{"name":{"type":"string"}},"required":["name"],"additionalProperties":false}]},
	"level":{"$ref":"#/$defs/level","maximum":5},
	"name":{"type":"string","not":{"const":"a"}},
	"anything":{}},
	"dependentRequired":{"level":["count"]},
	"$defs":{"level":{"type":"integer","minimum":0}}}`

// Under Exact, a call is accepted exactly when an independent validator accepts
// it under the schema just listed; and what a hook lets in, the tool took before.
func TestWhatIsListedIsEnforced(t *testing.T) {
	for _, tool := range []runtime.Tool{echo("order", orderSchema), echo("wild", wildSchema), generated(t, "place"), generated(t, "submit")} {
		t.Run(tool.Name, func(t *testing.T) {
			base, err := jsontree.Parse(string(tool.InputSchema))
			must(t, err)
			before := independent(t, tool.InputSchema)
			var accepted, refused, narrowed int
			for seed := range uint64(400) {
				hook := edit(func(s *runtime.Spec) { dice{rand.New(rand.NewPCG(seed, 1)), base}.edits(s) })
				r := newRig(t, runtime.Exact()).with(tool.WithPrepare(hook))
				def, err := r.Definition(t.Context(), tool.Name)
				if err != nil {
					r.hides(tool.Name)
					continue
				}
				now := independent(t, def.InputSchema)
				listed, err := jsontree.Parse(string(def.InputSchema))
				must(t, err)
				random := rand.New(rand.NewPCG(seed, 2))
				for i := range 60 {
					from := []*jsontree.Value{base, listed}[i%2]
					args, err := json.Marshal(dice{random, from}.value(from, 0))
					must(t, err)
					_, err = r.Call(t.Context(), tool.Name, args)
					_, bad := errors.AsType[*runtime.ArgumentError](err)
					switch want := now(args); {
					case (err == nil) != want || bad == want || want && !before(args):
						t.Fatalf("seed %d: the validator says %v, and %v before the hook, of %s\nthe call gave %v\nunder %s", seed, want, before(args), args, err, def.InputSchema)
					case want:
						accepted++
					case before(args):
						narrowed++
					default:
						refused++
					}
				}
			}
			t.Logf("%d accepted, %d refused by a hook, %d refused anyway", accepted, narrowed, refused)
			if min(accepted, refused, narrowed) < 500 {
				t.Error("too few of one kind to tell")
			}
		})
	}
}

func independent(t *testing.T, text []byte) func(args []byte) bool {
	parse := func(text []byte) any {
		v, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		must(t, err)
		return v
	}
	c := jsonschema.NewCompiler()
	c.AssertFormat()
	must(t, c.AddResource("schema.json", parse(text)))
	compiled, err := c.Compile("schema.json")
	must(t, err)
	return func(args []byte) bool { return compiled.Validate(parse(args)) == nil }
}

// dice make edits and values that mostly suit a schema, from few enough pieces that they often meet.
type dice struct {
	*rand.Rand
	root *jsontree.Value
}

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func (d dice) word() string {
	return pick(d, "", "a", "b", "ab", "abc", "m", "s", "é", "box", "10.0.0.1")
}
func (d dice) number() float64 { return pick(d, -1, 0, 1, 2, 2, 3, 4, 6, 8, 16, 0.5) }

// shape returns one of the schemas that node stands for, and one of its types.
func (d dice) shape(node *jsontree.Value) (*jsontree.Value, string) {
	if node = schema.Resolve(d.root, node); schema.Branches(node) != nil {
		return d.shape(pick(d, schema.Branches(node)...))
	}
	if types := node.Get("type"); types != nil {
		return node, pick(d, append(types.Strings(), types.Str())[:max(len(types.Items), 1)]...)
	}
	return node, pick(d, "string", "number", "array", "null")
}

func (d dice) value(node *jsontree.Value, depth int) any {
	node, kind := d.shape(node)
	switch {
	case d.IntN(30) == 0:
		return pick[any](d, nil, true, "1", 1, []any{}, map[string]any{})
	case node.Get("const") != nil:
		return node.Get("const")
	case len(node.Get("enum").Elements()) > 0 && d.IntN(5) > 0:
		return pick(d, node.Get("enum").Items...)
	}
	switch kind {
	case "object":
		object := map[string]any{}
		for _, m := range node.Get("properties").Entries() {
			if schema.IsRequired(node, m.Key) && d.IntN(20) > 0 || d.IntN(3+depth) == 0 {
				object[m.Key] = d.value(m.Value, depth+1)
			}
		}
		if extra := node.Get("additionalProperties"); d.IntN(30) == 0 || !extra.IsFalse() && d.IntN(2) == 0 {
			object[pick(d, "x", "y")] = d.value(extra, depth+1)
		}
		return object
	case "array":
		items := make([]any, d.IntN(4))
		for i := range items {
			items[i] = d.value(node.Get("items"), depth+1)
		}
		return items
	case "string":
		return d.word()
	case "boolean":
		return d.IntN(2) == 0
	case "null":
		return nil
	}
	return d.number()
}

func (d dice) edits(s *runtime.Spec) {
	for range 1 + d.IntN(4) {
		if !d.root.Get("additionalProperties").IsFalse() && d.IntN(5) == 0 {
			d.edit(s.AddParam(pick(d, "x", "y"), `{"type":"integer"}`), jsontree.NewObject().Set("type", jsontree.NewString("integer")), true)
			continue
		}
		m := pick(d, d.root.Get("properties").Members...)
		d.edit(s.Param(m.Key), m.Value, true)
	}
}

func (d dice) edit(p runtime.Param, node *jsontree.Value, named bool) {
	if named && d.IntN(4) == 0 {
		pick(d, p.Remove, func() { p.Require() }, func() { p.Default(d.value(node, 1)) })()
		return
	}
	var choices []func() runtime.Param
	switch node, kind := d.shape(node); {
	case kind == "object" && d.IntN(5) == 0:
		p.Narrow(fmt.Sprintf(`{%q:%d}`, pick(d, "minProperties", "maxProperties"), d.IntN(3)))
	case kind == "object" && len(node.Get("properties").Entries()) > 0:
		m := pick(d, node.Get("properties").Members...)
		d.edit(p.Field(m.Key), m.Value, true)
	case kind == "object" && d.IntN(2) == 0:
		d.edit(p.AddField("x", `{}`), node.Get("additionalProperties"), true)
	case kind == "object":
		d.edit(p.Values(), node.Get("additionalProperties"), false)
	case kind == "array" && d.IntN(2) == 0:
		d.edit(p.Items(), node.Get("items"), false)
	case kind == "array":
		choices = append(choices, p.UniqueItems, func() runtime.Param { return pick(d, p.MinItems, p.MaxItems)(d.IntN(3)) })
	case kind == "string":
		choices = append(choices,
			func() runtime.Param { return p.Enum(d.word(), d.word(), d.word()) },
			func() runtime.Param { return p.Pattern(pick(d, "^a", "b$", "^.$")) },
			func() runtime.Param { return p.Format("ipv4") },
			func() runtime.Param { return pick(d, p.MinLength, p.MaxLength)(d.IntN(3)) })
	case kind == "integer" || kind == "number":
		choices = append(choices,
			func() runtime.Param { return p.EnumInts(int64(d.number()), int64(d.number())) },
			func() runtime.Param { return p.MultipleOf(pick(d, 0.5, 2, 3)) },
			func() runtime.Param { return pick(d, p.Minimum, p.ExclusiveMinimum)(d.number()) },
			func() runtime.Param { return pick(d, p.Maximum, p.ExclusiveMaximum)(d.number()) })
	}
	if choices != nil {
		pick(d, choices...)()
	}
}
