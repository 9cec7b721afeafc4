package jsontext_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// Long strings are read in blocks, so each kind of piece is tried at every offset in one.
func TestLongStringsReadAsEncodingJSONDoes(t *testing.T) {
	good := []string{"a", "word ", "some longer run of plain text", `\n`, `\\`, `\"`, `\\\"`, `\/`, "!", "#", "]", "é", "日本", "😀", `\u00e9`, `\u0416 `, `\ud83d\ude00`, "\x7f"}
	bad := []string{"\n", "\x00", "\x1f", `\x`, `\u12g4`, "\xff", "\xc3", "\xed\xa0\x80", `\ud83d `, ` \ude00`}
	r, buf := rand.New(rand.NewPCG(5, 6)), []byte(nil)
	for range 5000 {
		pieces, some := make([]string, r.IntN(120)+1), good[:r.IntN(len(good))+1]
		for i := range pieces {
			pieces[i] = some[r.IntN(len(some))]
		}
		spoiled := r.IntN(3) == 0
		if spoiled {
			pieces[r.IntN(len(pieces))] = bad[r.IntN(len(bad))]
		}
		literal := `"` + strings.Join(pieces, "") + `"`
		text := literal + strings.Repeat(`,"x\n"`, r.IntN(30))
		var end int
		var err error
		var canonical bool
		buf, end, canonical, err = jsontext.UnquoteCanonical(buf, text, 1)
		verbatim := jsontext.VerbatimEnd(text, 1)
		short := make([]byte, r.IntN(700))
		n, shortEnd, ascii := jsontext.UnquoteShort(short, text, 1)
		short = short[:n]
		if spoiled {
			if err == nil || verbatim >= 0 || shortEnd != 0 && (ascii || utf8.ValidString(text)) {
				t.Fatalf("%q was accepted", literal)
			}
			continue
		}
		var want string
		if json.Unmarshal([]byte(literal), &want) != nil || !utf8.ValidString(want) || err != nil || string(buf) != want || end != len(literal) {
			t.Fatalf("%q: got %q ending at %d, %v", literal, buf, end, err)
		}
		if shortEnd != 0 && (shortEnd != end || string(short) != want) || shortEnd == 0 && len(want)+16 < min(cap(short), 512) {
			t.Fatalf("%q: UnquoteShort gave %q ending at %d", literal, short, shortEnd)
		}
		written := jsontext.Quote(want)
		if canonical != (written == literal) || jsontext.CountCharacters(want) != utf8.RuneCountInString(want) {
			t.Fatalf("%q: written as %q, canonical is %v, with %d characters", literal, written, canonical, jsontext.CountCharacters(want))
		}
		if plain := !strings.Contains(literal, `\`); plain && verbatim != end-1 || !plain && verbatim >= 0 {
			t.Fatalf("%q: VerbatimEnd gave %d", literal, verbatim)
		}
	}
}

// Short strings are written from their two ends, so each kind of byte is tried at every place in one.
func TestShortStringsAreWrittenWhole(t *testing.T) {
	for n := range 20 {
		for at := range n + 1 {
			for _, piece := range []string{"", "#", `"`, `\`, "\n", "\x00", "é"} {
				want := "abcdefghijklmnopqrst"[:at] + piece + "ABCDEFGHIJKLMNOPQRST"[:n-at]
				var got string
				text := jsontext.AppendString(append(make([]byte, 0, 64), ' '), want)
				if err := json.Unmarshal(text, &got); err != nil || got != want {
					t.Errorf("%q was written as %s", want, text)
				}
			}
		}
	}
}
