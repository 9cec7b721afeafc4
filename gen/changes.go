package gen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/toolgen/toolgen/gen/internal/emit"
)

// A Change is a generated file that is not as it should be.
type Change struct {
	Path string
	// Old is nil if the file is missing, and New if it is orphaned.
	Old, New []byte
}

// Only merge markers, comments such as a licence, and blank lines can come before the header.
var header = regexp.MustCompile(`\A\x{FEFF}?(?:(?:[<=>|]{7}.*|//.*|/\*(?:[^*]|\*+[^*/])*\*+/\s*|[ \t\r]*)\n)*` + regexp.QuoteMeta(emit.Header) + `[ \t\r]*(?:\n|\z)`)

// isOurs reports whether a file may be replaced or removed: it has our header,
// or it is empty and has the name of the output.
func isOurs(data []byte, isOutput bool) bool {
	return bytes.Contains(data, []byte(emit.Header)) && header.Match(data) || isOutput && len(bytes.TrimSpace(data)) == 0
}

// Changes compares the package's generated files with the disk. Line endings do
// not count. Orphans come last, and a package that failed has no changes.
func (p *Package) Changes() (changes []Change, err error) {
	if p.Failed() {
		return nil, nil
	}
	var wanted []fs.FileInfo
	for _, f := range p.Files {
		switch old, err := os.ReadFile(f.Path); {
		case errors.Is(err, fs.ErrNotExist):
			changes = append(changes, Change{f.Path, nil, f.Content})
		case err != nil:
			return nil, err
		case !isOurs(old, true):
			return nil, fmt.Errorf("%s:1:1: toolgen did not write this file, and will not replace it; move it, or choose another name with -output", f.Path)
		case !bytes.Equal(plain(old), f.Content):
			changes = append(changes, Change{f.Path, old, f.Content})
		}
		if info, err := os.Stat(f.Path); err == nil {
			wanted = append(wanted, info)
		}
	}
	files, err := readFiles(p.Dir)
	for _, f := range files {
		if slices.ContainsFunc(p.Files, func(w File) bool { return w.Path == f.path }) || !isOurs(f.data, p.Options.names(f.name())) {
			continue
		}
		// Through a link, or where letter case does not count, a wanted file has a second name.
		if info, err := os.Lstat(f.path); err == nil && !slices.ContainsFunc(wanted, func(w fs.FileInfo) bool { return os.SameFile(w, info) }) {
			changes = append(changes, Change{f.path, f.data, nil})
		}
	}
	return changes, err
}

// plain undoes what a checkout or an editor on Windows does to a file.
func plain(data []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
}

// State says what is wrong with the file: "missing", "orphaned" or "stale".
func (c Change) State() string {
	switch {
	case c.Old == nil:
		return "missing"
	case c.New == nil:
		return "orphaned"
	}
	return "stale"
}

const retired = emit.Header + "\n\n//go:build ignore\n\n// This file is no longer needed, and toolgen's next run removes it.\npackage ignore\n"

// Retire returns, for an orphan that must stay a while, a change that takes it
// out of every build. go generate fails if a file that it has listed goes away.
func (c Change) Retire() Change { return Change{c.Path, c.Old, []byte(retired)} }

// Retired reports whether the change only removes what [Change.Retire] left.
func (c Change) Retired() bool { return c.New == nil && string(plain(c.Old)) == retired }

// Apply makes the change. A reader sees the old file or the new one, whole.
func (c Change) Apply() error {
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
	// The temporary file's name does not end in .go, so no build sees it.
	if err := atomic.WriteFile(path, bytes.NewReader(c.New)); err != nil {
		return fmt.Errorf("cannot write %s: %w", c.Path, err)
	}
	if c.Old != nil {
		return nil
	}
	return os.Chmod(path, 0o644) // a new file has the mode of a temporary one
}
