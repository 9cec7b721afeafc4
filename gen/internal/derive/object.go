package derive

import (
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// objectSchema gives node the properties of the struct t.
func (b *builder) objectSchema(node *jsontree.Value, t *model.Type) {
	properties, required := jsontree.NewObject(), jsontree.NewArray()
	node.Set("properties", properties).Set("required", required).Set("additionalProperties", jsontree.NewBool(false))
	for _, f := range t.Fields {
		if f.Open {
			b.setOpenMap(node, f)
			continue
		}
		property := b.valueSchema(&f.Value, usage{nullable: !b.input && !omitsNil(f)})
		properties.Members = append(properties.Members, jsontree.Member{Key: f.Name, Value: property})
		isRequired := len(f.Written) == 0 && !f.IsBehindPointer() // a result always has it
		if b.input {
			b.applyDocDefault(f, property)
			isRequired = b.mustBeSent(f, property, t)
			b.setNullHandling(f, property, isRequired)
		}
		if isRequired {
			required.Items = append(required.Items, jsontree.NewString(f.Name))
		}
	}
	if len(required.Items) == 0 {
		node.Delete("required")
	}
	if b.input {
		b.setOneOfs(node, t.Fields)
	} else if t.Extensible && !t.Trimmed {
		node.Delete("additionalProperties")
	}
}

// mustBeSent reports whether a caller must send a field of t.
func (b *builder) mustBeSent(f *model.Field, property *jsontree.Value, t *model.Type) bool {
	if property.Get("default") != nil || f.DocOptional {
		// What the user says overrules a declaration that they cannot edit.
		if f.MarkedRequired && !f.Borrowed {
			b.errorf(f.Pos, f.Label, "it is marked required, but also has a default or is documented as optional")
		}
		return false
	}
	if f.MarkedRequired {
		return requiredOf(f.OneOf, t.Fields) == nil
	}
	return !f.Optional && !f.MarkedOptional
}

// setNullHandling keeps null from a required argument, and makes it the default of an optional one whose zero value is null.
func (b *builder) setNullHandling(f *model.Field, property *jsontree.Value, isRequired bool) {
	if isRequired {
		b.refuseNull(property, &f.Value)
	} else if property.Get("default") == nil && f.Type.ZeroIsNull() && b.takesNull(&f.Value, usage{}) {
		// This tells a model, and a strict mode that has no optional keys, that absent and null are one.
		property.Set("default", jsontree.NewNull())
	}
}

// omitsNil reports whether a result leaves f out when it is nil, so that it is never null.
func omitsNil(f *model.Field) bool {
	pointsAtNil := f.Type.Kind == model.Pointer && (f.Type.Elem.Kind == model.Pointer || f.Type.Elem.Kind == model.Union)
	return len(f.Written) > 0 && !pointsAtNil
}

// requiredOf returns the fields of a oneof that are marked required, if there are several.
// They cannot all be sent, so it means that one of them must be.
func requiredOf(oneof string, fields []*model.Field) (keys []string) {
	if oneof == "" {
		return nil
	}
	for _, f := range fields {
		if f.OneOf == oneof && f.MarkedRequired {
			keys = append(keys, f.Name)
		}
	}
	if len(keys) < 2 {
		return nil
	}
	return keys
}

// setOneOfs says in node that at most one field of each oneof is sent.
func (b *builder) setOneOfs(node *jsontree.Value, fields []*model.Field) {
	var order []string
	groups := map[string][]string{}
	for _, f := range fields {
		if f.OneOf == "" {
			continue
		}
		if at := slices.IndexFunc(f.Keywords, func(k model.Keyword) bool { return k.Name == "default" }); at >= 0 {
			b.errorf(f.Keywords[at].Pos, f.Label, "it is one of the oneof %s, so a default would clash with the others; remove default=",
				f.OneOf)
		}
		if groups[f.OneOf] == nil {
			order = append(order, f.OneOf)
		}
		groups[f.OneOf] = append(groups[f.OneOf], f.Name)
	}
	for _, name := range order {
		if len(groups[name]) > 1 {
			schema.AtMostOne(node, groups[name])
		}
		if keys := requiredOf(name, fields); keys != nil {
			either := jsontree.NewArray()
			for _, key := range keys {
				either.Items = append(either.Items, jsontree.NewObject().Set("required", jsontree.NewStrings(key)))
			}
			all := node.Get("allOf")
			all.Items = append(all.Items, jsontree.NewObject().Set("anyOf", either))
		}
	}
}

// setOpenMap says in node that its extra keys go into the map f.
func (b *builder) setOpenMap(node *jsontree.Value, f *model.Field) {
	whole := b.valueSchema(&f.Value, usage{inline: true})
	values := whole.Get("additionalProperties")
	if description := whole.Get("description"); description != nil {
		values.Set("description", description)
	}
	node.Set("additionalProperties", values)
	for _, m := range whole.Members {
		if k := schema.Lookup(m.Key); m.Key == "propertyNames" || m.Key == "default" || k != nil && k.Constrains() {
			const format = "an open map shares its object with other keys, so it takes plain string keys and only values. keywords, not %s"
			b.errorf(f.Pos, f.Label, format, m.Key)
		}
	}
}
