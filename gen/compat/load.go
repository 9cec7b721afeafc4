package compat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/subprocess"
)

// A Base is the tools of a git commit.
type Base struct {
	// Tools have positions as if the commit were in the working tree.
	Tools []Tool
	// Patterns are those of the given ones that match a package of the commit.
	Patterns []string
}

// LoadRef reads the tools that the packages had at a git ref, from their
// source. It works on a temporary copy, and changes nothing in the repository.
func LoadRef(ctx context.Context, cfg gen.Config, ref string, patterns ...string) (base Base, err error) {
	dir, err := filepath.Abs(cfg.Dir)
	if err != nil {
		return base, err
	}
	inTree := subprocess.Runner{Dir: dir, Env: cfg.Env}
	repo, err := findRepository(ctx, inTree)
	if err != nil {
		return base, fmt.Errorf("%w: %w", ErrUnknownRef, err)
	}
	commit, err := repo.resolve(ctx, ref)
	if err != nil {
		return base, err
	}
	temporary, err := os.MkdirTemp("", "toolgen-compat-")
	if err != nil {
		return base, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(temporary)) }()
	resolved, err := filepath.EvalSymlinks(temporary)
	if err != nil {
		return base, err
	}
	c := checkout{tree: repo.Dir, copy: filepath.Join(resolved, "base")}
	c.modules, err = repo.export(ctx, commit, c.copy)
	if err != nil {
		return base, err
	}
	base, err = c.load(ctx, cfg, inTree, patterns)
	if err != nil && !errors.Is(err, errNoModule) {
		return base, fmt.Errorf("cannot read the tools at %s: %s", ref, strings.ReplaceAll(err.Error(), c.copy, c.tree))
	}
	return base, nil
}

// load reads the copy's tools. inTree runs programs where the user does, in the working tree.
func (c checkout) load(ctx context.Context, cfg gen.Config, inTree subprocess.Runner, patterns []string) (base Base, err error) {
	inCopy, err := c.prepare(ctx, inTree)
	if err != nil {
		return base, err
	}
	cfg.Dir, cfg.Env = inCopy.Dir, inCopy.Env
	cfg.Strict, cfg.IgnoreStrict = false, true // nobody can mend the past
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	given, moved := map[string]string{}, slices.Clone(patterns)
	for i, pattern := range patterns {
		if filepath.IsAbs(pattern) {
			moved[i] = c.relocate("", pattern)
		}
		given[moved[i]] = pattern
	}
	moved, err = gen.Matching(ctx, cfg, moved...)
	if err != nil || len(moved) == 0 {
		return base, err
	}
	pkgs, err := gen.Load(ctx, cfg, moved...)
	// A tool with a mistake may be missing or misread, which would hide a change.
	for _, p := range pkgs {
		for _, d := range p.Diagnostics {
			if !d.Warning {
				err = errors.Join(err, errors.New(d.String()))
			}
		}
	}
	if err != nil {
		return base, err
	}
	base.Tools = ToolsOf(pkgs)
	for i := range base.Tools {
		base.Tools[i].Pos.Filename = c.original(base.Tools[i].Pos.Filename)
	}
	for _, pattern := range moved {
		base.Patterns = append(base.Patterns, given[pattern])
	}
	return base, nil
}

// Within splits a snapshot's tools into those to compare with pkgs, and those
// of other packages that still exist. The tools of a package that is gone are compared.
func Within(ctx context.Context, cfg gen.Config, snapshot []Tool, pkgs []*gen.Package) (within, others []Tool, err error) {
	var loaded, unloaded, elsewhere nameSet
	for _, p := range pkgs {
		loaded.add(p.Path)
	}
	for _, t := range snapshot {
		if !loaded.has[t.Package] && module.CheckImportPath(t.Package) == nil {
			unloaded.add(t.Package)
		}
	}
	if unloaded.list != nil {
		existing, err := gen.Matching(ctx, cfg, unloaded.list...)
		if err != nil {
			return nil, nil, err
		}
		elsewhere.add(existing...)
	}
	for _, t := range snapshot {
		if elsewhere.has[t.Package] {
			others = append(others, t)
		} else {
			within = append(within, t)
		}
	}
	return within, others, nil
}
