package derive

import (
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

func (b *builder) object(node *jsontree.Value, fields []*model.Field) {
	properties, required := jsontree.NewObject(), jsontree.NewArray()
	node.Set("properties", properties).Set("required", required).Set("additionalProperties", jsontree.NewBool(false))
	for _, f := range fields {
		if f.Open {
			b.open(node, f)
			continue
		}
		// A field that is left out when it is nil is never null.
		omitsNil := len(f.Written) > 0 && (f.Type.Kind != model.Pointer || f.Type.Elem.Kind != model.Pointer && f.Type.Elem.Kind != model.Union)
		property := b.value(&f.Value, placing{nullable: !b.input && !omitsNil})
		properties.Members = append(properties.Members, jsontree.Member{Key: f.Name, Value: property})
		if b.input && b.required(f, property) || !b.input && alwaysWritten(f) {
			required.Items = append(required.Items, jsontree.NewString(f.Name))
		}
	}
	if len(required.Items) == 0 {
		node.Delete("required")
	}
}

func alwaysWritten(f *model.Field) bool {
	return len(f.Written) == 0 && !slices.ContainsFunc(f.Through, func(e model.Embedded) bool { return e.Pointer })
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
