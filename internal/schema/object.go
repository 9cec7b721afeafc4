package schema

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A candidateDefault is a default that holds only if it meets its property's finished rule.
type candidateDefault struct {
	value *jsontree.Value
	// verified is set if the rule is no more than the schema that states the default, against which it was checked.
	verified bool
}

// members gives s the properties and extra keys that all of the schemas allow.
func (c *Compiler) members(s *Spec, schemas []*jsontree.Value) {
	var names []string
	declared := map[string][]*jsontree.Value{} // by name, what each schema declares
	var extras, keys []*jsontree.Value
	for i, node := range schemas {
		for _, m := range node.Get("properties").Entries() {
			if declared[m.Key] == nil {
				names = append(names, m.Key)
				declared[m.Key] = make([]*jsontree.Value, len(schemas))
			}
			declared[m.Key][i] = m.Value
		}
		if extra := extraSchema(node); extra != nil {
			extras = append(extras, extra)
		}
		if key := node.Get("propertyNames"); key != nil {
			keys = append(keys, key)
		}
	}
	s.Closed = slices.ContainsFunc(extras, (*jsontree.Value).IsFalse)
	if !s.Closed {
		s.Extra = c.spec(extras...)
	}
	s.Names = c.spec(keys...)

	indexes := map[string]int{}
	for _, name := range names {
		if p, ok := c.property(name, schemas, declared[name]); ok {
			indexes[name] = len(s.Properties)
			s.Properties = append(s.Properties, p)
		}
	}
	// The decoder tracks only properties, so a key that is required or exclusive but not declared becomes one.
	declare := func(name string) *PropertySpec {
		if _, ok := indexes[name]; !ok {
			indexes[name] = len(s.Properties)
			s.Properties = append(s.Properties, PropertySpec{Name: name, Spec: c.spec(extras...)})
		}
		return &s.Properties[indexes[name]]
	}
	for _, node := range schemas {
		for _, name := range node.Get("required").Strings() {
			declare(name).Required = true
		}
	}
	if !s.Closed {
		for _, name := range slices.Concat(s.Exclusive...) {
			declare(name)
		}
	}
}

// extraSchema returns the schema of every key that node does not declare, or nil if there is no such one.
func extraSchema(node *jsontree.Value) *jsontree.Value {
	if node.Get("patternProperties") != nil {
		return nil
	}
	return node.Get("additionalProperties")
}

// property merges what each of the schemas declares of a property, if anything. ok is false if one is closed to it.
func (c *Compiler) property(name string, schemas, declared []*jsontree.Value) (p PropertySpec, ok bool) {
	var nodes []*jsontree.Value
	for i, node := range declared {
		if node == nil {
			node = extraSchema(schemas[i])
			if node.IsFalse() {
				return p, false
			}
		}
		if node != nil {
			nodes = append(nodes, node)
		}
	}
	p = PropertySpec{Name: name, Spec: c.spec(nodes...)}
	for _, node := range declared {
		if node.Get(Removed) != nil {
			p.removed, c.lateOnly = true, true
		}
		if value := node.Get("default"); value != nil {
			// A null is never checked: schemas from other languages write it for "optional".
			verified := c.spec(node) == p.Spec && value.Kind != jsontree.Null
			p.candidates = append(p.candidates, candidateDefault{value, verified})
		}
	}
	return p, true
}

// object gives r the properties and extra keys of s.
func (b *builder) object(r *Rule, s *Spec) {
	if !s.Closed {
		r.Extra = b.rule(s.Extra)
	}
	if names := b.rule(s.Names); names != Anything {
		r.Names = names
	}
	if len(s.Properties) > 0 {
		r.Properties = make([]Property, len(s.Properties))
		for i, p := range s.Properties {
			r.Properties[i] = Property{Name: p.Name, Rule: b.rule(p.Spec), Required: p.Required, Removed: p.removed}
		}
		r.byName = newNameIndex(r.Properties)
	}
	r.Exclusive = s.Exclusive
	for group, keys := range r.Exclusive {
		r.KeyCount.Max = min(r.KeyCount.Max, 1) // only an object with one key is sure to pass
		for _, key := range keys {
			if i := r.Index(key); i >= 0 {
				r.Properties[i].Groups = append(r.Properties[i].Groups, group)
			}
		}
	}
}

// finishObject derives what depends on the rules of r's properties and keys.
func (b *builder) finishObject(r *Rule, s *Spec) {
	r.RequiredOrDefault = make([]uint64, len(r.Properties)/64+1)
	for i := range r.Properties {
		p := &r.Properties[i]
		s.Properties[i].chooseDefault(p.Rule)
		p.Default = s.Properties[i].Default.String()
		b.HasDefaults = b.HasDefaults || p.Default != ""
		if p.Required || p.Default != "" {
			r.RequiredOrDefault[i/64] |= 1 << (i % 64)
		}
	}
	if r.Properties != nil {
		r.indexKeys()
	}
	if r.Properties != nil && r.Extra != nil {
		names := make([]string, len(r.Properties))
		for i, p := range r.Properties {
			names[i] = p.Name
		}
		r.foldedNames = newFoldIndex(names)
	}
	if r.Names != nil && !r.decoderEnforcesNames() {
		r.Conditions = append(r.Conditions, Condition{Object, EachKey{r.Names}})
	}
}

// decoderEnforcesNames reports whether it is enough to run the string checks of r.Names on extra keys, as the decoder does.
func (r *Rule) decoderEnforcesNames() bool {
	names := r.Names
	if names.Alternatives != nil || names.Conditions != nil || names.Base64 {
		return false
	}
	refused := func(p Property) bool { return !p.Removed && !names.Admits(jsontree.NewString(p.Name)) }
	return !slices.ContainsFunc(r.Properties, refused)
}

func (p *PropertySpec) chooseDefault(r *Rule) {
	for _, d := range p.candidates {
		if d.verified || r.surelyAdmits(d.value) {
			p.Default = d.value
			return
		}
	}
}

// surelyAdmits reports whether v is known to fit all of r without running the decoder.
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
