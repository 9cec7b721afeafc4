package schema

import (
	"math"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Range holds the values from Min to Max, both included.
type Range[T int | int64 | float64] struct{ Min, Max T }

// Has reports whether n is in the range.
func (r Range[T]) Has(n T) bool { return r.Min <= n && n <= r.Max }

func (r *Range[T]) clear() { r.Min, r.Max = 1, 0 }

// A Rule is a compiled schema. It is never changed once it is built.
type Rule struct {
	Types  Types
	OrNull bool // null passes, whatever the rest of the rule says
	// Unconstrained is set if neither it nor a rule inside it asks for more than the shape of a Go type.
	Unconstrained bool
	Base64        bool
	Unique        bool
	// NeedsWholeValue is set if an array, an object or a boolean must be compared with others, for Unique or CheckValue.
	NeedsWholeValue bool
	// Text is set if it takes strings, and PassesText alone decides which.
	Text bool
	// AnyDateTime is set if it asks of a string only that it be a date-time.
	AnyDateTime   bool
	NumericString bool // its strings are numbers written as text

	// These ranges are fast paths, and no checks. A value inside one is sure to pass
	// every check. Any other goes to the Check methods, which decide.
	Booleans  bool // true and false are both inside
	Ints      Range[int64]
	Floats    Range[float64]
	Length    Range[int] // of an ASCII string
	ItemCount Range[int]
	KeyCount  Range[int]

	Choices    []string // the strings of an enum that pass every check
	Properties []Property
	// These are shortcuts to Choices, and to the Properties that any call may send, as Quoted has them.
	ChoiceLiterals, KeyLiterals jsontext.Literals
	// RequiredOrDefault has a bit for each property that is required or has a default.
	RequiredOrDefault []uint64
	Extra             *Rule // for the values of keys that are no property; nil if there may be none
	Names             *Rule // for those keys themselves, or nil
	Items             *Rule
	Exclusive         [][]string // groups of keys, of which at most one may be sent

	Alternatives *Alternatives // if there are any, a value is read by the rule of the one that it fits
	Union        *Union        // tells apart those of them that take objects, where a key does
	Conditions   []Condition
	// MaxEnumSize counts the values in the largest array or object that CheckValue compares with, itself included.
	MaxEnumSize int

	finished                   bool
	byName                     nameIndex
	choiceSet                  map[string]string // each of Choices, as its own value
	characters                 Range[int]        // the limits on the length of a string
	foldedChoices, foldedNames foldIndex

	enum           []*jsontree.Value
	limits         []numberLimit
	multiples      []jsontext.Decimal // the operands of multipleOf
	excludedFloats []excludedFloat

	sizeChecks   []sizeCheck
	stringChecks []check[string]
	numberChecks []check[jsontext.Decimal]
	valueChecks  []check[string] // of the canonical JSON of any other value
}

// A Property is a named key of an object.
type Property struct {
	Name     string
	Quoted   string         // as compact JSON has it, with the colon
	Brief    jsontext.Brief // of Quoted, if that is brief
	Rule     *Rule
	Default  string // JSON, or ""
	Required bool
	Removed  bool  // a caller may not send it, but its default holds
	Groups   []int // the indexes of its groups in the object's Exclusive
}

// Anything accepts every JSON value.
var Anything = func() *Rule {
	r := newRule()
	r.Unconstrained, r.Text, r.finished = true, true, true
	r.Extra, r.Items = r, r
	r.RequiredOrDefault = []uint64{0}
	return r
}()

// These accept every value of one type.
var (
	OnlyNull  = Static{&Spec{Types: Null}}.Build().Rule
	AnyObject = Static{&Spec{Types: Object}}.Build().Rule
)

func newRule() *Rule {
	all := Range[int]{0, math.MaxInt}
	return &Rule{
		Types: Any, Booleans: true, Length: all, characters: all, ItemCount: all, KeyCount: all,
		Ints:   Range[int64]{math.MinInt64, math.MaxInt64},
		Floats: Range[float64]{-math.MaxFloat64, math.MaxFloat64},
	}
}

// Index returns the index of the property called name, or -1.
func (r *Rule) Index(name string) int { return r.byName.find(r.Properties, name) }

// Choice returns the rule's own copy of s, if s is among Choices.
func (r *Rule) Choice(s string) (choice string, ok bool) {
	choice, ok = r.choiceSet[s]
	return choice, ok
}

// ChoiceInOtherCase returns the one choice that is s in another letter case.
func (r *Rule) ChoiceInOtherCase(s string) (choice string, ok bool) {
	i, _ := r.foldedChoices.find(s)
	if i < 0 {
		return "", false
	}
	return r.Choices[i], true
}

// FoldsToProperty reports whether key is a property's name, in any letter case. r must take extra keys.
func (r *Rule) FoldsToProperty(key string) bool {
	_, found := r.foldedNames.find(key)
	return found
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

// Expected describes the values that r takes, as in "an integer".
func (r *Rule) Expected(types Types) string {
	if len(r.enum) > 0 {
		return "one of " + List(r.enum)
	}
	if r.Alternatives != nil {
		return r.Alternatives.expected(r.OrNull)
	}
	return types.String()
}
