package schema

import (
	"fmt"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// An Operand is the kind of value that a keyword takes.
type Operand uint8

// The operands.
const (
	TakesNumber    Operand = iota
	TakesCount             // an integer, zero or more
	TakesText              // a string
	TakesFlag              // true or false
	TakesInstance          // a value of the schema's own type
	TakesInstances         // a list of such values
	TakesSchema            // a schema
)

// A Keyword constrains or annotates a value without changing its shape.
type Keyword struct {
	Name  string
	On    Types // the values that it bears on
	Takes Operand

	// phrase completes "must …". A keyword that only annotates has none.
	phrase func(operand *jsontree.Value) string
	// enforce adds the keyword's check, worded as want, to a rule.
	enforce func(r *Rule, operand *jsontree.Value, want string) error
	// both returns one operand that says all that a and b say, or nil if there is none.
	both func(a, b *jsontree.Value) *jsontree.Value
}

// Keywords lists every keyword, in the order in which schemas show them.
// Directives, hooks, dynamic fields, providers and compat all read this table.
var Keywords = []*Keyword{
	{Name: "title", On: Any, Takes: TakesText},
	{Name: "description", On: Any, Takes: TakesText},
	{Name: "deprecated", On: Any, Takes: TakesFlag},
	{Name: "default", On: Any, Takes: TakesInstance},
	{"enum", Any, TakesInstances, enumPhrase, enforceEnum, common},
	{"const", Any, TakesInstance, says("be %s"), enforceConst, same},
	{"not", Any, TakesSchema, notPhrase, enforceNot, same},
	{"minimum", Number, TakesNumber, says("be at least %s"), bound{lower: true}.enforce, greater},
	{"exclusiveMinimum", Number, TakesNumber, says("be greater than %s"), bound{lower: true, exclusive: true}.enforce, greater},
	{"maximum", Number, TakesNumber, says("be at most %s"), bound{}.enforce, lesser},
	{"exclusiveMaximum", Number, TakesNumber, says("be less than %s"), bound{exclusive: true}.enforce, lesser},
	{"multipleOf", Number, TakesNumber, says("be a multiple of %s"), enforceMultiple, coarser},
	{"minLength", String, TakesCount, counts("at least", "character", "characters"), size{String, true}.enforce, greater},
	{"maxLength", String, TakesCount, counts("at most", "character", "characters"), size{String, false}.enforce, lesser},
	{"pattern", String, TakesText, patternPhrase, enforcePattern, same},
	{"format", String, TakesText, formatPhrase, enforceFormat, same},
	{"contentEncoding", String, TakesText, says("be encoded as %s"), enforceEncoding, same},
	{"minItems", Array, TakesCount, counts("at least", "item", "items"), size{Array, true}.enforce, greater},
	{"maxItems", Array, TakesCount, counts("at most", "item", "items"), size{Array, false}.enforce, lesser},
	{"uniqueItems", Array, TakesFlag, uniquePhrase, enforceUnique, either},
	{"minProperties", Object, TakesCount, counts("at least", "key", "keys"), size{Object, true}.enforce, greater},
	{"maxProperties", Object, TakesCount, counts("at most", "key", "keys"), size{Object, false}.enforce, lesser},
	{Name: "examples", On: Any, Takes: TakesInstances},
}

// Lookup returns the keyword called name, or nil.
func Lookup(name string) *Keyword {
	for _, k := range Keywords {
		if k.Name == name {
			return k
		}
	}
	return nil
}

// Names returns the name of each keyword.
func Names() []string {
	names := make([]string, len(Keywords))
	for i, k := range Keywords {
		names[i] = k.Name
	}
	return names
}

// Constrains reports whether k can rule a value out.
func (k *Keyword) Constrains() bool { return k.enforce != nil }

// Phrase completes "must …" for k with the operand, as in "be at most 4". It is
// "" where k rules nothing out.
func (k *Keyword) Phrase(operand *jsontree.Value) string {
	if !k.Constrains() {
		return ""
	}
	return k.phrase(operand)
}

// Implies reports whether each value that meets k with operand a also meets it
// with b. An absent operand rules nothing out.
func (k *Keyword) Implies(a, b *jsontree.Value) bool {
	if b == nil || k.Phrase(b) == "" {
		return true
	}
	return a != nil && k.both(a, b).Equal(a)
}

// Check reports whether k can take the operand.
func (k *Keyword) Check(operand *jsontree.Value) error { return k.apply(newRule(), operand) }

func (k *Keyword) apply(r *Rule, operand *jsontree.Value) error {
	var want string
	switch isNumber := operand.Is(jsontree.Number); {
	case k.Takes == TakesNumber && !isNumber:
		want = "a number"
	case k.Takes == TakesCount && (TypeOf(operand) != Integer || operand.Decimal().Sign() < 0):
		want = "a whole number, zero or more"
	case k.Takes == TakesText && !operand.Is(jsontree.String):
		want = "a string"
	case k.Takes == TakesFlag && !operand.Is(jsontree.Bool):
		want = "true or false"
	case k.Takes == TakesInstances && !operand.Is(jsontree.Array):
		want = "a list"
	case !k.Constrains():
		return nil
	default:
		return k.enforce(r, operand, "must "+k.phrase(operand))
	}
	return fmt.Errorf("%s takes %s, got %s", k.Name, want, Show(operand))
}
