package rule

import (
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Digits is a JSON number that an int32 or a float64 would not keep as it is written.
type Digits string

// List is a long JSON array. It is text, so that the schema's text can share it.
type List string

// Members is a JSON object: each key, and then its value.
type Members []any

// valueOf converts an operand.
func valueOf(operand any) *jsontree.Value {
	switch v := operand.(type) {
	case bool:
		return jsontree.NewBool(v)
	case int:
		return jsontree.NewInt(v)
	case float64:
		return jsontree.NewNumber(strconv.FormatFloat(v, 'f', -1, 64))
	case Digits:
		return jsontree.NewNumber(string(v))
	case string:
		return jsontree.NewString(v)
	case []any:
		list := jsontree.NewArray()
		for _, item := range v {
			list.Items = append(list.Items, valueOf(item))
		}
		return list
	case List:
		return jsontree.MustParse(string(v))
	case Members:
		object := jsontree.NewObject()
		for i := 0; i < len(v); i += 2 {
			object.Members = append(object.Members, jsontree.Member{Key: valueOf(v[i]).Text, Value: valueOf(v[i+1])})
		}
		return object
	}
	return jsontree.NewNull()
}
