package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/toolgen/toolgen/gen"
)

var generateCommand = command{
	args: "[flags] [packages]",
	summary: "Generates schemas, validation and dispatch for the functions marked //toolgen:tool,\n" +
		"and the methods named by //toolgen:expose.",
	examples: []string{"toolgen", "toolgen ./...", "toolgen -func AgentTools -output agent_gen.go"},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		options.Register(fs)
		showVersion := fs.Bool("version", false, "print toolgen's version, and do nothing else")
		return func(ctx context.Context, patterns []string) error {
			if *showVersion {
				_, err := fmt.Println(versionLine())
				return err
			}
			pkgs, err := loadAndReport(ctx, gen.Config{Options: options}, patterns)
			// A package with no mistakes is generated whatever the others have.
			for _, p := range pkgs {
				if failed := write(p); failed != nil {
					fmt.Fprintln(os.Stderr, relative(failed.Error()))
					err = errFindings
				}
			}
			return err
		}
	},
}

// write stops at the first failure, so that no file is removed before its successor is there.
func write(p *gen.Package) error {
	changes, err := p.Changes()
	if err != nil {
		return err
	}
	for _, c := range changes {
		if err := c.Apply(); err != nil {
			return err
		}
	}
	return nil
}
