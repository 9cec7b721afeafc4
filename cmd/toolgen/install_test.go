package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

// TestInstall installs toolgen in each way that a user can. It has a module cache
// of its own, so it compiles every dependency anew.
func TestInstall(t *testing.T) {
	if os.Getenv("TOOLGEN_TEST_ALL") == "" {
		t.Skip("TOOLGEN_TEST_ALL is not set")
	}
	goCommand(t, "mod", "download")
	params := scripts(t, "install", t.TempDir())
	params.Cmds["export"], params.Cmds["publish"] = exportCheckout, publishZip
	testscript.Run(t, params)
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
