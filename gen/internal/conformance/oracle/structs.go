package oracle

import (
	"reflect"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// addStructs gives each struct that v leaves out, and that is no pointer in t, its fields' defaults.
// v has been through forDecoding.
func (d *document) addStructs(node, v *jsontree.Value, t reflect.Type) {
	node = d.applying(node, v)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if isUnion(t) {
		union := reflect.New(t)
		if v.Kind != jsontree.Object || decode(v.Append(nil), union.Interface(), true) != nil {
			return
		}
		variant, _ := union.Interface().(standIn)
		d.addStructs(node, v, reflect.TypeOf(variant.original()))
		return
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		for _, item := range v.Items {
			d.addStructs(node.Get("items"), item, t.Elem())
		}
	case reflect.Map:
		for _, m := range v.Members {
			d.addStructs(node.Get("additionalProperties"), m.Value, t.Elem())
		}
	case reflect.Struct:
		if v.Kind == jsontree.Object {
			d.addFields(node, v, t)
		}
	default:
	}
}

func (d *document) addFields(node, v *jsontree.Value, t reflect.Type) {
	for _, p := range node.Get("properties").Entries() {
		field, ok := fieldNamed(t, p.Key)
		if !ok {
			continue // a union's tag
		}
		object := schema.Resolve(d.root, p.Value)
		if v.Get(p.Key) == nil && !field.behindPointer && field.Kind() == reflect.Struct && object.Get("properties") != nil {
			v.Set(p.Key, d.forDecoding(object, jsontree.NewObject()))
		}
		if value := v.Get(p.Key); value != nil {
			d.addStructs(p.Value, value, field.Type)
		}
	}
	if field, ok := fieldNamed(t, openMap); ok && isOpen(node) && v.Get(openMap) != nil {
		d.addStructs(node, v.Get(openMap), field.Type)
	}
}

type field struct {
	reflect.Type
	behindPointer bool
}

// fieldNamed finds the field that encoding/json reads a key into: the shallowest, and of those a tagged one.
func fieldNamed(t reflect.Type, key string) (found field, ok bool) {
	isPair := strings.HasPrefix(t.Name(), "Pair[") // whose keys are the names of parameters
	for level := []field{{Type: t}}; len(level) > 0 && !ok; {
		var next []field
		for _, outer := range level {
			for f := range outer.Fields() {
				tag, _, _ := strings.Cut(f.Tag.Get("json"), ",")
				switch {
				case f.Tag.Get("json") == "-" || !f.IsExported():
				case f.Anonymous && tag == "" && f.Type.Kind() == reflect.Pointer:
					next = append(next, field{f.Type.Elem(), true})
				case f.Anonymous && tag == "":
					next = append(next, field{f.Type, outer.behindPointer})
				case tag == key:
					return field{f.Type, outer.behindPointer}, true
				case tag == "" && (f.Name == key || isPair && strings.EqualFold(f.Name, key)):
					found, ok = field{f.Type, outer.behindPointer}, true
				}
			}
		}
		level = next
	}
	return found, ok
}
