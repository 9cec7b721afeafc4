package launch

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A listedPackage is what `go list` says of a package.
type listedPackage struct {
	ImportPath, Dir               string
	GoFiles, CgoFiles, EmbedFiles []string
	TestGoFiles, XTestGoFiles     []string
	DepOnly                       bool
	Module                        *listedModule
}

type listedModule struct {
	Path, Dir, Version string
	Main               bool
	Replace            *listedModule
}

// editable reports whether the module lies outside the module cache and the vendor directory.
func (m *listedModule) editable() bool {
	return m != nil && m.Dir != "" && (m.Main || m.Replace != nil && m.Replace.Version == "")
}

func (p *listedPackage) paths(names ...[]string) []string {
	paths := slices.Concat(names...)
	for i, name := range paths {
		paths[i] = filepath.Join(p.Dir, name)
	}
	return paths
}

func goList(ctx context.Context, tags string, args ...string) ([]listedPackage, error) {
	out, err := goCommand(ctx, "list", tags, append([]string{"-e", "-json=ImportPath,Dir,GoFiles,CgoFiles,EmbedFiles,TestGoFiles,XTestGoFiles,DepOnly,Module"}, args...)...)
	var packages []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		var p listedPackage
		err = decoder.Decode(&p)
		packages = append(packages, p)
	}
	return packages, err
}

// goCommand runs `go list` or `go build`, which may not edit go.mod whatever GOFLAGS says.
func goCommand(ctx context.Context, verb, tags string, args ...string) ([]byte, error) {
	flags, err := runGo(ctx, "env", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	command := []string{verb, "-buildvcs=false"}
	if tags != "" {
		command = append(command, "-tags="+tags)
	}
	if bytes.Contains(flags, []byte("-mod=mod")) {
		command = append(command, "-mod=readonly")
	}
	return runGo(ctx, append(command, args...)...)
}

func runGo(ctx context.Context, args ...string) ([]byte, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return out, nil
}
