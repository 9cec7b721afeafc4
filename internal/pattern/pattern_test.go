package pattern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func pick(r *rand.Rand, n int, pieces ...string) string {
	var text strings.Builder
	for range r.IntN(n + 1) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func TestAgreesWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var tables, matches, misses int
	for range 1500 {
		expr := pick(r, 7, "a", "b", "K", ".", "^", "$", "^", "$", "*", "+", "?", "|", "(a|b)", "(ab)", "[^a]", `\d`, `\s`, "{2}", "{1,3}", "(?i)", "(?s)", "(?m)", `\b`, "é", `\z`, "()")
		p, err := Compile(expr)
		if err != nil {
			continue
		}
		re := regexp.MustCompile(expr)
		for range usesBeforeTable + 100 {
			s := pick(r, 5, "a", "a", "b", "A", "k", "1", " ", "\n", "é", "\u212a")
			got := p.Match(s)
			if got != re.MatchString(s) {
				t.Fatalf("%q on %q: got %v", expr, s, got)
			}
			if got {
				matches++
			} else {
				misses++
			}
		}
		if p.table.Load().next != nil {
			tables++
		}
	}
	if tables < 500 || matches < 10_000 || misses < 10_000 {
		t.Errorf("too little was tried: %d tables, %d matches, %d misses", tables, matches, misses)
	}
}

func TestTooManyStatesFallsBack(t *testing.T) {
	p, err := Compile(`a[ab]{12}$`)
	if err != nil {
		t.Fatal(err)
	}
	for range usesBeforeTable + 1 {
		if !p.Match("ba"+strings.Repeat("b", 12)) || p.Match("ab"+strings.Repeat("b", 12)) {
			t.Fatal("wrong verdict")
		}
	}
	if p.table.Load().next != nil {
		t.Error("a table was built past the limit")
	}
}
