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

// required decides whether a caller must send f, and sets the default that its doc states.
func (b *builder) required(f *model.Field, node *jsontree.Value) bool {
	b.stateDefault(f, node)
	excused := node.Get("default") != nil || f.DocOptional
	// What the user says overrules a declaration that they cannot edit.
	if f.MarkedRequired && excused && !f.Borrowed {
		b.errorf(f.Pos, f.Label, "it is marked required, but also has a default or is documented as optional")
	}
	return !excused && (f.MarkedRequired || !f.Optional && !f.MarkedOptional)
}

func (b *builder) stateDefault(f *model.Field, node *jsontree.Value) {
	stated, given := statedDefault(f, node), node.Get("default")
	switch {
	case stated == nil:
		describeDefault(node, f.StatedDefault)
	case given == nil:
		node.Set("default", stated)
		b.checkInstance(node, f.Type.Deref(), stated, f.DocPos, f.Label, "the stated default")
	case !given.Equal(stated) && !sameDuration(f, given, stated):
		b.errorf(f.DocPos, f.Label, "the comment says that it defaults to %s, but its default is %s", stated, given)
	}
}

// describeDefault keeps in words a default that stood in the type's place and is no literal.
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
	text, types := f.StatedDefault, schema.TypesOf(node)
	if text == "" {
		return nil
	}
	inner, marked := text, false
	for _, quote := range []string{"`", "'"} {
		if len(text) >= 2 && strings.HasPrefix(text, quote) && strings.Index(text[1:], quote) == len(text)-2 {
			inner, marked = text[1:len(text)-1], true
		}
	}
	if unquoted, err := strconv.Unquote(inner); err == nil && inner[0] == '"' {
		inner, marked, text = unquoted, true, `"`
	}
	word := jsontree.NewString(inner)
	if types == schema.String {
		switch kind := f.Type.Deref().Kind; {
		case kind != model.String && engine.Misfit(word, schema.Compile(node)) != "":
			return nil // such as "now", for a time
		case marked || kind == model.Duration || slices.ContainsFunc(node.Get("enum").Elements(), word.Equal):
			return word
		}
		return nil
	}
	if inner == "True" || inner == "False" {
		inner = strings.ToLower(inner)
	}
	value, err := jsontree.Parse(inner)
	if text[0] == '"' || text[0] == '\'' {
		value, err = word, nil
	}
	if err != nil || schema.TypeOf(value)&types&f.Type.Types()&^schema.Null == 0 {
		return nil
	}
	return value
}
