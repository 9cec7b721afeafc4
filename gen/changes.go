package gen

import (
	"bytes"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/source"
)

// A Change is a generated file that is not as it should be.
type Change struct {
	Path string
	// Old is nil if the file is missing, and New if it is orphaned. Both have Unix line endings.
	Old, New []byte
}

// Changes compares the package's generated files with the disk. Line endings do
// not count. Orphans come last, and a package that failed has no changes.
func (p *Package) Changes() ([]Change, error) {
	if p.Failed() {
		return nil, nil
	}
	var changes []Change
	for _, f := range p.Files {
		data, err := os.ReadFile(f.Path)
		old := source.File{Data: data}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			changes = append(changes, Change{f.Path, nil, f.Content})
		case err != nil:
			return nil, err
		case !old.IsGenerated() && !old.IsEmpty():
			return nil, fmt.Errorf("%s:1:1: toolgen did not write this file, and will not replace it; "+
				"move it, or choose another name with -output", f.Path)
		case !bytes.Equal(unixText(data), f.Content):
			changes = append(changes, Change{f.Path, unixText(data), f.Content})
		}
	}
	files, err := source.ReadDir(p.Dir)
	for _, f := range files {
		if p.Options.isOutput(f) && !p.needs(f.Path) {
			changes = append(changes, Change{f.Path, unixText(f.Data), nil})
		}
	}
	return changes, err
}

// needs reports whether path is one of p.Files. Through a link, or where letter
// case does not count, such a file has a second name.
func (p *Package) needs(path string) bool {
	found, _ := os.Lstat(path)
	return slices.ContainsFunc(p.Files, func(f File) bool {
		wanted, _ := os.Stat(f.Path)
		return f.Path == path || os.SameFile(wanted, found) // which is false if either does not exist
	})
}

// unixText undoes what a checkout or an editor on Windows does to a file. It never returns nil.
func unixText(data []byte) []byte {
	return []byte(strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n"))
}

// retired replaces an orphan that cannot be removed yet, and takes it out of every build.
const retired = emit.Header + "\n\n//go:build ignore\n\n" +
	"// This file is no longer needed, and toolgen's next run removes it.\npackage ignore\n"

// State says what is wrong with the file: "missing", "stale" or "orphaned". It is
// "retired" for an orphan that [Change.Apply] has emptied, which does no harm.
func (c Change) State() string {
	switch {
	case c.Old == nil:
		return "missing"
	case c.New != nil:
		return "stale"
	case string(c.Old) == retired:
		return "retired"
	}
	return "orphaned"
}

// Apply makes the change. A reader sees the old file or the new one, whole.
//
// go generate fails if a file that it has yet to read goes away, so under go
// generate such an orphan is emptied, and the next run removes it.
func (c Change) Apply() error {
	if c.New == nil && goGenerateWillRead(c.Path) {
		c.New = []byte(retired)
	}
	if c.New == nil {
		if err := os.Remove(c.Path); !errors.Is(err, fs.ErrNotExist) { // another run may have been first
			return err
		}
		return nil
	}
	path := c.Path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := replaceFile(path, c.New); err != nil {
		return fmt.Errorf("cannot write %s: %w", c.Path, err)
	}
	return nil
}

// replaceFile writes a file in one step, and keeps its mode. Unlike atomic.WriteFile it does not wait
// for the disk, which can take a quarter of a small run: what a power cut loses can be generated again.
func replaceFile(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode()
	}
	// The temporary file's name does not end in .go, so no build sees it.
	temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	err = errors.Join(err, temp.Chmod(mode), temp.Close())
	if err == nil {
		err = atomic.ReplaceFile(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the first error says more
	}
	return err
}

// goGenerateWillRead reports whether go generate is running this process, and has yet to come to the file.
func goGenerateWillRead(path string) bool {
	current := os.Getenv("GOFILE")
	if current == "" {
		return false
	}
	dir, name := filepath.Dir(path), filepath.Base(path)
	if listed, _ := build.Default.MatchFile(dir, name); !listed {
		return false
	}
	// go generate works in the directory of the current file, and reads its files in order of name.
	workingDir, _ := os.Getwd()
	return dir != workingDir || name > current
}
