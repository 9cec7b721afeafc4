package translate

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// families are the keywords whose meaning depends on one another. Each depends on those before it.
var families = [][]string{
	{"properties", "patternProperties", "additionalProperties"},
	{"prefixItems", "items", "additionalItems"},
	{"if", "then", "else"},
	{"contains", "minContains", "maxContains"},
}

// withDependents returns a keyword and those that would refuse too much without it.
func withDependents(name string) []string {
	for _, family := range families {
		if i := slices.Index(family, name); i >= 0 {
			return family[i:]
		}
	}
	return []string{name}
}

// dropRefused leaves node with the keywords that the target takes, in the form that it takes them.
func (t *translator) dropRefused(node *jsontree.Value, dropped *dropped) {
	before := &jsontree.Value{Kind: jsontree.Object, Members: slices.Clone(node.Members)}
	for _, keyword := range before.Members {
		restated, ok := t.restate(before, keyword)
		switch {
		case node.Get(keyword.Key) == nil: // dropped with its family
		case !ok || t.wouldRefuseMore(before, keyword):
			dropped.take(node, withDependents(keyword.Key)...)
		case restated.Key != keyword.Key:
			node.Delete(keyword.Key)
			node.Set(restated.Key, restated.Value)
		default:
			node.Set(keyword.Key, restated.Value)
		}
	}
}

// lists reports whether the target keeps a keyword with some operand.
func (t *translator) lists(name string) bool {
	return t.Keeps == nil || t.Keeps[name] != nil
}

func (t *translator) keeps(node *jsontree.Value, keyword jsontree.Member) bool {
	switch {
	case keyword.Key == "description":
		return true
	case !t.lists(keyword.Key), t.Keeps != nil && !t.Keeps[keyword.Key](keyword.Value):
		return false
	}
	return t.Refuses == nil || !t.Refuses(t.source, node, keyword)
}

// restate returns a keyword of node in a form that means the same, and reports whether the target takes that form.
func (t *translator) restate(node *jsontree.Value, keyword jsontree.Member) (jsontree.Member, bool) {
	ok := true
	switch {
	case keyword.Key == "pattern":
		keyword.Value, ok = t.portablePattern(keyword.Value)
	case keyword.Key == "patternProperties":
		keyword.Value, ok = t.portablePatternKeys(keyword.Value)
	case keyword.Key == "const" && !t.keeps(node, keyword) && node.Get("enum") == nil:
		keyword = jsontree.Member{Key: "enum", Value: jsontree.NewArray(keyword.Value)}
	case keyword.Key == "enum" && len(keyword.Value.Items) == 0: // many readers refuse an empty enum
		keyword = jsontree.Member{Key: "not", Value: jsontree.NewObject()}
		ok = node.Get("not") == nil
	}
	return keyword, ok && t.keeps(node, keyword)
}

// wouldRefuseMore reports whether a keyword would refuse valid values once node is translated.
// Dropping a rule makes a subschema accept more, and under these keywords that makes node accept less.
func (t *translator) wouldRefuseMore(node *jsontree.Value, keyword jsontree.Member) bool {
	switch keyword.Key {
	case "not", "if":
		return !t.staysExact(keyword.Value)
	case "maxContains":
		return !t.staysExact(node.Get("contains"))
	case "unevaluatedProperties", "unevaluatedItems":
		return !t.staysExact(node)
	}
	return false
}

// staysExact reports whether the reader will accept the same values as the registry for each of the untranslated nodes.
func (t *translator) staysExact(nodes ...*jsontree.Value) bool {
	exact := true
	for _, node := range nodes {
		schema.Walk(node, func(_ string, inner *jsontree.Value) {
			exact = exact && !t.loosens(inner) && (inner.Get("$ref") == nil || !t.looseInSource()[schema.Target(t.source, inner)])
		})
	}
	return exact
}

// looseInSource returns the schemas of t.source that hold, or refer to, one that translating loosens.
// They are found once, since every union of a large schema may lead to all of its definitions.
func (t *translator) looseInSource() map[*jsontree.Value]bool {
	if t.loose != nil {
		return t.loose
	}
	var queue []*jsontree.Value
	usedBy := map[*jsontree.Value][]*jsontree.Value{}
	for _, node := range schema.Reachable(t.source) {
		for sub := range schema.Subschemas(node) {
			usedBy[sub.Node] = append(usedBy[sub.Node], node)
		}
		target := schema.Target(t.source, node)
		usedBy[target] = append(usedBy[target], node)
		if t.loosens(node) {
			queue = append(queue, node)
		}
	}
	t.loose = map[*jsontree.Value]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !t.loose[queue[0]] {
			t.loose[queue[0]] = true
			queue = append(queue, usedBy[queue[0]]...)
		}
	}
	return t.loose
}

// loosens reports whether the reader may accept a value that node's own keywords refuse.
func (t *translator) loosens(node *jsontree.Value) bool {
	switch {
	case t.Lenient != nil && t.Lenient(node):
		return true
	case t.Keeps != nil && schema.ExclusiveKeys(node) != nil:
		return true
	case node.Get("$ref") != nil && !t.hasLastingTarget(node):
		return true
	}
	return slices.ContainsFunc(node.Members, func(keyword jsontree.Member) bool {
		_, ok := t.restate(node, keyword)
		return !ok && constrains(keyword.Key)
	})
}

// constrains reports whether a keyword has a part in ruling values out.
func constrains(name string) bool {
	k := schema.Find(name)
	return k != nil && (k.Asserts() || k.Role == schema.Qualifying)
}
