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

// usage says how a value is used.
type usage struct {
	inline   bool // it must not be a reference
	nullable bool // a nil pointer or union is null
}

// valueSchema returns the schema of one use of a type.
func (b *builder) valueSchema(v *model.Value, u usage) *jsontree.Value {
	t := v.Type.Deref()
	own, inner := b.splitKeywords(t, v.Label, v.Keywords)
	var node *jsontree.Value
	if b.defined[t] && !u.inline {
		// A use with rules of its own gets a definition of its own, which may then hold itself.
		constraints := slices.DeleteFunc(slices.Clone(own), func(k model.Keyword) bool { return !k.IsRule() })
		key := definition{t: t, byMethod: b.byMethod}
		if len(constraints)+len(inner) > 0 {
			key.use = v.Keywords[0].Pos
		}
		node = b.reference(key, func() *jsontree.Value {
			target := b.typeSchema(t, v, inner)
			b.applyKeywords(target, t, v.Label, constraints)
			return target
		})
		own = slices.DeleteFunc(own, model.Keyword.IsRule)
	} else {
		node = b.typeSchema(t, v, inner)
	}
	if doc := description(v); doc != "" {
		node.Set("description", jsontree.NewString(doc))
	}
	b.applyKeywords(node, t, v.Label, own)
	isRoot := u.inline && b.input
	if !isRoot && b.takesNull(v, u) {
		return orNull(node)
	}
	return node
}

// description returns the comment at the use, or else that of the type, and then those of an enum's constants.
func description(v *model.Value) string {
	t, shape := v.Type.Deref(), v.Type.Shape()
	return strings.TrimSpace(cmp.Or(v.Doc, t.Doc, shape.Doc) + "\n\n" + listConstants(shape))
}

// takesNull reports whether null is a value here. The keyword nullable has the last word.
func (b *builder) takesNull(v *model.Value, u usage) bool {
	for _, k := range slices.Backward(v.Keywords) {
		if k.Name == "nullable" && len(k.Within) == 0 {
			return k.IsOn()
		}
	}
	t := v.Type.Deref()
	if !b.input && t.Kind == model.JSON && t.As != nil && t.As.CanBeNil() {
		return true
	}
	writesNull := v.Type.Kind == model.Pointer || t.Kind == model.Union || b.byMethod && t.CanBeNil()
	return u.nullable && writesNull || t.TakesNull()
}

// refuseNull keeps null from the UnmarshalJSON method of a type whose form is not
// known. By convention that method ignores null, which would leave a zero that nobody sent.
func (b *builder) refuseNull(node *jsontree.Value, v *model.Value) {
	isOpen := schema.TypesOf(node) == schema.Any && cmp.Or(node.Get("enum"), node.Get("const"), node.Get("anyOf")) == nil
	if v.Type.Shape().Kind == model.JSON && isOpen && !b.takesNull(v, usage{}) {
		null := jsontree.NewObject().Set("const", jsontree.NewNull())
		_ = schema.Narrow(node, schema.Lookup("not"), null) // "not" fits every type, so this cannot fail
	}
}

// splitKeywords tells the keywords of t itself from those of its elements.
func (b *builder) splitKeywords(t *model.Type, label string, keywords []model.Keyword) (own, inner []model.Keyword) {
	isList := t.Types() == schema.Array && t.Shape().Elem != nil
	for _, k := range keywords {
		switch {
		case len(k.Within) == 0:
			own = append(own, k)
		case k.Within[0] == "items" && isList, k.Within[0] == "values" && t.Shape().Kind == model.Map:
			k.Within = k.Within[1:]
			inner = append(inner, k)
		case t.Kind != model.Invalid:
			container := map[string]string{"items": "an array", "values": "a map"}[k.Within[0]]
			b.errorf(k.Pos, label, "%s.%s is for %s, and this is %s", k.Within[0], k.Name, container, t.Types())
		}
	}
	return own, inner
}

// listConstants describes an enum's values, where the values alone do not.
func listConstants(t *model.Type) string {
	if t.Kind == model.Quoted {
		t = t.Elem
	}
	var lines []string
	for _, c := range t.Enum {
		text := strings.Join(strings.Fields(c.Doc), " ")
		if !c.Value.Is(jsontree.String) && !strings.HasPrefix(text, c.Name) {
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
	t        *model.Type
	use      token.Position
	byMethod bool
}

// reference returns a "$ref" to a definition, which it builds at the first use.
func (b *builder) reference(key definition, makeSchema func() *jsontree.Value) *jsontree.Value {
	if b.names[key] == "" {
		name := key.t.Name
		for n := 2; b.defs.Get(name) != nil; n++ {
			name = key.t.Name + strconv.Itoa(n)
		}
		b.names[key] = name
		b.defs.Set(name, jsontree.NewObject()) // so that a type within it cannot take the name
		b.defs.Set(name, makeSchema())
	}
	return jsontree.NewObject().Set("$ref", jsontree.NewString("#/$defs/"+url.PathEscape(b.names[key])))
}

// orNull widens node to take null too.
func orNull(node *jsontree.Value) *jsontree.Value {
	types := schema.TypesOf(node)
	// Without these keywords, only "type" and "enum" can refuse null.
	if cmp.Or(node.Get("$ref"), node.Get("anyOf"), node.Get("const"), node.Get("not"), node.Get("allOf")) == nil {
		if types != schema.Any {
			node.Set("type", (types | schema.Null).Value())
		}
		if enum := node.Get("enum"); enum != nil && !slices.ContainsFunc(enum.Items, jsontree.NewNull().Equal) {
			enum.Items = append(enum.Items, jsontree.NewNull())
		}
		return node
	}
	either := jsontree.NewObject().Set("anyOf", jsontree.NewArray(node, jsontree.NewObject().Set("type", schema.Null.Value())))
	for _, key := range []string{"description", "default"} {
		if operand := node.Delete(key); operand != nil {
			either.Set(key, operand)
		}
	}
	return either
}

// typeSchema returns the schema of t itself, which is no pointer. inner are keywords for its elements.
func (b *builder) typeSchema(t *model.Type, use *model.Value, inner []model.Keyword) *jsontree.Value {
	own, typeInner := b.splitKeywords(t, t.DisplayName, t.Keywords)
	inner = slices.Concat(typeInner, inner)
	var node *jsontree.Value
	if t.As != nil {
		outer := b.byMethod
		b.byMethod = outer || !b.input && t.Kind == model.JSON
		node = b.typeSchema(t.As.Deref(), use, inner)
		b.byMethod = outer
	} else {
		node = b.kindSchema(t, use, inner)
	}
	b.applyKeywords(node, t, t.DisplayName, own)
	return node
}

// elementSchema returns the schema of the items of a list, or of the values of a map.
func (b *builder) elementSchema(t *model.Type, use *model.Value, keywords []model.Keyword) *jsontree.Value {
	v := &model.Value{Type: t.Elem, Label: use.Label, Pos: use.Pos, Keywords: keywords}
	// An element cannot be left out, so null is the only way to send a nil pointer, as a merge patch does.
	isScalar := t.Elem.Types()&(schema.Array|schema.Object) == 0
	node := b.valueSchema(v, usage{nullable: !b.input || isScalar})
	if b.input && t.Elem.Kind != model.Pointer {
		b.refuseNull(node, v)
	}
	return node
}

// kindSchema returns the schema that t has by its kind.
func (b *builder) kindSchema(t *model.Type, use *model.Value, inner []model.Keyword) *jsontree.Value {
	node := jsontree.NewObject()
	if t.Kind == model.Stated {
		node = t.Schema.Clone()
	} else if t.Types() != schema.Any && t.Kind != model.Union {
		node.Set("type", t.Types().Value())
	}
	element := func() *jsontree.Value { return b.elementSchema(t, use, inner) }
	switch t.Kind {
	case model.Array:
		length := jsontree.NewNumber(strconv.FormatInt(t.Len, 10))
		node.Set("items", element()).Set("minItems", length).Set("maxItems", length)
	case model.Slice:
		node.Set("items", element())
	case model.Map:
		b.setMap(node, t, element())
		if t.Key.Kind == model.Int && len(t.Key.Keywords) > 0 {
			b.errorf(use.Pos, use.Label, "the keywords of %s cannot be stated for a map's keys, which are strings in JSON", t.Key.Name)
		}
	case model.Struct:
		b.objectSchema(node, t)
	case model.Union:
		b.setVariants(node, t)
	case model.Quoted:
		setQuotedForm(node, t.Elem)
		if len(t.Elem.Keywords) > 0 {
			b.errorf(use.Pos, use.Label, `the keywords of %s cannot be stated for a value inside a string; remove ",string"`, t.Elem.Name)
		}
	default:
		setLeaf(node, t)
	}
	return node
}

// setLeaf gives node the keywords of a type with no other inside.
func setLeaf(node *jsontree.Value, t *model.Type) {
	if l := model.Leaves[t.Kind]; l.Keyword != "" {
		node.Set(l.Keyword, jsontree.NewString(l.Operand))
	}
	if t.Example != nil {
		node.Set("examples", jsontree.NewArray(t.Example))
	}
	if t.Enum != nil {
		setConstants(node, t, (*jsontree.Value).Clone)
	}
	if t.Kind == model.Int && !t.IsClosedEnum() {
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

// setConstants lists t's constants in node: as its only values, or as examples of them.
func setConstants(node *jsontree.Value, t *model.Type, as func(*jsontree.Value) *jsontree.Value) {
	values := jsontree.NewArray()
	for _, c := range t.Enum {
		values.Items = append(values.Items, as(c.Value))
	}
	if t.OpenEnum {
		node.Set("examples", values)
	} else {
		node.Set("enum", values)
	}
}

// stringPattern matches a JSON string, less lone surrogates.
const stringPattern = `^"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"$`

// setQuotedForm says in node, a string's schema, that it holds the JSON of a t.
func setQuotedForm(node *jsontree.Value, t *model.Type) {
	if t.Enum != nil {
		setConstants(node, t, func(v *jsontree.Value) *jsontree.Value { return jsontree.NewString(v.String()) })
	}
	pattern := schema.NumberPattern
	switch {
	case t.IsClosedEnum():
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

// setMap says in node that its extra keys and their values are those of the map t.
func (b *builder) setMap(node *jsontree.Value, t *model.Type, values *jsontree.Value) {
	names := jsontree.NewObject()
	if t.Key.Kind == model.Int {
		setQuotedForm(names, t.Key)
	} else {
		names = b.typeSchema(t.Key, &model.Value{}, nil)
		names.Delete("type")
	}
	if len(names.Members) > 0 {
		node.Set("propertyNames", names)
	}
	node.Set("additionalProperties", values)
}

// setVariants gives node an alternative for each variant of t, with the tag as its first property.
func (b *builder) setVariants(node *jsontree.Value, t *model.Type) {
	if t.OpenUnion {
		return // it may be any value
	}
	branches := jsontree.NewArray()
	for _, v := range t.Variants {
		branch := b.typeSchema(v.Type, &model.Value{Label: v.Type.Name}, nil)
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
