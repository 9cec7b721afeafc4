package rest

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// References are inlined only as deep as keeps a schema within this many parts:
// a few shared types can stand for billions.
const maxInlined = 5000

// translate returns a JSON Schema in the dialect of OpenAPI 3.0, with no
// reference left. It allows every value that root does, and words whatever else
// it lets in as a description. root is not changed.
func translate(root *jsontree.Value) *jsontree.Value {
	var best *jsontree.Value
	for depth := 0; ; depth++ {
		t := translator{root: root, enclosing: []*jsontree.Value{root}, maxDepth: depth}
		out := t.schema(root)
		if t.inlined > maxInlined {
			return best
		}
		if best = out; !t.tooDeep {
			return best
		}
	}
}

type translator struct {
	root      *jsontree.Value
	enclosing []*jsontree.Value // the root, and the targets that are being inlined
	maxDepth  int
	inlined   int
	tooDeep   bool
	loosened  int // how many rules have become words
}

// A draft is a translated schema, and the sentences that its description gains.
type draft struct {
	*jsontree.Value
	notes []string
}

// word puts into words a rule that the draft does not state.
func (t *translator) word(d *draft, sentence string) {
	t.loosened++
	d.notes = append(d.notes, sentence)
}

func (t *translator) schema(node *jsontree.Value) *jsontree.Value {
	if len(t.enclosing) > 1 {
		t.inlined++
	}
	if node.IsFalse() {
		return nothing()
	}
	d := &draft{Value: jsontree.NewObject()}
	if node.Get("$ref") != nil {
		target := schema.Target(t.root, node)
		if node = t.follow(d, node, target); target != nil {
			t.enclosing = append(t.enclosing, target)
			defer func() { t.enclosing = t.enclosing[:len(t.enclosing)-1] }()
		}
	}
	t.typeOf(d, node)
	t.keywords(d, node)
	t.children(d, node)
	t.combinators(d, node)
	t.leftovers(d, node)
	return d.finish()
}

// follow returns what a reference stands for: its target, or only the target's
// type where that would never end or take too much room.
func (t *translator) follow(d *draft, ref, target *jsontree.Value) *jsontree.Value {
	ref = ref.Clone()
	switch name := lastStep(ref.Get("$ref").Str()); {
	case target.IsTrue():
	case target.IsFalse():
		ref.Set("enum", jsontree.NewArray())
	case target == nil:
		t.word(d, "Must fit the schema "+ref.Get("$ref").Str()+".")
	case slices.Contains(t.enclosing, target):
		t.word(d, "Recursive: has the same shape as the enclosing "+name+".")
	case len(t.enclosing) > t.maxDepth || t.inlined > maxInlined:
		t.tooDeep = true
		t.word(d, "Must be a valid "+name+"; its fields are left out here.")
	default:
		if schema.Unroll(t.root, ref).Delete("$ref") != nil {
			t.loosened++ // a ring of references with no schema in it
		}
		return ref
	}
	ref.Delete("$ref")
	if types := t.typesOf(target); ref.Get("type") == nil && types != schema.Any && types != 0 {
		ref.Set("type", types.Value())
	}
	return ref
}

// typesOf returns the types that node allows, looking one level into a union.
func (t *translator) typesOf(node *jsontree.Value) schema.Types {
	branches := schema.Branches(node)
	if branches == nil {
		return schema.TypesOf(node)
	}
	var types schema.Types
	for _, branch := range branches {
		types |= schema.TypesOf(schema.Resolve(t.root, branch))
	}
	return types & schema.TypesOf(node)
}

// typeOf states node's types. 3.0 has one type to a schema, and a flag for null.
func (t *translator) typeOf(d *draft, node *jsontree.Value) {
	types := schema.TypesOf(node)
	switch named := (types &^ schema.Null).Value(); {
	case types == schema.Any || types == 0:
	case types == schema.Null:
		d.Set("enum", jsontree.NewArray(jsontree.NewNull()))
	case named.Is(jsontree.String):
		d.Set("type", named)
	default:
		choices := jsontree.NewArray()
		for _, name := range named.Items {
			choices.Items = append(choices.Items, t.schema(ofType(node, name)))
		}
		d.choose("anyOf", choices, types&schema.Null != 0)
	}
	if t.takesNull(node) {
		d.Set("nullable", jsontree.NewBool(true))
	}
}

func hasSeveralTypes(node *jsontree.Value) bool {
	types := schema.TypesOf(node)
	return types != schema.Any && len((types&^schema.Null).Value().Items) > 1
}

// ofType returns the schema for one of node's types, with the keywords that bear on that type alone.
func ofType(node, name *jsontree.Value) *jsontree.Value {
	one := object("type", name)
	for _, m := range node.Members {
		k := schema.Lookup(m.Key)
		if k != nil && k.On != schema.Any && k.On&schema.TypeNamed(name.Text) != 0 {
			one.Set(m.Key, m.Value)
		}
	}
	return one
}

// takesNull reports whether null may pass node. It does not follow references.
func (t *translator) takesNull(node *jsontree.Value) bool {
	isNull := func(v *jsontree.Value) bool { return v.Is(jsontree.Null) }
	if values := node.Get("enum"); values != nil && !slices.ContainsFunc(values.Items, isNull) {
		return false
	}
	if fixed := node.Get("const"); fixed != nil && !isNull(fixed) {
		return false
	}
	if isNull(node.Get("not").Get("const")) {
		return false
	}
	rulesOut := func(part *jsontree.Value) bool { return t.typesOf(schema.Resolve(t.root, part))&schema.Null == 0 }
	return t.typesOf(node)&schema.Null != 0 && !slices.ContainsFunc(node.Get("allOf").Elements(), rulesOut)
}

func (t *translator) children(d *draft, node *jsontree.Value) {
	if properties := node.Get("properties"); properties != nil {
		out := jsontree.NewObject()
		for _, m := range properties.Members {
			add(out, m.Key, t.schema(m.Value))
		}
		d.Set("properties", out)
	}
	if required := node.Get("required"); len(required.Elements()) > 0 {
		d.Set("required", required)
	}
	// Without the keyword beside it, each of these two would hold for more than it does.
	switch extra := node.Get("additionalProperties"); {
	case extra == nil || node.Get("patternProperties") != nil:
	case extra.Is(jsontree.Bool):
		d.Set("additionalProperties", extra)
	default:
		d.Set("additionalProperties", t.schema(extra))
	}
	switch items := node.Get("items"); {
	case items != nil && !isTuple(node):
		d.Set("items", t.schema(items))
	case d.Get("type").Str() == "array":
		d.Set("items", t.schema(jsontree.NewObject()))
	}
}

func isTuple(node *jsontree.Value) bool {
	return node.Get("prefixItems") != nil || node.Get("items").Is(jsontree.Array)
}

func nothing() *jsontree.Value { return object("not", object("nullable", jsontree.NewBool(true))) }
