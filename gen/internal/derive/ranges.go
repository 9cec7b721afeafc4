package derive

import (
	"cmp"
	"math"
	"strconv"
	"time"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// rangeOf returns the limits of an Int or a Float.
func rangeOf(t *model.Type) (least, greatest *jsontree.Value) {
	most := strconv.FormatUint(math.MaxUint64>>(64-t.Bits), 10)
	switch {
	case t.Kind == model.Float && t.Bits == 32:
		most = strconv.FormatFloat(math.MaxFloat32, 'g', -1, 32)
	case t.Kind == model.Float:
		most = strconv.FormatFloat(math.MaxFloat64, 'g', -1, 64)
	case t.Unsigned:
		return jsontree.NewInt(0), jsontree.NewNumber(most)
	default:
		n := int64(math.MaxInt64) >> (64 - t.Bits)
		return jsontree.NewNumber(strconv.FormatInt(-n-1, 10)), jsontree.NewNumber(strconv.FormatInt(n, 10))
	}
	return jsontree.NewNumber("-" + most), jsontree.NewNumber(most)
}

// withinRange returns the rule of node, with the limits of its Go type that it leaves unsaid.
func withinRange(rules *schema.Compiler, node *jsontree.Value, t *model.Type) *schema.Rule {
	if t.Kind != model.Int && t.Kind != model.Float {
		return rules.Rule(node)
	}
	least, greatest := rangeOf(t)
	node = node.Clone()
	// Both are numbers on a number's schema, so neither can fail.
	_ = schema.Narrow(node, schema.Lookup("minimum"), least)
	_ = schema.Narrow(node, schema.Lookup("maximum"), greatest)
	return schema.Compile(node)
}

// outOfRange names a part of v that its Go type cannot hold, or is "". Such a
// default would otherwise fail each call that leaves it out.
func outOfRange(v *jsontree.Value, t *model.Type) (why string) {
	if t == nil {
		return ""
	}
	t = t.Shape()
	switch {
	case v.Is(jsontree.Number) && (t.Kind == model.Int || t.Kind == model.Float):
		least, greatest := rangeOf(t)
		if v.Decimal().Cmp(least.Decimal()) < 0 || v.Decimal().Cmp(greatest.Decimal()) > 0 {
			return v.Text + " is outside the range from " + least.Text + " to " + greatest.Text
		}
	case v.Is(jsontree.String) && t.Kind == model.Duration:
		if _, err := time.ParseDuration(v.Text); err != nil {
			return v.Text + " is longer than a time.Duration can be"
		}
	case v.Is(jsontree.String) && t.Kind == model.Quoted:
		inner, _ := jsontree.Parse(v.Text) // the schema has refused any other text
		return outOfRange(inner, t.Elem)
	}
	for _, variant := range t.Variants {
		if variant.Tag == v.Get(t.Discriminator).Str() {
			return outOfRange(v, variant.Type)
		}
	}
	for _, m := range v.Entries() {
		why = cmp.Or(why, outOfRange(m.Value, typeAt(t, m.Key)))
	}
	for _, item := range v.Elements() {
		why = cmp.Or(why, outOfRange(item, t.Elem))
	}
	return why
}

// typeAt returns the type of the value under a key of the struct or map t, or nil.
func typeAt(t *model.Type, key string) *model.Type {
	if f := t.Property(key); f != nil {
		return f.Type
	}
	if open := t.OpenField(); open != nil {
		return open.Type.Elem
	}
	return t.Elem
}
