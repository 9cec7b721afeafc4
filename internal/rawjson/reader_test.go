package rawjson_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// visit takes a value apart, where Raw would skip it.
func visit(r *rawjson.Reader) {
	switch r.Peek() {
	case '{':
		r.Object(func(string) { visit(r) })
	case '[':
		r.Array(func() { visit(r) })
	case '"':
		r.Text()
	case 't', 'f':
		r.Bool()
	default:
		r.Raw()
	}
}

func TestGrammarIsThatOfEncodingJSON(t *testing.T) {
	const sample = ` {"a":[1,-2.5e+3,true,false,null,[],{}],"b\n":{"c":"é\u00e9\ud800\\\"", "d" : [{"e":0}]},"f":"plain, and long"} `
	const alphabet = "{}[]\",:\\ \n\x00\xffu0e-.tnG"
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		text := []byte(sample)
		for range random.IntN(3) {
			at, c := random.IntN(len(text)), alphabet[random.IntN(len(alphabet))]
			text = slices.Replace(text, at, at+random.IntN(2), []byte{c}[:random.IntN(2)]...)
		}
		if random.IntN(8) == 0 {
			text = text[:random.IntN(len(text))]
		}
		r := rawjson.NewReader(text)
		visit(r)
		if want, err := json.Valid(text), r.Close(); rawjson.Valid(text) != want || (err == nil) != want && !errors.Is(err, rawjson.ErrRepeatedKey) {
			t.Fatalf("%q: valid is %v, but skipping says %v and reading %v", text, want, rawjson.Valid(text), err)
		}
	}
}

func TestTextIsThatOfEncodingJSON(t *testing.T) {
	pieces := []string{"a", " ", "plain words", "é", "語", "\xb2", "\xe8\xaa", "\xed\xa0\x80", `\n`, `\u00e9`, `\ud83d`, `\ude00`}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := []byte(`"`)
		for range random.IntN(8) {
			text = append(text, pieces[random.IntN(len(pieces))]...)
		}
		text = append(text, '"')
		var want string
		if err := json.Unmarshal(text, &want); err != nil {
			t.Fatal(err)
		}
		if got := rawjson.NewReader(text).Text(); got != want {
			t.Fatalf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPickingAMember(t *testing.T) {
	for text, want := range map[string]string{
		`{"x":1,"x":[2],"\u0061":["é\n\ud800","second"]}`: "é\n\uFFFD",
		`{"a":null}`:                       "",
		`{"a":[5]}`:                        `at byte 6: expected a string, got "5]}"`,
		`{"a":[],"a":["b"]}`:               `at byte 8: the message repeats the key "a"`,
		`{"a":["b"]} x`:                    `at byte 12: expected the end, got "x"`,
		`{"x":` + strings.Repeat("[", 1e6): "the JSON is cut off: expected a JSON value",
	} {
		var got string
		r := rawjson.NewReader([]byte(text))
		r.Member("a", func() { r.First(func() { got = r.Text() }) })
		if err := r.Close(); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%.40s: got %q, want %q", text, got, want)
		}
	}
}

func TestDepth(t *testing.T) {
	for text, want := range map[string]int{`"[["`: 0, `{}`: 1, `{"a":[[],[{"b":[]}]],"c":[]}`: 5} {
		skipped, visited := rawjson.NewReader([]byte(text)), rawjson.NewReader([]byte(text))
		skipped.Raw()
		visit(visited)
		if skipped.Depth() != want || visited.Depth() != want {
			t.Errorf("%s: the depth is %d when skipped and %d when read, want %d", text, skipped.Depth(), visited.Depth(), want)
		}
	}
}
