package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/modfile"
)

const modulePath = "github.com/toolgen/toolgen"

// nextGo names the variable that holds a later toolchain to try, such as go1.27.3.
const nextGo = "TOOLGEN_TEST_NEXT_GO"

// TestScript runs each testdata/command/*.txtar with the real toolgen on its PATH,
// and with the caches of the go command that runs the test. $CHECKOUT is the root
// of this repository, and $VET and $TOOLGEN_VET are flags for go vet. [all] holds under
// make test-all, for the steps that cross-compile. Beside testscript's own commands there are:
//
//	module [DIR [PATH]]       write DIR/go.mod and go.sum for a module PATH, by default
//	                          . and example.com/m, that depends on this checkout
//	status CODE PROGRAM ARGS  like exec, but the program must exit with CODE
//	replace FILE OLD NEW      replace every OLD; both may hold Go's escapes, such as \n
//	disrupt FILE OLD NEW      kill and race runs of toolgen; FILE must always be OLD or NEW
func TestScript(t *testing.T) {
	bin := t.TempDir()
	goCommand(t, "build", "-buildvcs=false", "-ldflags=-s", "-o", bin, ".", "../toolgen-vet")
	vet := quickVet(t)
	toolgenVet, err := exec.LookPath(filepath.Join(bin, "toolgen-vet"))
	if err != nil {
		t.Fatal(err)
	}
	params := scripts(t, "command", bin)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("VET", "-vettool="+vet)
		env.Setenv("TOOLGEN_VET", "-vettool="+toolgenVet)
		return setup(env)
	}
	testscript.Run(t, params)
}

func testAll() bool { return os.Getenv("TOOLGEN_TEST_ALL") != "" }

// skipDependencies runs vet on the packages that were named. go vet would also have it
// type-check every dependency, for facts alone; for those, this writes an empty file of facts.
// It has a version of its own, which keeps those files apart from vet's in the build cache.
const skipDependencies = `#!/bin/sh
[ "$1" = -V=full ] && exec echo "vet version %[2]s-without-dependencies"
for config; do :; done
if grep -qs '"VetxOnly": true' -- "$config"; then
	exec touch "${config%%/*}/vet.out"
fi
exec '%[1]s' "$@"
`

// quickVet returns the path of the standard vet tool, wrapped in skipDependencies
// where that works. Later releases may take the dependencies' types from those files.
func quickVet(t *testing.T) string {
	vet := strings.TrimSpace(string(goCommand(t, "tool", "-n", "vet")))
	if testAll() || runtime.GOOS == "windows" || version.Lang(runtime.Version()) != "go1.26" {
		return vet
	}
	wrapper := filepath.Join(t.TempDir(), "vet")
	if err := os.WriteFile(wrapper, fmt.Appendf(nil, skipDependencies, vet, runtime.Version()), 0o700); err != nil {
		t.Fatal(err)
	}
	return wrapper
}

// scripts returns how to run those in a directory of testdata, with bin first on their PATH.
func scripts(t *testing.T, dir, bin string) testscript.Params {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	var inherited map[string]string
	settings := goCommand(t, "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN", "CGO_ENABLED")
	if err := json.Unmarshal(settings, &inherited); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", nextGo} {
		inherited[name] = os.Getenv(name)
	}
	return testscript.Params{
		Dir: filepath.Join("../../testdata", dir),
		Setup: func(env *testscript.Env) error {
			for name, value := range inherited {
				env.Setenv(name, value)
			}
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("CHECKOUT", checkout)
			env.Setenv("GOFLAGS", "-buildvcs=false -ldflags=-s")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"module": writeModule, "status": execWithStatus, "replace": replaceInFile, "disrupt": disrupt},
		Condition: func(name string) (bool, error) {
			switch name {
			case "nextgo":
				return os.Getenv(nextGo) != "", nil
			case "all":
				return testAll(), nil
			}
			return false, errors.New("unknown condition " + name)
		},
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
	}
}

func goCommand(t *testing.T, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return out
}

// writeModule takes the checkout's own requirements, so that nothing needs resolving.
func writeModule(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) > 2 {
		ts.Fatalf("usage: module [DIR [PATH]]")
	}
	args = append(args, []string{".", "example.com/m"}[len(args):]...)
	checkout, dir := ts.Getenv("CHECKOUT"), ts.MkAbs(args[0])
	mod, err := modfile.Parse("go.mod", []byte(ts.ReadFile(filepath.Join(checkout, "go.mod"))), nil)
	ts.Check(err)
	ts.Check(errors.Join(mod.AddModuleStmt(args[1]), mod.AddRequire(modulePath, "v0.0.0"), mod.AddReplace(modulePath, "", checkout, "")))
	ts.Check(os.MkdirAll(dir, 0o750))
	ts.Check(os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(mod.Syntax), 0o600))
	ts.Check(os.WriteFile(filepath.Join(dir, "go.sum"), []byte(ts.ReadFile(filepath.Join(checkout, "go.sum"))), 0o600))
}

func execWithStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status CODE PROGRAM ARGS")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func replaceInFile(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	unescape := func(text string) string {
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
		ts.Check(err)
		return text
	}
	text, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape(args[2]))), 0o600))
}
