package jsontext

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestEscapesAgreeWithEncodingJSON(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "plain text of some length ", "é", "😀", `\"`, `\\`, `\/`, `\b`, `\f`, `\n`, `\r`, `\t`, `\u0000`, `\u00E9`, `\ud83d\ude00`, "\x7f"}
	var reused []byte
	for range 5000 {
		literal := `"`
		for range r.IntN(24) {
			literal += pieces[r.IntN(len(pieces))]
		}
		literal += `"`
		var want, back string
		if err := json.Unmarshal([]byte(literal), &want); err != nil {
			t.Fatal(err)
		}
		got, end, err := Unquote(reused, literal+`,"more"`[:r.IntN(8)], 1)
		if string(got) != want || end != len(literal) || err != nil {
			t.Fatalf("Unquote(%s) = %q, %d, %v", literal, got, end, err)
		}
		if reused = got; json.Unmarshal([]byte(Quote(want)), &back) != nil || back != want {
			t.Fatalf("Quote(%q) = %s", want, Quote(want))
		}
		if _, _, err := Unquote(nil, literal[:1+r.IntN(len(literal)-1)], 1); !errors.Is(err, ErrCutOff) {
			t.Fatalf("a part of %s gave %v", literal, err)
		}
	}
}

func TestMalformedStrings(t *testing.T) {
	for fault, want := range map[string]error{
		`\x`: ErrEscape, `\u12g4`: ErrEscape, "\n": ErrControl, "\x00": ErrControl, "\xff": ErrUnicode, "\xed\xa0\x80": ErrUnicode, "\xc3": ErrUnicode,
		`\ud83d`: ErrUnicode, `\ude00\ud83d`: ErrUnicode, `\ud83d\u0041`: ErrUnicode,
	} {
		for offset := range 40 { // wherever it falls in a block
			text := strings.Repeat("z", offset) + fault + strings.Repeat("z", 40-offset) + `"`
			if _, _, err := Unquote(make([]byte, 0, 128), text, 0); !errors.Is(err, want) {
				t.Errorf("%q: got %v, want %v", text, err, want)
			}
		}
	}
}

func TestQuoteReplacesInvalidUTF8(t *testing.T) {
	if got := Quote("a\xffé\xc3"); got != "\"a\uFFFDé\uFFFD\"" {
		t.Errorf("got %s", got)
	}
}

func TestAppendStringReplacesInvalidUTF8InARoomyBuffer(t *testing.T) {
	for text, want := range map[string]string{"é\xc3": "é\uFFFD", "\xe6\x97\n\xa5": "\uFFFD\uFFFD\\n\uFFFD", "日本": "日本"} {
		buf := []byte(strings.Repeat("\xa5", 100))
		if got := AppendString(buf[:1], text); string(got) != "\xa5\""+want+`"` {
			t.Errorf("%q was written as %q", text, got)
		}
	}
}

func TestShortenCutsBetweenCharacters(t *testing.T) {
	if got := Shorten("aéé", 4) + " " + Shorten("aéé", 5); got != "aé… aéé" {
		t.Errorf("got %s", got)
	}
}
