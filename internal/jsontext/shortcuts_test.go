package jsontext_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontext"
)

func TestLiteralsFindOnlyWhatAWindowStartsWith(t *testing.T) {
	texts := []string{`"":`, `"a":`, `"ab":`, "", `"ship_to":`, `"shipping":`, `"é\n":`, `"` + strings.Repeat("k", 28) + `":`}
	mustFind := len(texts)
	texts = append(texts, `"`+strings.Repeat("l", 29)+`":`) // too long
	for i := range 20 {
		texts = append(texts, fmt.Sprintf(`"option_%d":`, i)) // too many alike
	}
	literals := jsontext.NewLiterals(texts)
	find := func(text string) int {
		w := jsontext.WindowAt(text+strings.Repeat(" 1", 20), 0)
		l := literals.Candidates(w)
		for l != nil && !l.Starts(w) {
			l = l.Next
		}
		if l == nil {
			return -1
		}
		if !strings.HasPrefix(text, texts[l.Index]) || l.Len() != len(texts[l.Index]) {
			t.Errorf("%s was taken for %s", text, texts[l.Index])
		}
		return l.Index
	}
	for index, text := range texts {
		if got := find(text); got != index && index < mustFind && text != "" {
			t.Errorf("%s: got index %d, want %d", text, got, index)
		}
		for i := range text {
			find(text[:i] + "~" + text[i+1:])
		}
	}
}

func TestScanIntReadsOnlyPlainIntegers(t *testing.T) {
	for _, after := range []string{"", ",", "}" + strings.Repeat(" ", 16), " 1234567890123456", "é" + strings.Repeat(" ", 16)} {
		for _, literal := range []string{"0", "7", "10", "1234567", "12345678", "123456789", "123456789012345", "1234567890123456", "-5", "9223372036854775807"} {
			if n, end := jsontext.ScanInt(literal+after, 0); strconv.FormatInt(n, 10) != literal || end != len(literal) {
				t.Errorf("%q: got %d ending at %d", literal+after, n, end)
			}
		}
		for _, literal := range []string{"", "-", "-0", "00", "012", "1.0", "1.", "1e2", "1234567E1", "12345678.5", "012345678", "9223372036854775808", ":", "/"} {
			if n, end := jsontext.ScanInt(literal+after, 0); end != 0 {
				t.Errorf("%q: got %d", literal+after, n)
			}
		}
	}
}

func TestShortNumbersAreWrittenAsStrconvDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	var w jsontext.Window
	for range 200_000 {
		n := r.Uint64N(jsontext.SmallLimit) >> r.IntN(27)
		if got := string(w[:jsontext.PutSmall((*[8]byte)(w[:]), n)]); got != strconv.FormatUint(n, 10) {
			t.Fatalf("%d was written as %s", n, got)
		}
		f := float64(n+1) / []float64{1, 10, 100, 1e3, 1e4}[r.IntN(5)]
		if got := string(w[:jsontext.PutRound(&w, f)]); got != strconv.FormatFloat(f, 'f', -1, 64) && f < jsontext.SmallLimit {
			t.Fatalf("%v was written as %q", f, got)
		}
	}
	for _, f := range []float64{0, -1, 0.00001, 1.23456, 0.30000000000000004, 1e8, 1e300} {
		if n := jsontext.PutRound(&w, f); n != 0 {
			t.Errorf("%v was written as %s", f, w[:n])
		}
	}
}
