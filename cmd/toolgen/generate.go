package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen/toolgen/gen"
)

var generateCommand = command{
	args: "[flags] [packages]",
	summary: "Generates schemas, validation and dispatch for the functions marked //toolgen:tool,\n" +
		"and the methods named by //toolgen:expose.",
	examples: []string{"toolgen", "toolgen ./...", "toolgen -func AgentTools -output agent_gen.go"},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		options.Register(fs)
		showVersion := fs.Bool("version", false, "print toolgen's version, and do nothing else")
		return func(ctx context.Context, patterns []string) error {
			if *showVersion {
				_, err := fmt.Println(versionLine())
				return err
			}
			pkgs, err := load(ctx, options, patterns)
			// A package with no mistakes is generated whatever the others have.
			for _, p := range pkgs {
				if failed := write(p); failed != nil {
					fmt.Fprintln(os.Stderr, relative(failed.Error()))
					err = errFindings
				}
			}
			return err
		}
	},
}

// write stops at the first failure, so that no file is removed before its successor is there.
func write(p *gen.Package) error {
	changes, err := p.Changes()
	if err != nil {
		return err
	}
	for _, c := range changes {
		if err := c.Apply(); err != nil {
			return err
		}
	}
	return nil
}

// load reads packages and prints their diagnostics. With errFindings, it still returns the packages.
func load(ctx context.Context, options gen.Options, patterns []string) ([]*gen.Package, error) {
	pkgs, err := loadSilently(ctx, options, patterns)
	for _, p := range pkgs {
		for _, d := range p.Diagnostics {
			report(d)
		}
		if p.Failed() {
			err = errFindings
		}
	}
	return pkgs, err
}

func loadSilently(ctx context.Context, options gen.Options, patterns []string) ([]*gen.Package, error) {
	if err := checkNoFlags(patterns); err != nil {
		return nil, err
	}
	pkgs, err := gen.Load(ctx, gen.Config{Options: options}, patterns...)
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted")
	case err != nil:
		return nil, usageError{err}
	}
	for _, p := range pkgs {
		p.Diagnostics = append(p.Diagnostics, p.CheckBudget(gen.Budget{})...)
	}
	return pkgs, nil
}

func checkNoFlags(patterns []string) error {
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "-") {
			return usagef("flags go before the packages, and %s is after them", pattern)
		}
	}
	return nil
}

func report(d gen.Diagnostic) {
	d.Pos.Filename = relative(d.Pos.Filename)
	fmt.Fprintln(os.Stderr, d)
}

// writeJSON writes v indented, with <, > and & as they are.
func writeJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// relative shortens a path, or a text that starts with one, if it is under the working directory.
func relative(path string) string {
	const separator = string(filepath.Separator)
	dir, err := os.Getwd()
	if err != nil {
		return path
	}
	if path == dir {
		return "."
	}
	return strings.TrimPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}
