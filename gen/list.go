package gen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/emit"
)

// A listing is what the go command says of some patterns, and of itself.
type listing struct {
	targets []target
	// host is what go build would build, less chosen, the tags in GOFLAGS.
	host   builds.Build
	chosen []string
}

// A target is a package that the patterns match.
type target struct {
	path, dir, name string
	problem         string // what to say if it has no files
}

func (cfg Config) goCommand(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = cfg.Dir, &stderr
	cmd.Env = append(cfg.environ(), "PWD="+cfg.Dir) // keeps the symbolic links in Dir
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		err = errors.New(strings.TrimSpace(stderr.String()))
	}
	return string(out), err
}

func (cfg Config) environ() []string {
	if cfg.Env == nil {
		return os.Environ()
	}
	return slices.Clip(cfg.Env)
}

const listFormat = `{{printf "%q %q %q" .ImportPath .Dir .Name}} {{with .Error}}{{printf "%q" .Err}}{{else}}""{{end}} ` +
	`{{with context}}{{printf "%q %q %t %q %q" .GOOS .GOARCH .CgoEnabled (join .BuildTags " ") (print (join .ReleaseTags " ") " " (join .ToolTags " "))}}{{end}}`

// list finds the packages that the patterns match, whichever builds they are for.
func (cfg Config) list(ctx context.Context, patterns []string) (*listing, error) {
	l := &listing{}
	patterns = slices.Clone(patterns)
	for i, pattern := range patterns {
		// A file alone would give a part of its package's tools, and so lose the rest.
		if info, err := os.Stat(cfg.abs(pattern)); err == nil && !info.IsDir() && filepath.Ext(pattern) == ".go" {
			patterns[i] = filepath.Dir(cfg.abs(pattern))
		}
	}
	if t, ok := cfg.here(); ok && slices.Equal(patterns, []string{"."}) {
		err := cfg.addListed(ctx, l, []string{"unsafe"})
		l.targets = []target{t}
		return l, err
	}
	if err := cfg.addListed(ctx, l, patterns); err != nil {
		return nil, err
	}
	passedOver, err := cfg.passedOver(ctx, l, patterns)
	if err == nil && passedOver != nil {
		err = cfg.addListed(ctx, l, passedOver)
	}
	if err == nil && l.targets == nil {
		err = fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	slices.SortFunc(l.targets, func(a, b target) int { return strings.Compare(a.path, b.path) })
	return l, err
}

// here names the package in the working directory, which is what go generate asks
// for. The go command would resolve all its imports first, for a quarter of the run's time.
func (cfg Config) here() (t target, ok bool) {
	root, module := moduleOf(cfg.Dir)
	rel := filepath.ToSlash(strings.TrimPrefix(cfg.Dir, root))
	t = target{path: path.Join(module, rel), dir: cfg.Dir, problem: "no Go files in " + cfg.Dir}
	return t, module != "" && !strings.HasPrefix(rel, "/vendor/")
}

// moduleOf returns the directory and the path of the module that dir is in.
func moduleOf(dir string) (root, module string) {
	root = dir
	for !isModule(root) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	data, _ := os.ReadFile(filepath.Join(root, "go.mod")) // outside a module, the path is ""
	return root, modfile.ModulePath(data)
}

func (cfg Config) addListed(ctx context.Context, l *listing, patterns []string) error {
	out, err := cfg.goCommand(ctx, append([]string{"list", "-e", "-find", "-buildvcs=false", "-f", listFormat, "--"}, patterns...)...)
	if err != nil {
		return err
	}
	for line := range strings.Lines(out) {
		var t target
		var cgo bool
		var chosen, tags string
		if _, err := fmt.Sscanf(line, "%q %q %q %q %q %q %t %q %q", &t.path, &t.dir, &t.name, &t.problem, &l.host.OS, &l.host.Arch, &cgo, &chosen, &tags); err != nil {
			return fmt.Errorf("cannot read what go list printed, %q: %w", line, err)
		}
		if l.chosen, l.host.Tags = strings.Fields(chosen), strings.Fields(tags); cgo {
			l.host.Tags = append(l.host.Tags, "cgo")
		}
		if t.dir == "" {
			return errors.New(t.problem)
		}
		l.targets = append(l.targets, t)
	}
	return nil
}

func (cfg Config) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(cfg.Dir, name)
}

// passedOver returns the directories that concern toolgen and that a wildcard
// skips, as the go command does when the host builds none of their files.
func (cfg Config) passedOver(ctx context.Context, l *listing, patterns []string) (dirs []string, err error) {
	patterns = slices.DeleteFunc(slices.Clone(patterns), func(p string) bool { return !strings.Contains(p, "...") })
	if len(patterns) == 0 {
		return nil, nil
	}
	out, err := cfg.goCommand(ctx, "list", "-m", "-f", `{{printf "%q %q" .Path .Dir}}`)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, t := range l.targets {
		listed[t.dir] = true
	}
	wanted := matcher(cfg.Dir, patterns)
	for line := range strings.Lines(out) {
		var module, root string
		if _, err := fmt.Sscanf(line, "%q %q", &module, &root); err != nil || root == "" {
			continue
		}
		walkModule(root, func(rel string) {
			if dir := filepath.Join(root, rel); !listed[dir] && wanted(dir, path.Join(module, rel)) && concernsUs(dir) {
				dirs = append(dirs, dir)
			}
		})
	}
	return dirs, nil
}

// matcher returns whether patterns, as given in base, match a package.
func matcher(base string, patterns []string) func(dir, importPath string) bool {
	var byDir, byPath []string
	for _, pattern := range patterns {
		list := &byPath
		if build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.IsAbs(pattern) {
			list, pattern = &byDir, filepath.ToSlash(Config{Dir: base}.abs(pattern))
		}
		expr, all := strings.CutSuffix(regexp.QuoteMeta(pattern), `/\.\.\.`)
		if expr = strings.ReplaceAll(expr, `\.\.\.`, ".*"); all {
			expr += "(/.*)?"
		}
		*list = append(*list, strings.ToValidUTF8(expr, "."))
	}
	dirs, paths := regexp.MustCompile("^("+strings.Join(byDir, "|")+")$"), regexp.MustCompile("^("+strings.Join(byPath, "|")+")$")
	return func(dir, importPath string) bool {
		return dirs.MatchString(filepath.ToSlash(dir)) || paths.MatchString(importPath)
	}
}

// walkModule visits the directories that a wildcard can match in a module.
func walkModule(root string, visit func(rel string)) {
	var ignored []*modfile.Ignore
	if data, err := os.ReadFile(filepath.Join(root, "go.mod")); err == nil {
		if mod, err := modfile.ParseLax("go.mod", data, nil); err == nil {
			ignored = mod.Ignore
		}
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(rel string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil // the go command has reported what it cannot read
		}
		isIgnored := slices.ContainsFunc(ignored, func(i *modfile.Ignore) bool {
			return rel == path.Clean(i.Path) || !strings.HasPrefix(i.Path, "./") && strings.HasSuffix(rel, "/"+path.Clean(i.Path))
		})
		if name := entry.Name(); rel != "." && (isIgnored || isHidden(name) || name == "testdata" || name == "vendor" || isModule(filepath.Join(root, rel))) {
			return fs.SkipDir
		}
		visit(rel)
		return nil
	})
}

func isHidden(name string) bool { return strings.IndexAny(name, "._") == 0 }

func isModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

func concernsUs(dir string) bool {
	files, _ := readFiles(dir)
	return slices.ContainsFunc(files, func(f *file) bool {
		return bytes.Contains(f.data, []byte(directive.Prefix[len("//"):])) || bytes.Contains(f.data, []byte(emit.Header))
	})
}
