package rest

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// object returns an object with one member.
func object(key string, value *jsontree.Value) *jsontree.Value {
	return jsontree.NewObject().Set(key, value)
}

// texts returns an object of keys and their strings, without those that are empty.
func texts(pairs ...string) *jsontree.Value {
	v := jsontree.NewObject()
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			v.Set(pair[0], jsontree.NewString(pair[1]))
		}
	}
	return v
}

// add appends a member whose key is known to be new, without Set's search for it.
func add(v *jsontree.Value, key string, value *jsontree.Value) {
	v.Members = append(v.Members, jsontree.Member{Key: key, Value: value})
}

func indented(v *jsontree.Value) ([]byte, error) {
	var out bytes.Buffer
	err := json.Indent(&out, append(v.Append(nil), '\n'), "", "  ")
	return out.Bytes(), err
}
