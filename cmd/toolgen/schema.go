package main

import (
	"context"
	"encoding/json"
	"flag"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/runtime"
)

var schemaCommand = command{
	name:     "schema",
	args:     "[flags] [packages]",
	summary:  "Prints the tools' definitions as a JSON array.",
	examples: []string{"toolgen schema ./... > tools.json"},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		options.Register(fs)
		return func(ctx context.Context, con console, patterns []string) error {
			pkgs, err := load(ctx, con, options, patterns)
			if err != nil {
				return err
			}
			defs := []runtime.Definition{}
			for _, p := range pkgs {
				for _, t := range p.Tools {
					defs = append(defs, t.Definition)
				}
			}
			out := json.NewEncoder(con.out)
			out.SetEscapeHTML(false)
			out.SetIndent("", "  ")
			return out.Encode(defs)
		}
	},
}
