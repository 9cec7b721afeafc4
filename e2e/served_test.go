package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/toolgen/toolgen/internal/subprocess"
)

// buildPatience is for whatever waits on the go command.
const buildPatience = 5 * time.Minute

// heldGo stands in for the go command, and holds a build back while the module has a file called hold.
const heldGo = `#!/bin/sh
while [ "$1" = build ] && [ -f hold ]; do sleep 0.05; done
exec '%s' "$@"
`

var removeCommand = func() {}

// commandDir builds the toolgen command once, and returns its directory, which has heldGo too.
var commandDir = sync.OnceValues(func() (string, error) {
	dir, err := os.MkdirTemp("", "e2e-toolgen-")
	if err != nil {
		return "", err
	}
	removeCommand = func() { _ = os.RemoveAll(dir) }
	realGo, err := exec.LookPath("go")
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, "go"), fmt.Appendf(nil, heldGo, realGo), 0o700); err != nil {
		return "", err
	}
	root, _ := filepath.Abs("..")
	_, err = subprocess.Runner{Dir: root}.Output(context.Background(), "go", "build", "-buildvcs=false", "-ldflags=-s", "-o", dir, "./cmd/toolgen")
	return dir, err
})

// A module is a user's own, which the real `toolgen serve` serves.
type module struct {
	t   *testing.T
	dir string
}

// serveModule serves testdata/served.go.txt, and opens the playground at a tool.
func serveModule(t *testing.T, tool string) (module, tab) {
	t.Helper()
	needBrowser(t)
	if runtime.GOOS == "windows" {
		t.Skip("the test needs a shell and signals")
	}
	bin, err := commandDir()
	must(t, err)
	m := newModule(t)
	log, err := os.Create(filepath.Join(m.dir, "log"))
	must(t, err)
	cmd := exec.Command(filepath.Join(bin, "toolgen"), "serve", "-addr", "127.0.0.1:0")
	cmd.Dir, cmd.Stderr = m.dir, log
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "TOOLGEN_TOKEN=", "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
		_ = log.Close()
		if t.Failed() {
			t.Logf("toolgen serve printed:\n%s", m.read("log"))
		}
	})

	link := regexp.MustCompile(`http://127\.0\.0\.1:\d+/\w+/`)
	eventually(t, "the playground's link", func() bool { return link.MatchString(m.read("log")) })
	p := visit(t, link.FindString(m.read("log"))+"#/"+tool)
	p.patience = buildPatience
	return m, p
}

func newModule(t *testing.T) module {
	t.Helper()
	const toolgen = "github.com/toolgen/toolgen"
	root, err := filepath.Abs("..")
	must(t, err)
	checkout, m := module{t, root}, module{t, t.TempDir()}
	mod, err := modfile.Parse("go.mod", []byte(checkout.read("go.mod")), nil)
	must(t, err)
	must(t, mod.AddModuleStmt("example.com/served"))
	must(t, mod.AddTool(toolgen+"/cmd/toolgen"))
	mod.AddNewRequire(toolgen, "v0.0.0", true)
	must(t, mod.AddReplace(toolgen, "", root, ""))
	m.write("go.mod", string(modfile.Format(mod.Syntax)))
	m.write("go.sum", checkout.read("go.sum"))
	m.write("tools.go", checkout.read("e2e/testdata/served.go.txt"))
	return m
}

// read returns "" for a file that is not there.
func (m module) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(m.dir, name))
	return string(content)
}

func (m module) write(name, content string) {
	m.t.Helper()
	must(m.t, os.WriteFile(filepath.Join(m.dir, name), []byte(content), 0o600))
}

// save edits the source, with each old text followed by its new one.
func (m module) save(oldNew ...string) {
	m.t.Helper()
	m.write("tools.go", strings.NewReplacer(oldNew...).Replace(m.read("tools.go")))
}

// holdBuilds keeps any build from finishing until release is called.
func (m module) holdBuilds() (release func()) {
	m.write("hold", "")
	release = func() { _ = os.Remove(filepath.Join(m.dir, "hold")) }
	m.t.Cleanup(release)
	return release
}

func (m module) runs(tool string) int { return len(m.read(tool + ".runs")) }

func (m module) ran(tool string, want int) {
	m.t.Helper()
	if got := m.runs(tool); got != want {
		m.t.Fatalf("%s ran %d times, want %d", tool, got, want)
	}
}
