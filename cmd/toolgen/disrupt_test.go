package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// disrupt starts toolgen several times over on stale output, while it reads that
// output without pause. It kills runs as soon as one is seen to be writing.
func disrupt(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: disrupt FILE OLD NEW")
	}
	path, old, fresh := ts.MkAbs(args[0]), ts.ReadFile(args[1]), ts.ReadFile(args[2])
	entries := func() int {
		list, err := os.ReadDir(filepath.Dir(path))
		ts.Check(err)
		return len(list)
	}
	for _, kill := range []bool{true, true, true, false} {
		ts.Check(os.WriteFile(path, []byte(old), 0o600))
		before := entries()
		runs, failures, done := make([]*exec.Cmd, 3), make([]error, 3), make(chan struct{})
		var running sync.WaitGroup
		for i := range runs {
			runs[i] = exec.Command(filepath.Join(filepath.SplitList(ts.Getenv("PATH"))[0], "toolgen"))
			runs[i].Dir = filepath.Dir(path)
			for _, name := range []string{"PATH", "HOME", "GOCACHE", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN"} {
				runs[i].Env = append(runs[i].Env, name+"="+ts.Getenv(name))
			}
			ts.Check(runs[i].Start())
			running.Go(func() { failures[i] = runs[i].Wait() })
		}
		go func() { running.Wait(); close(done) }()
		torn := false
		for finished := false; !finished; {
			select {
			case <-done:
				finished = true
			default:
			}
			now, err := os.ReadFile(path)
			torn = torn || err != nil || string(now) != old && string(now) != fresh
			if kill && (entries() > before || string(now) != old) {
				for _, run := range runs {
					_ = run.Process.Kill() // it may have ended
				}
			}
		}
		if torn {
			ts.Fatalf("%s was seen as neither the old file nor the new", args[0])
		}
		if !kill {
			ts.Check(errors.Join(failures...))
		}
	}
}
