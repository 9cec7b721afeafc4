package schema

import (
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/pattern"
	"github.com/toolgen/toolgen/internal/suggest"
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

// Show returns a value's JSON, short enough for a message.
func Show(v *jsontree.Value) string { return jsontext.Shorten(v.String(), shownBytes) }

func says(template string) func(*jsontree.Value) string {
	return func(operand *jsontree.Value) string { return fmt.Sprintf(template, operand) }
}

func counts(limit, one, many string) func(*jsontree.Value) string {
	return func(n *jsontree.Value) string {
		if n.Text == "1" {
			return "have " + limit + " 1 " + one
		}
		return "have " + limit + " " + n.Text + " " + many
	}
}

func enumPhrase(values *jsontree.Value) string { return "be one of " + List(values.Items) }

// List words values for a message, leaving out the end of a long list.
func List(values []*jsontree.Value) string {
	const most = 40
	var shown []string
	for _, v := range values[:min(len(values), most)] {
		shown = append(shown, Show(v))
	}
	if len(values) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(values)-most))
	}
	return strings.Join(shown, ", ")
}

func patternPhrase(expr *jsontree.Value) string {
	if known, ok := knownPatterns[expr.Text]; ok {
		return known.phrase
	}
	return "match the pattern " + expr.Text
}

func formatPhrase(name *jsontree.Value) string {
	if f, ok := format.Lookup(name.Text); ok {
		return fmt.Sprintf("be a valid %s, such as %q", f.Name, f.Example)
	}
	return "be a valid " + name.Text
}

// excluded returns the values that the operand of "not" lists, if it says nothing else.
func excluded(operand *jsontree.Value) (values []*jsontree.Value, ok bool) {
	if value := operand.Get("const"); value != nil {
		return []*jsontree.Value{value}, len(operand.Members) == 1
	}
	return operand.Get("enum").Elements(), operand.Get("enum").Is(jsontree.Array) && len(operand.Members) == 1
}

func notPhrase(operand *jsontree.Value) string {
	if values, ok := excluded(operand); ok && len(values) > 1 {
		return "not be one of " + List(values)
	} else if ok {
		return "not be " + List(values)
	}
	return "not fit the schema " + operand.String()
}

func enforceNot(r *Rule, operand *jsontree.Value, want string) error {
	values, ok := excluded(operand)
	if !ok {
		return errors.New(`not takes {"const": VALUE} or {"enum": [VALUES]}`)
	}
	r.checkListed(values, false, want)
	return nil
}

func uniquePhrase(on *jsontree.Value) string {
	if on.IsTrue() {
		return "have no repeated items"
	}
	return ""
}

func enforceConst(r *Rule, value *jsontree.Value, want string) error {
	return enforceEnum(r, jsontree.NewArray(value), want)
}

func enforceMultiple(r *Rule, operand *jsontree.Value, want string) error {
	step := operand.Decimal()
	if step.Sign() <= 0 {
		return errors.New("multipleOf must be greater than 0")
	}
	r.steps = append(r.steps, step)
	r.checkNumbers(want, func(n jsontext.Decimal) bool { return n.IsMultipleOf(step) })
	return nil
}

func enforcePattern(r *Rule, expr *jsontree.Value, want string) error {
	if known := knownPatterns[expr.Text]; known.match != nil {
		r.checkTexts(want, known.match)
		return nil
	}
	re, err := pattern.Compile(expr.Text)
	if err != nil {
		return fmt.Errorf("pattern is not RE2: %w", err)
	}
	r.checkTexts(want, re.Match)
	return nil
}

func enforceFormat(r *Rule, name *jsontree.Value, want string) error {
	f, ok := format.Lookup(name.Text)
	if !ok {
		return fmt.Errorf("format %q is not one of %s%s", name.Text, strings.Join(format.Names(), ", "), suggest.Hint(name.Text, format.Names()))
	}
	r.checkTexts(want, f.Valid)
	return nil
}

func enforceEncoding(r *Rule, name *jsontree.Value, _ string) error {
	if r.Base64 = name.Text == "base64"; !r.Base64 {
		return fmt.Errorf("contentEncoding %q is not base64", name.Text)
	}
	r.Length.clear()
	return nil
}

func enforceUnique(r *Rule, on *jsontree.Value, _ string) error {
	r.Unique = r.Unique || on.IsTrue()
	return nil
}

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
