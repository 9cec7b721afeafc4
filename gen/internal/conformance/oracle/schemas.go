package oracle

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A schemaWriter writes random schemas as authors do, with alternatives above
// all. They speak of few keys and values, so that random arguments often fit.
type schemaWriter struct {
	*rand.Rand
	defaults bool
}

var (
	fewKeys   = []string{"k", "a", "b", "x1"}
	fewValues = jsontree.MustParse(`[null, true, false, 0, 1, 1.0, 2, 2.5, -3, "", "a", "b", "ab", "B", "1", "true", "[1]", "{}", [], [1], {}, {"a":1}]`).Items
)

const definitions = 3

// RandomSchema returns the schema of an object with one parameter, v. With defaults, some properties have one.
func RandomSchema(seed uint64, defaults bool) []byte {
	w := schemaWriter{rand.New(rand.NewPCG(seed, 1)), defaults}
	var defs []string
	for i := range definitions {
		defs = append(defs, fmt.Sprintf(`"d%d":%s`, i, w.schema(2, i)))
	}
	const root = `{"type":"object","properties":{"v":%s},"required":["v"],"$defs":{%s}}`
	return fmt.Appendf(nil, root, w.schema(3, definitions), strings.Join(defs, ","))
}

func (w schemaWriter) one(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w schemaWriter) value() string { return fewValues[w.IntN(len(fewValues))].String() }

func (w schemaWriter) list(least, most int, item func() string) string {
	items := make([]string, least+w.IntN(most-least+1))
	for i := range items {
		items[i] = item()
	}
	return "[" + strings.Join(items, ",") + "]"
}

// schema refers only to definitions before the reachable'th, unless it goes into the value first.
func (w schemaWriter) schema(depth, reachable int) string {
	if w.IntN(25) == 0 {
		return w.one("true", "false")
	}
	node := jsontree.NewObject()
	for range 1 + w.IntN(2)*w.IntN(3) {
		for _, m := range jsontree.MustParse("{" + w.keywords(depth, reachable) + "}").Members {
			node.Set(m.Key, m.Value)
		}
	}
	return node.String()
}

func (w schemaWriter) keywords(depth, reachable int) string {
	same := func() string { return w.schema(depth-1, reachable) }
	inner := func() string { return w.schema(depth-1, definitions) }
	n := w.IntN(24)
	switch {
	case n < 3 && reachable > 0:
		return fmt.Sprintf(`"$ref":"#/$defs/d%d"`, w.IntN(reachable))
	case n < 5 || depth <= 0:
		return w.leaf()
	case n < 11:
		return w.one(`"anyOf":`, `"oneOf":`) + w.list(1, 3, same)
	case n < 13:
		return w.one(`"anyOf":`, `"oneOf":`) + w.list(2, 7, func() string { return w.variant(inner) })
	case n == 13:
		return `"anyOf":[` + same() + `,{"type":"null"}]`
	case n < 17:
		return w.one(`"type":"object",`, "") + w.properties("", inner)
	case n < 19:
		return w.one(`"type":"array",`, "") + `"items":` + inner()
	case n == 19:
		return `"allOf":` + w.list(1, 3, same)
	}
	return w.condition(same, inner)
}

func (w schemaWriter) leaf() string {
	return w.one(
		`"type":"integer"`, `"type":"number"`, `"type":"string"`, `"type":"boolean"`, `"type":"null"`, `"type":"object"`,
		`"type":["integer","array"]`, `"const":`+w.value(), `"const":`+w.value(), `"enum":["a","b"]`, `"enum":[1,null,[1]]`,
		`"minimum":1`, `"multipleOf":2`, `"minLength":2`, `"pattern":"^a"`, `"maxItems":1`, `"uniqueItems":true`,
		`"minProperties":2`, `"required":["`+w.one(fewKeys...)+`"]`, `"not":{"const":`+w.value()+`}`, `"not":{"pattern":"b"}`,
		`"allOf":[{"not":{"required":["a","b"]}}]`,
	)
}

func (w schemaWriter) variant(inner func() string) string {
	tag := `"k":` + w.one(`{"const":"a"}`, `{"const":"b"}`, `{"enum":["ab",""]}`, `{"const":1}`) + ","
	return `{"type":"object",` + w.one(`"required":["k"],`, `"required":["k"],`, `"required":["k","a"],`, `"required":["b"],`, "") + w.properties(tag, inner) + "}"
}

func (w schemaWriter) properties(first string, inner func() string) string {
	b := inner()
	if w.defaults && w.IntN(2) == 0 {
		b = `{"type":"integer","default":7}`
	}
	extra := w.one("", "", `,"additionalProperties":false`, `,"additionalProperties":`+inner())
	return `"properties":{` + first + `"a":` + inner() + w.one("", `,"b":`+b) + "}" + extra
}

func (w schemaWriter) condition(same, inner func() string) string {
	switch w.IntN(9) {
	case 0:
		return `"not":` + same()
	case 1:
		return `"if":` + same() + w.one("", `,"then":`+same()) + w.one("", `,"else":`+same())
	case 2:
		return `"prefixItems":` + w.list(1, 2, inner) + w.one("", `,"items":false`, `,"items":`+inner())
	case 3:
		return `"contains":` + inner() + w.one("", `,"minContains":0`, `,"minContains":2`) + w.one("", `,"maxContains":1`)
	case 4:
		return `"patternProperties":{"^[xa]":` + inner() + "}" + w.one("", `,"additionalProperties":false`)
	case 5:
		return w.one(`"dependentRequired":{"a":["b"]}`, `"dependentSchemas":{"k":`+same()+"}")
	case 6:
		return `"propertyNames":` + inner()
	}
	return w.one(`"unevaluatedProperties":`, `"unevaluatedItems":`) + w.one("false", inner()) + "," +
		w.one(`"anyOf":`, `"allOf":`) + w.list(1, 3, same)
}

// RandomArguments returns arguments for any schema of [RandomSchema].
func RandomArguments(random *rand.Rand) []byte {
	return []byte(`{"v":` + randomValue(random, 3).String() + "}")
}

func randomValue(random *rand.Rand, depth int) *jsontree.Value {
	var v *jsontree.Value
	switch n := random.IntN(5); {
	case depth == 0 || n < 2:
		return fewValues[random.IntN(len(fewValues))]
	case n == 2:
		v = jsontree.NewArray()
		for range random.IntN(4) {
			v.Items = append(v.Items, randomValue(random, depth-1))
		}
	default:
		v = jsontree.NewObject()
		for range random.IntN(4) {
			v.Set(fewKeys[random.IntN(len(fewKeys))], randomValue(random, depth-1))
		}
		if random.IntN(2) == 0 {
			v.Set("k", jsontree.NewString([]string{"a", "b", "ab", "A"}[random.IntN(4)]))
		}
	}
	if random.IntN(12) == 0 {
		return jsontree.NewString(v.String())
	}
	return v
}
