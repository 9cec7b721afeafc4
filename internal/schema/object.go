package schema

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A propertyDefault is a default that holds only if it meets its property's finished rule.
type propertyDefault struct {
	place int
	value *jsontree.Value
	// stated is set if the rule is no more than the schema that states the default.
	stated bool
}

// object gives r the properties of all of shapes.
func (c *Compiler) object(r *Rule, shapes []*jsontree.Value) draftRule {
	draft := draftRule{Rule: r}
	var names []string
	declared := map[string][]*jsontree.Value{} // by name, what each shape declares
	var extras []*jsontree.Value
	for i, shape := range shapes {
		for _, m := range shape.Get("properties").Entries() {
			if declared[m.Key] == nil {
				names, declared[m.Key] = append(names, m.Key), make([]*jsontree.Value, len(shapes))
			}
			declared[m.Key][i] = m.Value
		}
		if extra := plainExtra(shape); extra != nil {
			extras = append(extras, extra)
		}
		if keys := shape.Get("propertyNames"); keys != nil {
			draft.names = append(draft.names, keys)
		}
	}
	if !slices.ContainsFunc(extras, (*jsontree.Value).IsFalse) {
		r.Extra = c.rule(extras...)
	}
	if draft.names != nil {
		r.Names = c.rule(draft.names...)
	}

	places := map[string]int{}
	for _, name := range names {
		if c.property(&draft, name, shapes, declared[name]) {
			places[name] = len(r.Properties) - 1
		}
	}
	// A key that is named but not declared becomes a property, to have a place in the codec's books.
	named := func(name string) *Property {
		if _, ok := places[name]; !ok {
			places[name] = len(r.Properties)
			r.Properties = append(r.Properties, Property{Name: name, Rule: c.rule(extras...)})
		}
		return &r.Properties[places[name]]
	}
	for _, shape := range shapes {
		for _, name := range shape.Get("required").Strings() {
			named(name).Required = true
		}
	}
	for group, keys := range r.Exclusive {
		for _, name := range keys {
			if _, ok := places[name]; ok || r.Extra != nil {
				p := named(name)
				p.Groups = append(p.Groups, group)
			}
		}
	}
	return draft
}

// plainExtra returns the schema of every key that shape does not declare, or nil if there is no such one.
func plainExtra(shape *jsontree.Value) *jsontree.Value {
	if shape.Get("patternProperties") != nil {
		return nil
	}
	return shape.Get("additionalProperties")
}

// property adds a property, unless one of shapes is closed to it. declared has what each says of it, if anything.
func (c *Compiler) property(draft *draftRule, name string, shapes, declared []*jsontree.Value) bool {
	var nodes []*jsontree.Value
	for i, node := range declared {
		if node == nil {
			if node = plainExtra(shapes[i]); node.IsFalse() {
				return false
			}
		}
		if node != nil {
			nodes = append(nodes, node)
		}
	}
	p := Property{Name: name, Rule: c.rule(nodes...)}
	for _, node := range declared {
		p.Removed = p.Removed || node.Get(Removed) != nil
		if value := node.Get("default"); value != nil {
			draft.defaults = append(draft.defaults, propertyDefault{len(draft.Properties), value, c.rule(node) == p.Rule})
		}
	}
	draft.Properties = append(draft.Properties, p)
	return true
}

// surelyAdmits reports whether v is known to fit all of r without a reading by the codec.
func (r *Rule) surelyAdmits(v *jsontree.Value) bool {
	switch {
	case v.Kind == jsontree.Null && r.OrNull:
		return true
	case v.Kind == jsontree.Object || len(v.Items) > 0 || r.Conditions != nil || r.Base64:
		return false
	case r.Alternatives == nil:
		return r.Admits(v)
	}
	admitting := slices.DeleteFunc(slices.Clone(r.Alternatives.branches), func(branch *Rule) bool { return !branch.Admits(v) })
	if r.Alternatives.ExactlyOne && len(admitting) > 1 {
		return false
	}
	return slices.ContainsFunc(admitting, func(branch *Rule) bool { return branch.surelyAdmits(v) })
}

func (c *Compiler) finishObject(r draftRule) {
	for _, d := range r.defaults {
		p := &r.Properties[d.place]
		// Schemas from other languages write "default": null for "optional".
		sure := d.stated && d.value.Kind != jsontree.Null
		if p.Default == "" && (sure || p.Rule.surelyAdmits(d.value)) {
			p.Default, c.HasDefaults = d.value.String(), true
		}
	}
	r.Needed = make([]uint64, len(r.Properties)/64+1)
	for i := range r.Properties {
		p := &r.Properties[i]
		p.setKey()
		if p.Required || p.Default != "" {
			r.Needed[i/64] |= 1 << (i % 64)
		}
	}
	if len(r.Properties) > 0 {
		r.byName = newNameIndex(r.Properties)
	}
	if len(r.Properties) > fewStrings && r.Extra != nil {
		r.foldedNames = newFoldIndex(r.propertyNames())
	}
	// As it reads, the codec holds only extra keys to Names, and only to its own checks.
	if names := r.Names; names != nil {
		barred := func(p Property) bool { return !p.Removed && !names.Admits(jsontree.NewString(p.Name)) }
		if names.Alternatives != nil || names.Conditions != nil || names.Base64 || slices.ContainsFunc(r.Properties, barred) {
			r.Conditions = append(r.Conditions, EachKey{names})
		}
	}
}
