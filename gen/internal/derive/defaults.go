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

// applyDocDefault gives node the default that f's comment states, or checks it against the one that a keyword gave.
func (b *builder) applyDocDefault(f *model.Field, node *jsontree.Value) {
	fromDoc, fromKeyword := docDefault(f, node), node.Get("default")
	switch {
	case fromDoc == nil:
		describeDefault(node, f.DocDefault)
	case fromKeyword == nil:
		node.Set("default", fromDoc)
		b.checkInstance(node, f.Type.Deref(), fromDoc, model.Keyword{Pos: f.DocPos}, f.Label, "the stated default")
	case !fromKeyword.Equal(fromDoc) && !sameDuration(f, fromKeyword, fromDoc):
		b.errorf(f.DocPos, f.Label, "the comment says that it defaults to %s, but its default is %s", fromDoc, fromKeyword)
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

// docDefault returns the X of "Defaults to X." if it is a literal of f's type.
func docDefault(f *model.Field, node *jsontree.Value) *jsontree.Value {
	if f.DocDefault == "" {
		return nil
	}
	text, quote := withoutQuotes(f.DocDefault)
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
