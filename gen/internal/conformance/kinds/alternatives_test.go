package kinds

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/toolgen/toolgen/gen/internal/conformance/oracle"
)

var (
	firstSchema = flag.Uint64("seed", 1, "of the first random schema")
	schemas     = flag.Uint64("schemas", 300, "how many random schemas to try")
)

func TestRandomSchemas(t *testing.T) {
	const each = 60
	outcomes := map[oracle.Outcome]int{}
	for seed := *firstSchema; seed < *firstSchema+*schemas; seed++ {
		schema := oracle.RandomSchema(seed, seed%3 == 0)
		judge, random := oracle.NewSchemaJudge(schema), rand.New(rand.NewPCG(seed, 2))
		for range each {
			args := oracle.RandomArguments(random)
			if err := judge.Check(args); err != nil {
				t.Fatalf("seed %d: %s\n%v\nin %s", seed, args, err, schema)
			}
		}
		for outcome, n := range judge.Outcomes {
			outcomes[outcome] += n
		}
	}
	t.Log(outcomes)
	// A run that only ever refused, or only ever accepted, would prove little.
	for outcome, perMille := range map[oracle.Outcome]int{oracle.Accepted: 200, oracle.Repaired: 5, oracle.Refused: 200} {
		if 1000*outcomes[outcome] < perMille*each*int(*schemas) {
			t.Errorf("too few arguments were %s", outcome)
		}
	}
}

func FuzzAlternatives(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range uint8(32) {
		f.Add(seed, oracle.RandomArguments(random))
	}
	var judges [256]*oracle.SchemaJudge
	f.Fuzz(func(t *testing.T, seed uint8, args []byte) {
		// The library's time doubles with each level under recursive alternatives.
		if hugeExponent.Match(args) || len(args) > 200 || depthOf(args) > 6 {
			t.Skip()
		}
		schema := func() []byte { return oracle.RandomSchema(uint64(seed), seed%3 == 0) }
		if judges[seed] == nil {
			judges[seed] = oracle.NewSchemaJudge(schema())
		}
		if err := judges[seed].Check(args); err != nil {
			t.Fatalf("%q\n%v\nin %s", args, err, schema())
		}
	})
}

func depthOf(text []byte) (deepest int) {
	depth := 0
	for _, c := range text {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		deepest = max(deepest, depth)
	}
	return deepest
}
