package jsontext_test

import (
	"fmt"
	"math"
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
	checkInt := func(n int64) {
		if got := string(w[:jsontext.PutInt(&w, n)]); got != strconv.FormatInt(n, 10) {
			t.Fatalf("%d was written as %s", n, got)
		}
	}
	checkFloat := func(f float64) {
		if got := string(w[:jsontext.PutRound(&w, f)]); got != string(jsontext.AppendFloat(nil, f, 64)) {
			t.Fatalf("%v was written as %q", f, got)
		}
	}
	for n := int64(1); n <= 1e18 && n > 0; n *= 10 {
		checkInt(n)
		checkInt(n - 1)
		checkInt(-n)
	}
	checkInt(math.MinInt64)
	checkInt(math.MaxInt64)
	for _, f := range []float64{0, math.Copysign(0, -1), 1e-6, -1e-6, 1.001, 1.0001, 999999999.999999} {
		checkFloat(f)
	}
	for range 200_000 {
		checkInt(int64(r.Uint64()) >> r.IntN(64))
		decimals := r.IntN(7)
		limit := int64(math.Pow10(9 + decimals))
		checkFloat(float64((r.Int64N(2*limit-1)-limit+1)>>r.IntN(50)) / math.Pow10(decimals))
	}
	for _, f := range []float64{1e-7, 5e-324, 1.2345678, 0.30000000000000004, 1e9, -1e300, math.NaN(), math.Inf(-1)} {
		if n := jsontext.PutRound(&w, f); n != 0 {
			t.Errorf("%v was written as %s", f, w[:n])
		}
	}
}
