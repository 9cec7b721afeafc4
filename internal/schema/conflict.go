package schema

import (
	"math"
	"math/big"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Conflict says why no value can meet r's own keywords, and is "" if one can.
// It does not look into properties, and null does not count as a value.
func (r *Rule) Conflict() string {
	types := r.Types &^ Null
	isPossible := func(branch *Rule) bool { return branch.Conflict() == "" }
	switch {
	case r.Types == 0:
		return "no type is allowed"
	case r.enum != nil && len(r.enum) == 0:
		return "no value of enum or const meets the other keywords"
	case r.Alternatives != nil && !slices.ContainsFunc(r.Alternatives.branches, isPossible):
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
	case types == Object && r.requiresExclusiveKeys():
		return "it requires two keys of which at most one may be sent"
	}
	return ""
}

func (r *Rule) requiresExclusiveKeys() bool {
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
	sizes := Range[int]{0, math.MaxInt}
	for _, c := range r.sizeChecks {
		if c.of == of {
			c.narrow(&sizes, c.limit)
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
	keys.Min = max(keys.Min, required)
	if r.Extra == nil {
		keys.Max = min(keys.Max, len(r.Keys()))
	}
	return keys
}

// hasNumber reports whether some number lies within every pair of limits, and is a multiple of all that it must be.
func (r *Rule) hasNumber() bool {
	step := r.commonMultiple()
	for _, low := range r.limits {
		for _, high := range r.limits {
			if !low.lower || high.lower {
				continue
			}
			first, open := low.at.Rat(), low.exclusive
			if step != nil {
				first, open = nextMultiple(first, step, open), false
			}
			order := first.Cmp(high.at.Rat())
			if order > 0 || order == 0 && (open || high.exclusive) {
				return false
			}
		}
	}
	return true
}

// commonMultiple returns the least number that every valid one is a multiple of, or nil if there is none.
func (r *Rule) commonMultiple() (common *big.Rat) {
	if r.Types&Fraction == 0 {
		common = big.NewRat(1, 1)
	}
	for _, multiple := range r.multiples {
		if common == nil {
			common = multiple.Rat()
			continue
		}
		ratio := new(big.Rat).Quo(common, multiple.Rat())
		common.Mul(common, new(big.Rat).SetInt(ratio.Denom()))
	}
	return common
}

// nextMultiple returns the least multiple of step that is at least from, or above it if exclusive is set.
func nextMultiple(from, step *big.Rat, exclusive bool) *big.Rat {
	ratio := new(big.Rat).Quo(from, step)
	count := new(big.Int).Div(ratio.Num(), ratio.Denom())
	if exclusive || !ratio.IsInt() {
		count.Add(count, big.NewInt(1))
	}
	return ratio.Mul(ratio.SetInt(count), step)
}
