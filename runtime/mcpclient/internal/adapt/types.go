package adapt

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// typeAliases are the names that programming languages have for JSON's types.
var typeAliases = map[string]schema.Types{
	"str": schema.String,
	"int": schema.Integer, "int32": schema.Integer, "int64": schema.Integer, "long": schema.Integer,
	"float": schema.Number, "float32": schema.Number, "float64": schema.Number, "double": schema.Number,
	"bool": schema.Boolean,
	"list": schema.Array, "tuple": schema.Array,
	"dict": schema.Object, "map": schema.Object,
	"none": schema.Null,
}

// typeNamed returns the type that a server means by name, or none.
func typeNamed(name string) schema.Types {
	name = strings.ToLower(strings.TrimSpace(name))
	return schema.TypeNamed(name) | typeAliases[name]
}

// types converts "type". One unknown name in a list means that any value may pass.
func (c *converter) types(node, operand *jsontree.Value) {
	names := operand.Items
	if len(names) == 0 {
		names = []*jsontree.Value{operand}
	}
	var all schema.Types
	for _, name := range names {
		named := typeNamed(name.Str())
		if name.Is(jsontree.Null) {
			named = schema.Null
		}
		if named == 0 {
			c.leave(node, "type", "is not one of JSON's: "+schema.Show(name))
			return
		}
		all |= named
	}
	if all != schema.Any {
		node.Set("type", all.Value())
	}
}

// allowNull reads OpenAPI's "nullable", which lets null past all of node's other keywords.
func (c *converter) allowNull(node *jsontree.Value) {
	if bringsInOthers(node) || node.Get("const") != nil {
		c.wrapInNullable(node)
		return
	}
	if types := schema.TypesOf(node); types&schema.Null == 0 {
		node.Delete("type")
		if types|schema.Null != schema.Any {
			node.Set("type", (types | schema.Null).Value())
		}
	}
	isNull := func(v *jsontree.Value) bool { return v.Is(jsontree.Null) }
	if values := node.Get("enum").Elements(); values != nil && !slices.ContainsFunc(values, isNull) {
		node.Set("enum", jsontree.NewArray(append(slices.Clip(values), jsontree.NewNull())...))
	}
}

// wrapInNullable moves all that node asserts into one alternative, and makes null the other.
func (c *converter) wrapInNullable(node *jsontree.Value) {
	inner := jsontree.NewObject()
	c.sources[inner], c.targets[inner] = c.sources[node], c.targets[node]
	for _, m := range slices.Clone(node.Members) {
		if k := schema.Find(m.Key); k.Asserts() || k != nil && k.Role == schema.Qualifying {
			inner.Set(m.Key, node.Delete(m.Key))
		}
	}
	c.widened[inner] = c.widened[node]
	null := jsontree.NewObject().Set("type", schema.Null.Value())
	node.Set("anyOf", jsontree.NewArray(inner, null))
}
