package paging_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
)

// A randomType is a schema and a way to make values of it, of about size bytes.
type randomType struct {
	schema string
	value  func(size int) string
}

type typeMaker struct {
	*rand.Rand
	defs []string
}

func (m *typeMaker) text(size int) string {
	pieces := []string{"a", "word ", "\n", `"`, `\`, "é", "数据", "😀", "/", "~", "\x01", "1234", "<"}
	pieces = pieces[:1+m.IntN(len(pieces))]
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(pieces[m.IntN(len(pieces))])
	}
	return text.String()
}

// split divides size into at least fewest parts: a few uneven ones, or many small ones.
func (m *typeMaker) split(size, fewest int) []int {
	n := m.IntN(4)
	if m.IntN(2) == 0 {
		n = size / (10 + m.IntN(100))
	}
	parts := make([]int, max(n, fewest))
	for i := range parts {
		parts[i] = m.IntN(1 + 2*size/len(parts))
	}
	return parts
}

func (m *typeMaker) scalar() randomType {
	fixed := func(schema string, values ...string) randomType {
		return randomType{schema, func(int) string { return values[m.IntN(len(values))] }}
	}
	repeated := func(schema, start, middle, end string) randomType {
		return randomType{schema, func(size int) string { return start + strings.Repeat(middle, size/len(middle)+1) + end }}
	}
	anyText := randomType{`{"type":"string"}`, func(size int) string { return jsontext.Quote(m.text(size)) }}
	longEnum := `"` + strings.Repeat("long ", 500) + `"`
	types := []randomType{
		anyText, anyText, anyText,
		fixed(`{"type":"integer"}`, "0", "-7", "9223372036854775807", "123456789012345678901234567890"),
		fixed(`{"type":["number","null"]}`, "null", "0.1000000000000000055511151231257827", "1e+21"),
		fixed(`{"type":"boolean"}`, "true", "false"),
		fixed(`{"enum":["red","green",`+longEnum+`]}`, `"red"`, longEnum),
		fixed(`{"type":"string","format":"date-time"}`, `"2024-05-06T07:08:09Z"`),
		repeated(`{"type":"string","pattern":"^<(ab)+>$"}`, `"<`, "ab", `>"`),
		repeated(`{"type":"string","format":"uri"}`, `"https://example.com/`, "%41b", `"`),
		repeated(`{"type":"string","contentEncoding":"base64"}`, `"`, "QUJD", `QQ=="`),
		repeated(`{"type":"string","minLength":1500}`, `"`+strings.Repeat("x ", 750), "y", `"`),
		{`{"type":"integer","minimum":1}`, func(size int) string { return strings.Repeat("17", min(size, 4000)/2+1) }},
	}
	return types[m.IntN(len(types))]
}

func (m *typeMaker) list(depth int) randomType {
	item, fewest := m.anyType(depth-1), []int{0, 0, 1, 5}[m.IntN(4)]
	rules := ""
	if fewest > 0 {
		rules = fmt.Sprintf(`,"minItems":%d`, fewest)
	}
	return randomType{`{"type":"array","items":` + item.schema + rules + `}`, func(size int) string {
		var items []string
		for _, part := range m.split(size, fewest) {
			items = append(items, item.value(part))
		}
		return "[" + strings.Join(items, ",") + "]"
	}}
}

// set returns a list whose items differ only at their ends, so that a cut makes them equal.
func (m *typeMaker) set() randomType {
	return randomType{`{"type":"array","items":{"type":"string"},"uniqueItems":true,"maxItems":9}`, func(size int) string {
		start := m.text(size / 3)
		return "[" + jsontext.Quote(start+"1") + "," + jsontext.Quote(start+"2") + "," + jsontext.Quote(start+"3") + "]"
	}}
}

func (m *typeMaker) tuple(depth int) randomType {
	a, b := m.anyType(depth-1), m.anyType(depth-1)
	schema := `{"type":"array","prefixItems":[` + a.schema + "," + b.schema + `],"items":false,"minItems":2}`
	return randomType{schema, func(size int) string { return "[" + a.value(size/2) + "," + b.value(size/2) + "]" }}
}

// object returns a struct. tag, unless it is "", is the value of its property "kind".
func (m *typeMaker) object(depth int, tag string) randomType {
	names := []string{"z", "a/b", "", "m~0", "naïve", "_shortened", "0"}
	m.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	names = names[:1+m.IntN(4)]
	var fields []randomType
	for range names {
		fields = append(fields, m.anyType(depth-1))
	}
	if tag != "" {
		names = append(names, "kind")
		fields = append(fields, randomType{`{"const":"` + tag + `"}`, func(int) string { return `"` + tag + `"` }})
	}
	members := func(value func(randomType) string) string {
		var all []string
		for i, name := range names {
			all = append(all, jsontext.Quote(name)+":"+value(fields[i]))
		}
		return "{" + strings.Join(all, ",") + "}"
	}
	schema := fmt.Sprintf(`{"type":"object","properties":%s,"required":%s,"additionalProperties":false}`,
		members(func(t randomType) string { return t.schema }), must(json.Marshal(names)))
	return randomType{schema, func(size int) string {
		return members(func(t randomType) string { return t.value(m.IntN(1 + 2*size/len(names))) })
	}}
}

func (m *typeMaker) dictionary(depth int) randomType {
	element := m.anyType(depth - 1)
	rules := []string{"", `,"minProperties":1`, `,"propertyNames":{"pattern":"^[0-9]"}`}[m.IntN(3)]
	return randomType{`{"type":"object","additionalProperties":` + element.schema + rules + `}`, func(size int) string {
		var members []string
		for i, part := range m.split(size, 1) {
			key := fmt.Sprint(9999-i, "-")
			if m.IntN(4) == 0 {
				key += m.text(part)
			}
			members = append(members, jsontext.Quote(key)+":"+element.value(part))
		}
		return "{" + strings.Join(members, ",") + "}"
	}}
}

func (m *typeMaker) union(keyword string, a, b randomType) randomType {
	return randomType{`{"` + keyword + `":[` + a.schema + "," + b.schema + `]}`, func(size int) string {
		return []randomType{a, b}[m.IntN(2)].value(size)
	}}
}

// chain returns a type that holds itself, to which self refers.
func (m *typeMaker) chain(self string) randomType {
	schema := `{"type":"object","properties":{"text":{"type":"string"},"next":{"$ref":"` + self + `"}},` +
		`"required":["text"],"additionalProperties":false}`
	return randomType{schema, func(size int) string {
		links := 1 + min(size/40, 60)
		link := `{"text":` + jsontext.Quote(m.text(size/links))
		return strings.Repeat(link+`,"next":`, links-1) + link + strings.Repeat("}", links)
	}}
}

func (m *typeMaker) define(build func(self string) randomType) randomType {
	i := len(m.defs)
	m.defs = append(m.defs, "")
	ref := fmt.Sprint("#/$defs/d", i)
	t := build(ref)
	m.defs[i] = fmt.Sprintf(`"d%d":%s`, i, t.schema)
	return randomType{`{"$ref":"` + ref + `"}`, t.value}
}

func (m *typeMaker) anyType(depth int) randomType {
	if depth <= 0 {
		return m.scalar()
	}
	switch m.IntN(16) {
	case 0, 1, 2:
		return m.list(depth)
	case 3, 4, 5:
		return m.object(depth, "")
	case 6, 7:
		return m.dictionary(depth)
	case 8:
		return m.union("oneOf", m.object(depth, "left"), m.object(depth, "right"))
	case 9:
		return m.union("anyOf", m.anyType(depth-1), m.anyType(depth-1))
	case 10:
		return m.define(func(string) randomType { return m.anyType(depth - 1) })
	case 11:
		return m.define(m.chain)
	case 12:
		return m.set()
	case 13:
		return m.tuple(depth)
	}
	return m.scalar()
}

func (m *typeMaker) rootType() randomType {
	t := m.anyType(1 + m.IntN(3))
	switch n := m.IntN(15); {
	case n == 0:
		return m.chain("#")
	case n == 1:
		t.schema = "" // the tool has no output schema
	case m.defs != nil:
		t.schema = `{"$defs":{` + strings.Join(m.defs, ",") + "}," + t.schema[1:]
	}
	return t
}

func TestRandomResults(t *testing.T) {
	const cases = 400
	var shortened, keptShape int
	for seed := range uint64(cases) {
		m := &typeMaker{Rand: rand.New(rand.NewPCG(seed, 1))}
		typ, budget := m.rootType(), 300+m.IntN(2)*m.IntN(1200)
		inner := registryOf([]runtime.Tool{constant("tool", typ.schema, json.RawMessage(typ.value(8*budget)))})
		reg := must(paging.Registry(inner, &paging.Options{Budget: budget}))
		whole := must(inner.Call(t.Context(), "tool", nil)).JSON

		sent, rebuilt := readAll(t, reg, "tool", budget)
		if !bytes.Equal(rebuilt, whole) {
			t.Fatalf("seed %d: the result was\n%s\nand reading it gives\n%s", seed, whole, rebuilt)
		}
		if _, n := splitNote(sent); n.Handle != "" {
			shortened++
			if n.Partial == nil {
				keptShape++
			}
		}
		if typ.schema == "" {
			continue
		}
		shown := must(reg.Definition(t.Context(), "tool")).OutputSchema
		validate := validator(shown)
		for _, value := range [][]byte{sent, whole} {
			if err := validate(value); err != nil {
				t.Fatalf("seed %d: %v\nschema %s\nvalue %s", seed, err, shown, value)
			}
		}
		// What has no note is judged as before.
		validateOwn := validator([]byte(typ.schema))
		for range 5 {
			other := []byte(m.anyType(2).value(30))
			if (validate(other) == nil) != (validateOwn(other) == nil) && !bytes.Contains(other, []byte("_shortened")) {
				t.Fatalf("seed %d: %s is judged differently by\n%s\nand\n%s", seed, other, typ.schema, shown)
			}
		}
	}
	t.Logf("%d of %d results were shortened, and %d of those kept their shape", shortened, cases, keptShape)
	if shortened < cases/2 || keptShape < shortened/4 || keptShape == shortened {
		t.Error("the cases do not cover both ways to shorten a result")
	}
}
