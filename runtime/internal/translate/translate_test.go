package translate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// Each ? in a piece stands for a random subschema.
var pieces = []string{
	`"type":"string"`, `"type":["integer","string","null"]`, `"type":"object"`, `"type":"array"`, `"enum":["a",1,null]`, `"enum":[]`,
	`"const":1`, `"minimum":1`, `"minLength":2`, `"pattern":"(?i)A"`, `"pattern":"\\pL"`, `"required":["a"]`, `"minItems":1`,
	`"properties":{"a":?}`, `"additionalProperties":?`, `"patternProperties":{"\\pL":?}`, `"patternProperties":{"(?i)B":?}`,
	`"propertyNames":?`, `"items":?`, `"prefixItems":[?]`, `"contains":?,"maxContains":1`, `"not":?`, `"anyOf":[?,?]`,
	`"oneOf":[?,?]`, `"allOf":[?]`, `"allOf":[?,?]`, `"if":?,"then":?,"else":?`, `"unevaluatedProperties":false`,
	`"unevaluatedItems":false`, `"$ref":"#/$defs/leaf"`, `"properties":{"a":{"$ref":"#/$defs/tree"}}`,
}

var values = strings.Fields(`null true 0 1 2.5 "" "a" "ab" "12" [] [1] [0,1] ["a",1] ["ab","12"] {} {"a":1} {"a":"12"} {"b":0}
	{"a":null,"b":"a"} {"1":1} {"a":{"a":0}} {"a":[1]}`)

func randomSchema(random *rand.Rand, depth int, references bool) *jsontree.Value {
	if depth == 0 || random.IntN(12) == 0 {
		return jsontree.NewBool(random.IntN(4) > 0)
	}
	node := jsontree.NewObject()
	for range 1 + random.IntN(3) {
		piece := pieces[random.IntN(len(pieces))]
		if !references && strings.Contains(piece, "leaf") {
			continue
		}
		for _, m := range jsontree.MustParse("{" + strings.NewReplacer(":?", `:"?"`, "[?", `["?"`, ",?", `,"?"`).Replace(piece) + "}").Members {
			translate.Contains(m.Value, func(v *jsontree.Value) bool {
				isHole := v.Str() == "?"
				if isHole {
					*v = *randomSchema(random, depth-1, references)
				}
				return false
			})
			node.Set(m.Key, m.Value)
		}
	}
	return node
}

func compile(t *testing.T, root *jsontree.Value) *jsonschema.Schema {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(root.String()))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:schema", doc); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:schema")
	if err != nil {
		t.Fatalf("%s: %v", root, err)
	}
	return compiled
}

func without(names ...string) translate.Keywords {
	keeps := translate.Keywords{}
	for _, k := range schema.Vocabulary {
		keeps.With(k.Name)
	}
	for _, name := range names {
		delete(keeps, name)
	}
	return keeps
}

// Whatever a target drops, it takes every value that the original schema does, and says so if it takes more.
func TestTranslationOnlyLoosens(t *testing.T) {
	targets := map[string]*translate.Target{
		"in place": {Refuses: func(_, _ *jsontree.Value, keyword jsontree.Member) bool { return keyword.Key == "minimum" }},
		"in defs":  {Keeps: without("minLength", "const", "prefixItems"), References: translate.InDefs, MaxInlined: 100, LoneRefs: true},
		"inlined":  {Keeps: without("$ref", "minimum", "oneOf"), References: translate.Inlined, MaxInlined: 10},
		"plain shapes": {
			Keeps:      translate.Keywords{}.With("type", "properties", "required", "additionalProperties", "items", "anyOf", "enum", "$ref"),
			References: translate.InDefs, MaxInlined: 100, PlainShapes: true,
		},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 250 {
		root := jsontree.MustParse(fmt.Sprintf(`{"allOf":[%s],"$defs":{"leaf":%s,"tree":%s}}`,
			randomSchema(random, 3, true), randomSchema(random, 2, false), randomSchema(random, 2, true)))
		original := compile(t, root)
		for name, target := range targets {
			result := target.Translate(root.Clone()).Schema
			translated := compile(t, result)
			for _, text := range values {
				value, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
				before, after := original.Validate(value) == nil, translated.Validate(value) == nil
				if before && !after || !before && after && !strings.Contains(result.String(), `"description"`) && name != "plain shapes" {
					t.Fatalf("%s: %s fits the original: %v, and the translation: %v\n%s\n%s", name, text, before, after, root, result)
				}
			}
		}
	}
}

func TestAnUnlistedKeywordIsPutInWords(t *testing.T) {
	target := &translate.Target{Keeps: translate.Keywords{}.With("type")}
	got := target.Translate(jsontree.MustParse(`{"type":"integer","multipleOf":5,"x-note":1,"dependentRequired":{"a":["b"]}}`)).Schema
	want := `Must be a multiple of 5. Must also fit the JSON Schema {"dependentRequired":{"a":["b"]}}.`
	if got.Get("description").Str() != want || len(got.Members) != 2 {
		t.Errorf("got %s", got)
	}
}

// Each union leads to every definition. Looking at them all for each one would take the square of the work.
func TestSharedDefinitionsAreExaminedOnce(t *testing.T) {
	const n = 200
	defs := jsontree.NewObject()
	for i := range n {
		def := fmt.Sprintf(`{"properties":{"a":{"oneOf":[{"type":"string"},{"$ref":"#/$defs/d%d"}]}}}`, (i+1)%n)
		defs.Set(fmt.Sprint("d", i), jsontree.MustParse(def))
	}
	examined := 0
	target := &translate.Target{Lenient: func(*jsontree.Value) bool {
		examined++
		return false
	}}
	got := target.Translate(jsontree.NewObject().Set("$defs", defs)).Schema
	if examined > 10*n || strings.Count(got.String(), "oneOf") != n {
		t.Errorf("%d looks at %d definitions gave %.200s", examined, n, got)
	}
}
