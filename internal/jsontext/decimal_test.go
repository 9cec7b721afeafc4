package jsontext

import (
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func randomLiteral(r *rand.Rand) string {
	digits := func(most int) string {
		text := make([]byte, 1+r.IntN(most))
		for i := range text {
			text[i] = "00001255789"[r.IntN(11)]
		}
		return string(text)
	}
	most := []int{2, 4, 24}[r.IntN(3)]
	text := []string{"", "-"}[r.IntN(2)] + []string{"0", "1", "2" + digits(most)}[r.IntN(3)]
	if r.IntN(2) == 0 {
		text += "." + digits(most)
	}
	if r.IntN(2) == 0 {
		text += []string{"e", "E+", "e-"}[r.IntN(3)] + digits(2)
	}
	return text
}

func TestDecimalAgreesWithBigRat(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	rat := func(text string) *big.Rat {
		n, _ := new(big.Rat).SetString(text)
		return n
	}
	for range 20000 {
		a, b := randomLiteral(r), randomLiteral(r)
		x, y, p, q := ParseDecimal(a), ParseDecimal(b), rat(a), rat(b)
		whole := new(big.Int).Abs(new(big.Int).Quo(p.Num(), p.Denom()))
		size, fits := x.Magnitude()
		spelled := string(x.Append(nil))
		for method, right := range map[string]bool{
			"Sign":         x.Sign() == p.Sign(),
			"IsInteger":    x.IsInteger() == p.IsInt(),
			"Cmp":          x.Cmp(y) == p.Cmp(q),
			"Rat":          x.Rat().Cmp(p) == 0,
			"Magnitude":    fits == whole.IsUint64() && (!fits || size == whole.Uint64()),
			"Append":       IsNumber(spelled) && rat(spelled).Cmp(p) == 0 && (spelled == string(y.Append(nil))) == (p.Cmp(q) == 0),
			"IsMultipleOf": q.Sign() <= 0 || x.IsMultipleOf(y) == new(big.Rat).Quo(p, q).IsInt(),
		} {
			if !right {
				t.Fatalf("%s is wrong for %s and %s", method, a, b)
			}
		}
	}
}

func TestDecimalLimits(t *testing.T) {
	for literal, want := range map[string]bool{
		"1e4095": true, "1e4096": false, "1e-4097": true, "1e-4098": false, "0e99999999999999999999": true, "1e99999999999999999999": false,
		"1e-99999999999999999999": false, "1." + strings.Repeat("0", 9999): true, "0." + strings.Repeat("1", 4097): false,
	} {
		if ParseDecimal(literal).InLimits() != want {
			t.Errorf("InLimits(%.30s) is not %t", literal, want)
		}
	}
}

func TestIsNumberAgreesWithEncodingJSON(t *testing.T) {
	var try func(text string)
	try = func(text string) {
		if IsNumber(text) != json.Valid([]byte(text)) {
			t.Errorf("IsNumber(%q) = %t", text, IsNumber(text))
		}
		if len(text) == 5 {
			return
		}
		for _, c := range "01-+.eE" {
			try(text + string(c))
		}
	}
	try("")
}
