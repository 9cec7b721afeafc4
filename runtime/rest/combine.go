package rest

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/wording"
)

// combinators translates anyOf, oneOf, allOf and not.
func (t *translator) combinators(d *draft, node *jsontree.Value) {
	for _, key := range []string{"anyOf", "oneOf"} {
		if branches := node.Get(key); branches != nil {
			t.union(d, key, branches.Items)
		}
	}
	for _, part := range node.Get("allOf").Elements() {
		if keys := schema.ExclusiveGroup(part); keys != nil {
			t.word(d, wording.AtMostOne(keys)) // client generators would take its oneOf for a union of types
			continue
		}
		part = t.schema(part)
		if d.Get("nullable") == nil {
			part.Delete("nullable")
		}
		d.also(part)
	}
	if barred := node.Get("not"); barred != nil {
		t.negation(d, barred)
	}
}

func (t *translator) negation(d *draft, barred *jsontree.Value) {
	if len(barred.Members) == 1 && barred.Get("const").Is(jsontree.Null) {
		return // in 3.0 a schema refuses null unless it is nullable
	}
	before := t.loosened
	out := t.schema(barred)
	// A looser schema under "not" would refuse valid values.
	exact := t.loosened == before
	if exact {
		d.also(object("not", out))
	}
	// A model reads words better than a negated pattern.
	if !exact || barred.Get("pattern") != nil {
		d.notes = append(d.notes, wording.Keyword(schema.Lookup("not"), barred))
	}
}

func (t *translator) union(d *draft, key string, branches []*jsontree.Value) {
	before, choices, orNull := t.loosened, jsontree.NewArray(), false
	for _, branch := range branches {
		if schema.TypesOf(branch) == schema.Null {
			orNull = true
		} else {
			choices.Items = append(choices.Items, t.schema(branch))
		}
	}
	// A value that fits one branch exactly may fit several looser ones.
	if key == "oneOf" && t.loosened > before && len(choices.Items) > 1 {
		key = "anyOf"
		t.word(d, wording.ExactlyOne)
	}
	d.choose(key, choices, orNull)
}

// choose makes the draft one of the choices, or null too.
func (d *draft) choose(key string, choices *jsontree.Value, orNull bool) {
	if len(choices.Items) == 0 {
		d.also(object("enum", jsontree.NewArray(jsontree.NewNull())))
		return
	}
	if orNull {
		allowNull(choices.Items[0])
	}
	if len(choices.Items) == 1 {
		d.also(choices.Items[0])
	} else {
		d.also(object(key, choices))
	}
}

// allowNull lets null pass a translated schema. In 3.0 the flag overrules
// neither an enum nor the alternatives.
func allowNull(node *jsontree.Value) {
	node.Set("nullable", jsontree.NewBool(true))
	if values, null := node.Get("enum"), jsontree.NewNull(); values != nil && !slices.ContainsFunc(values.Items, null.Equal) {
		node.Set("enum", jsontree.NewArray(append(slices.Clone(values.Items), null)...))
	}
	if branches := schema.Branches(node); branches != nil {
		allowNull(branches[0])
	}
	for _, part := range node.Get("allOf").Elements() {
		allowNull(part)
	}
}

// The keywords that depend on one another, and so cannot come from two schemas.
var entangled = [][]string{{"properties", "additionalProperties"}, {"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}}

// also makes the draft meet part too: as one schema where that means the same,
// which is what client generators and models read best.
func (d *draft) also(part *jsontree.Value) {
	if d.clashes(part) {
		d.Set("allOf", jsontree.NewArray(append(d.Get("allOf").Elements(), part)...))
		return
	}
	for _, m := range part.Members {
		switch own := d.Get(m.Key); {
		case m.Key == "nullable":
		case own == nil:
			d.Set(m.Key, m.Value)
		case m.Key == "description" && own.Text != m.Value.Text:
			d.notes = append(d.notes, m.Value.Text)
		}
	}
}

func (d *draft) clashes(part *jsontree.Value) bool {
	for _, keys := range entangled {
		if hasAny(d.Value, keys) && hasAny(part, keys) {
			return true
		}
	}
	return slices.ContainsFunc(part.Members, func(m jsontree.Member) bool {
		k, own := schema.Lookup(m.Key), d.Get(m.Key)
		annotates := m.Key == "example" || k != nil && !k.Constrains()
		return own != nil && !annotates && !own.Equal(m.Value)
	})
}

func hasAny(node *jsontree.Value, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return node.Get(key) != nil })
}
