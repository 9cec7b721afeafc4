package main

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/toolgen/toolgen/gen"
)

var checkCommand = command{
	name:     "check",
	args:     "[flags] [packages]",
	summary:  "Prints a diff for each stale, missing or orphaned file, and writes nothing.",
	examples: []string{"toolgen check ./..."},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		options.Register(fs)
		return func(ctx context.Context, con console, patterns []string) error {
			pkgs, err := load(ctx, con, options, patterns)
			failed := eachChange(con, pkgs, func(c gen.Change) error {
				err = errFindings
				_, printErr := fmt.Fprintf(con.out, "%s is %s; run go generate\n%s", relative(c.Path), c.State(), c.Diff())
				return printErr
			})
			return errors.Join(err, failed)
		}
	},
}
