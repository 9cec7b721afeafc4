package launch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/internal/subprocess"
)

// The import paths of toolgen's module and of its command.
const (
	Module  = "github.com/toolgen/toolgen"
	Command = Module + "/cmd/toolgen"
)

const addToolLine = "add this line to go.mod and run go mod tidy (then go mod vendor, if the module is vendored):\n\n\ttool " + Command

func runGo(ctx context.Context, verb string, flags []string, args ...string) (string, error) {
	return subprocess.Runner{}.Output(ctx, "go", slices.Concat([]string{verb}, flags, args)...)
}

// buildFlags returns those for go list and go build, which may not edit go.mod whatever GOFLAGS says.
func buildFlags(ctx context.Context, tags string) []string {
	flags := []string{"-buildvcs=false"}
	if tags != "" {
		flags = append(flags, "-tags="+tags)
	}
	goflags, _ := runGo(ctx, "env", nil, "GOFLAGS") // if this fails, so does the command that takes the flags
	if strings.Contains(goflags, "-mod=mod") {
		flags = append(flags, "-mod=readonly")
	}
	return flags
}

// listPackages returns the packages' files and modules, and what more the mode asks for.
func listPackages(ctx context.Context, mode packages.LoadMode, flags, patterns []string) ([]*packages.Package, error) {
	mode |= packages.NeedName | packages.NeedFiles | packages.NeedModule
	return packages.Load(&packages.Config{Context: ctx, Mode: mode, BuildFlags: flags}, patterns...)
}

// isEditable reports whether a module lies outside the module cache and the vendor directory.
func isEditable(m *packages.Module) bool {
	return m != nil && m.Dir != "" && (m.Main || m.Replace != nil && m.Replace.Version == "")
}

// goBuild compiles the main package to output. A module that has toolgen as a library,
// but not as a tool, lacks some of what the program imports; a copy of its go.mod gets that.
func (b *builder) goBuild(ctx context.Context, flags []string, main, output string) error {
	// Without debugging information it links in half the time, and panics still name lines.
	args := []string{"-ldflags=-s -w", "-o", output, main}
	_, buildErr := runGo(ctx, "build", flags, args...)
	if buildErr == nil {
		return nil
	}
	_, importErr := runGo(ctx, "list", flags, "-deps", main)
	tools, _ := runGo(ctx, "list", flags, "-find", "tool")
	if importErr == nil || slices.Contains(strings.Fields(tools), Command) {
		return buildErr // it is the user's own source that does not build
	}
	// completedGoMod would otherwise fetch some version of toolgen, which the user did not choose.
	if _, err := runGo(ctx, "list", flags, "-m", Module); err != nil {
		return fmt.Errorf("this module does not require toolgen; say where toolgen is, as its README does under Install, then %s", addToolLine)
	}
	goMod, err := b.completedGoMod(ctx, flags)
	if err != nil {
		return fmt.Errorf("%w\nIf toolgen's packages are what is missing, %s", buildErr, addToolLine)
	}
	_, err = runGo(ctx, "build", append(slices.Clip(flags), "-modfile="+goMod), args...)
	return err
}

// completedGoMod returns a temporary copy of go.mod, with a go.sum beside it, that has all that the program imports.
func (b *builder) completedGoMod(ctx context.Context, flags []string) (string, error) {
	goMod, err := runGo(ctx, "env", nil, "GOMOD")
	if err != nil {
		return "", err
	}
	root := filepath.Dir(goMod)
	if _, err := os.Stat(filepath.Join(root, "vendor", "modules.txt")); err == nil {
		return "", fmt.Errorf("%s is not in the vendor directory", programPath)
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, _ := os.ReadFile(filepath.Join(root, name)) // there need be no go.sum
		if err := os.WriteFile(filepath.Join(b.dir, name), data, 0o600); err != nil {
			return "", err
		}
	}
	copied := filepath.Join(b.dir, "go.mod")
	// As a tool, the package counts as one of the module's own imports, so its requirements are recorded.
	if _, err := runGo(ctx, "mod", nil, "edit", "-tool="+programPath, copied); err != nil {
		return "", err
	}
	_, err = runGo(ctx, "list", flags, "-modfile="+copied, "-mod=mod", "-deps", programPath)
	return copied, err
}
