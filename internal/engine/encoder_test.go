package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// wantAsEncodingJSON writes v into a buffer of the given capacity.
func wantAsEncodingJSON(t *testing.T, v any, capacity int) {
	t.Helper()
	var want bytes.Buffer
	reference := json.NewEncoder(&want)
	reference.SetEscapeHTML(false)
	if err := reference.Encode(v); err != nil {
		t.Fatal(err)
	}
	got, _, err := Encode(func(e *Encoder) {
		e.buf = make([]byte, 0, capacity)
		WriteAny(e, v)
	})
	if err != nil || string(got)+"\n" != strings.ReplaceAll(want.String(), `\ufffd`, "\ufffd") {
		t.Fatalf("got %q, %v, want %q", got, err, want.String())
	}
}

func TestStringsOfEveryLengthAreEscapedAndRepaired(t *testing.T) {
	for length := range 40 {
		for at := range length + 1 {
			for _, odd := range []string{"", `"`, `\`, "\n", "\x00", "é", "\xff", "\xe2\x82", "\xe2\n\x82"} {
				s := strings.Repeat("a", at) + odd + strings.Repeat("b", length-at)
				wantAsEncodingJSON(t, []string{s, s}, 3*at)
				wantAsEncodingJSON(t, []string{s, s}, 256)
			}
		}
	}
}

func TestKeysOfEveryLengthAreWritten(t *testing.T) {
	for length := range 40 {
		key := `"` + "abcdefghijklmnopqrstuvwxyz0123456789ABCD"[:length] + `":`
		got, _, err := Encode(func(e *Encoder) {
			e.buf = make([]byte, 0, 256)
			e.Object()
			e.Key(key)
			e.Object()
			e.EndObject()
			e.Key(key)
			e.Null()
			e.EndObject()
		})
		if want := "{" + key + "{}," + key + "null}"; string(got) != want || err != nil {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	}
}

func TestLargeMapsAreSorted(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, prefix := range []string{"", "é", strings.Repeat("k", 26), strings.Repeat("k", 40)} {
		for _, size := range []int{manyKeys - 1, manyKeys, 1000} {
			m := map[string]any{}
			for len(m) < size {
				m[fmt.Sprint(prefix, r.IntN(2000), strings.Repeat("\x00", r.IntN(2)))] = len(m)
			}
			wantAsEncodingJSON(t, m, 0)
		}
	}
}

// Replacing invalid UTF-8 makes the text longer, after it has been written.
func TestRepairedTextMovesNoOffset(t *testing.T) {
	text, marks, err := Encode(func(e *Encoder) {
		e.Array()
		e.Item()
		e.string("\xff")
		e.Item()
		quoted := e.Quote()
		e.string("\xfe")
		e.Unquote(quoted)
		e.Item()
		e.MarkLink()
		e.string("link\xfd")
		e.EndArray()
	})
	const before, link = "[\"\ufffd\",\"\\\"\ufffd\\\"\",", "\"link\ufffd\"]"
	if err != nil || string(text) != before+link || marks[0].Offset != len(before) {
		t.Errorf("got %s with the marks %v, %v", text, marks, err)
	}
	_, _, err = Encode(func(e *Encoder) {
		WriteAny(e, []any{"\xff", "\xff", "\xff", "\xff", "\xff", "\xff", func() {}})
	})
	if err == nil || !strings.HasPrefix(err.Error(), "/6: ") {
		t.Errorf("got %v, want a problem with the last item", err)
	}
}
