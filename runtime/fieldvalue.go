package runtime

import (
	"bytes"
	"encoding/json"
	"time"
)

// Field returns a dynamic field of an open map as a T, as in Field[int](extra, "days").
// It reports false if the field is absent or null, or if its JSON does not fit a T.
//
// A value that is no T is converted as encoding/json would, except that a
// [time.Duration] is read from a string such as "90s", as a parameter is.
func Field[T any, K ~string, V any](m map[K]V, name string) (T, bool) {
	var zero T
	stored, found := m[K(name)]
	if !found {
		return zero, false
	}
	_, isEncoded := any(stored).(json.RawMessage)
	if value, ok := any(stored).(T); ok && !isEncoded {
		return value, true
	}
	text, err := json.Marshal(stored)
	if err != nil || string(text) == "null" {
		return zero, false
	}
	var value T
	if err := unmarshalField(text, &value); err != nil {
		return zero, false
	}
	return value, true
}

func unmarshalField(text []byte, into any) error {
	if duration, ok := into.(*time.Duration); ok {
		var words string
		err := json.Unmarshal(text, &words)
		if err == nil {
			*duration, err = time.ParseDuration(words)
		}
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber() // as in the map itself, so that no digit is lost
	return decoder.Decode(into)
}
