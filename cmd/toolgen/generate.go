package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen/toolgen/gen"
)

var generateCommand = command{
	args:     "[flags] [packages]",
	summary:  "Generates schemas, validation and dispatch for the functions marked //toolgen:tool,\nand the methods named by //toolgen:expose.",
	examples: []string{"toolgen", "toolgen ./...", "toolgen -func AgentTools -output agent_gen.go"},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		options.Register(fs)
		showVersion := fs.Bool("version", false, "print toolgen's version, and do nothing else")
		return func(ctx context.Context, con console, patterns []string) error {
			if *showVersion {
				_, err := fmt.Fprintln(con.out, versionLine())
				return err
			}
			pkgs, err := load(ctx, con, options, patterns)
			// A package with no mistakes is generated whatever the others have.
			for _, p := range pkgs {
				if failed := write(p); failed != nil {
					_, _ = fmt.Fprintln(con.err, relative(failed.Error()))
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
		if c.New == nil && goGenerateWillRead(c.Path) {
			c = c.Retire()
		}
		if err := c.Apply(); err != nil {
			return err
		}
	}
	return nil
}

// goGenerateWillRead reports whether go generate is running toolgen, and has yet to come to the file.
func goGenerateWillRead(path string) bool {
	current := os.Getenv("GOFILE")
	if current == "" {
		return false
	}
	dir, name := filepath.Split(path)
	if listed, _ := build.Default.MatchFile(dir, name); !listed {
		return false
	}
	return relative(path) != name || name > current
}

// load reads packages and prints their diagnostics. With errFindings, it still returns the packages.
func load(ctx context.Context, con console, options gen.Options, patterns []string) ([]*gen.Package, error) {
	pkgs, err := loadSilently(ctx, options, patterns)
	for _, p := range pkgs {
		for _, d := range p.Diagnostics {
			con.report(d)
		}
		if p.Failed() {
			err = errFindings
		}
	}
	return pkgs, err
}

func loadSilently(ctx context.Context, options gen.Options, patterns []string) ([]*gen.Package, error) {
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "-") {
			return nil, usagef("flags go before the packages, and %s is after them", pattern)
		}
	}
	pkgs, err := gen.Load(ctx, gen.Config{Options: options}, patterns...)
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted")
	case err != nil:
		return nil, usageError{err}
	}
	return pkgs, nil
}

// relative shortens a path, or a text that starts with one, if it is under the working directory.
func relative(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if path == dir {
			return "."
		}
		return strings.TrimPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
	}
	return path
}
