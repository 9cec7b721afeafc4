package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/gen/compat"
)

var compatCommand = command{
	name: "compat",
	args: "-base REF_OR_FILE [flags] [packages]",
	summary: "Lists the changes that would break callers, against a git ref or a saved schema output.\n" +
		"It exits with 1 if there is one, and changes nothing in the working tree or the index.",
	examples: []string{"toolgen compat -base origin/main ./...", "toolgen compat -base tools.json ./..."},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		options.Register(fs)
		base := fs.String("base", "", "git `ref`, or file that toolgen schema printed, to compare with")
		return func(ctx context.Context, patterns []string) error {
			if *base == "" {
				return usagef("compat needs -base, before any packages: a git ref, or a file that toolgen schema printed")
			}
			if len(patterns) == 0 {
				patterns = []string{"."}
			}
			changes, err := changesSince(ctx, options, *base, patterns)
			if err != nil {
				return err
			}
			return printChanges(changes)
		}
	},
}

func changesSince(ctx context.Context, options gen.Options, base string, patterns []string) ([]compat.Change, error) {
	if err := checkNoFlags(patterns); err != nil {
		return nil, err
	}
	cfg := gen.Config{Options: options}
	present, err := gen.Matching(ctx, cfg, patterns...)
	if err != nil {
		return nil, usageError{err}
	}
	var pkgs []*gen.Package
	if len(present) > 0 {
		pkgs, err = load(ctx, options, present)
		if err != nil {
			return nil, err
		}
	}
	old, isSnapshot, err := readBase(ctx, cfg, base, patterns)
	if isSnapshot {
		old.Tools, err = toolsToCompare(ctx, base, old.Tools, pkgs)
	}
	if err != nil {
		return nil, err
	}
	for _, pattern := range patterns {
		if !slices.Contains(present, pattern) && !slices.Contains(old.Patterns, pattern) {
			return nil, usagef("no packages match %s", pattern)
		}
	}
	return compat.Compare(old.Tools, compat.ToolsOf(pkgs))
}

// readBase reads base as a snapshot, or else as a git ref. A file that is no
// snapshot may share its name with a ref, as a program called main does.
func readBase(ctx context.Context, cfg gen.Config, base string, patterns []string) (old compat.Base, isSnapshot bool, err error) {
	data, fileErr := os.ReadFile(base)
	if fileErr == nil {
		old.Tools, fileErr = compat.ReadSnapshot(base, data)
	}
	if fileErr == nil {
		return old, true, nil
	}
	old, err = compat.LoadRef(ctx, cfg, base, patterns...)
	switch {
	case !errors.Is(err, compat.ErrUnknownRef):
		return old, false, err
	case errors.Is(fileErr, os.ErrNotExist):
		return old, false, usagef("-base %s is neither a file nor a git ref: %w", base, err)
	}
	return old, false, usageError{fileErr}
}

// toolsToCompare returns the tools of a snapshot, less those of existing packages that were not named.
func toolsToCompare(ctx context.Context, file string, saved []compat.Tool, pkgs []*gen.Package) ([]compat.Tool, error) {
	within, others, err := compat.Within(ctx, gen.Config{}, saved, pkgs)
	if len(others) == 0 {
		return within, err
	}
	if len(within) == 0 {
		return nil, usagef("the tools of %s are all in other packages, such as %s; name those, or ./...", file, others[0].Package)
	}
	_, err = fmt.Fprintf(os.Stderr, "note: %d of the tools in %s are in other packages, such as %s, and were not compared\n",
		len(others), file, others[0].Package)
	return within, err
}

func printChanges(changes []compat.Change) error {
	var breaking, harmless strings.Builder
	for _, c := range changes {
		list := &harmless
		if c.Breaking {
			list = &breaking
		}
		c.Pos.Filename = relative(c.Pos.Filename)
		fmt.Fprintln(list, c)
	}
	var sections []string
	if breaking.Len() > 0 {
		sections = append(sections, "Breaking changes:\n"+breaking.String())
	}
	if harmless.Len() > 0 {
		sections = append(sections, "Harmless changes:\n"+harmless.String())
	}
	if _, err := fmt.Print(strings.Join(sections, "\n")); err != nil || breaking.Len() == 0 {
		return err
	}
	return errFindings
}
