package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const toolgenModule = "github.com/toolgen/toolgen"

// A lab is a module to measure in, with the two programs built. After its first
// error it does nothing more.
type lab struct {
	dir, toolgen, stringer string
	rounds                 int
	env                    []string
	err                    error
}

func newLab(dir string, rounds int) *lab {
	l := &lab{dir: dir, rounds: rounds, toolgen: filepath.Join(dir, "toolgen.exe"), stringer: filepath.Join(dir, "stringer.exe")}
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", toolgenModule).Output()
	if err != nil {
		l.err = fmt.Errorf("run this in examples/bench: %w", err)
	}
	checkout := strings.TrimSpace(string(out))
	l.runIn(checkout, "go", "build", "-o", l.toolgen, "./cmd/toolgen")
	l.runIn(".", "go", "build", "-o", l.stringer, "golang.org/x/tools/cmd/stringer")
	for _, name := range []string{"go.mod", "go.sum"} {
		l.write(name, l.read(filepath.Join(checkout, name)))
	}
	l.run(".", "go", "mod", "edit", "-module=example.com/lab", "-require="+toolgenModule+"@v0.0.0", "-replace="+toolgenModule+"="+checkout)
	return l
}

func (l *lab) read(path string) string {
	data, err := os.ReadFile(path)
	l.err = cmp.Or(l.err, err)
	return string(data)
}

func (l *lab) write(name, text string) {
	path := filepath.Join(l.dir, name)
	l.err = cmp.Or(l.err, os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600))
}

func (l *lab) remove(name string) { l.err = cmp.Or(l.err, os.RemoveAll(filepath.Join(l.dir, name))) }

// A cost is what a program and its children took.
type cost struct {
	wall, cpu time.Duration
	peak      int64 // bytes resident, in the largest process
}

func (c cost) plus(d cost) cost { return cost{c.wall + d.wall, c.cpu + d.cpu, max(c.peak, d.peak)} }

func (l *lab) run(pkg string, command ...string) cost {
	return l.runIn(filepath.Join(l.dir, pkg), command...)
}

func (l *lab) runIn(dir string, command ...string) cost {
	if l.err != nil {
		return cost{}
	}
	var output bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	cmd.Env = append(cmd.Environ(), l.env...)
	start := time.Now()
	if err := cmd.Run(); err != nil {
		l.err = fmt.Errorf("%s: %w\n%s", cmd, err, &output)
		return cost{}
	}
	return cost{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakMemory(cmd.ProcessState)}
}

// compare warms the cache for two sides, runs them in turn, and returns their medians.
func compare(rounds int, first, second func() cost) (a, b cost) {
	first()
	second()
	var firsts, seconds []cost
	for range rounds {
		firsts, seconds = append(firsts, first()), append(seconds, second())
	}
	return medians(firsts), medians(seconds)
}

func medians(costs []cost) cost {
	median := func(of func(cost) int64) cost {
		return slices.SortedFunc(slices.Values(costs), func(a, b cost) int { return cmp.Compare(of(a), of(b)) })[len(costs)/2]
	}
	return cost{
		median(func(c cost) int64 { return int64(c.wall) }).wall,
		median(func(c cost) int64 { return int64(c.cpu) }).cpu,
		median(func(c cost) int64 { return c.peak }).peak,
	}
}
