package translate

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/wording"
)

// dropped collects what is taken out of one subschema, for its description.
type dropped struct {
	types     schema.Types // that the subschema allows
	sentences []string
	// quoted has the keywords that have no sentence. They are quoted as a schema.
	quoted jsontree.Value
	// all has every dropped keyword, since the words may refer to defs.
	all jsontree.Value
}

func (d *dropped) say(sentence string) {
	if sentence != "" {
		d.sentences = append(d.sentences, sentence)
	}
}

// take moves keywords out of node, and reports whether it had any of them.
func (d *dropped) take(node *jsontree.Value, names ...string) (found bool) {
	// Beside properties alone, the list of properties says that there are no others.
	impliedClosed := node.Get("additionalProperties").IsFalse() && node.Get("patternProperties") == nil
	for _, name := range names {
		operand := node.Delete(name)
		found = found || operand != nil
		if operand != nil && (name != "additionalProperties" || !impliedClosed) {
			d.add(name, operand)
		}
	}
	return found
}

// takeExclusiveKeys moves the groups of keys that exclude one another out of node's allOf.
func (d *dropped) takeExclusiveKeys(node *jsontree.Value) {
	groups := schema.ExclusiveKeys(node)
	for _, keys := range groups {
		d.say(wording.AtMostOne(keys))
	}
	schema.DropExclusive(node, slices.Concat(groups...))
}

// silent are the keywords that tell a reader nothing about a value.
var silent = []string{"$schema", "$id", "$comment", "$anchor", "$vocabulary", "discriminator", "readOnly", "writeOnly"}

func (d *dropped) add(name string, operand *jsontree.Value) {
	d.all.Kind = jsontree.Object
	d.all.Members = append(d.all.Members, jsontree.Member{Key: name, Value: operand})
	switch {
	case schema.Lookup(name) != nil:
		d.say(wording.Keyword(d.types, schema.Lookup(name), operand))
	case slices.Contains(silent, name), strings.HasPrefix(name, "x-"):
	case name == "allOf" && Each(hasOnlySentences)(operand):
		for _, part := range operand.Items {
			for _, m := range part.Members {
				d.add(m.Key, m.Value)
			}
		}
	case name == "propertyNames":
		d.sentences = append(d.sentences, wording.Keys(operand)...)
	case name == "contentMediaType":
		d.say("Its media type is " + operand.Text + ".")
	default:
		d.quoted.Kind = jsontree.Object
		d.quoted.Set(name, operand)
	}
}

func hasOnlySentences(node *jsontree.Value) bool {
	lacksSentence := func(keyword jsontree.Member) bool { return schema.Lookup(keyword.Key) == nil }
	return node.Is(jsontree.Object) && !slices.ContainsFunc(node.Members, lacksSentence)
}

// describe puts what was dropped into node's description, or into RootNotes.
func (t *translator) describe(node *jsontree.Value, d *dropped) {
	t.useDefs(&d.all)
	if len(d.quoted.Members) > 0 {
		d.say(wording.AlsoFit(&d.quoted))
	}
	if node != t.Schema || !t.PlainRoot {
		t.annotate(node, d.sentences...)
		return
	}
	// Ollama drops the root's description, and other providers read it as well in the tool's.
	if t.Keeps != nil && node.Get("description") != nil {
		t.RootNotes = append(t.RootNotes, node.Delete("description").Str())
	}
	if len(d.sentences) > 0 {
		t.RootNotes = slices.Concat(t.RootNotes, []string{"The arguments as a whole:"}, d.sentences)
	}
}

// annotate adds sentences to node's description.
func (t *translator) annotate(node *jsontree.Value, sentences ...string) {
	if len(sentences) == 0 {
		return
	}
	SpellOut(node)
	text := node.Get("description").Str()
	if t.OpenAPI30 { // its descriptions are Markdown, so the sentences get a paragraph
		text = strings.TrimSpace(text + "\n\n" + strings.Join(sentences, " "))
	} else {
		text = wording.Extend(text, sentences...)
	}
	node.Set("description", jsontree.NewString(text))
	t.isolateRef(node)
}
