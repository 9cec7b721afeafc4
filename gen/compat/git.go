package compat

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrUnknownRef is the error for a ref that names no commit.
var ErrUnknownRef = errors.New("no such commit")

// A place is where programs are run, and with what environment.
type place struct {
	dir string
	env []string
}

func (p place) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = p.dir, append(slices.Clip(p.env), "PWD="+p.dir)
	return cmd
}

func (p place) output(ctx context.Context, program string, args ...string) (string, error) {
	out, err := p.command(ctx, program, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return strings.TrimRight(string(out), "\r\n"), nil
}

// repository returns the root of the working tree that p is in.
func (p place) repository(ctx context.Context) (place, error) {
	// A hook's GIT_DIR would make git take p.dir for the root, and a submodule for its parent.
	env := slices.DeleteFunc(slices.Clone(p.env), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	root, err := place{p.dir, env}.output(ctx, "git", "rev-parse", "--show-toplevel")
	return place{filepath.FromSlash(root), env}, err
}

// commit resolves a ref, in which nothing is ever an option.
func (p place) commit(ctx context.Context, ref string) (id string, err error) {
	id = ref
	// A suffix would become part of a ref such as ":/text", so it goes on the id.
	for _, suffix := range []string{"", "^{commit}"} {
		if id, err = p.output(ctx, "git", "rev-parse", "--quiet", "--verify", "--end-of-options", id+suffix); err != nil || strings.HasPrefix(id, "^") {
			return "", errors.Join(ctx.Err(), ErrUnknownRef)
		}
	}
	return id, nil
}

// export writes a commit's files into the directory to, and returns the
// directories that hold a go.mod. It reads git's objects alone: git archive
// would leave out or edit what attributes tell it to, and a checkout needs an index.
func (p place) export(ctx context.Context, commit, to string) (modules []string, err error) {
	listing, err := p.output(ctx, "git", "ls-tree", "-r", "-z", "--full-tree", commit)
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
			if files = append(files, e); filepath.Base(e.path) == "go.mod" && e.mode != linkMode {
				modules = append(modules, filepath.Join(to, filepath.Dir(e.path)))
			}
			continue
		}
		// A submodule that is not checked out is empty now as well.
		if _, err := os.Stat(filepath.Join(p.dir, e.path, ".git")); err == nil {
			inner, err := place{filepath.Join(p.dir, e.path), p.env}.export(ctx, e.id, filepath.Join(to, e.path))
			if err != nil {
				return nil, fmt.Errorf("the submodule %s: %w", path, err)
			}
			modules = append(modules, inner...)
		}
	}
	return modules, p.writeFiles(ctx, files, to)
}

const submoduleMode, linkMode = "160000", "120000"

type treeEntry struct{ mode, id, path string }

func (p place) writeFiles(ctx context.Context, files []treeEntry, to string) error {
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
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := p.command(ctx, "git", "cat-file", "--batch")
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
			stop()
			_ = cmd.Wait() // it was killed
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
