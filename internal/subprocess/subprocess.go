// Package subprocess runs the programs that toolgen depends on: go and git.
package subprocess

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A Runner runs programs in one directory and environment.
type Runner struct {
	Dir string   // an absolute path, or "" for the working directory
	Env []string // nil for the process's own
}

// Environ returns the environment that programs get.
func (r Runner) Environ() []string {
	if r.Env == nil {
		return os.Environ()
	}
	return slices.Clip(r.Env)
}

// With returns a runner that also has the settings, each written as NAME=VALUE.
func (r Runner) With(settings ...string) Runner {
	r.Env = append(r.Environ(), settings...)
	return r
}

// Command prepares a program, for a caller that needs its streams.
func (r Runner) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = r.Dir, r.Environ()
	if r.Dir != "" {
		// Without PWD, the program would print paths with the symbolic links in Dir resolved.
		cmd.Env = append(cmd.Env, "PWD="+r.Dir)
	}
	if runtime.GOOS != "windows" {
		// An interrupt lets the go command stop its compilers. It is killed after WaitDelay.
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	}
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// Output runs a program, and returns its standard output without the last line
// break. If it fails, the error holds its standard error.
func (r Runner) Output(ctx context.Context, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := r.Command(ctx, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err == nil {
		return strings.TrimRight(string(out), "\r\n"), nil
	}
	if stderr.Len() > 0 {
		err = errors.New(strings.TrimSpace(stderr.String()))
	}
	return "", fmt.Errorf("%s %s: %w", program, args[0], err)
}
