package conformance

import (
	"fmt"
	"strings"
	"testing"
)

// Each of these types can be reached along 2^40 paths, so a generator that follows them all never ends.
func TestDiamondsAreFollowedOnce(t *testing.T) {
	const depth = 40
	var source strings.Builder
	source.WriteString("package p\n")
	for i := range depth {
		fmt.Fprintf(&source, "type P%d struct { *L%[1]d; *R%[1]d }\n", i)
		fmt.Fprintf(&source, "type L%d struct { *P%d }\ntype R%[1]d struct { *P%[2]d }\n", i, i+1)
		fmt.Fprintf(&source, "type Z%d struct { A, B *Z%d `json:\",omitzero\"` }\n", i, i+1)
	}
	// A struct that holds its parts is as large as its paths are many, so this one is not as deep.
	for i := range 14 {
		fmt.Fprintf(&source, "type V%d struct { A, B V%d `json:\",omitzero\"` }\n", i, i+1)
	}
	fmt.Fprintf(&source, "type P%d struct { N int }\ntype Z%[1]d struct { N []int }\ntype V14 struct { N []int }\n", depth)
	source.WriteString("// Echo echoes.\n//toolgen:tool\nfunc Echo(a P0, b Z0, c *V0) (p P0, z Z0, v *V0) { return }\n")

	m := newModule(t, "")
	m.write("p/p.go", source.String())
	p := m.generate()[0]
	if p.Failed() {
		t.Fatal(p.Diagnostics)
	}
	if size := len(p.Files[0].Content); size > 1<<20 {
		t.Errorf("the generated file has %d bytes", size)
	}
}

func TestEmbeddingHasALimit(t *testing.T) {
	var source strings.Builder
	source.WriteString("package p\n// Take takes.\n//toolgen:tool\nfunc Take(v E0) {}\ntype E129 struct{ N int }\n")
	for i := range 129 {
		fmt.Fprintf(&source, "type E%d struct{ E%d }\n", i, i+1)
	}
	m := newModule(t, "")
	m.write("p/p.go", source.String())
	if got := fmt.Sprint(m.generate()[0].Diagnostics); !strings.Contains(got, "p.go:4:11: parameter v has structs embedded more than 128 levels deep") {
		t.Errorf("got %s", got)
	}
}
