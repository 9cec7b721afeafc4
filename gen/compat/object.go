package compat

import (
	"slices"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// An object is one side's view of an object's keys.
type object struct {
	*alternative
	named, needed keys
}

// properties compares each key that either side mentions.
func (c *comparison) properties(a, b *alternative) (found findings) {
	before, after := ordered(c, object{a, a.names(), a.required()}, object{b, b.names(), b.required()})
	var all keys
	all.add(slices.Concat(before.named.list, after.named.list, before.needed.list, after.needed.list)...)
	for _, properties := range slices.Concat(a.all("properties"), b.all("properties")) {
		for _, m := range properties.Members {
			all.add(m.Key) // one that is false is not named
		}
	}
	formerly := renames(before, after)
	renamed := map[string]bool{}
	for _, old := range formerly {
		renamed[old] = true
	}
	for _, name := range all.list {
		var here findings
		switch {
		case formerly[name] != "":
			here.add(true, "was renamed from %q", formerly[name])
		case renamed[name]:
		case before.named.has[name] && !after.named.has[name]:
			here.add(true, "was removed")
		default:
			here = c.property(before, after, name)
		}
		found.addUnder(gen.Step{Kind: gen.PropertyStep, Name: name}, here)
	}
	return found
}

func (c *comparison) property(before, after object, name string) (found findings) {
	was, is := before.needed.has[name], after.needed.has[name]
	isNew := after.named.has[name] && !before.named.has[name]
	switch {
	case isNew && is && !was && !c.output:
		found.add(true, "is new, and required")
		return found
	case isNew:
		found.add(false, "is new")
	}
	switch {
	case was && !is:
		found.add(c.output, "is now optional")
	case is && !was && !isNew:
		found.add(!c.output, "is now required")
	}
	oldValue, newValue := before.property(name), after.property(name)
	if isNew && slices.ContainsFunc(oldValue.parts, (*jsontree.Value).IsFalse) {
		return found // no caller sends it, and none reads it
	}
	// A default counts where calls could leave the key out, and still can.
	if from, to := oldValue.flat().first("default"), newValue.flat().first("default"); !c.output && !isNew && !was && !is && !from.Equal(to) {
		found.add(true, "means something else when it is left out: %s", edit("default", from, to))
	}
	return append(found, c.shapes(ordered(c, oldValue, newValue))...)
}

// renames gives the old name of each new property that has the schema of one which is gone.
func renames(before, after object) map[string]string {
	lone := func(in, other object) map[string][]string {
		names := map[string][]string{}
		for _, name := range in.named.list {
			if !other.named.has[name] {
				text := in.fingerprint(in.property(name).parts...)
				names[text] = append(names[text], name)
			}
		}
		return names
	}
	formerly, gone := map[string]string{}, lone(before, after)
	for text, added := range lone(after, before) {
		if len(added) == 1 && len(gone[text]) == 1 {
			formerly[added[0]] = gone[text][0]
		}
	}
	return formerly
}

// extraKeys compares the keys that neither side mentions, as a map has them.
func (c *comparison) extraKeys(a, b *alternative) (found findings) {
	if a.first("propertyNames") != nil || b.first("propertyNames") != nil {
		sent := a.keyShape()
		if a.closed() {
			sent = sent.with(jsontree.NewObject().Set("enum", jsontree.NewStrings(a.names().list...)))
		}
		for _, one := range c.shapes(sent, b.keyShape()) {
			if one.breaking || !a.closed() {
				found.addUnder(gen.Step{Kind: gen.KeyStep}, findings{one})
			}
		}
	}
	if before, after := ordered(c, a, b); a.closed() || b.closed() {
		if !before.closed() && after.closed() {
			// A result is smaller only if it was a map.
			found.add(!c.output || before.first("additionalProperties").Is(jsontree.Object), "can no longer have keys other than its properties")
		} else if before.closed() && !after.closed() {
			found.add(false, "can now have keys other than its properties")
		}
		return found
	}
	for _, part := range b.parts {
		patterns := part.Get("patternProperties")
		for _, m := range patterns.Entries() {
			found.addUnder(gen.Step{Kind: gen.ElementStep}, c.shapes(a.matching(m.Key), shape{document: b.document}.with(m.Value)))
		}
		if patterns != nil {
			found.addUnder(gen.Step{Kind: gen.ElementStep}, c.shapes(a.unmatched(patterns), shape{document: b.document}.with(part.Get("additionalProperties"))))
		}
	}
	if values := b.unmatched(nil); values.parts != nil || b.first("patternProperties") == nil {
		found.addUnder(gen.Step{Kind: gen.ElementStep}, c.shapes(a.unmatched(nil), values))
	}
	return found
}

func (s shape) keyShape() shape {
	return shape{document: s.document}.with(s.all("propertyNames")...).with(jsontree.NewObject().Set("type", schema.String.Value()))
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
	values := shape{document: s.document}
	for _, part := range s.parts {
		if !slices.ContainsFunc(part.Get("patternProperties").Entries(), func(m jsontree.Member) bool { return patterns.Get(m.Key) == nil }) {
			values = values.with(part.Get("additionalProperties"))
		}
	}
	return values
}
