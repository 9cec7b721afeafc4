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
)

const watchInterval = 250 * time.Millisecond

// A watcher notices changes to what the packages are built from. It polls,
// which also works in a container's mounts and with editors that swap files.
type watcher struct {
	*Config
	trees, dirs, files map[string]bool
	seen               map[string]stamp
}

type stamp struct{ size, modified int64 }

func newWatcher(ctx context.Context, c *Config) *watcher {
	w := &watcher{Config: c, trees: map[string]bool{}, dirs: map[string]bool{}, files: map[string]bool{}}
	w.survey(ctx)
	return w
}

// survey adds what the packages now depend on, and notes the state of it all.
func (w *watcher) survey(ctx context.Context) {
	packages, _ := goList(ctx, w.Tags, append([]string{"-deps", "--"}, w.Patterns...)...) // the build will say what is wrong
	for _, p := range packages {
		if !p.Module.editable() {
			continue
		}
		// A main module is watched whole, for the packages that are yet to be.
		if p.Module.Main {
			w.trees[p.Module.Dir] = true
		}
		w.dirs[p.Dir] = true
		for _, path := range p.paths(p.EmbedFiles) {
			w.files[path] = true
		}
		if !p.DepOnly {
			w.addSchemaFiles(&p)
		}
	}
	w.seen = w.scan()
}

// schemaFile finds what may be a directive's schema file; one too many does no harm.
var schemaFile = regexp.MustCompile(`putSchema=(?:"([^"\n]+)"|(\S+))`)

func (w *watcher) addSchemaFiles(p *listedPackage) {
	for _, path := range p.paths(p.GoFiles, p.CgoFiles) {
		source, _ := os.ReadFile(path) // the build will say what is wrong
		for _, match := range schemaFile.FindAllSubmatch(source, -1) {
			w.files[filepath.Join(p.Dir, string(match[1])+string(match[2]))] = true
		}
	}
}

// wait returns true once the source has changed and come to rest, or false when ctx ends.
func (w *watcher) wait(ctx context.Context) bool {
	interval := watchInterval
	for changed := false; pause(ctx, interval); {
		began := time.Now()
		now := w.scan()
		interval = max(watchInterval, 10*time.Since(began))
		if !maps.Equal(now, w.seen) {
			changed, w.seen = true, now
		} else if changed {
			w.survey(ctx)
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
			case entry.IsDir() && (!deep || ignored(entry.Name())):
				return fs.SkipDir
			case isSource(entry.Name()):
				note(stamps, filepath.Join(root, path))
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
		note(stamps, path)
	}
	return stamps
}

func note(stamps map[string]stamp, path string) {
	if info, err := os.Stat(path); err == nil {
		stamps[path] = stamp{info.Size(), info.ModTime().UnixNano()}
	}
}

func ignored(name string) bool {
	return name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" || name == "node_modules"
}

func isSource(name string) bool {
	switch filepath.Ext(name) {
	case ".go", ".c", ".h", ".s":
		return !ignored(name) && !strings.HasSuffix(name, "_test.go")
	}
	return name == "go.mod" || name == "go.sum" || name == "go.work"
}
