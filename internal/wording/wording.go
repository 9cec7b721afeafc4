// Package wording puts into a description the rules of a schema that a provider
// or a document has no way to state.
package wording

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// ExactlyOne is what a oneOf says beyond an anyOf.
const ExactlyOne = "Must fit exactly one of the alternatives."

// AlsoFit quotes the rules that no sentence says.
func AlsoFit(rules *jsontree.Value) string {
	return "Must also fit the JSON Schema " + rules.String() + "."
}

// Keyword returns the sentence for a keyword on a value of one of types, or "" if the keyword says nothing.
func Keyword(types schema.Types, k *schema.Keyword, operand *jsontree.Value) string {
	return sentence(Must(types, k), k, operand)
}

// Must returns the words before k's phrase. They name the type that k bears on, if the value may have another.
func Must(types schema.Types, k *schema.Keyword) string {
	if types.Untyped() || types&k.On == 0 || types&^schema.Null&^k.On == 0 {
		return "Must "
	}
	return "If " + (types & k.On).String() + ", must "
}

// AtMostOne returns the sentence for a group of [schema.ExclusiveKeys].
func AtMostOne(keys []string) string {
	quoted := make([]string, len(keys))
	for i, key := range keys {
		quoted[i] = jsontext.Quote(key)
	}
	return "Set at most one of " + strings.Join(quoted, ", ") + "."
}

// Extend adds the sentences that text does not have yet.
func Extend(text string, sentences ...string) string {
	for _, s := range sentences {
		switch {
		case strings.Contains(text+" ", s+" "):
		case text == "":
			text = s
		case strings.ContainsAny(text[len(text)-1:], ".:!?"):
			text += " " + s
		default:
			text += "\n" + s
		}
	}
	return text
}

// WithExamples adds examples of a tool's arguments to its description, one on a line. It leaves out any that is not JSON.
func WithExamples(description string, examples []json.RawMessage) string {
	if len(examples) == 0 {
		return description
	}
	var lines bytes.Buffer
	for _, example := range examples {
		if json.Compact(&lines, example) == nil {
			lines.WriteByte('\n')
		}
	}
	return strings.TrimSpace(description + "\n\nExample arguments:\n" + lines.String())
}

// Keys returns the sentences for a propertyNames schema.
func Keys(names *jsontree.Value) (sentences []string) {
	if names.IsFalse() {
		return []string{"Must have no keys."}
	}
	for _, m := range names.Entries() {
		k := schema.Lookup(m.Key)
		switch {
		case m.Key == "description":
			sentences = append(sentences, "Each key: "+m.Value.Str())
		case m.Key == "examples":
			sentences = append(sentences, "Example keys: "+m.Value.String()+".")
		case m.Key == "type", k != nil && !k.Constrains():
		case k != nil && k.Check(m.Value) == nil:
			if text := sentence("Each key must ", k, m.Value); text != "" {
				sentences = append(sentences, text)
			}
		case m.Key == "allOf":
			for _, part := range m.Value.Items {
				sentences = append(sentences, Keys(part)...)
			}
		default:
			sentences = append(sentences, "Each key must fit the JSON Schema "+jsontree.NewObject().Set(m.Key, m.Value).String()+".")
		}
	}
	return sentences
}

// sentence words a keyword. must is what comes before its phrase, such as "Must ".
func sentence(must string, k *schema.Keyword, operand *jsontree.Value) string {
	switch {
	case k.Name == "enum": // its phrase is for messages, and cuts a long list short
		return must + "be one of " + operand.String() + "."
	case endsInPattern(k, operand): // a full stop would read as part of it
		return must + k.Phrase(operand) + " (RE2)."
	case k.Phrase(operand) != "":
		return must + k.Phrase(operand) + "."
	case k.Constrains(), operand.IsFalse() && k.Takes == schema.TakesFlag:
		return ""
	case k.Name == "default":
		return "Defaults to " + operand.String() + "."
	}
	label := strings.ToUpper(k.Name[:1]) + k.Name[1:]
	if k.Takes == schema.TakesFlag {
		return label + "."
	}
	return label + ": " + operand.String() + "."
}

func endsInPattern(k *schema.Keyword, operand *jsontree.Value) bool {
	var pattern *jsontree.Value
	switch k.Name {
	case "pattern":
		pattern = operand
	case "not":
		pattern = operand.Get("pattern")
	}
	return pattern != nil && strings.HasSuffix(k.Phrase(operand), pattern.Text)
}
