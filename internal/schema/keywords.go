package schema

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// An Operand is the kind of value that a keyword takes.
type Operand uint8

// The operands.
const (
	TakesNumber     Operand = iota
	TakesCount              // an integer, zero or more
	TakesText               // a string
	TakesFlag               // true or false
	TakesInstance           // a value of the schema's own type
	TakesInstances          // a list of such values
	TakesSchema             // a schema
	TakesSchemaList         // a list of schemas
	TakesSchemaMap          // an object whose values are schemas
	TakesNames              // names of types or of keys
)

// A Role says what a keyword does in a schema.
type Role uint8

// The roles.
const (
	// OnValue keywords annotate or constrain a value and leave its shape alone. Directives and hooks may set them.
	OnValue Role = iota
	// Shaping keywords give a value its type, properties or items.
	Shaping
	// Combining keywords bring in other schemas for the same value.
	Combining
	// Conditional keywords become a rule's Conditions.
	Conditional
	// Qualifying keywords mean something only beside a conditional one, as "then" does beside "if".
	Qualifying
	// Defining keywords hold schemas for references to point at.
	Defining
)

// A Keyword is a key that a schema may have.
type Keyword struct {
	Name  string
	On    Types // the values that it bears on
	Takes Operand
	Role  Role
	// SameValue is set if the schemas in its operand apply to the value itself, not to an item, a member or a key.
	SameValue bool

	// since is the draft that brought it in, where older drafts must ignore it.
	since draft

	// The rest is set only on an OnValue keyword that can rule a value out.

	// phrase completes "must …".
	phrase func(operand *jsontree.Value) string
	// enforce adds the keyword's check to a rule. want is the message for a value that fails it. See enforce.go.
	enforce func(r *Rule, operand *jsontree.Value, want string) error
	// intersect returns one operand that says all that a and b say, or nil if there is none.
	intersect func(a, b *jsontree.Value) *jsontree.Value
}

// Vocabulary is the one table of keywords. The compiler, the generator, hooks, providers, the playground and
// compat all read it. OnValue keywords stand in the order in which schemas show them.
var Vocabulary = []*Keyword{
	{Name: "title", On: Any, Takes: TakesText},
	{Name: "description", On: Any, Takes: TakesText},
	{Name: "deprecated", On: Any, Takes: TakesFlag},
	{Name: "default", On: Any, Takes: TakesInstance},
	{Name: "enum", On: Any, Takes: TakesInstances, phrase: enumPhrase, enforce: enforceEnum, intersect: common},
	{Name: "const", On: Any, Takes: TakesInstance, phrase: says("be %s"), enforce: enforceConst, intersect: same},
	{Name: "not", On: Any, Takes: TakesSchema, SameValue: true, phrase: notPhrase, enforce: enforceNot, intersect: same},
	numberBound("minimum", "be at least %s", bound{lower: true}),
	numberBound("exclusiveMinimum", "be greater than %s", bound{lower: true, exclusive: true}),
	numberBound("maximum", "be at most %s", bound{}),
	numberBound("exclusiveMaximum", "be less than %s", bound{exclusive: true}),
	{Name: "multipleOf", On: Number, Takes: TakesNumber, phrase: says("be a multiple of %s"), enforce: enforceMultiple, intersect: coarser},
	sizeBound("minLength", "character", size{of: String, lower: true}),
	sizeBound("maxLength", "character", size{of: String}),
	{Name: "pattern", On: String, Takes: TakesText, phrase: patternPhrase, enforce: enforcePattern, intersect: same},
	{Name: "format", On: String, Takes: TakesText, phrase: formatPhrase, enforce: enforceFormat, intersect: same},
	{Name: "contentEncoding", On: String, Takes: TakesText, phrase: says("be encoded as %s"), enforce: enforceEncoding, intersect: same},
	sizeBound("minItems", "item", size{of: Array, lower: true}),
	sizeBound("maxItems", "item", size{of: Array}),
	{Name: "uniqueItems", On: Array, Takes: TakesFlag, phrase: uniquePhrase, enforce: enforceUnique, intersect: either},
	sizeBound("minProperties", "key", size{of: Object, lower: true}),
	sizeBound("maxProperties", "key", size{of: Object}),
	{Name: "examples", On: Any, Takes: TakesInstances},

	{Name: "type", On: Any, Takes: TakesNames, Role: Shaping},
	{Name: "properties", On: Object, Takes: TakesSchemaMap, Role: Shaping},
	{Name: "required", On: Object, Takes: TakesNames, Role: Shaping},
	{Name: "additionalProperties", On: Object, Takes: TakesSchema, Role: Shaping},
	{Name: "propertyNames", On: Object, Takes: TakesSchema, Role: Shaping},
	{Name: "items", On: Array, Takes: TakesSchema, Role: Shaping}, // or a list of them, before draft 2020

	{Name: "anyOf", On: Any, Takes: TakesSchemaList, Role: Combining, SameValue: true},
	{Name: "oneOf", On: Any, Takes: TakesSchemaList, Role: Combining, SameValue: true},
	{Name: "allOf", On: Any, Takes: TakesSchemaList, Role: Combining, SameValue: true},
	{Name: "$ref", On: Any, Takes: TakesText, Role: Combining},

	{Name: "prefixItems", On: Array, Takes: TakesSchemaList, Role: Conditional, since: draft2020},
	{Name: "additionalItems", On: Array, Takes: TakesSchema, Role: Conditional},
	{Name: "contains", On: Array, Takes: TakesSchema, Role: Conditional, since: draft6},
	{Name: "minContains", On: Array, Takes: TakesCount, Role: Qualifying, since: draft2019},
	{Name: "maxContains", On: Array, Takes: TakesCount, Role: Qualifying, since: draft2019},
	{Name: "unevaluatedItems", On: Array, Takes: TakesSchema, Role: Conditional, since: draft2019},
	{Name: "patternProperties", On: Object, Takes: TakesSchemaMap, Role: Conditional},
	{Name: "unevaluatedProperties", On: Object, Takes: TakesSchema, Role: Conditional, since: draft2019},
	{Name: "dependentRequired", On: Object, Takes: TakesNames, Role: Conditional, since: draft2019},
	{Name: "dependentSchemas", On: Object, Takes: TakesSchemaMap, Role: Conditional, SameValue: true, since: draft2019},
	{Name: "dependencies", On: Object, Takes: TakesSchemaMap, Role: Conditional, SameValue: true}, // or lists of names
	{Name: "if", On: Any, Takes: TakesSchema, Role: Conditional, SameValue: true, since: draft7},
	{Name: "then", On: Any, Takes: TakesSchema, Role: Qualifying, SameValue: true},
	{Name: "else", On: Any, Takes: TakesSchema, Role: Qualifying, SameValue: true},
	{Name: "$dynamicRef", On: Any, Takes: TakesText, Role: Conditional, since: draft2020},
	{Name: "$recursiveRef", On: Any, Takes: TakesText, Role: Conditional, since: draft2019},
	{Name: "contentMediaType", On: String, Takes: TakesText, Role: Conditional, since: draft7},

	{Name: "$defs", On: Any, Takes: TakesSchemaMap, Role: Defining},
	{Name: "definitions", On: Any, Takes: TakesSchemaMap, Role: Defining},
}

func numberBound(name, template string, b bound) *Keyword {
	k := &Keyword{Name: name, On: Number, Takes: TakesNumber, phrase: says(template), enforce: b.enforce, intersect: lesser}
	if b.lower {
		k.intersect = greater
	}
	return k
}

func sizeBound(name, unit string, s size) *Keyword {
	k := &Keyword{Name: name, On: s.of, Takes: TakesCount, phrase: counts("at most", unit), enforce: s.enforce, intersect: lesser}
	if s.lower {
		k.phrase, k.intersect = counts("at least", unit), greater
	}
	return k
}

// Keywords lists the OnValue keywords.
var Keywords = slices.DeleteFunc(slices.Clone(Vocabulary), func(k *Keyword) bool { return k.Role != OnValue })

var keywordsByName = func() map[string]*Keyword {
	byName := make(map[string]*Keyword, len(Vocabulary))
	for _, k := range Vocabulary {
		byName[k.Name] = k
	}
	return byName
}()

// Find returns the keyword called name, whatever its role, or nil.
func Find(name string) *Keyword { return keywordsByName[name] }

// Lookup returns the OnValue keyword called name, or nil.
func Lookup(name string) *Keyword {
	if k := Find(name); k != nil && k.Role == OnValue {
		return k
	}
	return nil
}

// Names returns the name of each OnValue keyword.
func Names() []string {
	names := make([]string, len(Keywords))
	for i, k := range Keywords {
		names[i] = k.Name
	}
	return names
}

// Assertions returns the name of each keyword that has a part in ruling values out.
func Assertions() []string {
	var names []string
	for _, k := range Vocabulary {
		if k.Asserts() || k.Role == Qualifying {
			names = append(names, k.Name)
		}
	}
	return names
}

// Asserts reports whether k, of any role, can rule a value out by itself. k may be nil.
func (k *Keyword) Asserts() bool {
	return k != nil && (k.Constrains() || k.Role == Shaping || k.Role == Combining || k.Role == Conditional)
}

// Constrains reports whether k is an OnValue keyword that can rule a value out.
func (k *Keyword) Constrains() bool { return k.enforce != nil }

// Phrase completes "must …" for k with the operand, as in "be at most 4". It is
// "" where k rules nothing out, or is no OnValue keyword.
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
	return a != nil && k.intersect(a, b).Equal(a)
}

// Check reports whether k can take the operand.
func (k *Keyword) Check(operand *jsontree.Value) error { return k.apply(newRule(), operand) }

// apply adds k's check to r.
func (k *Keyword) apply(r *Rule, operand *jsontree.Value) error {
	if want := k.Takes.mismatch(operand); want != "" {
		return fmt.Errorf("%s takes %s, got %s", k.Name, want, Show(operand))
	}
	if !k.Constrains() {
		return nil
	}
	return k.enforce(r, operand, "must "+k.Phrase(operand))
}

// mismatch describes the operands of kind o if v is not one of them, and is otherwise "".
func (o Operand) mismatch(v *jsontree.Value) string {
	switch {
	case o == TakesNumber && !v.Is(jsontree.Number):
		return "a number"
	case o == TakesCount && (TypeOf(v) != Integer || v.Decimal().Sign() < 0):
		return "a whole number, zero or more"
	case o == TakesText && !v.Is(jsontree.String):
		return "a string"
	case o == TakesFlag && !v.Is(jsontree.Bool):
		return "true or false"
	case o == TakesInstances && !v.Is(jsontree.Array):
		return "a list"
	}
	return ""
}
