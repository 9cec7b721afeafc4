package schema

import (
	"math"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Range holds the values from Min to Max, both included.
type Range[T int | int64 | float64] struct{ Min, Max T }

// Has reports whether n is in the range.
func (r Range[T]) Has(n T) bool { return r.Min <= n && n <= r.Max }

func (r *Range[T]) clear() { r.Min, r.Max = 1, 0 }

// A Rule is a compiled schema. It is never changed once compiled.
//
// Its ranges are shortcuts: a value inside one is sure to pass every check, and
// any other goes to the Check methods, which have the last word.
type Rule struct {
	Types         Types
	Unconstrained bool // nothing here or below needs more than the shape of a Go type
	Base64        bool
	Unique        bool
	Whole         bool // an array or object must be looked at whole, for Unique or CheckValue
	OrNull        bool // null passes, whatever the rest of the rule says
	Decimal       bool // its strings spell numbers

	Ints       Range[int64]
	Floats     Range[float64]
	Length     Range[int] // of an ASCII string
	ItemCount  Range[int]
	KeyCount   Range[int]
	Choices    []string // the strings of an enum that pass every check
	Properties []Property
	Needed     []uint64 // a bit for each property that is required or has a default
	Extra      *Rule    // for keys that are no property; nil where there may be none
	Names      *Rule    // for those keys themselves, or nil
	Items      *Rule
	Exclusive  [][]string // groups of keys, of which at most one may be sent

	Alternatives *Alternatives // if there are any, a value is read by the rule of the one that it fits
	Union        *Union        // tells apart those of them that take objects, where a key does
	Conditions   []Condition
	// ListedSize is how many values, itself included, the largest array or object has that CheckValue knows.
	ListedSize int

	finished bool
	byName   nameIndex
	// Where they are many: the places of Choices, and Choices and the names of Properties in any letter case.
	chosen                     map[string]int32
	foldedChoices, foldedNames foldIndex

	enum    []*jsontree.Value
	barred  []barredFloat
	edges   []edge
	steps   []jsontext.Decimal
	sizes   []sizeCheck
	texts   []check[string]
	numbers []check[jsontext.Decimal]
	values  []check[string] // of the canonical JSON of any other value
}

// A Property is a named key of an object.
type Property struct {
	Name   string
	Quoted string // as compact JSON has it, with the colon
	// Words is a short Quoted as the codec compares it, and Mask says which of their bits count.
	Words, Mask [3]uint64
	Brief       jsontext.Brief // of Quoted, if that is brief
	Rule        *Rule
	Default     string // JSON, or ""
	Required    bool
	Removed     bool  // a caller may not send it, but its default holds
	Guarded     bool  // it is Removed or in Groups, so the codec takes no shortcut to it
	Groups      []int // its places in the object's Exclusive
}

// Anything accepts every JSON value.
var Anything = func() *Rule {
	r := newRule()
	r.Unconstrained, r.finished, r.Extra, r.Items, r.Needed = true, true, r, r, []uint64{0}
	return r
}()

// These accept every value of one type.
var (
	OnlyNull  = only(Null)
	AnyObject = only(Object)
)

func only(types Types) *Rule {
	r := newRule()
	r.Types, r.Extra, r.Items, r.Needed = types, Anything, Anything, Anything.Needed
	r.finishValues()
	return r
}

func newRule() *Rule {
	all := Range[int]{0, math.MaxInt}
	return &Rule{
		Types: Any, Length: all, ItemCount: all, KeyCount: all,
		Ints:   Range[int64]{math.MinInt64, math.MaxInt64},
		Floats: Range[float64]{-math.MaxFloat64, math.MaxFloat64},
	}
}

// Up to this many strings, comparing each is quicker than hashing one.
const fewStrings = 8

// Index returns the place of the property called name, or -1.
func (r *Rule) Index(name string) int { return r.byName.find(r.Properties, name) }

// Listed reports whether CheckValue has anything to check.
func (r *Rule) Listed() bool { return len(r.values) > 0 }

// Choice returns the rule's own copy of s, if s is among Choices.
func (r *Rule) Choice(s string) (choice string, ok bool) {
	if r.chosen != nil {
		place, ok := r.chosen[s]
		if !ok {
			return "", false
		}
		return r.Choices[place], true
	}
	for _, choice := range r.Choices {
		if choice == s {
			return choice, true
		}
	}
	return "", false
}

// ChoiceInOtherCase returns the one choice that is s in another letter case.
func (r *Rule) ChoiceInOtherCase(s string) (match string, ok bool) {
	if r.foldedChoices != nil {
		place, _ := r.foldedChoices.find(s)
		if place < 0 {
			return "", false
		}
		return r.Choices[place], true
	}
	for _, choice := range r.Choices {
		if strings.EqualFold(choice, s) {
			if ok && choice != match {
				return "", false
			}
			match, ok = choice, true
		}
	}
	return match, ok
}

// FoldsToProperty reports whether key is a property's name, in any letter case.
func (r *Rule) FoldsToProperty(key string) bool {
	if r.foldedNames != nil {
		_, found := r.foldedNames.find(key)
		return found
	}
	for i := range r.Properties {
		if strings.EqualFold(r.Properties[i].Name, key) {
			return true
		}
	}
	return false
}

func (r *Rule) propertyNames() []string {
	names := make([]string, len(r.Properties))
	for i := range r.Properties {
		names[i] = r.Properties[i].Name
	}
	return names
}

// IsTag reports whether r takes just one value.
func (r *Rule) IsTag() bool { return len(r.enum) == 1 }

// Keys returns the names of the properties that a caller may send.
func (r *Rule) Keys() []string {
	var names []string
	for _, p := range r.Properties {
		if !p.Removed {
			names = append(names, p.Name)
		}
	}
	return names
}

// Wanted words the values that r takes, as in "an integer".
func (r *Rule) Wanted(types Types) string {
	if len(r.enum) > 0 {
		return "one of " + List(r.enum)
	}
	if r.Alternatives != nil {
		return r.Alternatives.wanted(r.OrNull)
	}
	return types.String()
}
