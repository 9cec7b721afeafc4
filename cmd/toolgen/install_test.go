package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const firstVersion = "2c4e7fd"

// TestInstall installs and upgrades toolgen in each way that a user can. The scripts
// have module caches of their own. They can use:
//
//	export DIR                   copy this checkout's files to DIR
//	repository DIR               clone this checkout to DIR, and commit its changes there
//	publish DIR VERSION PROXY    put the module in DIR in a file proxy
//	[history]                    this checkout's history goes back to $FIRST_VERSION
func TestInstall(t *testing.T) {
	if !testAll() {
		t.Skip("TOOLGEN_TEST_ALL is not set")
	}
	goCommand(t, "mod", "download")
	modules := t.TempDir()
	params := scripts(t, "install", t.TempDir())
	params.Cmds["export"] = exportCheckout
	params.Cmds["repository"] = cloneCheckout
	params.Cmds["publish"] = publishZip
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setup(env)
		isolate(env, modules)
		return err
	}
	params.Condition = func(name string) (bool, error) {
		if name != "history" {
			return false, errors.New("unknown condition " + name)
		}
		err := exec.CommandContext(t.Context(), "git", "-c", "safe.directory=*", "cat-file", "-e", firstVersion).Run()
		return err == nil, nil
	}
	testscript.Run(t, params)
}

// isolate keeps a script from changing the machine's module cache and git settings.
// Git can reach only local files, and modules that the machine has are not downloaded again.
func isolate(env *testscript.Env, modules string) {
	cached := "file://" + env.Getenv("GOMODCACHE") + "/cache/download"
	env.Setenv("DEPENDENCIES", cached)
	env.Setenv("GOPROXY", cached+","+env.Getenv("GOPROXY"))
	env.Setenv("GOMODCACHE", filepath.Join(modules, filepath.Base(env.WorkDir)))
	env.Setenv("GOSUMDB", "off")
	env.Setenv("GOFLAGS", "-modcacherw -trimpath") // -trimpath lets the module caches share compiled packages
	env.Setenv("HOME", env.WorkDir)
	env.Setenv("GIT_ALLOW_PROTOCOL", "file")
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("FIRST_VERSION", firstVersion)
}

func cloneCheckout(ts *testscript.TestScript, _ bool, args []string) {
	dir := args[0]
	git := func(args ...string) { ts.Check(ts.Exec("git", args...)) }
	git("config", "--global", "safe.directory", "*")
	git("clone", "-q", ts.Getenv("CHECKOUT"), dir)
	git("-C", dir, "checkout", "-q", "-B", "main")
	git("-C", dir, "rm", "-rq", ".")
	exportCheckout(ts, false, args)
	git("-C", dir, "add", "-A")
	git("-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", "Add the changes")
}

// exportCheckout copies the files that git does not ignore to a directory.
func exportCheckout(ts *testscript.TestScript, _ bool, args []string) {
	checkout := ts.Getenv("CHECKOUT")
	ts.Check(ts.Exec("git", "-c", "safe.directory="+checkout, "-C", checkout, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
	for name := range strings.SplitSeq(strings.TrimSuffix(ts.ReadFile("stdout"), "\x00"), "\x00") {
		if data, err := os.ReadFile(filepath.Join(checkout, name)); !os.IsNotExist(err) {
			ts.Check(err)
			writeFile(ts, filepath.Join(args[0], name), data)
		}
	}
}

// publishZip puts the module in a directory, at a version, in a file proxy.
func publishZip(ts *testscript.TestScript, _ bool, args []string) {
	dir, version, proxy := args[0], args[1], filepath.Join(args[2], modulePath, "@v")
	var archive bytes.Buffer
	ts.Check(zip.CreateFromDir(&archive, module.Version{Path: modulePath, Version: version}, ts.MkAbs(dir)))
	for name, text := range map[string]string{
		"list": version + "\n", version + ".info": `{"Version":"` + version + `"}`,
		version + ".mod": ts.ReadFile(filepath.Join(dir, "go.mod")), version + ".zip": archive.String(),
	} {
		writeFile(ts, filepath.Join(proxy, name), []byte(text))
	}
}

func writeFile(ts *testscript.TestScript, name string, data []byte) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o750))
	ts.Check(os.WriteFile(ts.MkAbs(name), data, 0o600))
}
