package jsontext_test

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontext"
)

func checkShort(t *testing.T, literal string) (isShort bool) {
	t.Helper()
	short, end := jsontext.ScanShort(literal+",", 0)
	if end == 0 {
		return false
	}
	want, err := strconv.ParseFloat(literal, 64)
	if end != len(literal) || err != nil || math.Float64bits(short.Float()) != math.Float64bits(want) {
		t.Fatalf("%s: got %v ending at %d, want %v", literal, short.Float(), end, want)
	}
	if n, ok := short.Int(); ok && strconv.FormatInt(n, 10) != literal {
		t.Fatalf("%s: got the integer %d", literal, n)
	}
	return true
}

func TestShortNumbersReadAsStrconvDoes(t *testing.T) {
	r, short := rand.New(rand.NewPCG(1, 2)), 0
	for range 300_000 {
		digits := strconv.FormatUint(r.Uint64()>>r.IntN(64), 10)
		literal := "0." + strings.Repeat("0", r.IntN(12)) + digits
		if point := r.IntN(2 * len(digits)); point == 0 {
			literal = digits
		} else if point < len(digits) {
			literal = digits[:point] + "." + digits[point:]
		}
		if checkShort(t, []string{"", "-"}[r.IntN(2)]+literal) {
			short++
		}
		// Halfway between two floats, the last digit decides.
		half := new(big.Rat).SetFrac(new(big.Int).SetUint64(1<<53|r.Uint64()>>11|1), big.NewInt(1<<r.IntN(3)))
		for _, tail := range []string{"", "1"} {
			checkShort(t, half.FloatString(2)+tail)
		}
	}
	if short < 250_000 {
		t.Errorf("only %d numbers were short", short)
	}
	for _, literal := range []string{"-", "01", "1.", "1.e1", "1e5", "-.5", "18446744073709551616", "0.00000000000000000000000000001"} {
		if checkShort(t, literal) {
			t.Errorf("%s was taken as short", literal)
		}
	}
}

func TestFloatsAreWrittenAsEncodingJSONDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 100_000 {
		for _, f := range []float64{
			float64(r.Int64()>>r.IntN(64)) / math.Pow10(r.IntN(9)), -r.Float64(), r.NormFloat64() * math.Pow10(r.IntN(60)-30), math.Pow10(r.IntN(40) - 10),
		} {
			for bitSize, value := range map[int]any{64: f, 32: float32(f)} {
				want, _ := json.Marshal(value)
				if bitSize == 32 {
					if got := jsontext.AppendFloat(nil, float64(float32(f)), 32); string(got) != string(want) {
						t.Fatalf("float32: got %s, want %s", got, want)
					}
				} else if got := jsontext.AppendFloat(nil, f, 64); string(got) != string(want) {
					t.Fatalf("got %s, want %s", got, want)
				}
			}
		}
	}
}
