package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen"
)

const (
	project = "github.com/toolgen/toolgen"
	// A scratch module lies under this package's path, so it may import the oracle.
	scratchPath = project + "/gen/internal/conformance/scratch"
)

// A module is a directory of Go source that depends on this checkout.
type module struct {
	t   *testing.T
	dir string
}

// newModule starts a module. extra is added to its go.mod.
func newModule(t *testing.T, extra string) module {
	t.Helper()
	t.Setenv("GOWORK", "off")
	root, err := filepath.Abs("../../..")
	check(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	mod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	check(t, err)
	sum, err := os.ReadFile(filepath.Join(root, "go.sum"))
	check(t, err)
	m := module{t, dir}
	m.write("go.mod", strings.Replace(string(mod), project, scratchPath, 1)+"\nrequire "+project+" v0.0.0\nreplace "+project+` => "`+filepath.ToSlash(root)+"\"\n"+extra)
	m.write("go.sum", string(sum))
	return m
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (m module) write(name, text string) {
	m.t.Helper()
	path := filepath.Join(m.dir, name)
	check(m.t, os.MkdirAll(filepath.Dir(path), 0o750))
	check(m.t, os.WriteFile(path, []byte(text), 0o600))
}

// copyTestdata puts a file of this package's testdata at the module's root.
func (m module) copyTestdata(name string) {
	m.t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	check(m.t, err)
	m.write(name, string(text))
}

// generate runs toolgen on every package, and writes the files of those without mistakes.
func (m module) generate() []*gen.Package {
	m.t.Helper()
	pkgs, err := gen.Load(m.t.Context(), gen.Config{Dir: m.dir}, "./...")
	check(m.t, err)
	for _, p := range pkgs {
		for _, f := range p.Files {
			check(m.t, os.WriteFile(f.Path, f.Content, 0o600))
		}
	}
	return pkgs
}

// run builds and runs the main package at the module's root, and returns what it printed.
func (m module) run(args ...string) []byte {
	m.t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(m.t.Context(), "go", append([]string{"run", "."}, args...)...)
	cmd.Dir, cmd.Stderr = m.dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		m.t.Fatalf("%v\n%s%s", err, out, &stderr)
	}
	return out
}
