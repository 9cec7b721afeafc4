package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

func TestIntsReadsAsOneElementAtATimeDoes(t *testing.T) {
	schemas := []string{
		`{}`,
		`{"type":"array","items":{"type":"integer","minimum":-5,"maximum":100}}`,
		`{"type":"array","items":{"type":"integer","multipleOf":2},"minItems":3,"maxItems":6}`,
		`{"type":"array","items":{"type":"integer"},"maxItems":2}`,
		`{"type":"array","items":{"anyOf":[{"const":2},{"minimum":4}]},"uniqueItems":true}`,
	}
	for _, text := range schemas {
		r := schema.Compile(jsontree.MustParse(text))
		for _, odd := range []string{"8", "-3", "101", "128", "2", "4.0", "4.5", `"4"`, "null", "[1]", "04", "", "4 "} {
			for at := range 9 {
				for _, comma := range []string{",", ", ", ",\n  ", " ,  "} {
					items := slices.Insert([]string{"2", "4", "6", "10", "12", "14", "16", "18"}, at, odd)
					list := "[" + strings.Join(items, comma) + "]"
					for _, args := range []string{list, list[:len(list)-1]} {
						compareInts(t, r, args)
					}
				}
			}
		}
	}
}

func compareInts(t *testing.T, r *schema.Rule, args string) {
	t.Helper()
	var got, want []int8
	problems := decoded(args, r, func(d *Decoder) { Ints(d, &got) })
	wantProblems := decoded(args, r, func(d *Decoder) {
		for Slice(d, &want); d.Element(); {
			Int(d, Append(d, &want))
		}
	})
	if problems != wantProblems || problems == "" && !slices.Equal(got, want) {
		t.Fatalf("%s: got %v and %q, want %v and %q", args, got, problems, want, wantProblems)
	}
}
