package derive

import (
	"cmp"
	"go/token"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// placing says how a value is used.
type placing struct {
	inline   bool // it must not be a reference
	nullable bool // a nil pointer or union is written as null
}

// value returns the schema of one use of a type.
func (b *builder) value(v *model.Value, p placing) *jsontree.Value {
	t := v.Type.Deref()
	own, inner := b.split(t, v.Label, v.Keywords)
	build := func(keywords []model.Keyword) *jsontree.Value {
		node := b.shape(t, v, inner)
		b.keywords(node, t, v.Label, keywords)
		return node
	}
	var node *jsontree.Value
	if b.defined[t] && !p.inline {
		// A use with rules of its own gets a definition of its own, which may then hold itself.
		rules := slices.DeleteFunc(slices.Clone(own), annotates)
		key := definition{t: t}
		if len(rules)+len(inner) > 0 {
			key.use = v.Keywords[0].Pos
		}
		node, own = b.reference(key, func() *jsontree.Value { return build(rules) }), slices.DeleteFunc(own, func(k model.Keyword) bool { return !annotates(k) })
	} else {
		node = build(nil)
	}
	if doc := strings.TrimSpace(cmp.Or(v.Doc, t.Doc) + "\n\n" + listConstants(t)); doc != "" {
		node.Set("description", jsontree.NewString(doc))
	}
	b.keywords(node, t, v.Label, own)
	if p.nullable && (v.Type.Kind == model.Pointer || t.Kind == model.Union) {
		return orNull(node)
	}
	return node
}

// split tells the keywords of t itself from those of its elements.
func (b *builder) split(t *model.Type, label string, keywords []model.Keyword) (own, inner []model.Keyword) {
	for _, k := range keywords {
		switch {
		case len(k.Within) == 0:
			own = append(own, k)
		case k.Within[0] == "items" && t.Types() == schema.Array || k.Within[0] == "values" && t.Kind == model.Map:
			k.Within = k.Within[1:]
			inner = append(inner, k)
		case t.Kind != model.Invalid:
			b.errorf(k.Pos, label, "%s.%s is for %s, and this is %s", k.Within[0], k.Name, map[string]string{"items": "an array", "values": "a map"}[k.Within[0]], t.Types())
		}
	}
	return own, inner
}

func annotates(k model.Keyword) bool { return k.Name != "type" && !schema.Lookup(k.Name).Constrains() }

// listConstants describes an enum's values, where the values alone do not.
func listConstants(t *model.Type) string {
	if t.Kind == model.Quoted {
		t = t.Elem
	}
	var lines []string
	for _, c := range t.Enum {
		text := strings.Join(strings.Fields(c.Doc), " ")
		if t.Kind != model.String && !strings.HasPrefix(text, c.Name) {
			text = strings.TrimSuffix(c.Name+": "+text, ": ")
		}
		if text != "" {
			lines = append(lines, "- "+c.Value.Text+": "+text)
		}
	}
	return strings.Join(lines, "\n")
}

// A definition is an entry of $defs: a type, with the rules written at use if there are any.
type definition struct {
	t   *model.Type
	use token.Position
}

func (b *builder) reference(key definition, build func() *jsontree.Value) *jsontree.Value {
	if b.names[key] == "" {
		name := key.t.Name
		for n := 2; b.defs.Get(name) != nil; n++ {
			name = key.t.Name + strconv.Itoa(n)
		}
		b.names[key] = name
		b.defs.Set(name, jsontree.NewObject()) // holds the name meanwhile
		b.defs.Set(name, build())
	}
	return jsontree.NewObject().Set("$ref", jsontree.NewString("#/$defs/"+url.PathEscape(b.names[key])))
}

// orNull widens node to take null too.
func orNull(node *jsontree.Value) *jsontree.Value {
	types := schema.TypesOf(node)
	if node.Get("$ref") == nil && node.Get("anyOf") == nil && node.Get("const") == nil && node.Get("not") == nil && node.Get("allOf") == nil {
		if types != schema.Any {
			node.Set("type", (types | schema.Null).Value())
		}
		if enum := node.Get("enum"); enum != nil && !slices.ContainsFunc(enum.Items, jsontree.NewNull().Equal) {
			enum.Items = append(enum.Items, jsontree.NewNull())
		}
		return node
	}
	either := jsontree.NewObject().Set("anyOf", jsontree.NewArray(node, jsontree.NewObject().Set("type", schema.Null.Value())))
	if description := node.Delete("description"); description != nil {
		either.Set("description", description)
	}
	return either
}

// shape returns the schema of t itself, which is no pointer. inner are keywords for its elements.
func (b *builder) shape(t *model.Type, use *model.Value, inner []model.Keyword) *jsontree.Value {
	node := jsontree.NewObject()
	if t.Types() != schema.Any && t.Kind != model.Union {
		node.Set("type", t.Types().Value())
	}
	own, typeInner := b.split(t, t.Name, t.Keywords)
	inner = slices.Concat(typeInner, inner)
	element := func() *jsontree.Value {
		return b.value(&model.Value{Type: t.Elem, Label: use.Label, Pos: use.Pos, Keywords: inner}, placing{nullable: !b.input})
	}
	switch t.Kind {
	case model.Array:
		length := jsontree.NewNumber(strconv.FormatInt(t.Len, 10))
		node.Set("items", element()).Set("minItems", length).Set("maxItems", length)
	case model.Slice:
		node.Set("items", element())
	case model.Map:
		b.mapOf(node, t, element())
		if t.Key.Kind == model.Int && len(t.Key.Keywords) > 0 {
			b.errorf(use.Pos, use.Label, "the keywords of %s cannot be stated for a map's keys, which are strings in JSON", t.Key.Name)
		}
	case model.Struct:
		b.object(node, t.Fields)
	case model.Union:
		b.union(node, t)
	case model.Quoted:
		spelled(node, t.Elem)
		if len(t.Elem.Keywords) > 0 {
			b.errorf(use.Pos, use.Label, `the keywords of %s cannot be stated for a value inside a string; remove ",string"`, t.Elem.Name)
		}
	default:
		leaf(node, t)
	}
	b.keywords(node, t, t.Name, own)
	return node
}

func leaf(node *jsontree.Value, t *model.Type) {
	if l := model.Leaves[t.Kind]; l.Keyword != "" {
		node.Set(l.Keyword, jsontree.NewString(l.Operand))
	}
	if t.Format != "" {
		node.Set("format", jsontree.NewString(t.Format))
	}
	if t.Enum != nil {
		node.Set("enum", constantValues(t, (*jsontree.Value).Clone))
	} else if t.Kind == model.Int {
		// 64-bit limits would only mislead those who read numbers as floats.
		least, greatest := rangeOf(t)
		if t.Bits < 64 || t.Unsigned {
			node.Set("minimum", least)
		}
		if t.Bits < 64 {
			node.Set("maximum", greatest)
		}
	}
}

func constantValues(t *model.Type, as func(*jsontree.Value) *jsontree.Value) *jsontree.Value {
	values := jsontree.NewArray()
	for _, c := range t.Enum {
		values.Items = append(values.Items, as(c.Value))
	}
	return values
}

// stringPattern matches a JSON string, less lone surrogates.
const stringPattern = `^"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"$`

// spelled says in node, a string's schema, that it holds the JSON of a t.
func spelled(node *jsontree.Value, t *model.Type) {
	pattern := schema.NumberPattern
	switch {
	case t.Enum != nil:
		node.Set("enum", constantValues(t, func(v *jsontree.Value) *jsontree.Value { return jsontree.NewString(v.String()) }))
		return
	case t.Kind == model.Bool:
		node.Set("enum", jsontree.NewStrings("true", "false"))
		return
	case t.Kind == model.String:
		pattern = stringPattern
	case t.Kind == model.Int && t.Unsigned:
		pattern = schema.UnsignedPattern
	case t.Kind == model.Int:
		pattern = schema.IntegerPattern
	}
	node.Set("pattern", jsontree.NewString(pattern))
}

// mapOf says in node that its extra keys and their values are those of the map t.
func (b *builder) mapOf(node *jsontree.Value, t *model.Type, values *jsontree.Value) {
	names := jsontree.NewObject()
	if t.Key.Kind == model.Int {
		spelled(names, t.Key)
	} else {
		names = b.shape(t.Key, &model.Value{}, nil)
		names.Delete("type")
	}
	if len(names.Members) > 0 {
		node.Set("propertyNames", names)
	}
	node.Set("additionalProperties", values)
}

func (b *builder) union(node *jsontree.Value, t *model.Type) {
	branches := jsontree.NewArray()
	for _, v := range t.Variants {
		branch := b.shape(v.Type, &model.Value{Label: v.Type.Name}, nil)
		if v.Type.Doc != "" {
			branch.Set("description", jsontree.NewString(v.Type.Doc))
		}
		for _, f := range v.Type.Fields {
			if f.Name == t.Discriminator && f.Type.Deref().Kind != model.String {
				b.errorf(f.Pos, f.Label, "it has the key of %s's discriminator, so it must be a string", t.Name)
			}
		}
		tag := jsontree.NewObject().Set("type", schema.String.Value()).Set("const", jsontree.NewString(v.Tag))
		properties := branch.Get("properties")
		properties.Delete(t.Discriminator)
		properties.Members = slices.Insert(properties.Members, 0, jsontree.Member{Key: t.Discriminator, Value: tag})
		schema.Unrequire(branch, t.Discriminator)
		branch.Set("required", jsontree.NewStrings(append([]string{t.Discriminator}, branch.Get("required").Strings()...)...))
		branches.Items = append(branches.Items, branch)
	}
	node.Set("anyOf", branches)
}
