package gen

import (
	"context"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/source"
	"github.com/toolgen/toolgen/internal/subprocess"
)

// A target is a package that a pattern names.
type target struct {
	path, dir string
	problem   string // what to say if dir has no Go files
}

// Matching returns those of the patterns that match a package. [Load] takes any
// other for a mistake, but between two revisions a package may be new or gone.
func Matching(ctx context.Context, cfg Config, patterns ...string) ([]string, error) {
	runner, err := cfg.runner()
	if err != nil {
		return nil, err
	}
	hasFiles := func(t target) bool {
		files, _ := source.ReadDir(t.dir) // there are none if it does not exist
		return slices.ContainsFunc(files, func(f *source.File) bool { return !f.IsTest() })
	}
	targets, err := inParallel(patterns, func(pattern string) ([]target, error) { return resolve(ctx, runner, []string{pattern}) })
	var matching []string
	for i := range targets {
		if slices.ContainsFunc(targets[i], hasFiles) {
			matching = append(matching, patterns[i])
		}
	}
	return matching, err
}

// resolve returns the packages that the patterns name, whichever builds they are for.
func resolve(ctx context.Context, runner subprocess.Runner, patterns []string) ([]target, error) {
	// go generate asks for the working directory, which needs no run of the go command.
	if len(patterns) == 0 || slices.Equal(patterns, []string{"."}) {
		root, module := moduleOf(runner.Dir)
		subdir := filepath.ToSlash(strings.TrimPrefix(runner.Dir, root))
		if module != "" && !strings.HasPrefix(subdir, "/vendor/") {
			return []target{{path.Join(module, subdir), runner.Dir, "no Go files in " + runner.Dir}}, nil
		}
	}
	targets, err := list(ctx, runner, patterns, nil)
	if err != nil {
		return nil, err
	}
	// A wildcard skips a directory in which the host builds no file. With a
	// placeholder file there, the go command says whether the wildcard covers it.
	placeholders, err := placeholdersFor(ctx, runner, patterns, targets)
	if err != nil || len(placeholders) == 0 {
		return targets, err
	}
	return list(ctx, runner, patterns, placeholders)
}

func list(ctx context.Context, runner subprocess.Runner, patterns []string, overlay map[string][]byte) ([]target, error) {
	var queries []string
	for _, pattern := range patterns {
		// A file alone would give a part of its package's tools, and so lose the rest.
		file := absolute(runner.Dir, pattern)
		if info, err := os.Stat(file); err == nil && !info.IsDir() && filepath.Ext(file) == ".go" {
			pattern = filepath.Dir(file)
		}
		queries = append(queries, "pattern="+pattern)
	}
	mode := packages.NeedName | packages.NeedFiles
	pkgs, err := packages.Load(&packages.Config{Context: ctx, Mode: mode, Dir: runner.Dir, Env: runner.Env, Overlay: overlay}, queries...)
	targets := make([]target, len(pkgs))
	for i, p := range pkgs {
		targets[i] = target{path: p.PkgPath, dir: p.Dir}
		if len(p.Errors) > 0 {
			targets[i].problem = p.Errors[0].Msg
		}
	}
	slices.SortFunc(targets, func(a, b target) int { return strings.Compare(a.path, b.path) })
	return targets, err
}

// placeholdersFor returns an overlay with a file in each directory that mentions
// toolgen, lies where a wildcard might reach, and was not listed.
func placeholdersFor(ctx context.Context, runner subprocess.Runner, patterns []string, listed []target) (map[string][]byte, error) {
	var roots []string
	for _, pattern := range patterns {
		prefix, _, isWildcard := strings.Cut(pattern, "...")
		switch {
		case !isWildcard:
		case build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.IsAbs(pattern):
			roots = append(roots, absolute(runner.Dir, filepath.Dir(prefix)))
		default:
			moduleDirs, err := runner.Output(ctx, "go", "list", "-m", "-f", "{{.Dir}}")
			if err != nil {
				return nil, err
			}
			roots = append(roots, strings.Split(moduleDirs, "\n")...)
		}
	}
	isListed := map[string]bool{}
	for _, t := range listed {
		isListed[t.dir] = true
	}
	overlay := map[string][]byte{}
	for _, root := range roots {
		_ = fs.WalkDir(os.DirFS(root), ".", func(subdir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil // the go command has reported what cannot be read
			}
			dir, name := filepath.Join(root, subdir), entry.Name()
			if subdir != "." && (source.IsHidden(name) || name == "testdata" || name == "vendor" || isModuleRoot(dir)) {
				return fs.SkipDir
			}
			if isListed[dir] {
				return nil
			}
			if files, _ := source.ReadDir(dir); slices.ContainsFunc(files, (*source.File).MentionsToolgen) {
				overlay[filepath.Join(dir, "toolgen_placeholder.go")] = []byte("package placeholder\n")
			}
			return nil
		})
	}
	return overlay, nil
}

func absolute(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// moduleOf returns the directory and the path of the module that dir is in. Outside a module, the path is "".
func moduleOf(dir string) (root, module string) {
	root = dir
	for !isModuleRoot(root) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	data, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	return root, modfile.ModulePath(data)
}

func isModuleRoot(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}
