package schema

import (
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// Show returns a value's JSON, short enough for a message.
func Show(v *jsontree.Value) string { return jsontext.Shorten(v.String(), shownBytes) }

// says returns a phrase function that puts the operand into template.
func says(template string) func(*jsontree.Value) string {
	return func(operand *jsontree.Value) string { return fmt.Sprintf(template, operand) }
}

// counts returns a phrase function for a limit on a size, as in "have at most 3 items".
func counts(limit, unit string) func(*jsontree.Value) string {
	return func(n *jsontree.Value) string {
		if n.Text == "1" {
			return "have " + limit + " 1 " + unit
		}
		return "have " + limit + " " + n.Text + " " + unit + "s"
	}
}

func enumPhrase(values *jsontree.Value) string { return "be one of " + List(values.Items) }

// List joins values for a message, leaving out the end of a long list.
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
	if phrase, ok := patternPhrases[expr.Text]; ok {
		return phrase
	}
	if phrase, ok := format.PatternPhrase(expr.Text); ok {
		return phrase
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

// excludedPattern returns the pattern in the operand of "not", if it says no more than that of strings.
func excludedPattern(operand *jsontree.Value) *jsontree.Value {
	expr, members := operand.Get("pattern"), 1
	if operand.Get("type").Str() == "string" {
		members++
	}
	if !expr.Is(jsontree.String) || len(operand.Members) != members {
		return nil
	}
	return expr
}

func notPhrase(operand *jsontree.Value) string {
	expr := excludedPattern(operand)
	values, listed := excluded(operand)
	switch {
	case expr.Str() == DotDotPattern:
		return "have no .. path segment"
	case expr != nil:
		return "not " + patternPhrase(expr)
	case listed && len(values) > 1:
		return "not be one of " + List(values)
	case listed:
		return "not be " + List(values)
	}
	return "not fit the schema " + operand.String()
}

func uniquePhrase(on *jsontree.Value) string {
	if on.IsTrue() {
		return "have no repeated items"
	}
	return ""
}

// FitsSeveral says that a value fits more than one branch of a "oneOf", given the indexes of the first two.
func FitsSeveral(first, second int) string {
	const message = "must fit exactly one of the schema's alternatives, but fits several, such as numbers %d and %d in its oneOf"
	return fmt.Sprintf(message, first+1, second+1)
}

// FitsNone says why the value at path fits no alternative, given the first problem with each.
func FitsNone(path string, reasons []Problem) string {
	var parts []string
	for i, reason := range reasons {
		text := strings.TrimSpace(strings.TrimPrefix(reason.Path, path) + " " + reason.Message)
		parts = append(parts, fmt.Sprintf("(%d) %s", i+1, jsontext.Shorten(text, 200)))
	}
	return jsontext.Shorten("must fit one of the schema's alternatives: "+strings.Join(parts, "; "), 600)
}
