package compat

import (
	"cmp"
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
	found   findings
	done    bool
	assumed bool     // it was met again before it was done, and taken to pass
	shapes  [2]shape // keeps their parts alive, since the pair's key holds their addresses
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

func (f findings) countBreaking() (n int) {
	for _, one := range f {
		if one.breaking {
			n++
		}
	}
	return n
}

// distinct keeps one path to each change: a shared definition may have very many.
func (f findings) distinct() findings {
	seenChanges, seenTexts := map[*change]bool{}, map[string]bool{}
	return slices.DeleteFunc(f, func(one finding) bool {
		text := fmt.Sprint(one.path, *one.change)
		repeated := seenChanges[one.change] || seenTexts[text]
		seenChanges[one.change], seenTexts[text] = true, true
		return repeated
	})
}

func compareSchemas(before, after *jsontree.Value, output bool) findings {
	if before.Equal(after) {
		return nil
	}
	c := &comparison{output: output, pairs: map[string]*pair{}}
	sent, accepted := swapForOutput(c, newDocument(before), newDocument(after))
	if !sent.hasOnlyPointers() || !accepted.hasOnlyPointers() {
		return unproven("its references are not all JSON pointers")
	}
	return c.compareShapes(sent.shapeOf(sent.root), accepted.shapeOf(accepted.root))
}

// swapForOutput turns (sent, accepted) into (old, new), and back.
func swapForOutput[T any](c *comparison, a, b T) (T, T) {
	if c.output {
		return b, a
	}
	return a, b
}

func unproven(why string) (found findings) {
	found.add(true, "changed in a way that cannot be shown to be harmless: %s", why)
	return found
}

// direction says whether a change lets more values through or fewer.
func (c *comparison) direction(breaking bool) string {
	if breaking == c.output {
		return "is wider"
	}
	return "is narrower"
}

// compareShapes compares each pair once. A pair that is met again inside itself is assumed to pass.
func (c *comparison) compareShapes(sent, accepted shape) findings {
	if len(sent.parts)+len(accepted.parts) == 0 {
		return nil
	}
	var found findings
	for _, k := range schema.Keywords {
		// compareProperty reports a change to an input's default.
		isAnnotation := !k.Constrains() && (k.Name != "default" || c.output)
		if isAnnotation && !sent.flattened().first(k.Name).Equal(accepted.flattened().first(k.Name)) {
			found.add(false, "has a change to its %s", k.Name)
		}
	}
	sent, accepted = sent.skipReference(), accepted.skipReference()
	key := sent.identity() + "|" + accepted.identity()
	p := c.pairs[key]
	if p != nil {
		p.assumed = p.assumed || !p.done
		return append(found, p.found...)
	}
	p = &pair{shapes: [2]shape{sent, accepted}}
	c.pairs[key] = p
	start := len(c.passed)
	p.found = c.matchAlternatives(sent, accepted).distinct()
	p.done = true
	if p.found.countBreaking() == 0 {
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

// skipReference skips a reference that adds no rule, so that each use of a definition is the same pair.
func (s shape) skipReference() shape {
	if len(s.parts) != 1 || s.parts[0].Get("$ref") == nil {
		return s
	}
	for _, m := range s.parts[0].Members {
		if k := schema.Lookup(m.Key); m.Key != "$ref" && (k == nil || k.Constrains()) {
			return s
		}
	}
	return s.shapeOf(schema.Target(s.root, s.parts[0]))
}

// identity returns a text that shapes with the same parts share.
func (s shape) identity() string {
	addresses := make([]string, len(s.parts))
	for i, part := range s.parts {
		addresses[i] = fmt.Sprintf("%p", part)
	}
	slices.Sort(addresses)
	return fmt.Sprint(addresses)
}

// matchAlternatives finds, for each alternative that is sent and each of its types, one that accepts it.
func (c *comparison) matchAlternatives(sent, accepted shape) (found findings) {
	from, okFrom := sent.alternatives()
	to, okTo := accepted.alternatives()
	if !okFrom || !okTo {
		if sent.fingerprint(sent.parts...) == accepted.fingerprint(accepted.parts...) {
			return nil
		}
		return unproven(fmt.Sprintf("it has more than %d alternatives", maxAlternatives))
	}
	sentTypes, acceptedTypes := typesOf(from), typesOf(to)
	if before, after := swapForOutput(c, sentTypes, acceptedTypes); before != after {
		found.add(sentTypes&^acceptedTypes != 0, "changed type from %s to %s", before, after)
	}
	for _, a := range from {
		for rest := a.types & acceptedTypes; rest != 0; {
			types, candidates := a.nextTypeGroup(rest, to)
			found = append(found, c.closest(a, types, candidates)...)
			rest &^= types
		}
	}
	for _, b := range to {
		if b.tag != "" && sentTypes&schema.Object != 0 && !slices.ContainsFunc(from, b.mayOverlap) {
			found = append(found, c.loneVariant(b, false)...)
		}
	}
	return found
}

// nextTypeGroup returns the first of types, with the others that just the same
// alternatives accept, and those of these alternatives that a's values may fit.
func (a *alternative) nextTypeGroup(types schema.Types, accepted []*alternative) (group schema.Types, candidates []*alternative) {
	first := schema.Types(1) << bits.TrailingZeros8(uint8(types))
	for _, b := range accepted {
		if b.types&first == 0 {
			types &^= b.types
			continue
		}
		types &= b.types
		if !a.isOtherVariant(b) {
			candidates = append(candidates, b)
		}
	}
	return types, candidates
}

func typesOf(alternatives []*alternative) (types schema.Types) {
	for _, a := range alternatives {
		types |= a.types
	}
	return types
}

// loneVariant reports a variant that only one side has.
func (c *comparison) loneVariant(a *alternative, breaking bool) (found findings) {
	verb := "lost"
	if breaking == c.output {
		verb = "gained"
	}
	found.add(breaking, "%s the variant %q", verb, a.tag)
	return found
}

// closest returns the changes from a to the candidate that differs least.
func (c *comparison) closest(a *alternative, types schema.Types, candidates []*alternative) (best findings) {
	if len(candidates) == 0 {
		return c.loneVariant(a, true)
	}
	for i, b := range candidates {
		found := c.compareAlternatives(a, b, types)
		if i == 0 || cmp.Or(found.countBreaking()-best.countBreaking(), len(found)-len(best)) < 0 {
			best = found
		}
		if len(best) == 0 {
			break
		}
	}
	// No one candidate accepts all of a's values, but each value may have one that accepts it.
	values, _ := a.values(types)
	if len(values) > 1 && len(candidates) > 1 && best.countBreaking() > 0 {
		best = nil
		for _, v := range values {
			if found := c.closest(a.only(v), schema.TypeOf(v), candidates); found.countBreaking() > 0 {
				best = append(best, found...)
			}
		}
	}
	return best
}

// compareAlternatives compares the values of the types. Here and in what it calls, a is sent and b accepts.
func (c *comparison) compareAlternatives(a, b *alternative, types schema.Types) findings {
	found := slices.Concat(c.compareKeywords(a, b, types), c.compareOpaqueRules(a, b))
	if types&schema.Array != 0 {
		found = append(found, c.compareItems(a, b)...)
	}
	if types&schema.Object != 0 {
		found = slices.Concat(found, c.compareProperties(a, b), c.compareExtraKeys(a, b))
		found = slices.Concat(found, c.brokenKeyGroups(a, b, true), c.brokenKeyGroups(b, a, false))
	}
	if a.tag == "" || b.tag == "" {
		return found
	}
	var inVariant findings
	inVariant.addUnder(gen.Step{Kind: gen.VariantStep, Name: a.tag}, found)
	return inVariant
}

func (c *comparison) compareItems(a, b *alternative) (found findings) {
	for i := range max(a.tupleLength(), b.tupleLength()) + 1 {
		if i < a.rule.ItemCount.Max {
			found.addUnder(gen.Step{Kind: gen.ElementStep}, c.compareShapes(a.item(i), b.item(i)))
		}
	}
	return found
}
