package main

import (
	"context"
	"errors"
	"strings"

	"github.com/toolgen/toolgen/gen"
)

// load reads packages for a command that only shows or runs their tools. The -strict of a go:generate
// line must not stop such a command, which is how one finds out what to mend.
func load(ctx context.Context, options gen.Options, patterns []string) ([]*gen.Package, error) {
	return loadAndReport(ctx, gen.Config{Options: options, IgnoreStrict: true}, patterns)
}

// loadAndReport reads packages and prints their diagnostics. With errFindings, it still returns the packages.
func loadAndReport(ctx context.Context, cfg gen.Config, patterns []string) ([]*gen.Package, error) {
	pkgs, err := loadSilently(ctx, cfg, patterns)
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

func loadSilently(ctx context.Context, cfg gen.Config, patterns []string) ([]*gen.Package, error) {
	if err := checkNoFlags(patterns); err != nil {
		return nil, err
	}
	pkgs, err := gen.Load(ctx, cfg, patterns...)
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
