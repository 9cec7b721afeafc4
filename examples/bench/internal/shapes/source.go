package shapes

import (
	"bytes"
	"fmt"
	"go/format"
	"strings"
)

const header = `// This program was made from a seed. It times the tools below, and the fixed workloads.
package main

import (
	"context"
	"time"

	"github.com/toolgen/toolgen/examples/bench/internal/suite"
)

var _ time.Time // some seeds have no other use for the import
`

const function = `
var stub%[1]d suite.Stub[%[2]s, %[3]s]

// Seeded%[1]d keeps its arguments, and returns a result that was made beforehand.
//
//toolgen:tool name=%[4]s
func Seeded%[1]d(_ context.Context, args %[2]s) (%[3]s, error) { return stub%[1]d.Call(args) }
`

// Source returns the benchmark's main package for a seed, ready for toolgen to run on.
func Source(seed uint64) ([]byte, error) {
	src := bytes.NewBufferString(header)
	tools := Tools(seed)
	fmt.Fprintf(src, "\nfunc main() {\nsuite.Main(%d, Tools(),\n", seed)
	for i := range tools {
		fmt.Fprintf(src, "stub%[1]d.Workloads(Seeded%[1]d),\n", i+1)
	}
	src.WriteString(")\n}\n")
	for i, t := range tools {
		fmt.Fprintf(src, function, i+1, t.args.spelling, t.result.spelling, t.Name)
		declare(src, t.args, true)
		// The fastest peers check no result, so rules on one would be for toolgen alone.
		declare(src, t.result, false)
	}
	return format.Source(src.Bytes())
}

// declare writes the structs within root.
func declare(src *bytes.Buffer, root *goType, withRules bool) {
	for _, t := range root.parts() {
		if t.fields == nil {
			continue
		}
		fmt.Fprintf(src, "\ntype %s struct {\n", t.spelling)
		for i, f := range t.fields {
			src.WriteString("// A value.\n")
			if withRules && len(f.typ.keywords) > 0 {
				fmt.Fprintf(src, "//toolgen:field %s\n", strings.Join(f.typ.keywords, " "))
			}
			fmt.Fprintf(src, "Field%d %s `%s`\n", i+1, f.spelling(), f.tag(withRules))
		}
		src.WriteString("}\n")
	}
}

func (f field) spelling() string {
	if f.pointer {
		return "*" + f.typ.spelling
	}
	return f.typ.spelling
}

// tag has the validator's rules under "check", since toolgen would read a "validate" tag too.
func (f field) tag(withRules bool) string {
	name, rules := f.key, strings.Join(f.typ.tags, ",")
	if f.optional {
		name, rules = name+",omitempty", "omitempty,"+rules
	}
	if !withRules || len(f.typ.tags) == 0 {
		return fmt.Sprintf("json:%q", name)
	}
	return fmt.Sprintf("json:%q check:%q", name, rules)
}
