package schema

import (
	"hash/crc32"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Spec is a rule as plain data, with references followed and "allOf" merged. The compiler makes one from a schema,
// generated code holds one as Go, and the builder turns either into a [Rule]. A nil *Spec accepts every value.
type Spec struct {
	Types       Types
	OrNull      bool // null passes, whatever the rest says
	Constraints []Constraint

	Properties []PropertySpec
	Closed     bool       // there may be no keys besides the properties
	Extra      *Spec      // for the values of other keys
	Names      *Spec      // for those keys themselves
	Exclusive  [][]string // groups of keys, of which at most one may be sent
	Items      *Spec

	Choice   string // "anyOf", "oneOf" or ""
	Branches []*Spec

	Conditions []ConditionSpec

	// Base is set only by generated code. The spec is then the base, with this one's Types, OrNull and Constraints added.
	Base *SharedSpec
}

// A Constraint is an OnValue keyword with its operand.
type Constraint struct {
	Keyword *Keyword
	Operand *jsontree.Value
}

// A PropertySpec is a [Property] as plain data.
type PropertySpec struct {
	Name     string
	Spec     *Spec
	Required bool
	Default  *jsontree.Value

	removed bool
	// candidates are the defaults that the schema states. The builder sets Default to the first that fits.
	candidates []candidateDefault
}

// A ConditionSpec is a [Condition] as plain data. [builder.condition] says what each keyword has for Operand and Specs.
type ConditionSpec struct {
	Keyword string
	Operand *jsontree.Value
	Specs   []*Spec

	external *External
}

// A SharedSpec is a function of generated code that several specs refer to, or that refers to itself.
type SharedSpec struct {
	ID   uintptr // tells it from other functions
	Spec func() *Spec
}

// IsAny reports whether s says nothing about a value.
func (s *Spec) IsAny() bool {
	return s == nil || s.Types == Any && !s.OrNull && !s.HasChecks() && !s.HasMembers() && s.Items == nil
}

// HasChecks reports whether s itself asks more of a value than a type, keys and items. It does not look into those.
func (s *Spec) HasChecks() bool {
	return s.Constraints != nil || s.Names != nil || s.Exclusive != nil || s.Choice != "" || s.Conditions != nil
}

// HasMembers reports whether s says which keys an object has, or what their values are.
func (s *Spec) HasMembers() bool { return s.Properties != nil || s.Closed || s.Extra != nil }

// expand returns s with its base filled in. Each base's function runs once, so that a recursive one ends.
func (b *builder) expand(s *Spec) *Spec {
	if s == nil || s.Base == nil {
		return s
	}
	base := b.bases[s.Base.ID]
	if base == nil {
		base = b.expand(s.Base.Spec())
		b.bases[s.Base.ID] = base
	}
	if s.Types == 0 && !s.OrNull && s.Constraints == nil {
		return base
	}
	expanded := *base
	expanded.Types |= s.Types
	expanded.OrNull = base.OrNull || s.OrNull
	expanded.Constraints = slices.Concat(base.Constraints, s.Constraints)
	*s = expanded // in place, so that it keeps its identity and is built once
	return s
}

// Static is a spec that generated code holds. It hides the spec, so that a public type can be defined as it.
type Static struct{ spec *Spec }

// NewStatic wraps a spec.
func NewStatic(s *Spec) Static { return Static{s} }

// Spec unwraps the spec.
func (s Static) Spec() *Spec { return s.spec }

// Build makes the rule.
func (s Static) Build() Compiled {
	b := newBuilder()
	return Compiled{b.build(s.spec), b.Traits}
}

// Checksum ties generated rules to the text of the schemas that they were compiled from.
func Checksum(input, output string) uint32 {
	sum := crc32.ChecksumIEEE(jsontext.ReadOnly(input))
	return crc32.Update(sum, crc32.IEEETable, jsontext.ReadOnly(output))
}
