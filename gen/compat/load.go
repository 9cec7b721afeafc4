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
	here, err := placeOf(cfg)
	if err != nil {
		return base, err
	}
	repo, err := here.repository(ctx)
	if err != nil {
		return base, fmt.Errorf("%w: %w", ErrUnknownRef, err)
	}
	commit, err := repo.commit(ctx, ref)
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
	c := checkout{tree: repo.dir, copy: filepath.Join(resolved, "base")}
	if c.modules, err = repo.export(ctx, commit, c.copy); err != nil {
		return base, err
	}
	there, inModule, err := c.prepare(ctx, here)
	if err == nil && inModule {
		cfg.Dir, cfg.Env = there.dir, there.env
		base, err = c.load(ctx, cfg, patterns)
	}
	if err != nil {
		err = fmt.Errorf("cannot read the tools at %s: %s", ref, strings.ReplaceAll(err.Error(), c.copy, c.tree))
	}
	return base, err
}

func (c checkout) load(ctx context.Context, cfg gen.Config, patterns []string) (base Base, err error) {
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
	if moved, err = gen.Matching(ctx, cfg, moved...); err != nil || len(moved) == 0 {
		return base, err
	}
	cfg.Strict = false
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

func placeOf(cfg gen.Config) (p place, err error) {
	if p.env = cfg.Env; p.env == nil {
		p.env = os.Environ()
	}
	p.dir, err = filepath.Abs(cfg.Dir)
	return p, err
}

// Within splits a snapshot's tools into those to compare with pkgs, and those
// of other packages that still exist. The tools of a package that is gone are compared.
func Within(ctx context.Context, cfg gen.Config, snapshot []Tool, pkgs []*gen.Package) (within, others []Tool, err error) {
	var loaded, unloaded, elsewhere keys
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
