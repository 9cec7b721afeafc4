package compat

import (
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// An alternative is a flattened shape in which a branch of each anyOf and oneOf has been picked.
type alternative struct {
	shape
	types schema.Types
	// rule checks only the keywords on the value itself, such as bounds, and so may admit more than the shape does.
	rule *schema.Rule
	// listed has every possible value, if there is an enum or a const.
	listed []*jsontree.Value
	// tagKey and tag are the fixed property of a union's variant.
	tagKey, tag string
}

// newAlternative looks for a tag only if isBranch says that s is one of several.
func newAlternative(s shape, isBranch bool) *alternative {
	a := &alternative{shape: s, types: schema.Any}
	for _, part := range s.parts {
		a.types &= schema.TypesOf(part)
	}
	if a.keyGroups() != nil {
		a.types &= schema.Object // as the standard has it, any other value meets each "required" of the group
	}
	a.rule = a.ruleWith(a.types, jsontree.NewObject())
	values := s.first("enum")
	if value := s.first("const"); value != nil {
		values = jsontree.NewArray(value)
	}
	if values != nil {
		a.types = 0
		for _, v := range values.Items {
			if a.rule.Admits(v) {
				a.listed = append(a.listed, v)
				a.types |= schema.TypeOf(v)
			}
		}
	}
	if isBranch && a.types == schema.Object {
		for _, key := range s.required().list {
			values := newAlternative(s.property(key).flattened(), false).listed
			if len(values) == 1 && values[0].Str() != "" {
				a.tagKey, a.tag = key, values[0].Text
				break
			}
		}
	}
	return a
}

// ruleWith compiles the keywords on the value itself, those of a and of extra, for the types.
func (a *alternative) ruleWith(types schema.Types, extra *jsontree.Value) *schema.Rule {
	all := jsontree.NewArray()
	for _, part := range a.with(extra).parts {
		for _, m := range part.Members {
			if k := schema.Lookup(m.Key); k != nil && k.Constrains() && k.Check(m.Value) == nil {
				all.Items = append(all.Items, jsontree.NewObject().Set(m.Key, m.Value))
			}
		}
	}
	rule := schema.Compile(jsontree.NewObject().Set("allOf", all))
	rule.Types = types
	return rule
}

// only narrows a to one of its values.
func (a *alternative) only(v *jsontree.Value) *alternative {
	one := *a
	one.types, one.listed = schema.TypeOf(v), []*jsontree.Value{v}
	return &one
}

// A range of up to this many integers is compared value by value.
const fewIntegers = 256

// values returns all of a's values of the types, if they can be listed.
func (a *alternative) values(types schema.Types) (values []*jsontree.Value, ok bool) {
	const maxExact = 1 << 53 // within this, Max-Min cannot overflow
	values = slices.Clone(a.listed)
	types &= a.types
	if values == nil {
		values = []*jsontree.Value{jsontree.NewNull(), jsontree.NewBool(false), jsontree.NewBool(true)}
		listable := schema.Null | schema.Boolean
		r := a.rule.Ints
		if -maxExact < r.Min && r.Min <= r.Max && r.Max < maxExact && r.Max-r.Min < fewIntegers {
			listable |= schema.Integer
			for n := r.Min; n <= r.Max; n++ {
				values = append(values, jsontree.NewNumber(strconv.FormatInt(n, 10)))
			}
		}
		if types&^listable != 0 {
			return nil, false
		}
	}
	return slices.DeleteFunc(values, func(v *jsontree.Value) bool { return schema.TypeOf(v)&types == 0 || !a.rule.Admits(v) }), true
}

// opposites gives the bound that takes just the numbers that another refuses.
var opposites = map[string]string{
	"minimum": "exclusiveMaximum", "exclusiveMaximum": "minimum", "maximum": "exclusiveMinimum", "exclusiveMinimum": "maximum",
}

// meets reports whether each of a's values of the types is sure to meet k with
// the operand. If not, refused has those that do not, where they can be listed.
func (a *alternative) meets(types schema.Types, k *schema.Keyword, operand *jsontree.Value) (ok bool, refused []*jsontree.Value) {
	types &= a.types & k.On
	if types == 0 {
		return true, nil
	}
	for _, own := range a.with(a.impliedKeywords(types)).all(k.Name) {
		if k.Check(own) == nil && k.Implies(own, operand) {
			return true, nil
		}
	}
	rule := schema.Compile(jsontree.NewObject().Set(k.Name, operand))
	values, listable := a.values(types)
	if listable && !rule.Base64 { // Admits does not check base64
		refused = slices.DeleteFunc(values, rule.Admits)
		return len(refused) == 0, refused
	}
	opposite := opposites[k.Name]
	return opposite != "" && a.ruleWith(types, jsontree.NewObject().Set(opposite, operand)).Conflict() != "", nil
}

// impliedKeywords returns the keywords that follow from a's structure.
func (a *alternative) impliedKeywords(types schema.Types) *jsontree.Value {
	facts := jsontree.NewObject().Set("minLength", jsontree.NewInt(0)).Set("minItems", jsontree.NewInt(0))
	facts.Set("minProperties", jsontree.NewInt(len(a.required().list)))
	if types == schema.Integer {
		facts.Set("multipleOf", jsontree.NewInt(1))
	}
	if a.closed() {
		facts.Set("maxProperties", jsontree.NewInt(len(a.names().list)))
	}
	return facts
}

// areDisjoint reports whether it is certain that no value fits two of the branches.
func (d *document) areDisjoint(branches []*jsontree.Value) bool {
	var earlier []*alternative
	for _, branch := range branches {
		own, ok := d.shapeOf(jsontree.NewObject().Set("anyOf", jsontree.NewArray(branch))).alternatives()
		if !ok {
			return false
		}
		for _, a := range own {
			if slices.ContainsFunc(earlier, a.mayOverlap) {
				return false
			}
		}
		earlier = append(earlier, own...)
	}
	return true
}

func (a *alternative) mayOverlap(b *alternative) bool {
	shared := a.types & b.types
	if values, ok := a.values(shared); ok {
		return slices.ContainsFunc(values, b.rule.Admits)
	}
	return !a.isOtherVariant(b)
}

// isOtherVariant reports whether the two are objects that a tag tells apart.
func (a *alternative) isOtherVariant(b *alternative) bool {
	return a.tag != "" && a.tagKey == b.tagKey && a.tag != b.tag
}
