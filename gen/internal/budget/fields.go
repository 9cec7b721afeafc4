// Package budget measures the fields of a tool's input schema, and works out
// which of them to keep for the schema to fit a budget.
package budget

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A Measure returns the size of a text, in tokens or in bytes.
type Measure func(text string) int

// A Field is a property of the arguments, at any depth, or the arguments object itself.
type Field struct {
	name string
	// size is that of its name and schema, with each definition that the schema refers to.
	size int
	// required is set if the object that has it requires it.
	required bool
	// source is the Go field or parameter. It is nil for a property that only the schema has.
	source *model.Field
	// fields are its own properties, or those of its elements, from the smallest.
	fields []*Field
	// frame is the part of size that stays whichever of fields are left out.
	frame int
	// text and guard are the parts of frame that descriptions and the guard against .. take.
	text, guard int
	// place is its index among the properties of its object, which are in the order of their declaration.
	place int
}

// Arguments measures a tool's input schema.
func Arguments(t *model.Tool, measure Measure) *Field {
	m := &measurer{measure: measure, root: t.InputSchema, sizes: map[*jsontree.Value]int{}, objects: map[*jsontree.Value][]*Field{}}
	root := m.field("", t.InputSchema, t.Input.Type)
	root.size = measure(t.InputSchema.String())
	return root
}

// A Weight is the size of the field at a path.
type Weight struct {
	Path string
	Size int
	// Guard is the part of Size that the guard against .. takes.
	Guard int
}

// Heaviest returns the n largest fields within f. A field that takes most of f
// says little, so its own fields and its description stand in its place.
func (f *Field) Heaviest(n int) []Weight {
	var weights []Weight
	for prefix, parent := "", f; parent != nil; {
		if parent.text > 0 {
			weights = append(weights, Weight{Path: prefix + "(description)", Size: parent.text})
		}
		fields := parent.fields
		parent = nil
		for i, field := range slices.Backward(fields) {
			if i == len(fields)-1 && field.size > f.size/2 && len(field.fields) > 0 {
				parent = field
				continue
			}
			weights = append(weights, Weight{prefix + field.name, field.size, field.guard})
		}
		if parent != nil {
			prefix += parent.name + "."
		}
	}
	slices.SortFunc(weights, func(a, b Weight) int { return cmp.Or(b.Size-a.Size, strings.Compare(a.Path, b.Path)) })
	return weights[:min(n, len(weights))]
}

type measurer struct {
	measure Measure
	root    *jsontree.Value
	// sizes and objects keep what is known of each schema, since many references may lead to one.
	sizes   map[*jsontree.Value]int
	objects map[*jsontree.Value][]*Field
}

// field measures a property. t is its Go type, or nil.
func (m *measurer) field(name string, node *jsontree.Value, t *model.Type) *Field {
	key := m.measure(`"` + name + `":,`)
	f := &Field{name: name, size: key + m.sizeWithDefinitions(node), frame: key}

	seen := map[*jsontree.Value]bool{}
	var visit func(node *jsontree.Value)
	visit = func(node *jsontree.Value) {
		if !node.Is(jsontree.Object) || seen[node] {
			return
		}
		seen[node] = true
		frame, inner := split(node)
		f.frame += m.measure(frame.String())
		f.text += sizeOfMember(frame, "description", m.measure)
		f.guard += guardSize(frame, m.measure)
		f.fields = append(f.fields, m.properties(node, t)...)
		for _, next := range append(inner, m.target(node)) {
			visit(next)
		}
	}
	visit(node)

	f.fields = mergeNamesakes(f.fields)
	slices.SortStableFunc(f.fields, func(a, b *Field) int { return a.size - b.size })
	return f
}

// sizeOfMember returns what the member under key adds to an object, or 0 if it has none.
func sizeOfMember(object *jsontree.Value, key string, measure Measure) int {
	if object.Get(key) == nil {
		return 0
	}
	without := jsontree.NewObject()
	without.Members = slices.DeleteFunc(slices.Clone(object.Members), func(m jsontree.Member) bool { return m.Key == key })
	return measure(object.String()) - measure(without.String())
}

// split returns a schema without its properties and definitions, and the
// schemas of its elements and alternatives, which a path passes through.
func split(node *jsontree.Value) (frame *jsontree.Value, inner []*jsontree.Value) {
	frame = jsontree.NewObject()
	for _, member := range node.Members {
		isElement := member.Key == "items" || member.Key == "additionalProperties" && node.Get("properties") == nil
		switch {
		case isElement && member.Value.Is(jsontree.Object):
			inner = append(inner, member.Value)
			member.Value = jsontree.NewObject()
		case member.Key == "anyOf" || member.Key == "oneOf" || member.Key == "allOf":
			inner = append(inner, member.Value.Elements()...)
			member.Value = jsontree.NewArray()
		case member.Key == "properties" || member.Key == "$defs":
			member.Value = jsontree.NewObject()
		}
		frame.Members = append(frame.Members, member)
	}
	return frame, inner
}

// properties measures those of one object schema. It returns none for an object
// that is being measured, so that a recursive type ends.
func (m *measurer) properties(object *jsontree.Value, t *model.Type) []*Field {
	fields, known := m.objects[object]
	if known {
		return fields
	}
	m.objects[object] = nil
	sources, required := fieldsOf(t), object.Get("required").Strings()
	for _, property := range object.Get("properties").Entries() {
		var fieldType *model.Type
		source := sources[property.Key]
		if source != nil {
			fieldType = source.Type
		}
		f := m.field(property.Key, property.Value, fieldType)
		f.source, f.required = source, slices.Contains(required, property.Key)
		f.place = len(fields)
		fields = append(fields, f)
	}
	m.objects[object] = fields
	return fields
}

// element returns the type that t leads to through pointers, lists and maps.
func element(t *model.Type) *model.Type {
	seen := map[*model.Type]bool{} // a list may be a list of itself
	for t = t.Shape(); t.Elem != nil && !seen[t]; t = t.Elem.Shape() {
		seen[t] = true
	}
	return t
}

// fieldsOf returns, by wire name, the fields that a path can name after a value of type t.
func fieldsOf(t *model.Type) map[string]*model.Field {
	if t == nil {
		return nil
	}
	fields := map[string]*model.Field{}
	for _, f := range element(t).AllFields() {
		if !f.Open {
			fields[f.Name] = f
		}
	}
	return fields
}

// mergeNamesakes joins the fields of a union's variants that have one name, as a path does.
func mergeNamesakes(fields []*Field) []*Field {
	var merged []*Field
	index := map[string]int{}
	for _, f := range fields {
		i, repeated := index[f.name]
		if !repeated {
			index[f.name] = len(merged)
			merged = append(merged, f)
			continue
		}
		first := merged[i]
		merged[i] = &Field{
			name: f.name, size: first.size + f.size, required: first.required || f.required, source: f.source, place: first.place,
		}
	}
	return merged
}

// target returns the definition that node refers to, or nil.
func (m *measurer) target(node *jsontree.Value) *jsontree.Value {
	target := schema.Target(m.root, node)
	if target == m.root {
		return nil
	}
	return target
}

func (m *measurer) size(node *jsontree.Value) int {
	if _, known := m.sizes[node]; !known {
		m.sizes[node] = m.measure(node.String())
	}
	return m.sizes[node]
}

// sizeWithDefinitions returns the size of a schema and of those that it refers to, each once.
func (m *measurer) sizeWithDefinitions(node *jsontree.Value) int {
	size := m.size(node)
	counted := map[*jsontree.Value]bool{node: true}
	var visit func(v *jsontree.Value)
	visit = func(v *jsontree.Value) {
		if target := m.target(v); target != nil && !counted[target] {
			counted[target] = true
			size += m.size(target)
			visit(target)
		}
		for _, item := range v.Elements() {
			visit(item)
		}
		for _, member := range v.Entries() {
			visit(member.Value)
		}
	}
	visit(node)
	return size
}

// Size returns the size of the field's schema.
func (f *Field) Size() int { return f.size }
