package compat

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/docparse"
	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// An object is an alternative with the names of its properties, and of the keys that it requires.
type object struct {
	*alternative
	declared, mandatory nameSet
}

// compareProperties compares each key that either side mentions.
func (c *comparison) compareProperties(a, b *alternative) (found findings) {
	before, after := swapForOutput(c, object{a, a.names(), a.required()}, object{b, b.names(), b.required()})
	var all nameSet
	all.add(slices.Concat(before.declared.list, after.declared.list, before.mandatory.list, after.mandatory.list)...)
	for _, properties := range slices.Concat(a.all("properties"), b.all("properties")) {
		for _, m := range properties.Members {
			all.add(m.Key) // names() leaves out a property whose schema is false
		}
	}
	oldNames, newNames := renames(before, after), renames(after, before)
	for _, name := range all.list {
		var changes findings
		switch {
		case oldNames[name] != "":
			changes.add(true, "was renamed from %q", oldNames[name])
		case newNames[name] != "": // it is reported under its new name
		case before.declared.has[name] && !after.declared.has[name]:
			changes.add(true, "was removed")
		default:
			changes = c.compareProperty(before, after, name)
		}
		found.addUnder(gen.Step{Kind: gen.PropertyStep, Name: name}, changes)
	}
	return found
}

func (c *comparison) compareProperty(before, after object, name string) (found findings) {
	wasRequired, isRequired := before.mandatory.has[name], after.mandatory.has[name]
	isNew := after.declared.has[name] && !before.declared.has[name]
	switch {
	case isNew && isRequired && !wasRequired && !c.output:
		found.add(true, "is new, and required")
		return found
	case isNew:
		found.add(false, "is new")
	}
	switch {
	case wasRequired && !isRequired:
		found.add(c.output, "is now optional")
	case isRequired && !wasRequired && !isNew:
		found.add(!c.output, "is now required")
	}
	oldValue, newValue := before.property(name), after.property(name)
	if isNew && slices.ContainsFunc(oldValue.parts, (*jsontree.Value).IsFalse) {
		return found // no caller sends it, and none reads it
	}
	// A default counts where calls could leave the key out, and still can.
	staysOptional := !isNew && !wasRequired && !isRequired
	oldDefault, newDefault := oldValue.flattened().first("default"), newValue.flattened().first("default")
	wasStated := oldDefault == nil && statesDefault(oldValue.flattened().first("description").Str(), newDefault)
	if !c.output && staysOptional && !oldDefault.Equal(newDefault) && !wasStated {
		found.add(true, "means something else when it is left out: %s", describeEdit("default", oldDefault, newDefault))
	}
	return append(found, c.compareShapes(swapForOutput(c, oldValue, newValue))...)
}

// statesDefault reports whether a description says that value, which may be nil, is the default.
// Other libraries leave such a sentence as prose, where toolgen also writes the keyword.
func statesDefault(description string, value *jsontree.Value) bool {
	literal, ok := docparse.StatedDefault(description)
	if !ok || value == nil {
		return false
	}
	if value.Is(jsontree.String) && strings.Trim(literal, "\"'`") == value.Text {
		return true
	}
	stated, err := jsontree.Parse(strings.Trim(literal, "`"))
	return err == nil && stated.Equal(value)
}

// renames gives the old name of each new property that has the schema of one which is gone.
func renames(before, after object) map[string]string {
	// onlyIn groups the properties that in has and other lacks, by their schemas.
	onlyIn := func(in, other object) map[string][]string {
		names := map[string][]string{}
		for _, name := range in.declared.list {
			if !other.declared.has[name] {
				text := in.fingerprint(in.property(name).parts...)
				names[text] = append(names[text], name)
			}
		}
		return names
	}
	oldNames, gone := map[string]string{}, onlyIn(before, after)
	for text, added := range onlyIn(after, before) {
		if len(added) == 1 && len(gone[text]) == 1 {
			oldNames[added[0]] = gone[text][0]
		}
	}
	return oldNames
}

// compareExtraKeys compares the keys that neither side mentions, as a map has them.
func (c *comparison) compareExtraKeys(a, b *alternative) (found findings) {
	if a.first("propertyNames") != nil || b.first("propertyNames") != nil {
		sent := a.keyShape()
		if a.closed() {
			sent = sent.with(jsontree.NewObject().Set("enum", jsontree.NewStrings(a.names().list...)))
		}
		for _, one := range c.compareShapes(sent, b.keyShape()) {
			if one.breaking || !a.closed() {
				found.addUnder(gen.Step{Kind: gen.KeyStep}, findings{one})
			}
		}
	}
	before, after := swapForOutput(c, a, b)
	switch {
	case before.closed() && after.closed():
	case before.closed():
		found.add(false, "can now have keys other than its properties")
	case after.closed():
		// Callers lose something of a result only if it was a map.
		wasMap := before.first("additionalProperties").Is(jsontree.Object)
		found.add(!c.output || wasMap, "can no longer have keys other than its properties")
	default:
		found.addUnder(gen.Step{Kind: gen.ElementStep}, c.compareExtraValues(a, b))
	}
	return found
}

// compareExtraValues compares the values under the keys that neither side mentions.
func (c *comparison) compareExtraValues(a, b *alternative) (found findings) {
	for _, part := range b.parts {
		patterns := part.Get("patternProperties")
		for _, m := range patterns.Entries() {
			found = append(found, c.compareShapes(a.matching(m.Key), b.shapeOf(m.Value))...)
		}
		if patterns != nil {
			found = append(found, c.compareShapes(a.unmatched(patterns), b.shapeOf(part.Get("additionalProperties")))...)
		}
	}
	if values := b.unmatched(nil); values.parts != nil || b.first("patternProperties") == nil {
		found = append(found, c.compareShapes(a.unmatched(nil), values)...)
	}
	return found
}

// keyShape returns what an object's keys must fit.
func (s shape) keyShape() shape {
	return s.shapeOf(s.all("propertyNames")...).with(jsontree.NewObject().Set("type", schema.String.Value()))
}

// matching returns what is known of the value of an extra key that matches pattern.
func (s shape) matching(pattern string) shape {
	values := s.unmatched(nil)
	for _, patterns := range s.all("patternProperties") {
		values = values.with(patterns.Get(pattern))
	}
	return values
}

// unmatched returns what is known of the value of an extra key that matches none of patterns.
func (s shape) unmatched(patterns *jsontree.Value) shape {
	values := s.shapeOf()
	for _, part := range s.parts {
		isOtherPattern := func(m jsontree.Member) bool { return patterns.Get(m.Key) == nil }
		if !slices.ContainsFunc(part.Get("patternProperties").Entries(), isOtherPattern) {
			values = values.with(part.Get("additionalProperties"))
		}
	}
	return values
}
