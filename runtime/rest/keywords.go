package rest

import (
	"math"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/wording"
)

// keywords translates the keywords of the one table.
func (t *translator) keywords(d *draft, node *jsontree.Value) {
	for _, k := range schema.Keywords {
		operand := node.Get(k.Name)
		switch {
		case operand == nil, k.Name == "not": // which holds a schema, and is among the combinators
		case k.On != schema.Any && hasSeveralTypes(node): // each type's alternative has its own
		case k.Name == "enum" && len(operand.Items) == 0:
			d.also(nothing())
		case k.Name == "const":
			d.Set("enum", jsontree.NewArray(operand))
		case k.Name == "examples":
			if len(operand.Items) > 0 {
				d.Set("example", operand.Items[0])
			}
			if len(operand.Items) > 1 { // they may be an open enum's known values
				d.notes = append(d.notes, wording.Keyword(k, operand))
			}
		case k.Name == "default" && operand.Is(jsontree.Null) && d.Get("nullable") == nil:
		case strings.HasPrefix(k.Name, "exclusive") && operand.Is(jsontree.Number):
			d.exclude(k, operand)
		case k.Name == "contentEncoding" && operand.Text == "base64" && d.Get("format") == nil:
			d.Set("format", jsontree.NewString("byte"))
		case k.Name == "contentEncoding", k.Name == "pattern" && wording.NeedsRE2(operand.Text):
			t.word(d, wording.Keyword(k, operand))
		case k.Takes == schema.TakesCount:
			d.Set(k.Name, jsontree.NewNumber(operand.Canonical()))
		default:
			d.Set(k.Name, operand)
		}
	}
}

// exclude states an exclusive bound as 3.0 does, with a flag on the plain one,
// unless a plain one is there and tighter.
func (d *draft) exclude(k *schema.Keyword, bound *jsontree.Value) {
	plain := schema.Lookup(strings.ToLower(strings.TrimPrefix(k.Name, "exclusive")))
	if plain.Implies(bound, d.Get(plain.Name)) {
		d.Set(plain.Name, bound).Set(k.Name, jsontree.NewBool(true))
	}
}

// Rules that 3.0 has no way to state, and the table no words for.
var unspoken = []string{
	"prefixItems", "additionalItems", "contains", "minContains", "maxContains", "unevaluatedItems",
	"patternProperties", "unevaluatedProperties", "dependentRequired", "dependentSchemas", "dependencies",
	"if", "then", "else", "$dynamicRef", "$recursiveRef",
}

// leftovers words the rules that nothing else has translated.
func (t *translator) leftovers(d *draft, node *jsontree.Value) {
	for _, sentence := range wording.Keys(node.Get("propertyNames")) {
		t.word(d, sentence)
	}
	rest := jsontree.NewObject()
	keep := func(key string) {
		if rule := node.Get(key); rule != nil {
			rest.Set(key, rule)
		}
	}
	for _, key := range unspoken {
		keep(key)
	}
	if isTuple(node) {
		keep("items")
	}
	if node.Get("patternProperties") != nil {
		keep("additionalProperties")
	}
	if len(rest.Members) > 0 {
		t.word(d, wording.AlsoFit(rest))
	}
	if mediaType := node.Get("contentMediaType"); mediaType != nil {
		d.notes = append(d.notes, "Its media type is "+mediaType.Text+".")
	}
}

var maxInt64 = jsontext.ParseDecimal(strconv.FormatInt(math.MaxInt64, 10))

// isUint64 reports whether an integer may be past an int64 and is never negative.
// A plain uint64 has the minimum 0 and no maximum.
func (d *draft) isUint64() bool {
	least, most := d.Get("minimum"), d.Get("maximum")
	if least.Is(jsontree.Number) && least.Decimal().Sign() < 0 {
		return false
	}
	if most.Is(jsontree.Number) {
		return most.Decimal().Cmp(maxInt64) > 0
	}
	return least.Is(jsontree.Number) && least.Decimal().Sign() == 0 && !d.Get("exclusiveMinimum").IsTrue()
}

// finish returns the schema, with the notes in its description.
func (d *draft) finish() *jsontree.Value {
	// Client generators take a number without a format for 32 bits.
	switch types := d.Get("type").Str(); {
	case d.Get("format") != nil:
	case types == "number":
		d.Set("format", jsontree.NewString("double"))
	case types == "integer" && d.isUint64():
		d.Set("format", jsontree.NewString("uint64"))
	case types == "integer":
		d.Set("format", jsontree.NewString("int64"))
	}
	if len(d.notes) > 0 {
		d.Set("description", jsontree.NewString(strings.TrimSpace(d.Get("description").Str()+"\n\n"+strings.Join(d.notes, " "))))
	}
	return d.Value
}

// lastStep returns the name that a reference ends in.
func lastStep(ref string) string {
	if ref == "#" {
		return "top-level value"
	}
	return ref[strings.LastIndexByte(ref, '/')+1:]
}
