package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen/toolgen/gen"
)

var generateCommand = command{
	args:     "[flags] [packages]",
	summary:  "Generates schemas, validation and dispatch for the functions marked //toolgen:tool.",
	examples: []string{"toolgen", "toolgen ./...", "toolgen -func AgentTools -output agent_gen.go"},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		options.Register(fs)
		return func(ctx context.Context, con console, patterns []string) error {
			pkgs, err := load(ctx, con, options, patterns)
			// A package with no mistakes is generated whatever the others have.
			return errors.Join(err, eachChange(con, pkgs, gen.Change.Apply))
		}
	},
}

// load reads packages and prints their diagnostics. With errFindings, it still returns the packages.
func load(ctx context.Context, con console, options gen.Options, patterns []string) ([]*gen.Package, error) {
	if err := options.Validate(); err != nil {
		return nil, usageError{err}
	}
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "-") {
			return nil, usagef("flags go before the packages, and %s is after them", pattern)
		}
	}
	pkgs, err := gen.Load(ctx, gen.Config{Options: options}, patterns...)
	if err != nil {
		return nil, usageError{err}
	}
	for _, p := range pkgs {
		for _, d := range p.Diagnostics {
			d.Pos.Filename = relative(d.Pos.Filename)
			_, _ = fmt.Fprintln(con.err, d)
		}
		if p.Failed() {
			err = errFindings
		}
	}
	return pkgs, err
}

// eachChange calls handle for each generated file that is not as it should be, and prints what fails.
func eachChange(con console, pkgs []*gen.Package, handle func(gen.Change) error) (failed error) {
	for _, p := range pkgs {
		changes, err := p.Changes()
		for _, c := range changes {
			err = errors.Join(err, handle(c))
		}
		if err != nil {
			_, _ = fmt.Fprintln(con.err, err)
			failed = errFindings
		}
	}
	return failed
}

// relative shortens a path that is under the working directory.
func relative(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
			return rel
		}
	}
	return path
}
