package provider

import "github.com/toolgen/toolgen/internal/rawjson"

// An object is a JSON object in a stream's event, whose grammar has been checked. It shares the event's memory.
type object []field

type field struct {
	key   string
	value []byte
}

// objectOf returns no fields for a value that is not an object.
func objectOf(value []byte) object {
	in := rawjson.NewReader(value)
	if in.Peek() != '{' {
		return nil
	}
	fields := make(object, 0, 6) // enough for most events
	in.AllMembers(func(key string, _ int) { fields = append(fields, field{key, in.Raw()}) })
	return fields
}

// itemsOf returns no items for a value that is not an array.
func itemsOf(value []byte) (items [][]byte) {
	in := rawjson.NewReader(value)
	if in.Peek() == '[' {
		in.Array(func() { items = append(items, in.Raw()) })
	}
	return items
}

// get returns nil if the key is absent or null.
func (o object) get(key string) []byte {
	for _, f := range o {
		if f.key == key && !isNull(f.value) {
			return f.value
		}
	}
	return nil
}

func (o object) object(key string) object { return objectOf(o.get(key)) }

// text returns "" unless the key holds a string.
func (o object) text(key string) string { return textOf(o.get(key)) }

func textOf(value []byte) string {
	text, _ := rawjson.Unquote(value)
	return text
}

// firstChoice returns the alternative with index 0, which is the one that a turn reads, if the list has a piece of it.
func firstChoice(list []byte) object {
	for _, item := range itemsOf(list) {
		choice := objectOf(item)
		index := choice.get("index")
		if index == nil || string(index) == "0" {
			return choice
		}
	}
	return nil
}

func isNull(value []byte) bool   { return string(value) == "null" }
func isString(value []byte) bool { return len(value) > 0 && value[0] == '"' }
