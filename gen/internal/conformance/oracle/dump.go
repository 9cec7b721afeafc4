package oracle

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/netip"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// dump spells a Go value so that a type and its twin can be compared. It tells
// nil from empty, and 0 from -0.
func dump(v reflect.Value) string {
	if !v.IsValid() || slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map}, v.Kind()) && v.IsNil() {
		return "nil"
	}
	switch x := v.Interface().(type) {
	case standIn:
		if inner := reflect.ValueOf(x.original()); v.Kind() != reflect.Pointer || isUnion(v.Type().Elem()) {
			return dump(inner)
		}
	case time.Time:
		return x.Format(time.RFC3339Nano)
	case big.Int:
		return x.String()
	case url.URL:
		return x.String()
	case netip.Addr:
		return x.String()
	case json.RawMessage:
		return sorted(jsontree.MustParse(string(x))).String()
	case json.Number:
		return x.String()
	}
	var parts []string
	switch v.Kind() {
	case reflect.Interface:
		return dump(v.Elem())
	case reflect.Pointer:
		return "&" + dump(v.Elem())
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, dump(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, dump(key)+":"+dump(value))
		}
		slices.Sort(parts)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				parts = append(parts, field.Name+"="+dump(value))
			}
		}
	default:
		return fmt.Sprintf("%#v", v)
	}
	return "{" + strings.Join(parts, " ") + "}"
}

func isUnion(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Type == reflect.TypeFor[Union]()
}

// sorted puts the keys throughout v in order, and leaves numbers as they are spelled.
func sorted(v *jsontree.Value) *jsontree.Value {
	slices.SortFunc(v.Members, func(a, b jsontree.Member) int { return strings.Compare(a.Key, b.Key) })
	return within(nil, v, func(_, child *jsontree.Value) *jsontree.Value { return sorted(child) })
}
