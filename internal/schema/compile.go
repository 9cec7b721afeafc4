package schema

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Removed marks a property that a hook took away. Compile honours it; it is
// never shown.
const Removed = "x-toolgen-removed"

// otherAssertions are the standard's keywords, old drafts' too, that a Rule cannot express.
var otherAssertions = []string{
	"if", "dependentRequired", "dependentSchemas", "dependencies", "patternProperties", "prefixItems",
	"additionalItems", "contains", "unevaluatedItems", "unevaluatedProperties", "$dynamicRef", "$recursiveRef",
	"contentMediaType",
}

// Assertions returns the name of each keyword that can rule a value out.
func Assertions() []string {
	names := slices.Concat(structural, otherAssertions, []string{"then", "else", "minContains", "maxContains"})
	for _, k := range Keywords {
		if k.Constrains() {
			names = append(names, k.Name)
		}
	}
	return names
}

// A Compiler turns the parts of one schema into rules.
type Compiler struct {
	// Partial is set once a keyword was met that rules leave out. They then
	// accept more than the schema does, never less.
	Partial bool
	// HasDefaults is set once a property with a default was met.
	HasDefaults bool

	root  *jsontree.Value
	rules map[*jsontree.Value]*Rule
}

// NewCompiler returns a compiler for root, which must not change while it is in use.
func NewCompiler(root *jsontree.Value) *Compiler {
	return &Compiler{root: root, rules: map[*jsontree.Value]*Rule{}}
}

// Compile returns the rule of a whole schema.
func Compile(root *jsontree.Value) *Rule { return NewCompiler(root).Rule(root) }

// Rule returns the rule of a part of the schema.
func (c *Compiler) Rule(node *jsontree.Value) *Rule {
	if r, ok := c.rules[node]; ok {
		return r
	}
	if node == nil || node.IsTrue() {
		return Anything
	}
	if node.Kind == jsontree.Array || node != c.root && node.Get("$id") != nil {
		c.Partial = true
		return Anything
	}
	if node.Get("$ref") != nil {
		return c.reference(node)
	}
	r := newRule()
	c.rules[node] = r
	if branch := NonNull(node); branch != node {
		c.Partial = c.Partial || assertions(node) > 1
		c.fill(r, c.follow(branch))
		// Null passes the other branch whatever this one lists.
		r.Types |= Null
		for i, inner := range r.values {
			r.values[i].passes = func(v string) bool { return v == "null" || inner.passes(v) }
		}
	} else {
		c.fill(r, node)
	}
	r.finish()
	return r
}

// assertions counts the keywords of node that can rule a value out.
func assertions(node *jsontree.Value) (n int) {
	for _, m := range node.Entries() {
		k := Lookup(m.Key)
		if k != nil && k.Constrains() || slices.Contains(otherAssertions, m.Key) || slices.Contains(structural, m.Key) {
			n++
		}
	}
	return n
}

var structural = []string{"type", "properties", "required", "additionalProperties", "propertyNames", "items", "anyOf", "oneOf", "allOf", "$ref"}

func (c *Compiler) reference(node *jsontree.Value) *Rule {
	r := c.Rule(c.follow(node))
	c.rules[node] = r
	return r
}

// follow returns the schema that a chain of references ends at. It is nil,
// which accepts anything, where that is out of reach.
func (c *Compiler) follow(node *jsontree.Value) *jsontree.Value {
	for hops := 0; node.Get("$ref") != nil; hops++ {
		target := Target(c.root, node)
		c.Partial = c.Partial || assertions(node) > 1
		if target == nil || hops > 32 {
			c.Partial = true
			return nil
		}
		node = target
	}
	return node
}

func (c *Compiler) fill(r *Rule, node *jsontree.Value) {
	r.Types = TypesOf(node)
	c.keywords(r, node)
	for _, branch := range node.Get("allOf").Elements() {
		// A value that is no object passes every "required", and so fails a group.
		if keys := ExclusiveGroup(branch); keys != nil && TypesOf(node)&^Null == Object {
			r.Types &^= Null
			r.Exclusive = append(r.Exclusive, keys)
			r.KeyCount.Max = min(r.KeyCount.Max, 1)
			continue
		}
		c.Partial = c.Partial || !branch.Is(jsontree.Object) || assertions(branch) > c.keywords(r, branch)
	}
	for _, m := range node.Entries() {
		c.Partial = c.Partial || slices.Contains(otherAssertions, m.Key)
	}
	if r.Items = Anything; node.Get("prefixItems") == nil {
		r.Items = c.Rule(node.Get("items"))
	}
	c.object(r, node)
	if branches := Branches(node); branches != nil {
		if assertions(node) == 1 || assertions(node) == 2 && r.Types == Object {
			r.Union = c.union(branches)
		}
		if r.Union != nil {
			r.Types = Object
		} else {
			c.Partial = true
		}
	}
}

// keywords enforces those of node that are in the table, and counts them.
func (c *Compiler) keywords(r *Rule, node *jsontree.Value) (n int) {
	for _, k := range Keywords {
		if operand := node.Get(k.Name); operand != nil && k.Constrains() {
			n++
			if k.apply(r, operand) != nil {
				c.Partial = true
			}
		}
	}
	return n
}

func (c *Compiler) object(r *Rule, node *jsontree.Value) {
	if extra := node.Get("additionalProperties"); node.Get("patternProperties") != nil {
		r.Extra = Anything
	} else if !extra.IsFalse() {
		r.Extra = c.Rule(extra)
	}
	if names := node.Get("propertyNames"); names != nil {
		r.Names = c.Rule(names)
	}
	places := map[string]int{}
	add := func(p Property) {
		places[p.Name] = len(r.Properties)
		r.Properties = append(r.Properties, p)
		// The codec holds only extra keys to Names.
		c.Partial = c.Partial || r.Names != nil && !r.Names.Admits(jsontree.NewString(p.Name)) && !p.Removed
	}
	for _, m := range node.Get("properties").Entries() {
		p := Property{Name: m.Key, Rule: c.Rule(m.Value), Removed: m.Value.Get(Removed) != nil}
		// Schemas from other languages write "default": null for "optional".
		if value := m.Value.Get("default"); value != nil && (value.Kind != jsontree.Null || p.Rule.Admits(value)) {
			p.Default, c.HasDefaults = value.String(), true
		}
		add(p)
	}
	for _, name := range node.Get("required").Strings() {
		if _, declared := places[name]; !declared {
			if r.Extra == nil {
				c.Partial = true
				continue
			}
			add(Property{Name: name, Rule: r.Extra})
		}
		r.Properties[places[name]].Required = true
	}
	for group, keys := range r.Exclusive {
		for _, name := range keys {
			if _, declared := places[name]; !declared && r.Extra != nil {
				add(Property{Name: name, Rule: r.Extra})
			}
			if place, declared := places[name]; declared {
				r.Properties[place].Groups = append(r.Properties[place].Groups, group)
			}
		}
	}
	r.Needed = make([]uint64, len(r.Properties)/64+1)
	for i, p := range r.Properties {
		r.Properties[i].setKey()
		if p.Required || p.Default != "" {
			r.Needed[i/64] |= 1 << (i % 64)
		}
	}
	if len(r.Properties) > 0 {
		r.byName = newNameIndex(r.Properties)
	}
}

func (c *Compiler) union(branches []*jsontree.Value) *Union {
	key, tags := Discriminator(c.root, branches)
	if tags == nil {
		return nil
	}
	u := NewUnion(key, tags)
	for i, branch := range branches {
		u.Variants[tags[i]] = c.Rule(branch)
	}
	return u
}

// NewUnion returns a union whose variants accept anything.
func NewUnion(key string, tags []string) *Union {
	tag := jsontree.NewObject().Set("type", String.Value()).Set("enum", jsontree.NewStrings(tags...))
	probe := jsontree.NewObject().Set("type", Object.Value()).Set("properties", jsontree.NewObject().Set(key, tag))
	Require(probe, key)
	u := &Union{Probe: Compile(probe), Variants: map[string]*Rule{}}
	for _, tag := range tags {
		u.Variants[tag] = Anything
	}
	return u
}

// finish derives what the codec's shortcuts read.
func (r *Rule) finish() {
	r.enum = slices.DeleteFunc(r.enum, func(v *jsontree.Value) bool { return !r.Admits(v) })
	for _, v := range r.enum {
		if v.Kind == jsontree.String {
			r.Choices = append(r.Choices, v.Text)
		}
	}
	if len(r.Choices) > fewStrings {
		r.chosen = map[string]string{}
		for _, choice := range r.Choices {
			r.chosen[choice] = choice
		}
	}
	if r.Types&Integer == 0 {
		r.Ints.clear()
	}
	if r.Types&Fraction == 0 {
		r.Floats.clear()
	}
	if r.Types&String == 0 {
		r.Length.clear()
	}
	r.Whole = r.Unique || len(r.values) > 0
	// A rule that is still being compiled, as in a cycle, counts as not free.
	r.Free = !r.Whole && !r.Base64 && len(r.sizes)+len(r.texts)+len(r.numbers) == 0 && r.Union == nil && r.Names == nil &&
		r.Exclusive == nil &&
		r.Items.Free && (r.Extra == nil || r.Extra.Free) &&
		!slices.ContainsFunc(r.Properties, func(p Property) bool { return !p.Rule.Free })
}
