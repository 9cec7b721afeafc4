package schema

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Alternatives are the branches of an "anyOf" or a "oneOf". Each branch's rule
// also holds all that the schema says beside them, so a value is read by that rule alone.
type Alternatives struct {
	// ExactlyOne is set if a value could fit several branches, and must not.
	ExactlyOne bool
	Index      *BranchIndex // nil if few branches take objects, or a Union tells them apart

	Written []*Rule // the branches as the schema lists them

	branches []*Rule // with those that list scalars joined into one
	byKind   [7][]*Rule
}

// kinds are the types that a value's first byte tells apart.
var kinds = []Types{String, Number, Boolean, Array, Object, Null}

// Taking returns the branches that a value of the kind can fit. Numbers are one kind.
func (a *Alternatives) Taking(kind Types) []*Rule { return a.byKind[bits.TrailingZeros8(uint8(kind))] }

// A Union is a choice of objects that one key tells apart.
type Union struct {
	TagRule  *Rule // for an object with that key, which is its one property, and any others
	Variants map[string]*Rule
}

// NewUnion returns a union whose variants accept anything.
func NewUnion(key string, tags []string) *Union {
	tag := enumSpec(String, jsontree.NewStrings(tags...))
	object := &Spec{Types: Object, Properties: []PropertySpec{{Name: key, Spec: tag, Required: true}}}
	u := &Union{TagRule: Static{object}.Build().Rule, Variants: map[string]*Rule{}}
	for _, tag := range tags {
		u.Variants[tag] = Anything
	}
	return u
}

func enumSpec(types Types, values *jsontree.Value) *Spec {
	return &Spec{Types: types, Constraints: []Constraint{{Keyword: Lookup("enum"), Operand: values}}}
}

// finish sorts the branches by kind, and returns the types that they allow.
func (a *Alternatives) finish() (types Types) {
	for _, branch := range a.branches {
		branch.finishValues()
		types |= branch.Types
	}
	a.Written = slices.Clone(a.branches)
	a.joinConstants()
	for _, kind := range kinds {
		refusesKind := func(branch *Rule) bool { return branch.possibleTypes()&kind == 0 }
		a.byKind[bits.TrailingZeros8(uint8(kind))] = slices.DeleteFunc(slices.Clone(a.branches), refusesKind)
	}
	return types
}

// joinConstants makes one enum of the branches that list scalars, which is how schemas give each value a title.
func (a *Alternatives) joinConstants() {
	var types Types
	values, listed := jsontree.NewArray(), 0
	for _, branch := range a.branches {
		if branch.isScalarEnum() {
			types |= branch.Types
			values.Items = append(values.Items, branch.enum...)
			listed++
		}
	}
	// Under "oneOf" a value that two branches list is invalid, which one enum cannot say.
	if listed < 2 || a.ExactlyOne && len(valueSet(values.Items)) < len(values.Items) {
		return
	}
	joined := Static{enumSpec(types, values)}.Build().Rule
	first := slices.IndexFunc(a.branches, (*Rule).isScalarEnum)
	a.branches = slices.Insert(slices.DeleteFunc(a.branches, (*Rule).isScalarEnum), first, joined)
}

// isScalarEnum reports whether r takes the scalars in r.enum, and nothing else.
func (r *Rule) isScalarEnum() bool {
	plain := r.enum != nil && r.Alternatives == nil && r.Conditions == nil && !r.OrNull && !r.Base64
	return plain && r.possibleTypes()&^Scalar == 0
}

// possibleTypes returns r.Types, less those that its enum has no value of.
func (r *Rule) possibleTypes() (types Types) {
	if r.enum == nil {
		return r.Types
	}
	if r.OrNull {
		types = Null
	}
	for _, v := range r.enum {
		types |= TypeOf(v)
	}
	return types
}

func (b *builder) finishAlternatives(r *Rule) {
	a := r.Alternatives
	if a == nil {
		return
	}
	r.Union = unionOf(a.Taking(Object))
	if r.Union == nil {
		a.Index = indexBranches(a.Taking(Object))
	}
	overlap := slices.ContainsFunc(kinds, func(kind Types) bool {
		return len(a.Taking(kind)) > 1 && (kind != Object || r.Union == nil)
	})
	a.ExactlyOne = a.ExactlyOne && overlap
	b.Partial = b.Partial || a.ExactlyOne // a repair for one branch may suit another too
	onlyTagged := r.Union != nil && r.Types&^Null == Object && len(a.Taking(Null)) == 0
	b.Branching = b.Branching || !onlyTagged
}

// unionOf finds a key that every branch requires, with strings that no other branch takes. It is nil if there is none.
func unionOf(branches []*Rule) *Union {
	if len(branches) == 0 {
		return nil
	}
	for _, p := range branches[0].Properties {
		if u := unionBy(p.Name, branches); u != nil {
			return u
		}
	}
	return nil
}

func unionBy(key string, branches []*Rule) *Union {
	var tags []string
	variants := map[string]*Rule{}
	for _, branch := range branches {
		i := branch.Index(key)
		if i < 0 {
			return nil
		}
		p := &branch.Properties[i]
		if !p.Required || p.Rule.Choices == nil || p.Rule.possibleTypes() != String {
			return nil
		}
		for _, tag := range p.Rule.Choices {
			if variants[tag] != nil {
				return nil
			}
			tags = append(tags, tag)
			variants[tag] = branch
		}
	}
	u := NewUnion(key, tags)
	u.Variants = variants
	return u
}

// expected describes the values that the branches take.
func (a *Alternatives) expected(orNull bool) string {
	var types Types
	if orNull {
		types = Null
	}
	var phrases []string
	for _, branch := range a.branches {
		if len(branch.enum) > 0 {
			phrases = append(phrases, branch.Expected(branch.Types))
		} else {
			types |= branch.possibleTypes()
		}
	}
	if types != 0 || phrases == nil {
		phrases = append(phrases, types.String())
	}
	return strings.Join(phrases, ", or ")
}
