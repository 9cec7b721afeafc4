package compat

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A checkout is a copy of a commit, outside the working tree that it stands for.
type checkout struct {
	tree, copy string
	modules    []string // directories of the copy
}

// rebase returns where path is once from has moved to to.
func rebase(path, from, to string) (moved string, inside bool) {
	if rel, err := filepath.Rel(from, path); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(to, rel), true
	}
	return path, false
}

// relocate returns the copy's equivalent of a path, as written in the directory dir of the working tree.
func (c checkout) relocate(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	moved, inside := rebase(path, c.tree, c.copy)
	if resolved, err := filepath.EvalSymlinks(path); !inside && err == nil {
		moved, _ = rebase(resolved, c.tree, c.copy)
	}
	return moved
}

// original undoes relocate.
func (c checkout) original(path string) string {
	path, _ = rebase(path, c.copy, c.tree)
	return path
}

// above returns the nearest file of the copy with that name, in dir or above it, or "".
func (c checkout) above(dir, name string) string {
	for ; strings.HasPrefix(dir, c.copy); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, name)) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// prepare makes the go command see the copy as it would see the commit in the
// working tree. It returns the copy's equivalent of here, and false if that is in no module.
func (c checkout) prepare(ctx context.Context, here place) (there place, ok bool, err error) {
	settings, err := here.output(ctx, "go", "env", "GOWORK", "GOMOD", "GOFLAGS")
	if err != nil {
		return there, false, err
	}
	values := strings.Split(settings+"\n\n", "\n")
	work, goMod, flags := values[0], values[1], values[2]
	if _, inside := rebase(c.relocate("", goMod), c.copy, ""); !inside && filepath.Base(goMod) == "go.mod" && (work == "" || work == "off") {
		return there, false, fmt.Errorf("%s is outside the git repository %s; compare with a snapshot", goMod, c.tree)
	}
	there.dir = c.relocate("", here.dir)
	if err := os.MkdirAll(there.dir, 0o700); err != nil {
		return there, false, err
	}
	switch committed := c.above(there.dir, "go.work"); {
	case work == "off":
	case work != "" && exists(c.relocate("", work)): // else it is uncommitted
		work = c.relocate("", work)
	case work == "" && committed != "":
		work = committed
	case work == "":
		work = "off"
	}
	main := work
	if work == "off" {
		if main = c.above(there.dir, "go.mod"); main == "" {
			return there, false, nil
		}
	}
	// With a vendor directory no replacement is followed, and each must stay as modules.txt has it.
	_, inCopy := rebase(main, c.copy, "")
	mode := "-mod=vendor"
	if !inCopy || !exists(filepath.Join(filepath.Dir(main), "vendor", "modules.txt")) {
		mode = "-mod=readonly"
		for _, dir := range c.modules {
			err = errors.Join(err, c.relocateModule(dir))
		}
		if err == nil && work != "off" {
			work, ok, err = c.relocateWorkspace(work)
			if !ok {
				return there, false, err
			}
		}
	}
	there.env = append(slices.Clip(here.env), "GOWORK="+work, "GOFLAGS="+flags+" -buildvcs=false "+mode)
	return there, err == nil, err
}

// replacer is a go.mod or a go.work.
type replacer interface {
	AddReplace(oldPath, oldVersion, newPath, newVersion string) error
}

func (c checkout) relocateReplacements(file replacer, dir string, replacements []*modfile.Replace) (err error) {
	for _, r := range replacements {
		if r.New.Version == "" && r.New.Path != "" {
			err = errors.Join(err, file.AddReplace(r.Old.Path, r.Old.Version, c.relocate(c.original(dir), r.New.Path), ""))
		}
	}
	return err
}

func (c checkout) relocateModule(dir string) error {
	path := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// It may be test data. If it is not, the go command says what is wrong with it.
	mod, _ := modfile.Parse(path, data, nil)
	if mod == nil || len(mod.Replace) == 0 {
		return nil
	}
	if err := c.relocateReplacements(mod, dir, mod.Replace); err != nil {
		return err
	}
	mod.Cleanup()
	return os.WriteFile(path, modfile.Format(mod.Syntax), 0o600)
}

// relocateWorkspace writes, beside the copy, a go.work that uses its modules. The
// one at path may be uncommitted, and use modules that are newer than the commit.
func (c checkout) relocateWorkspace(path string) (moved string, used bool, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", false, err
	}
	work, err := modfile.ParseWork(path, data, nil)
	if err != nil {
		return "", false, err
	}
	var uses []*modfile.Use
	for _, use := range work.Use {
		if dir := c.relocate(c.original(filepath.Dir(path)), use.Path); exists(filepath.Join(dir, "go.mod")) {
			uses = append(uses, &modfile.Use{Path: dir})
		}
	}
	work.SetUse(uses)
	if err := c.relocateReplacements(work, filepath.Dir(path), work.Replace); err != nil {
		return "", false, err
	}
	work.Cleanup()
	moved = filepath.Join(filepath.Dir(c.copy), "go.work")
	sums, err := os.ReadFile(path + ".sum")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", false, err
	}
	err = errors.Join(os.WriteFile(moved, modfile.Format(work.Syntax), 0o600), os.WriteFile(moved+".sum", sums, 0o600))
	return moved, err == nil && uses != nil, err
}
