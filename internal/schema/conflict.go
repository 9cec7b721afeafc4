package schema

import (
	"math/big"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Conflict says why no value can meet r's own keywords, and is "" if one can.
// It does not look into properties, and null does not count as a value.
func (r *Rule) Conflict() string {
	switch types := r.Types &^ Null; {
	case r.Types == 0:
		return "no type is allowed"
	case r.enum != nil && len(r.enum) == 0:
		return "no value of enum or const meets the other keywords"
	case r.Alternatives != nil && !slices.ContainsFunc(r.Alternatives.branches, func(b *Rule) bool { return b.Conflict() == "" }):
		return "no alternative meets the other keywords"
	case types&Number != 0 && types&^Number == 0 && !r.hasNumber():
		return "no number meets minimum, maximum and multipleOf together"
	case types == String && r.sizeRange(String).empty():
		return "minLength is greater than maxLength"
	case types == Array && r.ItemCount.empty():
		return "minItems is greater than maxItems"
	case types == Array && r.Unique && r.Items.enum != nil && r.ItemCount.Min > len(r.Items.enum):
		return "minItems asks for more unique items than there are values"
	case types == Object && r.Union == nil && r.keyRange().empty():
		return "no object meets minProperties, maxProperties and required together"
	case types == Object && r.requiresRivals():
		return "it requires two keys of which at most one may be sent"
	}
	return ""
}

func (r *Rule) requiresRivals() bool {
	taken := make([]bool, len(r.Exclusive))
	for _, p := range r.Properties {
		for _, group := range p.Groups {
			if p.Required && taken[group] {
				return true
			}
			taken[group] = taken[group] || p.Required
		}
	}
	return false
}

// Enum returns the values of r's enum or const that meet its other keywords.
func (r *Rule) Enum() []*jsontree.Value { return slices.Clone(r.enum) }

func (r Range[T]) empty() bool { return r.Min > r.Max }

func (r *Rule) sizeRange(of Types) Range[int] {
	sizes := newRule().Length
	for _, c := range r.sizes {
		if c.of == of && c.lower {
			sizes.Min = max(sizes.Min, c.limit)
		} else if c.of == of {
			sizes.Max = min(sizes.Max, c.limit)
		}
	}
	return sizes
}

func (r *Rule) keyRange() Range[int] {
	keys, required := r.sizeRange(Object), 0
	for _, p := range r.Properties {
		if p.Required {
			required++
		}
	}
	if keys.Min = max(keys.Min, required); r.Extra == nil {
		keys.Max = min(keys.Max, len(r.Keys()))
	}
	return keys
}

// hasNumber reports whether some number lies within every pair of bounds, on the grid of steps.
func (r *Rule) hasNumber() bool {
	grid := r.grid()
	for _, low := range r.edges {
		for _, high := range r.edges {
			if !low.lower || high.lower {
				continue
			}
			first, open := low.at.Rat(), low.exclusive
			if grid != nil {
				first, open = nextOnGrid(first, grid, open), false
			}
			if order := first.Cmp(high.at.Rat()); order > 0 || order == 0 && (open || high.exclusive) {
				return false
			}
		}
	}
	return true
}

// grid returns the least common multiple of the steps, or nil if numbers are not confined to any.
func (r *Rule) grid() (grid *big.Rat) {
	if r.Types&Fraction == 0 {
		grid = big.NewRat(1, 1)
	}
	for _, step := range r.steps {
		if grid == nil {
			grid = step.Rat()
			continue
		}
		ratio := new(big.Rat).Quo(grid, step.Rat())
		grid.Mul(grid, new(big.Rat).SetInt(ratio.Denom()))
	}
	return grid
}

func nextOnGrid(from, grid *big.Rat, exclusive bool) *big.Rat {
	ratio := new(big.Rat).Quo(from, grid)
	steps := new(big.Int).Div(ratio.Num(), ratio.Denom())
	if exclusive || !ratio.IsInt() {
		steps.Add(steps, big.NewInt(1))
	}
	return ratio.Mul(ratio.SetInt(steps), grid)
}
