package compat

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/subprocess"
)

// ErrUnknownRef is the error for a ref that names no commit.
var ErrUnknownRef = errors.New("no such commit")

// A repository runs git at the root of a working tree.
type repository struct{ subprocess.Runner }

// findRepository returns the repository that the runner's directory is in.
func findRepository(ctx context.Context, run subprocess.Runner) (repository, error) {
	// A hook's GIT_DIR would make git take the directory for the root, and a submodule for its parent.
	run.Env = slices.DeleteFunc(slices.Clone(run.Environ()), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	root, err := run.Output(ctx, "git", "rev-parse", "--show-toplevel")
	run.Dir = filepath.FromSlash(root)
	return repository{run}, err
}

// resolve returns the id of the commit that ref names. ref is never taken for an option.
func (r repository) resolve(ctx context.Context, ref string) (id string, err error) {
	id = ref
	// A suffix would become part of a ref such as ":/text", so it goes on the id.
	for _, suffix := range []string{"", "^{commit}"} {
		id, err = r.Output(ctx, "git", "rev-parse", "--quiet", "--verify", "--end-of-options", id+suffix)
		if err != nil || strings.HasPrefix(id, "^") {
			return "", errors.Join(ctx.Err(), r.unknownRef(ctx, ref))
		}
	}
	return id, nil
}

// unknownRef returns ErrUnknownRef, with the likely cause if the repository shows one.
func (r repository) unknownRef(ctx context.Context, ref string) error {
	// If git fails here, there is only no hint.
	remotes, _ := r.Output(ctx, "git", "remote")
	shallow, _ := r.Output(ctx, "git", "rev-parse", "--is-shallow-repository")
	remote, _, hasSlash := strings.Cut(ref, "/")
	isRemote := hasSlash && slices.Contains(strings.Fields(remotes), remote)
	switch {
	case hasSlash && !isRemote && (remote == "origin" || remote == "upstream"):
		return fmt.Errorf("%w, as the repository has no remote called %s", ErrUnknownRef, remote)
	case shallow == "true":
		return fmt.Errorf("%w; this clone is shallow, and may have to fetch it", ErrUnknownRef)
	case isRemote:
		return fmt.Errorf("%w; it may have to be fetched from %s", ErrUnknownRef, remote)
	}
	return ErrUnknownRef
}

// export writes a commit's files into the directory to, and returns the
// directories that hold a go.mod. It reads git's objects alone: git archive
// would leave out or edit what attributes tell it to, and a checkout needs an index.
func (r repository) export(ctx context.Context, commit, to string) (modules []string, err error) {
	listing, err := r.Output(ctx, "git", "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	var files []treeEntry
	for line := range strings.SplitSeq(listing, "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		if len(fields) != 3 {
			continue
		}
		e := treeEntry{mode: fields[0], id: fields[2], path: filepath.FromSlash(path)}
		if !filepath.IsLocal(e.path) {
			return nil, fmt.Errorf("the commit %s has a file outside its tree: %q", commit, path)
		}
		if e.mode != submoduleMode {
			files = append(files, e)
			if filepath.Base(e.path) == "go.mod" && e.mode != linkMode {
				modules = append(modules, filepath.Join(to, filepath.Dir(e.path)))
			}
			continue
		}
		// A submodule that is not checked out is empty now as well.
		submodule := r
		submodule.Dir = filepath.Join(r.Dir, e.path)
		if exists(filepath.Join(submodule.Dir, ".git")) {
			inner, err := submodule.export(ctx, e.id, filepath.Join(to, e.path))
			if err != nil {
				return nil, fmt.Errorf("the submodule %s: %w", path, err)
			}
			modules = append(modules, inner...)
		}
	}
	return modules, r.writeFiles(ctx, files, to)
}

// The modes that git ls-tree gives a submodule and a symbolic link.
const submoduleMode, linkMode = "160000", "120000"

type treeEntry struct{ mode, id, path string }

func (r repository) writeFiles(ctx context.Context, files []treeEntry, to string) error {
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	var ids, stderr strings.Builder
	for _, e := range files {
		ids.WriteString(e.id + "\n")
	}
	cmd := r.Command(ctx, "git", "cat-file", "--batch")
	cmd.Stdin, cmd.Stderr = strings.NewReader(ids.String()), &stderr
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	objects := bufio.NewReader(pipe)
	for _, e := range files {
		if err := e.write(root, objects); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait() // so that stderr is complete
			return fmt.Errorf("git cat-file: %s: %w %s", e.path, err, &stderr)
		}
	}
	return cmd.Wait()
}

// write copies the next object of git cat-file --batch to e's path.
func (e treeEntry) write(root *os.Root, objects *bufio.Reader) error {
	var size int64
	if _, err := fmt.Fscanf(objects, e.id+" blob %d\n", &size); err != nil {
		return fmt.Errorf("the object %s cannot be read: %w", e.id, err)
	}
	if err := root.MkdirAll(filepath.Dir(e.path), 0o700); err != nil {
		return err
	}
	var target strings.Builder
	var content io.Writer = &target
	if e.mode != linkMode {
		file, err := root.Create(e.path)
		if err != nil {
			return err
		}
		defer file.Close()
		content = file
	}
	if _, err := io.CopyN(content, objects, size); err != nil {
		return err
	}
	if e.mode == linkMode {
		// Windows lets few users make links, and git then makes none either.
		if err := root.Symlink(target.String(), e.path); err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	_, err := objects.Discard(len("\n"))
	return err
}
