package engine

import (
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// claim records p as the one key that was sent of each of its exclusive groups.
// If another key was, it returns the problem.
func (f *frame) claim(p *schema.Property) (problem string) {
	if !f.hasClaims {
		f.hasClaims = true
		f.claims = append(f.claims[:0], make([]*schema.Property, len(f.rule.Exclusive))...)
	}
	for _, group := range p.Groups {
		if other := f.claims[group]; other != nil {
			keys := schema.List(jsontree.NewStrings(f.rule.Exclusive[group]...).Items)
			return "cannot be sent with " + schema.ShowText(other.Name) + "; send at most one of " + keys
		}
	}
	for _, group := range p.Groups {
		f.claims[group] = p
	}
	return ""
}

// acceptExclusive is acceptKey for a property that rules out others.
func (d *Decoder) acceptExclusive(f *frame, p *schema.Property) bool {
	f.key = p.Name
	if f.repeats() {
		return d.refuse(repeatedKey)
	}
	if d.nullForAbsent(p) {
		return false // it stays unseen, so its default is filled in at the end, unless another key of its group was sent
	}
	seen, bit := f.seenBit(f.slot)
	*seen |= bit
	if problem := f.claim(p); problem != "" {
		return d.refuse(problem)
	}
	d.startEntry(f, p.Rule)
	return true
}
