package provider

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/wording"
)

// A rewriter edits one schema until a dialect takes it. What it takes out it
// puts in words; the registry goes on enforcing the original.
type rewriter struct {
	*dialect
	references
	// overall is what was moved out of the root, for the tool's description.
	overall []string
	// refusal is the first reason why a closed dialect cannot express the schema.
	refusal string

	// By a property's rewritten schema: whether null stands for its absence, and its real name.
	nulled  map[*jsontree.Value]bool
	renamed map[*jsontree.Value]string
}

// rewrite takes over root.
func rewrite(root *jsontree.Value, d *dialect) *rewriter {
	w := &rewriter{dialect: d, references: gather(root), nulled: map[*jsontree.Value]bool{}, renamed: map[*jsontree.Value]string{}}
	w.node(root, "")
	defs := jsontree.NewObject()
	for i := 0; i < len(w.used); i++ {
		name := w.used[i]
		def := w.defs[name].Clone()
		if w.takes("$ref", nil) {
			w.insideCycle = w.recursive[name]
			w.node(def, name)
		} else {
			w.useAll(def)
		}
		defs.Members = append(defs.Members, jsontree.Member{Key: name, Value: def})
	}
	if len(defs.Members) > 0 {
		root.Set("$defs", defs)
	}
	return w
}

func (w *rewriter) refuse(place, why string) {
	if place == "" {
		place = "the input"
	}
	if w.closed && w.refusal == "" {
		w.refusal = place + " " + why
	}
}

// node rewrites a schema in place. place names the value that it describes.
func (w *rewriter) node(node *jsontree.Value, place string) {
	if node.Kind != jsontree.Object {
		if w.keeps == nil {
			return
		}
		spellOut(node)
	}
	var moved moved
	if w.keeps != nil || node == w.root {
		moved.takeExclusive(node)
	}
	if w.keeps != nil {
		defer w.flatten(node, &moved)()
		moved.takeExclusive(node) // those that an inlined definition brought
	}
	moved.types = schema.TypesOf(node)
	if moved.types&schema.Null == 0 {
		dropNotNull(node) // the type says as much
	}
	w.reference(node, &moved, place)
	w.alternatives(node, &moved)
	if w.keeps != nil {
		inferType(node)
	}
	if w.closed {
		w.checkClosable(node, &moved, place)
	}
	w.moveRefused(node, &moved)
	w.descend(node, place)
	w.describe(node, &moved)

	if w.singleTypes && node.Get("type").Is(jsontree.Array) {
		splitTypes(node)
	}
	w.isolateRef(node)
}

func (w *rewriter) isolateRef(node *jsontree.Value) {
	if w.loneRefs && node.Get("$ref") != nil && len(node.Members) > 1 {
		node.Set("anyOf", jsontree.NewArray(jsontree.NewObject().Set("$ref", node.Delete("$ref"))))
	}
}

// spellOut turns a boolean schema into the object that means the same.
func spellOut(node *jsontree.Value) {
	nothing := node.IsFalse()
	*node = *jsontree.NewObject()
	if nothing {
		node.Set("not", jsontree.NewObject())
	}
}

// flatten folds into node what a wrapper or a reference stands for, where the
// dialect needs that. The caller calls done once it has rewritten node.
func (w *rewriter) flatten(node *jsontree.Value, moved *moved) (done func()) {
	if all := node.Get("allOf").Elements(); len(all) == 1 && all[0].Is(jsontree.Object) && !hasAny(node, shapeKeywords...) {
		node.Delete("allOf")
		for _, m := range all[0].Members {
			if node.Get(m.Key) == nil {
				node.Set(m.Key, m.Value)
			} else {
				moved.add(m.Key, m.Value)
			}
		}
	}
	depth := len(w.inlining)
	for w.canInline(node) && (!w.takes("$ref", nil) || hasAny(node, "type", "properties", "anyOf", "oneOf")) {
		w.inline(node)
	}
	return func() { w.inlining = w.inlining[:depth] }
}

var shapeKeywords = []string{"type", "$ref", "anyOf", "oneOf", "properties", "items"}

func hasAny(node *jsontree.Value, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return node.Get(key) != nil })
}

func (w *rewriter) reference(node *jsontree.Value, moved *moved, place string) {
	if node.Get("$ref") == nil {
		return
	}
	switch name, ok := w.use(node); {
	case !ok:
		w.refuse(place, "has a $ref that is not a pointer into the schema")
		if w.keeps != nil {
			moved.take(node, "$ref")
		}
	case w.recursive[name]:
		if w.cycles++; w.recursion == noRecursion {
			w.refuse(place, "is recursive")
		}
	}
}

// alternatives leaves node with no union, or with an anyOf that stands alone.
func (w *rewriter) alternatives(node *jsontree.Value, moved *moved) {
	if node == w.root {
		// No provider takes these at the root, in any mode.
		if moved.take(node, "anyOf", "oneOf", "allOf", "not", "enum", "const") {
			moved.take(node, "unevaluatedProperties")
		}
		return
	}
	branches := schema.Branches(node)
	if w.keeps == nil || branches == nil {
		return
	}
	untyped := func(branch *jsontree.Value) bool {
		return !hasAny(branch, "type", "$ref", "anyOf", "oneOf", "enum", "const")
	}
	if hasAny(node, "properties", "items", "$ref") || node.Get("type") != nil && slices.ContainsFunc(branches, untyped) {
		moved.take(node, "anyOf", "oneOf")
		return
	}
	if node.Get("anyOf") == nil {
		if _, tags := schema.Discriminator(w.original, branches); tags == nil {
			moved.say(wording.ExactlyOne)
		}
		node.Set("anyOf", node.Delete("oneOf"))
	}
	types := schema.TypesOf(node)
	node.Delete("type")
	if slices.ContainsFunc(branches, func(b *jsontree.Value) bool { return schema.TypesOf(schema.Resolve(w.original, b))&^types != 0 }) {
		moved.say("Must be " + types.String() + ".")
	}
}

func (w *rewriter) moveRefused(node *jsontree.Value, moved *moved) {
	fixed := node.Get("const")
	if fixed != nil && !w.takes("const", fixed) && node.Get("enum") == nil && w.takes("enum", jsontree.NewArray(fixed)) {
		node.Set("enum", jsontree.NewArray(node.Delete("const")))
	}
	refuses := func(key string) bool { return node.Get(key) != nil && !w.takes(key, node.Get(key)) }
	// These speak of what their partners leave over, and would say too much alone.
	if refuses("prefixItems") || node.Get("items").Is(jsontree.Array) {
		moved.take(node, "prefixItems", "items", "additionalItems")
	}
	if refuses("patternProperties") {
		moved.take(node, "patternProperties", "additionalProperties")
	}
	if refuses("if") || refuses("then") || refuses("else") {
		moved.take(node, "if", "then", "else")
	}
	for _, m := range slices.Clone(node.Members) {
		if m.Key != "description" && !w.takes(m.Key, m.Value) {
			moved.take(node, m.Key)
		}
	}
	// Even outside strict mode, OpenAI refuses an array without items.
	if w.keeps == nil && node.Get("type") != nil && schema.TypesOf(node)&schema.Array != 0 && node.Get("items") == nil {
		node.Set("items", jsontree.NewObject())
	}
}

func (w *rewriter) descend(node *jsontree.Value, place string) {
	for _, m := range node.Members {
		switch m.Key {
		case "items":
			w.node(m.Value, place+"[]")
		case "additionalProperties":
			if m.Value.Is(jsontree.Object) {
				w.node(m.Value, place+".*")
			}
		case "anyOf", "oneOf", "allOf", "prefixItems":
			if m.Key == "anyOf" && w.distinctFirst {
				w.checkFirstKeys(m.Value.Items, place)
			}
			for _, branch := range m.Value.Items {
				w.node(branch, place)
			}
		case "properties":
		default:
			w.useAll(jsontree.NewObject().Set(m.Key, m.Value))
		}
	}
	w.properties(node, place)
}

func (w *rewriter) properties(node *jsontree.Value, place string) {
	required := map[string]bool{}
	for _, key := range node.Get("required").Strings() {
		required[key] = true
	}
	members := node.Get("properties").Entries()
	for _, m := range members {
		inner, cycles := strings.TrimPrefix(place+"."+m.Key, "."), w.cycles
		if w.requiresAll && !required[m.Key] {
			w.requireOptional(m.Value, inner)
		} else {
			w.node(m.Value, inner)
		}
		if w.recursion == optionalRecursion && w.insideCycle && w.cycles > cycles && required[m.Key] {
			schema.Unrequire(node, m.Key)
			w.annotate(m.Value, "Required.")
		}
	}
	if w.closed && node.Get("type") != nil && schema.TypesOf(node)&schema.Object != 0 {
		w.close(node)
	}
	if w.keys != nil {
		w.rename(node)
	}
}

// splitTypes spells a list of types as anyOf, with each keyword beside the type that it bears on.
func splitTypes(node *jsontree.Value) {
	branches, values := jsontree.NewArray(), node.Delete("enum")
	for _, name := range node.Delete("type").Items {
		branch, types := jsontree.NewObject().Set("type", name), schema.TypeNamed(name.Text)
		own := slices.DeleteFunc(slices.Clone(values.Elements()), func(v *jsontree.Value) bool { return schema.TypeOf(v)&types == 0 })
		if values != nil && len(own) == 0 {
			continue
		}
		if values != nil && types != schema.Null {
			branch.Set("enum", jsontree.NewArray(own...))
		}
		for _, m := range node.Members {
			if bearsOn(m.Key)&types != 0 {
				branch.Set(m.Key, m.Value)
			}
		}
		branches.Items = append(branches.Items, branch)
	}
	node.Members = slices.DeleteFunc(node.Members, func(m jsontree.Member) bool { return bearsOn(m.Key) != 0 })
	node.Set("anyOf", branches)
}

func bearsOn(keyword string) schema.Types {
	switch k := schema.Lookup(keyword); {
	case k != nil && k.Constrains() && k.On != schema.Any:
		return k.On
	case keyword == "items" || keyword == "prefixItems":
		return schema.Array
	case keyword == "properties" || keyword == "required" || keyword == "additionalProperties":
		return schema.Object
	}
	return 0
}
