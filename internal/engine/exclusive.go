package engine

import (
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// claim gives the current property the one place in each of its groups. If
// another key has one already, it returns what is wrong.
func (f *frame) claim(p *schema.Property) (problem string) {
	if !f.hasClaims {
		f.hasClaims = true
		f.claims = append(f.claims[:0], make([]*schema.Property, len(f.rule.Exclusive))...)
	}
	for _, group := range p.Groups {
		if rival := f.claims[group]; rival != nil {
			keys := schema.List(jsontree.NewStrings(f.rule.Exclusive[group]...).Items)
			return "cannot be sent with " + schema.ShowText(rival.Name) + "; send at most one of " + keys
		}
	}
	for _, group := range p.Groups {
		f.claims[group] = p
	}
	return ""
}

// admitExclusive is admit for a property that rules out others.
func (d *Decoder) admitExclusive(f *frame, p *schema.Property) bool {
	f.key = p.Name
	if f.repeats() {
		d.problem(repeatedKey)
		d.ignore()
		return false
	}
	if d.nullForAbsent(p) {
		return false // it stays unseen, so its default is weighed with the others' at the end
	}
	*f.seenWord(f.slot / 64) |= 1 << (f.slot % 64)
	if d.problem(f.claim(p)) {
		d.ignore()
		return false
	}
	f.count, f.valueAt, f.guess, d.rule = f.count+1, d.pos, f.slot+1, p.Rule
	return true
}
