// Package model is the typed description of a package's tools. The loader
// builds it; schemas and code are both derived from it, and nothing in it
// refers to go/types.
package model

import (
	"go/token"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// The import paths of toolgen and of its runtime.
const (
	ModulePath  = "github.com/toolgen/toolgen"
	RuntimePath = ModulePath + "/runtime"
)

// A Package is the tools of one Go package.
type Package struct {
	Name, Path string
	// Sets has the functions first, if there are any, and then each receiver's methods.
	Sets []*Set
	// Declared has each name in the package's scope.
	Declared map[string]bool
	// Uses has the declarations, of any package, that the tools are made from.
	Uses map[Use]bool
	// ReadOnly has the files that the user cannot edit: generated ones, and those of other modules.
	ReadOnly map[string]bool
}

// A Use is a type, constant, function or method, by its package's path and its own name.
type Use struct{ Path, Name string }

// A Set is the tools that one generated function or method returns.
type Set struct {
	Receiver *Receiver // nil for functions
	Tools    []*Tool
}

// A Receiver is a type with annotated methods.
type Receiver struct {
	Type    string
	Name    string // as its methods call it
	Pointer bool
}

// A Tool is an annotated function or method, or an exposed one.
type Tool struct {
	Func string
	// Field is the receiver's field that has the method, if it is exposed.
	Field string
	// Borrowed is set if the user cannot edit its comment.
	Borrowed bool
	Pos      token.Position

	Name, Title, Description string
	ReadOnly                 bool
	Confirm                  bool // every call needs approval
	Idempotent, Shared       bool
	Uncached                 bool // ttl=0, with which Idempotent is only a hint
	Destructive, OpenWorld   *bool
	RevealsCredentials       bool
	TTL, Timeout             time.Duration
	Override, Prepare        *Hook
	Check, ConfirmIf         *Check
	Tags                     []string
	Examples                 []Example
	Meta                     *jsontree.Value
	Icon                     string

	Params   []*Param
	Variadic bool
	// Input is the arguments object: a struct of the parameters, or the one that is flattened.
	Input *Value
	// Flattened is the parameter whose fields Input has, if there is one.
	Flattened *Param

	// Output is the result, or a struct of the results. It is nil where there is none.
	Output *Value
	// Whole is the one result that Output stands for. It is nil if Output is a struct of several.
	Whole        *Result
	Results      []*Result // less a final error
	ReturnsError bool
	// Blocks is the first result if that is the MCP SDK's CallToolResult. Output is then its structured content.
	Blocks *Blocks
	// NoOutputSchema is set by outputSchema=none.
	NoOutputSchema bool

	InputFile, OutputFile *SchemaFile

	// Package derive sets these from all the above.
	InputSchema, OutputSchema *jsontree.Value
}

// Selector names the tool's function, after the field that it is exposed from.
func (t *Tool) Selector() string { return strings.TrimPrefix(t.Field+"."+t.Func, ".") }

// An Example is the arguments of one whole call, from a //toolgen:example line.
type Example struct {
	// Arguments has its offsets counted from Pos.
	Arguments *jsontree.Value
	Pos       token.Position
}

// A Result is a result of a tool's function.
type Result struct {
	// Name is unique among the results, or "" if nothing is done with this one.
	Name string
	// Readers are left out of the JSON, and so must be closed.
	Readers []*Field
	// Status is set on an *http.Response whose status code is the only sign that the call failed.
	Status bool
}

// Blocks is a result that holds MCP's content blocks.
type Blocks struct {
	*Result
	ByValue bool // it is no pointer
}

// A Hook is the function or method that an option such as override= names.
type Hook struct {
	Func   string
	Method bool
}

// A Check is the function that check= or confirm= names. It takes the tool's
// parameters, though only one of the two may have a context before them.
type Check struct {
	Hook
	LeadingContext bool
	Variadic       bool // the last argument is passed with ...
}

// A SchemaFile is a schema that the author wrote.
type SchemaFile struct {
	Path, Text string
}

// A Source says where a parameter's value comes from.
type Source uint8

// The sources.
const (
	FromArguments Source = iota // of the call, which the language model sends
	FromContext
	FromRun
	FromInjection
	FromNothing // it is passed as nil, since the function does not read it
)

// A Param is a parameter of a tool's function.
type Param struct {
	Name   string
	Source Source
	GoType Spelling
	Type   *Type // nil unless it is FromArguments
}

// A Value is one use of a type, with the description and the keywords that it has there.
type Value struct {
	Type     *Type
	Label    string // how messages name the place
	Pos      token.Position
	Doc      string
	Keywords Keywords
}

// A Keyword is a schema keyword from a directive or a struct tag.
type Keyword struct {
	// Within leads from the value to the one that is meant: "items" or "values" for each level.
	Within []string
	Name   string
	Value  *directive.Value // nil for a bare flag
	Pos    token.Position
	// Inferred is set if it is from a tag or a marker that the user cannot edit,
	// and so is dropped if it does not fit.
	Inferred bool
}

// IsOn reports whether a keyword that is a flag is not set to false.
func (k Keyword) IsOn() bool { return k.Value == nil || k.Value.Raw != "false" }

// IsRule reports whether k can rule a value out. Any other leaves the schema of its type as it is.
func (k Keyword) IsRule() bool {
	keyword := schema.Lookup(k.Name)
	return k.Name == "type" || keyword != nil && keyword.Constrains()
}

// IsDateFormat reports whether k is format=date, which makes a time.Time a date.
func (k Keyword) IsDateFormat() bool {
	return k.Name == "format" && k.Value != nil && k.Value.Text() == "date"
}

// Keywords are those of one value and of its elements.
type Keywords []Keyword

// Has reports whether the value or its elements have one of the named keywords.
func (ks Keywords) Has(names ...string) bool {
	return slices.ContainsFunc(ks, func(k Keyword) bool { return slices.Contains(names, k.Name) })
}

// HasOwn reports whether the value itself has one of the named keywords.
func (ks Keywords) HasOwn(names ...string) bool {
	return slices.ContainsFunc(ks, func(k Keyword) bool { return len(k.Within) == 0 && slices.Contains(names, k.Name) })
}
