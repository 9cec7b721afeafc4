package format_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/toolgen/toolgen/internal/format"
)

// Every byte of each text is replaced in turn by every other.
func TestParseUTCAgreesWithTimeParse(t *testing.T) {
	for _, text := range []string{"2024-02-29T23:59:59Z", "0000-11-30T00:00:00Z", "1900-02-28T19:50:50Z"} {
		for i := range text {
			for c := range 256 {
				changed := []byte(text)
				changed[i] = byte(c)
				got, ok := format.ParseUTC(string(changed))
				want, err := time.Parse(time.RFC3339, string(changed))
				if ok != (err == nil) || !got.Equal(want) || got.Location() != want.Location() {
					t.Errorf("%q: got %v, %v; want %v, %v", changed, got, ok, want, err)
				}
			}
		}
	}
}

func TestAppendUTCAgreesWithAppendText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		unit := []int64{1, 1e3, 1e6, 1e9}[r.IntN(4)]
		moment := time.Unix(r.Int64N(4e11)-1e11, r.Int64N(1e9)/unit*unit)
		got, ok := format.AppendUTC([]byte("at "), moment)
		want, err := moment.UTC().AppendText([]byte("at "))
		if ok != (err == nil) || ok && string(got) != string(want) {
			t.Fatalf("%v: got %q, %v; want %q, %v", moment, got, ok, want, err)
		}
	}
}
