package derive

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// isRequired decides whether a caller must send f, and sets the default that its doc states.
func (b *builder) isRequired(f *model.Field, node *jsontree.Value) bool {
	b.applyStatedDefault(f, node)
	hasExcuse := node.Get("default") != nil || f.DocOptional
	// What the user says overrules a declaration that they cannot edit.
	if f.MarkedRequired && hasExcuse && !f.Borrowed {
		b.errorf(f.Pos, f.Label, "it is marked required, but also has a default or is documented as optional")
	}
	return !hasExcuse && (f.MarkedRequired || !f.Optional && !f.MarkedOptional)
}

// applyStatedDefault gives node the default that f's comment states, or checks it against the one that a keyword gave.
func (b *builder) applyStatedDefault(f *model.Field, node *jsontree.Value) {
	stated, given := statedDefault(f, node), node.Get("default")
	switch {
	case stated == nil:
		describeDefault(node, f.StatedDefault)
	case given == nil:
		node.Set("default", stated)
		b.checkInstance(node, f.Type.Deref(), stated, model.Keyword{Pos: f.DocPos}, f.Label, "the stated default")
	case !given.Equal(stated) && !sameDuration(f, given, stated):
		b.errorf(f.DocPos, f.Label, "the comment says that it defaults to %s, but its default is %s", stated, given)
	}
}

// describeDefault adds to the description a default that is no literal, such as that of "city (str, default=the caller's)".
func describeDefault(node *jsontree.Value, text string) {
	description := node.Get("description").Str()
	if slices.Contains([]string{"", "None", "nil", "null"}, text) || strings.Contains(strings.ToLower(description), "default") {
		return
	}
	node.Set("description", jsontree.NewString(strings.TrimSpace(description+" Defaults to "+text+".")))
}

func sameDuration(f *model.Field, a, b *jsontree.Value) bool {
	x, errA := time.ParseDuration(a.Str())
	y, errB := time.ParseDuration(b.Str())
	return f.Type.Deref().Kind == model.Duration && errA == nil && errB == nil && x == y
}

// statedDefault returns the X of "Defaults to X." if it is a literal of f's type.
func statedDefault(f *model.Field, node *jsontree.Value) *jsontree.Value {
	if f.StatedDefault == "" {
		return nil
	}
	text, quote := withoutQuotes(f.StatedDefault)
	word, types, kind := jsontree.NewString(text), schema.TypesOf(node), f.Type.Deref().Kind
	if types == schema.String {
		switch {
		case kind != model.String && engine.Misfit(word, schema.Compile(node)) != "":
			return nil // such as "now", for a time
		case quote != "" || kind == model.Duration || slices.ContainsFunc(node.Get("enum").Elements(), word.Equal):
			return word
		}
		return nil
	}
	if text == "True" || text == "False" {
		text = strings.ToLower(text)
	}
	value, err := jsontree.Parse(text)
	if quote == `"` || quote == "'" { // backquotes mark code, which may be of any type
		value, err = word, nil
	}
	if err != nil || schema.TypeOf(value)&types&f.Type.Types()&^schema.Null == 0 {
		return nil
	}
	return value
}

// withoutQuotes takes the quotes off `x`, 'x', "x" or `"x"`. quote is the innermost one, or "".
func withoutQuotes(literal string) (text, quote string) {
	text = literal
	for _, mark := range []string{"`", "'"} {
		if len(literal) >= 2 && strings.HasPrefix(literal, mark) && strings.Index(literal[1:], mark) == len(literal)-2 {
			text, quote = literal[1:len(literal)-1], mark
		}
	}
	if unquoted, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return unquoted, `"`
	}
	return text, quote
}
