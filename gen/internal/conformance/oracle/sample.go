package oracle

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// stock has values on the edges of Go's types, and one for each format.
var stock = jsontree.MustParse(`[
	null, true, false, [], [1], [null, "a"], {}, {"a": true}, {"b": [1.50], "a": {}},
	0, -0, -0.0, 1, -1, 2, 5, 5.0, 5.5, 0.1, 0.30, 1e2, 1E+1, 3000e-2, 30, 30.0, 30.25, 31, 60, 90, 100, 101, 127, 128, -128, -129, 255, 256,
	32767, 32768, 65535, 65536, 2147483647, 2147483648, -2147483649, 4294967295, 4294967296, 16777217, 9007199254740993,
	9223372036854775807, 9223372036854775808, -9223372036854775808, -9223372036854775809, 18446744073709551615, 18446744073709551616,
	123456789012345678901234567890, 1e21, 1e-7, 3.4028235e38, 3.5e38, 1.7976931348623157e308, 1e309, 5e-324, 1e-400, 0.1234567890123456789, 30.000000000000000001,
	"", "a", "b", "abc", "ABC", "Abc", "abcd", "abcdefghijklmnopqrstuvwxyz", "é", "héé", "😀😀😀", "a\nb", "a\"\\/\u0000", "<&>", "no!", "red", "Green", "k",
	"0", "-0", "1", "-1", "2", "5", "30", "05", "+5", " 5", "5.0", "1.5", "1e2", "300", "18446744073709551615", "1e999", "true", "false", "True", "null", "NaN",
	"[]", "[1", "{}", "\"abc\"", "\"red\"", "\"\\u00e9\"", "aGk=", "aGk", "AAEC/w==", "90s", "1h30m", "-1.5ms", "3000000h", "1d",
	"2026-03-01T08:00:00Z", "2024-02-29T23:59:59.123456789+05:30", "2026-02-30T08:00:00Z", "2026-03-01", "2026-13-01", "09:30:00Z", "P1DT2H",
	"a@example.com", "example.com", "192.0.2.1", "192.0.2.256", "2001:db8::1", "https://u:p@example.com/a%20b?q=1#f", "/a", "123e4567-e89b-12d3-a456-426614174000"
]`).Items

// A sampler builds values that mostly fit a schema.
type sampler struct {
	*rand.Rand
	*document
	pool    []*jsontree.Value // the stock, and what the schema's own keywords suggest
	keys    []string
	fitting map[string][]*jsontree.Value // the pool's values that fit, by JSON pointer
}

func newSampler(random *rand.Rand, d *document) *sampler {
	r := &sampler{random, d, slices.Clone(stock), []string{"", "z", "1", "red"}, map[string][]*jsontree.Value{}}
	add := func(values ...*jsontree.Value) {
		for _, v := range values {
			if v != nil && !slices.ContainsFunc(r.pool, func(old *jsontree.Value) bool { return old.Kind == v.Kind && old.Text == v.Text }) {
				r.pool = append(r.pool, v)
			}
		}
	}
	schema.Walk(d.root, func(_ string, node *jsontree.Value) {
		add(node.Get("const"))
		add(node.Get("enum").Elements()...)
		for _, name := range []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"} {
			if bound := node.Get(name); bound != nil {
				f, _ := strconv.ParseFloat(bound.Text, 64)
				add(bound, jsontree.NewInt(int(f)-1), jsontree.NewInt(int(f)), jsontree.NewInt(int(f)+1))
			}
		}
		for _, p := range node.Get("properties").Entries() {
			r.keys = append(r.keys, p.Key)
		}
	})
	return r
}

func pick[T any](r *sampler, choices []T) T { return choices[r.IntN(len(choices))] }

// sample returns a value for the schema at pointer. The deeper it is, the less it adds of what is optional.
func (r *sampler) sample(pointer string, depth int) *jsontree.Value {
	node := r.root.At(pointer)
	count := func(least, most string) int {
		low, _ := strconv.Atoi(node.Get(least).String())
		n := low + r.IntN(max(4-depth, 1))
		if high, err := strconv.Atoi(node.Get(most).String()); err == nil {
			return min(n, high)
		}
		return n
	}
	switch branches := node.Get("anyOf").Elements(); {
	case node.Get("$ref") != nil:
		return r.sample(node.Get("$ref").Text[1:], depth)
	case branches != nil:
		return r.sample(pointer+"/anyOf/"+strconv.Itoa(r.IntN(len(branches))), depth)
	case schema.TypesOf(node) == schema.Array:
		v := jsontree.NewArray()
		for range count("minItems", "maxItems") {
			v.Items = append(v.Items, r.sample(pointer+"/items", depth+1))
		}
		return v
	case schema.TypesOf(node) != schema.Object:
		return r.leaf(pointer)
	}
	v := jsontree.NewObject()
	for _, p := range node.Get("properties").Entries() {
		if schema.IsRequired(node, p.Key) || r.IntN(6) > depth {
			v.Set(p.Key, r.sample(pointer+"/properties"+jsontree.Step(p.Key), depth+1))
		}
	}
	if node.Get("additionalProperties").Is(jsontree.Object) {
		for range count("minProperties", "maxProperties") {
			key := pick(r, stock).Str()
			for node.Get("propertyNames") != nil && r.validate(pointer+"/propertyNames", jsontree.NewString(key)) != nil {
				key = r.leaf(pointer + "/propertyNames").Str()
			}
			v.Set(key, r.sample(pointer+"/additionalProperties", depth+1))
		}
	}
	return v
}

func (r *sampler) leaf(pointer string) *jsontree.Value {
	if r.fitting[pointer] == nil {
		r.fitting[pointer] = slices.DeleteFunc(slices.Clone(r.pool), func(v *jsontree.Value) bool { return r.validate(pointer, v) != nil })
	}
	if len(r.fitting[pointer]) == 0 {
		return pick(r, r.pool).Clone()
	}
	v := pick(r, r.fitting[pointer])
	for range 2 { // few should be past every Go type's range
		if v.Kind == jsontree.Number && (len(v.Text) > 18 || strings.Contains(v.Text, "e")) {
			v = pick(r, r.fitting[pointer])
		}
	}
	return v.Clone()
}
