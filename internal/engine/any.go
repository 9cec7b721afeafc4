package engine

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/toolgen/toolgen/internal/schema"
)

// WriteAny writes a value whose type is known only now, as encoding/json would.
// But at any depth an error is its text, a field with a [MarkTag] is marked, and
// an http.Request or http.Response is left out of its struct, or else is null.
func WriteAny(e *Encoder, v any) {
	e.rule = schema.Anything
	switch v := v.(type) {
	case nil:
		e.Null()
	case string:
		e.string(v)
	case bool:
		WriteBool(e, v)
	case int:
		WriteInt(e, v)
	case int64:
		WriteInt(e, v)
	case float64:
		WriteFloat(e, v)
	case json.Number:
		WriteNumber(e, v)
	case json.RawMessage:
		WriteJSON(e, v)
	case time.Duration:
		WriteDuration(e, v)
	case []any:
		if e.Array() {
			for _, item := range v {
				e.Item()
				WriteAny(e, item)
			}
			e.EndArray()
		}
	case map[string]any:
		if e.Object() {
			for item := range Entries(e, v) {
				WriteAny(e, item)
			}
			e.EndObject()
		}
	default:
		e.dynamic(reflect.ValueOf(v), 0)
	}
}

// dynamic writes the value that an interface holds. hops counts the pointers
// followed since the last array or object, whose depth is limited already.
func (e *Encoder) dynamic(v reflect.Value, hops int) {
	l := layoutOf(v.Type())
	if l.direct.isError && !l.direct.marshals() && !isNilPointer(v) && v.CanInterface() {
		e.errorText(v)
		return
	}
	e.reflected(v, l, hops)
}

// reflected writes v, whose type has the layout l.
func (e *Encoder) reflected(v reflect.Value, l *layout, hops int) {
	e.rule = schema.Anything
	switch {
	case e.err != nil:
	case l.plain:
		e.scalar(v)
	case hops > MaxResultDepth:
		e.Fail("is cyclic")
	case isNilPointer(v):
		e.Null()
	case v.Kind() == reflect.Interface:
		e.dynamic(v.Elem(), hops)
	case e.byMethod(v, l):
	case l.withheld:
		e.Null()
	case v.Kind() == reflect.Pointer:
		e.reflected(v.Elem(), l.elem(), hops+1)
	default:
		e.byKind(v, l)
	}
}

// isNilPointer reports whether v is a pointer or an interface, and nil.
func isNilPointer(v reflect.Value) bool {
	return (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil()
}

// byMethod writes v with a method of its own, and reports whether it has one to use.
func (e *Encoder) byMethod(v reflect.Value, l *layout) bool {
	has := l.direct
	if v.CanAddr() && l.addressed != (methods{}) {
		v, has = v.Addr(), l.addressed
	}
	switch {
	case !v.CanInterface():
		return false
	case has.isError && (l.withheld || l.opaque && !has.marshals()):
		e.errorText(v)
	case l.withheld:
		return false
	case has.json:
		WriteJSON(e, v.Interface().(json.Marshaler))
	case has.text:
		WriteText(e, v.Interface().(encoding.TextMarshaler))
	default:
		return false
	}
	return true
}

func (e *Encoder) errorText(v reflect.Value) {
	e.inMethod = true
	text := v.Interface().(error).Error()
	e.inMethod = false
	e.string(text)
}

func (e *Encoder) scalar(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		e.string(v.String())
	case kind == reflect.Bool:
		WriteBool(e, v.Bool())
	case v.CanInt():
		WriteInt(e, v.Int())
	case v.CanUint():
		WriteInt(e, v.Uint())
	case kind == reflect.Float32:
		WriteFloat(e, float32(v.Float()))
	default:
		WriteFloat(e, v.Float())
	}
}

func (e *Encoder) byKind(v reflect.Value, l *layout) {
	kind := v.Kind()
	switch {
	case kind == reflect.Struct:
		e.structFields(v, l)
	case kind == reflect.Map:
		e.mapEntries(v, l)
	case kind == reflect.Slice || kind == reflect.Array:
		e.listItems(v, l)
	case v.Type() == reflect.TypeFor[json.Number]():
		WriteNumber(e, json.Number(v.String()))
	case isScalar(v.Type()):
		e.scalar(v)
	default:
		e.Fail(fmt.Sprintf("has the type %v, which JSON has no form for", v.Type()))
	}
}

func (e *Encoder) listItems(v reflect.Value, l *layout) {
	item, isSlice := l.elem(), v.Kind() == reflect.Slice
	switch {
	case isSlice && v.IsNil():
		e.Null()
	case isSlice && v.Type().Elem().Kind() == reflect.Uint8 && !item.addressed.marshals():
		WriteBytes(e, v.Bytes())
	case e.Array():
		for i := range v.Len() {
			e.Item()
			e.reflected(v.Index(i), item, 0)
		}
		e.EndArray()
	}
}

func (e *Encoder) mapEntries(v reflect.Value, l *layout) {
	if v.IsNil() {
		e.Null()
		return
	}
	if !e.Object() {
		return
	}
	members := make([]mapMember[reflect.Value], 0, v.Len())
	for key, value := range v.Seq2() {
		members = append(members, mapMember[reflect.Value]{e.reflectedKey(key), value})
	}
	writeSorted(e, members, nil, func(value reflect.Value) bool {
		e.reflected(value, l.elem(), 0)
		return true
	})
	e.EndObject()
}

func (e *Encoder) reflectedKey(key reflect.Value) string {
	marshals := key.Type().Implements(textMarshalerType)
	switch {
	case key.Kind() == reflect.String:
		return key.String()
	case marshals && isNilPointer(key):
		return ""
	case marshals:
		return e.textKey(key.Interface().(encoding.TextMarshaler))
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10)
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10)
	}
	e.Fail(fmt.Sprintf("has keys of the type %v, which JSON has no form for", key.Type()))
	return ""
}

func (e *Encoder) structFields(v reflect.Value, l *layout) {
	if !e.Object() {
		return
	}
	for i := range l.fields {
		f := &l.fields[i]
		value, err := v.FieldByIndexErr(f.index)
		if err != nil || f.omits(value) {
			continue // the error is for a nil embedded pointer
		}
		e.Key(f.key)
		switch f.mark {
		case FileMark:
			e.MarkFile()
		case LinkMark:
			e.MarkLink()
		}
		if !f.quoted || isNilPointer(value) {
			e.reflected(value, f.layout(), 0)
			continue
		}
		start := e.Quote()
		e.reflected(value, f.layout(), 0)
		e.Unquote(start)
	}
	e.EndObject()
}
