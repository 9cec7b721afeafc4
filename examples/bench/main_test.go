package main

import (
	"strings"
	"testing"
)

// The program checks that the sides agree on each workload before it times them.
func TestASeedIsGeneratedBuiltAndTimed(t *testing.T) {
	program, err := build(2)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(&out, program, "-workload", "^seeded", "-count", "1", "-time", "1us"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"seed 2", "seeded 1 small", "seeded 12 result", "tag validator"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}
