package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/launch"
	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/gen/scaffold"
	"github.com/toolgen/toolgen/internal/subprocess"
)

var initCommand = command{
	name: "init",
	args: "[directory]",
	summary: "Adds the go:generate line and a first tool to a package, and toolgen to its module.\n" +
		"It adds only what is missing, and overwrites nothing.",
	examples: []string{"toolgen init", "toolgen init internal/tools"},
	setup: func(fs *flag.FlagSet) runner {
		return func(ctx context.Context, args []string) error {
			if len(args) > 1 || len(args) == 1 && strings.HasSuffix(args[0], "...") {
				return usagef("init takes one directory")
			}
			dir, err := filepath.Abs(fs.Arg(0)) // the working directory, if there is none
			if err != nil {
				return err
			}
			return initialize(ctx, dir)
		}
	},
}

func initialize(ctx context.Context, dir string) error {
	goMod, err := enclosingModule(dir)
	if err != nil {
		return err
	}
	file, err := scaffold.File(dir)
	if err != nil {
		return err
	}
	if err := addTool(ctx, goMod); err != nil {
		return err
	}
	if file != nil {
		if err := create(*file); err != nil {
			return err
		}
	}
	pkgs, err := gen.Load(ctx, gen.Config{Dir: dir})
	if err != nil {
		return err
	}
	if pkgs[0].Failed() {
		return fmt.Errorf("the tools in %s have mistakes; go generate lists them", relative(dir))
	}
	changes, err := pkgs[0].Changes()
	if slices.ContainsFunc(changes, func(c gen.Change) bool { return c.Old != nil }) {
		_, err = fmt.Printf("the generated code in %s is out of date; run go generate\n", relative(dir))
		return err
	}
	for _, c := range changes {
		err = errors.Join(err, create(gen.File{Path: c.Path, Content: c.New}))
	}
	return err
}

// enclosingModule returns the go.mod of a directory that may not exist yet.
func enclosingModule(dir string) (string, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return "", usagef("%s is not a directory", relative(dir))
	}
	for at := dir; ; at = filepath.Dir(at) {
		if info, err := os.Stat(filepath.Join(at, "go.mod")); err == nil && !info.IsDir() {
			return filepath.Join(at, "go.mod"), nil
		}
		if at == filepath.Dir(at) {
			return "", usagef("%s is in no module; run go mod init first", dir)
		}
	}
}

// create writes a file that must not exist.
func create(f gen.File) error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
		return err
	}
	out, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = out.Write(f.Content)
	if err = errors.Join(err, out.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Path))
	}
	_, err = fmt.Println("wrote", relative(f.Path))
	return err
}

// addTool makes go tool toolgen work in a module, at the version that it already has if it has one.
func addTool(ctx context.Context, goMod string) error {
	data, err := os.ReadFile(goMod)
	if err != nil {
		return err
	}
	mod, err := modfile.Parse(goMod, data, nil)
	if err != nil {
		return err
	}
	module := subprocess.Runner{Dir: filepath.Dir(goMod)}
	_, buildErr := module.Output(ctx, "go", "list", "-deps", launch.Command)
	_, vendorErr := os.Stat(filepath.Join(module.Dir, "vendor", "modules.txt"))
	canBuild, isVendored := buildErr == nil, vendorErr == nil

	declare := []string{"mod", "edit", "-tool=" + launch.Command}
	// This fills in go.mod and go.sum without looking toolgen itself up, since no proxy may have it.
	complete := []string{"list", "-mod=mod", "-deps", launch.Command}
	var steps [][]string
	switch {
	case canBuild && slices.ContainsFunc(mod.Tool, func(t *modfile.Tool) bool { return t.Path == launch.Command }):
		return nil
	case canBuild:
		steps = [][]string{declare}
	case isVendored:
		return fmt.Errorf("this module is vendored, and init overwrites nothing; "+
			"run go mod edit -tool=%s, go mod tidy and go mod vendor, then init again", launch.Command)
	case slices.ContainsFunc(mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == launch.Module }):
		steps = [][]string{complete, declare}
	case slices.ContainsFunc(mod.Replace, func(r *modfile.Replace) bool { return r.Old.Path == launch.Module && r.Old.Version == "" }):
		steps = [][]string{append(declare, "-require="+launch.Module+"@v0.0.0"), complete}
	default:
		steps = [][]string{{"get", "-tool", launch.Command + ownVersion()}}
	}
	for _, args := range steps {
		if _, err := module.With("GOWORK=off").Output(ctx, "go", args...); err != nil {
			return fmt.Errorf("%w\nTo use a clone of toolgen, run go mod edit -replace=%s=DIRECTORY, then init again", err, launch.Module)
		}
	}
	_, err = fmt.Println("added the tool toolgen to", relative(goMod))
	return err
}

// ownVersion returns the @version that this program was built from, if go get can name it.
func ownVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && semver.IsValid(info.Main.Version) && semver.Build(info.Main.Version) == "" {
		return "@" + info.Main.Version
	}
	return ""
}
