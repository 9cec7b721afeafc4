package compat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/toolgen/toolgen/internal/subprocess"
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

// contains reports whether path lies in the copy.
func (c checkout) contains(path string) bool {
	_, inside := rebase(path, c.copy, "")
	return inside
}

// findUpward returns the nearest file of the copy with that name, in dir or above it, or "".
func (c checkout) findUpward(dir, name string) string {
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

// errNoModule means that the commit has no module where the user is, and so no tools.
var errNoModule = errors.New("the commit has no module here")

// prepare returns a runner in which the go command sees the copy as it would see the commit in the working tree.
func (c checkout) prepare(ctx context.Context, inTree subprocess.Runner) (inCopy subprocess.Runner, err error) {
	settings, err := inTree.Output(ctx, "go", "env", "GOWORK", "GOMOD", "GOFLAGS")
	if err != nil {
		return inCopy, err
	}
	values := strings.Split(settings+"\n\n", "\n")
	goWork, goMod, flags := values[0], values[1], values[2]
	noWorkspace := goWork == "" || goWork == "off"
	if noWorkspace && filepath.Base(goMod) == "go.mod" && !c.contains(c.relocate("", goMod)) {
		return inCopy, fmt.Errorf("%s is outside the git repository %s; compare with a snapshot", goMod, c.tree)
	}
	inCopy = subprocess.Runner{Dir: c.relocate("", inTree.Dir), Env: inTree.Env}
	if err := os.MkdirAll(inCopy.Dir, 0o700); err != nil {
		return inCopy, err
	}
	if goWork == "" {
		goWork = cmp.Or(c.findUpward(inCopy.Dir, "go.work"), "off")
	} else if goWork != "off" && exists(c.relocate("", goWork)) { // or else it is not committed
		goWork = c.relocate("", goWork)
	}
	mainFile := goWork // the go.work or go.mod that the go command starts from
	if goWork == "off" {
		mainFile = c.findUpward(inCopy.Dir, "go.mod")
	}
	if mainFile == "" {
		return inCopy, errNoModule
	}
	flags = "GOFLAGS=" + flags + " -buildvcs=false"
	// With a vendor directory no replacement is followed, and each must stay as modules.txt has it.
	if c.contains(mainFile) && exists(filepath.Join(filepath.Dir(mainFile), "vendor", "modules.txt")) {
		return inCopy.With("GOWORK="+goWork, flags+" -mod=vendor"), nil
	}
	for _, dir := range c.modules {
		err = errors.Join(err, c.relocateModule(dir))
	}
	if err == nil && goWork != "off" {
		goWork, err = c.relocateWorkspace(goWork)
	}
	return inCopy.With("GOWORK="+goWork, flags+" -mod=readonly"), err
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
func (c checkout) relocateWorkspace(path string) (moved string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	work, err := modfile.ParseWork(path, data, nil)
	if err != nil {
		return "", err
	}
	var uses []*modfile.Use
	for _, use := range work.Use {
		if dir := c.relocate(c.original(filepath.Dir(path)), use.Path); exists(filepath.Join(dir, "go.mod")) {
			uses = append(uses, &modfile.Use{Path: dir})
		}
	}
	if uses == nil {
		return "", errNoModule
	}
	work.SetUse(uses)
	if err := c.relocateReplacements(work, filepath.Dir(path), work.Replace); err != nil {
		return "", err
	}
	work.Cleanup()
	moved = filepath.Join(filepath.Dir(c.copy), "go.work")
	sums, err := os.ReadFile(path + ".sum")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return moved, errors.Join(os.WriteFile(moved, modfile.Format(work.Syntax), 0o600), os.WriteFile(moved+".sum", sums, 0o600))
}
