package engine

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A layout is what WriteAny needs to know of a type.
type layout struct {
	direct, addressed methods // of a value, and of its address
	withheld          bool    // it must not be written
	opaque            bool    // it is a struct with no field to write
	plain             bool    // it is a string, boolean or number, and only its kind says how to write it
	fields            []structField
	elem              func() *layout // lazy, since types can be recursive
}

type methods struct{ json, text, isError bool }

func (m methods) marshals() bool { return m.json || m.text }

var textMarshalerType = reflect.TypeFor[encoding.TextMarshaler]()

func methodsOf(t reflect.Type) methods {
	return methods{
		json:    t.Implements(reflect.TypeFor[json.Marshaler]()),
		text:    t.Implements(textMarshalerType),
		isError: t.Implements(reflect.TypeFor[error]()),
	}
}

var layouts sync.Map // of *layout by reflect.Type

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{direct: methodsOf(t), addressed: methodsOf(reflect.PointerTo(t))}
	l.elem = sync.OnceValue(func() *layout { return layoutOf(t.Elem()) })
	l.withheld = withheld(t)
	l.plain = isScalar(t) && !l.withheld && l.addressed == methods{} && t != reflect.TypeFor[json.Number]()
	if t.Kind() == reflect.Struct {
		l.fields = fieldsOf(t)
		l.opaque = len(l.fields) == 0
	}
	layouts.Store(t, l)
	return l
}

// A structField is a field that JSON carries, perhaps promoted from an embedded struct.
type structField struct {
	name, key string // key is the name as JSON, with the colon
	index     []int
	layout    func() *layout
	mark      string // the value of its MarkTag

	tagged, omitEmpty, omitZero, quoted bool
}

// fieldsOf returns the fields of a struct that encoding/json writes, in its order.
func fieldsOf(t reflect.Type) []structField {
	byName := map[string][]structField{}
	for _, f := range candidateFields(t) {
		byName[f.name] = append(byName[f.name], f)
	}
	var fields []structField
	for _, rivals := range byName {
		at := jsontext.Dominant(rivals, func(f structField) (int, bool) { return len(f.index), f.tagged })
		if at >= 0 {
			fields = append(fields, rivals[at])
		}
	}
	slices.SortFunc(fields, func(a, b structField) int { return slices.Compare(a.index, b.index) })
	return fields
}

// candidateFields lists the fields of t and of the structs embedded in it, level by level.
func candidateFields(t reflect.Type) (fields []structField) {
	type embedded struct {
		of    reflect.Type
		index []int
	}
	type visit struct{ depth, count int }
	visits := map[reflect.Type]visit{}
	for queue := []embedded{{of: t}}; len(queue) > 0; queue = queue[1:] {
		outer, seen := queue[0], visits[queue[0].of]
		// A second visit at one depth makes its fields tie. Any other adds nothing.
		if seen.count > 1 || seen.count == 1 && seen.depth < len(outer.index) {
			continue
		}
		visits[outer.of] = visit{len(outer.index), seen.count + 1}
		for f := range outer.of.Fields() {
			if !isVisible(f) || isHTTPMessage(pointee(f.Type)) {
				continue
			}
			field := newStructField(f, slices.Concat(outer.index, f.Index))
			if f.Anonymous && !field.tagged && pointee(f.Type).Kind() == reflect.Struct {
				queue = append(queue, embedded{pointee(f.Type), field.index})
			} else {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// isVisible reports whether encoding/json looks at f.
func isVisible(f reflect.StructField) bool {
	promotes := f.Anonymous && pointee(f.Type).Kind() == reflect.Struct
	return (f.IsExported() || promotes) && f.Tag.Get("json") != "-"
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func newStructField(f reflect.StructField, index []int) structField {
	tag := strings.Split(f.Tag.Get("json"), ",")
	name, options := tag[0], tag[1:]
	if !jsontext.IsTagName(name) {
		name = ""
	}
	return structField{
		name:      cmp.Or(name, f.Name),
		key:       jsontext.Quote(cmp.Or(name, f.Name)) + ":",
		index:     index,
		layout:    sync.OnceValue(func() *layout { return layoutOf(f.Type) }),
		mark:      f.Tag.Get(MarkTag),
		tagged:    name != "",
		omitEmpty: slices.Contains(options, "omitempty"),
		omitZero:  slices.Contains(options, "omitzero"),
		quoted:    slices.Contains(options, "string") && isQuotable(pointee(f.Type)),
	}
}

// isQuotable reports whether the ",string" option applies to t.
func isQuotable(t reflect.Type) bool {
	return isScalar(t) && !methodsOf(reflect.PointerTo(t)).marshals()
}

func isScalar(t reflect.Type) bool {
	kind := t.Kind()
	return kind == reflect.String || reflect.Bool <= kind && kind <= reflect.Float64
}

func (f *structField) omits(v reflect.Value) bool {
	return f.omitEmpty && isEmpty(v) || f.omitZero && isZero(v)
}

func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
		return v.Len() == 0
	case reflect.Struct:
		return false
	}
	return v.IsZero()
}

type zeroer interface{ IsZero() bool }

// isZero asks v's own IsZero method, where it has one.
func isZero(v reflect.Value) bool {
	if isNilPointer(v) || !v.CanInterface() {
		return v.IsZero()
	}
	if v.Type().Implements(reflect.TypeFor[zeroer]()) {
		holdsNil := v.Kind() == reflect.Interface && isNilPointer(v.Elem())
		return holdsNil || v.Interface().(zeroer).IsZero()
	}
	if reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[zeroer]()) {
		address := reflect.New(v.Type())
		address.Elem().Set(v)
		return address.Interface().(zeroer).IsZero()
	}
	return v.IsZero()
}
