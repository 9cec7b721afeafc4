package tokens_test

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/tokens"
)

const mixed = `{"city":"Oslo","note":"北京今天下雨 🌧 Привет","id":"9f86d081","days":[1,20,300000]}` + "\n\n    done"

func TestPrefixIsTheLongestWithinTheBudget(t *testing.T) {
	for budget := range tokens.Estimate(mixed) + 2 {
		prefix := tokens.Prefix(mixed, budget)
		if !utf8.ValidString(prefix) || tokens.Estimate(prefix) > budget {
			t.Fatalf("budget %d: %q has an estimate of %d", budget, prefix, tokens.Estimate(prefix))
		}
		_, size := utf8.DecodeRuneInString(mixed[len(prefix):])
		if longer := mixed[:len(prefix)+size]; size > 0 && tokens.Estimate(longer) <= budget {
			t.Fatalf("budget %d: got %q, but %q fits too", budget, prefix, longer)
		}
		if fits := tokens.Fits([]byte(mixed), budget); fits != (budget >= tokens.Estimate(mixed)) {
			t.Fatalf("budget %d: Fits is %v", budget, fits)
		}
		estimate, ok := tokens.Within(mixed, budget)
		if ok != tokens.Fits(mixed, budget) || ok && estimate != tokens.Estimate(mixed) {
			t.Fatalf("budget %d: Within gives %d, %v", budget, estimate, ok)
		}
	}
}

func TestExtremeBudgets(t *testing.T) {
	if got := tokens.Prefix(mixed, math.MaxInt); got != mixed {
		t.Errorf("the largest budget gives %q", got)
	}
	if got := tokens.Prefix(mixed, -1); got != "" {
		t.Errorf("a negative budget gives %q", got)
	}
}

func TestNoAllocation(t *testing.T) {
	text := []byte(strings.Repeat(mixed+"\xff", 10))
	allocations := testing.AllocsPerRun(10, func() {
		tokens.Estimate(text)
		tokens.Prefix(text, 50)
		tokens.Definition("name", mixed, text)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestEstimateIsBoundedByLength(t *testing.T) {
	for _, text := range []string{"", "a", "\xff\xfe\xfd", "\x00\x01", "𠀀\U0010FFFF", mixed} {
		if got := tokens.Estimate(text); got > len(text) || got == 0 && text != "" {
			t.Errorf("%q has an estimate of %d", text, got)
		}
	}
	// No character is free, or a small budget could take a text of any length.
	for _, character := range []string{" ", "\n", "a", "0", "-", "é"} {
		if got := len(tokens.Prefix(strings.Repeat(character, 10_000), 10)); got > 10*tokens.Unit*len(character) {
			t.Errorf("10 tokens take %d bytes of %q", got, character)
		}
	}
}

func BenchmarkEstimate(b *testing.B) {
	text := strings.Repeat(mixed, 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		tokens.Estimate(text)
	}
}
