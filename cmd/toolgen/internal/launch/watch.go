package launch

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"
)

const watchInterval = 250 * time.Millisecond

// A watcher notices changes to what the packages are built from. It polls,
// which also works in a container's mounts and with editors that swap files.
type watcher struct {
	*Config
	// trees are watched with their subdirectories, and dirs without.
	trees, dirs, files map[string]bool
	seen               map[string]stamp
}

// A stamp changes when a file does.
type stamp struct{ size, modified int64 }

func newWatcher(ctx context.Context, c *Config) *watcher {
	w := &watcher{Config: c, trees: map[string]bool{}, dirs: map[string]bool{}, files: map[string]bool{}}
	w.findInputs(ctx)
	return w
}

// findInputs adds what the packages now depend on, and records the state of it all.
func (w *watcher) findInputs(ctx context.Context) {
	mode := packages.NeedImports | packages.NeedDeps | packages.NeedEmbedFiles
	roots, _ := listPackages(ctx, mode, buildFlags(ctx, w.Tags), w.Patterns) // the build will say what is wrong
	for p := range packages.Postorder(roots) {
		if !isEditable(p.Module) {
			continue
		}
		// A main module is watched whole, so that a new package is seen.
		if p.Module.Main {
			w.trees[p.Module.Dir] = true
		}
		w.dirs[p.Dir] = true
		for _, path := range p.EmbedFiles {
			w.files[path] = true
		}
	}
	for _, p := range roots {
		w.addSchemaFiles(p)
	}
	w.seen = w.scan()
}

// schemaFile finds what may be a directive's schema file; one too many does no harm.
var schemaFile = regexp.MustCompile(`(?:in|out)putSchema=(?:"([^"\n]+)"|(\S+))`)

func (w *watcher) addSchemaFiles(p *packages.Package) {
	for _, path := range p.GoFiles {
		source, _ := os.ReadFile(path) // the build will say what is wrong
		for _, match := range schemaFile.FindAllSubmatch(source, -1) {
			w.files[filepath.Join(p.Dir, string(match[1])+string(match[2]))] = true
		}
	}
}

// wait returns true once the source has changed and then stayed the same for one scan, or false when ctx ends.
// It calls noticed as soon as it sees a change.
func (w *watcher) wait(ctx context.Context, noticed func()) bool {
	interval := watchInterval
	changed := false
	for pause(ctx, interval) {
		began := time.Now()
		now := w.scan()
		interval = max(watchInterval, 10*time.Since(began)) // scanning takes a tenth of the time at most
		if !maps.Equal(now, w.seen) {
			changed, w.seen = true, now
			noticed()
		} else if changed {
			w.findInputs(ctx)
			return true
		}
	}
	return false
}

func (w *watcher) scan() map[string]stamp {
	stamps := map[string]stamp{}
	walk := func(root string, deep bool) {
		_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || path == ".": // what cannot be read counts as absent
			case entry.IsDir() && (!deep || isIgnored(entry.Name())):
				return fs.SkipDir
			case isSource(entry.Name()):
				addStamp(stamps, filepath.Join(root, path))
			}
			return nil
		})
	}
	for root := range w.trees {
		walk(root, true)
	}
	for dir := range w.dirs {
		walk(dir, false)
	}
	for path := range w.files {
		addStamp(stamps, path)
	}
	return stamps
}

func addStamp(stamps map[string]stamp, path string) {
	if info, err := os.Stat(path); err == nil {
		stamps[path] = stamp{info.Size(), info.ModTime().UnixNano()}
	}
}

func isIgnored(name string) bool {
	return name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" || name == "node_modules"
}

func isSource(name string) bool {
	switch filepath.Ext(name) {
	case ".go", ".c", ".h", ".s":
		return !isIgnored(name) && !strings.HasSuffix(name, "_test.go")
	}
	return name == "go.mod" || name == "go.sum" || name == "go.work"
}
