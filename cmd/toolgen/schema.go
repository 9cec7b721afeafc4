package main

import (
	"context"
	"flag"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/export"
	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/gen/compat"
	"github.com/toolgen/toolgen/internal/suggest"
)

var schemaCommand = command{
	name:    "schema",
	args:    "[flags] [packages]",
	summary: "Prints the tools' definitions as a JSON array, or in a consumer's own form.",
	examples: []string{
		"toolgen schema ./... > tools.json",
		"toolgen schema -format anthropic",
		"toolgen schema -format openapi -server https://example.com/api ./...",
	},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		var settings export.Settings
		options.Register(fs)
		formats := strings.Join(export.Names(), ", ")
		name := fs.String("format", "", "`form` to print: "+formats)
		fs.StringVar(&settings.Info.ServerURL, "server", "", "`URL` of the REST handler, for openapi and watsonx (default http://localhost:8080)")
		out := fs.String("out", "", "`directory` to write one file for each tool in, for watsonx")
		return func(ctx context.Context, con console, patterns []string) error {
			format, known := export.Named(*name)
			if !known && *name != "" {
				return usagef("-format %q is not one of %s%s", *name, formats, suggest.Hint(*name, export.Names()))
			}
			if settings.Info.ServerURL != "" && !format.HasServer {
				return usagef("-server is for -format openapi and watsonx")
			}
			if *out != "" && *name != "watsonx" {
				return usagef("-out is for -format watsonx")
			}
			pkgs, err := load(ctx, con, options, patterns)
			if err != nil {
				return err
			}
			if !known {
				return compat.WriteSnapshot(con.out, compat.ToolsOf(pkgs))
			}
			text, notes, err := format.Render(compat.ToolsOf(pkgs), settings)
			for _, note := range notes {
				note.Pos.Filename = relative(note.Pos.Filename)
				_, _ = fmt.Fprintln(con.err, note)
			}
			if err != nil {
				return err
			}
			if *out != "" {
				return export.WriteEach(*out, text)
			}
			_, err = con.out.Write(text)
			return err
		}
	},
}
