package provider

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// randomValue has the keys of the schema below, at any depth and with values of any type.
func randomValue(random *rand.Rand, depth int) string {
	kind := random.IntN(8)
	if depth == 0 || kind < 3 {
		return []string{`null`, ` null `, `1`, `"null"`}[random.IntN(4)]
	}
	var entries []string
	if kind == 3 {
		for range random.IntN(3) {
			entries = append(entries, randomValue(random, depth-1))
		}
		return "[" + strings.Join(entries, ",") + "]"
	}
	for _, key := range []string{`"n"`, `"r"`, `"\u0073elf"`, `"list"`, `"either"`, `"other"`} {
		if random.IntN(2) == 0 {
			entries = append(entries, key+" : "+randomValue(random, depth-1))
		}
	}
	return "{ " + strings.Join(entries, " , ") + "}"
}

func TestAPlanDropsTheNullsThatAWalkDoes(t *testing.T) {
	const input = `{"type":"object","required":["r"],"properties":{
		"n":{"type":"integer"},"r":{"type":["integer","null"]},"self":{"$ref":"#"},
		"list":{"type":"array","items":{"$ref":"#/$defs/leaf"}},
		"either":{"anyOf":[{"$ref":"#/$defs/leaf"},{"type":"object","properties":{"r":{"type":"string"}}}]}},
		"$defs":{"leaf":{"type":"object","properties":{"n":{"type":"integer"},"self":{"$ref":"#"}}}}}`
	c, err := source{provider: OpenAI, name: "f", input: input}.convert()
	if err != nil || c.refusal != "" || c.strict.restorer.nulls == nil {
		t.Fatalf("got %+v, %v", c, err)
	}
	r := c.strict.restorer
	random := rand.New(rand.NewPCG(1, 2))
	changed := 0
	for range 2000 {
		args := randomValue(random, 4)
		got, err := jsontree.Parse(string(r.dropNulls([]byte(args))))
		want := jsontree.MustParse(string(r.restoreParsed([]byte(args), r.Schema)))
		if err != nil || !got.Equal(want) {
			t.Fatalf("%s gave %v, %v, want %v", args, got, err, want)
		}
		if !got.Equal(jsontree.MustParse(args)) {
			changed++
		}
		cut := args[:random.IntN(len(args))]
		if got := r.dropNulls([]byte(cut)); strings.HasPrefix(cut, "{") && string(got) != cut {
			t.Fatalf("%s became %s", cut, got)
		}
	}
	if changed < 200 {
		t.Errorf("only %d values had a null to drop", changed)
	}
}

func TestDroppingANullMendsNothing(t *testing.T) {
	c, err := source{provider: OpenAI, name: "f", input: `{"properties":{"a":{"type":"string"},"b":{"type":"string"}}}`}.convert()
	if err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		`{"a":"\ud800","b":null}`:       `{"a":"\ud800"}`,
		`{"b":null,"\ud800":1.10e400}`:  `{"\ud800":1.10e400}`,
		`{"a":"x","a":"y","b":null}`:    `{"a":"x","a":"y","b":null}`,
		`{"c":"x","c":"y","b":null}`:    `{"c":"x","c":"y"}`,
		`{"a":null,"\u0061":"x"}`:       `{"a":null,"\u0061":"x"}`,
		`{"a":null,"b":nul} {"a":null}`: `{"a":null,"b":nul} {"a":null}`,
	} {
		if got := c.strict.restorer.restore([]byte(args)); string(got) != want {
			t.Errorf("%s gave %s, want %s", args, got, want)
		}
	}
}
