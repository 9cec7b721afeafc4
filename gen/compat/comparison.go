package compat

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A comparison asks whether all that may be sent is accepted. For an input the
// old schema says what is sent, and the new one what is accepted; for an output
// it is the other way round.
type comparison struct {
	output bool
	pairs  map[string]*pair
	passed []string // the keys of the pairs that had no breaking change, in order
}

// A pair is two shapes that are being compared, or have been.
type pair struct {
	found         findings
	done, assumed bool
	keep          [2]shape // since the key holds their addresses
}

// A finding is a change to the value at path.
type finding struct {
	path []gen.Step
	*change
}

type change struct {
	breaking bool
	text     string // completes "the parameter x …"
}

type findings []finding

func (f *findings) add(breaking bool, format string, args ...any) {
	*f = append(*f, finding{change: &change{breaking, fmt.Sprintf(format, args...)}})
}

// addUnder adds what was found one step down.
func (f *findings) addUnder(step gen.Step, inner findings) {
	for _, one := range inner {
		*f = append(*f, finding{append([]gen.Step{step}, one.path...), one.change})
	}
}

func (f findings) breaking() (n int) {
	for _, one := range f {
		if one.breaking {
			n++
		}
	}
	return n
}

// distinct keeps one path to each change: a shared definition may have very many.
func (f findings) distinct() findings {
	seen, said := map[*change]bool{}, map[string]bool{}
	return slices.DeleteFunc(f, func(one finding) bool {
		words := fmt.Sprint(one.path, *one.change)
		repeated := seen[one.change] || said[words]
		seen[one.change], said[words] = true, true
		return repeated
	})
}

func compareSchemas(before, after *jsontree.Value, output bool) findings {
	if before.Equal(after) {
		return nil
	}
	c := &comparison{output: output, pairs: map[string]*pair{}}
	sent, accepted := ordered(c, newDocument(before), newDocument(after))
	if !sent.plain() || !accepted.plain() {
		return unproven("its references are not all JSON pointers")
	}
	return c.shapes(shape{document: sent}.with(sent.root), shape{document: accepted}.with(accepted.root))
}

// ordered turns what is sent and accepted into what is old and new, and back.
func ordered[T any](c *comparison, a, b T) (T, T) {
	if c.output {
		return b, a
	}
	return a, b
}

func unproven(why string) (found findings) {
	found.add(true, "changed in a way that cannot be shown to be harmless: %s", why)
	return found
}

// way words the direction of a change.
func (c *comparison) way(breaking bool) string {
	if breaking == c.output {
		return "is wider"
	}
	return "is narrower"
}

// shapes compares each pair once. A pair that is met again inside itself is assumed to pass.
func (c *comparison) shapes(sent, accepted shape) findings {
	if len(sent.parts)+len(accepted.parts) == 0 {
		return nil
	}
	var found findings
	for _, k := range schema.Keywords {
		// An input's default is the business of the object that it is in.
		if !k.Constrains() && (k.Name != "default" || c.output) && !sent.flat().first(k.Name).Equal(accepted.flat().first(k.Name)) {
			found.add(false, "has a change to its %s", k.Name)
		}
	}
	sent, accepted = sent.target(), accepted.target()
	key := sent.identity() + "|" + accepted.identity()
	p := c.pairs[key]
	if p != nil {
		p.assumed = p.assumed || !p.done
		return append(found, p.found...)
	}
	p, start := &pair{keep: [2]shape{sent, accepted}}, len(c.passed)
	c.pairs[key] = p
	p.found, p.done = c.choices(sent, accepted).distinct(), true
	if p.found.breaking() == 0 {
		c.passed = append(c.passed, key)
	} else if p.assumed {
		// What passed meanwhile may have rested on the assumption.
		for _, inner := range c.passed[start:] {
			delete(c.pairs, inner)
		}
		c.passed = c.passed[:start]
	}
	return append(found, p.found...)
}

// target skips a reference that adds no rule, so that each use of a definition is the same pair.
func (s shape) target() shape {
	if len(s.parts) != 1 || s.parts[0].Get("$ref") == nil {
		return s
	}
	for _, m := range s.parts[0].Members {
		if k := schema.Lookup(m.Key); m.Key != "$ref" && (k == nil || k.Constrains()) {
			return s
		}
	}
	return shape{document: s.document}.with(schema.Target(s.root, s.parts[0]))
}

func (s shape) identity() string {
	addresses := make([]string, len(s.parts))
	for i, part := range s.parts {
		addresses[i] = fmt.Sprintf("%p", part)
	}
	slices.Sort(addresses)
	return fmt.Sprint(addresses)
}

// choices finds, for each alternative that is sent and each of its types, one that accepts it.
func (c *comparison) choices(sent, accepted shape) (found findings) {
	from, okFrom := sent.alternatives()
	to, okTo := accepted.alternatives()
	if !okFrom || !okTo {
		if sent.fingerprint(sent.parts...) == accepted.fingerprint(accepted.parts...) {
			return nil
		}
		return unproven(fmt.Sprintf("it has more than %d alternatives", maxAlternatives))
	}
	sentTypes, acceptedTypes := typesOf(from), typesOf(to)
	if before, after := ordered(c, sentTypes, acceptedTypes); before != after {
		found.add(sentTypes&^acceptedTypes != 0, "changed type from %s to %s", before, after)
	}
	for _, a := range from {
		for rest := a.types & acceptedTypes; rest != 0; {
			// Types that the same alternatives take go together.
			one := schema.Types(1) << bits.TrailingZeros8(uint8(rest))
			types, candidates := rest, []*alternative(nil)
			for _, b := range to {
				if b.types&one == 0 {
					types &^= b.types
				} else if types &= b.types; !a.otherVariant(b) {
					candidates = append(candidates, b)
				}
			}
			rest &^= types
			found = append(found, c.best(a, types, candidates)...)
		}
	}
	for _, b := range to {
		if b.tag != "" && sentTypes&schema.Object != 0 && !slices.ContainsFunc(from, b.mayOverlap) {
			found = append(found, c.variant(b, false)...)
		}
	}
	return found
}

func typesOf(alternatives []*alternative) (types schema.Types) {
	for _, a := range alternatives {
		types |= a.types
	}
	return types
}

// variant words a variant that only one side has.
func (c *comparison) variant(a *alternative, breaking bool) (found findings) {
	verb := "lost"
	if breaking == c.output {
		verb = "gained"
	}
	found.add(breaking, "%s the variant %q", verb, a.tag)
	return found
}

// best returns the changes from a to the candidate that differs least.
func (c *comparison) best(a *alternative, types schema.Types, candidates []*alternative) (best findings) {
	if len(candidates) == 0 {
		return c.variant(a, true)
	}
	for i, b := range candidates {
		found := c.alternatives(a, b, types)
		if n, least := found.breaking(), best.breaking(); i == 0 || n < least || n == least && len(found) < len(best) {
			best = found
		}
		if len(best) == 0 {
			break
		}
	}
	// Several candidates may share out its values.
	if values, ok := a.values(types); ok && len(values) > 1 && len(candidates) > 1 && best.breaking() > 0 {
		best = nil
		for _, v := range values {
			if found := c.best(a.only(v), schema.TypeOf(v), candidates); found.breaking() > 0 {
				best = append(best, found...)
			}
		}
	}
	return best
}

func (c *comparison) alternatives(a, b *alternative, types schema.Types) findings {
	found := slices.Concat(c.keywords(a, b, types), c.assertions(a, b))
	if types&schema.Array != 0 {
		found = append(found, c.items(a, b)...)
	}
	if types&schema.Object != 0 {
		found = slices.Concat(found, c.properties(a, b), c.extraKeys(a, b), c.oneofs(a, b))
	}
	if a.tag == "" || b.tag == "" {
		return found
	}
	var inVariant findings
	inVariant.addUnder(gen.Step{Kind: gen.VariantStep, Name: a.tag}, found)
	return inVariant
}

func (c *comparison) items(a, b *alternative) (found findings) {
	for i := range max(a.tupleLength(), b.tupleLength()) + 1 {
		if i < a.rule.ItemCount.Max {
			found.addUnder(gen.Step{Kind: gen.ElementStep}, c.shapes(a.item(i), b.item(i)))
		}
	}
	return found
}
