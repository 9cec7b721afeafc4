package launch_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/mod/modfile"
	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/internal/subprocess"
)

const toolgenModule = "github.com/toolgen/toolgen"

// checkout is the root of this repository.
var checkout, _ = filepath.Abs("../../../..")

// shared holds what the tests share: the real command, built once, and the
// directory of each test's module in turn. At one path, its packages compile once.
var shared string

// relinkOnce stands in for the go command. It gives go build an earlier program of
// the same overlay as its output, and go build links again unless that is up to date.
const relinkOnce = `#!/bin/sh
for arg; do [ "$last" = -o ] && output=$arg; last=$arg; done
[ -n "$output" ] || exec '%[1]s' "$@"
saved='%[2]s'/program-$(cat "${output%%/*}"/*.go | cksum | tr -d ' ')
[ -f "$saved" ] && cp "$saved" "$output"
'%[1]s' "$@" || exit
[ -f "$saved" ] || cp "$output" "$saved"
`

func TestMain(m *testing.M) {
	must := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	var err error
	shared, err = os.MkdirTemp("", "launch-test-")
	must(err)
	defer os.RemoveAll(shared)
	_, err = subprocess.Runner{}.Output(context.Background(), "go", "build", "-buildvcs=false", "-ldflags=-s", "-o", shared, "../..")
	must(err)
	if runtime.GOOS != "windows" {
		realGo, err := exec.LookPath("go")
		must(err)
		must(os.WriteFile(filepath.Join(shared, "go"), fmt.Appendf(nil, relinkOnce, realGo, shared), 0o700))
	}
	m.Run()
}

// An app is a user's module that has toolgen as a tool.
type app struct {
	*testing.T
	dir, temp string
}

func (a app) check(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func newApp(t *testing.T) app {
	a := app{t, filepath.Join(shared, "my app"), t.TempDir()}
	a.check(os.RemoveAll(a.dir))
	archive, err := txtar.ParseFile("testdata/app.txtar")
	a.check(err)
	for _, file := range archive.Files {
		a.write(file.Name, string(file.Data))
	}
	sums, err := os.ReadFile(filepath.Join(checkout, "go.sum"))
	a.check(err)
	a.write("go.sum", string(sums))
	text, err := os.ReadFile(filepath.Join(checkout, "go.mod"))
	a.check(err)
	mod, err := modfile.Parse("go.mod", text, nil)
	a.check(err)
	a.check(mod.AddModuleStmt("example.com/app"))
	a.check(mod.AddTool(toolgenModule + "/cmd/toolgen"))
	mod.AddNewRequire(toolgenModule, "v0.0.0", true)
	a.check(mod.AddReplace(toolgenModule, "", checkout, ""))
	a.write("go.mod", string(modfile.Format(mod.Syntax)))
	return a
}

func (a app) write(name, content string) {
	a.Helper()
	path := filepath.Join(a.dir, name)
	a.check(os.MkdirAll(filepath.Dir(path), 0o755))
	a.check(os.WriteFile(path, []byte(content), 0o644))
}

// goCommand runs the go command, whose arguments are split at spaces.
func (a app) goCommand(args string) {
	a.Helper()
	_, err := subprocess.Runner{Dir: a.dir}.With("GOWORK=off").Output(a.Context(), "go", strings.Fields(args)...)
	a.check(err)
}

func (a app) edit(name, from, to string) {
	a.Helper()
	content, err := os.ReadFile(filepath.Join(a.dir, name))
	a.check(err)
	a.write(name, strings.Replace(string(content), from, to, 1))
}

// tree returns all that is in the module and in the command's temporary directory.
func (a app) tree() map[string]string {
	files := map[string]string{}
	for _, root := range []string{a.dir, a.temp} {
		a.check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			var content []byte
			if err == nil && !entry.IsDir() {
				content, err = os.ReadFile(path)
			}
			files[path] = string(content)
			return err
		}))
	}
	return files
}

// leavesNothing fails the test if any file has changed by its end.
func (a app) leavesNothing() {
	before := a.tree()
	a.Cleanup(func() {
		if diff := cmp.Diff(before, a.tree()); diff != "" {
			a.Errorf("files changed:\n%.2000s", diff)
		}
	})
}

func (a app) command(args ...string) (*exec.Cmd, *transcript) {
	cmd, stderr := exec.Command(filepath.Join(shared, "toolgen"), args...), &transcript{t: a.T}
	cmd.Dir, cmd.Stderr = a.dir, stderr
	cmd.Env = append(cmd.Environ(), "TMPDIR="+a.temp, "GOWORK=off", "TOOLGEN_TOKEN=")
	cmd.Env = append(cmd.Env, "PATH="+shared+string(filepath.ListSeparator)+os.Getenv("PATH"))
	a.Cleanup(func() {
		if cmd.Process != nil && cmd.ProcessState == nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	})
	return cmd, stderr
}

// A transcript is what a command has printed so far.
type transcript struct {
	t    *testing.T
	mu   sync.Mutex
	text bytes.Buffer
	read int
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// await returns the next match of pattern.
func (s *transcript) await(pattern string) string {
	s.t.Helper()
	re := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(4 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		text := s.String()[s.read:]
		if at := re.FindStringIndex(text); at != nil {
			s.read += at[1]
			return text[at[0]:at[1]]
		}
	}
	s.t.Fatalf("nothing matches %s in:\n%s", pattern, s)
	return ""
}
