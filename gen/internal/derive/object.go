package derive

import (
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

func (b *builder) object(node *jsontree.Value, t *model.Type) {
	properties, required := jsontree.NewObject(), jsontree.NewArray()
	node.Set("properties", properties).Set("required", required).Set("additionalProperties", jsontree.NewBool(false))
	for _, f := range t.Fields {
		if f.Open {
			b.open(node, f)
			continue
		}
		property := b.value(&f.Value, placing{nullable: !b.input && !omitsNil(f)})
		properties.Members = append(properties.Members, jsontree.Member{Key: f.Name, Value: property})
		if b.input && b.required(f, property) {
			required.Items = append(required.Items, jsontree.NewString(f.Name))
			b.refuseNull(property, &f.Value)
		} else if !b.input && alwaysWritten(f) {
			required.Items = append(required.Items, jsontree.NewString(f.Name))
		}
	}
	if len(required.Items) == 0 {
		node.Delete("required")
	}
	if b.input {
		b.exclusive(node, t.Fields)
	} else if t.Extensible && !t.Trimmed {
		node.Delete("additionalProperties")
	}
}

// omitsNil reports whether a result leaves f out when it is nil, so that it is never null.
func omitsNil(f *model.Field) bool {
	pointsAtNil := f.Type.Kind == model.Pointer && (f.Type.Elem.Kind == model.Pointer || f.Type.Elem.Kind == model.Union)
	return len(f.Written) > 0 && !pointsAtNil
}

// exclusive says in node that at most one field of each oneof is sent.
func (b *builder) exclusive(node *jsontree.Value, fields []*model.Field) {
	var order []string
	groups := map[string][]string{}
	for _, f := range fields {
		if f.OneOf == "" {
			continue
		}
		if node.Get("properties").Get(f.Name).Get("default") != nil {
			b.errorf(f.Pos, f.Label, "it is one of the oneof %s, so a default would clash with the others", f.OneOf)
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
	}
}

func alwaysWritten(f *model.Field) bool {
	return len(f.Written) == 0 && !f.IsBehindPointer()
}

// open says in node that its extra keys go into the map f.
func (b *builder) open(node *jsontree.Value, f *model.Field) {
	whole := b.value(&f.Value, placing{inline: true})
	values := whole.Get("additionalProperties")
	if description := whole.Get("description"); description != nil {
		values.Set("description", description)
	}
	node.Set("additionalProperties", values)
	for _, m := range whole.Members {
		if k := schema.Lookup(m.Key); m.Key == "propertyNames" || m.Key == "default" || k != nil && k.Constrains() {
			b.errorf(f.Pos, f.Label, "an open map shares its object with other keys, so it takes plain string keys and only values. keywords, not %s", m.Key)
		}
	}
}
