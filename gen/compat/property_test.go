package compat_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/gen/compat"
)

type object = map[string]any

// A maker draws schemas and values from a small world, so that they often meet.
type maker struct{ *rand.Rand }

func pick[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m maker) key() string { return pick(m, "a", "b", "c", "ab") }

func (m maker) scalar() any {
	return pick[any](m, nil, true, false, -1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, "", "a", "b", "ab", "abc", "1.2.3.4")
}

func (m maker) schema(depth int) any {
	s := object{}
	switch kind := m.IntN(12); {
	case kind < 3 && depth > 0:
		s = m.record(depth)
	case kind == 3 && depth > 0:
		s = object{"type": "array", "items": m.inner(depth)}
	case kind == 4 && depth > 0:
		var variants []any
		for _, tag := range []string{"a", "b", "abc"}[:1+m.IntN(3)] {
			variant := m.record(depth)
			variant["properties"].(object)["a"], variant["required"] = object{"const": tag}, []any{"a"}
			variants = append(variants, variant)
		}
		s[pick(m, "anyOf", "oneOf")] = variants
	case kind < 11:
		s["type"] = pick(m, "integer", "integer", "number", "string", "string", "boolean")
	}
	for range m.IntN(3) {
		m.edit(s, depth)
	}
	return s
}

// inner is the schema of a part of a value, where a reference cannot loop.
func (m maker) inner(depth int) any {
	if m.IntN(5) == 0 {
		return object{"$ref": "#/$defs/" + pick(m, "A", "B")}
	}
	return m.schema(depth - 1)
}

func (m maker) record(depth int) object {
	return object{"type": "object", "properties": object{m.key(): m.inner(depth), m.key(): m.inner(depth)}, "additionalProperties": m.IntN(4) == 0}
}

// edit sets one keyword of s, most often one that bears on its type.
func (m maker) edit(s object, depth int) {
	groups := map[string][]string{
		"integer": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
		"string":  {"minLength", "maxLength", "pattern", "format"},
		"array":   {"minItems", "maxItems", "uniqueItems", "items", "prefixItems", "contains", "unevaluatedItems"},
		"object": {"properties", "properties", "required", "additionalProperties", "minProperties", "maxProperties",
			"propertyNames", "patternProperties", "dependentRequired", "unevaluatedProperties"},
		"": {"type", "enum", "const", "not", "anyOf", "oneOf", "allOf", "if", "then"},
	}
	groups["number"] = groups["integer"]
	group, _ := s["type"].(string)
	if groups[group] == nil || m.IntN(4) == 0 {
		group = pick(m, "", "", "", "integer", "string", "array", "object")
	}
	switch name := pick(m, groups[group]...); name {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		s[name] = pick(m, -1, 0, 0.5, 1, 2, 3)
	case "multipleOf":
		s[name] = pick(m, 0.5, 1, 2, 4)
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		s[name] = m.IntN(3)
	case "pattern":
		s[name] = pick(m, "^a", "b$")
	case "format":
		s[name] = pick(m, "ipv4", "date")
	case "uniqueItems":
		s[name] = m.IntN(2) == 0
	case "type":
		s[name] = pick[any](m, "number", "integer", "string", "object", []any{"string", "null"}, []any{"integer", "array"})
	case "enum":
		s[name] = []any{m.scalar(), m.scalar(), m.value(1)}
	case "const":
		s[name] = m.scalar()
	case "required":
		s[name] = []any{m.key()}
	case "dependentRequired":
		s[name] = object{m.key(): []any{m.key()}}
	case "propertyNames":
		s[name] = pick(m, object{"maxLength": 1}, object{"pattern": "^a"}, object{"enum": []any{"a", "b"}})
	case "unevaluatedItems", "unevaluatedProperties":
		s[name] = false
	default:
		if depth > 0 {
			m.nest(s, name, depth)
		}
	}
}

func (m maker) nest(s object, name string, depth int) {
	switch name {
	case "properties", "patternProperties":
		if s[name] == nil {
			s[name] = object{}
		}
		s[name].(object)[m.key()] = pick(m, m.inner(depth), m.inner(depth), m.inner(depth), false)
	case "anyOf", "oneOf", "allOf":
		branches, _ := s[name].([]any)
		s[name] = append(branches, m.schema(depth-1), m.schema(depth-1))
	case "prefixItems":
		s[name] = []any{m.inner(depth)}
	case "not", "if", "then":
		s[name] = pick[any](m, m.schema(depth-1), object{"const": m.scalar()})
	default:
		s[name] = pick(m, m.inner(depth), m.inner(depth), false)
	}
}

// subschemas lists s and the schemas in it, in a fixed order.
func subschemas(s any) (all []object) {
	node, ok := s.(object)
	if !ok {
		return nil
	}
	all = append(all, node)
	for _, key := range slices.Sorted(maps.Keys(node)) {
		children := []any{node[key]}
		switch key {
		case "enum", "dependentRequired":
			continue
		case "anyOf", "oneOf", "allOf", "prefixItems":
			children = node[key].([]any)
		case "properties", "patternProperties", "$defs":
			children = nil
			for _, name := range slices.Sorted(maps.Keys(node[key].(object))) {
				children = append(children, node[key].(object)[name])
			}
		}
		for _, child := range children {
			all = append(all, subschemas(child)...)
		}
	}
	return all
}

func (m maker) mutate(root object) {
	s := pick(m, subschemas(root)...)
	if keys := slices.Sorted(maps.Keys(s)); len(keys) == 0 || m.IntN(3) > 0 {
		m.edit(s, 1)
	} else if key := pick(m, keys...); key != "$defs" {
		delete(s, key)
	}
}

func (m maker) value(depth int) any {
	switch kind := m.IntN(6); {
	case depth > 0 && kind == 0:
		return []any{m.value(depth - 1), m.value(depth - 1), m.scalar()}[:m.IntN(4)]
	case depth > 0 && kind == 1:
		return object{m.key(): m.value(depth - 1), m.key(): m.value(depth - 1)}
	}
	return m.scalar()
}

// near returns a value that has a fair chance to fit s.
func (m maker) near(root object, s any, depth int) any {
	node, _ := s.(object)
	if depth == 0 || m.IntN(12) == 0 {
		return m.value(1)
	}
	if ref, ok := node["$ref"].(string); ok {
		return m.near(root, root["$defs"].(object)[strings.TrimPrefix(ref, "#/$defs/")], depth)
	}
	if value, ok := node["const"]; ok {
		return value
	}
	if values, ok := node["enum"].([]any); ok {
		return pick(m, values...)
	}
	for _, key := range []string{"anyOf", "oneOf"} {
		if branches, ok := node[key].([]any); ok && node["type"] == nil {
			return m.near(root, pick(m, branches...), depth)
		}
	}
	switch node["type"] {
	case "object":
		value := object{}
		properties, _ := node["properties"].(object)
		required, _ := node["required"].([]any)
		for _, key := range []string{"a", "b", "c", "ab"} {
			if property, named := properties[key]; slices.Contains(required, any(key)) || named && m.IntN(2) == 0 {
				value[key] = m.near(root, property, depth-1)
			} else if !named && node["additionalProperties"] != false && m.IntN(3) == 0 {
				value[key] = m.near(root, node["additionalProperties"], depth-1)
			}
		}
		return value
	case "array":
		return []any{m.near(root, node["items"], depth-1), m.near(root, node["items"], depth-1)}[:m.IntN(3)]
	case "integer", "number":
		return pick(m, -2, -1, 0, 0.5, 1, 1.5, 2, 3, 4)
	case "string":
		return pick(m, "", "a", "b", "ab", "abc", "1.2.3.4")
	}
	return m.value(2)
}

func judge(t *testing.T, text string) *jsonschema.Schema {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	c := jsonschema.NewCompiler()
	c.AssertFormat()
	if err := c.AddResource("schema.json", doc); err != nil {
		t.Fatal(err)
	}
	compiled, err := c.Compile("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func marshal(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestHarmlessChangeKeepsEveryCallValid(t *testing.T) {
	const pairs, calls = 1000, 80
	var harmless, breaking, witnessed, valid int
	for seed := range uint64(pairs) {
		m := maker{rand.New(rand.NewPCG(seed, 6))}
		root := m.record(1 + m.IntN(2))
		root["$defs"] = object{"A": m.record(1), "B": m.schema(1)}
		texts := []string{marshal(t, root)}
		var changed object
		if err := json.Unmarshal([]byte(texts[0]), &changed); err != nil {
			t.Fatal(err)
		}
		for range 1 + m.IntN(3) {
			m.mutate(changed)
		}
		if texts = append(texts, marshal(t, changed)); texts[0] == texts[1] {
			continue
		}
		roots, judges := []object{root, changed}, []*jsonschema.Schema{judge(t, texts[0]), judge(t, texts[1])}
		for before, after := range []int{1, 0} {
			messages := compare(t, []compat.Tool{tool(texts[before], "")}, []compat.Tool{tool(texts[after], "")})
			breaks := slices.ContainsFunc(messages, func(message string) bool { return message[0] == '!' })
			// As results the two swap roles, and keys that are new do not count.
			asResult := compare(t, []compat.Tool{tool("{}", texts[after])}, []compat.Tool{tool("{}", texts[before])})
			resultFits := !slices.ContainsFunc(asResult, func(message string) bool {
				return message[0] == '!' || strings.HasSuffix(message, " is new") || strings.Contains(message, "can now have keys")
			})
			if breaks {
				breaking++
			} else {
				harmless++
			}
			for range calls {
				call := m.near(roots[before], roots[before], 5)
				if judges[before].Validate(call) != nil {
					continue
				}
				if valid++; judges[after].Validate(call) == nil {
					continue
				}
				if !breaks {
					t.Fatalf("seed %d: called harmless (%q), but refuses %s\nbefore: %s\nafter:  %s", seed, messages, marshal(t, call), texts[before], texts[after])
				}
				if resultFits {
					t.Fatalf("seed %d: called harmless (%q), but may return %s\nbefore: %s\nafter:  %s", seed, asResult, marshal(t, call), texts[after], texts[before])
				}
				witnessed++
				break
			}
		}
	}
	t.Logf("%d harmless; %d breaking, %d of them with a call to show it; %d valid calls", harmless, breaking, witnessed, valid)
	// Each of these would let the test pass for no good reason.
	if harmless < pairs/2 || witnessed < pairs/4 || witnessed < breaking/2 {
		t.Error("too few harmless changes, or too few breaking ones that a call shows")
	}
}
