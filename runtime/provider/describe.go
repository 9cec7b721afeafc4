package provider

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/wording"
)

// moved collects what is taken out of one schema.
type moved struct {
	types     schema.Types // of the value
	sentences []string
	// rest has what no sentence says, and is quoted as a schema.
	rest jsontree.Value
	// all has every keyword, for the definitions that the quotes refer to.
	all []jsontree.Member
}

func (m *moved) say(sentence string) { m.sentences = append(m.sentences, sentence) }

// take moves keywords out of node, and reports whether it had any of them.
func (m *moved) take(node *jsontree.Value, keys ...string) (found bool) {
	for _, key := range keys {
		if operand := node.Delete(key); operand != nil {
			m.add(key, operand)
			found = true
		}
	}
	return found
}

// takeExclusive moves the groups of keys that exclude one another, and leaves the rest of an allOf.
func (m *moved) takeExclusive(node *jsontree.Value) {
	groups := schema.ExclusiveKeys(node)
	for _, keys := range groups {
		m.say(wording.AtMostOne(keys))
	}
	schema.DropExclusive(node, slices.Concat(groups...))
}

// silent are the keywords that tell a model nothing about a value.
var silent = []string{"$schema", "$id", "$comment", "$anchor", "$vocabulary", "discriminator", "readOnly", "writeOnly"}

func (m *moved) add(key string, operand *jsontree.Value) {
	m.all = append(m.all, jsontree.Member{Key: key, Value: operand})
	switch k := schema.Lookup(key); {
	case k != nil:
		if text := wording.KeywordOf(m.types, k, operand); text != "" {
			m.say(text)
		}
	case slices.Contains(silent, key), strings.HasPrefix(key, "x-"):
	case key == "additionalProperties" && operand.IsFalse() && m.rest.Get("patternProperties") == nil:
		// The list of properties says as much.
	case key == "allOf" && each(onlyKeywords)(operand):
		for _, branch := range operand.Items {
			for _, member := range branch.Members {
				m.add(member.Key, member.Value)
			}
		}
	case key == "propertyNames":
		m.sentences = append(m.sentences, wording.Keys(operand)...)
	default:
		m.rest.Kind = jsontree.Object
		m.rest.Set(key, operand)
	}
}

func onlyKeywords(node *jsontree.Value) bool {
	return node.Is(jsontree.Object) && !slices.ContainsFunc(node.Members, func(m jsontree.Member) bool { return schema.Lookup(m.Key) == nil })
}

// describe puts what was moved into node's description, or for the root, into the tool's.
func (w *rewriter) describe(node *jsontree.Value, m *moved) {
	w.useAll(&jsontree.Value{Kind: jsontree.Object, Members: m.all})
	if len(m.rest.Members) > 0 {
		m.say(wording.AlsoFit(&m.rest))
	}
	switch {
	case node != w.root:
		w.annotate(node, m.sentences...)
	case len(m.sentences) > 0:
		w.overall = append([]string{"The arguments as a whole:"}, m.sentences...)
	}
	if own := node.Get("description"); node == w.root && own != nil && w.keeps != nil {
		// Ollama drops a root's description, and the others read it as well there.
		w.overall = append([]string{node.Delete("description").Str()}, w.overall...)
	}
}

func (w *rewriter) annotate(node *jsontree.Value, sentences ...string) {
	if len(sentences) == 0 {
		return
	}
	if node.Kind != jsontree.Object {
		spellOut(node)
	}
	node.Set("description", jsontree.NewString(extend(node.Get("description").Str(), sentences)))
	w.isolateRef(node)
}

// extend adds the sentences that text does not have yet.
func extend(text string, sentences []string) string {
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
