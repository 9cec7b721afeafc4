// Bench times tool calls, from JSON arguments to a JSON result, through several
// libraries. It checks that they agree, interleaves them, and prints each ratio
// beside its target. Only ratios within one run mean anything.
//
//	go run .
//	go run . -seed 7 -workload '^seeded' -side 'toolgen|sonic' -time 20ms
//
// Some workloads have Go types that are made from the seed, so this command only
// writes the benchmark's program, in _seeded, runs toolgen on it, builds it and starts it.
// The workloads, sides and targets are in internal/suite.
package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/toolgen/toolgen/examples/bench/internal/options"
	"github.com/toolgen/toolgen/examples/bench/internal/shapes"
)

func main() {
	opts := options.Parse()
	program, err := build(opts.Seed)
	if err == nil {
		err = run(os.Stdout, program, os.Args[1:]...)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// build makes the program for a seed, and returns its path. The folder is inside this
// module, to share its requirements, and its underscore hides it from ./... patterns.
func build(seed uint64) (string, error) {
	dir := fmt.Sprint("./_seeded/", seed)
	source, err := shapes.Source(seed)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, "main.go"), source, 0o600); err != nil {
		return "", err
	}
	if err := run(os.Stderr, "go", "tool", "toolgen", dir); err != nil {
		return "", err
	}
	program := filepath.Join(dir, "bench.exe")
	return program, run(os.Stderr, "go", "build", "-o", program, dir)
}

func run(out io.Writer, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = out, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd, err)
	}
	return nil
}
