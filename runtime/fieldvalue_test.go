package runtime_test

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

func TestField(t *testing.T) {
	type point struct{ X int }
	type extras map[string]any
	m := extras{
		"big": json.Number("9007199254740993"), "half": json.Number("1.5"), "text": "7", "wait": "90s", "null": nil,
		"list": []any{"a"}, "point": map[string]any{"x": json.Number("2")},
	}
	raw := map[string]json.RawMessage{"n": []byte("3"), "null": []byte("null")}
	pair := func(value any, ok bool) [2]any { return [2]any{value, ok} }
	for i, c := range [][2][2]any{
		{pair(runtime.Field[int64](m, "big")), {int64(9007199254740993), true}},
		{pair(runtime.Field[int8](m, "big")), {int8(0), false}},
		{pair(runtime.Field[float64](m, "half")), {1.5, true}},
		{pair(runtime.Field[int](m, "half")), {0, false}},
		{pair(runtime.Field[string](m, "half")), {"", false}},
		{pair(runtime.Field[string](m, "text")), {"7", true}},
		{pair(runtime.Field[int](m, "text")), {0, false}},
		{pair(runtime.Field[time.Duration](m, "wait")), {90 * time.Second, true}},
		{pair(runtime.Field[string](m, "null")), {"", false}},
		{pair(runtime.Field[string](m, "absent")), {"", false}},
		{pair(runtime.Field[[]string](m, "list")), {[]string{"a"}, true}},
		{pair(runtime.Field[point](m, "point")), {point{2}, true}},
		{pair(runtime.Field[int](raw, "n")), {3, true}},
		{pair(runtime.Field[any](raw, "n")), {json.Number("3"), true}},
		{pair(runtime.Field[json.RawMessage](raw, "null")), {json.RawMessage(nil), false}},
		{pair(runtime.Field[int](map[string]float64{"n": 3}, "n")), {3, true}},
	} {
		if !reflect.DeepEqual(c[0], c[1]) {
			t.Errorf("case %d gave %v, want %v", i, c[0], c[1])
		}
	}
}
