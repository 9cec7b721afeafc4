package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen/toolgen/gen"
)

var generatorInputs = []input{
	{name: "generating a diamond of embedded pointers, by depth", size: 16, limit: 64, prepare: func(depth int) (*job, error) {
		return diamonds(embeddedLevel, 1, depth), nil
	}},
	// Go's own type checker doubles its time with each level of these, so their number grows and not their depth.
	{name: "generating diamonds of omitzero structs 16 deep, by number", size: 1, prepare: func(number int) (*job, error) {
		return diamonds(omitzeroLevel, number, 16), nil
	}},
}

// Each declares a level of a diamond, given its name and that of the next.
const (
	embeddedLevel = "type %[1]s struct { *L%[1]s; *R%[1]s; N%[1]s int8 }\ntype L%[1]s struct{ *%[2]s }\ntype R%[1]s struct{ *%[2]s }\n"
	omitzeroLevel = "type %[1]s struct {\n\tL %[2]s `json:\"l,omitzero\"`\n\tR %[2]s `json:\"r,omitzero\"`\n}\n"
)

// diamonds generates tools whose types have two ways from each level to the next.
func diamonds(level string, number, depth int) *job {
	var source strings.Builder
	source.WriteString("package p\n")
	for n := range number {
		name := func(level int) string { return fmt.Sprintf("D%dS%d", n, level) }
		fmt.Fprintf(&source, "\n// Echo%d returns its argument.\n//\n//toolgen:tool\nfunc Echo%[1]d(v *%s) *%[2]s { return v }\n\n", n, name(0))
		for i := range depth {
			fmt.Fprintf(&source, level, name(i), name(i+1))
		}
		fmt.Fprintf(&source, "type %s struct{ N int8; List []int8 }\n", name(depth))
	}
	return &job{run: func() error { return generate(source.String()) }}
}

func generate(source string) error {
	dir, err := os.MkdirTemp("", "growth")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string]string{"go.mod": "module p\n\ngo 1.26\n", "p.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	packages, err := gen.Load(context.Background(), gen.Config{Dir: dir})
	if err != nil {
		return err
	}
	p := packages[0]
	if len(p.Files) == 0 {
		return fmt.Errorf("nothing was generated: %v", p.Diagnostics)
	}
	if size := len(p.Files[0].Content); size > 100*len(source) {
		return fmt.Errorf("%d bytes were generated from %d", size, len(source))
	}
	return nil
}
