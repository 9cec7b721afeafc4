// Package docparse reads a Go doc comment into a description, parameters,
// results and errors.
//
// It takes Google sections ("Args:"), Sphinx fields (":param x:"), tags
// ("@param x"), Go lists ("- x: text") and plain prose, in any mix and without
// being told which. Lines that are written for other tools are left out. A
// comment reads the same before and after gofmt.
package docparse

// Doc is what a comment says.
type Doc struct {
	// Description is all the prose outside the parameter, return and error
	// sections, with notes, warnings and examples.
	Description string
	Params      []Param
	// SwagParams are swag's "@Param" lines. They describe an HTTP request, and
	// so may name what the function does not take.
	SwagParams []SwagParam
	// Returns is the whole text of the return section.
	Returns string
	// ReturnType is the text of an ":rtype:" field.
	ReturnType string
	// Results are the "name: text" entries within Returns.
	Results []Param
	// Errors are the entries of the error sections. Text that names no error
	// is an entry with an empty Name.
	Errors []Param
	// Problems are in the order of their lines.
	Problems []Problem
}

// Param is one documented parameter, result or error.
type Param struct {
	// Name is bare: no backquotes, "*" or "...".
	Name string
	// Type is the stated type, if any, less the word "optional" and a default.
	Type        string
	Description string
	Optional    bool
	// Default is the X of "int, default X", as it is written. For a default
	// within Description, see [StatedDefault].
	Default string
	// Line is an index into the lines that were parsed.
	Line int
}

// SwagParam is one "@Param" line of swag.
type SwagParam struct {
	Param
	// In says where the request has it, such as "query" or "body".
	In string
	// Attributes has "minimum(1)" as "minimum": "1". Its keys are in lower case.
	Attributes map[string]string
}

// Problem is a mistake in a comment, such as a malformed Sphinx field or a
// parameter that is documented twice.
type Problem struct {
	// Line is an index into the lines that were parsed.
	Line    int
	Message string
}

// Parse reads a doc comment. The lines are as in the source with only the "//"
// removed and without directives, as [Lines] gives them.
//
// A list of "- name: text" items with no heading stays in the description; see
// [ParseFor].
func Parse(lines []string) *Doc {
	return ParseFor(lines, nil)
}

// ParseFor is [Parse] for a caller that knows the parameters. A list with no
// heading is a parameter list if at least one of its items names a parameter.
// All its "name: text" items are then Params, so that the caller can report one
// that is misspelt. isParam may be nil.
func ParseFor(lines []string, isParam func(name string) bool) *Doc {
	p := parser{lines: liftSections(joinWrappedTypes(readable(lines))), params: isParam, seen: map[string]int{}}
	return p.parse()
}

// Prose renders a comment as plain text, with no regard for sections: wrapped
// lines are joined, and paragraphs, lists and code blocks are kept.
func Prose(lines []string) string {
	text := beforeRule(readable(lines))
	if hasHangingIndent(text) {
		text = hang(text[0], text[1:])
	}
	return render(text)
}
