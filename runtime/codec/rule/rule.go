// Package rule is how generated code states the rules that a tool's arguments and
// results are checked by. It is not meant to be used by hand, and may change in any release.
//
// The generator compiles each schema and writes the result as calls of this package, so that
// no schema is parsed at run time. Only when a hook or dynamic fields edit a schema is its text
// compiled then, and the outcome takes the place of these rules:
//
//	rule.Object(
//		rule.Required("query", rule.String().With("minLength", 1)),
//		rule.Optional("limit", rule.Integer().With("maximum", 100)).Default(10),
//	)
//
// Nothing here is inlined. Each call runs once, and inlining them all makes
// generated code a third slower to compile.
package rule

import (
	"reflect"

	"github.com/toolgen/toolgen/internal/schema"
)

// A Rule says which JSON values pass. Its methods change it in place, and return it.
type Rule schema.Static

func newRule(s schema.Spec) Rule { return Rule(schema.NewStatic(&s)) }

func (r Rule) spec() *schema.Spec { return schema.Static(r).Spec() }

func specs(rules []Rule) []*schema.Spec {
	all := make([]*schema.Spec, len(rules))
	for i, r := range rules {
		all[i] = r.spec()
	}
	return all
}

// Any passes every value. It also stands for a result whose Go type already guarantees its schema.
//
//go:noinline
func Any() Rule { return newRule(schema.Spec{Types: schema.Any}) }

// String passes strings.
//
//go:noinline
func String() Rule { return newRule(schema.Spec{Types: schema.String}) }

// Integer passes whole numbers.
//
//go:noinline
func Integer() Rule { return newRule(schema.Spec{Types: schema.Integer}) }

// Number passes numbers.
//
//go:noinline
func Number() Rule { return newRule(schema.Spec{Types: schema.Number}) }

// Boolean passes true and false.
//
//go:noinline
func Boolean() Rule { return newRule(schema.Spec{Types: schema.Boolean}) }

// Array passes arrays whose items pass.
//
//go:noinline
func Array(items Rule) Rule { return newRule(schema.Spec{Types: schema.Array}).Items(items) }

// Object passes objects with these properties and, unless [Rule.Extra] is called, no others.
//
//go:noinline
func Object(properties ...Property) Rule {
	s := schema.Spec{Types: schema.Object, Closed: true}
	for _, p := range properties {
		s.Properties = append(s.Properties, p.specs...)
	}
	return newRule(s)
}

// Named is the rule that a top-level function returns. The function may refer to itself.
// Only [Rule.OrNull], [Rule.Nullable] and [Rule.With] may be called on the result.
//
//go:noinline
func Named(rule func() Rule) Rule {
	base := &schema.SharedSpec{ID: reflect.ValueOf(rule).Pointer(), Spec: func() *schema.Spec { return rule().spec() }}
	return newRule(schema.Spec{Base: base})
}

// Type replaces the rule's types by those that JSON Schema calls so.
//
//go:noinline
func (r Rule) Type(names ...string) Rule {
	r.spec().Types = 0
	for _, name := range names {
		r.spec().Types |= schema.TypeNamed(name)
	}
	return r
}

// OrNull adds null to the rule's types.
//
//go:noinline
func (r Rule) OrNull() Rule {
	r.spec().Types |= schema.Null
	return r
}

// Nullable lets null pass whatever else the rule says, as "anyOf" with a null branch does.
//
//go:noinline
func (r Rule) Nullable() Rule {
	r.spec().OrNull = true
	return r
}

// With adds a JSON Schema keyword, such as "minimum". The operand is nil, a bool, an int,
// a float64, a string, [Digits], [List], [Members], or a []any of these.
//
//go:noinline
func (r Rule) With(keyword string, operand any) Rule {
	s := r.spec()
	s.Constraints = append(s.Constraints, schema.Constraint{Keyword: schema.Lookup(keyword), Operand: valueOf(operand)})
	return r
}

// Items sets the rule of an array's items.
//
//go:noinline
func (r Rule) Items(items Rule) Rule {
	r.spec().Items = items.spec()
	return r
}

// Extra lets an object have keys besides its properties, with values that pass.
//
//go:noinline
func (r Rule) Extra(values Rule) Rule {
	r.spec().Closed, r.spec().Extra = false, values.spec()
	return r
}

// Keys sets the rule of an object's keys.
//
//go:noinline
func (r Rule) Keys(keys Rule) Rule {
	r.spec().Names = keys.spec()
	return r
}

// AtMostOne lets an object have no more than one of the keys.
//
//go:noinline
func (r Rule) AtMostOne(keys ...string) Rule {
	r.spec().Exclusive = append(r.spec().Exclusive, keys)
	return r
}

// Branches asks that a value pass "anyOf" or "oneOf" the branches.
//
//go:noinline
func (r Rule) Branches(keyword string, branches ...Rule) Rule {
	r.spec().Choice, r.spec().Branches = keyword, specs(branches)
	return r
}

// Condition adds a keyword that holds schemas of its own, such as "if", in its compiled form.
//
//go:noinline
func (r Rule) Condition(keyword string, operand any, rules ...Rule) Rule {
	s := r.spec()
	s.Conditions = append(s.Conditions, schema.ConditionSpec{Keyword: keyword, Operand: valueOf(operand), Specs: specs(rules)})
	return r
}

// A Property is a named key of an object, or several unchecked ones.
type Property struct{ specs []schema.PropertySpec }

// Required is a property that must be there.
//
//go:noinline
func Required(name string, r Rule) Property {
	return Property{[]schema.PropertySpec{{Name: name, Spec: r.spec(), Required: true}}}
}

// Optional is a property that may be left out.
//
//go:noinline
func Optional(name string, r Rule) Property {
	return Property{[]schema.PropertySpec{{Name: name, Spec: r.spec()}}}
}

// Unchecked names the properties of a result whose Go types already guarantee their schemas.
//
//go:noinline
func Unchecked(names ...string) Property {
	var p Property
	for _, name := range names {
		p.specs = append(p.specs, schema.PropertySpec{Name: name})
	}
	return p
}

// Default sets the value of a property that is left out. It is written as an operand of [Rule.With] is.
//
//go:noinline
func (p Property) Default(value any) Property {
	p.specs[0].Default = valueOf(value)
	return p
}
