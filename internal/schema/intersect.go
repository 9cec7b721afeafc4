package schema

import (
	"github.com/toolgen/toolgen/internal/jsontree"
)

// Each of these functions intersects two operands of one keyword: see Keyword.intersect.

func greater(a, b *jsontree.Value) *jsontree.Value {
	if b.Decimal().Cmp(a.Decimal()) > 0 {
		return b
	}
	return a
}

func lesser(a, b *jsontree.Value) *jsontree.Value {
	if greater(b, a) == a {
		return b
	}
	return a
}

func coarser(a, b *jsontree.Value) *jsontree.Value {
	switch {
	case a.Decimal().IsMultipleOf(b.Decimal()):
		return a
	case b.Decimal().IsMultipleOf(a.Decimal()):
		return b
	}
	return nil
}

func same(a, b *jsontree.Value) *jsontree.Value {
	if a.Equal(b) {
		return a
	}
	return nil
}

func either(a, b *jsontree.Value) *jsontree.Value { return jsontree.NewBool(a.IsTrue() || b.IsTrue()) }

// common keeps the values of a that b has too.
func common(a, b *jsontree.Value) *jsontree.Value {
	inB, kept := valueSet(b.Items), jsontree.NewArray()
	for _, v := range a.Items {
		if inB[v.Canonical()] {
			kept.Items = append(kept.Items, v)
		}
	}
	return kept
}

func valueSet(values []*jsontree.Value) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, v := range values {
		set[v.Canonical()] = true
	}
	return set
}
