package gen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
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
var header = regexp.MustCompile(`\A\x{FEFF}?(?:(?:[<=>|]{7}.*|//.*|\s*)\n)*` + regexp.QuoteMeta(emit.Header))

// isOurs reports whether a file may be replaced or removed: it has our header,
// or it is empty and has the name of the output.
func isOurs(data []byte, isOutput bool) bool {
	return header.Match(data) || isOutput && len(bytes.TrimSpace(data)) == 0
}

// goFiles yields the Go files in dir whose names keep accepts.
func goFiles(dir string, keep func(name string) bool) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		entries, _ := os.ReadDir(dir) // the go command has just read it
		for _, entry := range entries {
			name := entry.Name()
			if filepath.Ext(name) != ".go" || strings.IndexAny(name, "._") == 0 || !keep(name) {
				continue
			}
			if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil && !yield(filepath.Join(dir, name), data) {
				return
			}
		}
	}
}

// Changes compares the package's generated files with the disk. Line endings do
// not count. A package that failed has none.
func (p *Package) Changes() (changes []Change, err error) {
	if p.Failed() {
		return nil, nil
	}
	for _, f := range p.Files {
		switch old, err := os.ReadFile(f.Path); {
		case errors.Is(err, fs.ErrNotExist):
			changes = append(changes, Change{f.Path, nil, f.Content})
		case err != nil:
			return nil, err
		case !isOurs(old, true):
			return nil, fmt.Errorf("%s:1:1: toolgen did not write this file, and will not replace it; move it, or choose another name with -output", f.Path)
		case !bytes.Equal(withLF(old), f.Content):
			changes = append(changes, Change{f.Path, old, f.Content})
		}
	}
	unwanted := func(name string) bool {
		return !slices.ContainsFunc(p.Files, func(f File) bool { return filepath.Base(f.Path) == name })
	}
	for path, old := range goFiles(p.Dir, unwanted) {
		if isOurs(old, false) {
			changes = append(changes, Change{path, old, nil})
		}
	}
	return changes, nil
}

func withLF(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }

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

// Diff returns the change, line by line.
func (c Change) Diff() string { return cmp.Diff(string(withLF(c.Old)), string(c.New)) }

// Apply makes the change. A reader sees the old file or the new one, whole.
func (c Change) Apply() error {
	if c.New == nil {
		return os.Remove(c.Path)
	}
	if err := atomic.WriteFile(c.Path, bytes.NewReader(c.New)); err != nil || c.Old != nil {
		return err
	}
	return os.Chmod(c.Path, 0o644) // a new file has the mode of a temporary one
}
