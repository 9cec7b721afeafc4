package translate

import (
	"math"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// removeNull takes null out of node's types and unions, and leaves it with one type at most.
// OpenAPI 3.0 has no null type: a schema refuses null unless [setNullable] gives it a flag.
func removeNull(node *jsontree.Value) {
	isNull := func(branch *jsontree.Value) bool { return schema.TypesOf(branch) == schema.Null }
	for _, name := range []string{"anyOf", "oneOf"} {
		union := node.Get(name)
		if union == nil {
			continue
		}
		if !Each(isNull)(union) {
			union.Items = slices.DeleteFunc(union.Items, isNull)
		}
		if len(union.Items) == 1 {
			schema.AddToAllOf(node, node.Delete(name).Items[0])
		}
	}
	mergeAllOf(node)
	dropNotNull(node)

	types := schema.TypesOf(node)
	switch types {
	case schema.Any, 0:
		node.Delete("type")
	case schema.Null:
		node.Delete("type")
		node.Set("enum", jsontree.NewArray(jsontree.NewNull()))
	default:
		node.Set("type", (types &^ schema.Null).Value())
		splitTypes(node)
	}
}

// setNullable says whether null fits a translated node. The flag overrules
// neither an enum nor a combinator, so those must take null too.
func setNullable(node *jsontree.Value, nullable bool) {
	if !nullable {
		if node.Get("default").Is(jsontree.Null) {
			node.Delete("default")
		}
		for _, part := range node.Get("allOf").Elements() {
			part.Delete("nullable")
		}
		return
	}
	node.Set("nullable", jsontree.NewBool(true))
	addNullToEnum(node)
	branches := schema.Branches(node)
	isNullable := func(branch *jsontree.Value) bool { return branch.Get("nullable") != nil }
	if len(branches) > 0 && !slices.ContainsFunc(branches, isNullable) {
		setNullable(branches[0], true)
	}
	for _, part := range node.Get("allOf").Elements() {
		setNullable(part, true)
	}
}

// writeOpenAPIKeywords rewrites the keywords that OpenAPI 3.0 has in another form.
func writeOpenAPIKeywords(node *jsontree.Value, dropped *dropped) {
	for _, m := range node.Members {
		if k := schema.Lookup(m.Key); k != nil && k.Takes == schema.TakesCount {
			node.Set(m.Key, jsontree.NewNumber(m.Value.Canonical())) // 1.0 is refused
		}
	}
	if len(node.Get("required").Elements()) == 0 {
		node.Delete("required")
	}
	examples := node.Delete("examples")
	if len(examples.Elements()) > 0 {
		node.Set("example", examples.Items[0])
	}
	if len(examples.Elements()) > 1 { // they may be the known values of an open enum
		dropped.add("examples", examples)
	}
	if node.Get("not").Get("pattern") != nil { // a model reads words better than a negated pattern
		dropped.add("not", node.Get("not"))
	}
	writeExclusiveBound(node, "exclusiveMinimum", "minimum")
	writeExclusiveBound(node, "exclusiveMaximum", "maximum")
	if format := impliedFormat(node); format != "" && node.Get("format") == nil {
		node.Set("format", jsontree.NewString(format))
	}
	node.Delete("contentEncoding")
}

// writeExclusiveBound writes an exclusive bound as a flag on the inclusive one, unless that one is tighter.
func writeExclusiveBound(node *jsontree.Value, exclusive, inclusive string) {
	if !node.Get(exclusive).Is(jsontree.Number) {
		return
	}
	bound := node.Delete(exclusive)
	if schema.Lookup(inclusive).Implies(bound, node.Get(inclusive)) {
		node.Set(inclusive, bound).Set(exclusive, jsontree.NewBool(true))
	}
}

// impliedFormat returns the format for node's values. Client generators take a number with no format for 32 bits.
func impliedFormat(node *jsontree.Value) string {
	types := schema.TypesOf(node)
	switch {
	case node.Get("contentEncoding").Str() == "base64":
		return "byte"
	case types == schema.Number:
		return "double"
	case types == schema.Integer && isUint64(node):
		return "uint64"
	case types == schema.Integer:
		return "int64"
	}
	return ""
}

var maxInt64 = jsontext.ParseDecimal(strconv.FormatInt(math.MaxInt64, 10))

// isUint64 reports whether an integer may be past an int64 and is never negative.
// A plain uint64 has the minimum 0 and no maximum.
func isUint64(node *jsontree.Value) bool {
	minimum, maximum := node.Get("minimum"), node.Get("maximum")
	if minimum.Is(jsontree.Number) && minimum.Decimal().Sign() < 0 {
		return false
	}
	if maximum.Is(jsontree.Number) {
		return maximum.Decimal().Cmp(maxInt64) > 0
	}
	return minimum.Is(jsontree.Number) && minimum.Decimal().Sign() == 0 && !node.Get("exclusiveMinimum").IsTrue()
}
